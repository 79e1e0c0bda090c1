import fcntl
import json
import shlex
import time
from pathlib import Path

import pytest

from tests.support.command import UNHURRIED, candycorn, found, started, write
from tests.support.mazes import SOLUTIONS, altered_c, counterexample_mazes


def test_the_saved_counterexample_repeats_the_failure_by_the_printed_command():
    solution = write("my maze's.py", SOLUTIONS["swapped_hands"].read_bytes())
    result = candycorn("stress", solution, "--time-limit", 3, *UNHURRIED)
    assert result.status == 1
    assert result.out.startswith("Wrong answer on a 4×3 maze (the smallest possible; ")
    assert "--seed" in result.err
    [saved] = Path("counterexamples").glob("*.in")
    assert candycorn("solve", saved).out == saved.with_suffix(".ans").read_text()
    command = shlex.split(result.out.rpartition("Try again with: ")[2])
    assert command == ["candycorn", "diff", str(solution), str(saved), "--time-limit", "3.0"]
    assert candycorn(*command[1:]).status == 1


def test_saving_overwrites_nothing():
    first = found(SOLUTIONS["swapped_hands"])["saved"]
    write(first, "my notes")
    second = found(SOLUTIONS["swapped_hands"])["saved"]
    assert second != first
    assert Path(first).read_text() == "my notes"
    assert len(list(Path("counterexamples").glob("[!.]*"))) == 4


def test_a_seed_gives_the_same_counterexample_whatever_the_jobs():
    arguments = SOLUTIONS["first_path_not_shortest"], "--size", "9x7", "--seed", 5
    one, two = (found(*arguments, "--jobs", jobs) for jobs in (1, 3))
    assert one["seed"] == 5
    assert one["counterexample"] == two["counterexample"]


@pytest.mark.long
def test_waiting_for_a_turn_at_the_machine_uses_up_no_budget(monkeypatch, tmp_path):
    monkeypatch.setenv("CANDYCORN_CACHE", str(tmp_path))
    solution = SOLUTIONS["swapped_hands"]
    assert candycorn("stress", solution, "--seconds", 0).status == 4
    [lock] = tmp_path.glob("machine-*.lock")
    with lock.open() as machine:
        fcntl.flock(machine, fcntl.LOCK_EX)
        with started("stress", solution, "--seconds", 5, "--json") as process:
            assert any("Seed" in line for line in process.stderr)
            time.sleep(6)
            fcntl.flock(machine, fcntl.LOCK_UN)
            assert json.load(process.stdout)["verdict"] == "WA"


def passes_with_the_note(solution, note):
    """Whether it comes to that note, in searches that grow until one gets far enough."""
    for seconds in 1, 4, 16, 64:
        result = candycorn("stress", solution, "--seconds", seconds)
        assert result.status == 0, result.out
        if note in result.err:
            return True
    return False


def test_a_right_solution_that_leaks_200_kb_a_maze_passes():
    solution = altered_c("static char *volatile leak; memset(leak = malloc(200000), 1, 200000);")
    assert passes_with_the_note(solution, "gave MLE. That does not count")
    assert candycorn("grade", solution).status == 0


def test_a_solution_sized_for_a_judges_file_passes():
    solution = altered_c("if (mazes >= 100) abort();")
    assert passes_with_the_note(solution, "gave RTE. That does not count")


def test_a_failure_that_needs_many_mazes_counts_if_a_judges_file_can_hold_them():
    solution = altered_c("if (mazes >= 30) abort();")
    mazes = counterexample_mazes(found(solution))
    assert [maze.size for maze in mazes] == [(3, 3)] * 31


def test_mazes_can_come_from_the_users_generator():
    generator = write(
        "gen.py",
        "import sys\nw = 5 + int(sys.argv[1]) % 9\n"
        "print(1, f'{w} 3', "
        "'#S' + '#' * (w - 2), 'E' + '.' * (w - 2) + '#', '#' * w, sep='\\r\\n')",
    )
    arguments = "--generator", generator, "--seed", 4, "--shrink-seconds", 0
    report = found(SOLUTIONS["swapped_hands"], *arguments)
    assert [maze.size for maze in counterexample_mazes(report)] == [(9, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [("print(1, 2)", "printed an invalid input"), ("1 / 0", "ZeroDivisionError"), ("", "nothing")],
)
def test_a_generator_that_fails_is_a_judge_error(text, message):
    result = candycorn(
        "stress", SOLUTIONS["flat_grid"], "-pmaze", "--generator", write("gen.py", text)
    )
    assert result.status == 3
    assert "the generator gen.py" in result.err
    assert message in result.err
