"""From a failure to a counterexample: small, confirmed and explained."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from harness.errors import JudgeError
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.inputs.parts import whole
from harness.judging.causes import cause_of
from harness.judging.crashes import crash_of
from harness.judging.hints import Symptoms, general_hint
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.counterexamples import Guess
from harness.problems.parts.inputs import Inputs
from harness.problems.problem import Problem
from harness.search.smaller import find_smaller
from harness.shrinking.state import SHORT, Recipe, ShrinkState, complexity
from harness.workflows.outcomes import Outcome, failed_outcome

_REPEATS, _REFERENCE_SECONDS = 4, 1
_SMALL_TOKENS, _SMALL_BYTES, _GUESSING_SECONDS = 10, 100, 10
_SEARCH_SHARE, _MANY_TOKENS, _MOST_TOKENS_TO_SEARCH = 0.1, 20_000, 3000


def shrink_failure(
    problem: Problem,
    judge: Judge,
    first: TestResult,
    seconds: float,
    recipe: Recipe | None = None,
    executor: Executor = LAUNCHES,
    *,
    explains: bool = True,
    symptoms: Symptoms | None = None,
) -> Outcome:
    """Shrink a failure and explain it. Zero seconds only explains; Ctrl-C keeps the best so far.

    A test case with files or arguments is not shrunk, as a reference would not be given them.
    The executor tries the candidates, and ordinary launches confirm the result.
    `symptoms` are those of all the program's failures, if it has more than this one.
    """
    if is_kept := bool(problem.inputs.assumptions and first.case.is_given):
        # A test's failure is certain, and a smaller one would not be.
        guesser = next(iter(problem.inputs.shrinkers), None)
        problem = replace(problem, inputs=replace(problem.inputs, shrinkers=(), guesser=guesser))
    with_every_check = judge
    if first.self_check:
        judge = judge.with_only(first.self_check)
    else:
        first = replace(first, case=replace(first.case, is_self_checked=False))
    answered = partial(_answered, problem, first.case)
    state = ShrinkState(judge, first, answered, recipe, seconds, executor)
    method, seconds = None, 0 if first.case.files or first.case.arguments else seconds
    try:
        flaky = not _repeats(judge, first, 1)
        if seconds and not flaky and problem.inputs.shrinkers:
            method = _shrink(problem, state)
            if not state.settle():  # Again, in ordinary launches and under a longer limit.
                with state.in_launches():
                    method = _shrink(problem, state)
                method = method if state.settle() else None
            flaky = not _repeats(judge, state.best, _REPEATS)
        elif seconds and problem.jury.reference and not is_kept:
            method = "not shrunk, for want of a --spec, a --validator or a --generator"
        if not explains:
            return failed_outcome(problem.inputs, state.best, method=method, flaky=flaky)
        diagnosis, hint, warnings = cause_of(with_every_check, state.best)
        is_explained = bool(hint or (diagnosis and not state.best.crashed))
        if flaky:
            hint = None
        elif is_explained or (state.best.self_check and not diagnosis):
            pass  # A cause outranks a hint from the output.
        elif problem.inputs.explainer.hint:
            rerun = partial(judge.once, time_factor=SHORT if first.verdict is Verdict.TLE else 1)
            hint = problem.inputs.explainer.hint(state.best, rerun)
        else:
            hint = general_hint(judge, state.best, symptoms or Symptoms([first]), diagnosis)
        return failed_outcome(
            problem.inputs,
            state.best,
            hint=hint,
            test=first.case.name,
            diagnosis=diagnosis,
            warnings=warnings,
            crash=crash_of(state.best, judge.program.source, diagnosis),
            method=None if flaky else method,
            flaky=flaky,
            guess=None if flaky else _guess(problem, judge, state, min(seconds, _GUESSING_SECONDS)),
        )
    except KeyboardInterrupt:
        if state.best.verdict is not Verdict.TLE:
            with suppress(KeyboardInterrupt, JudgeError):
                state.settle()
        outcome = failed_outcome(problem.inputs, state.confirmed, method="interrupted")
        return replace(outcome, interrupted=True)


def _answered(problem: Problem, like: TestCase, text: bytes, executor: Executor) -> TestCase:
    """A candidate input as a test case like the failing one. It gets an answer only if that had
    one.
    """
    if not like.has_answer:
        return replace(like, input=problem.inputs.valid_text("a candidate", text, executor))
    case = whole(problem.read("a candidate", text, _REFERENCE_SECONDS, executor))
    return replace(
        case,
        checker=like.checker,
        checker_arguments=like.checker_arguments,
        hash_seed=like.hash_seed,
        is_self_checked=like.is_self_checked,
    )


def _guess(problem: Problem, judge: Judge, shrunk: ShrinkState, seconds: float) -> Guess | None:
    tokens, size, _ = complexity(shrunk.text)
    if not (problem.inputs.guesser and seconds) or (
        tokens <= _SMALL_TOKENS and size <= _SMALL_BYTES
    ):
        return None
    answered = partial(_answered, problem, shrunk.best.case)
    state = ShrinkState(judge, shrunk.best, answered, None, seconds, shrunk.executor)
    state.first = shrunk.first
    with clock.deadline(state.deadline):
        list(problem.inputs.guesser(state))
    state.settle()
    if len(state.text.split()) == tokens and 2 * len(state.text) > size:
        return None
    texts = state.text, state.best.case.answer, state.best.run.stdout
    return Guess(*(text.decode(errors="backslashreplace") for text in texts))


def _shrink(problem: Problem, state: ShrinkState) -> str | None:
    """Run each shrinker, and return a phrase that names those that helped."""
    applied: list[tuple[str, TestResult]] = []
    remarks = ["shrinking ran out of time"]
    with clock.deadline(state.deadline):
        applied.extend((method, state.best) for method in _methods(problem.inputs, state))
        remarks = []
    afterwards = [best for _, best in applied[1:]] + [state.best]
    helped = [m for (m, best), after in zip(applied, afterwards, strict=False) if after is not best]
    methods = dict.fromkeys(helped or [method for method, _ in applied[:1]])
    return "; ".join(filter(None, [", then ".join(methods), *remarks])) or None


def _methods(inputs: Inputs, state: ShrinkState) -> Iterator[str]:
    """Run the shrinkers, and again whenever a search finds a fresh failure that is smaller.

    Each method is named just before it starts.
    """
    generator = inputs.generator if inputs.max_units == 1 else None  # Mazes have their own.
    seconds = _SEARCH_SHARE * state.seconds
    is_huge = len(state.text.split()) > _MANY_TOKENS and state.best.verdict is not Verdict.TLE
    is_given = not state.recipe
    if generator and is_huge:  # A large graph takes seconds to cut even once.
        find_smaller(generator, state, 2 * seconds, factor=10)
    while True:
        has_applied = False
        for method in (each for shrinker in inputs.shrinkers for each in shrinker(state)):
            has_applied = True
            yield method
        if generator and not has_applied:
            yield f"the smallest failure of {'this and ' if is_given else ''}many generated"
        is_worth_it = not has_applied or len(state.text.split()) <= _MOST_TOKENS_TO_SEARCH
        if not generator or state.is_merely_slow or not is_worth_it:
            return
        if not find_smaller(generator, state, seconds if has_applied else 3 * seconds):
            return


def _repeats(judge: Judge, failure: TestResult, times: int) -> bool:
    """True if the failure recurs in this many more runs. A time-out is already confirmed."""
    runs = (judge.once(failure.case) for _ in range(times))
    return failure.verdict is Verdict.TLE or all(run.verdict is failure.verdict for run in runs)
