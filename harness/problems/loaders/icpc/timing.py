"""A package's time limit: stated, or else worked out from its accepted submissions."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.building import build
from harness.execution.compile.compiling import CompileError
from harness.execution.run.limits import Limits
from harness.execution.run.programs import BuildOptions
from harness.files import read_text_file
from harness.judging.test_cases import TestGroup
from harness.problems.loaders.icpc.settings import Settings, is_legacy, parsed_number
from harness.problems.solutions import KnownSolution

_LONGEST_SECONDS = 60


def stated_time_limit(root: Path, problem: Settings) -> float | None:
    """The last two places are DOMjudge's, for legacy packages."""
    if seconds := problem.section("limits").number("time_limit"):
        return seconds
    for name, pattern in (
        (".timelimit", r"\S+"),
        ("domjudge-problem.ini", r"(?<=timelimit)\W+[\d.]+"),
    ):
        text = (
            read_text_file(root / name).decode(errors="replace") if (root / name).is_file() else ""
        )
        if found := re.search(pattern, text):
            return parsed_number(found[0].strip(" =:'\""), name) or None
    return None


def measured_time_limit(
    problem: Settings,
    examples: Sequence[KnownSolution],
    tests: TestGroup,
    limits: Limits,
    options: BuildOptions,
) -> float:
    """The slowest accepted submission's time, with the package's margin, rounded up."""
    roomy = replace(limits, cpu_seconds=_LONGEST_SECONDS)
    times = []
    for example in (each for each in examples if each.is_accepted):
        try:
            program = build(example.source, options)
        except (CompileError, JudgeError):
            continue
        times += [program.run(case.input, roomy, alone=True).cpu_seconds for case in tests.cases()]
    if not times:
        raise UnusableError(
            "the package states no time limit, and has no accepted submission that builds here "
            "to measure one by; give --time-limit"
        )
    stated = problem.section("limits")
    if is_legacy(problem):
        margin = stated.number("time_multiplier", 5)
    else:
        margin = stated.section("time_multipliers").number("ac_to_time_limit", 2)
    step = stated.number("time_resolution") or 1
    return step * max(1, math.ceil(max(times) * margin / step))
