"""Times the Python package: large SciPy matrices, and what explore adds to a step's own time.

Run it with a release wheel, NumPy and SciPy installed. Times are CPU seconds, the best of three.
"""

import math
import random
import sys
import time
from fractions import Fraction

import numpy as np
from scipy import sparse

import chaincheck


def seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def metropolis(weights, offsets):
    size = len(weights)
    rows = np.tile(np.arange(size), len(offsets))
    columns = (rows + np.repeat(offsets, size)) % size
    chances = np.minimum(1, weights[columns] / weights[rows]) / (len(offsets) + 1)
    moves = sparse.csr_array((chances, (rows, columns)))
    return moves + sparse.diags_array(1 - moves.sum(axis=1))


def matrices():
    rng = np.random.default_rng(1)
    wide = [sign * 3**power for power in range(5) for sign in (1, -1)]
    for name, weights, offsets in [
        ("ring, simple fractions", rng.integers(1, 10, 333_334), [-1, 1]),
        ("ring, random floats", np.exp(rng.normal(size=333_334)), [-1, 1]),
        ("11 moves, random floats", np.exp(3 * rng.normal(size=90_910)), wide),
    ]:
        matrix = metropolis(weights, offsets)
        times = [
            seconds(lambda: chaincheck.Chain(matrix)),
            seconds(lambda: chaincheck.Chain(matrix).assert_invariant(weights)),
            seconds(lambda: chaincheck.Chain(matrix).assert_detailed_balance(weights)),
            seconds(lambda: chaincheck.Chain(matrix).assert_irreducible()),
        ]
        labels = ["read", "and invariant", "and balance", "and irreducible"]
        print(f"{name}, {matrix.nnz:,} entries:", *map("{} {:.2f}".format, labels, times))


def ising_in_numpy(spins, rng):
    i = rng.integers(len(spins))
    change = 2 * spins[i] * (spins[i - 1] + spins[(i + 1) % len(spins)])
    if change <= 0 or rng.random() < np.exp(-0.7 * change):
        spins[i] *= -1
    return spins


def ising_in_lists(spins, rng):
    i = rng.randrange(len(spins))
    change = 2 * spins[i] * (spins[i - 1] + spins[(i + 1) % len(spins)])
    if change <= 0 or rng.random() < math.exp(-0.7 * change):
        spins[i] *= -1
    return spins


JOINT = np.random.default_rng(1).random((12, 12))


def gibbs_sweep(state, rng):
    x = rng.choice(12, p=JOINT[:, state[1]] / JOINT[:, state[1]].sum())
    return x, rng.choice(12, p=JOINT[x] / JOINT[x].sum())


def log_acceptance(x, rng):
    y = rng.integers(200)
    return y if np.log(rng.random()) < (x * x - y * y) / 5000 else x


def exact_walk(x, rng):
    y = (x + rng.choice([-2, -1, 1, 2])) % 5000
    return y if rng.random() < Fraction(y % 7 + 1, x % 7 + 1) else x


def steps():
    for step, start, real in [
        (ising_in_numpy, np.ones(12, int), np.random.default_rng()),
        (ising_in_lists, [1] * 12, random.Random()),
        (gibbs_sweep, (0, 0), np.random.default_rng()),
        (log_acceptance, 0, np.random.default_rng()),
        (exact_walk, 0, random.Random()),
    ]:
        calls = []
        chaincheck.explore(lambda state, rng: calls.append(0) or step(state, rng), [start])
        # One call in 30 is a repeat, which is explore's own cost.
        branches = len(calls) * 29 // 30
        whole = seconds(lambda: chaincheck.explore(step, [start]))

        def sample(state=start):
            for _ in range(branches):
                state = step(state, real)

        own = seconds(sample)
        print(
            f"{step.__name__}: {branches:,} branches, step {own:.3f}, explore {whole:.3f},", end=" "
        )
        print(f"adds {whole / own - 1:.1f}x")


for job in (matrices, steps):
    if job.__name__ in sys.argv or len(sys.argv) == 1:
        job()
