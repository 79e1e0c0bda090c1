"""Finding out which subtasks each candidate passes. The tasks here run on the workers."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from harness.errors import JudgeError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.sources import Source
from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.execution.servers.executor import Servers
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.mutants.switch import switch_between
from harness.workflows.hardening.candidates import Candidate, QuickJudges, Shortcut
from harness.workflows.hardening.targets import Workload

_TIME_FACTOR, _START_UP_FACTOR, _LEAST_SECONDS, _MOST_TASK_SECONDS = 3, 1.5, 0.03, 2


@dataclass
class Screened:
    """The result of a task on mutants."""

    passed: dict[Candidate, frozenset[str]] = field(default_factory=dict)
    """The subtasks that each mutant passes. One that does not build is left out."""
    waiting: list[Candidate] = field(default_factory=list)
    """The mutants that are still to be run on the tests."""


class ScreenedProgram(NamedTuple):
    """The result of running a person's program on the tests."""

    measured: Candidate
    """The candidate, with the time limits that its mutants inherit."""
    passed: frozenset[str]
    failed: TestCase | None
    """The first test that it fails."""
    is_only_slow: bool
    """True if it has failed, and only by running out of time."""


class LeftOut(NamedTuple):
    """The result for a program that could not be judged."""

    note: str | None
    """The reason, unless it is that the program does not build."""


def passed_subtasks(
    workload: Workload,
    subtasks: Iterable[str],
    run: Callable[[TestCase], TestResult],
    catches: Counter[str],
) -> frozenset[str]:
    """The subtasks in which every test passes. Tests with more `catches` run first, then small
    ones.
    """
    known: dict[TestCase, bool] = {}

    def fails(case: TestCase) -> bool:
        if (key := replace(case, name="", points=None)) not in known:
            known[key] = run(case).failed
            if known[key]:
                catches[case.name] += 1
        return known[key]

    def urgency(case: TestCase) -> tuple[int, int]:
        return -catches[case.name], len(case.input)

    ordered = ((name, sorted(workload.tests_of(name), key=urgency)) for name in subtasks)
    return frozenset(name for name, cases in ordered if not any(map(fails, cases)))


@dataclass(frozen=True)
class ScreenProgram:
    """A worker's task: run a submission or a known solution on the tests."""

    candidate: Candidate
    until: float = math.inf
    """The time, by `clock.wall_time`, at which the task is given up."""

    def run(self, workload: Workload) -> ScreenedProgram | LeftOut:
        results: list[TestResult] = []

        def run(case: TestCase) -> TestResult:
            if clock.wall_time() > self.until:
                raise JudgeError("there was no time to run it on the tests")
            result = judge.once(case, executor=servers)
            if result.failed and result.run.is_screened and result.verdict is not Verdict.TLE:
                result = judge.once(case)
            results.append(result)
            return result

        try:
            judge = self.candidate.judge(workload.problem.judging)
            with closing(Servers()) as servers:
                passed = passed_subtasks(workload, workload.subtasks, run, Counter())
        except CompileError:
            return LeftOut(None)
        except JudgeError as error:
            return LeftOut(f"{self.candidate.name} is left out: {error}")
        shortcut = _shortcut(results)  # Its mutants inherit this.
        measured = replace(self.candidate, shortcut=shortcut, is_old_code=judge.program.is_legacy)
        failures = [each for each in results if each.failed]
        is_only_slow = {each.verdict for each in failures} == {Verdict.TLE}
        return ScreenedProgram(
            measured, passed, failures[0].case if failures else None, is_only_slow
        )


@dataclass(frozen=True)
class BuildSwitch:
    """A worker's task: build one program that holds these mutants, and check it as the original."""

    candidates: tuple[Candidate, ...]

    def run(self, workload: Workload) -> Screened:
        first = self.candidates[0]
        if (
            workload.problem.judging.build_options.drivers
            and first.original.language.dialect == "java"
        ):
            return Screened(waiting=list(self.candidates))  # The choice is made in its own main.
        by_mutant = {each.mutant: each for each in self.candidates if each.mutant}
        try:
            source, choices, separate = switch_between(
                list(by_mutant),
                lambda source: first.judge_of_switch(workload.problem.judging, source),
            )
            shortcut = _shortcut_by(source, first, workload) if source else None
        except (CompileError, JudgeError):
            return Screened(waiting=list(self.candidates))
        if not shortcut:
            return Screened(waiting=[by_mutant[each] for each in (*choices, *separate)])
        switched = [
            replace(by_mutant[mutant], shortcut=replace(shortcut, choice=choice))
            for mutant, choice in choices.items()
        ]
        return Screened(waiting=[*switched, *(by_mutant[each] for each in separate)])


@dataclass(frozen=True)
class ScreenMutants:
    """A worker's task: run mutants on the tests, in servers, for a few seconds."""

    candidates: tuple[Candidate, ...]

    def run(self, workload: Workload) -> Screened:
        screened, catches = Screened(waiting=list(self.candidates)), Counter[str]()
        judges, until = (
            QuickJudges(workload.problem.judging),
            clock.wall_time() + _MOST_TASK_SECONDS,
        )
        with closing(Servers()) as servers:
            while screened.waiting and clock.wall_time() < min(until, workload.deadline):
                candidate = screened.waiting.pop(0)
                try:
                    run = partial(_run_in_time, workload, judges.of(candidate), servers)
                    passed = passed_subtasks(workload, workload.subtasks, run, catches)
                except TimeoutError:
                    screened.waiting.append(candidate)
                    break
                except CompileError:
                    continue
                except JudgeError:  # A checker that breaks down on an output has not accepted it.
                    passed = frozenset()
                screened.passed[candidate] = passed
        return screened


def screen_mutants(task: BuildSwitch | ScreenMutants, workload: Workload) -> Screened:
    return task.run(workload)


def _run_in_time(
    workload: Workload, judge: Judge, executor: Executor, case: TestCase
) -> TestResult:
    if workload.seconds_left() < 0:
        raise TimeoutError
    return judge.once(case, executor=executor)


def _shortcut_by(switch: Source, mutant: Candidate, workload: Workload) -> Shortcut | None:
    """Time limits for running mutants inside `switch`, the one program that holds them all.

    None if that program fails a small test when it is told to act as the original.
    """
    assert mutant.shortcut
    judge, results = mutant.judge_of_switch(workload.problem.judging, switch), list[TestResult]()
    cases = {case.input: case for name in workload.subtasks for case in workload.tests_of(name)}
    until = clock.wall_time() + _MOST_TASK_SECONDS
    with closing(Servers()) as servers:
        for text in takewhile(
            lambda _: not results or clock.wall_time() < until, sorted(cases, key=len)
        ):
            as_the_original = replace(cases[text], arguments=(*cases[text].arguments, "0"))
            results.append(judge.once(as_the_original, executor=servers))
            if results[-1].failed:
                return None
    seconds = {**mutant.shortcut.seconds, **_shortcut(results).seconds}
    return replace(mutant.shortcut, seconds=seconds, switch=switch)


def _shortcut(results: list[TestResult]) -> Shortcut:
    """Tight time limits for mutants, from the original's runs, of which the first is a
    new process.
    """
    start_up = _LEAST_SECONDS + _START_UP_FACTOR * results[0].run.cpu_seconds
    seconds = {
        zlib.crc32(each.case.input): start_up + _TIME_FACTOR * each.run.cpu_seconds
        for each in results
    }
    return Shortcut(seconds, max(len(each.case.input) for each in results))
