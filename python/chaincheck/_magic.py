"""The `%%chain` cell of IPython and Jupyter."""

from __future__ import annotations

import shlex
import sys
from typing import Any

from ._errors import Error
from ._report import Report, check


class CellError(Error):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through this package."""
        return str(self).splitlines()


def chain(line: str, cell: str) -> Report:
    """Checks the cell as a spec. `%%chain N=10 p=1/3` overrides a `let` or pins a `param`."""
    settings = [word.partition("=") for word in shlex.split(line) if word != "--set"]
    if not all(name.isidentifier() and value for name, _, value in settings):
        raise CellError("%%chain takes only settings, as in: %%chain N=10 'w=[1, 2]'")
    try:
        # The blank line stands for this one, so that messages count lines as the cell does.
        return check("\n" + cell, set={name: value for name, _, value in settings})
    except Error as error:
        raise CellError(str(error), error.diagnostics) from None


def load_ipython_extension(shell: Any) -> None:
    """For `%load_ext chaincheck`. Importing the package does the same."""
    shell.register_magic_function(chain, "cell")


def load_if_in_ipython() -> None:
    ipython = sys.modules.get("IPython")
    if ipython and (shell := ipython.get_ipython()):
        load_ipython_extension(shell)
