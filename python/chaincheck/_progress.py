"""One line on standard error, for work that has taken a second."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2


class Progress:
    """Unless told, it shows only in a terminal or a notebook."""

    def __init__(self, is_wanted: bool | None = None) -> None:
        if is_wanted is None:
            is_wanted = "ipykernel" in sys.modules or sys.stderr is not None and sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_SECONDS if is_wanted else float("inf")
        self._width = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)

    def show(self, text: str) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _REFRESH_SECONDS
            self._width = max(self._width, len(text))
            print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)

    def show_work(self, share: float) -> None:
        self.show(f"chaincheck: {share:.0%} of the work limit")
