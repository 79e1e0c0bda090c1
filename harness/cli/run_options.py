"""From options to a problem and a way to run programs. Only here is a problem picked."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from generators.maze import Size
from harness import cli
from harness.cli.console import note
from harness.errors import UnusableError
from harness.execution.compile.languages import Language, language_named
from harness.execution.compile.sources import Source, own_source
from harness.execution.run.limits import Limits
from harness.execution.run.programs import BuildOptions
from harness.execution.sandbox.confinement import obstacle
from harness.execution.workers.pool import Workers, available_cores, local_pool
from harness.files import MIB
from harness.inputs.parts import Exam, Problem, Stream
from harness.judging.checkers import Style
from harness.judging.comparison import Comparison
from harness.judging.judge import Judge
from harness.judging.probes import UnprobedChecker
from harness.judging.tools import Tool
from harness.judging.verdicts import Check, Verdict

if TYPE_CHECKING:
    from harness.inputs.generator import Generator
    from harness.problems.loaders.icpc.reading import Package

_OTHER_PROBLEMS_LIMITS = Limits(cpu_seconds=2, memory_bytes=256 * MIB)


@dataclass(frozen=True)
class RunOptions:
    """Each field is the option of that name."""

    time_limit: float | None = None
    memory_limit: int | None = None
    no_legacy: bool = False
    unconfined: bool = False
    language: str | None = None
    sanitize: bool = False
    generator: Path | None = None
    reference: Path | None = None
    validator: Path | None = None
    checker: Path | None = None
    checker_style: Style | None = None
    tolerance: float | None = None
    case_sensitive: bool = False

    @cached_property
    def build_options(self) -> BuildOptions:
        """For the user's own code, which goes on with a note where it cannot be confined."""
        reason = "--unconfined was given" if self.unconfined else obstacle()
        if reason:
            note(f"Programs run unconfined: {reason}.")
        return BuildOptions(confined=not reason, legacy=not self.no_legacy)

    def untrusted_build_options(self, *, elsewhere: bool = False) -> BuildOptions:
        """Workers `elsewhere` confine for themselves, whatever this machine can do."""
        if elsewhere and not self.unconfined:
            return BuildOptions(legacy=not self.no_legacy)
        if not self.unconfined and (reason := obstacle()):
            raise UnusableError(
                f"Submissions cannot be confined here: {reason}. "
                "To run them all the same, with all of your own rights, pass --unconfined."
            )
        return self.build_options

    @property
    def chosen_language(self) -> Language | None:
        return language_named(self.language) if self.language else None

    def judge(self, source: Source, problem: Problem) -> Judge:
        if self.sanitize and not source.language.sanitize:
            raise UnusableError(f"--sanitize is for C and C++, not {source.language.title}")
        options = replace(self._options_for(source), sanitized=self.sanitize)
        return Judge.of(source, options, problem.check, problem.limits)

    def problem(self) -> Problem:
        if not self.reference:
            self._refuse(
                "without --reference", "validator", "checker", "tolerance", "case_sensitive"
            )
            return self._maze()
        from harness.problems.problem import ProgramsProblem

        validator = self._tool("validator", self.validator) if self.validator else None
        reference, limits = self._tool("reference", self.reference), self._limits()
        return ProgramsProblem(reference, self._check(), limits, self._generator, validator)

    def stream(self, problem: Problem, size: Size | None) -> Stream:
        if not self._generator:
            if self.reference:
                raise UnusableError("--reference needs a --generator to make inputs for it")
            from harness.problems.maze.generator import MazeGenerator

            return MazeGenerator(size)
        if size:
            raise UnusableError("--size cannot go with --generator, which chooses its own sizes")
        from harness.inputs.programs import GeneratedStream

        return GeneratedStream(self._generator, bool(self.reference and self._generator.is_python))

    def maze_exam(self, tests: Path | None) -> Exam:
        from harness.problems.maze.suite import built_in_suite, users_suite

        self._refuse("without --problem", "checker", "tolerance", "case_sensitive")
        return Exam(self._maze(), users_suite(tests) if tests else built_in_suite(), "maze")

    def package(self, path: Path) -> "Package":
        from harness.problems.loaders.icpc import reading

        with reading.unpacked(path) as root:
            if not reading.is_package(root):
                exam = reading.read_folder(root, self._check(), self._limits())
                return reading.Package(exam, [], [])
            self._refuse(
                "for a package, which has its own", "checker", "tolerance", "case_sensitive"
            )
            memory_bytes = self.memory_limit and self.memory_limit * MIB
            package = reading.read_package(root, self.build_options, self.time_limit, memory_bytes)
        for line in package.notes:
            note(line)
        return package

    def as_arguments(self) -> list[str]:
        """The options that `diff` needs to give the same verdict."""
        words = []
        for name in self.__dataclass_fields__:
            value = getattr(self, name)
            if value is not None and value is not False and name != "generator":
                words += [_flag(name)] if value is True else [_flag(name), str(value)]
        return words

    def _maze(self) -> Problem:
        from harness.problems.maze.problem import MazeProblem

        return MazeProblem(self._limits(MazeProblem.limits))

    def _limits(self, default: Limits = _OTHER_PROBLEMS_LIMITS) -> Limits:
        memory_bytes = self.memory_limit * MIB if self.memory_limit else default.memory_bytes
        return replace(
            default, cpu_seconds=self.time_limit or default.cpu_seconds, memory_bytes=memory_bytes
        )

    def _check(self) -> Check:
        if not self.checker:
            self._refuse("without --checker", "checker_style")
            return Comparison(self.case_sensitive, False, self.tolerance, self.tolerance)
        self._refuse("beside --checker", "tolerance", "case_sensitive")
        return UnprobedChecker(self._tool("checker", self.checker), self.checker_style)

    @cached_property
    def _generator(self) -> "Generator | None":
        if not self.generator:
            return None
        from harness.inputs.generator import Generator

        return Generator(self._tool("generator", self.generator))

    def _tool(self, role: str, path: Path) -> Tool:
        source = own_source(path)
        return Tool(role, source, self._options_for(source))

    def _options_for(self, source: Source) -> BuildOptions:
        if source.is_script and self.build_options.confined:
            note(f"{source.entry} runs unconfined: a script may need any other program.")
            return replace(self.build_options, confined=False)
        return self.build_options

    def _refuse(self, when: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) is not None and getattr(self, name) is not False:
                raise UnusableError(f"{_flag(name)} has no meaning {when}")


def workers(jobs: int | None, most: int | None = None, scheduler: str | None = None) -> Workers:
    if scheduler:
        from harness.execution.workers.cluster import cluster_pool

        return partial(cluster_pool, scheduler)
    jobs = jobs or available_cores()
    return partial(local_pool, min(jobs, most or jobs))


def exit_status(verdicts: Iterable[Verdict | None]) -> int:
    seen = set(verdicts)
    return (
        cli.JUDGE_ERROR if Verdict.JE in seen else cli.WRONG if seen - {Verdict.AC} else cli.RIGHT
    )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
