"""Several problems in one assignment: which of a student's files is for which."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import PurePosixPath

from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.execution.compile.entry_point import NothingToRunError, labelled_programs
from harness.execution.compile.sources import Source
from harness.execution.workers.pool import Workers
from harness.submissions.roster import Submission
from harness.workflows.grader import Grader

Graders = dict[str, Grader]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


def matched(
    submissions: Sequence[Submission], graders: Graders, workers: Workers
) -> dict[str, list[Submission]]:
    """For each problem, each student's part. By name, and otherwise by the samples."""
    parts: dict[str, list[Submission]] = {name: [] for name in graders}
    tasks = []
    for number, each in enumerate(submissions):
        try:
            named, others = labelled_programs(each.members, each.language, partial(_named, graders))
            missing = replace(each, programs=(), is_missing=True)
        except NothingToRunError as reason:
            named, others, missing = {}, [], replace(each, programs=str(reason))
        for name, found in parts.items():
            found.append(replace(each, programs=named[name]) if name in named else missing)
        if others and (open_problems := [name for name in graders if name not in named]):
            tasks.append((number, others, open_problems))
    with workers(graders) as pool:
        for (number, others, open_problems), future in pool.results(_passed_samples, tasks):
            for name, programs in _assigned(others, open_problems, future.result()).items():
                parts[name][number] = replace(submissions[number], programs=programs)
    return parts


def _named(problems: Iterable[str], path: str) -> str | None:
    """The problem that a file, or else the nearest folder around it, is named for."""
    keys = {"".join(_WORD.findall(name)).casefold(): name for name in problems}
    for part in reversed(PurePosixPath(path).parts):
        words = [word.casefold() for word in _WORD.findall(PurePosixPath(part).stem)][:20]
        runs = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        found = runs & keys.keys()
        longest = [key for key in found if not any(key in other for other in found - {key})]
        if len(longest) == 1:
            return keys[longest[0]]
    return None


def _passed_samples(graders: Graders, task: tuple[int, list[Source], list[str]]) -> list[set[str]]:
    """For each program, the problems whose samples it passes."""

    def passes(source: Source, grader: Grader) -> bool:
        with suppress(CompileError, JudgeError):
            judge = grader.judge(source)
            return not any(judge.once(case).failed for case in grader.tests.samples())
        return False

    _, sources, names = task
    return [{name for name in names if passes(source, graders[name])} for source in sources]


def _assigned(
    sources: list[Source], problems: list[str], passed: list[set[str]]
) -> dict[str, tuple[Source, ...] | str]:
    """The programs of each problem that has any, or why that is not clear."""
    found: dict[str, tuple[Source, ...] | str] = {}
    left = dict(zip(sources, passed, strict=True))
    while certain := {s: min(fit) for s in left if len(fit := left[s] - found.keys()) == 1}:
        for name in set(certain.values()):
            found[name] = tuple(source for source in certain if certain[source] == name)
        left = {source: fit for source, fit in left.items() if source not in certain}
    unfilled = [name for name in problems if name not in found]
    if len(left) == len(unfilled) == 1:
        return found | {unfilled[0]: tuple(left)}
    names = ", ".join(source.path for source in left)
    unclear = f"It is not clear which problem this is for: {names}. Name each for its problem."
    return found | dict.fromkeys(unfilled if left else (), unclear)
