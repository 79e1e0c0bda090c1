"""The rules on an output that a statement gives, as far as its samples bear them out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from harness.judging.comparison import Comparison
from harness.judging.runners import BatchRunner
from harness.judging.self_checks.output_rules import InRange, OnlyWords, OutputRule, SoManyValues
from harness.judging.several_answers import SeveralAnswers
from harness.problems.problem import Problem

if TYPE_CHECKING:
    from harness.statements.statement import Statement


def with_output_rules(problem: Problem, statement: "Statement") -> Problem:
    """The problem with those rules. A checker, or a comparison that skips text, leaves it none."""
    checker = problem.runner.checker if isinstance(problem.runner, BatchRunner) else None
    comparison = checker.comparison if isinstance(checker, SeveralAnswers) else checker
    if not isinstance(comparison, Comparison):
        return problem
    if comparison.mode not in (None, "tokens", "lines", "exact"):
        return problem
    rules = (
        rule
        for rule in _stated_rules(problem, statement, comparison.ignore_case)
        if not any(rule(each.input, each.answer) for each in statement.samples)
    )
    return replace(problem, output_rules=tuple(rules))


def _stated_rules(
    problem: Problem, statement: "Statement", ignores_case: bool
) -> Iterator[OutputRule]:
    form, space = statement.output_form, problem.space
    if form.words is not None:
        yield OnlyWords(form.words, ignores_case)
    if form.modulus or form.is_a_count:
        yield InRange(form.modulus, form.may_be_minus_one)
    if space and form.is_one_value:
        yield SoManyValues(_first_number if space.has_cases else _one)
    elif space and form.counted_by:
        yield SoManyValues(partial(space.number_in, form.counted_by))


def _one(text: bytes) -> int:
    return 1


def _first_number(text: bytes) -> int | None:
    return next((int(each) for each in text.split(None, 1)[:1] if each.isdigit()), None)
