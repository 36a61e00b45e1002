"""A chain from data, its values, and the assertions about it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, TypeAlias

from . import _matrices, _native, _states
from ._errors import Error, Refuted
from ._failures import Flows, closed_class
from ._numbers import Number, as_expression, number, number_list
from ._progress import Progress
from ._report import Limits, Report

Weight: TypeAlias = Callable[[Any], Any] | Mapping[Any, Any] | Iterable[Any]

_MOST_DRAWN = 12


class Chain:
    """A finite chain. The language calls its kernel `K`, or its rates `Q`.

    Row i of `matrix` holds the moves out of state i. It is a list of rows, a NumPy array, a SciPy
    sparse matrix or a pandas frame. The states are 0, 1, … unless they are given or label the
    frame. With `rates` the time is continuous, and the diagonal may be left 0.
    """

    def __init__(
        self,
        matrix: Any,
        states: Iterable[Any] | None = None,
        *,
        rates: bool = False,
        limits: Limits | None = None,
    ) -> None:
        try:
            self._adopt(_matrices.read(matrix, states, rates), limits)
            if self.is_exact:
                self.check("show 0")
        except Error as error:
            raise _reworded(error, rates) from None

    def _adopt(self, matrix: _matrices.Matrix, limits: Limits | None) -> None:
        self._matrix, self._limits = matrix, list((limits or {}).items())

    @property
    def states(self) -> list[Any]:
        """In the order of a vector's entries. Lists and arrays are given as tuples."""
        return list(self._matrix.keys)

    @property
    def is_exact(self) -> bool:
        """Whether no probability was a float."""
        return self._matrix.places is None

    def check(self, statements: str, weight: Weight | None = None) -> Report:
        """Checks statements of the language about `K`. A weight declares the target `pi`."""
        chain = self._matrix.chain
        return self._check(
            chain if weight is None else chain.with_target(self._weights(weight)), statements
        )

    def value(self, expression: str) -> Any:
        """The value of an expression of the language, such as `stationary(K)`."""
        name = "value"
        while name in expression:
            name += "_"
        # Eigenvalues cannot be named. With no name, `stationary` could give several laws.
        naming = "" if re.match(r"\s*eigenvalues\b", expression) else f"{name} = "
        report = self.check(f"show {naming}{expression.strip()}")
        if not report.ok:
            raise Error(report._messages(with_failures=True), tuple(report.diagnostics))
        return report.value(name if naming else report._checked.names()[-1])

    def assert_invariant(self, weight: Weight, *, tolerance: Number | None = None) -> Report:
        """Proves that the chain keeps the distribution in proportion to `weight`.

        That is a function of the state, a mapping, or a list in the order of `states`. With floats
        the two sides may differ by a share `tolerance` of the larger, which is 1e-9 unless given.
        Returns the proof, or raises `Refuted`.
        """
        __tracebackhide__ = True
        return self._assert_flows("invariant", Flows.not_invariant, weight, tolerance)

    def assert_detailed_balance(self, weight: Weight, *, tolerance: Number | None = None) -> Report:
        """Like `assert_invariant`, for equal flows each way between each two states."""
        __tracebackhide__ = True
        return self._assert_flows("detailed_balance", Flows.not_balanced, weight, tolerance)

    def assert_irreducible(self) -> Report:
        """Proves that each of `states` leads to every other, or raises `Refuted`."""
        __tracebackhide__ = True
        report = self.check(f"check irreducible({self._matrix.name})")
        return self._assert(report, lambda places: closed_class(self._matrix.keys, places))

    def __repr__(self) -> str:
        kind = "exact" if self.is_exact else "from floats"
        return f"<chaincheck.Chain on {len(self._matrix.keys):,} states, {kind}>"

    def _repr_svg_(self) -> str | None:
        is_small = len(self._matrix.keys) <= _MOST_DRAWN
        return self.check("show 0")._checked.diagram() if is_small else None

    def _check(self, chain: _native.Chain, statements: str) -> Report:
        with Progress() as progress:
            checked = chain.check(statements, self._limits, progress.show_work)
        try:
            return Report(checked, statements.encode())
        except Error as error:
            if not re.search(r"`[KPQ]` is not declared", str(error)):
                raise
            note = f"\n  note: this chain's matrix is called `{self._matrix.name}`"
            raise Error(str(error) + note, error.diagnostics) from None

    def _assert_flows(
        self,
        claim: str,
        describe: Callable[[Flows, list[int]], str],
        weight: Weight,
        tolerance: Number | None,
    ) -> Report:
        __tracebackhide__ = True
        weights, places = self._weights(weight), self._matrix.places
        if places is None and float in map(type, weights):
            places = _matrices.DOUBLE_PLACES
        share = places and f"1e-{places}"
        if tolerance is not None:
            share = number(tolerance, "the tolerance") and as_expression(tolerance) or None
        statement = f"check {claim}({self._matrix.name}, pi{f', {share}' if share else ''})"
        report = self._check(self._matrix.chain.with_target(weights), statement)
        flows = Flows(self._matrix, weights, places is None, share or None, self._runs)
        return self._assert(report, lambda places: describe(flows, places))

    def _assert(self, report: Report, describe: Callable[[list[int]], str]) -> Report:
        __tracebackhide__ = True
        if report.ok:
            return report
        [(*_, found)] = report._checked.claims()
        if found is None:
            raise Error(str(report), tuple(report.diagnostics))
        raise Refuted(describe(found[0]), tuple(self._matrix.keys[place] for place in found[0]))

    def _runs(self, start: int, end: int, title: str) -> list[str]:
        """The lines of a message that show how a move comes about."""
        return []

    def _state(self, place: int) -> Any:
        return self._matrix.originals[place]

    def _weights(self, weight: Any) -> list[Number]:
        keys = self._matrix.keys
        if hasattr(weight, "items"):
            return number_list(_by_state(weight.items(), keys), "a weight")
        if callable(weight):
            return number_list(map(weight, map(self._state, range(len(keys)))), "a weight")
        if isinstance(weight, str | Set) or not isinstance(weight, Iterable):
            raise TypeError("a weight is a function of the state, a mapping or a list")
        return self._listed_weights(weight)

    def _listed_weights(self, weights: Iterable[Any]) -> list[Number]:
        return number_list(weights, "a weight")


def _reworded(error: Error, rates: bool) -> Error:
    """The library's help is for someone who writes a spec."""
    message = str(error)
    for found in error.diagnostics[:1]:
        if found.code != "limit":
            kind = "rates" if rates else "probabilities"
            message = f"{found.message}\n  help: row i holds the {kind} of the moves out of state i"
    if not rates and re.search(r"sums to 0,|from (.+) to \1 is (-|negative)", message):
        message += "; for the rates of a continuous-time chain, give rates=True"
    return Error(message, error.diagnostics)


def _by_state(items: Iterable[tuple[Any, Any]], keys: Sequence[Hashable]) -> list[Any]:
    given = {}
    for state, weight in items:
        if (key := _states.key(state)) in given:
            raise Error(f"the weight of {_states.text(key)} is given twice")
        given[key] = weight
    try:
        weights = [given.pop(key) for key in keys]
    except KeyError as missing:
        raise Error(f"no weight is given for the state {_states.text(missing.args[0])}") from None
    for key, weight in given.items():
        if weight != 0:
            raise Error(
                f"{_states.text(key)} has a weight, but is not among the {len(keys)} states\n"
                "  help: if the sampler should reach it, give it to explore as a state too"
            )
    return weights
