"""Checking a test set against programs whose verdicts are known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

from harness.errors import JudgeError
from harness.execution.compile.compiling import CompileError
from harness.execution.workers.pool import Workers
from harness.judging.verdicts import Verdict
from harness.problems.solutions import KnownSolution
from harness.workflows.grader import Grader


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    test: str | None
    """The first test that it fails."""
    objection: str | None
    """How the result differs from what is expected."""
    family: str | None = None
    """The first of the problem's families of inputs that it fails, if it survives the tests."""


def audit(grader: Grader, workers: Workers, progress: Callable[[], None]) -> list[Finding]:
    solutions, findings = grader.problem.solutions, {}
    with workers(grader) as pool:
        for solution, future in pool.results(_examine, solutions):
            findings[solution.name] = future.result()
            progress()
    return [findings[solution.name] for solution in solutions]


def _examine(grader: Grader, solution: KnownSolution) -> Finding:
    verdicts: dict[str, Verdict] = {}
    try:
        judge = grader.judge(solution.source)
        for _, result in grader.results(judge):
            verdicts[result.case.name] = result.verdict
            if result.failed and all(rule.is_met_for_good(verdicts) for rule in solution.rules):
                break
    except (CompileError, JudgeError) as error:
        verdict = Verdict.CE if isinstance(error, CompileError) else Verdict.JE
        return Finding(solution.name, verdict, None, str(error))
    objections: Iterable[str] = chain(*(rule.objections(verdicts) for rule in solution.rules))
    objection = next(iter(objections), None)
    if failed := next((name for name in verdicts if verdicts[name] is not Verdict.AC), None):
        return Finding(solution.name, verdicts[failed], failed, objection)
    others = grader.problem.explainer.families() if objection else ()
    family = next((case.name for case in others if judge.decide(case).failed), None)
    return Finding(solution.name, Verdict.AC, None, objection and "survives", family)
