"""Comparing an output with an answer token by token, as ICPC's default validator does."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest

from harness.judging.test_cases import TestCase
from harness.judging.verdicts import ACCEPTED, CheckResult, rejected

_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_TOKEN, _TOKEN_OR_SPACE = re.compile(rb"\S+"), re.compile(rb"\S+|\s+")
_SHOWN_BYTES = 40


@dataclass(frozen=True)
class Comparison:
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None

    def __call__(self, case: TestCase, output: bytes) -> CheckResult:
        difference = None if output == case.answer else self._difference(case, output)
        return rejected(difference) if difference else ACCEPTED

    def icpc_arguments(self) -> list[str]:
        words = [name for name, value in vars(self).items() if value is True]
        for name, value in vars(self).items():
            words += [f"float_{name}", repr(value)] if isinstance(value, float) else []
        return words

    def _difference(self, case: TestCase, output: bytes) -> str | None:
        pattern = _TOKEN_OR_SPACE if self.space_change_sensitive else _TOKEN
        for expected, got in zip_longest(pattern.finditer(case.answer), pattern.finditer(output)):
            if got is None:
                return f"The output is cut short: {quoted(expected[0])} should come next."
            if expected is None or not self._match(expected[0], got[0]):
                line = output.count(b"\n", 0, got.start()) + 1
                if expected is None:
                    return f"The output is too long: {quoted(got[0])} on line {line} is extra."
                return f"Line {line} has {quoted(got[0])} where {quoted(expected[0])} is expected."
        return None

    def _match(self, expected: bytes, got: bytes) -> bool:
        if expected == got or (not self.case_sensitive and expected.lower() == got.lower()):
            return True
        if self.absolute_tolerance is None and self.relative_tolerance is None:
            return False
        if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(got)):
            return False
        try:
            # In decimal, so that an error of exactly the tolerance is within it.
            right, given = Decimal(expected.decode()), Decimal(got.decode())
            absolute = Decimal(str(self.absolute_tolerance or 0))
            relative = Decimal(str(self.relative_tolerance or 0))
            return abs(given - right) <= max(absolute, relative * abs(right))
        except ArithmeticError:  # An exponent of many digits.
            return False


def quoted(token: bytes) -> str:
    """A token for a message: short, and with nothing in it that a terminal would act on."""
    text = repr(token[:_SHOWN_BYTES].decode(errors="backslashreplace")).replace("\\\\x", "\\x")
    return text + ("..." if len(token) > _SHOWN_BYTES else "")
