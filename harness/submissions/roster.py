"""Whose files are whose, in the layouts that teachers really have."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import Member, archive_members, file_member, folder_members, is_archive
from harness.errors import UnusableError
from harness.execution.compile.entry_point import (
    NothingToRunError,
    candidate_programs,
    has_a_program,
    is_one_program,
)
from harness.execution.compile.files import is_source
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.files import MIB
from harness.problems.solutions import FOLDER_RULES
from harness.submissions import course_systems
from harness.submissions.course_systems import Owner, owner_of
from harness.submissions.grades import Student

_CANVAS_COPY = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a file that is handed in again.
_NOT_A_STUDENT = re.compile(r"(readme|license)(\.(md|txt))?", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    student: Student
    members: tuple[Member, ...]
    language: Language | None = None
    """Overrides the extension."""
    system: str | None = None
    """The course system that named its files."""
    remark: str | None = None
    programs: tuple[Source, ...] | str | None = None
    """For one problem of several: the candidates, or why they are not known."""
    is_missing: bool = False
    """Whether the student handed in other problems, and not this one."""

    def candidates(self) -> list[Source]:
        """Raises NothingToRunError."""
        if self.is_missing or isinstance(self.programs, str):
            raise NothingToRunError(self.programs or "Nothing was handed in for this problem.")
        return list(self.programs or candidate_programs(self.members, self.language))


def gather(paths: Sequence[Path], encoding: str | None = None) -> list[Submission]:
    """The submissions among files, folders and archives."""
    paths = list(dict.fromkeys(paths))
    namesakes = Counter(_name(path) for path in paths)
    loose: list[Member] = []
    bundles: dict[str, list[Member]] = {}
    for path in paths:
        name = _name(path) if namesakes[_name(path)] == 1 else str(path)
        is_zip = is_archive(path.name)
        try:
            members = members_at(path, encoding)
        except UnusableError:
            if len(paths) == 1 or not path.is_file():
                raise
            members, is_zip = [], False  # One student's broken zip. Its row will say so.
        if path.is_file() and (not is_zip or owner_of(name, canvas=True)):
            loose.append(file_member(path, name))
        elif owner_of(name, canvas=False):
            inside = [replace(member, parts=(name, *member.parts)) for member in members]
            loose += inside or [Member((name, ""), 0, None)]
        else:
            is_wrapped = is_zip or any(course_systems.is_download(m.parts[0]) for m in members)
            members = list(course_systems.without_slug(_name(path), members))
            bundles[name] = _unwrapped(members) if is_wrapped else members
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


def as_one_submission(paths: Sequence[Path], encoding: str | None) -> Submission:
    members = [member for path in paths for member in members_at(path, encoding)]
    return Submission(Student(_name(paths[0])), tuple(members))


def members_at(path: Path, encoding: str | None) -> list[Member]:
    try:
        if path.is_dir():
            return list(filter(_may_be_work, folder_members(path)))
        if not path.is_file():
            raise UnusableError(f"{path}: no such file or folder")
        if is_archive(path.name) and not owner_of(path.name, canvas=True):
            return list(filter(_may_be_work, archive_members(path, str(path), encoding=encoding)))
        return [file_member(path, path.name)]
    except OSError as error:
        raise UnusableError(f"{path}: {error.strerror}") from error


def _may_be_work(member: Member) -> bool:
    """A name such as .NET Ned or bob~ looks hidden, but is a student's if it holds work."""
    top, *rest = member.parts
    is_a_person = (rest and (" " in top or top.endswith("~"))) or owner_of(top, canvas=False)
    return not member.is_hidden or member.is_archive or is_source(member.name) or bool(is_a_person)


def _class_of(members: list[Member], by_user: bool = False) -> list[Submission]:
    canvas, known = _is_canvas(members), course_systems.gradescope_students(members)
    files: dict[tuple[str, str | None], list[tuple[Owner, Member]]] = {}
    for owner, member in _owned(members, canvas, by_user):
        files.setdefault((owner.student.name, owner.student.id), []).append((owner, member))
    systems = {each[0][0].system for each in files.values()}
    indexes = {(each.name, None) for each in members if course_systems.is_index(each, systems)}
    blackboard = {who[0]: each for who, each in files.items() if each[0][0].system == "blackboard"}
    known |= course_systems.blackboard_students(
        {k: [m for _, m in v] for k, v in blackboard.items()}
    )
    submissions = []
    for who, owned in (each for each in files.items() if each[0] not in indexes):
        times = {owner.when for owner, _ in owned}
        last = None if None in times else max(filter(None, times))
        own = [member for owner, member in owned if last in (None, owner.when)]
        student = known.get(who[0]) or Student(*who, any(owner.student.late for owner, _ in owned))
        remark = (
            f"The last of {len(times)} attempts was graded." if last and len(times) > 1 else None
        )
        kept = tuple(_unnumbered(own) if canvas else own)
        submissions.append(Submission(student, kept, None, owned[0][0].system or None, remark))
    return submissions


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


def _owned(members: list[Member], canvas: bool, by_user: bool) -> Iterator[tuple[Owner, Member]]:
    def plain(name: str) -> Owner:
        return Owner("", Student(name), "", None)

    for member in members:
        top, *rest = member.parts
        if owner := owner_of(top, canvas=canvas and not rest):
            parts = (owner.file, *rest) if owner.file or not rest else tuple(rest)
            yield owner, replace(member, parts=parts)
        elif top in FOLDER_RULES and rest:  # A folder of examples, such as accepted/.
            if rest[0]:
                yield plain(f"{top}/{rest[0]}"), member.below(2 if rest[1:] else 1)
        elif rest:
            yield plain(top), member.below()
        elif by_user or not _NOT_A_STUDENT.fullmatch(top):
            yield plain(top), replace(member, parts=(Path(top).name,))


def _is_canvas(members: list[Member]) -> bool:
    """A teacher's own scheme, such as cs101_2026_1001_ann.py, can fit Canvas's pattern too."""
    loose = [member for member in members if len(member.parts) == 1]
    by_owner: dict[tuple[str, str | None], list[Member]] = {}
    numbers: Counter[str] = Counter()
    for member in loose:
        if owner := owner_of(member.name, canvas=True):
            system, student, file, _ = owner
            files = by_owner.setdefault((student.name, student.id), [])
            files.append(replace(member, parts=(file,)))
            numbers[member.name.removesuffix(file)[:-1].rpartition("_")[2]] += system == "canvas"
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
    return any(owner_of(member.parts[0], canvas=True) for member in members)


def _unwrapped(members: list[Member]) -> list[Member]:
    """A zip of a class's folder is that class."""
    kept = [member for member in members if not _NOT_A_STUDENT.fullmatch(member.name)]
    if len({member.parts[0] for member in kept}) != 1 or _has_owners(kept):
        return members
    inside = [member.below() for member in kept if any(member.parts[1:])]
    inside = list(course_systems.without_slug(kept[0].parts[0], inside))
    if not inside or (is_one_program(inside, lone_file=True) and not _has_owners(inside)):
        return members
    return _unwrapped(inside)


def _name(path: Path) -> str:
    return path.name if path.name not in ("", "..") else path.resolve().name
