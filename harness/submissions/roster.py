"""Whose files are whose, in the layouts that teachers really have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import Member, file_member, folder_members, zip_members
from harness.errors import UnusableError
from harness.execution.choosing import choose_program, is_one_program
from harness.execution.languages import Language
from harness.execution.sources import Source
from harness.problems.examples import FOLDER_RULES
from harness.submissions.grades import Student

_MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.+?)(?P<late>_(?i:LATE))?_(?P<id>\d+)_\d+_(?P<file>.+)"),
)
_CANVAS_COPY = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a file that is handed in again.
_NOT_A_STUDENT = re.compile(r"(readme|license)(\.(md|txt))?", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    student: Student
    members: tuple[Member, ...]
    language: Language | None = None
    """Overrides the extension."""

    def source(self) -> Source:
        """Raises NothingToRunError."""
        return choose_program(self.members, self.language)


def gather(paths: Sequence[Path]) -> list[Submission]:
    """The submissions among files, folders and zips."""
    paths = list(dict.fromkeys(paths))
    namesakes = Counter(_name(path) for path in paths)
    submissions, loose = [], []
    for path in paths:
        name = _name(path) if namesakes[_name(path)] == 1 else str(path)
        members, is_zip = members_at(path), path.suffix.lower() == ".zip"
        if path.is_file() and (not is_zip or _owner(name, canvas=True)):
            loose.append(file_member(path, name))
        elif _owner(name, canvas=False):
            loose += [replace(member, parts=(name, *member.parts)) for member in members]
        elif is_one_program(members, lone_file_counts=len(paths) > 1) and not _has_owners(members):
            submissions.append(Submission(Student(name), tuple(members)))
        elif found := _class_of(_unwrapped(members) if is_zip else members):
            submissions += found
        else:
            submissions.append(Submission(Student(name), ()))
    return [*_class_of(loose, named_by_user=True), *submissions]


def as_one_submission(paths: Sequence[Path]) -> Submission:
    members = [member for path in paths for member in members_at(path)]
    return Submission(Student(_name(paths[0])), tuple(members))


def members_at(path: Path) -> list[Member]:
    try:
        if path.is_dir():
            return folder_members(path)
        if not path.is_file():
            raise UnusableError(f"{path}: no such file or folder")
        if path.suffix.lower() == ".zip" and not _owner(path.name, canvas=True):
            return zip_members(path, str(path))
        return [file_member(path, path.name)]
    except OSError as error:
        raise UnusableError(f"{path}: {error.strerror}") from error


def _class_of(members: list[Member], named_by_user: bool = False) -> list[Submission]:
    canvas = _is_canvas(members)
    files: dict[tuple[str, str | None], list[Member]] = {}
    late = set()
    for student, member in _attributed(members, canvas, named_by_user):
        files.setdefault((student.name, student.id), []).append(member)
        if student.late:
            late.add((student.name, student.id))
    return [Submission(Student(*who, who in late), tuple(each)) for who, each in files.items()]


def _attributed(
    members: list[Member], canvas: bool, named_by_user: bool
) -> Iterator[tuple[Student, Member]]:
    for member in members:
        top, *rest = member.parts
        if owner := _owner(top, canvas=canvas and not rest):
            student, file = owner
            yield student, replace(member, parts=(file, *rest) if file or not rest else tuple(rest))
        elif top in FOLDER_RULES and rest:  # A folder of examples, such as accepted/.
            if rest[0]:
                yield Student(f"{top}/{rest[0]}"), member.below(2 if rest[1:] else 1)
        elif rest:
            yield Student(top), member.below()
        elif named_by_user or not _NOT_A_STUDENT.fullmatch(top):
            yield Student(top), replace(member, parts=(Path(top).name,))


def _owner(name: str, *, canvas: bool) -> tuple[Student, str] | None:
    """The student that a Moodle or Canvas name stands for, and the file's own name."""
    if found := _MOODLE.fullmatch(name):
        return Student(found["name"], found["id"]), found["file"] or ""
    for pattern in _CANVAS if canvas else ():
        if found := pattern.fullmatch(name):
            student = Student(found["name"], found["id"], bool(found["late"]))
            return student, _CANVAS_COPY.sub("", found["file"])
    return None


def _is_canvas(members: list[Member]) -> bool:
    """One name such as lab_2_3_final.cpp may fit Canvas's pattern by chance; half will not."""
    names = [member.parts[0] for member in members if len(member.parts) == 1]
    return 0 < len(names) <= 2 * sum(_owner(name, canvas=True) is not None for name in names)


def _has_owners(members: list[Member]) -> bool:
    return any(_owner(member.parts[0], canvas=True) for member in members)


def _unwrapped(members: list[Member]) -> list[Member]:
    """A zip of a class's folder is that class."""
    while len({member.parts[0] for member in members}) == 1 and not _has_owners(members):
        inside = [member.below() for member in members if any(member.parts[1:])]
        if not inside or (
            is_one_program(inside, lone_file_counts=True) and not _has_owners(inside)
        ):
            break
        members = inside
    return members


def _name(path: Path) -> str:
    return path.name if path.name not in ("", "..") else path.resolve().name
