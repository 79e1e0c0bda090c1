"""No test is written or used on which the samples, the reference and the accepted ones differ."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.command import candycorn, contents, write, write_all
from tests.support.problems import CAPPED, SAMPLE, SPEC, SUM, SUM_IN_C

pytestmark = pytest.mark.needs("gcc")

AREA = """# Sum
## Input
The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 50$).
## Output
Print their sum.
## Sample input 1
```
20 30
```
## Sample output 1
```
50
```
"""
WRITERS = [
    "suite out --seconds 0",
    "suite out --seconds 1",
    "export out",
    "grade s.py --report out",
]


def in_c(answer):
    return SUM_IN_C.replace("a + b", answer)


def accepted(**programs):
    return {f"submissions/accepted/{name}.c": text for name, text in programs.items()}


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("wrong", ["a", "z"])
def test_a_wrong_accepted_solution_stops_every_command_whatever_its_name(command, wrong):
    programs = accepted(m=SUM_IN_C, **{wrong: in_c("a + b > 9 ? 9 : a + b")})
    write_all("p", programs | {"input.spec": SPEC})
    write("s.py", SUM)
    result = candycorn(*command.split(), "-p", "p")
    assert (result.status, os.path.exists("out")) == (1, False)
    shown = result.out.split()
    a, b = map(int, shown[shown.index("input:") + 1 :][:2])
    outputs = [shown[shown.index(f"accepted/{name}.c:") + 1] for name in ("m", wrong)]
    assert (a + b, outputs) == (10, ["10", "9"])
    assert "write a checker" in result.out


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(["a + b", "b + a", "a + b + (a == 50)", "a | b"]), min_size=2, max_size=3
    )
)
def test_a_suite_that_is_written_passes_every_accepted_solution(tmp_path_factory, answers):
    folder = tmp_path_factory.mktemp("problem")
    programs = accepted(**{f"s{number}": in_c(each) for number, each in enumerate(answers)})
    write_all(folder, programs | {"input.spec": SPEC})
    status = candycorn("suite", folder / "tests", "-p", folder, "--seconds", 0).status
    do_agree = len({each.replace("b + a", "a + b") for each in answers}) == 1
    assert (status, (folder / "tests").exists()) == (0 if do_agree else 1, do_agree)
    assert not do_agree or candycorn("audit", "-p", folder).status == 0


def test_different_right_answers_need_a_checker():
    write_all(".", accepted(one=in_c("a"), other=in_c("b")) | {"input.spec": SPEC})
    write("candycorn.toml", "several-answers = true")
    assert candycorn("suite", "tests", "--seconds", 0).status == 1
    reads = "import sys\ngiven, output = (open(name).read().split() for name in sys.argv[1:3])\n"
    write("checker.py", f"{reads}exit(len(output) != 1 or output[0] not in given)")
    assert candycorn("suite", "tests", "--seconds", 0).status == 0


@pytest.mark.parametrize("seconds", [0, 1])
@pytest.mark.parametrize(
    "sample",
    [
        {"statement.md": AREA},
        {"sample/1.in": "20 30", "sample/1.ans": "50"},
        {"examples/1.in": "200 300", "examples/1.out": "500"},
        {"1.in": "20 30", "1.ans": "50"},
    ],
)
def test_every_sample_checks_the_reference(sample, seconds):
    write_all(".", sample | {"input.spec": SPEC, "brute.py": CAPPED})
    result = candycorn("suite", "tests", "--seconds", seconds)
    assert (result.status, os.path.exists("tests")) == (1, False)
    assert "the reference:\n    9\n" in result.out


@pytest.mark.parametrize("setting", ["", 'tests = "tests"'])
@pytest.mark.parametrize("subtasks", ["", "subtask small 40:\n  a <= 5\nsubtask full 60\n"])
def test_the_setters_steps_need_no_setting_and_export_every_sample(setting, subtasks):
    assert candycorn("init", "--statement", write("page.md", AREA)).status == 0
    write_all(".", accepted(ok=SUM_IN_C) | {"input.spec": SPEC + subtasks, "candycorn.toml": ""})
    assert candycorn("suite", "tests", "--seconds", 0).status == 0
    write_all(".", {"candycorn.toml": setting, "sample/2.in": "7 8\n", "sample/2.ans": "15\n"})
    assert candycorn("audit").status == 0
    assert candycorn("export", "out", "--format", "legacy").status == 0
    files = contents("out")
    samples = [text for name, text in files.items() if name.startswith("data/sample/")]
    assert {b"20 30\n", b"7 8\n"} <= set(samples)
    assert (b"scoring" in files["problem.yaml"]) == bool(subtasks)


def test_an_accepted_solution_that_fails_a_stored_test_is_a_disagreement():
    tests = {"tests/1.in": "1 2", "tests/1.ans": "3", "tests/harden-1.in": "40 40\n"}
    programs = accepted(a=SUM_IN_C, b=in_c("(a + b) % 64"))
    write_all(".", tests | programs | {"tests/harden-1.ans": "80", "input.spec": SPEC})
    before = contents(".")
    result = candycorn("harden", "--write", "--json")
    [found] = result.json["disagreements"]
    assert (result.status, found["test"], contents(".")) == (1, "tests/harden-1", before)
    assert found["outputs"] == {"accepted/a.c": "64\n", "accepted/b.c": "0\n"}
    assert candycorn("export", "out").status == 1


WALKER = """#include <stdio.h>
volatile int cells[8], hash = 2000000000;
int main(void) {
    int at;
    scanf("%d", &at);
    hash += hash;
    printf("%d\\n", at + 0 * cells[at]);
}"""


def test_a_new_test_that_trips_a_sanitizer_is_suspect():
    """The stored test overflows `hash` too, so only the index counts."""
    wrong = {"submissions/wrong_answer/w.py": "print(min(7, int(input())))"}
    tests = {"tests/1.in": "3", "tests/1.ans": "3", "input.spec": "at\nwhere\n  0 <= at <= 9"}
    write_all(".", accepted(walker=WALKER) | wrong | tests)
    report = candycorn("harden", "--write", "--seconds", 4, "--json").json
    [suspect] = report["suspects"]
    assert (suspect["input"], suspect["solution"], suspect["line"]) == (
        "8\n",
        "accepted/walker.c",
        7,
    )
    assert all(int(path.read_text()) < 8 for path in Path("tests").glob("*.in"))


HANGS = "import sys\nwhile True: pass"


def test_a_mutant_that_met_no_input_is_untried_and_nothing_tried_is_inconclusive():
    write_all(".", accepted(ok=in_c("a < b ? 3 : 0")) | SAMPLE | {"gen.py": HANGS})
    result = candycorn("harden", "--seconds", 2, "--json")
    assert (result.status, result.json["inconclusive"]) == (4, ["few-inputs"])
    assert (result.json["unproven"], result.json["mutants"]["untried"] > 0) == ([], True)


def test_a_generator_that_hangs_leaves_the_time_to_the_other_sources():
    validator = "a, b = map(int, input().split())\nexit(not (1 <= a <= 50 and 1 <= b <= 50))"
    files = {"gen.py": HANGS, "input.spec": SPEC, "validator.py": validator}
    write_all(".", accepted(ok=in_c("a < b ? 3 : 0")) | SAMPLE | files)
    report = candycorn("harden", "--seconds", 6, "--json").json
    assert report["proven"]
    assert any("Stopped a generator" in note for note in report["notes"])


def test_only_ten_survivors_are_shown_and_the_json_has_them_all():
    unused = "".join(f"if (a > {100 + n}) b = a - {n};" for n in range(5))
    program = SUM_IN_C.replace("printf(", f"{unused} printf(")
    write_all(".", accepted(ok=program) | SAMPLE | {"input.spec": SPEC})
    shown = candycorn("harden", "--seconds", 4).out.partition("likeliest to be wrong first:")[2]
    table, _, rest = shown.partition("--json lists ")
    assert (table.count("accepted/ok.c"), int(rest.split()[0]) > 0) == (10, True)
