"""Settings under which a failing program would pass, found by judging it under each."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from harness.errors import UnusableError
from harness.execution.compile.builds import build
from harness.judging.comparison import Comparison
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict

_PROMPTS = re.compile(rb"\binput\s*\(\s*[^\s)]")
_PATTERN_SIGN = re.compile(rb"\\[dsw]|\.[*+]|\[\w-\w\]")
_WORD, _READ_BYTES = re.compile(rb"[^\W\d_]+|[^\x00-\x7f]|[<>]"), 10_000
Change = Callable[[Judge, BatchRunner], Judge | None]
"""A function that makes a judge more lenient, or gives None if that could change nothing."""


class Leniency(NamedTuple):
    reason: str
    """The cause of such a failure, worded to follow "because of"."""
    changes: tuple[Change, ...]
    is_fair: Callable[[Sequence[TestCase]], bool] = lambda _: True
    """A function that is true of tests whose answers lose nothing under this setting."""


def _words_are_fixed(tests: Sequence[TestCase]) -> bool:
    return len({frozenset(_WORD.findall(case.answer[:_READ_BYTES])) for case in tests}) == 1


def _only_last_lines_differ(tests: Sequence[TestCase]) -> bool:
    earlier = (case.answer.rstrip().rpartition(b"\n")[0][:_READ_BYTES] for case in tests)
    return len({frozenset(text.splitlines()) for text in earlier}) == 1


def _are_patterns(tests: Sequence[TestCase]) -> bool:
    """True if the answers seem to be regular expressions, and can all be read as such."""
    with suppress(UnusableError):
        if any(_PATTERN_SIGN.search(case.answer[:_READ_BYTES]) for case in tests):
            Comparison("pattern").demand_usable(tests)
            return True
    return False


def _without_prompts(judge: Judge, runner: BatchRunner) -> Judge | None:
    source, options = judge.program.source, judge.program.options
    has_prompts = any(_PROMPTS.search(data) for _, data in source.files)
    if source.language.dialect != "python" or options.ignores_prompts or not has_prompts:
        return None
    return replace(judge, program=build(source, replace(options, ignores_prompts=True)))


def _with_any_status(judge: Judge, runner: BatchRunner) -> Judge | None:
    return replace(judge, runner=replace(runner, ignores_exit_status=True))


def _comparing(judge: Judge, runner: BatchRunner, **changes: Any) -> Judge | None:
    if not isinstance(runner.checker, Comparison) or runner.checker.mode == "values":
        return None
    return replace(judge, runner=replace(runner, checker=replace(runner.checker, **changes)))


LENIENCIES = {
    "ignore-exit-status = true": Leniency("their exit status", (_with_any_status,)),
    "ignore-prompts = true": Leniency("their prompts", (_without_prompts,)),
    'compare = "lines"': Leniency("white space at the end", (partial(_comparing, mode="lines"),)),
    'compare = "tokens"': Leniency("their spacing", (partial(_comparing, mode="tokens"),)),
    "ignore-case = true": Leniency(
        "upper and lower case", (partial(_comparing, ignore_case=True),)
    ),
    "ignore-prompts = true and ignore-exit-status = true": Leniency(
        "their prompts and their exit status", (_without_prompts, _with_any_status)
    ),
    'compare = "pattern"': Leniency(
        "answers that are patterns, and were read as plain text",
        (partial(_comparing, mode="pattern"),),
        _are_patterns,
    ),
    'compare = "numbers"': Leniency(
        "the text around their numbers, or how those are written",
        (partial(_comparing, mode="numbers"),),
        _words_are_fixed,
    ),
    'compare = "numbers" and ignore-exit-status = true': Leniency(
        "the text around their numbers, and their exit status",
        (partial(_comparing, mode="numbers"), _with_any_status),
        _words_are_fixed,
    ),
    'compare = "last-line"': Leniency(
        "the lines before their last one",
        (partial(_comparing, mode="last-line"),),
        _only_last_lines_differ,
    ),
    'compare = "contains"': Leniency(
        "other text around their answer", (partial(_comparing, mode="contains"),)
    ),
    'compare = "contains" and ignore-case = true': Leniency(
        "other text around their answer, and upper and lower case",
        (partial(_comparing, mode="contains", ignore_case=True),),
    ),
}
"""Each leniency by its lines in candycorn.toml, the narrowest first."""


def forgiving_settings(judge: Judge, failure: TestResult, tests: Sequence[TestCase]) -> str | None:
    """The first key of LENIENCIES under which the program passes every test."""
    ends_by_itself = failure.verdict is Verdict.RTE and failure.run.status > 0
    if not (failure.verdict is Verdict.WA or ends_by_itself):
        return None
    for settings, leniency in LENIENCIES.items():
        lenient = _changed(judge, leniency.changes) if leniency.is_fair(tests) else None
        if not lenient or not _may_pass(lenient, judge, failure):
            continue
        if _fits_every_answer(lenient, failure, tests):
            continue
        if not any(lenient.once(case).failed for case in tests):
            return settings
    return None


def cause_under(settings: str) -> str:
    """The sentence that tells a student why they fail, without naming the teacher's setting."""
    reason = LENIENCIES[settings].reason.replace("their", "its")
    return f"It fails only because of {reason}."


def _fits_every_answer(lenient: Judge, failure: TestResult, tests: Sequence[TestCase]) -> bool:
    """True if the lenient judge accepts this one output for every test, whatever the test's answer.

    Under `contains`, an output that lists every possible answer would do that.
    """
    others = [case for case in tests if case.answer.split() != failure.case.answer.split()]
    return bool(others) and not any(lenient.runner.judged(e, failure.run).failed for e in others)


def _changed(judge: Judge, changes: Sequence[Change]) -> Judge | None:
    for change in changes:
        runner = judge.runner
        if not (isinstance(runner, BatchRunner) and (changed := change(judge, runner))):
            return None
        judge = changed
    return judge


def _may_pass(lenient: Judge, strict: Judge, failure: TestResult) -> bool:
    """True if the lenient judge accepts this failure's case. It reuses the output where it can."""
    if lenient.program is not strict.program:
        return not lenient.once(failure.case).failed
    forgives_status = isinstance(lenient.runner, BatchRunner) and lenient.runner.ignores_exit_status
    if failure.verdict is Verdict.RTE and not forgives_status:
        return False
    return not lenient.runner.judged(failure.case, failure.run).failed
