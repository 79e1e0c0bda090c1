"""Whose files are whose, in the layouts that teachers really have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import Member, archive_members, file_member, folder_members
from harness.errors import UnusableError
from harness.execution.compile.entry_point import candidate_programs, has_a_program, is_one_program
from harness.execution.compile.files import is_source
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.files import MIB
from harness.problems.solutions import FOLDER_RULES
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

    def candidates(self) -> list[Source]:
        """Raises NothingToRunError."""
        return candidate_programs(self.members, self.language)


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
    return [*_class_of(loose, by_user=True), *_unbundled(bundles, several=len(paths) > 1)]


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
            return list(filter(_may_be_work, folder_members(path)))
        if not path.is_file():
            raise UnusableError(f"{path}: no such file or folder")
        if path.suffix.lower() == ".zip" and not _owner(path.name, canvas=True):
            return list(filter(_may_be_work, archive_members(path, str(path))))
        return [file_member(path, path.name)]
    except OSError as error:
        raise UnusableError(f"{path}: {error.strerror}") from error


def _may_be_work(member: Member) -> bool:
    """A name such as .NET Ned or bob~ looks hidden, but is a student's if it holds work."""
    top, *rest = member.parts
    is_a_person = (rest and (" " in top or top.endswith("~"))) or _MOODLE.fullmatch(top)
    return not member.is_hidden or member.is_archive or is_source(member.name) or bool(is_a_person)


def _class_of(members: list[Member], by_user: bool = False) -> list[Submission]:
    canvas = _is_canvas(members)
    files: dict[tuple[str, str | None], list[Member]] = {}
    late = set()
    for student, member in _owned(members, canvas, by_user):
        files.setdefault((student.name, student.id), []).append(member)
        if student.late:
            late.add((student.name, student.id))
    files = {who: list(_unnumbered(each)) for who, each in files.items()} if canvas else files
    return [Submission(Student(*who, who in late), tuple(each)) for who, each in files.items()]


def _unnumbered(members: list[Member]) -> Iterator[Member]:
    """Canvas numbers a file that is handed in again. A name that a source asks for is kept."""
    names = Counter(_CANVAS_COPY.sub("", member.name) for member in members)
    readable = (each.read for each in members if is_source(each.name) and each.size < MIB)
    is_numbered = any(_CANVAS_COPY.search(member.name) for member in members)
    try:
        text = b"".join(read() for read in readable if read) if is_numbered else b""
    except UnusableError:
        text = b""  # The student's row will say why.
    for member in members:
        plain = _CANVAS_COPY.sub("", member.name)
        stem = re.escape(Path(member.name).stem.encode())
        is_kept = names[plain] > 1 or re.search(rb"[\"'/]%s[.'\"]" % stem, text)
        yield member if is_kept else replace(member, parts=tuple(plain.split("/")))


def _owned(members: list[Member], canvas: bool, by_user: bool) -> Iterator[tuple[Student, Member]]:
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
        elif by_user or not _NOT_A_STUDENT.fullmatch(top):
            yield Student(top), replace(member, parts=(Path(top).name,))


def _owner(name: str, *, canvas: bool) -> tuple[Student, str] | None:
    """The student that a Moodle or Canvas name stands for, and the file's own name."""
    if found := _MOODLE.fullmatch(name):
        return Student(found["name"], found["id"]), found["file"] or ""
    for pattern in _CANVAS if canvas else ():
        if found := pattern.fullmatch(name):
            student = Student(found["name"], found["id"], bool(found["late"]))
            return student, found["file"]
    return None


def _is_canvas(members: list[Member]) -> bool:
    """A teacher's own scheme, such as cs101_2026_1001_ann.py, can fit Canvas's pattern too."""
    loose = [member for member in members if len(member.parts) == 1]
    by_owner: dict[tuple[str, str | None], list[Member]] = {}
    numbers: Counter[str] = Counter()
    for member in loose:
        if owner := _owner(member.name, canvas=True):
            student, file = owner
            files = by_owner.setdefault((student.name, student.id), [])
            files.append(replace(member, parts=(file,)))
            number = member.name.removesuffix(file).split("_")[-2]
            numbers[number] += not _MOODLE.fullmatch(member.name)
    # One name may fit by chance, but half will not. Canvas gives each file a number of its own.
    if not 0 < len(loose) <= 2 * sum(map(len, by_owner.values())) or max(numbers.values()) > 1:
        return False
    ids = {id for _, id in by_owner}
    are_years = all(re.fullmatch(r"20[0-4]\d", id or "") for id in ids)
    is_in_doubt = len(by_owner) == 1 or len(ids) < len(by_owner) or (are_years and len(ids) < 4)
    return not is_in_doubt or all(_is_one_submission(*each) for each in by_owner.items())


def _is_one_submission(owner: tuple[str, str | None], members: list[Member]) -> bool:
    """One program, with other files only if the owner's name looks like a person's."""
    sources = list(_unnumbered([member for member in members if is_source(member.name)]))
    if len(members) == 1 or (len(sources) < len(members) and not owner[0].isalpha()):
        return len(members) == 1
    return is_one_program(sources, lone_file=True)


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
