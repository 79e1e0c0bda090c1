"""Drawing a spec's inputs again and again, until they meet its rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, repeat
from random import Random

from harness.errors import UnusableError
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.parts import Generated, InvalidInputError
from harness.shrinking.state import Recipe
from harness.spec.choosers import Chooser, Plan
from harness.spec.designed_choosers import DesignedChooser
from harness.spec.designs import Design
from harness.spec.drawing import Drawing
from harness.spec.intervals import HIGH
from harness.spec.sampling.column import RejectedError
from harness.spec.validator import SpecValidator
from harness.spec.values import Values
from harness.spec.writing import as_text, as_texts

TRIAL_SIZE = 20
"""The size at which a design is tried, before any time is spent on a large input in it."""
NEAR_A_BOUND = 0.9
"""The share of its bound from which a size counts as being there."""
REJECTIONS = (RejectedError, InvalidInputError, ArithmeticError)
_TRIES, _MOST_WASTED_VALUES = 400, 300_000
_ONE_LESS = 1e-9
_SHORTFALLS = (0, _ONE_LESS, 0.08, 0.6, 0.9, 0.97, 0.997)
_CLOSE_SHORTFALLS = (0, _ONE_LESS, 0.03, 0.09, 0.25, 0.5, 0.75, 0.9, 0.97, 0.997)
"""The shares of their ranges by which sizes step down, where the rules reject them at the top."""


class Sampler:
    """A source of a spec's valid inputs, which counts the reasons for which it rejects others."""

    def __init__(self, validator: SpecValidator) -> None:
        self.validator = validator
        self._accepted = 0
        self._rejections: Counter[str] = Counter()
        self.broken_lines: Counter[int | None] = Counter()
        """The number of rejected inputs that broke the rule on each line."""
        self._wasted_values = 0

    @property
    def rejected_share(self) -> float:
        rejected = self._rejections.total()
        return rejected / max(1, self._accepted + rejected)

    @property
    def largest_count(self) -> int:
        """The highest bound on any of the names that decide an input's size."""
        bounds = self.validator.bounds
        return max((int(bounds.ranges[name][HIGH]) for name in bounds.sizes), default=0)

    def valid(
        self, plan: Plan, rng: Random, executor: Executor = LAUNCHES, tries: int = _TRIES
    ) -> Iterator[Values]:
        """Yield valid inputs drawn to a plan, whose size grows while inputs are rejected.

        Raises UnusableError if no input has ever been valid.
        """
        rejected_in_a_row = 0
        for _ in range(tries):
            if not self._accepted and self._wasted_values >= _MOST_WASTED_VALUES:
                break
            more = min(rejected_in_a_row // 2, 2 + rejected_in_a_row // 20)
            grown = replace(plan, size=plan.size + more) if more else plan
            if values := self.attempt(grown, rng, executor):
                rejected_in_a_row = 0
                yield values
            else:
                rejected_in_a_row += 1
        if not self._accepted and tries == _TRIES:
            [(reason, times)] = self._rejections.most_common(1)
            raise UnusableError(
                f"the spec {self.validator.name} gave no valid input in "
                f"{self._rejections.total()} tries. In {times} of them, {reason.rstrip('.')}.\n"
                "Check that the rules can be met. If they can, give a --generator beside the "
                "spec, which then checks and shrinks its inputs."
            )

    def attempt(self, plan: Plan, rng: Random, executor: Executor = LAUNCHES) -> Values | None:
        """Draw one input to a plan. None if it is invalid."""
        return self._finished([Chooser(self.validator.bounds, plan, rng)], rng, executor)

    def for_each(
        self, plans: Sequence[Plan], rng: Random, executor: Executor = LAUNCHES, tries: int = _TRIES
    ) -> Iterator[Values]:
        """An input for each plan, many to one Values. One that is rejected spoils its whole batch,
        so batches shrink until they pass.
        """
        at_once = 1 if self.validator.program else len(plans)
        while plans:
            if at_once == 1:
                drawn = islice(self.valid(plans[0], rng, executor, tries), 1)
                yield from drawn
            elif values := self._batch(plans[:at_once], rng):
                yield values
            else:
                at_once = max(1, at_once // 4)
                continue
            plans = plans[at_once:]

    def in_design(
        self,
        design: Design,
        size: int,
        rng: Random,
        executor: Executor = LAUNCHES,
        *,
        falls_gently: bool = False,
    ) -> Values | None:
        """The largest valid input in this design up to `size`, or None.

        Sizes are solved from the rules. Only where that leaves them too large do they step down.
        """

        def attempt(size: int, shortfall: float = 0) -> Values | None:
            chooser = DesignedChooser(self.validator.bounds, design, size, shortfall, rng)
            return self._finished([chooser], rng, executor)

        trials = (attempt(min(size, each)) for each in (TRIAL_SIZE, TRIAL_SIZE - 1, 5 * TRIAL_SIZE))
        if not (trial := next(filter(None, trials), None)) or size <= TRIAL_SIZE:
            return trial
        attempts = (attempt(size, e) for e in (_CLOSE_SHORTFALLS if falls_gently else _SHORTFALLS))
        return next(filter(None, attempts), trial)

    def generated(self, values: Values, seed: int, is_largest: bool = False) -> list[Generated]:
        """Each valid input of these values as text, with the facts that a search needs about it."""
        name, recipe = self.validator.spec.case_count, Recipe(seed)
        cases = values.columns[name] if name else repeat(1)
        facts = zip(as_texts(values), self.validator.bounds.sizes_in(values), cases, strict=False)
        return [
            Generated(text, recipe, is_largest=is_largest, is_valid=True, sizes=sizes, test_cases=n)
            for text, sizes, n in facts
        ]

    def _batch(self, plans: Sequence[Plan], rng: Random) -> Values | None:
        bounds = self.validator.bounds
        with suppress(*REJECTIONS):
            values = Drawing(bounds, [Chooser(bounds, each, rng) for each in plans], rng).finished()
            self._accepted += len(plans)
            return values
        return None

    def _finished(self, choosers: list[Chooser], rng: Random, executor: Executor) -> Values | None:
        drawing = Drawing(self.validator.bounds, choosers, rng)
        try:
            values = drawing.finished()
            if self.validator.program:
                self.validator.filter(as_text(values), "the input", executor)
        except REJECTIONS as error:
            reason = str(error).removeprefix("the input: ").partition("\n")[0][:200]
            self.broken_lines[error.line if isinstance(error, RejectedError) else None] += 1
            self._rejections[reason or "a rule divides by 0"] += 1
            self._wasted_values += sum(map(len, drawing.values.columns.values()))
            return None
        self._accepted += 1
        return values
