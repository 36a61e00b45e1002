"""Storm, with exact numbers, on chains of `benches/jobs/inputs.rs` in PRISM's language."""

from collections.abc import Callable
from typing import Any

import flint
import stormpy
from stormpy.developer import EquationSolverType, LogLevel, set_log_level

from job import Attempt, Job

# Its warnings would go into the tables.
set_log_level(LogLevel.ERR)


def _program(job: Job, module: str, rest: str = "") -> Any:
    path = job.spec.with_suffix(".pm")
    path.write_text(f"dtmc\n{rest}\nmodule chain\n{module}\nendmodule\n")
    return stormpy.parse_prism_program(path)


def _bits(n: int) -> str:
    return "".join(f"b{i}: bool;\n" for i in range(n))


def hypercube(n: int) -> str:
    flips = "".join(f" + 1/{2 * n}: (b{i}'=!b{i})" for i in range(n))
    return f"{_bits(n)}[] true -> 1/2: true{flips};"


def ising(n: int) -> str:
    """One command is enabled at each site, and Storm picks among them uniformly."""
    module = _bits(n)
    for i in range(n):
        me, left, right = (f"b{j % n}" for j in (i, i - 1, i + 1))
        for guard, flip, stay in [
            (f"{left}={me} & {right}={me}", "1/5", "4/5"),
            (f"{left}!={right}", "1/2", "1/2"),
            (f"{left}!={me} & {right}!={me}", "4/5", "1/5"),
        ]:
            module += f"[] {guard} -> {flip}: ({me}'=!{me}) + {stay}: true;\n"
    return module


def shift_as_number(n: int) -> str:
    """The form that suits the explicit engine."""
    half = 2 ** (n - 1)
    moves = [
        f"[] {guard} -> 1/2: (s'=2*s-{lost}) + 1/2: (s'=2*s-{lost}+1);"
        for guard, lost in [(f"s<{half}", 0), (f"s>={half}", 2 * half)]
    ]
    return "\n".join([f"s: [0..{2 * half - 1}];", *moves])


def shift_as_bits(n: int) -> str:
    """The form that suits the symbolic engine."""
    moved = "".join(f"(b{i}'=b{i + 1}) & " for i in range(n - 1))
    return f"{_bits(n)}[] true -> 1/2: {moved}(b{n - 1}'=true) + 1/2: {moved}(b{n - 1}'=false);"


def _builds(build: Any, module: Callable[[int], str]) -> Callable[[Job], Attempt]:
    """Storm has no check of a given distribution, so it only builds the model."""

    def prepare(job: Job) -> Attempt:
        program = _program(job, module(job.size))
        return Attempt(
            lambda: build[stormpy.Rational](program),
            lambda model: (model.nr_states, model.nr_transitions) == job.shape(),
        )

    return prepare


def explicit(module: Callable[[int], str]) -> Callable[[Job], Attempt]:
    return _builds(stormpy.build_model, module)


def symbolic(module: Callable[[int], str]) -> Callable[[Job], Attempt]:
    return _builds(stormpy.build_symbolic_model, module)


def _asks(program: Any, question: str, numbers: Any, solver: Any) -> Callable[[], Any]:
    """Each job names the linear solver that is fastest on it, which is not the default."""
    environment = stormpy.environments.exact()
    environment.solver().set_linear_equation_solver_type(solver)
    properties = stormpy.parse_properties(question, program)

    def work() -> Any:
        model = stormpy.build_model[numbers](program, properties)
        result = stormpy.model_checking(
            model, properties[0], only_initial_states=True, environment=environment
        )
        return result.get_value(model.initial_states[0])

    return work


def retransmission(job: Job) -> Attempt:
    n = job.size
    live = f"chunk<{n} & tries<=8"
    module = f"""
        chunk: [0..{n}]; tries: [0..9]; phase: [0..4]; got: [0..1];
        [] {live} & phase=0 -> 0.98: (phase'=1) + 0.02: (phase'=3);
        [] {live} & phase=1 -> (phase'=2) & (got'=1);
        [] {live} & phase=2 -> 0.99: (phase'=4) + 0.01: (phase'=3);
        [] {live} & phase=3 -> (phase'=0) & (tries'=tries+1);
        [] {live} & phase=4 -> (phase'=0) & (tries'=0) & (got'=0) & (chunk'=chunk+1);
        [] !({live}) -> true;"""
    work = _asks(
        _program(job, module),
        f"P=? [F chunk={n}]",
        stormpy.Rational,
        EquationSolverType.ELIMINATION,
    )
    return Attempt(work, lambda chance: str(chance) == job.answer)


def ruin(job: Job) -> Attempt:
    n = job.size
    module = f"""
        k: [0..{n}] init {n // 2};
        [] 0<k & k<{n} -> p: (k'=k+1) + q: (k'=k-1) + 1-p-q: true;
        [] k=0 | k={n} -> true;"""
    program = _program(job, module, "const double p; const double q; rewards true: 1; endrewards")
    work = _asks(
        program, f"R=? [F k=0 | k={n}]", stormpy.RationalFunction, EquationSolverType.EIGEN
    )
    return Attempt(work, lambda time: _same_formula(str(time), job.answer))


def _same_formula(*quotients: str) -> bool:
    letters = flint.fmpz_mpoly_ctx.get(("p", "q"))
    (a, b), (c, d) = ([flint.fmpz_mpoly(part, letters) for part in q.split("/")] for q in quotients)
    return bool(a * d == b * c)
