"""The samplers for the characters of strings and grids."""

from collections.abc import Iterator
from itertools import compress, count
from typing import TYPE_CHECKING

from harness.execution.run import clock
from harness.spec.model import Call, Word, calls, names_in
from harness.spec.rules.grids import Reachable
from harness.spec.rules.totals import CharacterCount
from harness.spec.rules.whole_columns import OverRows
from harness.spec.sampling import bulk
from harness.spec.sampling.column import Column
from harness.spec.sampling.totals import windows

if TYPE_CHECKING:
    from harness.spec.model import Expr

_HALVINGS, _MOST_LETTERS_TRIED = 24, 30


def fit_count(column: Column, rule: CharacterCount) -> None:
    """Change random characters, so that those of a rule occur as often as it asks."""
    target = rule.arguments[1 - rule.side]
    own = [each for each in rule.characters if each in column.variable.characters]
    others = [each for each in column.variable.characters if each not in own]
    fillers = [each for each in others if each not in _limited(column)] or others
    target_moves = column.name in names_in(target) and calls(("occurrences",), target)
    for _ in range(_HALVINGS if target_moves else 1):
        is_changed = False
        for window in list(windows(column, rule, target)):
            text = "".join(column.cells[row] for row in window.rows)
            gap = int(window.gap(sum(map(text.count, own))))
            gap = (gap + (gap > 0)) // 2 if target_moves else gap
            old, new = (fillers, own) if gap > 0 else (own, fillers)
            if gap and new:
                old = old if sum(map(text.count, old)) >= gap else others
                cells, places = list(text), list(compress(count(), map(old.__contains__, text)))
                for place in bulk.sample(column.rng, places, abs(gap)):
                    cells[place] = column.favoured(new)
                column.set_characters(window.rows, cells)
                is_changed = True
        if not is_changed:
            return


def _limited(column: Column) -> str:
    """The column's characters whose number of occurrences some rule limits from above."""
    counts = [rule for rule in column.demands.rules if isinstance(rule, CharacterCount)]
    return "".join(rule.characters for rule in counts if rule.side == 0 or rule.test == "=")


def fit_loop(column: Column, rule: OverRows) -> None:
    """Try each letter at all the places where a `for` over a string's characters fails.

    The even places take their turn before the odd ones, so that neighbours do not change together.
    """
    values, inner, body = column.values.unrolled(rule.expr, column.scope)
    if column.spec.scope_of(rule.expr) != column.scope or not (found := [*_places(column, body)]):
        return
    rows = list(values.spread(range(len(column.cells)), column.scope, inner))
    places = values.column(found[0], inner)
    named = [each for each in _letters(body) if each in column.variable.characters]
    shuffled = bulk.shuffled(column.rng, column.variable.characters)
    for letter in list(dict.fromkeys([*named, *shuffled]))[:_MOST_LETTERS_TRIED]:
        for parity in (0, 1) if calls(("!=", "<", "not"), body) and found[1:] else (None,):
            clock.check()
            truths = zip(values.stream(body, inner, in_logic=True), rows, places, strict=False)
            wrong = [(row, place) for truth, row, place in truths if truth is False]
            if not wrong:
                return
            texts = {row: list(column.cells[row]) for row in dict(wrong)}
            for row, place in wrong:
                if parity in (None, place % 2) and 0 < place <= len(texts[row]):
                    texts[row][place - 1] = letter
            for row, text in texts.items():
                column.cells[row] = "".join(text)


def _places(column: Column, expr: "Expr") -> "Iterator[Expr]":
    """The position of each character of the column that an expression uses."""
    if isinstance(expr, Call) and expr.function == "character" and expr.arguments[0] == column.name:
        yield expr.arguments[1]
    elif isinstance(expr, Call):
        yield from (each for part in expr.arguments for each in _places(column, part))


def _letters(expr: "Expr") -> str:
    if isinstance(expr, Call):
        return "" if expr.function == "position" else "".join(map(_letters, expr.arguments))
    return expr.text if isinstance(expr, Word) else ""


def mirror(column: Column) -> None:
    """Copy the upper half of each square matrix, or grid, to its lower half."""
    groups, cells = [group.rows for group in column.groups], column.cells
    if column.variable.characters:
        for rows in groups:
            grid = [cells[row] for row in rows]
            if all(len(line) == len(grid) for line in grid):
                for at, (row, across) in enumerate(zip(rows, zip(*grid, strict=True), strict=True)):
                    cells[row] = "".join(across[:at]) + grid[at][at:]
        return
    for lines in column.values.groups(column.spec.scopes[column.scope].parent):
        matrix = groups[lines.start : lines.stop]
        for i, line in enumerate(matrix if {*map(len, matrix)} == {len(matrix)} else ()):
            for j in range(i):
                cells[line[j]] = cells[matrix[j][i]]


def clear_a_path(column: Column, rule: Reachable) -> None:
    """Put a start and a goal into each grid that has none, and clear a random path between them."""
    start, goal, walls = rule.marks
    free = [each for each in column.variable.characters if each not in walls + start + goal]
    fillers = [each for each in free if each not in _limited(column)] or free
    for rows in (group.rows for group in column.groups):
        lines = [column.cells[row] for row in rows]
        if sum(map(len, lines)) < 2 or not any(rule.faults([lines], None)):
            continue
        grid = list(map(list, lines))
        ends = _found(column, grid, start, goal), _found(column, grid, goal, start)
        for y, x in _path(column, *ends):
            if x < len(grid[y]) and grid[y][x] in walls:
                grid[y][x] = column.favoured(fillers or [start])
        column.set_characters(rows, [cell for line in grid for cell in line])


def _found(column: Column, grid: list[list[str]], mark: str, other: str) -> tuple[int, int]:
    """The position of a cell with this mark. If there is none, a random cell is given it."""
    if marked := [y for y, line in enumerate(grid) if mark in line]:
        return (y := column.rng.choice(marked)), grid[y].index(mark)
    places = [(y, x) for y, line in enumerate(grid) for x in range(len(line))]
    y, x = column.rng.choice([(y, x) for y, x in places if grid[y][x] != other] or places)
    grid[y][x] = mark
    return y, x


def _path(
    column: Column, start: tuple[int, int], goal: tuple[int, int]
) -> Iterator[tuple[int, int]]:
    (y, x), down, across = start, goal[0] - start[0], goal[1] - start[1]
    steps = [(1 if down > 0 else -1, 0)] * abs(down) + [(0, 1 if across > 0 else -1)] * abs(across)
    for dy, dx in bulk.shuffled(column.rng, steps):
        y, x = y + dy, x + dx
        yield y, x
