"""From the options that commands share to a problem and a way to run programs."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from harness import cli
from harness.cli.console import note
from harness.errors import UnusableError
from harness.execution.compile.flags import environment_flags, parsed_flags
from harness.execution.compile.languages import Language, language_named, languages
from harness.execution.compile.sources import own_source
from harness.execution.run.programs import BuildOptions
from harness.execution.sandbox.confinement import obstacle
from harness.execution.workers.pool import Workers, available_cores, local_pool
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Verdict
from harness.problems.loaders.needs import Needs
from harness.problems.loaders.options import ProblemOptions, load_problem
from harness.problems.problem import Problem

_NOT_FOR_DIFF = ("parts", "build_options", "generator", "size")


@dataclass(frozen=True)
class RunOptions:
    """Each field but the first is the option of that name."""

    parts: ProblemOptions
    no_legacy: bool = False
    unconfined: bool = False
    language: str | None = None
    sanitize: bool = False
    compile_flags: str | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> "RunOptions":
        languages()  # A mistake in the languages file must not look like one in every submission.
        own = {each.name: given.pop(each.name) for each in fields(cls) if each.name in given}
        return cls(ProblemOptions(**given), **own)

    @cached_property
    def build_options(self) -> BuildOptions:
        """For the user's own code, which goes on with a note where it cannot be confined."""
        if reason := "--unconfined was given" if self.unconfined else obstacle():
            note(f"Programs run unconfined: {reason}.")
        flags = (*parsed_flags(self.compile_flags or ""), *environment_flags())
        return BuildOptions(not reason, not self.no_legacy, flags=flags, keeps_streams=True)

    def untrusted_build_options(self, *, elsewhere: bool = False) -> BuildOptions:
        """Workers `elsewhere` confine for themselves, whatever this machine can do."""
        if not (self.unconfined or elsewhere) and (reason := obstacle()):
            raise UnusableError(
                f"Submissions cannot be confined here: {reason}. "
                "To run them all the same, with all of your own rights, pass --unconfined."
            )
        confined = not self.unconfined or self.build_options.confined
        return BuildOptions(
            confined, not self.no_legacy, flags=parsed_flags(self.compile_flags or "")
        )

    @property
    def chosen_language(self) -> Language | None:
        return language_named(self.language) if self.language else None

    def with_problem(self, path: Path | None) -> "RunOptions":
        return replace(self, parts=replace(self.parts, problem=path))

    def problem(self, needs: Needs) -> Problem:
        """With its checker probed, if it has tests to probe with."""
        runs_programs = not self.parts.is_maze or self.parts.generator
        needs = replace(needs, build_options=self.build_options) if runs_programs else needs
        problem = noted(load_problem(self.parts, replace(needs, language=self.language)))
        tests = problem.tests if "tests" in needs.required else None
        return (
            probed(problem, sorted(tests.cases(), key=lambda case: not case.has_answer))
            if tests
            else problem
        )

    def judge(self, solution: Path, problem: Problem) -> Judge:
        source, options = own_source(solution, self.chosen_language), self.build_options
        if self.sanitize and not source.language.sanitize:
            raise UnusableError(f"--sanitize is for C and C++, not {source.language.title}")
        if source.is_script and options.confined:
            note(f"{solution} is a script, and so runs unconfined.")
            options = replace(options, confined=False)
        options = replace(options, sanitized=self.sanitize, keeps_streams=not problem.uses_files)
        judge = problem.judge(source, options)
        for line in judge.program.notes():
            note(f"{solution}: {line}")
        if any(
            each.role == "reference" and each.source.text == source.text for each in problem.tools
        ):
            note("The reference is the solution itself, so only a crash or a time-out can show.")
        return judge

    def built_together(self, solution: Path, problem: Problem) -> Judge:
        """The solution's judge, with the problem's programs built at the same time."""

        def notes() -> list[str]:
            lines = [
                line for tool in problem.tools if tool.role == "reference" for line in tool.notes()
            ]
            return lines + list(problem.generator.notes() if problem.generator else ())

        with ThreadPoolExecutor(1) as beside:
            tools = beside.submit(notes)
            judge = self.judge(solution, problem)
            for line in tools.result():
                note(line)
        return judge

    def as_arguments(self) -> list[str]:
        """The options that `diff` needs to give the same verdict."""
        words = []
        for name, value in (vars(self.parts) | vars(self)).items():
            if value is not None and value is not False and name not in _NOT_FOR_DIFF:
                words += ["--" + name.replace("_", "-"), str(value)][: 1 if value is True else 2]
        return words


def probed(problem: Problem, cases: Iterable[TestCase]) -> Problem:
    return noted(problem.probed(cases))


def workers(jobs: int | None, most: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler:
        from harness.execution.workers.cluster import cluster_pool

        return partial(cluster_pool, scheduler)
    jobs = jobs or available_cores()
    return partial(local_pool, min(jobs, most or jobs))


def exit_status(verdicts: Iterable[Verdict | None]) -> int:
    seen = set(verdicts)
    return cli.JUDGE_ERROR if Verdict.JE in seen else int(bool(seen - {Verdict.AC}))


def noted(problem: Problem) -> Problem:
    """Print its notes, once."""
    for line in problem.notes:
        note(line)
    return replace(problem, notes=())
