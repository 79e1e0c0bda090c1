"""Start-up and memory."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import ACCEPTED_C, EXAMPLE, Word, in_turn, run, seconds

# A child starts with its parent's size as its peak, so a bare interpreter starts the command.
_PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status > 1)
"""


def seconds_and_peak_mib(*command: Word) -> tuple[float, float]:
    """The peak is that of the largest process, be it the command or a worker."""
    began = time.perf_counter()
    kib = int(run("python3", "-S", "-c", _PEAK, *command))
    return time.perf_counter() - began, kib / 1024


def start_up() -> Iterator[str]:
    """`candycorn --help` against `python -c "import click"`"""
    times = in_turn(
        {
            "help": partial(seconds, "candycorn", "--help"),
            "click": partial(seconds, "python3", "-c", "import click"),
        },
        rounds=21,
    )
    yield f"{times['help'] / times['click']} times (target: at most 2)"


def peak_memory() -> Iterator[str]:
    """MiB in the largest process, and at ten times the work (target: within 20%, under 300)"""
    for count in 10_000, 100_000:
        run("sh", "-c", f"candycorn gen --count {count} --seed 1 > {count}.in")
    own: list[Word] = [EXAMPLE / "brute.cpp", "--reference", EXAMPLE / "brute.cpp", "-p", EXAMPLE]
    for solution in [ACCEPTED_C], own:  # Or the compiler would be the largest process.
        run("candycorn", "stress", *solution, "--seconds", 1)
    works: dict[str, list[list[Word]]] = {
        "stress": [["stress", ACCEPTED_C, "--seconds", each] for each in (5, 50)],
        "stress, own problem": [["stress", *own, "--seconds", each] for each in (5, 50)],
        "gen": [["gen", "--count", each] for each in (10_000, 100_000)],
        "solve --fast": [["solve", "--fast", f"{each}.in"] for each in (10_000, 100_000)],
    }
    for name, commands in works.items():
        once, tenfold = (seconds_and_peak_mib("candycorn", *each)[1] for each in commands)
        yield f"{name}: {once:.0f}, then {tenfold:.0f}: {tenfold / once:.2f} times"
