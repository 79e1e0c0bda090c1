"""Loading a problem's `Judging`: its limits and its comparison, and then its checker.

The checker comes last, since it is probed with the problem's other parts.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from harness.errors import UnusableError
from harness.execution.compile.languages import language_named
from harness.files import MIB
from harness.judging.comparison import Comparison
from harness.judging.runners import BatchRunner
from harness.judging.several_answers import SeveralAnswers
from harness.problems.loaders.assignment import with_assignment
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.inputs import NamedInput
from harness.problems.loaders.output_checks import with_checking
from harness.problems.loaders.output_rules import output_rules_of
from harness.problems.loaders.statement import comparison_from, settings_from
from harness.problems.parts.judging import Judging
from harness.problems.problem import Problem
from harness.problems.settings import SETTINGS_FILE, Settings, note_on_limits, usable_limits


@dataclass(frozen=True)
class JudgingLoader:
    files: ProblemFiles

    def unprobed(self) -> Judging:
        """The format's own judging under the settings, still without the user's checker."""
        files, settings, judging = self.files, self._settings, self.files.own.judging
        if files.is_plain and (statement := files.statement):
            if statement.facts.is_interactive and not settings.interactor:
                raise UnusableError(
                    f"{statement.name} says that the problem is interactive. Give --interactor, or "
                    "name a file interactor.py or interactor.cpp."
                )
            comparison = comparison_from(statement)
            judging = replace(judging, comparison=comparison, runner=BatchRunner(comparison))
            is_set = {"time": settings.time_limit, "memory": settings.memory_limit}
            if missing := [kind for kind in statement.missing_limits if not is_set[kind]]:
                files.note(note_on_limits(statement.name, missing))
        language = language_named(settings.language) if settings.language else None
        judging = replace(judging, build_options=files.builds.for_solutions, language=language)
        return with_assignment(self._with_limits(judging), settings, files.data_files)

    def with_checker(self, problem: Problem, typed: Iterable[NamedInput] = ()) -> Problem:
        """The problem with its checker. The `typed` inputs, if any, help to probe that."""
        problem = with_checking(problem, self._settings, self.files.builds.for_tools, typed)
        runner, statement = problem.judging.runner, self.files.statement
        if not (self._settings.several_answers and isinstance(runner, BatchRunner)):
            return problem
        if not isinstance(runner.checker, Comparison):
            return problem
        checker = SeveralAnswers(runner.checker, statement.facts.refusal if statement else "")
        judging = replace(problem.judging, runner=replace(runner, checker=checker))
        return replace(problem, judging=judging)

    def for_one_solution(self, problem: Problem, typed: Iterable[NamedInput] = ()) -> Problem:
        """The problem with its checker, and with the statement's rules for the self-checks."""
        problem = self.with_checker(problem, typed)
        if not (statement := self.files.statement):
            return problem
        rules = output_rules_of(statement, problem.judging, problem.inputs.space)
        return replace(problem, judging=replace(problem.judging, output_rules=rules))

    @cached_property
    def _settings(self) -> Settings:
        """The user's settings, over what is found by name, then CPH's, then the statement's."""
        files, settings = self.files, self.files.settings
        if files.is_plain:
            settings = settings.over(Settings(checker=files.checker, interactor=files.interactor))
            if cph := cph_problem(files.location):
                cph.demand_supported(settings)
                settings = settings.over(cph.limits)
            if files.statement:
                settings = settings.over(settings_from(files.statement))
        if files.checker and files.checker.function:
            settings = replace(settings, checker_style="icpc", checker_args=None)
        return settings.over(Settings(compare="values")) if settings.calls else settings

    def _with_limits(self, judging: Judging) -> Judging:
        usable, notes = usable_limits(
            self._settings.time_limit or self.files.own.time_limit,
            self._settings.memory_limit or judging.limits.memory_bytes / MIB,
        )
        assert usable.time_limit and usable.memory_limit
        for each in notes:
            self.files.note(each)
        limits = replace(
            judging.limits, cpu_seconds=usable.time_limit, memory_bytes=usable.memory_limit * MIB
        )
        return replace(judging, limits=limits)


def demand_certain_verdicts(judging: Judging) -> None:
    """Raise UnusableError if a right output could fail a test, for lack of a checker."""
    if judging.lacks_a_checker:
        raise UnusableError(
            "The problem has several right answers, so a program that differs from a test's answer "
            "may be right. Give a --checker; `candycorn init --several-answers` writes a template. "
            f"If only one answer is right, put several-answers = false in {SETTINGS_FILE}."
        )
