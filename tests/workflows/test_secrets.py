"""Nothing that a student gets is computed from a secret test's contents."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import pytest

from harness.execution.servers.server import Server
from tests.support.command import candycorn, contents, write, write_all

READ = "a, b = map(int, input().split())\n"
PRODUCTS = {
    "input.spec": "a b\nwhere\n  1 <= a, b <= 10^5\n",
    "brute.py": READ + "print(a * b)",
    "sample/1.in": "2 3\n",
    "sample/1.ans": "6\n",
    "open/1.in": "7 7\n",
    "open/1.ans": "49\n",
}
PROGRAMS = {
    "capped.py": READ + "print(min(a, 1000) * b)",
    "one_more.py": READ + "print(a * b + 1)",
    "rounds.py": READ + "print(a * b if a < 5 else a * b + (1 if a < 50 else b))",
    "echoes.py": READ + "import sys\nprint(a, b, file=sys.stderr)\nprint(a * b if a < 50 else a)",
    "crashes.py": READ + "print({2: 6, 7: 49}[a])",
    "names.py": READ + "if a > 50: raise type(f'E{a}', (Exception,), {})(b)\nprint(a * b)",
    "imports.py": READ + "if a > 50: __import__(f'm{a}')\nprint(a * b)",
    "exits.py": READ + "print(a * b)\nexit(0 if a < 50 else 1 + a % 100)",
    "both.py": READ + "print(0 if a < 50 else a // 0)",
}
CHECKER = """import sys
answer, output = open(sys.argv[2]).read().split(), sys.stdin.read().split()
for name in "judgemessage.txt", "teammessage.txt":
    open(sys.argv[3] + "/" + name, "w").write(f"{name} says {answer}")
sys.exit(42 if answer == output else 43)
"""
FUNCTIONS = {
    "text.py": "def times(a, b): return a * b if a < 50 else str(a * b)",
    "prints.py": "def times(a, b): print(a * b)",
    "raises.py": "def times(a, b): return {2: 6}[a]",
    "misnamed.py": "def product(a, b): return a * b",
}


def secret_tests(seed, form="{} {}\n"):
    rng, files = Random(seed), {}
    for number in range(3):
        a, b = (rng.randint(2000, 10 ** rng.randint(4, 5)) for _ in range(2))
        files |= {f"secret/{number}.in": form.format(a, b), f"secret/{number}.ans": f"{a * b}\n"}
    return files


def what_students_get(programs, problem, *options):
    """Each page, and one Gradescope result, without times and memory. Then the teacher's JSON."""
    shutil.rmtree("out", ignore_errors=True)
    options = "-p", write_all("p", problem), "--shrink-seconds", 600, *options
    result = candycorn("grade", write_all("class", programs), *options, "--report", "out", "--json")
    candycorn("grade", f"class/{min(programs)}", *options, "--gradescope", "results.json")
    texts = contents("out/students") | {"results.json": Path("results.json").read_bytes()}
    return {n: re.sub(rb"[\d.]+ (s|MiB)\b", b"", text) for n, text in texts.items()}, result.rows


SETTINGS = {
    "programs": (PROGRAMS, PRODUCTS, "{} {}\n", []),
    "hidden": (PROGRAMS, PRODUCTS, "{} {}\n", ["--hide-tests"]),
    "checker": (PROGRAMS, PRODUCTS | {"checker.py": CHECKER}, "{} {}\n", ["--checker-style=icpc"]),
    "calls": (
        FUNCTIONS,
        {"sample/1.in": "times(2, 3)", "sample/1.ans": "6"},
        "times({}, {})\n",
        ["--calls"],
    ),
}


@pytest.mark.parametrize(
    "setting",
    [
        "programs",
        "calls",
        *(pytest.param(s, marks=pytest.mark.long) for s in ("hidden", "checker")),
    ],
)
def test_other_values_in_the_secret_tests_change_nothing_that_students_get(setting):
    programs, problem, form, options = SETTINGS[setting]
    (first, first_rows), (second, second_rows) = (
        what_students_get(programs, problem | secret_tests(seed, form), *options) for seed in (1, 2)
    )
    for name in programs:
        verdicts = [
            [t["verdict"] for t in rows[name]["tests"]] for rows in (first_rows, second_rows)
        ]
        assert verdicts[0] == verdicts[1] and verdicts[0][-1] != "AC"
    assert len(first) == len(programs) + 1
    assert first == second


def test_a_fresh_search_gives_the_student_a_counterexample_and_the_teacher_keeps_the_secret_one():
    programs = {"capped.py": PROGRAMS["capped.py"]}
    texts, rows = what_students_get(programs, PRODUCTS | secret_tests(1))
    assert re.search(r"input:\s+\d{4} 1\n", json.loads(texts["results.json"])["output"])
    assert re.fullmatch(r"\d{4} 1\n", rows["capped.py"]["counterexample"]["input"])
    assert Path("out/teacher/capped-py.html").exists()


def test_only_the_problems_own_programs_get_a_server(monkeypatch):
    served, start = set(), Server.__init__

    def recorded(server, program, *others):
        served.add(program.source.entry)
        start(server, program, *others)

    monkeypatch.setattr(Server, "__init__", recorded)
    write_all("p", PRODUCTS)
    result = candycorn("grade", write("a.py", PROGRAMS["one_more.py"]), "-p", "p", "--json")
    assert result.rows["a.py"]["counterexample"]["input"] == "1 1\n"
    assert served == {"brute.py"}


def test_a_student_is_not_shown_an_answer_that_only_a_server_gave():
    wrong_in_a_server = READ + "import os\nprint(a * b + (os.getpid() != os.getpgrp()))"
    secret = {"brute.py": wrong_in_a_server, "secret/1.in": "4711 2\n", "secret/1.ans": "9422\n"}
    options = "-p", write_all("p", PRODUCTS | secret), "--gradescope", "results.json"
    candycorn("grade", write("a.py", READ + "print(a * b * (a != 4711))"), *options)
    assert "input:" not in json.loads(Path("results.json").read_text())["output"]


def test_a_secret_test_gets_a_hint_of_fixed_wording_and_the_teachers_own_message():
    problem = {
        "secret/1.in": "times(4711, 2)",
        "secret/1.ans": "9422",
        "secret/1.hint": "Big ones.",
    }
    texts, _ = what_students_get({"a.py": FUNCTIONS["text.py"]}, problem, "--calls")
    for text in texts.values():
        assert b"returns a string" in text and b"Big ones." in text
        assert b"4711" not in text and b"9422" not in text


@pytest.mark.parametrize("options", [[], ["--hide-tests"]])
def test_a_secret_folder_beats_a_name_that_says_sample(options):
    write_all("p/secret", {"sample-1.in": "771001", "sample-1.ans": "1542002"})
    write("class/a.py", "print(0)")
    candycorn("grade", "class", "--tests", "p/secret", "--report", "out", *options)
    assert "771001" not in Path("out/students/a-py.html").read_text()
    assert "771001" in Path("out/teacher/a-py.html").read_text()


def test_the_checkers_reason_is_for_the_teacher_and_its_message_for_the_student():
    problem = {"checker.py": CHECKER, "1.in": "2 3", "1.ans": "6"}
    texts, _ = what_students_get({"a.py": "print(5)"}, problem, "--checker-style=icpc")
    assert b"teammessage.txt says" in texts["a-py.html"] and b"judgem" not in texts["a-py.html"]
    assert "judgemessage.txt says" in Path("out/teacher/a-py.html").read_text()
