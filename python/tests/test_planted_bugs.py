"""Samplers as people write them. Each passes, and with a planted bug its message names the line."""

import inspect
import itertools
import math
from fractions import Fraction as F

import numpy as np
import pytest

import chaincheck


def refutation(assertion, weight):
    with pytest.raises(chaincheck.Refuted) as caught:
        assertion(weight)
    print(caught.value)
    return str(caught.value)


def line_of(function, code):
    lines, first = inspect.getsourcelines(function)
    [place] = [place for place, line in enumerate(lines) if code in line]
    return f"test_planted_bugs.py:{first + place}: {lines[place].strip()}"


def test_wolff_with_the_wrong_bond_probability():
    beta, shape = 0.4, (2, 3)

    def neighbours(i, j):
        return [(1 - i, j), (i, (j + 1) % 3), (i, (j - 1) % 3)]

    def boltzmann(spins):
        bonds = np.sum(spins[0] * spins[1]) + np.sum(spins * np.roll(spins, 1, axis=1))
        return np.exp(beta * bonds)

    def wolff(p_add):
        def step(spins, rng):
            seed = tuple(rng.integers(shape))
            old = spins[seed]
            spins[seed] *= -1
            stack = [seed]
            while stack:
                for site in neighbours(*stack.pop()):
                    if spins[site] == old and rng.random() < p_add:
                        spins[site] *= -1
                        stack.append(site)
            return spins

        return step

    start = [np.ones(shape, dtype=int)]
    right = chaincheck.explore(wolff(1 - np.exp(-2 * beta)), start)
    assert len(right.states) == 64
    right.assert_detailed_balance(boltzmann)
    right.assert_irreducible()
    wrong = chaincheck.explore(wolff(1 - np.exp(-beta)), start)
    message = refutation(wrong.assert_detailed_balance, boltzmann)
    assert line_of(wolff, "rng.random() < p_add") in message
    assert "p_add = 0.329679954" in message


def test_slice_sampler_whose_window_is_not_placed_at_random():
    weights = [1, 3, 2, 5, 4]

    def slice_sampler(width, is_centred):
        def step(x, rng):
            level = rng.uniform(0, weights[x])
            left = x - (width // 2 if is_centred else rng.randrange(width))
            window = range(max(left, 0), min(left + width, len(weights)))
            inside = [y for y in window if weights[y] > level]
            return rng.choice(inside)

        return step

    right = chaincheck.explore(slice_sampler(3, False), range(5))
    assert right.is_exact
    assert right.value("stationary(K)") == [F(w, 15) for w in weights]
    wrong = chaincheck.explore(slice_sampler(3, True), range(5))
    message = refutation(wrong.assert_invariant, weights)
    assert line_of(slice_sampler, "rng.choice(inside)") in message
    assert line_of(slice_sampler, "weights[y] > level") in message


def test_birth_and_death_moves_with_the_count_off_by_one():
    features, log_odds = "abc", {"a": 0.3, "b": -0.8, "c": -1.1}

    def log_posterior(model):
        return sum(log_odds[name] for name in model)

    def sampler(after_birth):
        def step(model, rng):
            k, before = len(model), log_posterior(model)
            if rng.random() < 0.5:
                if k == len(features):
                    return model
                proposal = model | {rng.choice(sorted(set(features) - model))}
                hastings = (len(features) - k) / (k + after_birth)
            else:
                if k == 0:
                    return model
                proposal = model - {rng.choice(sorted(model))}
                hastings = k / (len(features) - k + 1)
            log_alpha = log_posterior(proposal) - before + np.log(hastings)
            if np.log(rng.random()) < log_alpha:
                return proposal
            return model

        return step

    def posterior(model):
        return math.exp(log_posterior(model))

    right = chaincheck.explore(sampler(1), [set()])
    right.assert_detailed_balance(posterior)
    subsets = (itertools.combinations(features, size) for size in range(4))
    assert set(right.states) == set(map(frozenset, itertools.chain(*subsets)))
    assert right.value('K({"b", "a"}, {"b"})') == right.value("K({a, b}, {b})") > 0
    message = refutation(chaincheck.explore(sampler(2), [set()]).assert_detailed_balance, posterior)
    assert line_of(sampler, "np.log(rng.random()) < log_alpha") in message
    assert "log_alpha = " in message
