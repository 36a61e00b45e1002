"""Lines of the user's code, and what a step may not do at one."""

from __future__ import annotations

import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple

from ._numbers import as_number, shown

# A draw that passes through these is blamed on the line that called them.
_LIBRARIES = {"chaincheck", "numpy", "scipy", "pandas", "fractions", "random", "statistics", "copy"}


class Site(NamedTuple):
    file: str
    line: int
    code: str
    # The numbers that its names held.
    values: str

    @staticmethod
    def at(frame: FrameType, line: int) -> Site:
        file = frame.f_code.co_filename
        code = linecache.getline(file, line, frame.f_globals).strip()
        assigned = re.match(r"[\w, ]+=(?!=)", code)
        read = code[assigned.end() if assigned else 0 :].partition("#")[0]
        names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", read))
        scope = frame.f_globals | dict(frame.f_locals)
        numbers = ((name, as_number(scope.get(name))) for name in names)
        values = ", ".join(f"{name} = {shown(x)}" for name, x in numbers if x is not None)
        return Site(file, line, code, values)

    def __str__(self) -> str:
        file = self.file.removeprefix(os.path.join(os.getcwd(), ""))
        is_cell = re.search(r"ipykernel_\d+|^<ipython-input", file)
        place = f"line {self.line} of its cell" if is_cell else f"{file}:{self.line}"
        return f"{place}: {self.code}" if self.code else place


def is_users(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES


def _first(frames: Iterable[tuple[FrameType, int]]) -> Site | None:
    for frame, line in frames:
        if frame.f_globals.get("__name__") == "chaincheck._explore":
            return None
        if is_users(frame):
            return Site.at(frame, line)
    return None


def calling_site() -> Site | None:
    """Where the step is now, if it is running."""
    return _first(traceback.walk_stack(sys._getframe(1)))


def raising_site(error: BaseException) -> Site | None:
    return _first(reversed(list(traceback.walk_tb(error.__traceback__))))


class Refusal(Exception):
    """Why a step cannot be followed. It is raised inside the step, and reworded outside."""

    def __init__(self, problem: str, help: str, site: Site | None = None) -> None:
        super().__init__(problem)
        self.problem, self.help, self.site = problem, help, site or calling_site()


_REASONS = {
    "endless": (
        "the step draws without end",
        "a loop that draws again until it likes the outcome has endless branches; "
        "draw once from the allowed outcomes, as in rng.choice([j for j in range(n) if j != i])",
    ),
    "unsteady": (
        "the step does not repeat itself on the same draws",
        "take all randomness from rng, and keep whatever changes between calls in the state",
    ),
    "stale": (
        "the step uses a uniform that an earlier call drew",
        "draw it in the call that uses it",
    ),
    "wide": (
        "this draw has too many outcomes to follow each",
        "if it seeds another generator, pass rng itself on; otherwise raise max_runs",
    ),
    "weights": (
        "the weights of this draw are not finite numbers from 0 up, with some above 0",
        "look for a division by 0, an overflow or a wrong sign",
    ),
}


def refusal(reason: str) -> Refusal:
    return Refusal(*_REASONS[reason])
