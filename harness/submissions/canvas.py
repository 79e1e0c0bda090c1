"""Canvas's names for files: NAME[_LATE]_USER_ATTACHMENT_FILE.

They are so plain that a teacher's own may fit them. And a group's name may end in a number, as a
file's name may start with one, so some can be read in two ways.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from harness.archives import Member
from harness.errors import AmbiguousError, UnusableError
from harness.execution.compile.entry_point import USUAL_NAMES, is_one_program
from harness.execution.compile.file_names import stem_of
from harness.execution.compile.files import is_source
from harness.execution.compile.languages import language_named, language_of
from harness.execution.compile.sources import imported
from harness.files import MIB
from harness.submissions.course_systems import Course, Owner, is_same_name, owner_of
from harness.submissions.grades import Student
from harness.submissions.problem_names import are_named_for_different_problems

_REST = r"(?P<late>_(?i:LATE))?_(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html\Z))(?P<file>.+)"
_ANONYMOUS = re.compile(r"(?s)(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_\d+_(?P<file>.+)")
_PERSON, _GROUP = (
    re.compile(rf"(?s)(?P<name>.+?){_REST}"),
    re.compile(rf"(?s)(?P<name>.+?_\d+){_REST}"),
)
_LIKELY_GROUP = re.compile(r"_\d{1,2}_\d{3,}_(?!20\d\d_)(?:\d{3,}_|(?:text|link)\.html\Z)")
# From the eighth copy on, the number is a UUID.
_COPY = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def fits(name: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(name) or _PERSON.fullmatch(name))


def owners(members: list[Member], course: Course) -> dict[str, Owner]:
    """The owner of each file, by the file's name. Empty if the files are not a Canvas download."""
    loose = [member for member in members if len(member.parts) == 1]
    names = (each.name for each in loose if fits(each.name) and not owner_of(each.name))
    found = {name: _owner(name, course.enrolled) for name in names}
    is_enrolled = any(owner.student.id in course.enrolled for owner in found.values())
    return found if is_enrolled or _is_download(loose, found, course) else {}


def unnumbered(members: list[Member]) -> Iterator[Member]:
    """The members without the number that Canvas adds to a file handed in again, as in main-2.py.

    A number may also be part of a name. So it is dropped only where the plain name matters: for
    main.py, or where another source imports the file.
    """
    names = Counter(_COPY.sub("", member.name) for member in members)
    asked_for = _imported_by(members) if any(_COPY.search(m.name) for m in members) else set()
    for member in members:
        plain = _COPY.sub("", member.name)
        is_wanted = plain in asked_for or stem_of(plain).lower() in USUAL_NAMES
        is_a_copy = is_wanted and names[plain] == 1 and member.name not in asked_for
        yield replace(member, parts=tuple(plain.split("/"))) if is_a_copy else member


def _imported_by(members: list[Member]) -> set[str]:
    names: set[str] = set()
    for member in (each for each in members if is_source(each.name) and each.size < MIB):
        language = language_of(member.name) or language_named("cpp")  # A header may use another.
        with suppress(UnusableError):  # The student's row will say why.
            data = member.read() if member.read else b""
            names.update(imported(language, member.name, data))
            if language.dialect == "java":  # A class uses another without an import.
                names.update(f"{word}.java" for word in re.findall(r"\w+", data.decode("latin-1")))
    return names


def _owner(name: str, enrolled: Mapping[str, str]) -> Owner:
    found, group = _ANONYMOUS.fullmatch(name) or _PERSON.fullmatch(name), _GROUP.fullmatch(name)
    assert found
    if group and group["name"] == f"{found['name']}_{found['id']}":
        if enrolled:
            is_group = not is_same_name(found["name"], enrolled.get(found["id"], ""))
        else:
            is_group = bool(_LIKELY_GROUP.match(name, found.end("name")))
        found = group if is_group else found
    student = Student(found["name"], found["id"], bool(found["late"]))
    number = name[: found.start("file") - 1].rpartition("_")[2]
    return Owner("canvas", student, found["file"], number=int(number) if number.isdecimal() else 0)


def _is_download(loose: list[Member], found: dict[str, Owner], course: Course) -> bool:
    """True if the files are from Canvas, and not a teacher's own scheme such as
    cs101_2026_1_ann.py.
    """
    by_owner: dict[tuple[str, str | None], list[Member]] = {}
    numbers: Counter[int] = Counter()
    for member in (each for each in loose if each.name in found):
        _, student, file, _, number = found[member.name]
        by_owner.setdefault((student.name, student.id), []).append(replace(member, parts=(file,)))
        numbers[number] += 1
    # One name may fit by chance, but half will not. Canvas gives each file a number of its own.
    if not 0 < len(loose) <= 2 * len(found) or max(numbers.values()) > 1:
        return False
    ids = {id for _, id in by_owner}
    are_years = all(re.fullmatch(r"20[0-4]\d", id or "") for id in ids)
    is_in_doubt = len(by_owner) == 1 or len(ids) < len(by_owner) or (are_years and len(ids) < 4)
    if not is_in_doubt or all(_is_one_submission(*each) for each in by_owner.items()):
        return True
    if not course.problems:
        return False
    if all(_is_one_a_problem(files, course) for files in by_owner.values()):
        return True
    raise AmbiguousError(
        f"{' and '.join(sorted(found)[:2])} may be one student's files from Canvas, or two "
        "students'. Give Canvas's sheet as --gradebook, or put each student's files in a folder."
    )


def _is_one_a_problem(files: list[Member], course: Course) -> bool:
    sources = [each.name for each in files if is_source(each.name)]
    return are_named_for_different_problems(course.problems, sources)


def _is_one_submission(owner: tuple[str, str | None], members: list[Member]) -> bool:
    """True if the files are one program, with other files only if the owner's name is a
    person's.
    """
    sources = list(unnumbered([member for member in members if is_source(member.name)]))
    if len(members) == 1 or (len(sources) < len(members) and not owner[0].isalpha()):
        return len(members) == 1
    return is_one_program(sources, lone_file=True)
