"""A Hypothesis strategy for valid mazes."""

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from generators.doors import are_apart, door_places
from generators.ground import Ground, blank
from generators.maze import FLOOR, MAX_SIDE, MIN_SIDE, WALL, Maze

__all__ = ["mazes"]


def mazes(*, min_side: int = MIN_SIDE, max_side: int = MAX_SIDE) -> st.SearchStrategy[Maze]:
    """Valid mazes whose width and height lie between the bounds. They shrink toward 3×3."""
    if not MIN_SIDE <= min_side <= max_side <= MAX_SIDE:
        raise InvalidArgument(f"need {MIN_SIDE} <= min_side <= max_side <= {MAX_SIDE}")
    return _mazes(st.integers(min_side, max_side))


@st.composite
def _mazes(draw: st.DrawFn, sides: st.SearchStrategy[int]) -> Maze:
    # Each draw means something at every size, so that shrinking the size spoils no other draw:
    # a side is cropped, and doors slide along their walls.
    width, height = size = draw(sides), draw(sides)
    walls = door_places(size)

    def door(side: int, offset: int) -> tuple[int, int]:
        return walls[side][offset % len(walls[side])]

    places = st.builds(door, st.integers(0, 3), st.integers(0, MAX_SIDE - 3))
    start, exit = draw(places), draw(places)
    if not are_apart(start, exit):
        exit = next(place for wall in walls for place in wall if are_apart(start, place))

    rows = list(blank(size, FLOOR).rows)
    row_bits = st.integers(0, 2 ** (MAX_SIDE - 2) - 1)
    for row in range(1, height - 1):
        stones = draw(row_bits)
        cells = (WALL if stones >> column & 1 else FLOOR for column in range(width - 2))
        rows[row] = WALL + "".join(cells) + WALL
    return Ground.of(Maze(tuple(rows))).with_doors(start, exit)
