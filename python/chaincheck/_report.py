"""Checking a spec, and what that found."""

from __future__ import annotations

import html
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _native
from ._errors import Error
from ._numbers import as_expression
from ._progress import Progress

Format: TypeAlias = Literal["text", "markdown", "latex", "typst", "html", "json", "github", "lean"]
Limits: TypeAlias = Mapping[Literal["states", "transitions", "bits", "memory", "work"], int]


@dataclass(frozen=True)
class Counterexample:
    """`states` are the state, pair or class at fault, if the claim is about a finite chain."""

    states: tuple[Any, ...]
    working: str

    def __str__(self) -> str:
        return self.working


@dataclass(frozen=True)
class Claim:
    """The `intent` of an automatic claim, which cannot fail the report, is "report"."""

    text: str
    line: int | None
    intent: Literal["check", "refute", "report"]
    verdict: Literal["proved", "refuted", "undecided"]
    counterexample: Counterexample | None


@dataclass(frozen=True)
class Diagnostic:
    """`chaincheck explain CODE` explains its code."""

    code: str
    severity: Literal["error", "failure", "warning", "note"]
    message: str
    line: int | None
    help: str | None
    working: str


class Report:
    """The verdicts, values and proofs of a source that has no errors."""

    def __init__(self, checked: _native.Checked, source: bytes) -> None:
        self._checked, self._source = checked, source
        if checked.status() == "error":
            raise Error(self._messages(with_failures=True), tuple(self.diagnostics))

    @property
    def ok(self) -> bool:
        """Whether every `check` is proved, and every `refute` refuted."""
        return self._checked.status() == "ok"

    def __bool__(self) -> bool:
        """The same as `ok`, so that `assert check(…)` can fail."""
        return self.ok

    @cached_property
    def claims(self) -> list[Claim]:
        claims = []
        for text, offset, intent, verdict, found in self._checked.claims():
            example = Counterexample(self._states(found[0]), found[1]) if found else None
            claims.append(Claim(text, self._line(offset), intent, verdict, example))
        return claims

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """Failed claims, warnings and notes."""
        return [
            Diagnostic(code, severity, message, self._line(offset), help, working)
            for code, severity, message, offset, help, working in self._checked.diagnostics()
        ]

    @cached_property
    def states(self) -> list[Any]:
        """In the order of a vector's entries. A countable space lists none."""
        return list(self._states(None))

    def value(self, name: str) -> Any:
        """The value of a declared name, or of a `show` by its name or expression."""
        value = self._checked.value(name)
        if value is not None:
            return value
        names = self._checked.names()
        if name in names:
            raise Error(f"`{name}` has no single value\n  help: print the report to see it")
        known = ", ".join(f"`{known}`" for known in names) or "nothing"
        raise Error(f"the source neither declares nor shows `{name}`\n  help: it has {known}")

    def render(
        self,
        format: Format = "text",
        *,
        answers: Literal["show", "hide", "key"] = "show",
        standalone: bool = False,
        title: str | None = None,
        subtitle: str | None = None,
        quiet: bool = False,
        full: bool = False,
    ) -> str:
        """What the command prints with the options of these names."""
        if not standalone and (title or subtitle):
            raise ValueError("only a standalone document has a title: add standalone=True")
        return self._checked.render(format, answers, (standalone, quiet, full), (title, subtitle))

    def certificate(self) -> str:
        """The JSON that `chaincheck verify` replays."""
        return self._checked.certificate()

    def __str__(self) -> str:
        return f"{self._messages(with_failures=False)}\n{self.render()}".strip("\n")

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{claim.text}: {claim.verdict}" for claim in self.claims)
        return f"<chaincheck.Report {verdicts or 'with no claim'}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        notes = self._messages(with_failures=False)
        return (notes and f"<pre>{html.escape(notes)}</pre>\n") + self.render("html")

    def _messages(self, with_failures: bool) -> str:
        text = self._checked.messages(with_failures).rstrip()
        return re.sub(r"`?--max-(\w+)`?", r'limits={"\1": …}', text)

    def _line(self, offset: int | None) -> int | None:
        return None if offset is None else len((self._source[:offset] + b".").splitlines())

    def _states(self, places: list[int] | None) -> tuple[Any, ...]:
        return tuple(map(_as_state, self._checked.states(places)))


def _as_state(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_as_state, value))
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value


def check(
    source: str, *, set: Mapping[str, Any] | None = None, limits: Limits | None = None
) -> Report:
    """Checks the text of a spec. `set` overrides a `let` or pins a `param`.

    A false claim is in the report; an invalid spec raises `Error`.
    """
    if not isinstance(source, str) or re.fullmatch(r"\S+\.chain", source):
        raise TypeError("check takes the text of a spec; for a path, use check_file")
    return _check(source.encode(), "spec", "", set, limits)


def check_file(
    path: str | os.PathLike[str],
    *,
    set: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
) -> Report:
    """Like `check`, for the file of a spec or of a table in text."""
    with open(path, "rb") as file:
        source = file.read()
    return _check(source, os.fspath(path), os.path.splitext(path)[1][1:], set, limits)


def _check(
    source: bytes,
    name: str,
    extension: str,
    settings: Mapping[str, Any] | None,
    limits: Limits | None,
) -> Report:
    pairs = [(name, as_expression(value)) for name, value in (settings or {}).items()]
    with Progress() as progress:
        checked = _native.check(
            source, name, extension, pairs, list((limits or {}).items()), progress.show_work
        )
    return Report(checked, source)
