"""What goes wrong. Only a refuted claim is an AssertionError."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._report import Diagnostic


class Error(Exception):
    """The input is invalid or beyond a limit, so there is no verdict."""

    __module__ = "chaincheck"

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


class StepError(Error):
    """`explore` cannot follow a step."""

    __module__ = "chaincheck"


class Refuted(AssertionError):
    """An assertion about a chain is false. `states` are those that the message is about."""

    __module__ = "chaincheck"

    def __init__(self, message: str, states: tuple[object, ...] = ()) -> None:
        super().__init__(message)
        self.states = states
