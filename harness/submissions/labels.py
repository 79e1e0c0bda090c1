"""One student's programs, each labelled with the problem that its name suggests."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from harness.archives import Member
from harness.errors import UnusableError
from harness.execution.compile.entry_point import read_project, why_no_source
from harness.execution.compile.languages import Language
from harness.execution.compile.project import NothingToRunError, Project, unclear
from harness.execution.compile.sources import Source
from harness.files import MIB

_MAX_UNLABELLED = 30
_NO_PROGRAM = re.compile(
    r"(?i)(?:^|/)(?:makefile|readme|license)$|(?<!\.py)(?<!\.c)(?<!\.cpp)(?<!\.java)\.txt$"
    r"|\.(?:pdf|md|docx?|odt|png|jpe?g|in|out|ans|csv|json|ya?ml|xml|toml|o|exe|class|iml)$"
)
_LINE_OF_CODE = re.compile(
    rb"(?m)^(?:#include *<|import (?:sys|java\.)|[\w, ]{1,99}=.{0,99}\binput\()"
)


class Labelled(NamedTuple):
    found: dict[str, tuple[Source, ...] | str]
    """For each label, the candidates among its files, or why there are none."""
    others: list[Source]
    """The programs that have no label."""
    doubtful: list[Source]
    """Like those, but each may be only a test, or a module of another."""
    doubt: str | None
    """Why a label that has nothing may yet have been handed in."""


def labelled_programs(
    members: Sequence[Member], language: Language | None, label_of: Callable[[str], str | None]
) -> Labelled:
    submitted, whole = read_project(members, language)
    labels = {name: label_of(name) for name in submitted.files}

    def project(label: str | None, entries: list[str]) -> Project:
        """A file that is named for one problem may serve another too."""
        kept = whole.needed_by(entries) | {name for name in labels if labels[name] in (label, None)}
        return Project({name: submitted.files[name] for name in labels if name in kept}, language)

    found: dict[str, tuple[Source, ...] | str] = {}
    entries = [name for name in whole.languages if not whole.is_helper(name)]
    for label in filter(None, {labels[name] for name in entries}):
        own = [name for name in entries if labels[name] == label]
        try:
            found[label] = tuple(project(label, own).candidates(submitted.remark, own))
        except NothingToRunError as reason:
            found[label] = str(reason)
    others = [name for name in entries if not labels[name] and whole.can_start(name)]
    if len(others) > _MAX_UNLABELLED:
        raise unclear(others)
    sources = {name: project(None, [name]).program(name, submitted.remark) for name in others}
    doubtful = [sources.pop(name) for name in others if whole.may_be_a_helper(name)]
    unread = [each for each in submitted.members if each.parts[-1] and each.name not in labels]
    for member in unread:
        if meant := label_of(member.parts[-1]):
            found.setdefault(meant, why_no_source([member]))
    strange = [each for each in unread if not label_of(each.name) and _may_be_a_program(each)]
    doubt = submitted.remark or (why_no_source(strange) if strange else None)
    return Labelled(found, list(sources.values()), doubtful, doubt)


def _may_be_a_program(member: Member) -> bool:
    """Code is sometimes saved as q2.txt."""
    if member.name.lower().endswith(".txt") and member.read and member.size < MIB:
        with suppress(UnusableError):
            if _LINE_OF_CODE.search(member.read()):
                return True
    return not _NO_PROGRAM.search(member.name)
