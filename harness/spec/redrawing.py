"""Drawing an input after a model, whose values it keeps wherever the rules allow."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from harness.spec.bounds import Bounds
from harness.spec.choosers import Chooser, Plan
from harness.spec.drawing import Drawing
from harness.spec.intervals import LOW
from harness.spec.model import ROOT
from harness.spec.sampling.column import Column
from harness.spec.values import Values

_SIZE_OF_NEW_PARTS = 3

Origin = tuple[int | None, int]
"""A row's source: a row of the model (None if new), and which copy of the model it belongs to."""


@dataclass(frozen=True)
class Growth:
    """The source of the extra rows of an array, or characters of a string, that has grown."""

    kind: Literal["new", "repeat", "stretch", "copy"] = "new"
    """The way to grow: new items at `place`, more of the one there, more of each, or whole copies.
    """
    place: float = 1
    """Where new items go, from 0 at the start to 1 at the end."""
    label_steps: dict[str, list[int]] = field(default_factory=dict)
    """For each name of labels, the amount by which each row is raised from one copy to the next."""
    shares_first_label: bool = False
    """True if the copies meet in their first vertex. If not, each starts where the last ended."""

    def origins(self, old: int, new: int) -> list[Origin]:
        if new <= old:
            return [(each, 0) for each in range(new)]
        if not old:
            return [(None, 0)] * new
        if self.kind == "copy":
            return [(each % old, each // old) for each in range(new)]
        if self.kind == "stretch":
            return [(each * old // new, 0) for each in range(new)]
        at = round(self.place * old)
        added = min(at, old - 1) if self.kind == "repeat" else None
        return [(each, 0) for each in (*range(at), *[added] * (new - old), *range(at, old))]


class Redrawing(Drawing):
    """The drawing of an input that keeps a model's values wherever the rules allow.

    The model's values may be out of range, and its counts need not match its rows. The names in
    `afresh` are drawn without regard to the model.
    """

    def __init__(
        self,
        bounds: Bounds,
        model: Values,
        rng: Random,
        growth: Growth = Growth(),
        afresh: Collection[str] = (),
    ) -> None:
        super().__init__(bounds, [Chooser(bounds, Plan(_SIZE_OF_NEW_PARTS), rng)], rng)
        self._model, self._growth, self._afresh = model, growth, afresh
        self._origins: dict[int, list[Origin]] = {ROOT: [(0, 0)]}

    def fill(self, column: Column) -> None:
        if column.name in self._afresh:
            return super().fill(column)
        column.clear()
        name, origins = column.name, self._origins_in(column.scope)
        cells, steps = self._model.columns[name], self._growth.label_steps.get(name)
        shared = self.bounds.ranges[name][LOW] if self._growth.shares_first_label else None
        for group in column.groups:
            if column.is_plain and not (steps or group.limits):
                sources = (origins[row][0] for row in group.rows)
                kept: list[Any] = [None if each is None else cells[each] for each in sources]
                if kept and None not in kept and group.low <= min(kept) <= max(kept) <= group.high:
                    column.set_numbers(group.rows, kept)
                    continue
            for row, low, high in zip(group.rows, group.lows, group.highs, strict=True):
                origin, copy = origins[row]
                value = None if origin is None else cells[origin]
                if steps and origin is not None and value not in (None, shared):
                    value += copy * steps[origin]
                column.cells[row] = self._within(column, row, value, low, high)
        return None

    def _origins_in(self, scope: int) -> list[Origin]:
        if scope not in self._origins:
            groups, found = self._model.groups(scope), list[Origin]()
            outer = self._origins_in(self.spec.scopes[scope].parent)
            for (origin, _), size in zip(outer, self.values.sizes[scope], strict=True):
                rows: Sequence[int] = () if origin is None else groups[origin]
                places = self._growth.origins(len(rows), size)
                found += [(None if at is None else rows[at], copy) for at, copy in places]
            self._origins[scope] = found
        return self._origins[scope]

    def _within(self, column: Column, row: int, value: Any, low: int, high: int) -> Any:
        if value is None:
            # A new edge of a tree must name the new vertex, which is the highest.
            is_newest = column.name in self.bounds.labels and self.rng.random() < 0.5
            return column.made(row, high if is_newest else column.manner.pick(low, high))
        if not isinstance(value, str):
            number = int(value * column.scale)
            is_kept = low <= number <= high and (
                column.scale == 1 or number == value * column.scale
            )
            return value if is_kept else column.made(row, max(low, min(number, high)))
        if low <= len(value) <= high:
            return value
        places = self._growth.origins(len(value), max(low, min(len(value), high)))
        letters = value or column.variable.characters
        return "".join(self.rng.choice(letters) if at is None else value[at] for at, _ in places)
