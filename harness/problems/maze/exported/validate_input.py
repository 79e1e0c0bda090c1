"""Exits with 42 if standard input is a valid test in its exact form, and with 43 if it is not."""

import re
import sys


def require(condition: object, rule: str) -> None:
    if not condition:
        print(rule, file=sys.stderr)
        sys.exit(43)


def check_maze(rows: "list[str]") -> None:
    height, width = len(rows), len(rows[0])
    cells = {
        (r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"
    }
    doors = {cell: place for place, cell in cells.items() if cell != "."}
    require(sorted(cell for cell in cells.values() if cell != ".") == ["E", "S"], "one S and one E")
    for (r, c), cell in cells.items():
        sides = (r in (0, height - 1)) + (c in (0, width - 1))
        require(sides == (cell != "."), "only S and E are on the border, and not in a corner")
    (start_row, start_column), (exit_row, exit_column) = doors["S"], doors["E"]
    require(abs(start_row - exit_row) + abs(start_column - exit_column) > 1, "S and E are apart")
    reached = [doors["S"]]
    del cells[doors["S"]]
    for r, c in reached:
        reached += [p for p in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if cells.pop(p, "")]
    require(doors["E"] in reached, "E can be reached from S")


def main() -> None:
    text = sys.stdin.buffer.read().decode("latin-1")
    require(text.endswith("\n"), "the last line has a line end")
    lines = iter(text[:-1].split("\n"))
    count = next(lines)
    require(re.fullmatch("[1-9][0-9]?|100", count), "the count of mazes is from 1 to 100")
    for _ in range(int(count)):
        size = next(lines, "")
        require(re.fullmatch("[1-9][0-9]? [1-9][0-9]?", size), "a maze starts with its size")
        width, height = map(int, size.split())
        require(3 <= width <= 40 and 3 <= height <= 40, "width and height are from 3 to 40")
        rows = [next(lines, "") for _ in range(height)]
        require(all(re.fullmatch(f"[#.SE]{{{width}}}", row) for row in rows), "rows of w cells")
        check_maze(rows)
    require(next(lines, None) is None, "nothing follows the last maze")
    sys.exit(42)


if __name__ == "__main__":
    main()
