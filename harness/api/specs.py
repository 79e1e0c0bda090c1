"""The input spec, for a user's own programs and tests."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import UnusableError
from harness.spec.by_name import by_name
from harness.spec.generator import SpecGenerator
from harness.spec.validator import SpecValidator

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Spec:
    """The format and the constraints of a problem's input."""

    _validator: SpecValidator

    @classmethod
    def parse(cls, text: str) -> "Spec":
        """The spec with this text. Raises UnusableError, with the line and the column."""
        return cls(SpecValidator.checked("spec", text.removeprefix("\ufeff")))

    @classmethod
    def from_statement(cls, statement: str | os.PathLike[str]) -> "Spec":
        """The draft from a statement: its text as HTML, Markdown, LaTeX or plain text, or its path.

        Check `assumptions` before you trust its inputs. Raises UnusableError if none can be read.
        """
        from harness.statements.statement import Statement  # Slow to import.

        is_text = isinstance(statement, str)
        read = (
            Statement("", str(statement).encode()) if is_text else Statement.load(Path(statement))
        )
        if read.draft.failure:
            raise UnusableError(
                f"The statement's constraints cannot be used: {read.draft.failure}."
            )
        return cls.parse(read.draft.text)

    @property
    def text(self) -> str:
        return self._validator.text

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The sentences that a valid input must also meet, and that nothing here checks."""
        return self._validator.spec.assumptions

    def validate(self, text: str | bytes, *, strict: bool = False) -> dict[str, Any]:
        """The values of a valid input, by name. Raises InvalidInput, with the line and the column.

        `strict` demands the exact form of a judge's test, to the last line end.
        """
        data = text.encode() if isinstance(text, str) else text
        return by_name(self._validator.parsed(data, "input", strict)[0])

    def generate(self, seed: int, *, largest: bool = False, family: str | None = None) -> str:
        """A valid input: a small one, or with `largest` one at the bounds. A seed repeats it."""
        generator = SpecGenerator(self._validator)
        generator = generator.of_family(family) if family else generator
        chunks = generator.largest_input(seed).chunks if largest else generator.input(seed)
        return b"".join(chunks).decode()

    def strategy(self, max_size: int = 20) -> "SearchStrategy[dict[str, Any]]":
        """A Hypothesis strategy for the values of valid inputs, by name, which shrinks.

        No count or length is more than `max_size` above the least that the spec allows.
        """
        from harness.spec.strategy import values_by_name

        return values_by_name(self._validator.bounds, max_size)
