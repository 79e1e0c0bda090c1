"""A user's checker is trusted only after it accepts a right answer and rejects a wrong one."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import get_args

from harness.judging.checkers import NotACheckerError, ProgramChecker, Style
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError
from harness.judging.verdicts import Checker

_MOST_CASES = 12
_INTEGER = re.compile(rb"\b\d{1,30}")
_OPPOSITES = {b"yes": b"NO", b"no": b"YES"}


@dataclass(frozen=True)
class UnprobedChecker:
    tool: Tool
    style: Style | None = None
    fallback: Checker | None = None
    """For a file that was found by its name, and so may be something else."""

    def probed(self, cases: Iterable[TestCase]) -> tuple[Checker, str | None]:
        """A checker that can be trusted, in its own style, and a note on any doubt."""
        if not self.fallback:
            return self._trusted(cases)
        # A contestant's own stress loop never ends, so only a likely checker is given long.
        source = self.tool.source
        is_likely = source.mentions(b"argv") and not source.mentions(b"system", b"subprocess")
        tool = self.tool.hurried(10 if is_likely else 1)
        try:
            trusted, note = replace(self, tool=tool)._trusted(cases)
            return replace(trusted, tool=self.tool), note
        except NotACheckerError as error:
            why = f"Passed over {self.tool.source.entry}, which does not behave as a checker"
            return self.fallback, f"{why}: {str(error).splitlines()[0]}"

    def _trusted(self, cases: Iterable[TestCase]) -> tuple[ProgramChecker, str | None]:
        checkers: list[ProgramChecker] = []
        for case in (rest := islice(cases, _MOST_CASES)):
            checkers = checkers or _accepting(self, case)
            for checker in checkers:
                for wrong in _wrong_outputs(case.answer) + _guesses(case):
                    if _accepts(checker, case, wrong) is False:
                        is_known = bool(self.style) or _knows_the_order(checker, case, wrong)
                        doubt = _doubt(checker, chain([case], rest))
                        return replace(checker, is_order_known=is_known), doubt
            # One that rejects by crashing, as with `assert`, gives JE and so never a false AC.
            if case.has_answer and all(
                _accepts(checkers[-1], case, each) is None for each in _altered(case.answer)
            ):
                return checkers[-1], None
        raise NotACheckerError(
            f"{self.tool} accepts every wrong output that was tried, or crashes on it.\n"
            "On a wrong output it must exit with 1 (testlib) or 43 (ICPC), "
            "or print a lower score (CMS)."
        )


def _knows_the_order(checker: ProgramChecker, case: TestCase, wrong: bytes) -> bool:
    """One that mixes up the output and the answer cannot accept the answer beside a wrong one."""
    if checker.style == "icpc" or checker.tool.source.mentions(b"testlib.h"):
        return True
    return bool(_accepts(checker, replace(case, answer=wrong), case.answer))


def _doubt(checker: ProgramChecker, cases: Iterable[TestCase]) -> str | None:
    """It may exit with 1 on an output that it cannot read, and only print that another is wrong."""
    if not all(_accepts(checker, case, each) for case in cases for each in _altered(case.answer)):
        return None
    return (
        f"Warning: {checker.tool} rejected only malformed outputs, and accepted every answer "
        "whose values were changed. Check how it exits on a wrong answer."
    )


def _accepting(check: UnprobedChecker, case: TestCase) -> list[ProgramChecker]:
    styles = [check.style] if check.style else get_args(Style)
    if not case.has_answer:
        return [ProgramChecker(check.tool, style) for style in styles]
    checkers, replies = [], []
    for style in styles:
        checker = ProgramChecker(check.tool, style)
        try:
            result = checker(case, case.answer)
            complaint = None if result.accepted else result.message
        except ToolError as error:
            complaint = str(error)
        if complaint is None:
            checkers.append(checker)
            if style == "icpc":
                break
        elif style != "cms" or check.style:  # CMS calls it much as testlib does.
            replies.append(f"Called as {style} does: {complaint}")
    if not checkers:
        lines = [f"{check.tool} does not accept the right answer.", *replies]
        raise NotACheckerError("\n".join(lines), case.input)
    return checkers


def _accepts(checker: Checker, case: TestCase, output: bytes) -> bool | None:
    """None if it crashes."""
    try:
        return checker(case, output).accepted
    except NotACheckerError as error:  # It tells right from wrong, so it is not passed over.
        raise ToolError(str(error)) from error
    except ToolError:
        return None


def _wrong_outputs(answer: bytes) -> list[bytes]:
    half = b" ".join(answer.split()[: len(answer.split()) // 2])
    return list(dict.fromkeys([*_altered(answer), b"", b"wrong\n", b"-1\n", b"0\n" * 99, half]))


def _guesses(case: TestCase) -> list[bytes]:
    """With no answer to alter, these may have the form that the checker reads."""
    return [] if case.has_answer else [b"0 0\n", b"0 0 0\n", b"1\n0\n", case.input]


def _altered(answer: bytes) -> Iterator[bytes]:
    """Outputs with the form of the answer and other values."""
    changes: list[Callable[[int], int]] = [lambda n: n + 1, lambda n: 7 * n + 10**6, operator.not_]
    for change in changes:
        if (other := _with_numbers(answer, change)) != answer:
            yield other
    if not _INTEGER.search(answer):
        yield re.sub(rb"\S+", lambda word: _OPPOSITES.get(word[0].lower(), b"z" + word[0]), answer)


def _with_numbers(answer: bytes, change: Callable[[int], int]) -> bytes:
    return _INTEGER.sub(lambda number: b"%d" % change(int(number[0])), answer)
