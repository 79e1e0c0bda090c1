"""The one maze type, with its images."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

WALL, FLOOR, START, EXIT = "#.SE"
MIN_SIDE, MAX_SIDE = 3, 40

Cell = tuple[int, int]
"""Row and column, from 0 at the top left."""
Size = tuple[int, int]
"""Width and height."""

_SWAP_DOORS = str.maketrans(START + EXIT, EXIT + START)


@dataclass(frozen=True, slots=True)
class Maze:
    """A grid of `#`, `.`, `S` and `E`. Whether it keeps the rules is the validator's business."""

    rows: tuple[str, ...]

    @classmethod
    def drawn(cls, picture: str) -> "Maze":
        """The maze whose rows are parted by slashes or white space, as in `#S#/E.#/###`."""
        return cls(tuple(picture.replace("/", " ").split()))

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def start(self) -> Cell:
        return divmod("".join(self.rows).index(START), self.width)

    @property
    def exit(self) -> Cell:
        return divmod("".join(self.rows).index(EXIT), self.width)

    def __str__(self) -> str:
        """The maze as it stands in an input: its size, then its rows."""
        return f"{self.width} {self.height}\n" + "\n".join(self.rows) + "\n"

    def is_open(self, cell: Cell) -> bool:
        """Whether a walker may stand here. Outside the maze it may not."""
        row, column = cell
        inside = 0 <= row < self.height and 0 <= column < self.width
        return inside and self.rows[row][column] != WALL

    def open_cells(self) -> Iterator[Cell]:
        for row, cells in enumerate(self.rows):
            yield from ((row, column) for column, cell in enumerate(cells) if cell != WALL)

    def complexity(self) -> tuple[int, int, int, str]:
        """The one order that says which maze is simpler: area, height, open cells, text."""
        text = "".join(self.rows)
        return len(text), self.height, len(text) - text.count(WALL), text

    def turned(self) -> "Maze":
        """A quarter turn clockwise, which keeps all three answers."""
        return self.transposed().mirrored()

    def mirrored(self) -> "Maze":
        """Flipped left to right, which swaps the two hands."""
        return Maze(tuple(row[::-1] for row in self.rows))

    def transposed(self) -> "Maze":
        """Rows for columns, which swaps the two hands."""
        return Maze(tuple(map("".join, zip(*self.rows, strict=True))))

    def reversed(self) -> "Maze":
        """`S` for `E`, which swaps the two hands."""
        return Maze(tuple(row.translate(_SWAP_DOORS) for row in self.rows))

    def orientations(self) -> Iterator["Maze"]:
        """The four turns, each followed by its mirror image. The maze itself comes first."""
        maze = self
        for _ in range(4):
            yield maze
            yield maze.mirrored()
            maze = maze.turned()

    def images(self) -> Iterator["Maze"]:
        """The eight orientations, walked both ways. A symmetric maze repeats some."""
        yield from self.orientations()
        yield from self.reversed().orientations()

    def without_rows(self, first: int, stop: int) -> "Maze":
        return Maze(self.rows[:first] + self.rows[stop:])

    def with_cells(self, changes: Mapping[Cell, str]) -> "Maze":
        rows = list(self.rows)
        for (row, column), cell in changes.items():
            rows[row] = rows[row][:column] + cell + rows[row][column + 1 :]
        return Maze(tuple(rows))
