"""The stand-in generator against the real ones: the same laws, types, arguments and errors."""

import bisect  # noqa: F401
import inspect
import math
import random
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pandas as pd  # noqa: F401
import pytest

import chaincheck

SAMPLES = 2000
P = [0.1, 0.0, 0.6, 0.3]
GRID = np.arange(6).reshape(2, 3)


def described(value):
    """With its type, shape and kind of entries, which a step's later lines depend on."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.tolist()}"
    return f"{type(value).__name__} {value}"


def law(draw, describe=described):
    def step(state, rng):
        return describe(draw(rng)) if state is None else state

    chain = chaincheck.explore(step, [None])
    masses = chain.value("point(None) * K")
    return {state: mass for state, mass in zip(chain.states, masses, strict=True) if mass}


def assert_same_law(draw, real):
    masses = law(draw)
    counts = Counter(described(draw(real)) for _ in range(SAMPLES))
    assert set(counts) <= set(masses)
    for outcome, mass in masses.items():
        spread = math.sqrt(SAMPLES * mass * (1 - mass))
        assert abs(counts[outcome] - SAMPLES * mass) <= 4 * spread + 1, outcome


def shuffled(rng, items, **keywords):
    assert rng.shuffle(items, **keywords) is None
    return items


def compared_twice(u):
    return [bool(u < 0.6), bool(u >= 0.25)]


def cases(text):
    return pytest.mark.parametrize("call", [line.strip() for line in text.strip().splitlines()])


BOTH = """
    int(rng.random() * 3)
    int(4 * rng.random() - 2.5)
    math.floor(rng.uniform(-1, 2))
    math.ceil(rng.random() * 2.5)
    round(rng.uniform(0, 2))
    int(rng.random() // 0.4)
    rng.random() < 0.3
    0.3 < rng.random()
    rng.random() <= F(1, 3)
    rng.random() < np.float64(0.3)
    np.float64(0.3) > rng.random()
    rng.random() < math.nan
    rng.random() > math.nan
    rng.random() < math.inf
    rng.random() == 0
    1 - rng.random() < 0.2
    2 - rng.random() / 4 > 1.9
    abs(rng.uniform(-1, 3)) < 0.5
    np.log(rng.random()) < -1
    np.log(rng.random()) < -np.inf
    -np.log(1 - rng.random()) * 2 + 1 > 2
    np.log1p(-rng.random()) < -0.5
    np.log(rng.uniform(1, 3)) < 0.5
    int(min(-np.log(rng.random()), 3))
    compared_twice(rng.random())
    np.searchsorted(np.cumsum(P), rng.random())
    np.searchsorted(np.cumsum(P), (rng.random() + np.arange(3)) / 3)
    min(int(np.log(rng.random()) / np.log(0.5)), 2)
    (lambda u: [u < u, u <= u, u >= 1 - u, u + u > 0.5])(rng.random())
    bisect.bisect([1, 3, 4], rng.random() * 4)
    np.argmax(rng.random() < np.cumsum(P))
    (np.cumsum(P) < rng.random()).sum()
    int(rng.choice([5, 7, 7]))
    str(rng.choice(["a", "b"]))
    rng.choice(np.array([3, 4]))
    shuffled(rng, [1, 2, 3])
"""


@cases(
    BOTH
    + """    rng.integers(3)
    rng.integers(-1, 2)
    rng.integers(1, 3, endpoint=True)
    rng.integers(2, endpoint=True, size=2)
    rng.integers(2, size=(2, 1))
    rng.integers(2, size=0)
    rng.integers(2, size=())
    rng.integers(2.5)
    rng.integers(np.int64(3))
    rng.integers(1, [2, 4])
    rng.integers([[0], [1]], [2, 3])
    rng.integers([1, 2], size=(2, 2))
    rng.integers(3, dtype=np.int8)
    rng.integers(3, dtype=int)
    rng.integers(2, size=2, dtype=bool)
    rng.choice(3)
    rng.choice(np.int64(3))
    rng.choice(4, p=P)
    rng.choice(4, 2, p=np.array(P, np.float32))
    rng.choice([5, 6, 7, 8], p=P)
    rng.choice(3, size=2)
    rng.choice(3, size=())
    rng.choice(4, 2, replace=False)
    rng.choice(4, (1, 2), False, P)
    rng.choice(["a", "b", "c"], 3, replace=False)
    rng.choice([], 0)
    rng.choice(GRID)
    rng.choice(GRID, axis=1)
    rng.choice(GRID, 2, axis=1, replace=False)
    rng.choice([(0, 1), (1, 0)], p=[0.25, 0.75])
    rng.choice(pd.Series([5, 6], index=[1, 0]), p=[0.25, 0.75])
    rng.choice(range(2, 4), p=pd.Series([0.25, 0.75]))
    rng.permutation(3)
    rng.permutation([4, 4, 5])
    rng.permutation(GRID)
    rng.permutation(GRID, axis=1)
    shuffled(rng, np.arange(3))
    shuffled(rng, GRID.copy(), axis=1)
    rng.binomial(3, 0.3)
    rng.binomial(2, 1)
    rng.binomial(0, 0.5)
    rng.binomial(1, 0.3, size=2)
    rng.binomial([1, 2], [0.2, 0.9])
    rng.binomial(1, np.array([0.2, 0.9]))
    rng.multinomial(3, P)
    rng.multinomial(2, [0.25, 0.25])
    rng.multinomial(1, [0.2, 0.8], size=2)
    rng.hypergeometric(2, 4, 3)
    rng.hypergeometric([1, 3], 2, 2)
    rng.random(2) < 0.3
    rng.random((1, 2)) < [0.3, 0.8]
    ~(rng.random(2)[0] < 0.3)
    np.log(rng.random(size=2)) < -1
    (rng.random(2) * 2).astype(int)
    rng.uniform() < 0.3
    rng.uniform(high=2) < 0.3
    rng.uniform(1, [2, 5]) < 1.5
    rng.uniform(size=2) > 0.3"""
)
def test_as_numpy_draws(call):
    assert_same_law(eval(f"lambda rng: {call}"), np.random.default_rng(1))


@cases(
    BOTH
    + """    rng.randrange(3)
    rng.randrange(-1, 2)
    rng.randrange(1, 8, 3)
    rng.randrange(5, 0, -2)
    rng.randint(1, 3)
    rng.getrandbits(2)
    rng.uniform(3, 1) < 1.5
    rng.uniform(a=1, b=3) < 1.5
    rng.choice("abb")
    rng.choice([(0, 1), (1, 0)])
    rng.choice(range(10**20, 10**20 + 2))
    rng.choices("abc")
    rng.choices("abc", [1, 0, 3], k=2)
    rng.choices("abc", cum_weights=[1, 1, 4])
    rng.choices("ab", weights=iter([F(1, 3), 0.5]))
    rng.choices([], k=0)
    rng.sample(range(4), 2)
    rng.sample("abc", k=3)
    rng.sample("abc", 2, counts=[2, 0, 1])"""
)
def test_as_random_draws(call):
    assert_same_law(eval(f"lambda rng: {call}"), random.Random(1))


def assert_same_error(call, real):
    draw = eval(f"lambda rng: {call}")
    with pytest.raises((ValueError, TypeError, IndexError)) as expected:
        draw(real)
    with pytest.raises(chaincheck.StepError) as caught:
        law(draw)
    assert isinstance(caught.value.__cause__, expected.type)


@cases("""
    rng.integers(0)
    rng.integers(3, 3)
    rng.integers(2, size=-1)
    rng.integers([1, 2, 3], size=2)
    rng.choice([])
    rng.choice(0)
    rng.choice(3, p=[0.5, 0.5])
    rng.choice(2, p=[1, 2])
    rng.choice(2, p=[0.5, 0.5000001])
    rng.choice(2, p=[1.5, -0.5])
    rng.choice(2, p=[math.nan, 1])
    rng.choice(2, 3, replace=False)
    rng.choice(4, 4, replace=False, p=P)
    rng.shuffle((1, 2))
    rng.binomial(-1, 0.5)
    rng.binomial(1, 1.5)
    rng.binomial(1, math.nan)
    rng.multinomial(2, [0.7, 0.7, 0])
    rng.hypergeometric(1, 1, 3)
""")
def test_as_numpy_refuses(call):
    assert_same_error(call, np.random.default_rng(1))


@cases("""
    rng.randrange(0)
    rng.randrange(3, 1)
    rng.randrange(0, 3, 0)
    rng.randrange(3, step=2)
    rng.randint(2, 1)
    rng.getrandbits(-1)
    rng.choice([])
    rng.choice({1, 2})
    rng.choices([])
    rng.choices("ab", [1])
    rng.choices("ab", 2)
    rng.choices("ab", [1, 1], cum_weights=[1, 2])
    rng.sample("ab", 3)
    rng.sample("ab", -1)
    rng.sample(np.arange(3), 1)
    rng.sample("ab", 1, counts=[1])
""")
def test_as_random_refuses(call):
    assert_same_error(call, random.Random(1))


def test_exact_laws():
    def exact(draw):
        return law(draw, lambda value: value)

    third = [F(1, 2), F(1, 3), F(1, 6)]
    assert exact(lambda rng: rng.choice(3, 2, replace=False, p=third))[1, 2] == F(1, 3) * F(1, 4)
    assert exact(lambda rng: rng.binomial(4, F(1, 3)))[1] == 4 * F(1, 3) * F(2, 3) ** 3
    assert exact(lambda rng: rng.binomialvariate(3))[1] == F(3, 8)
    assert exact(lambda rng: rng.multinomial(3, third))[1, 1, 1] == 6 * math.prod(third)
    assert exact(lambda rng: rng.hypergeometric(2, 4, 3))[2] == F(1, 5)
    assert exact(lambda rng: int(rng.random() * F(5, 2))) == {0: F(2, 5), 1: F(2, 5), 2: F(1, 5)}
    assert set(exact(lambda rng: rng.permutation(4)).values()) == {F(1, 24)}
    assert exact(lambda rng: rng.random() < F(1, 3**100))[True] == F(1, 3**100)

    def cut_then_compared(rng):
        u = rng.random()
        return int(u * 3), u < F(1, 2), int(u * 4)

    assert exact(cut_then_compared)[1, True, 1] == F(1, 6)


def test_a_tiny_chance_keeps_its_digits_under_a_shift():
    mass = law(lambda rng: np.log(1 - rng.random()) < -30, bool)[True]
    assert mass == pytest.approx(math.exp(-30), rel=1e-12, abs=0)


@pytest.mark.parametrize("real", [np.random.Generator, random.Random])
def test_each_method_is_followed_or_refused_by_name(real):
    names = {name for name in dir(real) if name[0].islower()} - {"bit_generator"}
    assert names <= set(dir(chaincheck.Generator))


@pytest.mark.parametrize(
    ("real", "names"),
    [
        (np.random.Generator, "random uniform choice shuffle integers permutation binomial"),
        (np.random.Generator, "multinomial hypergeometric"),
        (random.Random, "randrange randint choices sample"),
    ],
)
def test_arguments_have_the_real_names_and_order(real, names):
    for name in names.split():
        wanted = list(inspect.signature(getattr(real, name)).parameters)
        own = list(inspect.signature(getattr(chaincheck.Generator, name)).parameters)
        assert own[: len(wanted)] == wanted
