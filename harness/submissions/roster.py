"""Sorting the files of a class into submissions, in the layouts that teachers really have."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from harness.archives import Member, archive_members, file_member, folder_members, is_archive
from harness.errors import AmbiguousError, NothingToRunError, UnusableError
from harness.execution.compile.entry_point import (
    ANY_PROGRAM,
    Asked,
    choose_program,
    entry_points,
    has_a_program,
    is_one_program,
    read_project,
)
from harness.execution.compile.files import is_source, listed_names
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.problems.solutions import FOLDER_RULES
from harness.submissions import canvas, course_systems
from harness.submissions.course_systems import Course, Owner, owner_of
from harness.submissions.grades import Student
from harness.submissions.overrides import Override
from harness.submissions.problem_names import are_named_for_different_problems, problem_named
from harness.submissions.sections import without_sections

_NOT_A_STUDENT = re.compile(r"(readme|license)(\.(md|txt))?", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    student: Student
    members: tuple[Member, ...]
    language: Language | None = None
    """The language that overrides the files' extensions, from --language."""
    system: str | None = None
    """The course system that named this submission's files."""
    remark: str | None = None
    chosen: Source | str | None = None
    """The program, or the reason why there is none, if that is already decided."""
    is_missing: bool = False
    """True if the student handed in other problems, and not this one."""
    overrides: tuple[Override, ...] = ()

    def override_for(self, problem: str) -> Override | None:
        """The teacher's override for one problem, or None.

        The empty name means the whole submission.
        """
        return next((each for each in self.overrides if each.problem == problem), None)

    def program(self, asked: Asked = ANY_PROGRAM) -> Source:
        """The program to grade, or the file that defines what a function task calls.

        Raises NothingToRunError with the reason if there is none.
        """
        if isinstance(self.chosen, str):
            raise NothingToRunError(self.chosen)
        return self.chosen or choose_program(self.members, self.language, asked)


def gather(
    paths: Sequence[Path], encoding: str | None = None, course: Course | None = None
) -> list[Submission]:
    """The submissions among files, folders and archives."""
    paths, course = list(dict.fromkeys(paths)), course or Course()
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
        if path.is_file() and (not is_zip or _has_owner(name)):
            loose.append(replace(file_member(path, name), encoding=encoding))
        elif owner_of(name):
            inside = [replace(member, parts=(name, *member.parts)) for member in members]
            loose += inside or [Member((name, ""), 0, None)]
        else:
            is_wrapped = is_zip or any(course_systems.is_download(m.parts[0]) for m in members)
            members = list(course_systems.without_slug(_name(path), members))
            members = _unwrapped(members) if is_wrapped else members
            bundles[name] = without_sections(members, course)
    unbundled = _unbundled(bundles, course, several=len(paths) > 1)
    found = [*_class_of(loose, course, by_user=True), *unbundled]
    if len(found) == len(paths) == 1 and bundles:
        _refuse_a_nested_class(paths[0], found[0], course)
    return found


def _refuse_a_nested_class(path: Path, only: Submission, course: Course) -> None:
    """Raise AmbiguousError for a lone "student" whose subfolders each hold a program: it may be a
    class.
    """
    sources = [member for member in only.members if is_source(member.name)]
    inner = [only.student.name]
    while len({member.parts[0] for member in sources}) == 1 and sources[0].parts[1:]:
        inner.append(sources[0].parts[0])
        sources = [member.below() for member in sources]
    if only.system or not all(member.parts[1:] for member in sources):
        return
    tops = sorted({member.parts[0] for member in sources})
    with suppress(NothingToRunError):
        _, project = read_project(sources, None)
        programs = entry_points(project, list(project.languages))
        tops = sorted({name.partition("/")[0] for name in programs})
    people = [top for top in tops if not problem_named(course.problems, top)]
    if len(people) > 1 and not set(people) & {"src", "test", "tests"}:
        folder = shlex.quote(str(path.joinpath(*inner)))
        raise AmbiguousError(
            f"{path} holds one folder, with programs in {listed_names(people)}. If those are the "
            f"students, grade {folder} instead. If it is one student's work, name their program."
        )


def _unbundled(
    bundles: dict[str, list[Member]], course: Course, *, several: bool
) -> Iterator[Submission]:
    """The submissions in the named folders and zips. Each is a class, or else one student's work.

    It is one student's if it is one program, or if most of the others are.
    """
    classes = {name: _class_of(members, course) for name, members in bundles.items()}
    plain = [name for name, members in bundles.items() if not _has_owners(members)]
    single = {name for name in plain if several and _is_one_students(bundles[name], course)}
    are_students = len(single) >= sum(len(classes[name]) for name in classes.keys() - single)
    namesakes = Counter(each.student for found in classes.values() for each in found)
    for name, members in bundles.items():
        is_student = name in plain and (are_students or is_one_program(members, lone_file=False))
        if is_student or not classes[name]:
            yield Submission(Student(name), tuple(members))
            continue
        for each in classes[name]:
            prefix = f"{name}/" if namesakes[each.student] > 1 else ""
            yield replace(each, student=replace(each.student, name=prefix + each.student.name))


def _is_one_students(members: list[Member], course: Course) -> bool:
    """True for the files of one program, or for one source for each of several problems."""
    sources = [member.name for member in members if is_source(member.name)]
    is_one_for_each = bool(sources) and are_named_for_different_problems(course.problems, sources)
    return is_one_for_each or has_a_program(members)


def as_one_submission(paths: Sequence[Path], encoding: str | None) -> Submission:
    members = [member for path in paths for member in members_at(path, encoding)]
    return Submission(Student(_name(paths[0])), tuple(members))


def members_at(path: Path, encoding: str | None) -> list[Member]:
    try:
        if path.is_dir():
            members = list(filter(_may_be_work, folder_members(path)))
        elif not path.is_file():
            raise UnusableError(f"{path}: no such file or folder")
        elif is_archive(path.name) and not _has_owner(path.name):
            inside = archive_members(path, str(path), encoding=encoding)
            members = list(filter(_may_be_work, inside))
        else:
            members = [file_member(path, path.name)]
    except OSError as error:
        raise UnusableError(f"{path}: {error.strerror}") from error
    return [replace(member, encoding=encoding) for member in members]


def _may_be_work(member: Member) -> bool:
    """False for a hidden file that is no program. A student's name, such as .NET Ned, may look
    hidden.
    """
    top, *rest = member.parts
    is_a_person = (rest and (" " in top or top.endswith("~"))) or owner_of(top)
    return not member.is_hidden or member.is_archive or is_source(member.name) or bool(is_a_person)


def _class_of(members: list[Member], course: Course, by_user: bool = False) -> list[Submission]:
    known = course_systems.gradescope_students(members)
    files: dict[tuple[str, str | None], list[tuple[Owner, Member]]] = {}
    for owner, member in _owned(members, canvas.owners(members, course), by_user):
        files.setdefault((owner.student.name, owner.student.id), []).append((owner, member))
    systems = {each[0][0].system for each in files.values()}
    indexes = {(each.name, None) for each in members if course_systems.is_index(each, systems)}
    blackboard = {who[0]: each for who, each in files.items() if each[0][0].system == "blackboard"}
    known |= course_systems.blackboard_students(
        {k: [m for _, m in v] for k, v in blackboard.items()}
    )
    return [
        _last_attempt(known.get(who[0]) or owned[0][0].student, owned)
        for who, owned in files.items()
        if who not in indexes
    ]


def _last_attempt(student: Student, owned: list[tuple[Owner, Member]]) -> Submission:
    whens, system = {owner.when for owner, _ in owned}, owned[0][0].system or None
    if len({owner.student.late for owner, _ in owned}) > 1:
        # An attempt is late as a whole, so these files come from two downloads.
        student = max((owner for owner, _ in owned), key=lambda owner: owner.number).student
        kept = tuple(canvas.unnumbered([each for o, each in owned if o.student == student]))
        return Submission(student, kept, None, system, "The last of 2 attempts was graded.")
    if not (last := course_systems.last_attempts(whens)):
        unread = f"It is not clear which attempt is the last: {'; '.join(sorted(whens))}. Keep one."
        return Submission(student, (), system=system, chosen=unread)
    own = [member for owner, member in owned if owner.when in last]
    remark = f"The last of {len(whens)} attempts was graded." if last != whens else None
    kept = tuple(canvas.unnumbered(own) if system == "canvas" else own)
    return Submission(student, kept, None, system, remark)


def _owned(
    members: list[Member], from_canvas: dict[str, Owner], by_user: bool
) -> Iterator[tuple[Owner, Member]]:
    def plain(name: str) -> Owner:
        return Owner("", Student(name), "")

    for member in members:
        top, *rest = member.parts
        if owner := owner_of(top) or from_canvas.get(member.name):
            parts = (owner.file, *rest) if owner.file or not rest else tuple(rest)
            yield owner, replace(member, parts=parts)
        elif top in FOLDER_RULES and rest:  # A folder of examples, such as accepted/.
            if rest[0]:
                yield plain(f"{top}/{rest[0]}"), member.below(2 if rest[1:] else 1)
        elif rest:
            yield plain(top), member.below()
        elif by_user or not _NOT_A_STUDENT.fullmatch(top):
            yield plain(top), replace(member, parts=(Path(top).name,))


def _has_owner(name: str) -> bool:
    return bool(owner_of(name)) or canvas.fits(name)


def _has_owners(members: list[Member]) -> bool:
    return any(_has_owner(member.parts[0]) for member in members)


def _unwrapped(members: list[Member]) -> list[Member]:
    """The members of a zip, without the single top folder that wraps a whole class."""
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
