"""The global generators of `random` and NumPy, which a step must leave alone."""

from __future__ import annotations

import contextlib
import importlib
import pickle
import random
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ._sites import Refusal, Site, is_users


class GlobalGenerators:
    def __init__(self) -> None:
        self._before = _snapshot()

    def moved(self) -> str | None:
        """The module of one that has moved since the last look."""
        before, self._before = self._before, _snapshot()
        return next((name for name in before if before[name] != self._before[name]), None)

    def find_line(self, work: Callable[[], object]) -> Site | None:
        """The first line at which some work moves one."""
        latest: list[Site] = []
        found: list[Site] = []

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            if found or not is_users(frame):
                return None
            if self.moved():
                found.extend(latest)
            # After a call ends, the line that made it goes on.
            current = frame.f_back if event == "return" and frame.f_back else frame
            if is_users(current):
                latest[:] = [Site.at(current, current.f_lineno)]
            return trace

        earlier = sys.gettrace()
        self.moved()
        sys.settrace(trace)
        try:
            with contextlib.suppress(Exception):
                work()
        finally:
            sys.settrace(earlier)
        return found[0] if found else None


def refusal_of(module: str, site: Site | None) -> Refusal:
    problem = f"the step uses the global generator of `{module}`, whose draws cannot be followed"
    return Refusal(problem, "draw from the step's second argument, as in rng.random()", site)


def _snapshot() -> dict[str, object]:
    states: dict[str, object] = {"random": random.getstate()}
    if "numpy" in sys.modules:
        state = importlib.import_module("numpy.random").get_state(legacy=False)
        states["np.random"] = pickle.dumps(state)
    return states
