"""The part of a problem that says how a solution is built, run and judged."""

from dataclasses import dataclass, replace

from harness.execution.compile.languages import Language
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.judging.comparison import Comparison
from harness.judging.interactive import InteractiveRunner
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner, Runner
from harness.judging.self_checks.output_rules import OutputRule
from harness.judging.several_answers import SeveralAnswers
from harness.judging.tools import Tool
from harness.problems.submission_rules import SubmissionRules


@dataclass(frozen=True)
class Judging:
    limits: Limits = Limits(cpu_seconds=2, memory_bytes=256 * MIB)
    runner: Runner = BatchRunner()
    comparison: Comparison = Comparison()
    """The format's own way to compare outputs, which settings such as a tolerance adjust."""
    output_rules: tuple[OutputRule, ...] = ()
    """The rules that the statement gives for every output."""
    submission_rules: SubmissionRules = SubmissionRules()
    build_options: BuildOptions = BuildOptions()
    language: Language | None = None
    """The language of solutions, if it overrides their extensions."""
    tools: tuple[Tool, ...] = ()
    """The checkers and the interactor."""

    @property
    def uses_files(self) -> bool:
        return isinstance(self.runner, BatchRunner) and self.runner.uses_files

    @property
    def is_interactive(self) -> bool:
        """True for an interactive or multi-pass problem, where no program gives an answer alone."""
        return not isinstance(self.runner, BatchRunner)

    @property
    def needs_no_answers(self) -> bool:
        """True if an interactor decides the verdict alone, with no checker after it."""
        return isinstance(self.runner, InteractiveRunner) and not self.runner.checker

    @property
    def lacks_a_checker(self) -> bool:
        """True if several answers are right, and nothing can tell whether an output is one."""
        runner = self.runner
        return isinstance(runner, BatchRunner) and isinstance(runner.checker, SeveralAnswers)

    @property
    def seconds_for_a_test(self) -> float:
        """The time that the reference gets to answer a generated test."""
        return max(5, 2 * self.limits.cpu_seconds)

    def with_time_limit(self, seconds: float) -> "Judging":
        return replace(self, limits=replace(self.limits, cpu_seconds=seconds))

    def judge(self, source: Source, options: BuildOptions | None = None) -> Judge:
        """Build a solution and return its judge. Raises CompileError."""
        options = self.submission_rules.limited(options or self.build_options)
        if self.uses_files:  # Its freopen is then no leftover.
            options = replace(options, keeps_streams=False)
        return Judge.of(
            self.submission_rules.admitted(source, options), options, self.runner, self.limits
        )
