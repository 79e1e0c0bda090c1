"""Sorting one student's files among an assignment's problems, without running any of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from harness.errors import NothingToRunError
from harness.execution.compile.entry_point import (
    Asked,
    choose_among,
    choose_as_asked,
    choose_functions,
    files_defining,
    read_project,
)
from harness.execution.compile.file_names import (
    ends_with,
    is_document,
    is_test_or_aid,
    name_key,
    stem_of,
)
from harness.execution.compile.files import SubmittedFiles, why_no_source
from harness.execution.compile.other_files import data_files_of
from harness.execution.compile.project import Project
from harness.execution.compile.sources import Source
from harness.submissions.problem_names import problem_named
from harness.submissions.roster import Submission

_MAX_UNNAMED = 30
"""The most programs of one student that are run on the samples to find their problem."""


@dataclass
class SortedFiles:
    """One student's programs, by the problems that they are named for."""

    named: dict[str, Source | str] = field(default_factory=dict)
    """The program for each problem that has one, or the reason why none could be chosen."""
    unnamed: list[Source] = field(default_factory=list)
    """The programs that are named for no problem."""
    others: list[str] = field(default_factory=list)
    """The paths of all that may be a solution, named or not, besides the programs in `named`."""
    doubt: str | None = None
    """Why a problem that has no program may have been handed in all the same."""


def sorted_by_problem(submission: Submission, asked: Mapping[str, Asked]) -> SortedFiles:
    """Sort a student's files, given what each problem asks for."""
    if isinstance(submission.chosen, str):
        return SortedFiles(doubt=submission.chosen)
    try:
        submitted, project = read_project(submission.members, submission.language)
    except NothingToRunError as reason:
        return SortedFiles(doubt=str(reason))
    return _Sorter(submitted, project, asked).sorted_files()


class _Sorter:
    def __init__(
        self, submitted: SubmittedFiles, project: Project, asked: Mapping[str, Asked]
    ) -> None:
        self._submitted, self._project, self._asked = submitted, project, asked
        self._problem_of = {name: self._problem_for(name) for name in project.files}
        self._programs = [name for name in project.languages if project.is_program(name)]
        needed = project.needed_by(filter(self._may_be_a_solution, self._programs))
        in_use = needed.union(self._programs)
        self._unused = [name for name in project.languages if name not in in_use]
        self._unnamed = [
            name
            for name in filter(self._may_be_a_solution, self._programs)
            if not self._problem_of[name]
        ]

    def sorted_files(self) -> SortedFiles:
        found = SortedFiles(doubt=_unread_files(self._submitted, self._asked))
        for problem in self._asked:
            try:
                chosen = self._as_asked(problem) or self._functions_for(problem)
                if chosen := chosen or self._program_for(problem):
                    found.named[problem] = chosen
            except NothingToRunError as reason:
                found.named[problem] = str(reason)
        graded = {each.path for each in found.named.values() if isinstance(each, Source)}
        if len(self._unnamed) <= _MAX_UNNAMED:
            found.unnamed = [
                self._unnamed_program(name) for name in self._unnamed if name not in graded
            ]
        unplaced = (n for n, each in self._problem_of.items() if each not in (None, *found.named))
        found.others = sorted({*self._programs, *self._unused, *unplaced} - graded)
        return found

    def _problem_for(self, name: str) -> str | None:
        """The problem that asks for a file of this name, or else the one that it is named for."""
        files = ((problem, each.file) for problem, each in self._asked.items())
        asking = [problem for problem, file in files if file and ends_with(name, file)]
        return asking[0] if len(asking) == 1 else problem_named(self._asked, name)

    def _files_for(self, problem: str) -> SubmittedFiles:
        """The student's files, without those that are named for another problem."""
        members = self._submitted.members
        own = [each for each in members if self._problem_for(each.name) in (None, problem)]
        return replace(self._submitted, members=own)

    def _unnamed_program(self, name: str) -> Source:
        source = self._project.source_of(name, self._named_for_others(None, [name]))
        return replace(source, data_files=data_files_of(source, self._submitted))

    def _as_asked(self, problem: str) -> Source | None:
        asked = self._asked[problem]
        own = [name for name in self._programs if self._problem_of[name] == problem]
        files = [name for name, each in self._problem_of.items() if each in (None, problem)]
        if not any(asked.file and ends_with(name, asked.file) for name in files):
            return None
        project = Project(
            {name: self._project.files[name] for name in sorted(self._project.needed_by(files))},
            self._project.language,
        )
        return choose_as_asked(self._files_for(problem), project, asked, own)

    def _functions_for(self, problem: str) -> Source | None:
        """The file that defines what a problem's driver calls, if possible one named for it."""
        project, called = self._project, self._asked[problem].called
        if not (holders := files_defining(project, called)):
            return None
        holders = [name for name in holders if self._problem_of[name] == problem] or holders
        others = self._named_for_others(problem, holders)
        return choose_functions(self._files_for(problem), project, holders, called, others)

    def _program_for(self, problem: str) -> Source | None:
        """The student's program that is named for a problem, or None.

        A file that another program imports does not count.
        """
        modules = self._project.needed_by(self._unnamed)

        def own(names: list[str]) -> list[str]:
            named = (name for name in names if self._problem_of[name] == problem)
            return [n for n in named if self._may_be_a_solution(n) and n not in modules]

        names = own(self._programs) or ([] if self._unnamed else own(self._unused))
        if not names:
            return None
        others = self._named_for_others(problem, names)
        return choose_among(self._files_for(problem), self._project, names, others)

    def _may_be_a_solution(self, name: str) -> bool:
        """False for a test or an aid, unless a problem has that very name."""
        return not is_test_or_aid(name) or name_key(stem_of(name)) in map(name_key, self._asked)

    def _named_for_others(self, problem: str | None, entries: list[str]) -> set[str]:
        """The files that are named for other problems, and that these entries do not need."""
        names = {name for name, each in self._problem_of.items() if each not in (None, problem)}
        return names - self._project.needed_by(entries)


def _unread_files(submitted: SubmittedFiles, problems: Collection[str]) -> str | None:
    """The reason why a file that may hold a solution, such as q2.txt, was not read."""
    unread = [
        member
        for member in submitted.members
        if member.parts[-1] and member.name not in submitted.files
        if problem_named(problems, member.parts[-1]) or not is_document(member.name)
    ]
    return submitted.remark or (why_no_source(unread) if unread else None)
