"""Finding how a user's checker is called, by trying it on right and wrong outputs.

A convention is trusted only where it is certain. Otherwise the user must declare it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from harness.errors import AmbiguousError
from harness.execution.executors import LAUNCHES, Executor
from harness.judging.checkers import ANSWER_FIRST, OUTPUT_FIRST, ProgramChecker, Style
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import Checker, CheckResult

_MOST_CASES, _ALTERED_CASES, _PROBE_SECONDS = 12, 8, 10
_INTEGER = re.compile(rb"\b\d{1,30}")
_WORD = re.compile(rb"[^\W\d]+|[\x80-\xff]+")
_INCLUDES_TESTLIB = re.compile(rb'#\s*include\s*[<"][^>"\n]*testlib\.h')
_OPPOSITES = {b"yes": b"NO", b"no": b"YES"}
_NONSENSE = (b"", b"wrong\n")
_ORDERS = (
    "Put the order of its arguments in candycorn.toml, or give it as --checker-args:\n"
    '  checker-args = "input output answer"\n'
    '  checker-args = "input answer output"'
)


@dataclass(frozen=True)
class CheckerProgram:
    """A user's checker, with whatever they have declared about how it is called."""

    tool: Tool
    style: Style | None = None
    order: tuple[str, ...] | None = None
    was_found: bool = False
    """True if only its file's name says that it is a checker."""

    def declared(self) -> ProgramChecker | None:
        if self.order:
            return ProgramChecker(self.tool, "status", order=self.order)
        return ProgramChecker(self.tool, self.style) if self.style else None


@dataclass(frozen=True)
class EitherOrder:
    """A checker whose order of arguments is unknown. It decides only where both orders agree."""

    tool: Tool

    @property
    def readings(self) -> list[ProgramChecker]:
        orders = OUTPUT_FIRST, ANSWER_FIRST
        return [ProgramChecker(self.tool, "testlib", order=order) for order in orders]

    def __call__(self, case: TestCase, output: bytes, executor: Executor = LAUNCHES) -> CheckResult:
        if output == case.answer or not case.has_answer:  # Both calls would be the same.
            return self.readings[0](case, output, executor)
        results, errors = [], []
        for reading in self.readings:
            try:
                results.append(reading(case, output, executor))
            except ToolError as error:
                errors.append(error)
        if sum(result.accepted for result in results) == 1:
            raise self.undeclared()
        if not results:
            raise errors[0]
        return results[0]

    def undeclared(self) -> AmbiguousError:
        return AmbiguousError(
            f"The verdict of {self.tool} depends on which file is the output. {_ORDERS}"
        )


class _Trial(NamedTuple):
    """A deliberately wrong output, and the argument orders in which the checker accepts it."""

    case: TestCase
    wrong: bytes
    accepted_by: tuple[ProgramChecker, ...]


def probed_checker(program: CheckerProgram, cases: Iterable[TestCase]) -> Checker:
    """Find how to call a user's checker, so that it accepts right answers and rejects wrong ones.

    Raises AmbiguousError if a setting is needed, and ToolError if the checker cannot work.
    """
    some = _Cases(islice(cases, _MOST_CASES))
    quick = replace(program, tool=program.tool.with_time_limit(_PROBE_SECONDS))
    assert quick.tool.program  # One that does not build is a judge error, however it was named.
    try:
        return replace(_probed(quick, some), tool=program.tool)
    finally:
        _accepts.cache_clear()


class _Cases:
    """Distinct test cases that can be gone through many times, and are made only when needed."""

    def __init__(self, cases: Iterator[TestCase]) -> None:
        self._made: list[TestCase] = []
        self._rest = cases

    def __iter__(self) -> Iterator[TestCase]:
        yield from self._made
        for case in self._rest:
            if case not in self._made:
                self._made.append(case)
                yield case


def _probed(program: CheckerProgram, cases: _Cases) -> ProgramChecker | EitherOrder:
    tool, declared = program.tool, program.declared()
    candidates = [ProgramChecker(tool, style) for style in ("icpc", "cms", "testlib")]
    complaints = {
        each: _complaint(each, cases) for each in ([declared] if declared else candidates)
    }
    accepting = [each for each, complaint in complaints.items() if complaint is None]
    if not accepting:
        raise _no_right_answer(program, complaints)
    for checker in accepting:
        if checker.style not in ("icpc", "cms") and not _includes_testlib(tool):
            return _by_exit_status(program, checker, cases)
        if _rejects_something(checker, cases):
            return checker
    raise _accepts_everything(program)


def _by_exit_status(
    program: CheckerProgram, checker: ProgramChecker, cases: _Cases
) -> ProgramChecker | EitherOrder:
    """Probe a checker of which nothing is known but that it exits with 0 on the right answer."""
    either, is_declared = EitherOrder(program.tool), bool(program.declared())
    readings = [checker] if is_declared else either.readings
    if not any(_rejects_something(each, cases) for each in readings):
        raise _accepts_everything(program)
    trials = _trials(readings, cases)
    _demand_verdicts_by_status(program, readings, trials)
    if is_declared:
        return checker
    disputed = [trial for trial in trials if len(trial.accepted_by) == 1]
    if not disputed:
        return either
    lenient = {reading for trial in disputed for reading in trial.accepted_by}
    if len(lenient) == 1:
        [wrong_order] = lenient
        if any(_never_looks(wrong_order, trial.case, trials) for trial in disputed):
            return next(each for each in readings if each != wrong_order)
    raise either.undeclared()


def _trials(readings: Sequence[ProgramChecker], cases: _Cases) -> list[_Trial]:
    return [
        _Trial(case, wrong, tuple(each for each in readings if _accepts(each, case, wrong)))
        for case in islice(cases, _ALTERED_CASES)
        if case.has_answer
        for wrong in _altered(case.answer)
    ]


def _never_looks(reading: ProgramChecker, case: TestCase, trials: list[_Trial]) -> bool:
    """True if, in this argument order, the checker accepts both raised and lowered values.

    What it takes for the output cannot then be the output. One direction alone would prove nothing,
    since a checker may accept whatever is at least as good as the answer.
    """
    own = [trial for trial in trials if trial.case is case]
    can_be_lowered = not re.fullmatch(rb"[\s0.-]*", case.answer)
    if not (can_be_lowered or all(_accepts(reading, case, each) for each in _NONSENSE)):
        return False
    return all(reading in trial.accepted_by for trial in own)


def _complaint(checker: ProgramChecker, cases: _Cases) -> str | None:
    """The checker's message if it rejects the first test's right answer. None if it accepts it."""
    case = next(iter(cases), None)
    if not case or not case.has_answer:
        return None
    try:
        result = checker(case, case.answer)
    except ToolError as error:
        return str(error)
    return None if result.accepted else str(result.message)


def _rejects_something(checker: ProgramChecker, cases: _Cases) -> bool:
    for case in cases:
        if any(_accepts(checker, case, wrong) is False for wrong in _wrong_outputs(case)):
            return True
        # One that rejects by crashing, as with `assert`, gives JE and so never a false AC.
        may_crash = case.has_answer and checker.style != "cms"
        if may_crash and not any(_accepts(checker, case, each) for each in _altered(case.answer)):
            return True
    return False


def _demand_verdicts_by_status(
    program: CheckerProgram, readings: Sequence[ProgramChecker], trials: list[_Trial]
) -> None:
    """Raise AmbiguousError for a checker that prints its verdict but still exits with 0."""
    accepted = [trial for trial in trials if len(trial.accepted_by) == len(readings)]
    fix = "On a wrong output it must exit with 1."
    for case, wrong, _ in accepted:
        usual = _first_word(readings[0], case, case.answer)
        if any(_first_word(each, case, wrong) != usual for each in readings):
            raise AmbiguousError(
                f"When the answer is changed, {program.tool} prints something else, but still "
                f"exits with 0, which accepts. {fix} If it prints a score, put "
                'checker-style = "cms" in candycorn.toml; checker-args is only for a checker '
                "whose exit status is its verdict."
            )
    if trials and accepted == trials and not program.declared():
        raise AmbiguousError(
            f"Of the outputs that were tried, {program.tool} rejects only malformed ones, and "
            f"accepts every answer whose values were changed. {fix} If it does: {_ORDERS}"
        )


def _first_word(checker: ProgramChecker, case: TestCase, output: bytes) -> bytes:
    run = checker.run(case, output)
    word = _WORD.search(run.stdout + run.stderr)
    return word[0] if word else b""


def _includes_testlib(tool: Tool) -> bool:
    return any(_INCLUDES_TESTLIB.search(data) for _, data in tool.source.files)


def _no_right_answer(
    program: CheckerProgram, complaints: dict[ProgramChecker, str | None]
) -> Exception:
    lines = [f"{program.tool} does not accept the right answer."]
    for checker, complaint in complaints.items():
        if checker.style != "cms" or program.style:  # CMS calls it much as testlib does.
            lines.append(f"Called with `{' '.join(checker.file_order)}`: {complaint}")
    if not program.declared():
        lines.append('If it takes other files, name them, as in checker-args = "output answer".')
    return _unusable(program, "\n".join(lines))


def _accepts_everything(program: CheckerProgram) -> Exception:
    return _unusable(
        program,
        f"{program.tool} accepts every wrong output that was tried, or crashes on it.\n"
        "On a wrong output it must exit with 1 (testlib) or 43 (ICPC), "
        "or print a lower score (CMS).",
    )


def _unusable(program: CheckerProgram, message: str) -> Exception:
    if program.was_found and not program.declared():
        advice = 'If it is no checker, rename it, or put compare = "tokens" in candycorn.toml.'
        return AmbiguousError(f"{message}\n{advice}")
    return ToolError(message)


@cache
def _accepts(checker: Checker, case: TestCase, output: bytes) -> bool | None:
    """True if the checker accepts the output, False if it rejects it, and None if it crashes."""
    try:
        return checker(case, output).accepted
    except ToolError:
        return None


def _wrong_outputs(case: TestCase) -> list[bytes]:
    tokens = case.answer.split()
    half = b" ".join(tokens[: len(tokens) // 2])
    outputs = [*_altered(case.answer), *_NONSENSE, b"-1\n", b"0\n" * 99, half]
    if not case.has_answer:  # With no answer to alter, these may have the form that it reads.
        outputs += [b"0 0\n", b"0 0 0\n", b"1\n0\n", case.input]
    return list(dict.fromkeys(outputs))


def _altered(answer: bytes) -> Iterator[bytes]:
    """Outputs with the form of the answer and other values."""
    changes: list[Callable[[int], int]] = [
        lambda n: n + 1,
        lambda n: 7 * n + 10**6,
        lambda n: 0 if n else 1,
    ]
    for change in changes:
        if (other := _with_numbers(answer, change)) != answer:
            yield other
    if not _INTEGER.search(answer):
        words = re.sub(rb"\S+", lambda w: _OPPOSITES.get(w[0].lower(), b"z" + w[0]), answer)
        yield words if answer.strip() else b"z\n"


def _with_numbers(answer: bytes, change: Callable[[int], int]) -> bytes:
    return _INTEGER.sub(lambda number: b"%d" % change(int(number[0])), answer)
