"""A test with no answer earns no mark, and --reference-limit keeps inputs within a brute force."""

from pathlib import Path

import pytest

from tests.support.command import candycorn, found, write, write_all

pytestmark = pytest.mark.needs("gcc")

SPEC = "n\nwhere\n  1 <= n <= 10^6\n"
LIMIT = "--reference-limit", "n <= 100"


def echo(step=""):
    return f'#include <stdio.h>\nint main() {{ int n; scanf("%d", &n); {step}; printf("%d", n); }}'


HANGS, LIES = echo("while (n > 100) fflush(stdout)"), echo("if (n > 100) n = 0")
STORED = {"small/1.in": "5", "small/1.ans": "5", "large/1.unanswered": "5000"}


def scores(*options):
    write_all("class", {"right.c": echo(), "gives_up.c": LIES})
    rows = candycorn("grade", "class", "-p", "p", "--shrink-seconds", 0, "--json", *options).rows
    return rows["right.c"]["score"], rows["gives_up.c"]["score"]


@pytest.mark.parametrize("reference", [{}, {"brute.c": echo("if (n > 100) return 1")}])
def test_grade_stops_at_a_stored_test_that_nothing_can_answer(reference):
    write_all("p", STORED | reference | {"input.spec": SPEC})
    result = candycorn("grade", write("s.c", LIES), "-p", "p")
    assert (result.status, result.out) == (2, "")
    assert all(way in result.err for way in ("large/1", "--reference-limit", "faster --reference"))


@pytest.mark.parametrize("name", ["brute.c", "submissions/accepted/fast.c"])
def test_a_faster_solution_answers_a_stored_test(name):
    write_all("p", STORED | {name: echo()})
    assert scores() == (100, 50)


def test_a_stored_test_outside_the_limit_is_left_out():
    write_all("p", STORED | {"brute.c": LIES, "input.spec": SPEC})
    assert scores(*LIMIT) == (100, 100)


@pytest.mark.long
def test_grade_stops_if_the_reference_is_too_slow_for_a_generated_test():
    write_all("p", {"brute.c": HANGS, "input.spec": SPEC})
    assert candycorn("grade", write("s.c", LIES), "-p", "p").status == 2


@pytest.mark.parametrize(
    "generator", [{}, {"gen.py": "import random\nprint(random.randint(1, 300))"}]
)
def test_a_suite_keeps_within_the_limit(generator):
    write_all(".", generator | {"brute.c": HANGS, "input.spec": SPEC})
    assert candycorn("suite", "t", "--seconds", 1, *LIMIT).status == 0
    values = [int(path.read_text()) for path in Path("t").rglob("*.in")]
    assert (max(values) <= 100, len(values) > 9, list(Path("t").rglob("*.unanswered"))) == (
        True,
        True,
        [],
    )


def test_stress_never_asks_the_reference_outside_the_limit_but_still_runs_the_solution():
    text = "n\na[n]\nwhere\n  1 <= n <= 1000\n  1 <= a <= 9\n"
    write_all(".", {"brute.c": LIES, "input.spec": text, "sol.c": echo()})
    report = candycorn("stress", "sol.c", "--seconds", 0.5, *LIMIT, "--json").json
    assert (report["counterexample"], "reference-too-slow" in report["note_codes"]) == (None, False)
    assert (report["reached"]["n"]["run"], report["reached"]["n"]["compared"] <= 100) == (
        1000,
        True,
    )
    assert found(write("crash.c", echo("if (n > 900) return 1")), *LIMIT)["verdict"] == "RTE"
    assert candycorn("diff", "sol.c", *LIMIT, stdin="101\n" + "1 " * 101).out[:10] == "No failure"


@pytest.mark.parametrize(
    ("files", "limit", "cause"),
    [
        ({"input.spec": SPEC}, "m <= 8", "m"),
        ({"input.spec": SPEC}, "n <= 0", "no input can meet"),
        ({"gen.py": "print(1)"}, "n <= 8", "input.spec"),
    ],
)
def test_a_limit_that_cannot_be_used_is_refused(files, limit, cause):
    write_all(".", files | {"brute.c": echo(), "sol.c": LIES})
    result = candycorn("stress", "sol.c", "--reference-limit", limit)
    assert (result.status, result.err[:17], cause in result.err) == (2, "--reference-limit", True)
