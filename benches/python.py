"""Times the Python package: large SciPy matrices, and what explore adds to a step's own time.

Run it with a release wheel, NumPy and SciPy installed. Times are CPU seconds, the best of three.
"""

import math
import random
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import chaincheck

Step = Callable[[Any, Any], Any]


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def metropolis(weights: Any, offsets: list[int]) -> Any:
    size = len(weights)
    rows = np.tile(np.arange(size), len(offsets))
    columns = (rows + np.repeat(offsets, size)) % size
    chances = np.minimum(1, weights[columns] / weights[rows]) / (len(offsets) + 1)
    moves = sparse.csr_array((chances, (rows, columns)))
    return moves + sparse.diags_array(1 - moves.sum(axis=1))


def time_matrix(name: str, weights: Any, offsets: list[int]) -> None:
    matrix = metropolis(weights, offsets)
    read = partial(chaincheck.Chain, matrix)
    times = [
        seconds(read),
        seconds(lambda: read().assert_invariant(weights)),
        seconds(lambda: read().assert_detailed_balance(weights)),
        seconds(lambda: read().assert_irreducible()),
    ]
    labels = ["read", "and invariant", "and balance", "and irreducible"]
    print(f"{name}, {matrix.nnz:,} entries:", *map("{} {:.2f}".format, labels, times))


def matrices() -> None:
    rng = np.random.default_rng(1)
    wide = [sign * 3**power for power in range(5) for sign in (1, -1)]
    time_matrix("ring, simple fractions", rng.integers(1, 10, 333_334), [-1, 1])
    time_matrix("ring, random floats", np.exp(rng.normal(size=333_334)), [-1, 1])
    time_matrix("11 moves, random floats", np.exp(3 * rng.normal(size=90_910)), wide)


def ising_in_numpy(spins: Any, rng: np.random.Generator) -> Any:
    i = rng.integers(len(spins))
    change = 2 * spins[i] * (spins[i - 1] + spins[(i + 1) % len(spins)])
    if change <= 0 or rng.random() < np.exp(-0.7 * change):
        spins[i] *= -1
    return spins


def ising_in_lists(spins: list[int], rng: random.Random) -> list[int]:
    i = rng.randrange(len(spins))
    change = 2 * spins[i] * (spins[i - 1] + spins[(i + 1) % len(spins)])
    if change <= 0 or rng.random() < math.exp(-0.7 * change):
        spins[i] *= -1
    return spins


JOINT = np.random.default_rng(1).random((12, 12))


def gibbs_sweep(state: tuple[int, int], rng: np.random.Generator) -> tuple[int, int]:
    x = rng.choice(12, p=JOINT[:, state[1]] / JOINT[:, state[1]].sum())
    return x, rng.choice(12, p=JOINT[x] / JOINT[x].sum())


def log_acceptance(x: Any, rng: np.random.Generator) -> Any:
    y = rng.integers(200)
    return y if np.log(rng.random()) < (x * x - y * y) / 5000 else x


def exact_walk(x: int, rng: random.Random) -> int:
    y = (x + rng.choice([-2, -1, 1, 2])) % 5000
    return y if rng.random() < Fraction(y % 7 + 1, x % 7 + 1) else x


def time_step(step: Step, start: Any, real: object) -> None:
    calls = 0

    def counted(state: Any, rng: Any) -> Any:
        nonlocal calls
        calls += 1
        return step(state, rng)

    chaincheck.explore(counted, [start])
    # One call in 30 is a repeat, which is explore's own cost.
    branches = calls * 29 // 30
    whole = seconds(lambda: chaincheck.explore(step, [start]))

    def sample(state: Any = start) -> None:
        for _ in range(branches):
            state = step(state, real)

    own = seconds(sample)
    print(f"{step.__name__}: {branches:,} branches, step {own:.3f}, explore {whole:.3f},", end=" ")
    print(f"adds {whole / own - 1:.1f}x")


def steps() -> None:
    time_step(ising_in_numpy, np.ones(12, int), np.random.default_rng())
    time_step(ising_in_lists, [1] * 12, random.Random())
    time_step(gibbs_sweep, (0, 0), np.random.default_rng())
    time_step(log_acceptance, 0, np.random.default_rng())
    time_step(exact_walk, 0, random.Random())


for job in (matrices, steps):
    if job.__name__ in sys.argv or len(sys.argv) == 1:
        job()
