"""The rule that one cell of a grid can be reached from another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from harness.spec.model import Word
from harness.spec.rules.sequences import SequenceRule

if TYPE_CHECKING:
    from harness.spec.model import Expr


@dataclass(frozen=True)
class Reachable(SequenceRule):
    """The rule `reachable(row, "S", "G", "#")`: a path of adjacent cells from S to G, with no #."""

    is_fitted_in_shrinking: ClassVar[bool] = True

    @property
    def fields(self) -> tuple[Expr, ...]:
        return self.arguments[:1]

    @property
    def marks(self) -> tuple[str, str, str]:
        """The characters of the start, the goal and the walls."""
        start, goal, *walls = (each.text for each in self.arguments if isinstance(each, Word))
        return start, goal, "".join(walls)

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        (start, goal, walls), grid = self.marks, columns[0]
        width = max(map(len, grid), default=0) + 1
        border = "\n" * width
        cells = list("".join([border, *(row.ljust(width, "\n") for row in grid), border]))
        waiting = [place for place, cell in enumerate(cells) if cell == start]
        while waiting:
            place = waiting.pop()
            if cells[place] == goal:
                return
            if cells[place] != "\n" and cells[place] not in walls:
                cells[place] = "\n"
                waiting += place - 1, place + 1, place - width, place + width
        yield -1, f"no path leads from {start} to {goal}"
