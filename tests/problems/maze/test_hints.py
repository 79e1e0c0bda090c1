import pytest

from tests.support.command import candycorn, write
from tests.support.mazes import SAMPLE, SOLUTIONS

PRINT = "walk(start, 3), walk(start, 1), shortest(start)"


def hint_for(answers):
    text = SOLUTIONS["flat_grid"].read_text().replace(PRINT, answers)
    report = candycorn("diff", write("sol.c", text), "--json", stdin=SAMPLE).json
    assert report["verdict"] == "WA"
    return report["hint"]


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("walk(start, 3), walk(start, 3), shortest(start)", "both of your walks keep the left"),
        ("shortest(start), walk(start, 3), walk(start, 1)", "you print shortest, left, right"),
        ("walk(start, 3), walk(start, 1), shortest(start) - 1", "your shortest answer is one too"),
    ],
)
def test_a_misreading_is_named(answers, words):
    assert words in hint_for(answers)


@pytest.mark.parametrize(
    "answers",
    [
        "walk(start, width == 8 ? 1 : 3), walk(start, width == 8 ? 3 : 1), shortest(start)",
        "walk(start, 3), walk(start, 1), shortest(start) - (width < 40)",
        "7, 7, 7",
    ],
)
def test_a_mistake_that_only_looks_like_a_known_one_gets_no_hint(answers):
    assert hint_for(answers) is None
