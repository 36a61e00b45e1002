"""The messages of refuted assertions. The library has found the states; this words them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ._matrices import Matrix
from ._numbers import Number, shown
from ._states import text

_MOST_LISTED = 6
# Single precision, or a long sum of doubles, can put two sides this far apart.
_ROUNDING = 1e-5


@dataclass
class Flows:
    """The flow from x to y is weight(x) · K(x, y), in the weights as they were given."""

    matrix: Matrix
    weights: list[Number]
    is_exact: bool
    tolerance: str | None
    runs: Callable[[int, int, str], list[str]]

    def not_balanced(self, places: list[int]) -> str:
        x, y = places
        return "\n".join([self._headline("detailed balance fails"), *self._pair(x, y)])

    def not_invariant(self, places: list[int]) -> str:
        [y], chain = places, self.matrix.chain
        inward = {x: self._weight(x) * chance for x, chance in chain.moves_to(y)}
        outward = {x: self._weight(y) * chance for x, chance in chain.moves_from(y)}
        wanted, side = self._weight(y), "weight(y)"
        if self.matrix.is_rates:
            wanted, side = -inward.pop(y, Fraction(0)), "flow out of y"
        inflow = sum(inward.values(), Fraction(0))
        gaps = {x: inward.get(x, 0) - outward.get(x, 0) for x in inward | outward if x != y}
        others = sorted(gaps, key=lambda x: min(gaps[x], -gaps[x]))
        lines = [
            self._headline("the weights are not invariant"),
            f"  y = {self._name(y)}",
            f"  flow into y = Σ weight(x) · {self.matrix.name}(x, y) = {self._shown(inflow)}",
            f"  {side} = {self._shown(wanted)}",
            *self._gap(inflow, wanted),
            "",
            "its flows with other states, the least balanced first:",
        ]
        for x in others[:_MOST_LISTED]:
            into, out = (self._shown(flows.get(x, 0)) for flows in (inward, outward))
            lines.append(f"  {self._name(x)}: {into} into y, {out} back")
        if len(others) > _MOST_LISTED:
            lines.append(f"  and {len(others) - _MOST_LISTED:,} more")
        return "\n".join([*lines, "", "the first of these:", *self._pair(others[0], y)])

    def _pair(self, x: int, y: int) -> list[str]:
        lines, flows = [f"  x = {self._name(x)}", f"  y = {self._name(y)}"], []
        for start, end, a, b in ((x, y, "x", "y"), (y, x, "y", "x")):
            chance = dict(self.matrix.chain.moves_from(start)).get(end, 0)
            flows.append(self._weight(start) * chance)
            factors = f"{self._shown(self._weight(start))} · {self._shown(chance)}"
            product = (
                f"weight({a}) · {self.matrix.name}({a}, {b}) = {factors} = {self._shown(flows[-1])}"
            )
            lines.append(f"  flow {a} → {b} = {product}")
        return [*lines, *self._gap(*flows), *self.runs(x, y, "x → y"), *self.runs(y, x, "y → x")]

    def _gap(self, first: Fraction, second: Fraction) -> list[str]:
        if not first or not second:
            return []
        share = abs(first - second) / max(first, second)
        if share > _ROUNDING:
            return [f"  the first is {self._shown(first / second)} times the second"]
        hint = "" if self.is_exact else "; if that is rounding, give a larger tolerance="
        return [f"  they differ by {shown(share, exactly=False)} of the larger{hint}"]

    def _headline(self, failure: str) -> str:
        return failure + (
            f", beyond a relative tolerance of {self.tolerance}" * bool(self.tolerance)
        )

    def _weight(self, place: int) -> Fraction:
        return Fraction(self.weights[place])

    def _name(self, place: int) -> str:
        return text(self.matrix.keys[place])

    def _shown(self, value: Number) -> str:
        return shown(value, self.is_exact)


def closed_class(keys: Sequence[Hashable], places: list[int]) -> str:
    inside = set(places)
    outside = next(place for place in range(len(keys)) if place not in inside)
    lines = [
        f"the chain is not irreducible: it never goes from {text(keys[places[0]])} "
        f"to {text(keys[outside])}",
        f"no move leaves this set, which holds {len(places):,} of the {len(keys):,} states:",
        *(f"  {text(keys[place])}" for place in places[:_MOST_LISTED]),
    ]
    return "\n".join(lines + ["  …"] * (len(places) > _MOST_LISTED))
