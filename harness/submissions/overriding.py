"""Applying the teacher's overrides: whom each row means, and which program it names."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from harness.archives import Member
from harness.errors import NothingToRunError, UnusableError
from harness.execution.compile.entry_point import Asked, choose_program
from harness.execution.compile.file_names import ends_with
from harness.execution.compile.files import listed_names, read_submitted
from harness.execution.compile.languages import language_of
from harness.execution.compile.sources import Source
from harness.submissions.grades import Student
from harness.submissions.overrides import Override
from harness.submissions.roster import Submission, members_at
from harness.submissions.sheets import Sheet


def with_overrides(
    submissions: Sequence[Submission], overrides: Sequence[Override], sheet: Sheet | None
) -> list[Submission]:
    """The submissions, each with its overrides. Raises UnusableError for a row that fits no one.

    A student who is only in the sheet is added, with no files.
    """
    ids = {each.student.id for each in submissions}
    absent = [
        Submission(Student(name, id), (), system=sheet.system)
        for id, name in (sheet.names.items() if sheet else ())
        if sheet and id not in ids
    ]
    everyone = [*submissions, *absent]
    numbers: dict[str, list[int]] = {}
    for number, each in enumerate(everyone):
        in_sheet = sheet.names.get(each.student.id or "") if sheet else None
        for key in _keys_of(each.student, in_sheet):
            numbers.setdefault(key, []).append(number)
    for override in overrides:
        number = _only(override, numbers.get(_key(override.student), []), everyone)
        own = everyone[number]
        if earlier := own.override_for(override.problem):
            raise UnusableError(f"{override.place} is for the same work as {earlier.place}")
        everyone[number] = replace(own, overrides=(*own.overrides, override))
    return [each for n, each in enumerate(everyone) if n < len(submissions) or each.overrides]


def _keys_of(student: Student, in_sheet: str | None) -> set[str]:
    ways = student.name, student.id, f"{student.name} ({student.id})", in_sheet
    return set(map(_key, filter(None, ways)))


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _only(override: Override, numbers: list[int], everyone: list[Submission]) -> int:
    if len(numbers) > 1:
        ids = ", ".join(str(everyone[number].student.id) for number in numbers)
        raise UnusableError(f"{override.place}: several are {override.student}; give an id: {ids}")
    if not numbers:
        names = listed_names([each.student.name for each in everyone])
        raise UnusableError(
            f"{override.place}: no student is called {override.student or 'that'}. Write a name or "
            f"an id as grades.csv has it, such as {names}"
        )
    return numbers[0]


def chosen_by_the_teacher(submission: Submission, problem: str, asked: Asked) -> Source | None:
    """The program that an override names: one that was handed in, or else a late resubmission.

    None if no override names a file. Raises UnusableError if it cannot be found or run.
    """
    if not (override := submission.override_for(problem)) or not override.file:
        return None
    path, language = override.folder / override.file, submission.language
    try:
        members = read_submitted(submission.members).members
    except UnusableError:
        members = ()
    named = [each for each in members if ends_with(each.name, override.file)]
    try:
        if path.exists():
            late = members_at(path, None)
            own = [each for each in members if ends_with(override.file, each.name)]
            if not (named := [each for each in own + named if _is_same(each, late)]):
                _demand_no_namesake(override, members)
                return replace(choose_program(late, language, asked), doubt=None)
        if len(names := {each.name for each in named}) != 1:
            handed_in = listed_names(sorted(names or (each.name for each in members)))
            raise NothingToRunError(f"Give the path of one file. There is: {handed_in or 'none'}.")
        entry = _without_txt(named[0])
        others = [each for each in members if each.name not in (entry.name, *names)]
        source = choose_program([entry, *others], language, replace(asked, file=f"/{entry.name}"))
        if source.path != entry.name:
            raise NothingToRunError("It is in no supported language.")
    except NothingToRunError as reason:
        raise UnusableError(f"{override.place}: cannot grade {override.file}. {reason}") from None
    return replace(source, remark=None, doubt=None)


def _is_same(member: Member, on_disk: list[Member]) -> bool:
    return [each.read and each.read() for each in on_disk] == [member.read and member.read()]


def _demand_no_namesake(override: Override, handed_in: Sequence[Member]) -> None:
    if any(ends_with(each.name, str(override.file)) for each in handed_in):
        raise NothingToRunError(
            f"The student handed in a file of that name, and {override.folder} has another. "
            "Move the late one into a folder of its own, such as late/."
        )


def _without_txt(member: Member) -> Member:
    """A file such as a.py.txt under the name a.py. Any other file as it is."""
    *folders, name = member.parts
    if name.lower().endswith(".txt") and language_of(name[:-4]):
        return replace(member, parts=(*folders, name[:-4]))
    return member
