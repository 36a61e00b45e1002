"""One run of a step, made again to write down its draws and their lines."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from types import FrameType
from typing import Any, cast

from . import _states
from ._generator import Generator
from ._native import Tape
from ._numbers import Number, shown
from ._sites import Site, calling_site, is_users

_MOST_LINES = 30


@dataclass
class _Draw:
    site: Site | None
    before: Number
    after: Number = 0
    outcome: str = ""
    # For comparisons: which uniform, and what they have found it to lie between.
    uniform: int | None = None
    low: Number | None = None
    high: Number | None = None

    def text(self) -> str:
        outcome = self.outcome
        if self.low is not None and self.high is not None:
            outcome = f"the uniform is between {shown(self.low)} and {shown(self.high)}"
        elif self.low is not None:
            outcome = f"the uniform is above {shown(self.low)}"
        elif self.high is not None:
            outcome = f"the uniform is below {shown(self.high)}"
        chance = shown(self.before and self.after / (Fraction(1) * self.before))
        values = f"; here {self.site.values}" if self.site and self.site.values else ""
        return f"{outcome}, with chance {chance}{values}"


class Recorder:
    """Stands in for the generator, and for the tape of the generator behind it."""

    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._generator = Generator(cast(Tape, _WatchedTape(tape, self._note_bounds)))
        self._draws: list[_Draw] = []
        self._exit: Site | None = None

    def run(self, step: Callable[[Any, Any], Any], state: Any) -> None:
        def note_exit(frame: FrameType, event: str, _: Any) -> None:
            if event == "return" and is_users(frame):
                self._exit = Site.at(frame, frame.f_lineno)

        # A profiler that is written in C could not be put back.
        is_free = sys.getprofile() is None
        try:
            if is_free:
                sys.setprofile(note_exit)
            step(state, self)
        finally:
            if is_free:
                sys.setprofile(None)

    def lines(self, with_exit: bool) -> list[str]:
        lines = []
        for site, draws in itertools.groupby(self._draws, lambda draw: str(draw.site or "a draw")):
            lines.append(site)
            for text, alike in itertools.groupby(map(_Draw.text, draws)):
                count = len(list(alike))
                lines.append(f"    {count} times: {text}" if count > 1 else f"    {text}")
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["…"]
        is_new = not self._draws or str(self._draws[-1].site) != str(self._exit)
        return lines + [str(self._exit)] * (with_exit and is_new and self._exit is not None)

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._generator, name)

        def recorded(*arguments: Any, **keywords: Any) -> Any:
            draw = _Draw(calling_site(), self._tape.chance())
            result = method(*arguments, **keywords)
            outcome = arguments[0] if result is None and arguments else result
            outcome = outcome.tolist() if hasattr(outcome, "tolist") else outcome
            draw.after, draw.outcome = self._tape.chance(), f"{name} gives {_states.text(outcome)}"
            self._draws.append(draw)
            return result

        return method if name in ("random", "uniform") else recorded

    def _note_bounds(self, uniform: int, before: Number, low: Any, high: Any) -> None:
        site, last = calling_site(), self._draws[-1] if self._draws else None
        if not last or (last.uniform, str(last.site)) != (uniform, str(site)):
            last = _Draw(site, before, uniform=uniform)
            self._draws.append(last)
        last.after, known = self._tape.chance(), (last.low, last.high)
        last.low = max((x for x in (last.low, low) if x is not None), default=None)
        last.high = min((x for x in (last.high, high) if x is not None), default=None)
        if known != (last.low, last.high):
            last.site = site


class _WatchedTape:
    def __init__(self, tape: Tape, note: Callable[[int, Number, Any, Any], None]) -> None:
        self._tape, self._note = tape, note

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tape, name)

    def is_below(self, uniform: int, bound: Number) -> bool:
        before, is_below = self._tape.chance(), self._tape.is_below(uniform, bound)
        self._note(uniform, before, *((None, bound) if is_below else (bound, None)))
        return is_below

    def part(self, uniform: int, parts: int) -> int | None:
        before, part = self._tape.chance(), self._tape.part(uniform, parts)
        if part is not None:
            self._note(uniform, before, Fraction(part, parts), Fraction(part + 1, parts))
        return part
