import pytest
from hypothesis import find, given
from hypothesis.errors import InvalidArgument

from generators.strategies import mazes
from harness import solve
from harness.problems.maze.rules import first_violation


@given(mazes())
def test_drawn_mazes_are_valid(maze):
    assert first_violation(maze) is None


@given(mazes(min_side=5, max_side=7))
def test_the_bounds_hold(maze):
    assert 5 <= min(maze.size) <= max(maze.size) <= 7


def test_impossible_bounds_are_refused():
    with pytest.raises(InvalidArgument):
        mazes(max_side=41)


def test_a_failure_shrinks_to_a_tiny_maze():
    assert find(mazes(), lambda maze: True).size == (3, 3)
    assert find(mazes(), lambda maze: solve(maze).left != solve(maze).right).area <= 16
