import pytest

from tests.support.command import candycorn, write
from tests.support.mazes import SAMPLE, SAMPLE_ANSWER, SOLUTIONS, text_of


def compared(output, text=SAMPLE):
    return candycorn("diff", "--output", write("a.out", output), write("a.in", text))


def test_saved_output_is_compared_as_tokens():
    result = compared("\ufeff" + SAMPLE_ANSWER.replace(" ", "\r\n"))
    assert (result.status, result.out) == (0, "Accepted: 2 mazes checked, none wrong.\n")


def test_each_wrong_maze_is_named_with_its_wrong_answers_and_the_first_is_shown():
    result = compared("3 3 3\n3 3 9\n9 9 3\n3 3 9\n", text_of(*["#S#/E.#/###"] * 4))
    assert result.status == 1
    assert "3 of 4 mazes:\n  mazes 2, 4: wrong shortest\n  maze 3: wrong left, right" in result.out
    assert "Maze 2 (3×3)" in result.out
    assert "Maze 3 (3×3)" not in result.out


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("", "cut short: it has 0 numbers where 6"),
        ("37 5 5\n17", "cut short: it has 4 numbers where 6"),
        (SAMPLE_ANSWER + "0", "too long: it has 7 numbers"),
        ("Case 1: 37 5 5", "not all numbers: it holds 'Case'"),
        ("37 5 5\n17 17 09", "maze 2: wrong shortest"),
    ],
)
def test_a_flaw_of_form_is_said_to_be_so(output, message):
    result = compared(output)
    assert (result.status, message in result.out) == (1, True)


def test_a_solution_is_fed_the_exact_form():
    echo = write("echo.py", "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())")
    messy = "\ufeff" + SAMPLE.replace("\n", " \r\n\r\n")
    assert candycorn("diff", echo, "--json", stdin=messy).json["counterexample"]["output"] == SAMPLE


def test_the_json_has_the_keys_of_the_contract():
    report = candycorn("diff", SOLUTIONS["flat_grid"], "-", "--json", stdin=SAMPLE).json
    promised = {"verdict": "AC", "seed": None, "checked": 2, "hint": None, "counterexample": None}
    assert promised.items() <= report.items()
