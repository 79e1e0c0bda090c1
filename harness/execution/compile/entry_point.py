"""Finding the entry point among the files that one person handed in."""

from collections.abc import Sequence
from dataclasses import replace

from harness.archives import Member
from harness.errors import UnusableError
from harness.execution.compile.files import (
    CANNOT_BE_OPENED,
    SEALED,
    SubmittedFiles,
    is_source,
    read_submitted,
)
from harness.execution.compile.languages import Language, language_of
from harness.execution.compile.project import (
    READS_INPUT,
    NothingToRunError,
    Project,
    listed_names,
    stem_of,
    unclear,
)
from harness.execution.compile.sources import Source

_ENTRIES = {
    "text.html": "Text was typed into the course system, and no file was handed in.",
    "link.html": "A link was handed in, and no file.",
}
_USUAL_NAMES = ("main", "solution", "sol", "solve")


def candidate_programs(members: Sequence[Member], language: Language | None = None) -> list[Source]:
    """One program, or several if their sources do not say which is the solution."""
    submitted, project = read_project(members, language)
    return project.candidates(submitted.remark)


def read_project(
    members: Sequence[Member], language: Language | None
) -> tuple[SubmittedFiles, Project]:
    try:
        submitted = read_submitted(members)
    except UnusableError as error:
        raise NothingToRunError(str(error)) from error
    if not (project := Project(submitted.files, language)).languages:
        raise NothingToRunError(why_no_source(submitted.members))
    return submitted, project


def choose_program(members: Sequence[Member]) -> Source:
    """Without running anything."""
    return likeliest(candidate_programs(members))


def likeliest(candidates: Sequence[Source]) -> Source:
    """Of several entry points to one program, the most usual. Two programs are an error."""

    def rank(source: Source) -> tuple[bool, int]:
        stem = stem_of(source.entry).lower()
        place = _USUAL_NAMES.index(stem) if stem in _USUAL_NAMES else len(_USUAL_NAMES)
        return stem != "main" and not READS_INPUT.search(source.text), place

    best, *others = sorted(candidates, key=rank)
    for other in others:
        if rank(other) == rank(best) or not _are_one_program(best, other):
            raise unclear([source.path for source in candidates])
    return best


def passed_over(chosen: Source, candidates: Sequence[Source]) -> str | None:
    """A remark on the other programs, if the samples had to choose."""
    others = [each.path for each in candidates if not _are_one_program(chosen, each)]
    remark = f"The samples chose {chosen.path} as the program, and not {listed_names(others)}."
    return remark if others else None


def _are_one_program(first: Source, second: Source) -> bool:
    return first.text in dict(second.files).values() or second.text in dict(first.files).values()


def without_unused_files(source: Source) -> Source:
    needed = Project(dict(source.files), source.language).needed_by([source.entry])
    return replace(source, files=tuple(each for each in source.files if each[0] in needed))


def has_a_program(members: Sequence[Member]) -> bool:
    try:
        choose_program(members)
    except NothingToRunError:
        return False
    return True


def is_one_program(members: Sequence[Member], *, lone_file: bool) -> bool:
    """Whether a folder is one student's, not a class's: its sources all refer to each other."""
    if any(len(member.parts) > 1 or member.is_archive for member in members):
        return False
    sources = [member for member in members if is_source(member.name)]
    try:
        project = Project(read_submitted(sources).files, None)
    except UnusableError:
        return False
    mentioned = {other for name in project.files for other in project.mentioned_by(name)}
    strangers = [name for name in project.files if name not in mentioned]
    is_connected = len(strangers) <= 1 and (len(sources) > 1 or lone_file)
    return is_connected and has_a_program(sources)


def why_no_source(members: Sequence[Member]) -> str:
    names = [each.name + ("" if each.read else " (a link)") for each in members if each.parts[-1]]
    if not names:
        return "Nothing was handed in."
    if sealed := [name for name in names if name.lower().endswith(SEALED)]:
        return f"{listed_names(sealed)} {CANNOT_BE_OPENED}"
    if entry := _ENTRIES.get(names[0].removeprefix("online")) if len(names) == 1 else None:
        return f"{entry} It is {names[0]}."
    misnamed = any(name.lower().endswith(".txt") and language_of(name[:-4]) for name in names)
    advice = " Remove the .txt from its name." * misnamed
    return f"No file is in a supported language: {listed_names(names)}.{advice}"
