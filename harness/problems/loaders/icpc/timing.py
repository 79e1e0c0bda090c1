"""A package's time limit: stated, or else worked out from its accepted submissions."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.building import build
from harness.execution.compile.compiling import CompileError
from harness.execution.run.programs import BuildOptions
from harness.files import read_text_file
from harness.problems.loaders.icpc.settings import Settings, is_legacy, parsed_number
from harness.problems.problem import Problem

_LONGEST_SECONDS = 60
_DOMJUDGE_FILES = {".timelimit": r"\S+", "domjudge-problem.ini": r"(?<=timelimit)\W+[\d.]+"}


def stated_time_limit(root: Path, problem: Settings) -> float | None:
    """The last two places are DOMjudge's, for legacy packages."""
    if seconds := problem.section("limits").number("time_limit"):
        return seconds
    for name, pattern in _DOMJUDGE_FILES.items():
        text = read_text_file(root / name).decode("latin-1") if (root / name).is_file() else ""
        if found := re.search(pattern, text):
            return parsed_number(found[0].strip(" =:'\""), name) or None
    return None


def measured_time_limit(settings: Settings, problem: Problem, options: BuildOptions) -> float:
    """The slowest accepted submission's time, with the package's margin, rounded up."""
    assert problem.tests
    roomy, times = replace(problem.limits, cpu_seconds=_LONGEST_SECONDS), []
    for solution in (each for each in problem.solutions if each.is_accepted):
        with suppress(CompileError, JudgeError):
            run = build(solution.source, options).run
            times += [run(c.input, roomy, alone=True).cpu_seconds for c in problem.tests.cases()]
    if not times:
        raise UnusableError(
            "the package states no time limit, and has no accepted submission that builds here "
            "to measure one by; give --time-limit"
        )
    stated = settings.section("limits")
    if is_legacy(settings):
        margin = stated.number("time_multiplier", 5)
    else:
        margin = stated.section("time_multipliers").number("ac_to_time_limit", 2)
    step = stated.number("time_resolution") or 1
    return step * max(1, math.ceil(max(times) * margin / step))
