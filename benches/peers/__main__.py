"""Times jobs of `cargo bench` beside Storm, FLINT, GMP and SciPy. Exits 1 if an answer differs."""

import argparse
import sys
import time
from collections.abc import Callable

import exact
import floats
import storm
from job import Attempt, Job

# No job of `cargo bench` gets more.
RUNS = 5

# A job's name, its size, its size under --small, and its peers.
Case = tuple[str, int, int, dict[str, Callable[[Job], Attempt]]]


def engines(
    module: Callable[[int], str], for_diagrams: Callable[[int], str] | None = None
) -> dict[str, Callable[[Job], Attempt]]:
    return {
        "Storm, explicit": storm.explicit(module),
        "Storm, symbolic": storm.symbolic(for_diagrams or module),
    }


WHOLE_CHAINS: list[Case] = [
    ("balance, hypercube", 18, 6, engines(storm.hypercube)),
    ("balance, Ising", 17, 6, engines(storm.ising)),
    ("balance, shift register", 20, 6, engines(storm.shift_as_number, storm.shift_as_bits)),
    ("stationary, grid", 40, 6, {"FLINT": exact.stationary}),
    ("hitting_time, grid", 36, 6, {"FLINT": exact.hitting_times}),
    ("stationary, sparse random", 1500, 40, {"FLINT": exact.stationary}),
    ("stationary, dense", 500, 12, {"FLINT": exact.stationary}),
    ("100th power, dense", 30, 4, {"FLINT": exact.hundredth_power}),
    ("stationary, birth-death", 10_000, 40, {"GMP": exact.birth_death}),
]

ONE_QUESTION: list[Case] = [
    ("digits of a hitting time, square", 500, 12, {"SciPy": floats.square_hitting_time}),
    ("digits of a mean, square", 500, 12, {"SciPy": floats.square_mean}),
    ("digits of a mean, expander", 1_000_003, 503, {"SciPy": floats.expander_mean}),
    ("rates, mean at time n, tandem queue", 250, 8, {"SciPy": floats.tandem_mean}),
    ("hitting_probability, retransmission", 512, 4, {"Storm": storm.retransmission}),
    ("hitting_time, ruin with two parameters", 60, 8, {"Storm": storm.ruin}),
]


def race(attempt: Attempt) -> tuple[float, bool]:
    """The best time, and whether the answer is chaincheck's."""
    times = []
    for _ in range(RUNS):
        # Freeing the last answer is not part of the next run.
        answer = None
        start = time.perf_counter()
        answer = attempt.work()
        times.append(time.perf_counter() - start)
    return min(times), attempt.agrees(answer)


def table(cases: list[Case], small: bool) -> bool:
    print("| job | size | chaincheck | peer | its time | ratio |\n|---|--:|--:|---|--:|--:|")
    all_agree = True
    for name, size, small_size, peers in cases:
        job = Job.run(name, small_size, "dev") if small else Job.run(name, size, "bench")
        ours = f"{name} | {job.size:,} | {job.seconds:.3f} s"
        for peer, prepare in peers.items():
            seconds, agrees = race(prepare(job))
            ratio = f"{seconds / job.seconds:.1f}" if agrees else "THE ANSWERS DIFFER"
            print(f"| {ours} | {peer} | {seconds:.3f} s | {ratio} |", flush=True)
            all_agree &= agrees
    print()
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser("python benches/peers", description=__doc__)
    parser.add_argument("words", nargs="*", help="choose the jobs whose names contain one")
    parser.add_argument("--small", action="store_true", help="try tiny sizes on a debug build")
    arguments = parser.parse_intermixed_args()
    chosen = [
        [case for case in cases if any(word in case[0] for word in arguments.words or [""])]
        for cases in (WHOLE_CHAINS, ONE_QUESTION)
    ]
    if not any(chosen):
        parser.error("no job's name contains such a word")
    agreed = [table(cases, arguments.small) for cases in chosen if cases]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
