"""Finding the first place where an output differs from an answer.

`export` copies this file into packages, so it imports only the standard library, and runs on
Python 3.9.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

MODES = ("tokens", "lines", "exact", "numbers", "values", "last-line", "contains", "pattern")
SEARCHING_MODES = ("contains", "pattern")
"""The modes in which each line of the answer is looked for in the output."""

_NUMBER = re.compile(rb"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_PIECES = {
    "tokens": re.compile(rb"\S+"),
    # A token, a line end, or the spaces before a token. Those at the end of a line are skipped.
    "lines": re.compile(rb"\S+|\n|(?<![^\S\n])[^\S\n]+(?=\S)"),
    "exact": re.compile(rb"\S+|\s+"),
    # The hyphen of "3-4" is no sign, and the full stop of "It is 3." is no decimal point.
    "numbers": re.compile(rb"(?:(?<!\w)-)?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][+-]?\d+)?"),
    "values": re.compile(rb"\S(?:[^\n]*\S)?"),
}
_LONGEST_LITERAL = 1_000_000
_INDENT_OR_GAP = re.compile(rb"(?m)^[ \t]+\S|\S[ \t]{2,}\S")


class Difference(NamedTuple):
    """The first pieces of the answer and the output that differ. None is a text that has ended."""

    expected: bytes | None
    got: bytes | None
    offsets: tuple[int, int]
    """The byte offsets of the two pieces: in the answer, and in the output."""


@dataclass(frozen=True)
class Matching:
    """The rules for when an output counts as equal to the answer."""

    mode: str | None = None
    """One of MODES. None means lines for an answer that is laid out as a drawing, else tokens."""
    ignore_case: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None

    def mode_for(self, answer: bytes) -> str:
        if self.mode is None:
            return "lines" if is_laid_out(answer) else "tokens"
        if self.mode == "numbers" and not _PIECES["numbers"].search(answer):
            return "tokens"  # Otherwise NO would pass for YES.
        return self.mode

    def first_difference(self, answer: bytes, output: bytes) -> Difference | None:
        mode = self.mode_for(answer)
        if mode in SEARCHING_MODES:
            return self._first_missing_line(answer, output)
        for expected, got in zip_longest(_pieces(answer, mode), _pieces(output, mode)):
            if not (expected and got and self._match(expected[0], got[0], mode)):
                offsets = (
                    expected.start() if expected else len(answer),
                    got.start() if got else len(output),
                )
                return Difference(expected and expected[0], got and got[0], offsets)
        return None

    def _first_missing_line(self, answer: bytes, output: bytes) -> Difference | None:
        """The first line of the answer that the output lacks, after those before it were found."""
        text, start = _decoded(output.replace(b"\r\n", b"\n")), 0
        for line in _PIECES["values"].finditer(answer):
            if not (found := self.pattern_for(line[0]).search(text, start)):
                offset = len(text[:start].encode(errors="surrogateescape"))
                return Difference(line[0], None, (line.start(), offset))
            start = found.end()
        return None

    def pattern_for(self, line: bytes) -> re.Pattern[str]:
        """The regular expression for a line of the answer. Raises re.error.

        Under `contains` it does not match in the middle of a word or a number, as 5 would in 1.5.
        """
        text = _decoded(line)
        if self.mode == "contains":
            before = r"(?<!\w)" if re.match(r"\w", text) else ""
            before += r"(?<!\d\.)(?<!(?<!\w)-)" if text[0].isdigit() else ""
            after = r"(?!\w)" if re.match(r"\w", text[-1]) else ""
            after += r"(?!\.\d)" if text[-1].isdigit() else ""
            text = before + r"[ \t]+".join(map(re.escape, text.split())) + after
        return re.compile(text, re.MULTILINE | (re.IGNORECASE if self.ignore_case else 0))

    def _match(self, expected: bytes, got: bytes, mode: str) -> bool:
        if expected == got or (self.ignore_case and expected.lower() == got.lower()):
            return True
        if mode == "values":
            return self._match_as_literals(expected, got)
        has_tolerance = self.absolute_tolerance is not None or self.relative_tolerance is not None
        compares_values = has_tolerance or mode == "numbers"
        if not (compares_values and _NUMBER.fullmatch(expected) and _NUMBER.fullmatch(got)):
            return False
        try:
            # In decimal, so that an error of exactly the tolerance is within it.
            right, given = Decimal(expected.decode()), Decimal(got.decode())
            absolute = Decimal(str(self.absolute_tolerance or 0))
            relative = Decimal(str(self.relative_tolerance or 0))
            return abs(given - right) <= max(absolute, relative * abs(right))
        except ArithmeticError:  # An exponent of many digits.
            return False

    def _match_as_literals(self, expected: bytes, got: bytes) -> bool:
        """True if two lines are equal as Python literals or, if they are none, as tokens."""
        if max(len(expected), len(got)) <= _LONGEST_LITERAL:
            errors = ValueError, SyntaxError, TypeError, MemoryError, RecursionError
            with suppress(*errors), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return self._are_equal(*(ast.literal_eval(e.decode()) for e in (expected, got)))
        return expected.split() == got.split()

    def _are_equal(self, expected: object, got: object) -> bool:
        """Python's ==, except that a bool is no number and the tolerance applies in lists and
        dicts.
        """
        if type(expected) in (int, float) and type(got) in (int, float):
            texts = repr(expected).encode(), repr(got).encode()
            return expected == got or self._match(*texts, "tokens")
        if type(expected) is not type(got):
            return False
        if isinstance(expected, (list, tuple)) and isinstance(got, (list, tuple)):
            return len(expected) == len(got) and all(map(self._are_equal, expected, got))
        if isinstance(expected, dict) and isinstance(got, dict):
            return expected.keys() == got.keys() and all(
                self._are_equal(expected[key], got[key]) for key in expected
            )
        return expected == got


def is_laid_out(answer: bytes) -> bool:
    """True for an answer with an indented line or a run of spaces in a line, as a drawing has."""
    has_signs = answer[:1] == b" " or any(sign in answer for sign in (b"  ", b"\n ", b"\t"))
    return has_signs and _INDENT_OR_GAP.search(answer) is not None


def _decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def _pieces(text: bytes, mode: str) -> Iterator[re.Match[bytes]]:
    if mode == "last-line":
        return _PIECES["tokens"].finditer(text, text.rstrip().rfind(b"\n") + 1)
    end = len(text.rstrip()) if mode == "lines" else len(text)
    return _PIECES[mode].finditer(text, 0, end)
