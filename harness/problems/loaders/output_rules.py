"""The rules on an output that a statement gives, as far as its samples bear them out."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from harness.inputs.parts import InputSpace
from harness.judging.comparison import Comparison
from harness.judging.runners import BatchRunner
from harness.judging.self_checks.output_rules import InRange, OnlyWords, OutputRule, SoManyValues
from harness.judging.several_answers import SeveralAnswers
from harness.problems.parts.judging import Judging

if TYPE_CHECKING:
    from harness.statements.statement import Statement


def output_rules_of(
    statement: "Statement", judging: Judging, space: InputSpace | None
) -> tuple[OutputRule, ...]:
    """A statement's rules on outputs. A checker, or a comparison that skips text, leaves none."""
    checker = judging.runner.checker if isinstance(judging.runner, BatchRunner) else None
    comparison = checker.comparison if isinstance(checker, SeveralAnswers) else checker
    if not isinstance(comparison, Comparison):
        return ()
    if comparison.mode not in (None, "tokens", "lines", "exact"):
        return ()
    return tuple(
        rule
        for rule in _stated_rules(statement, space, comparison.ignore_case)
        if not any(rule(each.input, each.answer) for each in statement.samples)
    )


def _stated_rules(
    statement: "Statement", space: InputSpace | None, ignores_case: bool
) -> Iterator[OutputRule]:
    form = statement.output_form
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
