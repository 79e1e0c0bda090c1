"""One program on one test set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.execution.compile.entry_point import NothingToRunError, likeliest
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.run.programs import BuildOptions
from harness.execution.workers.pool import ahead
from harness.inputs.parts import Exam
from harness.judging.judge import Judge
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Counterexample
from harness.problems.test_files import Group, Test
from harness.submissions.grades import SubmissionResult, TestSummary
from harness.workflows.shrink import shrink_failure

_KEPT_CHARACTERS = 256 * 1024


@dataclass(frozen=True)
class Grader:
    """All that a worker needs besides the source. Its methods run on the worker."""

    exam: Exam
    options: BuildOptions
    shrink_seconds: float | None
    """None asks for verdicts alone, with no counterexample."""
    threads: int = 1
    """How many tests of one program may run at once."""
    every_test: bool = False
    """Whether a group goes on after a time-out, as it must when each test earns points."""

    def judge(self, source: Source) -> Judge:
        problem = self.exam.problem
        return Judge.of(source, self.options, problem.check, problem.limits)

    def grade(self, *candidates: Source) -> SubmissionResult:
        source = candidates[0]
        try:
            source = self._entry_point(candidates) if candidates[1:] else source
            result = self._graded(self.judge(source))
        except NothingToRunError as reason:
            return SubmissionResult(None, None, str(reason))
        except CompileError as error:
            result = SubmissionResult(source.language.name, Verdict.CE, str(error))
        except (JudgeError, OSError) as error:
            result = SubmissionResult(source.language.name, Verdict.JE, str(error))
        return replace(result, file=source.path)

    def _entry_point(self, candidates: Sequence[Source]) -> Source:
        """By the samples alone, so that several programs do not earn the best of their scores."""
        samples = self.exam.suite.samples()

        def showing(source: Source) -> int:
            """2 if it passes them, 1 if it tries, and 0 if it ends well without a word."""
            try:
                results = list(map(self.judge(source).decide, samples))
            except CompileError:
                return 1
            if not any(each.failed for each in results):
                return 2
            return any(each.run.stdout.strip() or each.run.status for each in results)

        showings = list(map(showing, candidates))
        return likeliest(
            [c for c, s in zip(candidates, showings, strict=True) if s == max(showings)]
        )

    def toolchain(self, language: Language) -> str:
        """Names the compiler that would do the grader."""
        try:
            return toolchain_of(language).version
        except JudgeError as error:
            return str(error)

    def _graded(self, judge: Judge) -> SubmissionResult:
        results, first_failure = [], None
        for group, test, tested in self._results(judge):
            run = tested.run
            results.append(
                TestSummary(
                    test.name, group.name, tested.verdict, run.cpu_seconds, run.memory_bytes
                )
            )
            if tested.failed and not first_failure:
                first_failure = tested
        program = judge.program
        result = SubmissionResult(
            program.source.language.name, Verdict.AC, None, program.note, tuple(results)
        )
        if not first_failure:
            return result
        result = replace(result, verdict=first_failure.verdict, message=first_failure.message)
        if self.shrink_seconds is None:
            return result
        outcome = shrink_failure(self.exam.problem, judge, first_failure, self.shrink_seconds, 0)
        if outcome.interrupted:
            raise KeyboardInterrupt
        return replace(
            result, counterexample=outcome.counterexample and _clipped(outcome.counterexample)
        )

    def _results(self, judge: Judge) -> Iterator[tuple[Group, Test, TestResult]]:
        timed_out = False
        for group in self.exam.suite.groups:
            cases = [test.case for test in group.tests]
            # After one time-out the next is likely, and would have to be run alone anyway.
            alone = [judge.once(cases.pop(0), alone=True)] if timed_out else []
            others = map(judge.confirmed, ahead(judge.once, cases, self.threads))
            for test, result in zip(group.tests, chain(alone, others), strict=True):
                yield group, test, result
                timed_out = result.verdict is Verdict.TLE
                if timed_out and not self.every_test:
                    break


def _clipped(example: Counterexample) -> Counterexample:
    """A test may be huge, and a class's results must not be."""

    def clip(text: str) -> str:
        return (
            text if len(text) <= _KEPT_CHARACTERS else text[:_KEPT_CHARACTERS] + "\n[cut short]\n"
        )

    return replace(
        example,
        input=clip(example.input),
        expected=clip(example.expected),
        output=clip(example.output),
    )
