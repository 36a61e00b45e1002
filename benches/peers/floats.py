"""SciPy, in floats, on chains of `benches/jobs/inputs.rs` that it builds from arrays."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from job import Attempt, Job


def to_places(places: int) -> Callable[[Callable[[int], float]], Callable[[Job], Attempt]]:
    """chaincheck rounds to so many places, and the float may be off by one part in 10⁸ more."""

    def wrap(method: Callable[[int], float]) -> Callable[[Job], Attempt]:
        def prepare(job: Job) -> Attempt:
            proved = float(Fraction(job.answer))
            slack = 0.5 / 10**places + abs(proved) / 1e8
            return Attempt(lambda: method(job.size), lambda found: abs(found - proved) <= slack)

        return prepare

    return wrap


def _matrix(targets: list[Any], entries: list[Any]) -> Any:
    """The matrix whose row i has `entries[m][i]` in the column `targets[m][i]`, for each move m."""
    size, moves = len(targets[0]), len(targets)
    values = np.column_stack([np.broadcast_to(entry, size) for entry in entries]).ravel()
    starts = np.arange(0, size * moves + 1, moves, dtype=np.int32)
    columns = np.column_stack(targets).astype(np.int32).ravel()
    return sparse.csr_array((values, columns, starts), shape=(size, size))


def _square(n: int) -> tuple[Any, Any]:
    """The kernel, and the factors of I - K on the states but (0, 0)."""
    state = np.arange(n * n)
    x, y = np.divmod(state, n)
    east = np.where(2 * y < n, 0.251, 0.249)
    targets = [state + n * (x < n - 1), state - n * (x > 0), state + (y < n - 1), state - (y > 0)]
    kernel = _matrix(targets, [east, 0.5 - east, 0.25, 0.25])
    system = (sparse.eye_array(n * n) - kernel)[1:, 1:].tocsc()
    # The pattern is symmetric and the diagonal dominates. SuperLU's defaults use neither.
    symmetric = {"SymmetricMode": True}
    return kernel, linalg.splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=symmetric)


@to_places(2)
def square_hitting_time(n: int) -> float:
    return float(_square(n)[1].solve(np.ones(n * n - 1))[-1])


@to_places(4)
def square_mean(n: int) -> float:
    kernel, factors = _square(n)
    visits = factors.solve(kernel[:1].toarray()[0, 1:], trans="T")
    return float(visits @ np.outer(range(n), range(n)).ravel()[1:] / (1 + visits.sum()))


@to_places(9)
def expander_mean(n: int) -> float:
    k = np.arange(n)
    kernel = _matrix([(k + 1) % n, (k * k + 7) % n, (3 * k + 1) % n], [1 / 2, 1 / 3, 1 / 6])
    step = kernel.T.tocsr()
    masses, change = np.full(n, 1 / n), 1.0
    while change > 1e-10:
        later = step @ masses
        masses -= later
        masses, change = later, np.abs(masses, out=masses).sum()
    return float(masses @ k / n)


@to_places(6)
def tandem_mean(n: int) -> float:
    state = np.arange((n + 1) ** 2)
    x, y = np.divmod(state, n + 1)
    arrives, passes, leaves = x < n, (x > 0) & (y < n), y > 0
    targets = [state + (n + 1) * arrives, state - n * passes, state - leaves, state]
    rates = [5.0 * arrives, 4.0 * passes, 3.0 * leaves]
    generator = _matrix(targets, [*rates, -sum(rates)])
    generator.sum_duplicates()
    return float(linalg.expm_multiply(n * generator, 1.0 * (x + y))[0])
