"""Specs, the command, interruption and notebooks."""

import json
import math
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from fractions import Fraction as F

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import chaincheck

SPEC = """let p = 1/4
states up, down
kernel K = [[1 - p, p], [1/2, 1/2]]
target pi = [2/3, 1/3]
check detailed_balance
"""
# It runs for many seconds, in little memory.
LONG = "show sum(count(i * j mod 7 == 1 for j in 1..10^4) for i in 1..10^7)"


def command(*arguments):
    program = shutil.which("chaincheck", path=sysconfig.get_path("scripts"))
    return subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")


def test_claims_and_counterexamples():
    assert chaincheck.check(SPEC).claims[0].counterexample is None
    report = chaincheck.check(SPEC, set={"p": F(1, 5)})
    [claim], [failure] = report.claims, report.diagnostics
    assert not report
    assert (claim.text, claim.line, claim.verdict) == ("detailed_balance(K, pi)", 5, "refuted")
    assert claim.counterexample.states == ("up", "down") == tuple(report.states)
    assert "2/15" in str(claim.counterexample)
    assert (failure.code, failure.severity, failure.line) == ("refuted", "failure", 5)
    refuted = chaincheck.check("states s in {0, 1}^2\nkernel K = identity\nrefute irreducible(K)")
    assert refuted.ok
    assert refuted.claims[0].counterexample.states == ((0, 0),)


@pytest.mark.parametrize(
    ("given", "value"),
    [
        (0.1, F(1, 10)),
        (np.float32(0.1), F(1, 10)),
        (-1e-7, F(-1, 10**7)),
        (1e22, 10**22),
        (np.int64(3), 3),
        ("-3^10000", -(3**10000)),
        (np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        ([F(1, 3), True], [F(1, 3), True]),
        (math.inf, math.inf),
    ],
    ids=lambda value: type(value).__name__,
)
def test_settings_and_values_cross_exactly(given, value):
    assert chaincheck.check("let x = 0\nshow y = x", set={"x": given}).value("y") == value


def test_errors_are_exceptions_with_diagnostics():
    with pytest.raises(chaincheck.Error, match=r"3 │ kernel K") as caught:
        chaincheck.check(SPEC.replace("1 - p", "1"))
    assert [(found.code, found.line) for found in caught.value.diagnostics] == [("row-sum", 3)]
    with pytest.raises(chaincheck.Error, match="`q`"):
        chaincheck.check(SPEC, set={"q": 1})
    with pytest.raises(chaincheck.Error, match="it has `p`, `K`, `pi`"):
        chaincheck.check(SPEC).value("mu")
    with pytest.raises(ValueError, match="latex"):
        chaincheck.check(SPEC).render("tex")
    with pytest.raises(TypeError, match="check_file"):
        chaincheck.check("specs/oz.chain")


def test_the_deepest_spec_needs_no_stack_of_python():
    found, earlier = [], threading.stack_size(256 << 10)
    spec = f"show x = {'abs(' * 120}1{')' * 120}"
    thread = threading.Thread(target=lambda: found.append(chaincheck.check(spec).value("x")))
    thread.start()
    thread.join()
    threading.stack_size(earlier)
    assert found == [1]


def test_the_module_and_the_command_agree(tmp_path):
    path, certificate = tmp_path / "two.chain", tmp_path / "two.cert.json"
    path.write_text(SPEC)
    report = chaincheck.check_file(path, set={"p": "1/5"})
    for format in ["text", "markdown", "latex", "typst", "html", "json", "lean"]:
        run = command(path, "--set", "p=1/5", "--format", format)
        assert (run.returncode, run.stdout) == (1, report.render(format))
    certificate.write_text(chaincheck.check_file(path).certificate())
    assert command("verify", certificate, "--spec", path).returncode == 0
    assert command("--version").stdout.split() == ["chaincheck", chaincheck.__version__]
    assert command("--nothing").returncode == 2


def test_files_may_be_tables_and_must_be_text(tmp_path):
    path = tmp_path / "weather.csv"
    path.write_text(",a,b\na,0.5,0.5\nb,1,0\n")
    assert chaincheck.check_file(path).value("stationary(K)") == [F(2, 3), F(1, 3)]
    path.write_bytes(b"\xff")
    with pytest.raises(chaincheck.Error, match="UTF-8"):
        chaincheck.check_file(path)


def test_a_proof_about_data_has_a_certificate(tmp_path):
    report = chaincheck.Chain([[0.5, 0.5], [1, 0]], [(0, "a"), (1, "b")]).assert_invariant([2, 1])
    (tmp_path / "proof.json").write_text(report.certificate())
    assert command("verify", tmp_path / "proof.json").returncode == 0
    assert json.loads(report.render("json"))["files"][0]["results"][0]["verdict"] == "proved"


def test_ctrl_c_stops_a_check_and_its_threads():
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        chaincheck.check(LONG, limits={"work": 10**12})
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.005:
            break
    else:
        pytest.fail("the work goes on")
    assert chaincheck.check(SPEC).ok


def test_ctrl_c_stops_explore():
    with pytest.raises(KeyboardInterrupt):
        chaincheck.explore(lambda x, rng: signal.raise_signal(signal.SIGINT), [0])


def test_nothing_else_is_required():
    program = """
import sys
import chaincheck
chain = chaincheck.explore(lambda x, rng: rng.choice([0, rng.integers(2)], p=[0.5, 0.5]), [0, 1])
chain.assert_invariant([3, 1])
chaincheck.Chain([[0.5, 0.5], [1, 0]]).assert_irreducible()
assert not {"numpy", "scipy", "pandas", "IPython"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-I", "-c", program], check=True)


def test_a_notebook_shows_reports_chains_and_cells(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    shell.run_cell("%load_ext chaincheck").raise_error()
    report = shell.run_cell(f"%%chain p=1/5\n{SPEC}").result
    shown, _ = shell.display_formatter.format(report)
    assert "<math" in shown["text/html"]
    assert "6 │ check detailed_balance" in shown["text/plain"]
    shown, _ = shell.display_formatter.format(chaincheck.Chain([[0, 1], [1, 0]]))
    assert "<svg" in shown["image/svg+xml"]
    with capture_output() as output:
        assert not shell.run_cell("%%chain\nshow nothing").success
    assert "unknown-name" in output.stdout
    assert "Traceback" not in output.stdout
    InteractiveShell.clear_instance()
