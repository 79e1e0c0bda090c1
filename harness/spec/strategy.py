"""A spec as a Hypothesis strategy. Hypothesis makes the wishes, and so can shrink them."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from harness.spec import styles
from harness.spec.bounds import Bounds
from harness.spec.by_name import by_name
from harness.spec.choosers import Chooser, Plan
from harness.spec.drawing import Drawing
from harness.spec.sampler import REJECTIONS
from harness.spec.sampling.column import Column, Group, Manner

_SEEDS = 2**16


class _HypothesisChooser(Chooser):
    """The chooser that asks Hypothesis for each size, number and string."""

    def __init__(self, bounds: Bounds, max_size: int, draw: st.DrawFn, rng: Random) -> None:
        super().__init__(bounds, Plan(max_size + 1), rng)
        self._draw = draw

    def manner(self, column: Column) -> Manner:
        """The samplers' way to replace a wish. It draws nothing, since they may try many times."""
        own = Chooser(self.bounds, self.plan, self.rng).manner(column)
        return Manner(styles.nearest_zero, own.wider, own.string)

    def picker(self, column: Column) -> styles.Pick:
        is_a_size = column.name in self.bounds.sizes or column.name in self.bounds.label_counts
        room = self.plan.size - 1
        return lambda low, high: self._draw(
            st.integers(low, min(high, low + room) if is_a_size else high)
        )

    def arranged(self, column: Column, numbers: Sequence[int]) -> Sequence[int]:
        return numbers

    def string_maker(self, column: Column) -> Callable[[int], str] | None:
        alphabet = column.variable.characters
        return lambda length: self._draw(st.text(alphabet, min_size=length, max_size=length))

    def place_markers(self, column: Column, group: Group) -> None:
        """Place no markers in a grid, which would be changes that Hypothesis cannot undo."""


@st.composite
def values_by_name(draw: st.DrawFn, bounds: Bounds, max_size: int) -> dict[str, Any]:
    """A valid input's values, with no count more than `max_size` above its least."""
    rng = Random(draw(st.integers(0, _SEEDS)))
    try:
        return by_name(
            Drawing(bounds, [_HypothesisChooser(bounds, max_size, draw, rng)], rng).finished()
        )
    except REJECTIONS:
        reject()
