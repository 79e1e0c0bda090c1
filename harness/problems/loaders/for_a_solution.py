"""The parts of a problem that a contestant's commands load, to try one solution."""

from dataclasses import replace
from pathlib import Path

from harness.errors import UnusableError
from harness.inputs.no_input import NoInput
from harness.inputs.references import NoReference
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.loaders import inputs, references, stored
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.inputs import NamedInput
from harness.problems.loaders.interactor_draws import plays_without_input, with_draws_as_input
from harness.problems.loaders.judging import JudgingLoader
from harness.problems.loaders.references import within_reference_limit
from harness.problems.loaders.shrinkers import with_shrinkers
from harness.problems.parts.jury import JuryPrograms
from harness.problems.parts.known_tests import KnownTests
from harness.problems.problem import Problem
from harness.problems.samples import one_sample
from harness.problems.saved import answered_again, saved_counterexamples
from harness.problems.test_names import NAMES_THAT_WORK


def to_search(files: ProblemFiles) -> Problem:
    """The parts for `stress`: a generator, the samples, and a reference if there is one."""
    judging = JudgingLoader(files)
    unprobed, reference = judging.unprobed(), references.reference_or_solution(files)
    if plays_without_input(files) and not files.generators(is_required=True):
        source = replace(inputs.validation(files), generator=NoInput())
    else:
        source = inputs.with_a_generator(files)
    has_samples = files.settings.tests or not files.location.is_maze
    tests = KnownTests(stored.samples(files) if has_samples else None)
    problem = Problem(unprobed, source, JuryPrograms(reference or NoReference()), tests)
    problem = judging.for_one_solution(within_reference_limit(files, problem))
    saved = saved_counterexamples(files.location)
    return with_shrinkers(_with_saved(files, with_draws_as_input(files, problem), saved))


def to_try_one_input(files: ProblemFiles, typed: NamedInput, shrinks: bool = False) -> Problem:
    """The parts for `diff` and `shrink`: a reference and, to shrink with, any generator."""
    judging = JudgingLoader(files)
    load_inputs = inputs.with_any_generator if shrinks else inputs.validation
    problem = Problem(
        judging.unprobed(),
        load_inputs(files, [typed]),
        JuryPrograms(references.required_reference(files)),
        KnownTests(files.own.stored_tests),
    )
    problem = judging.for_one_solution(within_reference_limit(files, problem), [typed])
    return with_shrinkers(with_draws_as_input(files, problem))


def to_run_samples(files: ProblemFiles, only: Path | None = None) -> Problem:
    """The parts for `test`: the samples and the saved counterexamples, or `only` one input."""
    judging, saved = JudgingLoader(files), [] if only else saved_counterexamples(files.location)
    unprobed = judging.unprobed()
    # A saved input is checked and answered again, and a function may be given only a valid input.
    validates = saved or (files.checker and files.checker.function)
    problem = Problem(
        unprobed,
        inputs.validation(files) if validates else files.own.built_in.inputs,
        JuryPrograms((references.any_reference if saved else references.typed_reference)(files)),
        KnownTests(one_sample(only) if only else _samples_or_the_mazes_suite(files)),
    )
    problem = judging.for_one_solution(within_reference_limit(files, problem))
    problem = _with_saved(files, with_draws_as_input(files, problem), saved)
    if not (problem.tests.root or problem.tests.saved):
        location = files.location
        assert location.solution
        folder = location if location.folder else location.solution.parent
        raise UnusableError(
            f"There are no samples for {location.solution.name} in {folder}. {NAMES_THAT_WORK}"
        )
    return problem


def _samples_or_the_mazes_suite(files: ProblemFiles) -> TestGroup | None:
    is_asked_for = files.location.is_maze and files.location.name and not files.settings.tests
    return files.own.test_set if is_asked_for else stored.samples(files)


def _with_saved(files: ProblemFiles, problem: Problem, saved: list[TestCase]) -> Problem:
    """The problem with those saved counterexamples that are still valid, each answered afresh."""
    kept = []
    for case in saved:
        if fresh := answered_again(problem, case):
            kept.append(fresh)
        else:
            files.note(f"Passed over {case.name}, which is not a valid input now.")
    return replace(problem, tests=replace(problem.tests, saved=tuple(kept)))
