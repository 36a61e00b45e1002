"""The stand-in for `numpy.random.Generator` and `random.Random`."""

from __future__ import annotations

import bisect
import functools
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from ._native import Tape
from ._numbers import Number, as_number, number, number_list
from ._uniform import Uniform, numpy_truths, refuse

T = TypeVar("T")

# By how much NumPy lets `p` miss 1: the root of the spacing of its floats.
_DOUBLE_SLACK = 2.0**-26
_SINGLE_SLACK = 2.0**-11.5


class _Empty(IndexError, ValueError):
    """`random` raises the one, and NumPy the other."""


class Generator:
    """The `rng` that `explore` gives to a step. Each draw gives each of its outcomes in turn."""

    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._numpy: Any = sys.modules.get("numpy")
        self._int64 = self._numpy.int64 if self._numpy else int

    # Both have these.

    def random(self, size: Any = None, dtype: Any = None, out: None = None) -> Any:
        if size is None and out is None:
            return Uniform(self._tape, self._tape.uniform())
        if out is not None:
            refuse(self._tape, "`rng.random` cannot fill an array of floats", "leave out `out=`")
        return self._array(self._numpy_uniform, size, object, 0, 1)

    def uniform(self, low: Any = 0, high: Any = 1, size: Any = None, **ends: Any) -> Any:
        low, high = ends.pop("a", low), ends.pop("b", high)
        if ends:
            raise TypeError(f"uniform() got an unexpected keyword argument {next(iter(ends))!r}")
        if size is not None or _is_array(low) or _is_array(high):
            return self._array(self._numpy_uniform, size, object, low, high)
        return self._between(low, high)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        is_count = not hasattr(a, "__len__") or getattr(a, "shape", None) == ()
        is_plain = size is None and p is None and axis == 0 and not hasattr(a, "__array__")
        if not is_count and not is_plain and self._numpy:
            a = self._numpy.asarray(a)
        count = operator.index(a) if is_count else a.shape[axis] if axis else len(a)
        shape = () if size is None else _shape(size)
        draws = math.prod(shape)
        if count <= 0 and draws:
            raise _Empty("cannot choose from an empty sequence")
        if is_plain:
            return self._tape.pick(count) if is_count else a[self._tape.pick(count)]
        weights = None if p is None else _probabilities(p, count)
        if not replace and not shuffle and weights is None and draws > 1:
            problem = "with shuffle=False, NumPy does not say in which order `rng.choice` draws"
            refuse(self._tape, problem, "leave out shuffle=False")
        places = (self._with_repeats if replace else self._distinct)(count, draws, weights)
        chosen = places[0] if size is None else _numpy().array(places, "int64").reshape(shape)
        return chosen if is_count else a.take(chosen, axis) if self._numpy else a[chosen]

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if hasattr(x, "take"):
            x[...] = x.take(self._distinct(x.shape[axis], x.shape[axis]), axis)
            return
        if axis:
            raise NotImplementedError("axis is supported only for arrays")
        items = [x[place] for place in self._distinct(len(x), len(x))]
        for place, item in enumerate(items):
            x[place] = item

    # NumPy's own.

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        if high is None:
            if type(low) is int and low > 0 and size is dtype is None and not endpoint:
                return self._int64(self._tape.pick(low))
            low, high = 0, low
        if size is not None or _is_array(low) or _is_array(high):
            return self._array(self._integer, size, dtype or "int64", low, high, bool(endpoint))
        value = self._integer(low, high, bool(endpoint))
        if dtype is None:
            return self._int64(value)
        return dtype(value) if dtype in (int, bool) else _numpy().dtype(dtype).type(value)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        array = _numpy().array(x) if _is_array(x) else _numpy().arange(operator.index(x))
        self.shuffle(array, axis)
        return array

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        if size is not None or _is_array(n) or _is_array(p):
            return self._array(self._binomial, size, "int64", n, p)
        return self._binomial(n, p)

    def multinomial(self, n: int, pvals: Iterable[Any], size: Any = None) -> Any:
        if _is_array(n) or _numpy().ndim(pvals) != 1:
            problem = "`rng.multinomial` is followed for one n and one row of pvals"
            refuse(self._tape, problem, "call it once for each")
        weights = number_list(pvals, "a probability")
        if n < 0 or not all(0 <= x <= 1 for x in weights) or sum(weights[:-1]) > 1 + 1e-12:
            raise ValueError("n is negative, or pvals are no probabilities")
        weights[-1] = max(0, 1 - sum(weights[:-1]))
        shape = () if size is None else _shape(size)
        rows = [self._multinomial(int(n), weights) for _ in range(math.prod(shape))]
        return _numpy().array(rows, "int64").reshape((*shape, len(weights)))

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
        if size is not None or any(map(_is_array, (ngood, nbad, nsample))):
            return self._array(self._hypergeometric, size, "int64", ngood, nbad, nsample)
        return self._hypergeometric(ngood, nbad, nsample)

    # Python's own.

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None and step == 1 and type(start) is int and start > 0:
            return self._tape.pick(start)
        if stop is None and step != 1:
            raise TypeError("randrange() has a step but no stop")
        values = range(start) if stop is None else range(start, stop, step)
        if not values:
            raise ValueError("empty range for randrange()")
        return values[self._tape.pick((values[-1] - values[0]) // values.step + 1)]

    def randint(self, a: int, b: int | None = None, *more: Any, **numpy_only: Any) -> int:
        """As in `random`, this includes its end."""
        if b is None or more or numpy_only:
            problem = "`rng.randint` is that of `random`: it takes two ends, and includes both"
            refuse(self._tape, problem, "for that of np.random, write rng.integers")
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> int:
        return self._tape.pick(1 << operator.index(k))

    def choices(
        self,
        population: Sequence[T],
        weights: Iterable[Any] | None = None,
        *,
        cum_weights: Iterable[Any] | None = None,
        k: int = 1,
    ) -> list[T]:
        if cum_weights is not None:
            if weights is not None:
                raise TypeError("give weights or cum_weights, not both")
            sums = [0, *number_list(cum_weights, "a weight")]
            weights = [after - before for before, after in itertools.pairwise(sums)]
        shares = None if weights is None else number_list(weights, "a weight")
        if shares is not None and len(shares) != len(population):
            raise ValueError("the number of weights does not match the population")
        if k > 0 and not len(population):
            raise _Empty("cannot choose from an empty sequence")
        return [population[place] for place in self._with_repeats(len(population), k, shares)]

    def sample(
        self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None
    ) -> list[T]:
        if not isinstance(population, Sequence):
            raise TypeError("the population must be a sequence; for a set, use sorted(…)")
        if counts is None:
            return [population[place] for place in self._distinct(len(population), k)]
        sums = list(itertools.accumulate(map(operator.index, counts)))
        if len(sums) != len(population):
            raise ValueError("the number of counts does not match the population")
        places = self._distinct(sums[-1] if sums else 0, k)
        return [population[bisect.bisect(sums, place)] for place in places]

    def binomialvariate(self, n: int = 1, p: Any = Fraction(1, 2)) -> int:
        return self._binomial(n, p)

    # One draw of each kind.

    def _between(self, low: Any, high: Any) -> Any:
        draw = Uniform(self._tape, self._tape.uniform())
        return draw if low == 0 and high == 1 else draw * (high - low) + low

    def _numpy_uniform(self, low: Any, high: Any) -> Any:
        if high < low:
            raise ValueError("high - low < 0")
        draw = self._between(low, high)
        if isinstance(draw, Uniform):
            draw._truths = numpy_truths()
        return draw

    def _integer(self, low: Any, high: Any, endpoint: bool) -> int:
        first, count = int(low), int(high) + endpoint - int(low)
        if count <= 0:
            raise ValueError("low >= high")
        return first + self._tape.pick(count)

    def _binomial(self, n: Any, p: Any) -> int:
        n, p = int(n), number(p, "a probability")
        if n < 0 or not 0 <= p <= 1:
            raise ValueError("n is negative, or p is no probability")
        return self._tape.weighted(_binomial_masses(n, p))

    def _multinomial(self, n: int, weights: list[Number]) -> list[int]:
        counts: list[int] = []
        for place, weight in enumerate(weights):
            share = weight and Fraction(1) * weight / sum(weights[place:])
            counts.append(self._binomial(n - sum(counts), share))
        return counts

    def _hypergeometric(self, good: int, bad: int, taken: int) -> int:
        if min(good, bad, taken) < 0 or taken > good + bad:
            raise ValueError("a count is negative, or ngood + nbad < nsample")
        ways = [math.comb(good, k) * math.comb(bad, taken - k) for k in range(taken + 1)]
        return self._tape.weighted(list(ways))

    def _with_repeats(self, count: int, draws: int, weights: list[Number] | None) -> list[int]:
        if weights is None:
            return [self._tape.pick(count) for _ in range(draws)]
        return [self._tape.weighted(weights) for _ in range(draws)]

    def _distinct(self, count: int, draws: int, weights: list[Number] | None = None) -> list[int]:
        """Places in the order drawn, each from those that are left."""
        if not 0 <= draws <= (count if weights is None else count - weights.count(0)):
            raise ValueError("the sample is negative, or larger than the population")
        places = []
        if weights is not None:
            for _ in range(draws):
                places.append(self._tape.weighted(weights))
                weights[places[-1]] = 0
            return places
        moved: dict[int, int] = {}
        for first in range(draws):
            place = first + self._tape.pick(count - first)
            places.append(moved.get(place, place))
            moved[place] = moved.get(first, first)
        return places

    def _array(self, draw: Callable[..., Any], size: Any, dtype: Any, *parameters: Any) -> Any:
        numpy = _numpy()
        if size is None:
            size = numpy.broadcast_shapes(*map(numpy.shape, parameters))
        shape = _shape(size)
        if any(map(_is_array, parameters)):
            columns = (numpy.broadcast_to(x, shape).ravel().tolist() for x in parameters)
            values = list(map(draw, *columns))
        else:
            values = [draw(*parameters) for _ in range(math.prod(shape))]
        return numpy.array(values, dtype).reshape(shape)


def _numpy() -> Any:
    import numpy

    return numpy


def _is_array(value: Any) -> bool:
    return type(value) is not int and hasattr(value, "__len__") and as_number(value) is None


def _shape(size: Any) -> tuple[int, ...]:
    shape = tuple(map(operator.index, size)) if _is_array(size) else (operator.index(size),)
    if shape and min(shape) < 0:
        raise ValueError("negative dimensions are not allowed")
    return shape


def _probabilities(p: Any, count: int) -> list[Number]:
    weights = number_list(p, "a probability")
    if len(weights) != count:
        raise ValueError("a and p must have the same size")
    slack = _SINGLE_SLACK if getattr(p, "itemsize", 8) < 8 else _DOUBLE_SLACK
    total = sum(weights)
    if not 1 - slack <= total <= 1 + slack or min(weights) < 0:
        raise ValueError(f"p must hold probabilities that sum to 1; its sum is {total}")
    return weights


@functools.lru_cache(maxsize=256, typed=True)
def _binomial_masses(n: int, p: Number) -> list[Number]:
    above, below = p.as_integer_ratio()
    ways = [math.comb(n, k) * above**k * (below - above) ** (n - k) for k in range(n + 1)]
    total = below**n
    return [way / total if isinstance(p, float) else way for way in ways]


def _refuse_all(names: str, problem: str, help: str) -> None:
    def method(name: str) -> Callable[..., Any]:
        return lambda self, *_, **__: refuse(self._tape, f"`rng.{name}` {problem}", help)

    for name in names.split():
        setattr(Generator, name, method(name))


_refuse_all(
    """beta chisquare dirichlet f gamma gumbel laplace logistic lognormal multivariate_normal
    noncentral_chisquare noncentral_f normal pareto power rayleigh standard_cauchy standard_gamma
    standard_normal standard_t triangular vonmises wald weibull randn betavariate gammavariate
    gauss lognormvariate normalvariate paretovariate vonmisesvariate weibullvariate""",
    "is a continuous draw, whose outcomes cannot be listed",
    "draw from a finite set, as in rng.choice(steps, p=chances)",
)
_refuse_all(
    "exponential standard_exponential expovariate",
    "is a continuous draw, whose outcomes cannot be listed",
    "write -np.log(rng.random()), which may be scaled, shifted and compared",
)
_refuse_all(
    "geometric logseries negative_binomial poisson zipf",
    "has endless outcomes",
    "cut the tail off, as in rng.choice(n, p=chances)",
)
_refuse_all(
    "bytes randbytes permuted multivariate_hypergeometric",
    "is not followed",
    "build it from rng.integers, rng.permutation or rng.choice",
)
_refuse_all(
    "rand random_sample random_integers",
    "belongs to NumPy's old RandomState",
    "write rng.random or rng.integers, as for np.random.default_rng()",
)
_refuse_all(
    "seed spawn getstate setstate",
    "works on the state of a real generator",
    "seed the generator outside the step, and pass rng itself on",
)
