"""The lines and tokens of an input, and the form that the token of a value must have."""

from __future__ import annotations

import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from harness.spec.model import Variable
from harness.spec.operations import MOST_DIGITS

_INTEGER = rf"(?:0|-?[1-9][0-9]{{0,{MOST_DIGITS - 1}}})"
_PIECE = re.compile(r"(?s).{1,65536}\S*")


class InputError(Exception):
    """An input breaks its spec. The message is `LINE:COLUMN: what is wrong`."""


class Form:
    """The form that a variable's tokens must have: an integer, a real or a string."""

    def __init__(self, variable: Variable, strict: bool) -> None:
        self._kind: Callable[[str], Any]
        if variable.characters:
            token, self._kind = f"[{re.escape(variable.characters)}]+", str
            token = r"\S+" if variable.has_any_characters else token
            self.description = f"made of the characters {variable.characters[:70]}"
        elif variable.decimals is None:
            token, self._kind = _INTEGER, int
            self.description = "an integer, with no + and no leading zero"
        else:
            minus_zero = r"-0(?=\.0*[1-9])" if strict else r"-0(?=\.)"
            token = rf"(?:{minus_zero}|{_INTEGER})(?:\.[0-9]{{1,{variable.decimals}}})?"
            self._kind = Decimal
            self.description = f"a decimal with at most {variable.decimals} digits after the point"
            self.description += ", and no - before a zero" if strict else ""
        self._wrong_token = re.compile(f" (?!{token} |$)")

    def parsed(self, tokens: Sequence[str]) -> list[Any] | None:
        """The values of the tokens. None if one has the wrong form."""
        is_wrong = tokens and self._wrong_token.search(f" {' '.join(tokens)} ")
        return None if is_wrong else list(map(self._kind, tokens))


class Lines:
    """A reader of an input's lines. Blank ones are skipped, except where text is read."""

    def __init__(self, data: bytes, has_text: bool) -> None:
        lines = enumerate(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace"), 1)
        self._lines = lines if has_text else (each for each in lines if not each[1].isspace())
        self._ahead: deque[tuple[int, str]] = deque()
        self._number, self._text = 0, ""

    def ahead(self, count: int) -> list[str]:
        """The next `count` lines, without consuming them."""
        self._ahead += islice(self._lines, max(0, count - len(self._ahead)))
        return [text for _, text in islice(self._ahead, count)]

    def skip(self, count: int) -> None:
        if count == len(self._ahead) > 0:  # As after each block of rows that is read in bulk.
            self._number, self._text = self._ahead[-1]
            self._ahead.clear()
            return
        for _ in range(count):
            self._number, self._text = self._ahead.popleft()

    def peek(self) -> list[str]:
        """The first tokens of the next line that is not blank."""
        while (ahead := self.ahead(1)) and ahead[0].isspace():
            self._ahead.popleft()
        return next(_pieces(ahead[0]), "").split() if ahead else []

    def text(self) -> str:
        """Read the next line, whole. At the end of the input it is empty."""
        end = self._number + 1, ""
        self._number, self._text = self._ahead.popleft() if self._ahead else next(self._lines, end)
        return self._text[:-1] if self._text.endswith("\n") else self._text

    def tokens(self) -> Iterator[str]:
        """Read the next line that is not blank. A long one is split a piece at a time."""
        end = self._number + 1, ""
        self._text = " "
        while self._text.isspace():
            line = self._ahead.popleft() if self._ahead else next(self._lines, end)
            self._number, self._text = line
        return (token for piece in _pieces(self._text) for token in piece.split())

    def error(self, token: int, message: str) -> InputError:
        """An InputError that points at one token of the line that was read last."""
        found = next(islice(re.finditer(r"\S+", self._text), token, None), None)
        column = found.start() if found else len(self._text.rstrip())
        return InputError(f"{self._number}:{column + 1}: {message}")


def _pieces(text: str) -> Iterator[str]:
    return iter([text]) if len(text) < 65536 else (each[0] for each in _PIECE.finditer(text))
