"""Runs the examples of docs/python.md in order, in one folder and with one set of names.

A `python,fails` block must raise. A `text,printed` block holds parts of the lines that the last
example printed or raised, in order. A `chain` or `text,file=NAME` block is saved.
"""

import linecache
import re
from pathlib import Path

import pytest

import chaincheck

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_behave_as_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names, output, compared = {"__name__": "example"}, "", 0
    for info, text in re.findall(r"^```(\S+)\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S):
        if info in ("python", "python,fails"):
            # A failure may quote the lines of the example before it.
            if "def " in text:
                Path("example.py").write_text(text, "utf-8")
                linecache.clearcache()
            code = compile(text, "example.py", "exec")
            if info == "python":
                exec(code, names)
                output = capsys.readouterr().out
            else:
                with pytest.raises((chaincheck.Error, chaincheck.Refuted)) as caught:
                    exec(code, names)
                output = str(caught.value)
        elif info == "text,printed":
            lines = iter(output.splitlines())
            for wanted in text.replace("…\n", "").splitlines():
                assert any(wanted in line for line in lines), f"{wanted!r} is not in:\n{output}"
            compared += 1
        elif info == "chain" or info.startswith("text,file="):
            Path(info.partition("=")[2] or "example.chain").write_text(text, "utf-8")
    assert compared >= 5
    sheet = Path("s101.tex").read_text("utf-8")
    assert "Ada" in sheet
    assert "long-run share" in sheet
    assert "stationary" not in sheet
