"""How outputs are judged: the format's own way, or the way that the settings ask for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from harness.errors import UnusableError
from harness.inputs.no_input import (
    NoInput,
    reads_no_input,
    through_interactors_draws,
    with_draws_supplied,
)
from harness.inputs.parts import whole
from harness.inputs.references import NoReference, ProgramReference
from harness.judging.checkers import ProgramChecker
from harness.judging.comparison import Comparison
from harness.judging.interactive import InteractiveRunner, probed_interactor
from harness.judging.probes import CheckerProgram, probed_checker
from harness.judging.runners import BatchRunner
from harness.judging.several_answers import SeveralAnswers
from harness.judging.test_cases import TestCase
from harness.judging.tools import TooSlowError
from harness.judging.verdicts import Checker
from harness.problems.loaders.needs import Needs
from harness.problems.loaders.programs import tool_of
from harness.problems.problem import Problem
from harness.problems.settings import SETTINGS_FILE, Settings

_PROBING_SEED, _REFERENCE_SECONDS = 1, 5


def with_checking(problem: Problem, settings: Settings, needs: Needs) -> Problem:
    """The problem with a runner whose checker and interactor have been shown to work."""
    if not (needs.judges or settings.interactor or problem.is_interactive):
        return problem
    program = _checker_program(settings, needs)
    if settings.interactor:
        tool = tool_of("interactor", settings.interactor, needs.for_tools)
        unanswered = replace(problem, reference=NoReference())
        interactor = probed_interactor(tool, _probing_cases(unanswered, needs), bool(program))
        # What the checker is to read exists only after a run, so it cannot be probed.
        checker = (
            (program.declared() or ProgramChecker(program.tool, "testlib")) if program else None
        )
        problem = replace(problem, runner=InteractiveRunner(interactor, checker=checker))
        if not (needs.is_grading or problem.space or program) and reads_no_input(tool.source):
            problem = _with_draws_as_input(problem, interactor)
        problem = problem.with_tools(tool)
    elif isinstance(problem.runner, BatchRunner):
        runner = replace(
            problem.runner,
            checker=_checker(problem, problem.runner.checker, program, settings, needs),
            input_file=settings.input_file or problem.runner.input_file,
            output_file=settings.output_file or problem.runner.output_file,
        )
        if runner.checker is not problem.runner.checker:
            kept = (
                each
                for each in problem.tools
                if each.role in ("reference", "generator", "validator")
            )
            problem = replace(problem, tools=tuple(kept))
        problem = replace(problem, runner=runner)
    elif settings.says_how_to_check or settings.uses_files:
        raise UnusableError("the problem is interactive or multi-pass, and judges for itself")
    if isinstance(problem.runner, InteractiveRunner):
        problem = _with_interactive_reference(problem, problem.runner)
    return problem.with_tools(program.tool) if program else problem


def with_several_answers(problem: Problem, refusal: str, needs: Needs) -> Problem:
    """The problem with outputs that may differ and both be right, unless a checker decides."""
    runner = problem.runner
    if not (needs.judges and isinstance(runner, BatchRunner)):
        return problem
    if not isinstance(runner.checker, Comparison):
        return problem
    if "tests" in needs:
        raise UnusableError(
            "The problem has several right answers, so a program that differs from a test's answer "
            "may be right. Give a --checker; `candycorn init --several-answers` writes a "
            "template. If only one "
            f"answer is right, put several-answers = false in {SETTINGS_FILE}."
        )
    return replace(problem, runner=replace(runner, checker=SeveralAnswers(runner.checker, refusal)))


def _with_draws_as_input(problem: Problem, interactor: ProgramChecker) -> Problem:
    """The problem with the random draws of its interactor supplied, recorded and shrunk."""
    has_own_inputs = problem.generator and not isinstance(problem.generator, NoInput)
    if has_own_inputs or not (tool := with_draws_supplied(interactor.tool)):
        return problem
    interactor = replace(interactor, tool=tool)
    return replace(
        problem,
        runner=InteractiveRunner(interactor, records_draws=True),
        generator=problem.generator and NoInput(interactor),
        shrinkers=(through_interactors_draws,),
    )


def _checker_program(settings: Settings, needs: Needs) -> CheckerProgram | None:
    if not settings.checker:
        if settings.checker_style or settings.checker_args:
            raise UnusableError(
                "--checker-style and --checker-args have no meaning without a checker"
            )
        return None
    tool = tool_of("checker", settings.checker, needs.for_tools)
    was_found = settings.checker.was_found
    return CheckerProgram(tool, settings.checker_style, settings.checker_args, was_found)


def _checker(
    problem: Problem, own: Checker, program: CheckerProgram | None, settings: Settings, needs: Needs
) -> Checker:
    if program:
        return probed_checker(program, _probing_cases(problem, needs))
    if not settings.has_comparison:
        return own
    chosen: dict[str, Any] = {
        "mode": settings.compare,
        "ignore_case": settings.ignore_case,
        "absolute_tolerance": settings.tolerance,
        "relative_tolerance": settings.tolerance,
    }
    changes = {name: value for name, value in chosen.items() if value is not None}
    comparison = replace(problem.comparison, **changes)
    comparison.demand_usable(problem.tests.cases() if problem.tests else ())
    return comparison


def _with_interactive_reference(problem: Problem, runner: InteractiveRunner) -> Problem:
    """The problem with its reference set to talk to the interactor, to give the checker answers."""
    if isinstance(problem.reference, ProgramReference):
        return replace(problem, reference=replace(problem.reference, interactive_runner=runner))
    return problem


def _probing_cases(problem: Problem, needs: Needs) -> Iterator[TestCase]:
    """Test cases to probe a checker with: stored tests, generated inputs, and the given input."""
    stored = [*(problem.tests.cases() if problem.tests else ()), *problem.given]
    yield from sorted(stored, key=lambda case: not case.has_answer)
    if problem.reference and problem.generator:
        yield from problem.generated_cases(_PROBING_SEED)
    if problem.reference and needs.given_input:
        with suppress(TooSlowError):
            yield whole(problem.read(*needs.given_input, _REFERENCE_SECONDS))
