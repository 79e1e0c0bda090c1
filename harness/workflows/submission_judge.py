"""Judging one submission on all of a problem's tests, with a counterexample for a failure."""

import math
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.errors import JudgeError, UnusableError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.entry_point import Asked, without_unused_files
from harness.execution.compile.files import listed_names
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.run.runs import Run
from harness.execution.servers.executor import Servers
from harness.inputs.parts import whole
from harness.judging.behaviour import SMALL_BYTES, behaviour_of
from harness.judging.comparison import Comparison
from harness.judging.judge import Judge
from harness.judging.scoring import Earned
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.test_runs import Thoroughness, run_groups
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.generated_tests import generated_cases
from harness.problems.problem import Problem
from harness.submissions.grades import SubmissionResult, TestSummary
from harness.workflows.causes import with_its_cause
from harness.workflows.explaining import FailureSorter

_COMPARED_INPUTS, _STEP = 16, 4
_POOL_SEED = 7_340_033_117
"""A seed that no teacher is likely to have made the secret tests with."""


def _with_output_cut(run: Run, size: int) -> Run:
    """The run with its output cut to `size`, and a checksum of the whole in place of the rest."""
    if len(run.stdout) <= size:
        return run
    return replace(run, stdout=b"%b %x" % (run.stdout[:size], zlib.crc32(run.stdout)))


class InputPool(NamedTuple):
    """Small generated test cases, which owe nothing to the tests. No mark depends on them."""

    compared: tuple[TestCase, ...] = ()
    """The few on which wrong programs are compared with each other."""
    screened: tuple[TestCase, ...] = ()
    """More of them, in which to find a failure that is not secret. A server has answered these."""


def pool_for(problem: Problem) -> InputPool:
    """A problem's pool of small inputs. It is empty if none can be made."""
    inputs = problem.inputs
    can_generate = inputs.generator and problem.jury.has_answers and inputs.max_units == 1
    if not can_generate or inputs.assumptions or problem.judging.is_interactive:
        return InputPool()
    has_secrets = problem.tests.root and any(case.is_secret for case in problem.tests.cases())
    with suppress(JudgeError, UnusableError), closing(Servers()) as servers:
        compared = islice(generated_cases(problem, _POOL_SEED, _STEP), _COMPARED_INPUTS)
        more = generated_cases(problem, _POOL_SEED + 1, executor=servers) if has_secrets else ()
        return InputPool(_small_ones(compared), _small_ones(more))
    return InputPool()


def _small_ones(cases: Iterable[TestCase]) -> tuple[TestCase, ...]:
    small = {case.input: case for case in cases if len(case.input) <= SMALL_BYTES}
    # No mark depends on them, so a doubt about their spacing need not stop the grading.
    return tuple(replace(case, is_answered_by_reference=False) for case in small.values())


@dataclass(frozen=True)
class SubmissionJudge:
    """The judge of submissions to one problem. It holds all that a worker needs besides
    the source.
    """

    problem: Problem
    shrink_seconds: float = 0
    threads: int = 1
    """The number of tests of one program that may run at once."""
    thoroughness: Thoroughness = Thoroughness(timeouts=1)
    weight: float = 1
    """The problem's share of the total, among several."""
    pool: InputPool = InputPool()
    name: str = ""
    """The name of the problem's folder."""

    @property
    def tests(self) -> TestGroup:
        assert self.problem.tests.root
        return self.problem.tests.root

    @property
    def asked(self) -> Asked:
        return replace(self.problem.asked, problem=self.name)

    @property
    def runs_every_test(self) -> bool:
        return self.thoroughness.timeouts == math.inf

    def judge(self, source: Source) -> Judge:
        return self.problem.judging.judge(source)

    def student_judge(self, source: Source) -> Judge:
        """Build a submission and return its judge. If it does not build, try without its unused
        files.
        """
        try:
            return self.judge(source)
        except CompileError:
            used = without_unused_files(source)
            if unused := sorted(dict(source.files).keys() - dict(used.files).keys()):
                with suppress(CompileError):
                    judge = self.judge(used)
                    remark = f"It builds only without its unused files: {listed_names(unused)}."
                    note = " ".join(filter(None, [judge.program.note, remark]))
                    return replace(judge, program=replace(judge.program, note=note))
            raise

    def grade(self, source: Source) -> SubmissionResult:
        """A submission's results, with its own data files or without, whichever passes more.

        A program may read its author's input.txt where it finds one, and standard input otherwise.
        """
        result = self._result_of(source)
        if source.data_files and result.tests and result.verdict is not Verdict.AC:
            without = self._result_of(replace(source, data_files=()))
            return max(result, without, key=lambda each: each.passed)
        return result

    def _result_of(self, source: Source) -> SubmissionResult:
        try:
            result = self._graded(self.student_judge(source))
        except CompileError as error:
            result = SubmissionResult(source.language.name, Verdict.CE, str(error))
        except (JudgeError, OSError) as error:
            result = SubmissionResult(source.language.name, Verdict.JE, str(error))
        return replace(result, file=source.path)

    def toolchain(self, language: Language) -> str:
        """The version of a language's compiler, with the packages that a submission
        could import.
        """
        try:
            tools = toolchain_of(language)
            folders = (
                tools.packages if self.problem.judging.submission_rules.allows_packages else ()
            )
            installed = sorted(path.name for each in folders for path in Path(each).glob("*-info"))
            return " ".join([tools.version, *installed])
        except JudgeError as error:
            return str(error)

    def results(self, judge: Judge) -> Iterator[tuple[TestGroup, TestResult]]:
        return run_groups(judge, self.tests.groups, self.thoroughness, self.threads)

    def _graded(self, judge: Judge) -> SubmissionResult:
        tests, earned, short = [], {}, []
        sorter = FailureSorter(self.problem, judge)
        for group, each in self.results(judge):
            tests.append(TestSummary.of(each, group.name))
            earned[each.case.name] = Earned.of(each)
            sorter.add(each, group.name)
            if each.failed and len(each.case.input) <= SMALL_BYTES:
                short.append(replace(each, run=_with_output_cut(each.run, SMALL_BYTES)))
        failure, language = sorter.main_failure, judge.program.source.language.name
        verdict, message = (failure.verdict, failure.message) if failure else (Verdict.AC, None)
        result = SubmissionResult(language, verdict, message, judge.program.note, tuple(tests))
        result = replace(result, warnings=tuple(judge.program.warnings))
        result = result.with_points(self.tests, earned)
        if not (first := sorter.first_failure) or result.verdict is Verdict.AC:
            return result
        if self.shrink_seconds and self._reference_is_right():
            fresh = *self.pool.compared, *self.pool.screened
            result = replace(result, failures=sorter.explained(self.shrink_seconds, fresh))
        else:
            result = replace(result, failures=sorter.explained(0, ()))
        with suppress(CompileError, JudgeError):
            result = with_its_cause(result, judge, first, self.tests.distinct_cases())
            short += self._on_the_pool(judge, first)
            result = replace(result, behaviour=behaviour_of(short, result.failures[0].crash))
        return result

    def _on_the_pool(self, judge: Judge, failure: TestResult) -> Iterator[TestResult]:
        """A submission's failures on the small generated inputs, up to its first time-out."""
        for case in self.pool.compared if failure.verdict is not Verdict.TLE else ():
            if (result := judge.once(case)).failed:
                yield result
            if result.verdict is Verdict.TLE:
                return

    def _reference_is_right(self) -> bool:
        """True if the reference passes the samples, so that shrinking by it is safe."""
        if not (reference := self.problem.jury.reference) or not self.problem.inputs.shrinkers:
            return False
        with suppress(JudgeError, UnusableError):
            outputs = {c: whole(reference.answered(c.input)).answer for c in self.tests.samples()}
            runs = [(case, Run.printing(output)) for case, output in outputs.items()]
            comparison = getattr(self.problem.judging.runner, "checker", None)
            if isinstance(comparison, Comparison):  # An answer may be only a part of an output.
                runs += [(replace(c, answer=run.stdout), Run.printing(c.answer)) for c, run in runs]
            return not any(self.problem.judging.runner.judged(*each).failed for each in runs)
        return False
