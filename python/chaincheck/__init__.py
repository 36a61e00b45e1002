"""Exact, explained and certified proofs about Markov chains, and about samplers as written."""

from ._chain import Chain
from ._errors import Error, Refuted, StepError
from ._explore import explore
from ._generator import Generator
from ._magic import load_if_in_ipython, load_ipython_extension
from ._native import __version__
from ._numbers import Bounds
from ._report import Claim, Counterexample, Diagnostic, Report, check, check_file

__all__ = [
    "Bounds",
    "Chain",
    "Claim",
    "Counterexample",
    "Diagnostic",
    "Error",
    "Generator",
    "Refuted",
    "Report",
    "StepError",
    "__version__",
    "check",
    "check_file",
    "explore",
    "load_ipython_extension",
]

load_if_in_ipython()
