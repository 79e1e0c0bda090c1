"""harden, on plain folders and on packages."""

from pathlib import Path

import pytest

from tests.support.command import candycorn, contents, write, write_all

# No mutant of it is right, so harden ends as soon as all are caught.
LARGER = """#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); puts(a < b ? "b" : "a"); }"""
SPEC = "a b\nwhere\n  0 <= a, b <= 1000\n"
TESTS = {"tests/1.in": "1 5\n", "tests/1.ans": "b\n", "tests/2.in": "7 3\n", "tests/2.ans": "a\n"}
PROBLEM = TESTS | {"input.spec": SPEC, "submissions/accepted/sol.c": LARGER}
READS = "a, b = map(int, input().split())\n"
VALIDATOR = (
    f"import sys\n{READS}exit(42 if 0 <= min(a, b) and max(a, b) <= int(sys.argv[1]) else 43)"
)


def hardened(*arguments, seconds=60):
    return candycorn("harden", *arguments, "--seconds", seconds, "--json")


def by_name(entries):
    return {each["name"]: each for each in entries}


def test_a_mutant_is_proven_and_nothing_is_changed_without_write():
    before = contents(write_all("p", PROBLEM))
    result = hardened("-p", "p", "--jobs", 2)
    [mutant] = [each for each in result.json["proven"] if each["after"] == "<="]
    assert (result.status, mutant["line"], mutant["counterexample"]["input"]) == (1, 2, "0 0\n")
    assert mutant["name"] in by_name(result.json["tests"])[mutant["test"]]["catches"]
    assert len(result.json["tests"]) < len(result.json["proven"])
    assert (contents("p"), result.json["unproven"], result.json["written"]) == (before, [], False)


@pytest.mark.parametrize(
    "names", [("{}.in", "{}.out"), ("in/{}.txt", "out/{}.txt"), ("input_{}.txt", "output_{}.txt")]
)
def test_written_tests_are_named_as_the_others_and_leave_nothing_to_prove(names):
    labels = "ab" if "_" in names[0] else "12"
    paths = (f"tests/{name.format(label)}" for label in labels for name in names)
    tests = dict(zip(paths, TESTS.values(), strict=True))
    before = contents(write_all("p", tests | {"input.spec": SPEC, "reference.c": LARGER}))
    assert hardened("-p", "p", "--write").json["written"]
    assert before.items() < contents("p").items()
    assert any(b"`<` to `<=`" in text for name, text in contents("p").items() if ".desc" in name)
    again = hardened("-p", "p")
    assert (again.status, again.json["proven"], again.json["unproven"]) == (0, [], [])


@pytest.mark.usefixtures("in_cpu_time")
def test_a_class_is_reported_by_student_and_keeps_its_marks_until_tests_are_added():
    write_all("p", PROBLEM)
    programs = {
        "ann.py": READS + "print('ab'[a < b])",
        "bob.py": READS + "print('ab'[a < b < 900])",
        "cy.py": "print('a')",
        "dee/notes.txt": "",
    }
    write_all("class", programs)
    report = hardened("class", "-p", "p", "--write", seconds=2.5).json
    bob = by_name(report["proven"])["bob.py"]
    assert (bob["student"]["name"], bob["counterexample"]["input"][:4]) == ("bob.py", "0 90")
    assert by_name(report["unproven"]).keys() == {"ann.py"}
    assert by_name(report["unproven"])["ann.py"]["checked"] > 0
    verdicts = {
        n: r["verdict"] for n, r in candycorn("grade", "class", "-p", "p", "--json").rows.items()
    }
    assert (verdicts["ann.py"], verdicts["bob.py"]) == ("AC", "WA")


@pytest.mark.usefixtures("in_cpu_time")
def test_an_input_on_which_accepted_solutions_disagree_is_reported_and_is_no_test():
    write_all("p", PROBLEM | {"submissions/accepted/ties.c": LARGER.replace("a < b", "b >= a")})
    result = hardened("-p", "p", seconds=2)
    [found] = result.json["disagreements"]
    assert found["outputs"] == {"accepted/sol.c": "a\n", "accepted/ties.c": "b\n"}
    assert (result.status, len(set(found["input"].split()))) == (1, 1)
    assert all(len(set(test["input"].split())) == 2 for test in result.json["tests"])


def test_lopsided_answers_are_noted():
    tests = {f"{n}.{e}": t for n in range(9) for e, t in (("in", f"{n} 99"), ("ans", "b"))}
    write_all("p", PROBLEM | {f"tests/x{name}": text for name, text in tests.items()})
    assert "10 of 11 are `b`" in hardened("-p", "p").json["notes"][0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"input.spec": "# none"}, "Nothing says which inputs are valid"),
        ({"input.spec": SPEC + '  assume "It is so."'}, "It is so."),
        ({"candycorn.toml": "[harden]\nwrite = true"}, "write is refused"),
    ],
)
def test_what_could_give_a_false_proof_is_refused(change, cause):
    result = candycorn("harden", "-p", write_all("p", PROBLEM | change))
    assert result.status in (2, 3)
    assert cause in result.err


def scored_package(limits):
    files = {
        "problem.yaml": "type: scoring\n",
        ".timelimit": "1",
        "data/testdata.yaml": "on_reject: continue\n",
        "data/secret/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept\n",
        "input_validators/check.py": VALIDATOR,
        "submissions/accepted/sol.c": LARGER,
    }
    for group, limit in zip(["g1", "g2"], limits, strict=True):
        rules = f"accept_score: 50\ngrader_flags: min\ninput_validator_flags: {limit}\n"
        files[f"data/secret/{group}/testdata.yaml"] = rules
        files |= {name.replace("tests", f"data/secret/{group}"): t for name, t in TESTS.items()}
    files |= {"data/secret/g2/3.in": "20 20\n", "data/secret/g2/3.ans": "a\n"}
    return write_all("p", files)


def test_a_mutant_that_one_group_catches_is_proven_in_the_other_with_its_own_arguments():
    report = hardened("-p", scored_package([9, 1000]), "--write").json
    [mutant] = [each for each in report["proven"] if each["after"] == "<="]
    assert (mutant["subtasks"], mutant["test"][:17]) == (["secret/g1"], "secret/g1/harden-")
    new = [path.read_text().split() for path in Path("p/data/secret/g1").glob("harden-*.in")]
    assert new and all(int(number) <= 9 for numbers in new for number in numbers)
    write("ties.c", LARGER.replace("a < b", "a <= b"))
    assert candycorn("grade", "ties.c", "-p", "p", "--json").rows["ties.c"]["points"] == 0


def test_a_group_whose_limits_nothing_checks_gets_no_tests():
    report = hardened("-p", scored_package([1000, 1000])).json
    assert [each["name"] for each in report["subtasks"]] == ["secret/g2"]
    assert {each["group"] for each in report["tests"]} <= {"secret/g2"}


def test_groups_that_only_the_statement_tells_apart_get_no_tests():
    write_all(
        scored_package([1000, 1000]), {"data/secret/g1/4.in": "0 1", "data/secret/g1/4.ans": "b"}
    )
    result = candycorn("harden", "-p", "p", "--write")
    assert (result.status, "the same arguments" in result.err) == (2, True)


@pytest.mark.usefixtures("in_cpu_time")
def test_each_group_is_searched_with_its_own_tolerance():
    scored_package([9, 1000])
    for group, error in ("g1", 0.1), ("g2", 1e-9):
        with open(f"p/data/secret/{group}/testdata.yaml", "a") as settings:
            print(f"output_validator_flags: float_tolerance {error}", file=settings)
    for path in Path("p/data").rglob("*.in"):
        write(path.with_suffix(".ans"), path.read_text().split()[0])
    write(
        "p/submissions/accepted/sol.c", LARGER.replace('puts(a < b ? "b" : "a")', 'printf("%d", a)')
    )
    report = hardened(write("near.py", READS + "print(a + 0.01)"), "-p", "p", seconds=1.5).json
    assert by_name(report["unproven"])["near.py"]["subtasks"] == ["secret/g1"]


@pytest.mark.usefixtures("in_cpu_time")
def test_a_wrong_accepted_solution_or_a_fragile_checker_hides_no_student():
    crashes_on_no_output = """#include <stdio.h>
    int main(int count, char **files) {
        int got = getchar();
        return got == EOF ? 1 : got == fgetc(fopen(files[2], "r")) ? 42 : 43;
    }"""
    files = {
        "problem.yaml": "validation: custom",
        "output_validators/check.c": crashes_on_no_output,
        "submissions/accepted/z.c": LARGER.replace("a < b", "a < b && (a != 2 || b != 3)"),
        "input.spec": SPEC,
    }
    write_all("p", PACKAGE | files)
    write("class/bob.c", LARGER.replace("a < b", "a != 2 && a < b"))
    write("class/mute.c", LARGER.replace("puts", "if (a != 4) puts"))
    assert "bob.c" in by_name(hardened("class", "-p", "p", seconds=3).json["proven"])


PACKAGE = {
    "problem.yaml": "name: Larger\n",
    ".timelimit": "1",
    "submissions/accepted/sol.c": LARGER,
    "input_validators/format.ctd": "INT(0, 10^9) SPACE INT(0, 10^9) NEWLINE EOF",
    **{name.replace("tests", "data/secret"): text for name, text in TESTS.items()},
}


@pytest.mark.parametrize(
    "listing",
    [
        {"generators/generators.yaml": "data: {secret: {data: {x: 'gen.py 7654321 {seed}'}}}"},
        {"generators/make.sh": "BASE=7654321\ngroup g 1\ntc one gen $BASE"},
        {"generators/make.sh": "python3 gen.py 7654321 > 1.in\nfor n in 1; do ./gen $n; done"},
    ],
    ids=["BAPCtools", "testdata_tools", "a plain script"],
)
def test_a_packages_generators_run_with_their_own_arguments(listing):
    generator = "import random, sys\nprint(sys.argv[1], random.randint(1, 99))"
    wrong = LARGER.replace("a < b", "a < b || (a * 2654435761u) == 4265412961u")
    wrong = wrong.replace("4265412961", str(7654321 * 2654435761 % 2**32))
    files = {"generators/gen.py": generator, "submissions/wrong_answer/rare.c": wrong}
    report = hardened("-p", write_all("p", PACKAGE | listing | files)).json
    found = by_name(report["proven"])["wrong_answer/rare.c"]
    assert found["counterexample"]["input"].split()[0] == "7654321"


def test_a_checktestdata_validator_runs_and_one_in_viva_stops_new_tests():
    write_all("p", PACKAGE)
    assert candycorn("validate", "-p", "p", stdin="1 2\n").status == 0
    assert candycorn("validate", "-p", "p", stdin="1 -2\n").status == 1
    write("p/input_validators/more.viva", "<a b>;")
    result = candycorn("harden", "-p", "p")
    assert (result.status, "more.viva" in result.err) == (2, True)
