"""Follows every branch of a step, from every state that it reaches."""

from __future__ import annotations

import contextlib
import functools
import math
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from typing import Any

from . import _matrices, _states
from ._chain import Chain
from ._errors import Error, StepError
from ._generator import Generator
from ._globals import GlobalGenerators, refusal_of
from ._native import Tape
from ._numbers import Number, shown
from ._progress import Progress
from ._report import Limits
from ._runs import Recorder
from ._sites import Refusal, raising_site, refusal
from ._uniform import Uniform

# To catch hidden state, each of the first runs is made again, and then one in so many. The very
# first are repeated many times while that is quick, as a tiny chain has few runs to catch it in.
_ALL_REPEATED = 64
_REPEAT_EVERY = 29
_EAGER_RUNS, _EAGER_REPEATS, _EAGER_SECONDS = 8, 16, 0.02
_TICK_SECONDS = 0.1
_SEARCH_SECONDS = 2.0
# States that grow without end would fill the memory long before there are too many.
_BYTES_PER_STATE = 1000
_MOST_RUNS_SHOWN = 2


def explore(
    step: Callable[[Any, Any], Any],
    states: Iterable[Any],
    *,
    max_states: int = 1_000_000,
    max_runs: int = 10_000_000,
    progress: bool | None = None,
    limits: Limits | None = None,
) -> Chain:
    """The chain of `step(state, rng)`, which returns the next state.

    The step is run from each of `states` and each state that it reaches, once for each outcome of
    its draws. `rng` stands in for `numpy.random.Generator` and `random.Random`. A step that cannot
    be followed raises `StepError`. By default, progress shows in a terminal or a notebook.
    """
    __tracebackhide__ = True
    if not callable(step):
        raise TypeError("the step must be a function step(state, rng)")
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise TypeError(f"states must list the states to start from, as in [{states!r}]")
    explorer = _Explorer(step, max_states, max_runs)
    for state in states:
        explorer.admit(state)
    if not explorer.keys:
        raise Error("there is no state to start from")
    in_order = 0 if isinstance(states, Set) else len(explorer.keys)
    with Progress(progress) as line:
        matrix = explorer.matrix(line)
    return _Explored(explorer, matrix, in_order == len(explorer.keys), limits)


class _Explored(Chain):
    def __init__(
        self, explorer: _Explorer, matrix: _matrices.Matrix, is_listed: bool, limits: Limits | None
    ) -> None:
        self._adopt(matrix, limits)
        self._explorer, self._is_listed = explorer, is_listed

    def _state(self, place: int) -> Any:
        return self._explorer.state(place)

    def _listed_weights(self, weights: Iterable[Any]) -> list[Number]:
        keys: Any = self._matrix.keys
        if not self._is_listed and {int}.issuperset(map(type, keys)) and keys != sorted(keys):
            raise Error(
                f"a list of weights could go by value, or in the order {_states.text(keys)} in "
                "which the states were found\n"
                "  help: give a function or a mapping, or give explore all the states in order"
            )
        return super()._listed_weights(weights)

    def _runs(self, start: int, end: int, title: str) -> list[str]:
        wanted = dict(self._matrix.chain.moves_from(start)).get(end, 0)
        with contextlib.suppress(Exception):
            lines, chance = self._explorer.runs_between(start, end, title)
            if math.isclose(chance, wanted, rel_tol=1e-6):
                return lines
        return ["", f"{title} cannot be shown, as the step has changed since it was explored"]


class _Explorer:
    def __init__(self, step: Callable[[Any, Any], Any], max_states: int, max_runs: int) -> None:
        self.keys: list[Hashable] = []
        self._places: dict[Hashable, int] = {}
        # Each state as it was first met, and how to copy it.
        self._originals: list[Any] = []
        self._copiers: list[Callable[[Any], Any] | None] = []
        self._step, self._max_states, self._max_runs = step, max_states, max_runs
        self._bytes = self._runs = self._start = self._last_clean = 0
        self._next_tick = self._eager_until = 0.0

    def admit(self, state: Any) -> int:
        key = _states.key(state)
        place = self._places.setdefault(key, len(self.keys))
        if place == len(self.keys):
            copier = _states.copier(state, key)
            self.keys.append(key)
            self._copiers.append(copier)
            self._originals.append(copier(state) if copier else state)
            self._bytes += key.__sizeof__()
            if place >= self._max_states or self._bytes > self._most_bytes:
                size = "more" if place >= self._max_states else "larger"
                raise Error(
                    f"there are {size} states than max_states={self._max_states} allows; the "
                    f"latest is {_states.text(key)}\n  help: bound the states, or raise max_states"
                )
        return place

    @functools.cached_property
    def _most_bytes(self) -> int:
        return _BYTES_PER_STATE * max(self._max_states, 10_000)

    def state(self, place: int) -> Any:
        copier, state = self._copiers[place], self._originals[place]
        return copier(state) if copier else state

    def matrix(self, progress: Progress) -> _matrices.Matrix:
        __tracebackhide__ = True
        tape, generators = self._new_tape(), GlobalGenerators()
        self._eager_until = time.thread_time() + _EAGER_SECONDS
        try:
            self._follow(tape, generators, progress)
            self._require_unmoved(generators)
        except Exception as error:
            failure = self._failure(error, tape, generators)
            raise failure from failure.__cause__
        places = _matrices.DOUBLE_PLACES if tape.has_floats else None
        return _matrices.Matrix(tape.chain(self.keys), self.keys, self._originals, places)

    def _new_tape(self) -> Tape:
        return Tape(refusal, min(self._max_runs, 2**32 - 1))

    def _follow(self, tape: Tape, generators: GlobalGenerators, progress: Progress) -> None:
        """The hot loop. The lists of states grow while it goes through them."""
        step, rng, land, places = self._step, Generator(tape), tape.land, self._places
        quick_key, until_audit = _states.quick_keys().get, 1
        for start, state in enumerate(self._originals):
            self._start, copier = start, self._copiers[start]
            while True:
                end = step(copier(state) if copier else state, rng)
                quick = quick_key(type(end))
                try:
                    place = places.get(quick(end) if quick else end)
                except TypeError:
                    place = None
                if place is None:
                    place = self._place(end)
                until_audit -= 1
                if not until_audit:
                    until_audit = self._audit(tape, rng, place, generators, progress)
                if not land(place):
                    break

    def _place(self, end: Any) -> int:
        if end is None and None not in self._places:
            raise Refusal("the step returns None", "return the next state, on every branch")
        try:
            return self.admit(end)
        except TypeError as error:
            is_uniform = repr(Uniform.__new__(Uniform)) in str(error)
            help = "cut it with int, or compare it" if is_uniform else "return a tuple of its parts"
            raise Refusal(str(error), help) from None

    def _audit(
        self, tape: Tape, rng: Generator, place: int, generators: GlobalGenerators, line: Progress
    ) -> int:
        """Makes a run again, minds the limit, and says how many runs come before the next audit."""
        for again in range(_EAGER_REPEATS if self._runs < _EAGER_RUNS else 1):
            if again and time.thread_time() > self._eager_until:
                break
            tape.repeat()
            if self._place(self._step(self.state(self._start), rng)) != place:
                raise refusal("unsteady")
        if self._runs >= self._max_runs:
            raise Error(
                f"the step has more branches than max_runs={self._max_runs}, with "
                f"{self._start:,} of {len(self.keys):,} states done\n"
                "  help: check a smaller instance, or one move of a sweep; or raise max_runs"
            )
        if time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + _TICK_SECONDS
            self._require_unmoved(generators)
            done = f"{self._start:,} of the {len(self.keys):,} states found so far"
            line.show(f"explore: {done}, {self._runs:,} runs")
        pause = 1 if self._runs < _ALL_REPEATED else _REPEAT_EVERY
        self._runs += pause
        return pause

    def _require_unmoved(self, generators: GlobalGenerators) -> None:
        if module := generators.moved():
            raise refusal_of(module, generators.find_line(self._run_latest_states))
        self._last_clean = self._start

    def _run_latest_states(self) -> None:
        deadline = time.monotonic() + _SEARCH_SECONDS
        for start in range(self._start, self._last_clean - 1, -1):
            with contextlib.suppress(Exception):
                for _ in self._branches(start, self._new_tape()):
                    if time.monotonic() > deadline:
                        return

    def _branches(self, start: int, tape: Tape) -> Iterator[Any]:
        """Where each run from a state ends, while the tape still holds that run."""
        rng = Generator(tape)
        yield self._step(self.state(start), rng)
        while tape.land(0):
            yield self._step(self.state(start), rng)

    def _failure(self, error: Exception, tape: Tape, generators: GlobalGenerators) -> Error:
        """A global generator or a refusal that the step caught may be behind any other error."""
        try:
            self._require_unmoved(generators)
            if not isinstance(error, Refusal | Error):
                tape.repeat()
        except Refusal as cause:
            error = cause
        if isinstance(error, Error):
            return error
        start = f"  from the state {_states.text(self.keys[self._start])}"
        if isinstance(error, Refusal):
            site = [f"  at {error.site}"] if error.site else []
            return StepError("\n".join([error.problem, *site, start, f"  help: {error.help}"]))
        recorder, raised_at = Recorder(tape), raising_site(error)
        with contextlib.suppress(Exception):
            recorder.run(self._step, self.state(self._start))
        lines = [f"the step raises {type(error).__name__}: {error}".rstrip(": ")]
        lines += [f"  at {raised_at}", start] if raised_at else [start]
        if draws := recorder.lines(with_exit=False):
            lines += ["  after these draws:", *(f"    {line}" for line in draws)]
        failure = StepError("\n".join(lines))
        failure.__cause__ = error
        return failure

    def runs_between(self, start: int, end: int, title: str) -> tuple[list[str], Number]:
        """The likeliest runs that make a move, and the chance of them all."""
        tape, count = self._new_tape(), 0
        total: Number = 0
        kept: list[tuple[Number, list[str]]] = []
        for state in self._branches(start, tape):
            if _states.key(state) != self.keys[end]:
                continue
            count, total = count + 1, total + (chance := tape.chance())
            if len(kept) < _MOST_RUNS_SHOWN or chance > kept[-1][0]:
                tape.repeat()
                recorder = Recorder(tape)
                recorder.run(self._step, self.state(start))
                kept.append((chance, recorder.lines(with_exit=True)))
                kept = sorted(kept, key=lambda run: -run[0])[:_MOST_RUNS_SHOWN]
        runs = "no run" if count == 0 else "1 run:" if count == 1 else f"{count:,} runs:"
        lines = ["", f"{title} is made by {runs}"]
        for chance, draws in kept:
            lines += [f"  a run with chance {shown(chance)}:"] * (count > 1)
            lines += [f"    {line}" for line in draws]
        return lines + [f"  and {count - len(kept):,} more"] * (count > len(kept)), total
