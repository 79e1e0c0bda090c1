"""The built-in checker, which compares an output with the answer and explains a difference."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from harness.errors import AmbiguousError, UnusableError
from harness.judging.differences import SEARCHING_MODES, Difference, Matching
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import ACCEPTED, CheckResult

_SHOWN_BYTES, _SPLIT_BYTES = 40, 2**24
_USUAL_TOLERANCES = {"1e-9": 1e-9, "1e-6": 1e-6, "1e-4": 1e-4}
_SPACING_IS_UNDECLARED = (
    "An output differs from the reference's only in spacing. The reference indents a line or "
    "prints a run of spaces, which may or may not be meant. Put one of these in candycorn.toml, "
    "or give it as --compare:\n"
    '  compare = "lines"     # Spacing matters.\n'
    '  compare = "tokens"    # It does not.'
)


@dataclass(frozen=True)
class Comparison(Matching):
    """A checker that needs no program."""

    def __call__(self, case: TestCase, output: bytes, executor: object = None) -> CheckResult:
        answer = case.answer
        if self.mode == "pattern" and case.is_answered_by_reference:  # It printed no patterns.
            return replace(self, mode="contains")(case, output)
        if (output == answer and self.mode != "pattern") or not case.has_answer:
            return ACCEPTED
        mode, is_small = self.mode_for(answer), len(output) + len(answer) < _SPLIT_BYTES
        if mode == "tokens" and is_small and output.split() == answer.split():
            return ACCEPTED
        if not (difference := self.first_difference(answer, output)):
            return ACCEPTED
        is_guessed = self.mode is None and mode == "lines" and case.is_answered_by_reference
        if is_guessed and self._accepts(answer, output, mode="tokens"):
            raise AmbiguousError(_SPACING_IS_UNDECLARED)
        if mode in SEARCHING_MODES:
            what = "Nothing in the output matches" if mode == "pattern" else "The output lacks"
            where = ", after the lines before it" if answer[: difference.offsets[0]].strip() else ""
            message = f"{what} {quoted(difference.expected or b'')}{where}."
        else:
            message = _described(difference, output)
        if not (near_miss := self._near_miss(answer, output)):
            return CheckResult(False, message=message, offsets=difference.offsets)
        what, setting = near_miss
        message += f" The output differs only in {what}."
        return CheckResult(
            False,
            message=f"{message} If that is allowed, give {setting}.",
            offsets=difference.offsets,
            student_message=message,
        )

    def demand_usable(self, cases: Iterable[TestCase]) -> None:
        """Raise UnusableError if this way to compare cannot be applied to these tests."""
        if self.mode in SEARCHING_MODES and (self.absolute_tolerance or self.relative_tolerance):
            raise UnusableError(f"--compare {self.mode} looks for text, and so takes no tolerance")
        for case in cases if self.mode == "pattern" else ():
            for line in () if case.is_answered_by_reference else case.answer.splitlines():
                try:
                    self.pattern_for(line.strip())
                except (re.error, RecursionError, OverflowError) as error:
                    raise UnusableError(
                        f"the answer to {case.name} has {quoted(line)}, which is no regular "
                        f"expression: {error}"
                    ) from error

    def _near_miss(self, answer: bytes, output: bytes) -> tuple[str, str] | None:
        """The one respect in which a rejected output differs, and the option that forgives it."""
        mode = self.mode_for(answer)
        if not self.ignore_case and self._accepts(answer, output, ignore_case=True):
            return "case", "--ignore-case (ignore-case = true)"
        looser_modes = {"exact": ("lines", "tokens"), "lines": ("tokens",)}.get(mode, ())
        for looser in looser_modes:
            if self._accepts(answer, output, mode=looser):
                return "spacing", f'--compare {looser} (compare = "{looser}")'
        if looser_modes and self._accepts(answer, output, mode="tokens", ignore_case=True):
            return "case and spacing", "--ignore-case and --compare tokens"
        if mode in SEARCHING_MODES:
            return None
        if not self.absolute_tolerance and _differs_only_in_decimals(answer, output):
            for text, error in _USUAL_TOLERANCES.items():
                if self._accepts(
                    answer, output, absolute_tolerance=error, relative_tolerance=error
                ):
                    return "late decimals", f"--tolerance {text} (tolerance = {text})"
        return None

    def _accepts(self, answer: bytes, output: bytes, **changes: Any) -> bool:
        return replace(self, **changes).first_difference(answer, output) is None


def _differs_only_in_decimals(answer: bytes, output: bytes) -> bool:
    if b"." not in answer and b"." not in output:
        return False
    pairs = zip(answer.split(), output.split(), strict=False)
    return all(expected == got or b"." in expected + got for expected, got in pairs)


def _described(difference: Difference, output: bytes) -> str:
    expected, got, offsets = difference
    line = output.count(b"\n", 0, offsets[1]) + 1
    if expected and got:
        return f"Line {line} has {quoted(got)} where {quoted(expected)} is expected."
    if got:
        return f"The output is too long: {quoted(got)} on line {line} is extra."
    return f"The output is cut short: {quoted(expected or b'')} should come next."


def quoted(token: bytes) -> str:
    """A token for a message: short, and with nothing in it that a terminal would act on."""
    text = repr(token[:_SHOWN_BYTES].decode(errors="backslashreplace")).replace("\\\\x", "\\x")
    return text + ("..." if len(token) > _SHOWN_BYTES else "")
