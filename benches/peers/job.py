"""chaincheck's side of a comparison, which is a job of `cargo bench`."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Job:
    size: int
    seconds: float
    binary: str
    spec: Path
    results: list[dict[str, Any]]

    @classmethod
    def run(cls, name: str, size: int, profile: str) -> "Job":
        command = ["cargo", "bench", "--bench", "jobs", "--quiet", "--profile", profile, "--"]
        timed = json.loads(subprocess.check_output([*command, "--job", name, str(size)], cwd=ROOT))
        folder = Path(timed["folder"])
        results = json.loads((folder / "stdout").read_bytes())["files"][0]["results"]
        return cls(size, timed["seconds"], timed["binary"], folder / "job.chain", results)

    @property
    def answer(self) -> Any:
        return self.results[-1]["value"]

    def _export(self) -> bytes:
        return subprocess.check_output([self.binary, "export", self.spec, "--format", "tra"])

    def shape(self) -> tuple[int, int]:
        """The numbers of states and of transitions."""
        states, transitions = self._export().split(maxsplit=2)[:2]
        return int(states), int(transitions)

    def rows(self) -> list[dict[int, Fraction]]:
        header, *moves = self._export().decode().splitlines()
        rows: list[dict[int, Fraction]] = [{} for _ in range(int(header.split()[0]))]
        for source, target, chance in map(str.split, moves):
            rows[int(source)][int(target)] = Fraction(chance)
        return rows


@dataclass
class Attempt:
    """A peer's side. Only `work` is timed, and `agrees` is given its result."""

    work: Callable[[], Any]
    agrees: Callable[[Any], bool]
