"""A state's key, by which equal states are told, and the copies that a step may change."""

from __future__ import annotations

import copy
import dataclasses
import enum
import math
import numbers
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Mapping, Set
from fractions import Fraction
from typing import Any

from ._numbers import as_number

_ATOMS = {int, str, bool, Fraction, type(None)}
_MOST_DEPTH = 50
_MOST_TEXT = 120


def key(state: Any, depth: int = 0) -> Hashable:
    """What has an order becomes a tuple, a set or dict a frozen set, and a scalar Python's."""
    if type(state) in _ATOMS or isinstance(state, enum.Enum):
        return state  # type: ignore[no-any-return]
    if depth > _MOST_DEPTH:
        raise TypeError("a state nests too deep")
    if isinstance(state, list | tuple | range | deque):
        if _ATOMS.issuperset(map(type, state)):
            return tuple(state)
        return tuple([key(item, depth + 1) for item in state])
    if hasattr(state, "tolist"):
        return key(state.tolist(), depth + 1)
    if isinstance(state, OrderedDict):
        return key(tuple(state.items()), depth)
    if isinstance(state, Set | Mapping):
        items = state.items() if isinstance(state, Mapping) else state
        return frozenset(key(item, depth + 1) for item in items)
    if isinstance(state, str):
        return str(state)
    if dataclasses.is_dataclass(state):
        fields = (getattr(state, field.name) for field in dataclasses.fields(state))
        return key((type(state).__name__, *fields), depth + 1)
    found = as_number(state)
    if found is None or isinstance(found, float) and not math.isfinite(found):
        raise TypeError(
            f"a state cannot be or hold {text(state)}; it is made of finite numbers, strings, "
            "tuples, lists, sets, dicts, arrays, enums and dataclasses"
        )
    return found


def label(part: Any) -> Fraction | str:
    """What the language calls a part of a key that is no short integer, string or collection."""
    if isinstance(part, int | Fraction):
        return Fraction(part)
    if isinstance(part, float):
        return Fraction(part) if part.is_integer() else Fraction(repr(part))
    if isinstance(part, enum.Enum):
        return str(part.name)
    return repr(part)


def quick_keys() -> dict[type, Callable[[Any], Any]]:
    """For some types, a cheap way to what usually equals the key."""
    ways: dict[type, Callable[[Any], Any]] = {list: tuple, set: frozenset}
    if numpy := sys.modules.get("numpy"):
        ways[numpy.ndarray] = _array_key
    return ways


def _array_key(array: Any) -> Any:
    return tuple(array.tolist() if array.ndim == 1 else map(tuple, array.tolist()))


def copier(state: Any, own_key: Hashable) -> Callable[[Any], Any] | None:
    """The cheapest way to a copy that shares nothing that can change; None if nothing can."""
    kind = type(state)
    is_flat_list = kind is list and (
        _ATOMS.issuperset(map(type, state)) or _is_fixed(tuple(state), own_key)
    )
    if is_flat_list or kind is set or _is_plain_array(state):
        return kind.copy  # type: ignore[no-any-return]
    return None if _is_fixed(state, own_key) else _deep_copy


def _is_fixed(state: Any, own_key: Hashable) -> bool:
    try:
        return state is own_key or hash(state) == hash(own_key) and bool(state == own_key)
    except TypeError:
        return False


def _is_plain_array(state: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and type(state) is numpy.ndarray and not state.dtype.hasobject


def _deep_copy(state: Any) -> Any:
    kind = type(state)
    if kind is list or kind is tuple:
        return kind([item if type(item) in _ATOMS else _deep_copy(item) for item in state])
    if isinstance(state, numbers.Number):
        return state
    return state.copy() if _is_plain_array(state) else copy.deepcopy(state)


def text(value: Any) -> str:
    """On one short line."""
    try:
        whole = " ".join(repr(value).split("\n"))
    except ValueError:
        return "<too long to print>"
    whole = whole.replace("frozenset(", "set(")
    return whole if len(whole) <= _MOST_TEXT else whole[:_MOST_TEXT] + "…"
