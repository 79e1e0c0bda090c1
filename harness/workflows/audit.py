"""Holding a test set against programs whose verdicts are known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.execution.workers.pool import Workers
from harness.judging.judge import Judge
from harness.judging.verdicts import Verdict
from harness.problems.solutions import KnownSolution
from harness.problems.test_files import Test
from harness.workflows.grader import Grader


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    test: str | None
    """The first test that it fails."""
    objection: str | None
    """How the result falls short of what is expected."""
    remedy: str | None = None
    """The first of the other inputs that it fails, if it survives the test set."""


@dataclass(frozen=True)
class Hunt:
    """Asks only whether each wrong program is caught at all, and if not, what would catch it."""

    grader: Grader
    remedies: Sequence[Test]

    def examine(self, example: KnownSolution) -> Finding:
        try:
            judge = self.grader.judge(example.source)
        except CompileError as error:
            raise JudgeError(f"{example.name} does not build.\n{error}") from error
        if caught := _first_failure(judge, self.grader.exam.suite.tests()):
            return Finding(example.name, caught[1], caught[0], None)
        remedy = _first_failure(judge, self.remedies)
        return Finding(example.name, Verdict.AC, None, "survives", remedy[0] if remedy else None)


@dataclass(frozen=True)
class Verification:
    """Holds each program to all that its folder promises."""

    grader: Grader

    def examine(self, example: KnownSolution) -> Finding:
        result = self.grader.grade(example.source)
        if result.verdict in (Verdict.CE, Verdict.JE):
            return Finding(example.name, result.verdict, None, result.message)
        verdicts = {test.name: test.verdict for test in result.tests}
        failed = next((name for name, each in verdicts.items() if each is not Verdict.AC), None)
        objections = chain.from_iterable(rule.objections(verdicts) for rule in example.rules)
        return Finding(example.name, result.verdict or Verdict.AC, failed, next(objections, None))


def audit(
    examiner: Hunt | Verification,
    examples: Sequence[KnownSolution],
    workers: Workers,
    progress: Callable[[], None],
) -> list[Finding]:
    findings = {}
    with workers(examiner) as pool:
        for example, future in pool.results(type(examiner).examine, examples):
            findings[example.name] = future.result()
            progress()
    return [findings[example.name] for example in examples]


def _first_failure(judge: Judge, tests: Iterable[Test]) -> tuple[str, Verdict] | None:
    for test in tests:
        if (result := judge.decide(test.case)).failed:
            return test.name, result.verdict
    return None
