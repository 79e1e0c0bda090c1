"""Choosing the program to grade among the files that one person handed in.

Nothing is run, so a brute force cannot win by passing. docs/grading.md has the rules as a table.
"""

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from harness.archives import Member
from harness.errors import NothingToRunError, UnusableError
from harness.execution.compile.file_names import (
    ends_with,
    is_test,
    is_test_or_aid,
    name_key,
    stem_of,
)
from harness.execution.compile.files import (
    SubmittedFiles,
    is_source,
    listed_names,
    read_submitted,
    why_no_source,
)
from harness.execution.compile.languages import Language
from harness.execution.compile.other_files import (
    data_files_of,
    files_out_of_reach,
    unread_programs,
)
from harness.execution.compile.project import Project, reads_standard_input
from harness.execution.compile.sources import Doubt, Source

USUAL_NAMES = ("main", "solution", "sol", "solve")


@dataclass(frozen=True)
class Asked:
    """What students were asked to hand in, as far as the problem says."""

    called: Collection[str] = ()
    """The names by which a driver may call a submission, if it is to be functions or classes."""
    file: str | None = None
    """The file's name, or the end of its path, from --submission-file."""
    problem: str = ""
    """The problem's name, after which a file may be named."""


ANY_PROGRAM = Asked()


def choose_program(
    members: Sequence[Member], language: Language | None = None, asked: Asked = ANY_PROGRAM
) -> Source:
    """The program that its author means as the solution. Raises NothingToRunError."""
    submitted, project = read_project(members, language)
    holders = files_defining(project, asked.called)
    candidates = holders or entry_points(project, list(project.languages))
    if source := choose_as_asked(submitted, project, asked, candidates):
        return source
    key = name_key(asked.problem)
    named = [name for name in candidates if key and name_key(stem_of(name)) == key]
    if len(candidates) > 1 and (source := _choose_by_name(submitted, project, named, candidates)):
        return source
    if holders:
        return choose_functions(submitted, project, holders, asked.called)
    return choose_among(submitted, project, list(project.languages))


def choose_as_asked(
    submitted: SubmittedFiles, project: Project, asked: Asked, candidates: list[str]
) -> Source | None:
    """The program in the file that --submission-file names, or None."""
    named = [name for name in project.languages if asked.file and ends_with(name, asked.file)]
    return _choose_by_name(submitted, project, _without_copies(project, named), candidates)


def _choose_by_name(
    submitted: SubmittedFiles, project: Project, named: list[str], candidates: list[str]
) -> Source | None:
    """The program in the one file that has the name that was asked for, or None.

    Of several, the one under src/main/ counts, since Maven and Gradle build no other. A program
    with quite another name is most likely another exercise.
    """
    built = [name for name in named if "/src/main/" in f"/{name}"] or named
    if len(built) != 1:
        return None
    [entry] = built

    others = [name for name in dict.fromkeys([*named, *candidates]) if name != entry]
    source = project.source_of(entry, leaving_out=others)
    linked = project.needed_by([entry])
    rivals = [n for n in others if n not in linked and project.files[n] != project.files[entry]]
    rivals += unread_programs(source, submitted)
    key = name_key(stem_of(entry))
    namesakes = [name for name in rivals if key in name_key(posixpath.basename(name))]
    source = _as_handed_in(source, submitted, namesakes)
    return replace(source, doubt=source.doubt or _doubt_from(rivals, is_slight=True))


def _doubt_from(others: list[str], is_slight: bool = False) -> Doubt | None:
    rivals = [name for name in others if not is_test_or_aid(name)]
    return Doubt(f"the answer may be in {listed_names(rivals)}", is_slight) if rivals else None


def _as_handed_in(source: Source, submitted: SubmittedFiles, others: list[str]) -> Source:
    """The source with its data files, and with a remark that names the `others`
    that were not graded.
    """
    remarks = [submitted.remark] if submitted.remark else []
    if others:
        remarks.append(f"{source.path} was graded, and not {listed_names(others)}.")
    doubt = _doubt_from(others)
    if not doubt and (unreached := files_out_of_reach(source, submitted)):
        doubt = Doubt(f"it cannot open {listed_names(unreached)} by a path with .. here")
    data_files = data_files_of(source, submitted)
    return replace(source, remark=" ".join(remarks) or None, doubt=doubt, data_files=data_files)


def read_project(
    members: Sequence[Member], language: Language | None
) -> tuple[SubmittedFiles, Project]:
    """Read one person's files. Raises NothingToRunError if there is no source among them."""
    try:
        submitted = read_submitted(members)
    except UnusableError as error:
        raise NothingToRunError(str(error)) from error
    project = Project(submitted.files, language)
    if not project.languages:
        raise NothingToRunError(why_no_source(submitted.members))
    return submitted, project


def choose_among(
    submitted: SubmittedFiles, project: Project, names: list[str], leaving_out: Collection[str] = ()
) -> Source:
    """The solution among some of a project's files, with a remark that names the other programs.

    Raises NothingToRunError.
    """
    if not any(project.files[name].strip() for name in names):
        raise NothingToRunError(f"{names[0]} is empty.")
    candidates = entry_points(project, names)
    entry = _evident_solution(project, candidates)
    others = [name for name in candidates if name != entry]
    # An editor's own "Hello, World" is often named main.
    if not entry or (not project.reads_input(entry) and any(map(project.reads_input, others))):
        raise _unclear(candidates)
    if foreign := project.foreign_units_of(entry):
        raise NothingToRunError(
            f"{entry} needs {listed_names(foreign)}, in another language. C and C++ are not linked."
        )
    source = project.source_of(entry, leaving_out)
    return _as_handed_in(source, submitted, [*others, *unread_programs(source, submitted)])


def files_defining(project: Project, called: Collection[str]) -> list[str]:
    """The files that define a called name. Tests and aids count only if there is no other."""
    if not called:
        return []
    holders = [n for n in project.languages if not project.definitions_in(n).isdisjoint(called)]
    return _without_copies(project, [n for n in holders if not is_test_or_aid(n)] or holders)


def choose_functions(
    submitted: SubmittedFiles,
    project: Project,
    holders: list[str],
    called: Collection[str],
    leaving_out: Collection[str] = (),
) -> Source:
    """The submission to a driver, among the files that define what it calls.

    Several such files are one submission only if they are linked together, and no name is defined
    twice. Otherwise this raises NothingToRunError.
    """
    holders = project.unused_among(holders) or holders
    defined = {name: project.definitions_in(name) & {*called} for name in holders}
    times_defined = Counter(each for names in defined.values() for each in names)
    are_linked = all(project.languages[name].entry for name in holders)
    if len(holders) > 1 and not (are_linked and max(times_defined.values()) == 1):
        raise _unclear(holders)
    entry = max(holders, key=lambda name: len(defined[name]))
    source = project.source_of(entry, leaving_out)
    return _as_handed_in(source, submitted, unread_programs(source, submitted))


def entry_points(project: Project, names: list[str]) -> list[str]:
    """The programs among these files or, if there is none, the files that no other uses.

    Identical copies count once. A blank file does not count, nor a test that reads no input.
    """

    def counts(name: str) -> bool:
        return not project.is_blank(name) and (not is_test(name) or project.reads_input(name))

    def is_meant_to_run(name: str) -> bool:
        """True for a program, and for a main.py that only forgets to call its function."""
        is_script = not project.languages[name].entry
        has_its_name = is_script and _has_a_usual_name(name) and not project.is_used(name)
        return has_its_name or project.is_program(name)

    names = list(filter(counts, names)) or names
    found = list(filter(is_meant_to_run, names)) or project.unused_among(names) or names
    return _without_copies(project, found)


def _evident_solution(project: Project, candidates: list[str]) -> str | None:
    """The only candidate besides tests and aids, or the only one that has a usual name."""
    candidates = [name for name in candidates if not is_test_or_aid(name)] or candidates
    if len(candidates) == 1:
        return candidates[0]
    usual = list(filter(_has_a_usual_name, candidates))
    # A script that imports the solution, and reads no input itself, only tries it out.
    readers = [name for name in candidates if reads_standard_input(project.files[name])]
    if len(usual) != 1 or usual[0] not in project.unused_among([*usual, *readers]):
        return None
    folder = PurePosixPath(usual[0]).parent
    is_on_top = all(PurePosixPath(name).is_relative_to(folder) for name in candidates)
    return usual[0] if is_on_top else None


def _has_a_usual_name(name: str) -> bool:
    return stem_of(name).lower() in USUAL_NAMES


def _without_copies(project: Project, names: list[str]) -> list[str]:
    first_of_each_text = {project.files[name]: name for name in reversed(names)}
    return sorted(first_of_each_text.values())


def _unclear(names: list[str]) -> NothingToRunError:
    listed = listed_names(names)
    return NothingToRunError(f"It is not clear which file is the program: {listed}. Keep one.")


def without_unused_files(source: Source) -> Source:
    needed = Project(dict(source.files), source.language).needed_by([source.entry])
    return replace(source, files=tuple(each for each in source.files if each[0] in needed))


def has_a_program(members: Sequence[Member]) -> bool:
    """True if exactly one program can be chosen from these files."""
    try:
        choose_program(members)
    except NothingToRunError:
        return False
    return True


def is_one_program(members: Sequence[Member], *, lone_file: bool) -> bool:
    """True if a folder is one student's, and not a class's: its sources mention each other.

    `lone_file` is the answer for a folder that has a single source.
    """
    if any(len(member.parts) > 1 or member.is_archive for member in members):
        return False
    sources = [member for member in members if is_source(member.name)]
    try:
        project = Project(read_submitted(sources).files, None)
    except UnusableError:
        return False
    mentioned = {other for name in project.files for other in project.mentioned_by(name)}
    unmentioned = [name for name in project.files if name not in mentioned]
    is_connected = len(unmentioned) <= 1 and (len(sources) > 1 or lone_file)
    return is_connected and has_a_program(sources)
