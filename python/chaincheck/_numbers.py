"""Numbers of any library as `int`, `Fraction` or `float`, and as text."""

from __future__ import annotations

import decimal
import numbers
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

Number: TypeAlias = int | Fraction | float

_PLAIN = {int, Fraction, float}


@dataclass(frozen=True)
class Bounds:
    """Proved bounds on a number that has no closed form. `float` gives their middle."""

    low: Fraction
    high: Fraction

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)


def as_number(value: Any) -> Number | None:
    if type(value) in _PLAIN:
        return value  # type: ignore[no-any-return]
    if isinstance(value, float):
        return float(value)
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, decimal.Decimal):
        return Fraction(value) if value.is_finite() else float(value)
    if getattr(value, "shape", None) == () and type(item := value.item()) is not type(value):
        return as_number(item)
    return None


def number(value: Any, what: str) -> Number:
    found = as_number(value)
    if found is None:
        raise TypeError(f"{what} must be a number, not {value!r}")
    return found


def number_list(values: Iterable[Any], what: str) -> list[Number]:
    items = values.tolist() if hasattr(values, "tolist") else list(values)
    return items if _PLAIN.issuperset(map(type, items)) else [number(x, what) for x in items]


def shown(value: Number, exactly: bool = True) -> str:
    """A short fraction as it is, and anything else to ten digits."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if exactly and max(abs(value.numerator), value.denominator) < 10**15:
        return str(value)
    if abs(value.numerator.bit_length() - value.denominator.bit_length()) < 1000:
        return f"{float(value):.10g}"
    wide = decimal.Context(prec=10, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    return f"{wide.divide(value.numerator, value.denominator):g}"


def as_expression(value: Any) -> str:
    """In the language of specs, where a string is an expression and 0.1 is 1/10."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist") and not isinstance(value, numbers.Real):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(as_expression, value))}]"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(map(as_expression, sorted(value)))}}}"
    number(value, "a setting that is no string or list")
    return str(value).replace("inf", "infinity").replace("e-0", "e-")
