import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import Maze
from generators.strategies import mazes
from generators.tiny import tiny_mazes
from harness import solve
from harness.errors import JudgeError
from harness.judging.test_cases import TestCase
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.lockstep import solve_mazes
from harness.problems.maze.outputs import MazeChecker
from harness.problems.maze.text import trusted_mazes
from tests.support.mazes import SAMPLE, text_of


def test_the_sample_has_the_answers_of_the_statement():
    assert list(map(solve, trusted_mazes(SAMPLE.encode()))) == [(37, 5, 5), (17, 17, 9)]


@pytest.mark.parametrize(
    ("picture", "answer"),
    [
        ("#S#/#.#/#.#/#E#", (4, 4, 4)),
        ("#E#/#.#/#S#", (3, 3, 3)),
        ("#####/#...#/#.#.#/#.#.#/#S#E#", (9, 9, 9)),
        ("#S#/E.#/###", (3, 3, 3)),
        ("#S##/#..#/E..#/####", (6, 4, 4)),
    ],
)
def test_mazes_worked_out_on_paper(picture, answer):
    assert solve(Maze.drawn(picture)) == answer


def test_the_two_solvers_agree_on_every_tiny_maze():
    tiny = list(tiny_mazes())
    assert solve_mazes(tiny).tolist() == [list(solve(maze)) for maze in tiny]


@given(st.lists(mazes(), min_size=1, max_size=3), st.sampled_from([1, 30]))
def test_the_two_solvers_agree_in_small_batches_and_in_lock_step(some, copies):
    assert solve_mazes(some * copies).tolist() == [list(solve(maze)) for maze in some] * copies


@given(mazes())
def test_turning_keeps_all_three_answers(maze):
    assert solve(maze.turned()) == solve(maze)


@given(mazes())
def test_mirroring_swaps_the_two_hands_and_so_does_swapping_the_doors(maze):
    left, right, shortest = solve(maze)
    assert solve(maze.mirrored()) == solve(maze.reversed()) == (right, left, shortest)


def test_a_fault_of_the_fast_solver_is_never_a_wrong_answer():
    with pytest.raises(JudgeError, match="fast solver"):
        MazeChecker()(TestCase(text_of("#S#/E.#/###").encode(), b"3 3 4\n"), b"3 3 3\n")


def test_a_spot_check_notices_a_fault_of_the_fast_solver():
    batch = MazeBatch.of([Maze.drawn("#S#/E.#/###")])
    with pytest.raises(JudgeError, match="fast solver"):
        MazeBatch(batch.text, batch.offsets, np.array([[3, 3, 4]])).spot_checked()
