"""Comparing an output with an answer token by token, as ICPC's default validator does."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import zip_longest

from harness.judging.test_cases import TestCase
from harness.judging.verdicts import ACCEPTED, CheckResult

_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_TOKEN, _TOKEN_OR_SPACE = re.compile(rb"\S+"), re.compile(rb"\S+|\s+")
_SHOWN_BYTES, _SPLIT_BYTES = 40, 2**24


@dataclass(frozen=True)
class Comparison:
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None

    def __call__(self, case: TestCase, output: bytes) -> CheckResult:
        if output == case.answer or not case.has_answer:
            return ACCEPTED
        is_quick = not self.space_change_sensitive and len(output) + len(case.answer) < _SPLIT_BYTES
        if is_quick and output.split() == case.answer.split():
            return ACCEPTED
        pattern = _TOKEN_OR_SPACE if self.space_change_sensitive else _TOKEN
        for expected, got in zip_longest(pattern.finditer(case.answer), pattern.finditer(output)):
            if not (expected and got and self._match(expected[0], got[0])):
                offsets = (
                    expected.start() if expected else len(case.answer),
                    got.start() if got else len(output),
                )
                line = output.count(b"\n", 0, offsets[1]) + 1
                return CheckResult(
                    False,
                    None,
                    _difference(expected and expected[0], got and got[0], line),
                    offsets,
                )
        return ACCEPTED

    def tolerance_that_fits(self, case: TestCase, output: bytes) -> float | None:
        """The least that would accept an output which differs only in late decimal places."""
        pairs = zip(case.answer.split(), output.split(), strict=False)
        if self.absolute_tolerance or not all(a == b or b"." in a + b for a, b in pairs):
            return None
        lenient = (
            replace(self, absolute_tolerance=e, relative_tolerance=e) for e in (1e-9, 1e-6, 1e-4)
        )
        return next(
            (each.absolute_tolerance for each in lenient if each(case, output).accepted), None
        )

    def forgives_case(self, case: TestCase, output: bytes) -> bool:
        """For an output that it accepts. Most judges take YES and NO in any case."""
        if self.case_sensitive or output == case.answer:
            return False
        pairs = zip(case.answer.split(), output.split(), strict=False)
        return any(a != b and a.lower() == b.lower() not in (b"yes", b"no") for a, b in pairs)

    def icpc_arguments(self) -> list[str]:
        words = [name for name, value in vars(self).items() if value is True]
        for name, value in vars(self).items():
            words += [f"float_{name}", repr(value)] if isinstance(value, float) else []
        return words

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


def _difference(expected: bytes | None, got: bytes | None, line: int) -> str:
    if expected and got:
        return f"Line {line} has {quoted(got)} where {quoted(expected)} is expected."
    if got:
        return f"The output is too long: {quoted(got)} on line {line} is extra."
    return f"The output is cut short: {quoted(expected or b'')} should come next."


def quoted(token: bytes) -> str:
    """A token for a message: short, and with nothing in it that a terminal would act on."""
    text = repr(token[:_SHOWN_BYTES].decode(errors="backslashreplace")).replace("\\\\x", "\\x")
    return text + ("..." if len(token) > _SHOWN_BYTES else "")
