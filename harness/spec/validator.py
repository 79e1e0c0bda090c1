"""The validator that checks inputs against a spec."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.files import MAX_INPUT_BYTES, MIB, plain_text, read_at_most, read_file
from harness.inputs.parts import InvalidInputError, Pieces, Sizes, Validator
from harness.judging.test_cases import TestGroup
from harness.spec.bounds import Bounds
from harness.spec.coverage import stated_bounds
from harness.spec.model import Spec, SpecError
from harness.spec.parsing import parse_spec
from harness.spec.reading import read_input
from harness.spec.rules.rule import breaks
from harness.spec.sections import Sections, SubtaskText, split_sections
from harness.spec.standalone import standalone_validator
from harness.spec.tokens import InputError
from harness.spec.values import Values

_MOST_KNOWN = 5000


@dataclass(frozen=True)
class SpecValidator:
    name: str
    text: str
    program: Validator | None = None
    """A validator program that must also accept each input, for what the spec cannot state."""

    more_rules: str = ""
    """Rules that hold beside those of `where`, such as those of --reference-limit."""
    is_narrowed: bool = False
    """True for a subtask, or under more rules, either of which may leave a family no input."""
    _known: dict[bytes, Sizes] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The sizes of the latest valid inputs, by the hash of their exact form."""
    _subtasks: dict[bytes, list[str]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )
    """The subtasks of each input that was asked about, by its hash."""

    @classmethod
    def load(cls, path: Path, program: Validator | None) -> "SpecValidator":
        text = plain_text(str(path), read_file(path, MIB)).decode(errors="replace")
        return cls.checked(path, text, program)

    @classmethod
    def checked(
        cls, path: Path | str, text: str, program: Validator | None = None
    ) -> "SpecValidator":
        """The validator for a spec's text. Raises UnusableError, with the place of a mistake."""
        try:
            validator = cls(Path(path).name, text, program)
            assert validator.bounds
            assert all(each.bounds for each in validator.of_subtasks.values())
            assert all(each.bounds for each in validator.of_families.values())
        except SpecError as error:
            place = ":".join(map(str, filter(None, [path, error.line, error.column])))
            raise UnusableError(f"{place}: {error}") from error
        return validator

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(parse_spec(self.name, f"{self._sections.shared}\n{self.more_rules}"))

    @cached_property
    def of_subtasks(self) -> "dict[SubtaskText, SpecValidator]":
        """For each subtask, the validator that also applies its rules."""
        subtasks = self._sections.subtasks
        return {each: replace(self, text=each.text, is_narrowed=True) for each in subtasks}

    @cached_property
    def of_families(self) -> "dict[str, SpecValidator]":
        """For each family's name, the validator that also applies its rules."""
        return {name: replace(self, text=text) for name, text in self._sections.families.items()}

    def with_rules(self, rules: str) -> "SpecValidator":
        return replace(self, more_rules=f"{self.more_rules}\n{rules}", is_narrowed=True)

    @cached_property
    def _sections(self) -> Sections:
        return split_sections(self.text)

    @property
    def spec(self) -> Spec:
        return self.bounds.spec

    @property
    def sources(self) -> list[Source]:
        groups = {subtask.name: each.spec for subtask, each in self.of_subtasks.items()}
        own = standalone_validator(self.spec, groups, self.text)
        return [own, *(self.program.sources if self.program else ())]

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        data = read_at_most(file, MAX_INPUT_BYTES, name)
        plain_text(name, data[:2])
        is_known = not strict and _hash(data) in self._known
        text = data if is_known else self._remembered(data, name, strict)[1]
        self.filter(text, name, executor)
        yield text, 1

    def accepts(self, data: bytes) -> bool:
        """True if an input meets the spec's own rules. The validator program is not asked."""
        try:
            self.parsed(data, "", is_compact=True)
        except InvalidInputError:
            return False
        return True

    def sizes_of(self, text: bytes) -> Sizes:
        if (known := self._known.get(_hash(text))) is not None:
            return known
        return self.bounds.sizes_in(self._remembered(text, "the input")[0])[0]

    def subtasks_of(self, data: bytes) -> list[str]:
        """The names of the subtasks that an input belongs to. It is read once for them all."""
        if (key := _hash(data)) not in self._subtasks:
            self._subtasks[key] = []
            with suppress(InvalidInputError):
                values, text = self._remembered(data, "the input")
                self.filter(text, "the input")
                self._subtasks[key] = [
                    subtask.name
                    for subtask, own in self.of_subtasks.items()
                    if own._narrowed(values, text)
                ]
        return self._subtasks[key]

    def _narrowed(self, values: Values, text: bytes) -> Values | None:
        """An input's values, as a spec with fewer rules has read them, for this spec.

        None if they break one of this spec's further rules.
        """
        spec, wider = self.spec, values.spec
        if (spec.variables, spec.scopes) != (wider.variables, wider.scopes):
            return self.parsed(text, "", is_compact=True)[0] if self.accepts(text) else None
        own = replace(values, spec=spec)
        return None if any(breaks(own, (e for e in spec.rules if e not in wider.rules))) else own

    def _remembered(self, data: bytes, name: str, strict: bool = False) -> tuple[Values, bytes]:
        values, text = self.parsed(data, name, strict, is_compact=True)
        if len(self._known) >= _MOST_KNOWN:
            self._known.clear()
        [self._known[_hash(text)]] = self.bounds.sizes_in(values)
        return values, text

    def parsed(
        self, data: bytes, name: str, strict: bool = False, is_compact: bool = False
    ) -> tuple[Values, bytes]:
        try:
            return read_input(self.spec, data, strict, is_compact)
        except InputError as error:
            raise InvalidInputError(f"{name}:{error}") from error

    def filter(self, text: bytes, name: str, executor: Executor = LAUNCHES) -> None:
        """Raise InvalidInputError if the validator program beside the spec rejects an input."""
        if self.program:
            list(self.program.read(io.BytesIO(text), name, executor=executor))

    def gaps(self, tests: TestGroup) -> Iterator[str]:
        """Descriptions of the bounds that no test reaches. A subtask's bound needs one of its own
        tests.
        """
        lacking, shared = {"": list(stated_bounds(self.spec))}, {e.line for e in self.spec.rules}
        validators = {subtask.name: own for subtask, own in self.of_subtasks.items()}
        for name, own in validators.items():
            lacking[name] = [e for e in stated_bounds(own.spec) if e.rule.line not in shared]
        for case in sorted(tests.distinct_cases(), key=lambda each: len(each.input)):
            if not any(lacking.values()):
                break
            with suppress(InvalidInputError):
                values, text = self.parsed(case.input, case.name, is_compact=True)
                for name in [each for each in lacking if lacking[each]]:
                    if read := validators[name]._narrowed(values, text) if name else values:
                        lacking[name] = [e for e in lacking[name] if not e.is_reached(read)]
        for name, bounds in lacking.items():
            kind = f"an input of the subtask {name}" if name else "an input"
            yield from (f"{kind} with {each} ({self.name}:{each.rule.line})" for each in bounds)


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
