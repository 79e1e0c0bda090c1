"""The user's checker, interactor or comparison, each tried on the problem before it is trusted."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from harness.errors import UnusableError
from harness.execution.compile.programs import BuildOptions
from harness.inputs.parts import whole
from harness.inputs.references import NoReference, ProgramReference
from harness.judging.checkers import ProgramChecker
from harness.judging.comparison import Comparison
from harness.judging.interactive import InteractiveRunner, probed_interactor
from harness.judging.probes import CheckerProgram, probed_checker
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, TooSlowError
from harness.problems.generated_tests import generated_cases
from harness.problems.loaders.inputs import NamedInput
from harness.problems.loaders.programs import tool_of
from harness.problems.problem import Problem
from harness.problems.settings import Settings

_PROBING_SEED, _REFERENCE_SECONDS = 1, 5


def with_checking(
    problem: Problem, settings: Settings, options: BuildOptions, typed: Iterable[NamedInput]
) -> Problem:
    """The problem with a runner whose checker and interactor have been shown to work."""
    judging, program = problem.judging, _checker_program(settings, options)
    runner = judging.runner
    tools: tuple[Tool, ...] = (program.tool,) if program else ()
    if settings.interactor:
        tool = tool_of("interactor", settings.interactor, options)
        unanswered = replace(problem, jury=replace(problem.jury, reference=NoReference()))
        interactor = probed_interactor(tool, _probing_cases(unanswered, typed), bool(program))
        # What the checker is to read exists only after a run, so it cannot be probed.
        checker = (
            (program.declared() or ProgramChecker(program.tool, "testlib")) if program else None
        )
        runner, tools = InteractiveRunner(interactor, checker=checker), (tool, *tools)
    elif isinstance(runner, BatchRunner):
        if program:
            runner = replace(
                runner, checker=probed_checker(program, _probing_cases(problem, typed))
            )
        elif settings.has_comparison:
            runner = replace(runner, checker=_comparison(problem, settings))
        else:
            tools = judging.tools
        runner = replace(
            runner,
            input_file=settings.input_file or runner.input_file,
            output_file=settings.output_file or runner.output_file,
        )
    elif settings.says_how_to_check or settings.uses_files:
        raise UnusableError("the problem is interactive or multi-pass, and judges for itself")
    else:
        tools = judging.tools
    problem = replace(problem, judging=replace(judging, runner=runner, tools=tools))
    return _with_interactive_reference(problem)


def _checker_program(settings: Settings, options: BuildOptions) -> CheckerProgram | None:
    if not settings.checker:
        if settings.checker_style or settings.checker_args:
            raise UnusableError(
                "--checker-style and --checker-args have no meaning without a checker"
            )
        return None
    tool = tool_of("checker", settings.checker, options)
    was_found = settings.checker.was_found
    return CheckerProgram(tool, settings.checker_style, settings.checker_args, was_found)


def _comparison(problem: Problem, settings: Settings) -> Comparison:
    chosen: dict[str, Any] = {
        "mode": settings.compare,
        "ignore_case": settings.ignore_case,
        "absolute_tolerance": settings.tolerance,
        "relative_tolerance": settings.tolerance,
    }
    changes = {name: value for name, value in chosen.items() if value is not None}
    comparison = replace(problem.judging.comparison, **changes)
    comparison.demand_usable(problem.tests.cases())
    return comparison


def _with_interactive_reference(problem: Problem) -> Problem:
    """The problem with its reference set to talk to any interactor, to give the checker answers."""
    runner, reference = problem.judging.runner, problem.jury.reference
    if isinstance(runner, InteractiveRunner) and isinstance(reference, ProgramReference):
        talking = replace(reference, interactive_runner=runner)
        return replace(problem, jury=replace(problem.jury, reference=talking))
    return problem


def _probing_cases(problem: Problem, typed: Iterable[NamedInput]) -> Iterator[TestCase]:
    """Test cases to probe a checker with: stored tests, generated inputs, and the typed ones."""
    stored = [*problem.tests.cases(), *problem.tests.given]
    yield from sorted(stored, key=lambda case: not case.has_answer)
    if not problem.jury.reference:
        return
    if problem.inputs.generator:
        yield from generated_cases(problem, _PROBING_SEED)
    for name, text in typed:
        with suppress(TooSlowError):
            yield whole(problem.read(name, text, _REFERENCE_SECONDS))
