from tests.support.command import candycorn, write
from tests.support.mazes import SAMPLE, SOLUTIONS, WRONG


def test_each_survivor_of_a_weak_set_is_broken_by_the_family_that_is_named():
    write("tests/sample.in", SAMPLE)
    result = candycorn("audit", "tests", "--json", "--time-limit", 0.3)
    assert (result.status, len(result.rows)) == (1, len(WRONG))
    assert result.rows["wrong_answer/swapped_hands.py"]["test"] == "sample"
    assert result.rows["wrong_answer/sees_old_exit.cpp"]["family"] == "leftovers"
    lacks = " ".join(result.json["lacks"])
    assert all(gap in lacks for gap in ("40×40", "top to top", "path of 900", "walk of 1900"))

    for family in {row["family"] for row in result.rows.values() if not row["as_expected"]}:
        more = candycorn("gen", "--count", 100, "--seed", 1, "--family", family).out
        write(f"tests/{family}.in", more)
    result = candycorn("audit", "tests", "--time-limit", 0.3)
    assert result.status == 0
    assert f"{len(WRONG)} of {len(WRONG)} get the verdict" in result.out
    assert SOLUTIONS["cap_on_steps"].name in result.out
