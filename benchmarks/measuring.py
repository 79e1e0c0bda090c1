"""Timing commands in turn, so that a change in the machine's mood hits all of them alike."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from harness.problems.solutions import SOLUTIONS

Word = str | int | float | Path

_INCONCLUSIVE = 4
ACCEPTED_C = SOLUTIONS / "accepted/flat_grid.c"
ACCEPTED_CPP = SOLUTIONS / "accepted/heading_vector.cpp"
OTHER_CPP = SOLUTIONS / "accepted/direction_table.cpp"
EXAMPLE = SOLUTIONS.parent / "examples/max-subarray"


@dataclass(frozen=True)
class Samples:
    values: Sequence[float]

    def __truediv__(self, other: "Samples") -> "Samples":
        """Round by round."""
        return Samples([a / b for a, b in zip(self.values, other.values, strict=True)])

    def __str__(self) -> str:
        middle, least, most = (_figure(pick(self.values)) for pick in (median, min, max))
        return f"{middle} [{least}, {most}]"


def in_turn(measures: Mapping[str, Callable[[], float]], rounds: int = 3) -> dict[str, Samples]:
    taken = [[measure() for measure in measures.values()] for _ in range(rounds)]
    return {name: Samples([each[n] for each in taken]) for n, name in enumerate(measures)}


def run(*command: Word, status: int = 0, cores: int = 0, cwd: Word = ".") -> str:
    """The output of a command, pinned to so many `cores`. A short search may be inconclusive."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    done = subprocess.run(
        [*(["taskset", "-c", ",".join(map(str, chosen))] if cores else []), *map(str, command)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=str(cwd),
    )
    if done.returncode not in (status, status or _INCONCLUSIVE):
        said = (done.stdout + done.stderr)[-2000:]
        raise RuntimeError(f"{command} gave status {done.returncode}:\n{said}")
    return done.stdout


def seconds(*command: Word, **options: Any) -> float:
    shutil.rmtree("counterexamples", ignore_errors=True)  # `stress` would run a saved one first.
    began = time.perf_counter()
    run(*command, **options)
    return time.perf_counter() - began


def stress_rate(*arguments: Word, cores: int = 0, counting: str = "checked") -> float:
    """What a `stress` of ten seconds checks in a second, with its start-up counted."""
    command = "candycorn", "stress", *arguments, "--seed", 1, "--json"
    run(*command, "--seconds", 0)  # Peers get theirs built, too.
    began = time.perf_counter()
    checked: int = json.loads(run(*command, cores=cores))[counting]
    return checked / (time.perf_counter() - began)


def compiled(source: Path) -> str:
    run("gcc" if source.suffix == ".c" else "g++", "-O2", source, "-o", source.stem)
    return f"./{source.stem}"


def _figure(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"
