from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from ._numbers import Number

__version__: str

# Their number, if they are 0, 1, …; else their keys.
_States: TypeAlias = int | Sequence[Hashable]
_Limits: TypeAlias = Sequence[tuple[str, int]]
# Is told the share of the work limit that is used.
_Watch: TypeAlias = Callable[[float], None]

def main(arguments: list[str]) -> int: ...
def check(
    text: bytes,
    name: str,
    extension: str,
    settings: list[tuple[str, str]],
    limits: _Limits,
    watch: _Watch,
) -> Checked: ...

class Checked:
    def status(self) -> Literal["ok", "failed", "error"]: ...
    def claims(self) -> list[tuple[str, int | None, Any, Any, tuple[list[int], str] | None]]:
        """Text, offset, intent, verdict, and a counterexample's states and working."""
    def diagnostics(self) -> list[tuple[str, Any, str, int | None, str | None, str]]:
        """Code, severity, message, offset, help and working."""
    def names(self) -> list[str]: ...
    def value(self, name: str) -> Any | None: ...
    def states(self, places: list[int] | None) -> list[Any]: ...
    def render(
        self,
        format: str,
        answers: str,
        switches: tuple[bool, bool, bool],
        head: tuple[str | None, str | None],
    ) -> str:
        """The switches are standalone, quiet and full; the head is a title and a subtitle."""
    def messages(self, with_failures: bool) -> str: ...
    def certificate(self) -> str: ...
    def diagram(self) -> str | None: ...

class Chain:
    def __init__(
        self, states: _States, is_rates: bool, entries: list[tuple[int, int, Number]]
    ) -> None: ...
    @staticmethod
    def from_arrays(
        states: _States, is_rates: bool, rows: bytes, columns: bytes, values: bytes, places: int
    ) -> Chain:
        """From 64-bit integers and doubles, which are good to so many decimal places."""
    def with_target(self, weights: list[Number]) -> Chain: ...
    def check(self, statements: str, limits: _Limits, watch: _Watch) -> Checked: ...
    def moves_from(self, state: int) -> list[tuple[int, Fraction]]: ...
    def moves_to(self, state: int) -> list[tuple[int, Fraction]]: ...

class Tape:
    has_floats: bool
    def __init__(self, refusal: Callable[[str], Exception], most_outcomes: int) -> None: ...
    def pick(self, count: int) -> int:
        """Draws evenly from range(count)."""
    def weighted(self, weights: list[Number]) -> int: ...
    def uniform(self) -> int:
        """Numbers a new uniform on (0, 1)."""
    def is_below(self, uniform: int, bound: Number) -> bool: ...
    def part(self, uniform: int, parts: int) -> int | None:
        """Which of so many equal parts a uniform lies in, unless it has been cut before."""
    def keep(self, fault: Exception) -> None:
        """Has this raised when the run ends, in case the step catches it."""
    def chance(self) -> Number:
        """Of this run so far."""
    def repeat(self) -> None:
        """Ends a run, to make it again."""
    def land(self, state: int) -> bool:
        """Ends a run at a state. Says whether the row has another; if not, the next row begins."""
    def chain(self, states: _States) -> Chain: ...
