"""Whose files are whose, in the layouts that teachers really have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import Member, file_member, folder_members, zip_members
from harness.errors import UnusableError
from harness.execution.choosing import choose_program, has_a_program, is_one_program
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
    loose: list[Member] = []
    bundles: dict[str, list[Member]] = {}
    for path in paths:
        name = _name(path) if namesakes[_name(path)] == 1 else str(path)
        is_zip = path.suffix.lower() == ".zip"
        try:
            members = members_at(path)
        except UnusableError:
            if len(paths) == 1 or not path.is_file():
                raise
            members, is_zip = [], False  # One student's broken zip. Its row will say so.
        if path.is_file() and (not is_zip or _owner(name, canvas=True)):
            loose.append(file_member(path, name))
        elif _owner(name, canvas=False):
            inside = [replace(member, parts=(name, *member.parts)) for member in members]
            loose += inside or [Member((name, ""), 0, None)]
        else:
            bundles[name] = _unwrapped(members) if is_zip else members
    return [*_class_of(loose, named_by_user=True), *_unbundled(bundles, several=len(paths) > 1)]


def _unbundled(bundles: dict[str, list[Member]], *, several: bool) -> Iterator[Submission]:
    """Each folder or zip is a class, unless it is one program or most of its fellows are."""
    classes = {name: _class_of(members) for name, members in bundles.items()}
    plain = [name for name, members in bundles.items() if not _has_owners(members)]
    single = {name for name in plain if several and has_a_program(bundles[name])}
    are_students = len(single) >= sum(len(classes[name]) for name in classes.keys() - single)
    namesakes = Counter(each.student for found in classes.values() for each in found)
    for name, members in bundles.items():
        is_student = name in plain and (are_students or is_one_program(members, lone_file=False))
        if is_student or not classes[name]:
            yield Submission(Student(name), tuple(members))
            continue
        for each in classes[name]:
            prefix = f"{name}/" * (namesakes[each.student] > 1)
            yield replace(each, student=replace(each.student, name=prefix + each.student.name))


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
    fitting = [name for name in names if _owner(name, canvas=True)]
    # Canvas numbers each file, so hw_1_2024_ann.py beside hw_1_2024_bob.py is not its doing.
    is_a_scheme = (
        len(fitting) > 1 and len({re.sub(r"(_\d+_\d+)_.*", r"\1", name) for name in fitting}) == 1
    )
    return 0 < len(names) <= 2 * len(fitting) and not is_a_scheme


def _has_owners(members: list[Member]) -> bool:
    return any(_owner(member.parts[0], canvas=True) for member in members)


def _unwrapped(members: list[Member]) -> list[Member]:
    """A zip of a class's folder is that class."""
    kept = [member for member in members if not _NOT_A_STUDENT.fullmatch(member.name)]
    if len({member.parts[0] for member in kept}) != 1 or _has_owners(kept):
        return members
    inside = [member.below() for member in kept if any(member.parts[1:])]
    if not inside or (is_one_program(inside, lone_file=True) and not _has_owners(inside)):
        return members
    return _unwrapped(inside)


def _name(path: Path) -> str:
    return path.name if path.name not in ("", "..") else path.resolve().name
