"""FLINT and GMP. They start from integers in memory, and end with the fractions as text."""

import math
import os
from collections.abc import Callable
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

import flint
import gmpy2

from job import Attempt, Job

flint.ctx.threads = os.cpu_count() or 1

# Each row of a kernel, as integers and their total.
Rows = list[tuple[dict[int, int], int]]


def on_rows(method: Callable[[Rows], object]) -> Callable[[Job], Attempt]:
    def prepare(job: Job) -> Attempt:
        rows: Rows = []
        for row in job.rows():
            total = math.lcm(*(chance.denominator for chance in row.values()))
            rows.append(({j: int(chance * total) for j, chance in row.items()}, total))
        return Attempt(lambda: method(rows), lambda answer: answer == job.answer)

    return prepare


def _until_zero(rows: Rows) -> Any:
    """I - K on the states but 0, with each row times its total."""
    matrix = flint.fmpz_mat(len(rows) - 1, len(rows) - 1)
    for i, (weights, total) in enumerate(rows[1:], 1):
        matrix[i - 1, i - 1] = total - weights.get(i, 0)
        for j, weight in weights.items():
            if j not in (0, i):
                matrix[i - 1, j - 1] = -weight
    return matrix


def _column(entries: list[int]) -> Any:
    return flint.fmpz_mat(len(entries), 1, entries)


@on_rows
def stationary(rows: Rows) -> list[str]:
    from_zero = _column([rows[0][0].get(j, 0) for j in range(1, len(rows))])
    others, zero = _until_zero(rows).transpose().solve(from_zero).numer_denom()
    masses = list(map(mul, [zero, *others.entries()], (total for _, total in rows)))
    whole = sum(masses)
    return [str(flint.fmpq(mass, whole)) for mass in masses]


@on_rows
def hitting_times(rows: Rows) -> list[str]:
    times = _until_zero(rows).solve(_column([total for _, total in rows[1:]]))
    return ["0"] + [str(time) for time in times.entries()]


@on_rows
def hundredth_power(rows: Rows) -> list[list[str]]:
    """A power of integers, so that fractions are reduced only once."""
    scale = math.lcm(*(total for _, total in rows))
    matrix = flint.fmpz_mat(len(rows), len(rows))
    for i, (weights, total) in enumerate(rows):
        for j, weight in weights.items():
            matrix[i, j] = weight * scale // total
    below = flint.fmpz(scale) ** 100
    return [[str(flint.fmpq(above, below)) for above in row] for row in (matrix**100).tolist()]


@on_rows
def birth_death(rows: Rows) -> list[str]:
    """Each mass is the one before times a short ratio, which is far cheaper than normalising it."""
    ratios = [
        gmpy2.mpq(here[k + 1] * next_total, there[k] * total)
        for k, ((here, total), (there, next_total)) in enumerate(pairwise(rows))
    ]
    first = 1 / sum(accumulate(ratios, mul, initial=gmpy2.mpq(1)))
    return [str(mass) for mass in accumulate(ratios, mul, initial=first)]
