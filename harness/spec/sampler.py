"""Drawing a spec's inputs again and again, until they meet its rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from harness.errors import UnusableError
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.parts import Generated, InvalidInputError
from harness.shrinking.state import Recipe
from harness.spec.bounds import MAX_VALUES
from harness.spec.column import RejectedError, TooLargeError
from harness.spec.designs import Design, DesignedDrawing
from harness.spec.drawing import Drawing, Plan
from harness.spec.intervals import HIGH
from harness.spec.validator import SpecValidator
from harness.spec.values import Values
from harness.spec.writing import as_text

TRIAL_SIZE = 20
"""The size at which a design is tried, before any time is spent on a large input in it."""
REJECTIONS = (RejectedError, InvalidInputError, ArithmeticError)
_TRIES, _MOST_WASTED_VALUES = 400, 300_000


class Designed(NamedTuple):
    values: Values
    is_cut_down: bool = False
    """True if the input is smaller than was asked for, since a larger one was rejected."""


class Sampler:
    """A source of a spec's valid inputs, which counts the reasons for which it rejects others."""

    def __init__(self, validator: SpecValidator) -> None:
        self.validator = validator
        self._accepted = 0
        self._rejections: Counter[str] = Counter()
        self.broken_lines: Counter[int | None] = Counter()
        """The number of rejected inputs that broke the rule on each line."""
        self._wasted_values = 0
        self._was_too_large = False
        """True if the latest input was rejected only for the limit on size."""

    @property
    def rejected_share(self) -> float:
        rejected = self._rejections.total()
        return rejected / max(1, self._accepted + rejected)

    @property
    def largest_count(self) -> int:
        """The highest bound on any of the names that decide an input's size."""
        bounds = self.validator.bounds
        return max((int(bounds.ranges[name][HIGH]) for name in bounds.sizes), default=0)

    def valid(self, plan: Plan, rng: Random, executor: Executor = LAUNCHES) -> Iterator[Values]:
        """Yield valid inputs drawn to a plan, whose size grows while inputs are rejected.

        Raises UnusableError if no input has ever been valid.
        """
        rejected_in_a_row = 0
        for _ in range(_TRIES):
            if not self._accepted and self._wasted_values >= _MOST_WASTED_VALUES:
                break
            grown = replace(plan, size=plan.size + rejected_in_a_row // 20)
            if values := self.attempt(grown, rng, executor):
                rejected_in_a_row = 0
                yield values
            else:
                rejected_in_a_row += 1
        if not self._accepted:
            [(reason, times)] = self._rejections.most_common(1)
            raise UnusableError(
                f"the spec {self.validator.name} gave no valid input in "
                f"{self._rejections.total()} tries. In {times} of them, {reason.rstrip('.')}.\n"
                "Check that the rules can be met. If they can, give a --generator beside the "
                "spec, which then checks and shrinks its inputs."
            )

    def attempt(self, plan: Plan, rng: Random, executor: Executor = LAUNCHES) -> Values | None:
        """Draw one input to a plan. None if it is invalid."""
        return self._finished(Drawing(self.validator.bounds, plan, rng), executor)

    def in_design(
        self,
        design: Design,
        size: int,
        rng: Random,
        executor: Executor = LAUNCHES,
        *,
        falls_gently: bool = False,
    ) -> Designed | None:
        """The largest valid input in this design up to `size`, or None.

        A rejected input is drawn again at a third of the size. `falls_gently` takes smaller steps
        at first, and for as long as only the limit on size is in the way.
        """

        def attempt(size: int) -> Values | None:
            drawing = DesignedDrawing(self.validator.bounds, design, size, rng)
            return self._finished(drawing, executor)

        trial = attempt(min(size, TRIAL_SIZE)) or attempt(min(size, 5 * TRIAL_SIZE))
        is_cut_down = False
        while trial and size > TRIAL_SIZE:
            if values := attempt(size):
                return Designed(values, is_cut_down)
            size, is_cut_down = min(size, self.largest_count), True
            is_near = self._was_too_large or size > 2 * min(self.largest_count, MAX_VALUES) // 3
            size = size * 4 // 5 if falls_gently and is_near else size // 3
        return Designed(trial, is_cut_down) if trial else None

    def generated(self, values: Values, seed: int, is_largest: bool = False) -> Generated:
        """A valid input's values as text, with the facts that a search needs about it."""
        name = self.validator.spec.case_count
        return Generated(
            as_text(values),
            Recipe(seed),
            is_largest=is_largest,
            is_valid=True,
            sizes=self.validator.bounds.sizes_in(values),
            test_cases=values.columns[name][0] if name else 1,
        )

    def _finished(self, drawing: Drawing, executor: Executor) -> Values | None:
        try:
            values = drawing.finished()
            if self.validator.program:
                self.validator.filter(as_text(values), "the input", executor)
        except REJECTIONS as error:
            reason = str(error).removeprefix("the input: ").partition("\n")[0][:200]
            self.broken_lines[error.line if isinstance(error, RejectedError) else None] += 1
            self._was_too_large = isinstance(error, TooLargeError)
            self._rejections[reason or "a rule divides by 0"] += 1
            self._wasted_values += sum(map(len, drawing.values.columns.values()))
            return None
        self._accepted += 1
        return values
