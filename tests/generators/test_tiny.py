import pytest

from generators.tiny import every_maze, tiny_mazes
from harness.problems.maze.rules import first_violation

COUNTS = {
    (3, 3): 12,
    (3, 4): 38,
    (3, 5): 106,
    (3, 6): 274,
    (4, 4): 208,
    (4, 5): 1072,
    (4, 6): 5264,
    (5, 5): 10484,
}


@pytest.mark.parametrize("size", COUNTS)
def test_a_size_and_its_transpose_have_the_known_count_of_mazes(size):
    assert len(every_maze(size)) == len(every_maze(size[::-1])) == COUNTS[size]


def test_there_are_28764_tiny_mazes_all_valid_and_the_simplest_first():
    mazes = list(tiny_mazes())
    assert len(set(mazes)) == len(mazes) == 28_764
    assert sum(max(maze.size) <= 5 for maze in mazes) == 13_136
    assert not any(map(first_violation, mazes))
    assert mazes == sorted(mazes, key=lambda maze: maze.complexity())
