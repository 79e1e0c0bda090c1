"""The files with which a problem starts: from nothing, from a statement, or from its samples."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from harness.errors import UnusableError
from harness.files import read_text_file
from harness.problems.jury_file import JURY_FILE, template_for
from harness.problems.location import Location
from harness.problems.part_names import SPEC_FILE, settings_among, spec_among, statements_among
from harness.problems.samples import given_tests
from harness.problems.settings import SETTINGS_FILE, Settings, note_on_limits, usable_limits
from harness.spec.learning import learnt_spec
from harness.spec.model import SpecError
from harness.spec.validator import SpecValidator
from harness.statements.sections import Sample
from harness.statements.statement import Statement

CHECKER_TEMPLATE, INTERACTOR_TEMPLATE = "checker.py.template", "interactor.py.template"
JURY_TEMPLATE = f"{JURY_FILE}.template"

Files = dict[str, bytes]
"""File contents by their paths in the problem's folder."""

_TEMPLATES = Path(__file__).with_name("templates")
_SAMPLE_FOLDER, _LONGEST_NAME = "sample", 40
_ONLY_SAMPLES = "The input meets the statement's constraints."


@dataclass(frozen=True)
class NewProblem:
    """What `init` knows of a problem, before it has looked at the folder."""

    settings: Settings = Settings()
    spec: str = ""
    samples: Sequence[Sample] = ()
    statement: Statement | None = None
    notes: Sequence[str] = field(default_factory=list)

    @classmethod
    def from_statement(cls, statement: Statement) -> "NewProblem":
        facts = statement.facts
        limits, notes = usable_limits(facts.seconds, facts.mebibytes)
        if missing := statement.missing_limits:
            notes = [*notes, note_on_limits(statement.name, missing)]
        settings = replace(
            limits,
            input_file=facts.input_file,
            output_file=facts.output_file,
            several_answers=facts.has_several_answers and not facts.is_interactive,
        )
        samples = () if facts.is_interactive else statement.samples
        return cls(settings, statement.draft.text, samples, statement, notes)

    @classmethod
    def from_samples(
        cls, settings: Settings, samples: Sequence[Sample], notes: Sequence[str]
    ) -> "NewProblem":
        learnt = learnt_spec((each.input for each in samples), relaxed=True)
        spec = f'{learnt}  assume "{_ONLY_SAMPLES}"\n' if learnt else ""
        return cls(settings, spec, samples, notes=notes)

    def files_for(self, folder: Path) -> Files:
        """The files that start this problem in a folder, which may hold some of it already.

        Raises UnusableError if the folder holds another problem.
        """
        stored = []
        if folder.is_dir():
            location = Location(folder)
            stored = [Sample(case.input, case.answer) for case in given_tests(location)]
            if sign := self._sign_of_another_problem(location, stored):
                raise UnusableError(
                    f"{folder.resolve()} holds another problem: {sign}. Nothing is written. "
                    "Name a new folder for this one."
                )
        files = {
            SETTINGS_FILE: _settings_text(self.settings).encode(),
            SPEC_FILE: self.spec.encode() or (_TEMPLATES / SPEC_FILE).read_bytes(),
        }
        if self.statement:
            files[f"statement{self.statement.format}"] = self.statement.text.encode()
        with suppress(SpecError):  # Until there is a spec, a function has no parameters.
            files[JURY_TEMPLATE] = template_for(SpecValidator(SPEC_FILE, self.spec).spec).encode()
        if self.statement and self.settings.several_answers:
            files |= checker_template()
        if self.statement and self.statement.facts.is_interactive:
            files[INTERACTOR_TEMPLATE] = (_TEMPLATES / INTERACTOR_TEMPLATE).read_bytes()
        known = {tuple(each.input.split()) for each in stored}
        new = (each for each in self.samples if tuple(each.input.split()) not in known)
        for sample, name in zip(new, _free_names(folder / _SAMPLE_FOLDER), strict=False):
            # The answer comes first, so that an input never lies there without it.
            files[f"{_SAMPLE_FOLDER}/{name}.ans"] = sample.answer
            files[f"{_SAMPLE_FOLDER}/{name}.in"] = sample.input
        return files

    def _sign_of_another_problem(self, location: Location, stored: list[Sample]) -> str | None:
        """A phrase on what in the folder does not belong to this problem, or None."""
        if not (self.samples or self.statement):
            return None
        own = _tokens(self.samples)
        if paths := statements_among(location.files):
            there = Statement.load(paths[0])
            is_same = bool(self.statement and self.statement.text == there.text)
            if is_same or (own and own == _tokens(there.samples)):
                return None
            return f"{paths[0].name} is another statement"
        if (spec := spec_among(location.files)) and _rejects_all(_text_of(spec), self.samples):
            return f"{spec.name} rejects the new samples"
        if not stored or own & _tokens(stored):
            return None
        has_the_same_input = {given for given, _ in own} & {given for given, _ in _tokens(stored)}
        was_started = settings_among(location.files)
        if was_started or has_the_same_input or _rejects_all(self.spec, stored):
            return "its tests are not this problem's samples"
        return None


def folder_name(title: str) -> str:
    """A safe folder name, made of the letters and digits of a problem's title."""
    words = re.findall(r"[^\W_]+", title.lower())
    return "-".join(words)[:_LONGEST_NAME].strip("-") or "problem"


def checker_template() -> Files:
    return {CHECKER_TEMPLATE: (_TEMPLATES / CHECKER_TEMPLATE).read_bytes()}


def _settings_text(settings: Settings) -> str:
    """The template settings file, in which each chosen setting replaces its commented-out line."""
    text = (_TEMPLATES / SETTINGS_FILE).read_text()
    for name, value in settings.chosen.items():
        if value:
            key = name.replace("_", "-")
            shown = f"{value:g}" if isinstance(value, float) else json.dumps(value)
            text = re.sub(rf"(?m)^# {key} = \S+", f"{key} = {shown}".replace("\\", r"\\"), text)
    return text


def _free_names(folder: Path) -> Iterator[int]:
    """The numbers from 1 that occur in no file name in the folder, and so can name new samples."""
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    taken = {int(number) for name in names for number in re.findall(r"[0-9]{1,9}", name)}
    return (number for number in count(1) if number not in taken)


def _tokens(samples: Sequence[Sample]) -> set[tuple[tuple[bytes, ...], tuple[bytes, ...]]]:
    return {(tuple(each.input.split()), tuple(each.answer.split())) for each in samples}


def _text_of(path: Path) -> str:
    return read_text_file(path).decode(errors="replace")


def _rejects_all(spec: str, samples: Sequence[Sample]) -> bool:
    """True if the spec accepts none of the samples.

    A spec that was learnt from samples is exempt.
    """
    try:
        validator = SpecValidator(SPEC_FILE, spec)
        if not samples or validator.spec.from_samples:
            return False
    except SpecError:
        return False  # The command that uses the spec will say where it is wrong.
    return not any(validator.accepts(each.input) for each in samples)
