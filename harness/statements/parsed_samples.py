"""A layout that fits the samples, and which rules the samples meet under it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from harness.spec.learning import character_ranges, tokens_by_name
from harness.spec.model import Call, SpecError, Word
from harness.spec.parsing import parse_spec, rules_for
from harness.spec.reading import read_input
from harness.spec.rules.rule import breaks
from harness.spec.tokens import InputError
from harness.statements.facts import NotUnderstoodError
from harness.statements.layout import Choice, Field, Layout, Loop, Row
from harness.statements.names import Names, View
from harness.statements.rules import folded, spelt
from harness.statements.terms import Term

_NUMBER = re.compile(r"(?:0|-?[1-9]\d*|-0(?=\.))(?:\.(\d{1,100}))?", re.ASCII)
MisfitError = (InputError, SpecError, NotUnderstoodError)
"""The exceptions that show that a layout is not that of the samples."""


class ParsedSamples:
    """The samples parsed under one layout, to test rules against. Raises a MisfitError if they
    differ.
    """

    def __init__(self, names: Names, inputs: Sequence[bytes], has_cases: bool) -> None:
        self.names, self._inputs = names, inputs
        names.strings |= {name for name, field in names.fields.items() if field.is_glued}
        self.layout_lines = list(_lines(names.layout, names, iter(names.fields)))
        match names.layout:
            case (Row((Field(count),)), Loop() as loop) if has_cases and loop.count == count:
                self.layout_lines[1] = self.layout_lines[1].replace("repeat", "cases", 1)
        self.tokens = tokens_by_name(self.layout_lines, inputs)
        """The tokens that the samples have for each name that is no count."""
        self.decimals: dict[str, int] = {}
        """The most digits after the point, for each name that has any in the samples."""
        for name, tokens in self.tokens.items():
            numbers = list(map(_NUMBER.fullmatch, tokens))
            if not all(numbers):
                names.strings.add(name)
            elif digits := max((len(each[1] or "") for each in numbers if each), default=0):
                self.decimals[name] = digits
        self.read_samples()

    def read_samples(self) -> None:
        """Read the samples again, once more names are known to be strings."""
        types = [f'chars({name}, "{self.observed_ranges(name)}")' for name in self.names.strings]
        types += [
            f"real({n}, {d})" for n, d in self.decimals.items() if n not in self.names.strings
        ]
        self.spec = parse_spec("", "\n".join([*self.layout_lines, "where", *types]))
        read = [read_input(self.spec, each) for each in self._inputs]
        self._values, self._breakers = [values for values, _ in read], dict[Call, int | None]()
        self.has_all_empty_lines = all(
            exact.rstrip().count(b"\n") >= given.rstrip().count(b"\n")
            and exact.count(b"\n\n") <= (given + b"\n").count(b"\n\n")
            for (_, exact), given in zip(read, self._inputs, strict=True)
        )
        """True if the layout has an empty line wherever the samples do."""

    def characters(self, name: str) -> set[str]:
        return set("".join(self.tokens.get(name, ())))

    def observed_ranges(self, name: str) -> str:
        return character_ranges(self.characters(name) or {"a"})

    def observed(self, name: str) -> list[Any]:
        """The values that a number has in the samples, or the lengths that a string has."""
        seen = [
            each for values in self._values for each in values.columns[name] if each is not None
        ]
        return [each if isinstance(each, int | Decimal) else len(each) for each in seen]

    def holds(self, *rules: Call) -> bool:
        try:
            return all(self.first_breaker(rule) is None for rule in rules)
        except SpecError:
            return False

    def first_breaker(self, rule: Call) -> int | None:
        """The number of the first sample that breaks a rule, or None. Raises SpecError."""
        if rule not in self._breakers:
            self._breakers[rule] = self._first_breaker(rule)
        return self._breakers[rule]

    def _first_breaker(self, rule: Call) -> int | None:
        match rule:
            case Call("real", (str(name), int(digits))):
                return None if self.decimals.get(name, 0) <= digits else 1
            case Call("chars", (name, Word(characters))):
                rule = Call("matches", (name, Word(f"[{re.escape(characters)}]+")))
        rules = rules_for(self.spec, folded(rule))
        broken = (n for n, values in enumerate(self._values, 1) if any(breaks(values, rules)))
        return next(broken, None)


def _lines(layout: Layout, names: Names, unused: Iterator[str]) -> Iterator[str]:
    """The layout as the lines of a spec. `unused` gives the name of each field in turn."""

    def item(each: Field | str) -> str:
        if isinstance(each, str):
            return f'"{each}"'
        if each.is_glued or not each.length:
            return next(unused)
        return f"{next(unused)}[{count(each.length, View(each.sentence, each.option))}]"

    def count(formula: str, view: View) -> str:
        return spelt(Term.of(formula, names, view).expr)

    def line(row: Row) -> str:
        return " ".join(map(item, row.items)) or '""'

    for part in layout:
        if isinstance(part, Loop):
            index = f" as {part.index}" if part.index else ""
            yield f"repeat {count(part.count, View(part.sentence))}{index}:"
            yield from (f"  {each}" for each in _lines(part.body, names, unused))
        elif isinstance(part, Choice):
            yield from ["either:", *(f"  {line(row)}" for row in part.rows)]
        else:
            yield line(part)
