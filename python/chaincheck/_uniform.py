"""What `rng.random()` gives: a number that is known only by how it has compared so far.

Each comparison is traced back to a bound on the underlying uniform on (0, 1), where the tape forks.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from ._native import Tape
from ._numbers import Number, as_number
from ._sites import Refusal

# Its exponential is 0 in floats.
_LOG_OF_0 = -800.0

_ALLOWED = (
    "a uniform may be compared with numbers, scaled, shifted, passed to np.log and cut by int"
)
_AS_FLOAT = f"write np.log(u) for math.log(u), and keep u out of float arrays: {_ALLOWED}"
_TWO = (
    "compare each uniform with numbers alone, and give np.searchsorted one at a time; for a "
    "random order use rng.permutation, and for a race rng.choice with p="
)


def refuse(tape: Tape, problem: str, help: str) -> NoReturn:
    error = Refusal(problem, help)
    tape.keep(error)
    raise error


def _refused(use: str, help: str = _ALLOWED) -> Callable[..., Any]:
    return lambda self, *_: refuse(self._tape, f"a uniform draw is {use}", help)


def numpy_truths() -> tuple[Any, Any]:
    """`~` and `+` treat these otherwise than Python's, so a comparison gives the same kind."""
    numpy = sys.modules.get("numpy")
    return (numpy.False_, numpy.True_) if numpy else (False, True)


class Uniform:
    """`_scale` times a base, plus `_shift`. Here the base is the uniform itself."""

    _scale: Number = 1
    _shift: Number = 0
    # The base is the logarithm of this, if there is one.
    _inner: Uniform | None = None
    _truths: tuple[Any, Any] = (False, True)

    def __init__(self, tape: Tape, number: int) -> None:
        self._tape = tape
        self._number = number

    def _is_below(self, bound: Number) -> bool:
        return self._tape.is_below(self._number, bound)

    def __lt__(self, other: Any) -> Any:
        if type(other) is float:
            return self._truths[other == other and self._is_below(other)]
        return self._compare(other, True, False)

    def __le__(self, other: Any) -> Any:
        return self._compare(other, True, True)

    def __gt__(self, other: Any) -> Any:
        return self._compare(other, False, False)

    def __ge__(self, other: Any) -> Any:
        return self._compare(other, False, True)

    def _compare(self, other: Any, below: bool, or_equal: bool) -> Any:
        """It equals a given number with probability 0, but may equal another form of itself."""
        if isinstance(other, float):
            truths, bound = self._truths if type(other) is float else numpy_truths(), float(other)
            return truths[bound == bound and self._is_below(bound) == below]
        if isinstance(other, Uniform):
            gap = self - other
            if isinstance(gap, Uniform):
                return gap._compare(0, below, or_equal)
            return or_equal if gap == 0 else (gap < 0) == below
        if (number := as_number(other)) is None:
            return NotImplemented
        truths = numpy_truths() if hasattr(other, "dtype") else self._truths
        is_nan = type(number) is float and number != number
        return truths[not is_nan and self._is_below(number) == below]

    def __eq__(self, other: object) -> Any:
        return other is self or (NotImplemented if self._operand(other) is None else False)

    def _operand(self, other: Any) -> Number | None:
        if isinstance(other, Uniform):
            refuse(self._tape, "two uniform draws are compared or combined", _TWO)
        return as_number(other)

    def _moved(self, scale: Number, shift: Number, inner: Uniform | None) -> Any:
        if isinstance(scale, float) and not math.isfinite(scale):
            refuse(self._tape, f"a uniform draw is scaled by {scale}", "look for an overflow")
        if not scale or isinstance(shift, float) and not math.isfinite(shift):
            return shift
        moved = _Moved(self._tape, self._number)
        moved._scale, moved._shift, moved._inner, moved._truths = scale, shift, inner, self._truths
        return moved

    def __add__(self, other: Any) -> Any:
        if (
            isinstance(other, Uniform)
            and other._number == self._number
            and other._inner is self._inner
        ):
            return self._moved(self._scale + other._scale, self._shift + other._shift, self._inner)
        if (x := self._operand(other)) is None:
            return NotImplemented
        return self._moved(self._scale, self._shift + x, self._inner)

    def __mul__(self, other: Any) -> Any:
        if (x := self._operand(other)) is None:
            return NotImplemented
        return self._moved(self._scale * x, self._shift and self._shift * x, self._inner)

    def __truediv__(self, other: Any) -> Any:
        x = self._operand(other)
        return NotImplemented if x is None else self * _quotient(1, x)

    def __sub__(self, other: Any) -> Any:
        x = other if isinstance(other, Uniform) else as_number(other)
        return NotImplemented if x is None else self + -x

    def __rsub__(self, other: Any) -> Any:
        return (-self).__add__(other)

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Uniform:
        return self

    __radd__ = __add__
    __rmul__ = __mul__

    def log(self) -> Any:
        """NumPy calls this for `np.log(u)`."""
        if type(self) is not Uniform and self._range()[0] < 0 and self._is_below(0):
            refuse(self._tape, "np.log is given a draw that is negative", "draw from (0, 1)")
        logarithm = _Moved(self._tape, self._number)
        logarithm._inner, logarithm._truths = self, numpy_truths()
        return logarithm

    def log1p(self) -> Any:
        return (self + 1).log()

    def _range(self) -> list[Number]:
        ends: list[Number] = [0, 1]
        if self._inner is not None:
            ends = [math.log(end) if end > 0 else _LOG_OF_0 for end in self._inner._range()]
        return sorted(self._scale * end + self._shift for end in ends)

    def __floor__(self) -> int:
        scale, shift = self._scale, self._shift
        if type(scale) is int and type(shift) is int and scale > 0 and self._inner is None:
            part = self._tape.part(self._number, scale)
            if part is not None:
                return shift + part
        ends = self._range()
        low, high = math.floor(ends[0]), math.ceil(ends[1])
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._is_below(middle) else (middle, high)
        return low

    def __ceil__(self) -> int:
        return self.__floor__() + 1

    def __int__(self) -> int:
        floor = self.__floor__()
        return floor + (floor < 0)

    __trunc__ = __int__

    def __floordiv__(self, other: Any) -> Any:
        return NotImplemented if self._operand(other) is None else math.floor(self / other)

    def __round__(self, digits: int | None = None) -> int:
        if digits is not None:
            refuse(self._tape, "a uniform draw is rounded to some digits", _ALLOWED)
        return int(math.floor(self + Fraction(1, 2)))

    def __abs__(self) -> Any:
        return -self if self._is_below(0) else self

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return "<a uniform draw>"

    __float__ = __complex__ = _refused("turned into a float", _AS_FLOAT)
    __hash__ = _refused("kept in a state, a set or a dict", "a state is finite; cut u with int")
    __pow__ = __rpow__ = _refused("used in a power")
    __rtruediv__ = __rfloordiv__ = _refused("used as a divisor")
    __mod__ = __rmod__ = _refused("used with %")
    exp = sqrt = sin = cos = tan = log2 = log10 = _refused("passed to a function other than np.log")


class _Moved(Uniform):
    def _is_below(self, bound: Number) -> bool:
        scale, shift, inner = self._scale, self._shift, self._inner
        if shift and inner is None and -0.001 < bound / shift < 0.001:
            # In floats, 1 - u < 1e-12 would lose most digits of its chance.
            self._tape.has_floats |= float in map(type, (bound, scale, shift))
            bound, scale, shift = Fraction(bound), Fraction(scale), Fraction(shift)
        base = bound - shift if scale == 1 else _quotient(bound - shift, scale)
        if inner is None:
            return self._tape.is_below(self._number, base) == (scale > 0)
        return inner._is_below(math.exp(base if base < 709 else 709)) == (scale > 0)


def _quotient(above: Number, below: Number) -> Number:
    if type(above) is int and type(below) is int:
        return Fraction(above, below)
    return above / below
