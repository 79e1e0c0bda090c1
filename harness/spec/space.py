"""The inputs that a spec allows, taken as a whole: how large they get, and how many there are."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from harness.files import token_count
from harness.inputs.parts import InvalidInputError, Sizes
from harness.spec.bounds import MAX_CHARACTERS, MAX_VALUES
from harness.spec.model import names_in, written
from harness.spec.rules.single_values import Member
from harness.spec.validator import SpecValidator
from harness.spec.writing import as_text, rows_as_text

if TYPE_CHECKING:
    from harness.spec.model import Expr

_MOST_LISTED = 12


@dataclass(frozen=True)
class SpecSpace:
    validator: SpecValidator

    @property
    def size_bounds(self) -> Sizes:
        return self.validator.bounds.size_bounds

    @property
    def from_samples(self) -> list[str]:
        return list(map(self._range_tried, self.validator.spec.from_samples))

    def admits(self, text: bytes) -> bool:
        return self.validator.accepts(text)

    @property
    def has_cases(self) -> bool:
        return self.validator.spec.cases is not None

    def cases_in(self, text: bytes) -> list[bytes]:
        with suppress(InvalidInputError):
            if (block := self.validator.spec.cases) and text.split(None, 1)[:1] != [b"1"]:
                values = self.validator.parsed(text, "the input")[0]
                rows = rows_as_text(values, block.body, block.scope)
                inputs = [f"1\n{each}".encode() for each in rows]
                return inputs if all(map(self.admits, inputs)) else []
        return []

    def number_in(self, name: str, text: bytes) -> int | None:
        with suppress(InvalidInputError, KeyError):
            cells = self.validator.parsed(text, "the input", is_compact=True)[0].columns[name]
            return cells[0] if len(cells) == 1 and isinstance(cells[0], int) else None
        return None

    def sizes_of(self, text: bytes) -> Sizes:
        return self.validator.sizes_of(text)

    def short_of_bounds(self, sizes: Sizes, share: float) -> list[str]:
        return [
            name
            for name, bound in self.size_bounds.items()
            if sizes.get(name, 0) < share * min(bound, MAX_VALUES)
        ]

    def is_near_the_size_limit(self, text: bytes) -> bool:
        if len(text) < MAX_VALUES:
            return False
        return 2 * len(text) >= MAX_CHARACTERS or 2 * token_count(text) >= MAX_VALUES

    def has_at_most(self, count: int) -> bool:
        from harness.spec.enumeration import TooManyError  # Few searches come to ask.

        with suppress(TooManyError, ArithmeticError):
            return not list(islice(self._valid_inputs(), count, count + 1))
        return False

    def _valid_inputs(self) -> Iterator[bytes]:
        from harness.spec.enumeration import every_input

        for text in map(as_text, every_input(self.validator.bounds)):
            with suppress(InvalidInputError):
                self.validator.filter(text, "the input")
                yield text

    def _range_tried(self, expr: "Expr") -> str:
        bounds, [name] = self.validator.bounds, names_in(expr)
        sets = [rule.constants for rule in bounds.rules_on[name] if isinstance(rule, Member)]
        if expr == name and (sets or bounds.is_a_string(name)):
            items = list(map(str, sets[0] if sets else bounds.spec.variables[name].characters))
        else:
            low, high = (f"{each!s:.20}" for each in bounds.ranges[name])
            items = [low] if low == high else [f"{low} to {high}"]
        *others, last = items[:_MOST_LISTED]
        if more := items[_MOST_LISTED:]:
            others, last = [*others, last], f"{len(more)} others"
        listed = f"{', '.join(others)} and {last}" if others else last
        verb = "were" if others or " to " in last else "was"
        return f"only {listed} {verb} tried for {written(expr)}"
