"""The validator that checks inputs against a spec."""

import io
from collections.abc import Collection, Iterator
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
from harness.spec.coverage import unreached
from harness.spec.model import Spec, SpecError
from harness.spec.parsing import parse_spec
from harness.spec.reading import read_input
from harness.spec.sections import Sections, SubtaskText, split_sections
from harness.spec.standalone import standalone_validator
from harness.spec.tokens import InputError
from harness.spec.values import Values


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
    _last_sizes: dict[bytes, Sizes] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )
    """The sizes of the input that was read last, which a search asks for next."""

    @classmethod
    def load(cls, path: Path, program: Validator | None) -> "SpecValidator":
        text = plain_text(str(path), read_file(path, MIB)).decode(errors="replace")
        try:
            validator = cls(path.name, text, program)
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
        values, text = self.parsed(data, name, strict, is_compact=True)
        self.filter(text, name, executor)
        self._last_sizes.clear()
        [self._last_sizes[text]] = self.bounds.sizes_in(values)
        yield text, 1

    def accepts(self, data: bytes) -> bool:
        """True if an input meets the spec's own rules. The validator program is not asked."""
        try:
            self.parsed(data, "", is_compact=True)
        except InvalidInputError:
            return False
        return True

    def sizes_of(self, text: bytes) -> Sizes:
        if (known := self._last_sizes.get(text)) is not None:
            return known
        return self.bounds.sizes_in(self.parsed(text, "the input", is_compact=True)[0])[0]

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
        lacking = self._unreached(tests)
        yield from (f"an input with {each}" for each in lacking)
        for subtask, validator in self.of_subtasks.items():
            groups = (group for group in tests.groups if group.name == subtask.name)
            own = validator._unreached(next(groups, tests), _lines_of(self.spec))
            yield from (f"an input of the subtask {subtask.name} with {each}" for each in own)

    def _unreached(self, tests: TestGroup, other_lines: Collection[int] = ()) -> list[str]:
        def valid_inputs() -> Iterator[Values]:
            for case in tests.distinct_cases():
                with suppress(InvalidInputError):
                    yield self.parsed(case.input, case.name, is_compact=True)[0]

        bounds = unreached(self.spec, valid_inputs())
        own = (bound for bound in bounds if bound.rule.line not in other_lines)
        return [f"{bound} ({self.name}:{bound.rule.line})" for bound in own]


def _lines_of(spec: Spec) -> set[int]:
    return {rule.line for rule in spec.rules}
