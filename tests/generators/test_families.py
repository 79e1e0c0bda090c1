from collections import deque
from itertools import islice, product

import pytest

from generators.doors import door_places
from generators.families import FAMILIES
from generators.rng import Rng
from generators.textures import TEXTURES
from harness import solve
from harness.problems.maze.rules import first_violation

LARGEST = (40, 40)


def one_round(family, size=None):
    return list(FAMILIES[family].round(Rng(1), size))


def some(family, count, size=None):
    return list(islice(FAMILIES[family].mazes(Rng(1), size), count))


def search(maze):
    """The cells in the order that a breadth-first search leaves them, and its longest queue."""
    queue, seen, order, longest = deque([maze.start]), {maze.start}, [], 0
    while queue:
        longest = max(longest, len(queue))
        row, column = queue.popleft()
        order.append((row, column))
        for cell in (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1):
            if maze.is_open(cell) and cell not in seen:
                seen.add(cell)
                queue.append(cell)
    return order, longest


def side(maze, door):
    return next(n for n, places in enumerate(door_places(maze.size)) if door in places)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_makes_valid_mazes_of_the_size_asked_for(family):
    assert not any(map(first_violation, some(family, 150)))
    for size in product((3, 4, 5, 8, 39, 40), repeat=2):
        for maze in some(family, 6, size):
            assert maze.size == size
            assert first_violation(maze) is None, str(maze)


def test_mixed_mazes_come_in_every_width_and_height():
    mazes = some("mixed", 600)
    assert {maze.width for maze in mazes} == {maze.height for maze in mazes} == {*range(3, 41)}


@pytest.mark.parametrize("texture", TEXTURES)
def test_a_texture_has_doors_on_every_side(texture):
    assert {side(maze, maze.start) for maze in some(texture, 40, (12, 11))} == {0, 1, 2, 3}


def test_pockets_hold_floor_that_nobody_can_reach():
    assert all(len(search(m)[0]) < len(list(m.open_cells())) for m in some("pockets", 9, LARGEST))


def test_the_extreme_sizes_are_crossed():
    assert {maze.size for maze in one_round("sizes")} == set(product((3, 39, 40), repeat=2))


def test_every_pair_of_door_sides_occurs():
    assert len({(side(m, m.start), side(m, m.exit)) for m in one_round("sides")}) == 16


@pytest.mark.parametrize("size", [(9, 8), LARGEST])
def test_both_doors_take_all_eight_places_beside_a_corner(size):
    mazes = one_round("corners", size)
    places = {cells[end] for cells in door_places(size) for end in (0, -1)}
    assert len(places) == 8
    assert {maze.start for maze in mazes} == {maze.exit for maze in mazes} == places


def test_close_doors_stand_across_a_corner_or_one_wall_apart():
    mazes = one_round("close-doors", (9, 9))
    gaps = {(abs(m.start[0] - m.exit[0]), abs(m.start[1] - m.exit[1])) for m in mazes}
    assert gaps == {(1, 1), (0, 2), (2, 0)}


def test_the_extremes_reach_their_marks():
    assert max(solve(maze).shortest for maze in one_round("long-path")) >= 900
    walks = [solve(maze) for maze in one_round("long-walk")]
    assert max(answer.left for answer in walks) >= 1900
    assert max(answer.right for answer in walks) >= 1900
    assert max(search(maze)[1] for maze in one_round("wide-queue")) > 100
    for maze in one_round("full-search"):
        order, _ = search(maze)
        assert (len(order), order[-1]) == (38 * 38 + 2, maze.exit)
