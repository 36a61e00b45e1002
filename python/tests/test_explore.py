"""What explore follows, and what it refuses."""

import dataclasses
import enum
import itertools
import math
import random
import sys
import time
from collections import Counter, OrderedDict, namedtuple
from fractions import Fraction as F

import numpy as np
import pytest

import chaincheck


def refusal(step, states=(0,), **options):
    with pytest.raises(chaincheck.Error) as caught:
        chaincheck.explore(step, states, **options)
    assert not isinstance(caught.value, AssertionError)
    return str(caught.value)


def random_tree(rng, depth):
    """A state, or a kind of draw with a weight and a subtree for each outcome."""
    if depth == 0 or rng.random() < 0.15:
        return rng.randrange(4)
    kind = rng.choice(["even", "weighted", "uniform"])
    weights = [1 if kind == "even" else rng.choice([0, 1, 2, 7, 3**50]) for _ in range(3)]
    weights[rng.randrange(3)] += kind != "even"
    return kind, weights, [random_tree(rng, depth - 1) for _ in weights]


def tree_law(tree):
    if isinstance(tree, int):
        return Counter({tree: F(1)})
    law, (_, weights, subtrees) = Counter(), tree
    for weight, subtree in zip(weights, subtrees, strict=True):
        law.update({end: F(weight, sum(weights)) * mass for end, mass in tree_law(subtree).items()})
    return law


@pytest.mark.parametrize("seed", range(20))
def test_random_programs_agree_with_multiplying_out(seed):
    source = random.Random(seed)
    trees = [random_tree(source, 4) for _ in range(4)]

    def step(state, rng):
        tree = trees[state]
        while not isinstance(tree, int):
            kind, weights, subtrees = tree
            if kind == "even":
                tree = rng.choice(subtrees)
            elif kind == "weighted":
                [tree] = rng.choices(subtrees, weights)
            else:
                u = rng.random() * sum(weights)
                tree = subtrees[sum(u > bound for bound in itertools.accumulate(weights))]
        return tree

    wanted = [[tree_law(tree)[end] for end in range(4)] for tree in trees]
    assert chaincheck.explore(step, range(4)).value("K") == wanted


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


@dataclasses.dataclass(eq=False)
class Box:
    bits: list


@pytest.mark.parametrize(
    ("start", "bits", "written"),
    [
        ([0, 0], lambda state: state, "(0, 0)"),
        ([[0, 0], [5]], lambda state: state[0], "((0, 0), (5,))"),
        ((np.zeros(2, int), "hot"), lambda state: state[0], "((0, 0), hot)"),
        (np.zeros((1, 1, 2)), lambda state: state[0, 0], "[[[0, 0]]]"),
        ({"x": [0, 0], "m": Mood.CALM}, lambda state: state["x"], "{(x, (0, 0)), (m, CALM)}"),
        (Box([0, 0]), lambda state: state.bits, "(Box, (0, 0))"),
        (namedtuple("S", "bits t")([0, 0], 0.1), lambda state: state.bits, "((0, 0), 1/10)"),
    ],
)
def test_any_state_may_be_changed_in_place(start, bits, written):
    def flip(state, rng):
        i = rng.randrange(2)
        bits(state)[i] = 1 - bits(state)[i]
        return state

    chain = chaincheck.explore(flip, [start])
    assert list(bits(start)) == [0, 0]
    assert chain.value(f"point({written}) * K") == [0, F(1, 2), F(1, 2), 0]
    chain.assert_detailed_balance(lambda state: len(bits(state)))


def test_the_order_of_an_ordered_dict_is_part_of_the_state():
    def touch(cache, rng):
        cache.move_to_end(rng.choices("ab", [1, 2])[0])
        return cache

    chain = chaincheck.explore(touch, [OrderedDict.fromkeys("ab", 0)])
    assert chain.value("stationary(K)") == [F(2, 3), F(1, 3)]
    with pytest.raises(chaincheck.Refuted):
        chain.assert_invariant(lambda cache: 1)


def test_a_step_may_return_one_buffer_again_and_again():
    buffer = np.zeros(1, int)

    def step(state, rng):
        buffer[0] = (state[0] + rng.choice([1, 2])) % 5
        return buffer

    assert chaincheck.explore(step, [[0]]).value("K([3], [0])") == F(1, 2)


def test_a_float_that_only_decides_makes_the_chain_inexact():
    assert not chaincheck.explore(lambda x, rng: 1 - x if rng.random() < 2.0 else x, [0]).is_exact
    assert chaincheck.explore(lambda x, rng: 1 - x if rng.uniform() < 2 else x, [0]).is_exact


def test_cumulative_sums_that_round_below_one_leave_no_branch():
    sums = np.cumsum([0.1] * 10)
    assert sums[-1] < 1
    chain = chaincheck.explore(lambda x, rng: np.searchsorted(sums, rng.random()), [0])
    assert chain.value("stationary(K)") == [F(1, 10)] * 10


def test_states_come_in_the_order_found_and_a_doubtful_list_is_refused():
    chain = chaincheck.explore(lambda x, rng: (x + rng.choice([-1, 1])) % 3, [0])
    assert chain.states == [0, 2, 1]
    with pytest.raises(chaincheck.Error, match="by value"):
        chain.assert_invariant([1, 1, 1])
    with pytest.raises(chaincheck.Error, match="3 has a weight, but is not among"):
        chain.assert_invariant(dict.fromkeys(range(4), 1))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        ("rng.normal()", "continuous"),
        ("rng.exponential()", "-np.log(rng.random())"),
        ("rng.poisson(1)", "endless outcomes"),
        ("rng.randint(3)", "rng.integers"),
        ("rng.rand()", "RandomState"),
        ("rng.integers(2**32)", "too many outcomes"),
        ("rng.choice(3, 2, replace=False, shuffle=False)", "shuffle=False"),
        ("rng.choices('ab', [1, -1])", "weights"),
        ("rng.choices('ab', [0, 0])", "weights"),
        ("rng.choices('ab', [1, math.inf])", "weights"),
        ("math.log(rng.random())", "np.log"),
        ("np.array([rng.random()], float)", "float"),
        ("np.exp(rng.random())", "other than np.log"),
        ("np.log(rng.uniform(-1, 1))", "negative"),
        ("rng.random() ** 2", "power"),
        ("1 / rng.random()", "divisor"),
        ("rng.random() < rng.random()", "two uniform draws"),
        ("np.argsort(rng.random(2))", "rng.permutation"),
    ],
)
def test_a_refusal_stands_even_if_the_step_catches_it(draw, words):
    def step(x, rng):
        try:
            eval(draw, globals(), {"rng": rng})
        except Exception:
            return 0
        return 1

    assert words in refusal(step)


def test_an_error_of_the_step_comes_with_its_line_and_draws():
    def step(x, rng):
        y = x + rng.choice([-1, 1])
        assert y >= 0
        return y

    with pytest.raises(chaincheck.StepError) as caught:
        chaincheck.explore(step, [0])
    assert isinstance(caught.value.__cause__, AssertionError)
    for part in [f":{step.__code__.co_firstlineno + 2}: assert y >= 0", "state 0", "gives -1"]:
        assert part in str(caught.value)


@pytest.mark.parametrize("module", ["random", "np.random"])
def test_a_global_generator_is_refused_at_its_line(module):
    source = eval(module)

    def rarely(x, rng):
        y = (x + rng.choice([-1, 1])) % 300
        if y == 150:
            source.random()
        return y

    message = refusal(rarely)
    assert f"`{module}`" in message
    assert f":{rarely.__code__.co_firstlineno + 3}: source.random()" in message
    assert f"`{module}`" in refusal(lambda x, rng: x + source.random())


def test_hidden_state_is_refused():
    own, calls, pool = random.Random(1), itertools.count(), []

    def pooled(x, rng):
        pool.append(rng.random())
        return int(pool[0] < 0.5)

    assert "does not repeat" in refusal(lambda x, rng: own.randrange(2))
    assert "does not repeat" in refusal(lambda x, rng: int(rng.random() < own.random()))
    assert "does not repeat" in refusal(lambda x, rng: (x + next(calls)) % 2)
    assert "earlier call" in refusal(pooled)


def test_endless_work_is_refused():
    def rejection(x, rng):
        while (y := rng.randrange(3)) == x:
            pass
        return y

    def stuck(x, rng):
        while rng.random() < 1:
            pass

    for step, start in [(rejection, 0), (rejection, 2), (stuck, 0)]:
        assert "without end" in refusal(step, [start])
    assert "more states" in refusal(lambda x, rng: x + 1, max_states=100)
    assert "larger states" in refusal(lambda x, rng: x + x, ["a"], max_states=100)
    assert "max_runs=500" in refusal(lambda x, rng: rng.permutation(9)[0], max_runs=500)


def test_what_is_no_state_is_refused():
    assert "returns None" in refusal(lambda x, rng: None)
    assert "cannot be or hold nan" in refusal(lambda x, rng: math.nan)
    assert "cannot be or hold <object" in refusal(lambda x, rng: [object()])
    assert "uniform draw is kept in a state" in refusal(lambda x, rng: (x, rng.random()))
    assert "uniform draw" in refusal(lambda x, rng: [[rng.random()]])
    assert "no state" in refusal(lambda x, rng: x, [])
    with pytest.raises(TypeError, match=r"\['calm'\]"):
        chaincheck.explore(lambda x, rng: x, "calm")


def test_runs_are_not_shown_for_a_step_that_has_changed():
    chance = F(1, 2)
    chain = chaincheck.explore(lambda x, rng: 1 - x if rng.random() < chance else x, [0, 1])
    chance = F(1, 3)
    with pytest.raises(chaincheck.Refuted, match="has changed"):
        chain.assert_invariant([1, 2])
    assert sys.getprofile() is None


def test_a_long_run_shows_progress_and_clears_it(capsys, monkeypatch):
    seconds = itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: next(seconds))
    chaincheck.explore(lambda x, rng: (x + 1) % 9, [0])
    assert capsys.readouterr().err == ""
    chaincheck.explore(lambda x, rng: (x + 1) % 9, [0], progress=True)
    shown = capsys.readouterr().err
    assert "states found so far" in shown
    assert shown.endswith(" \r")
