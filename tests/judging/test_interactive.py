"""Interactive and multi-pass problems."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from harness.execution.compile.programs import BuildOptions
from harness.execution.run.launchers import close_launchers
from harness.execution.run.limits import Limits
from harness.judging.checkers import ProgramChecker
from harness.judging.interactive import InteractiveRunner
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError
from tests.support.command import candycorn, contents, found, passed_of, write, write_all
from tests.support.processes import processes_using
from tests.support.programs import c, source

# Guess a number from 1 to 100 in seven tries.
GUESSING = """import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    words = sys.stdin.readline().split()
    if not words or not words[0].isdigit():
        break
    guess = int(words[0])
    print("=" if guess == secret else "<" if secret < guess else ">", flush=True)
    if guess == secret:
        sys.exit(%d)
sys.exit(%d)
"""
ICPC, TESTLIB = GUESSING % (42, 43), GUESSING % (0, 1)
SEARCH = """int low = 1, high = %d; char reply = 0;
while (reply != '=') { int guess = (low + high) / 2; printf("%%d\\n", guess); %s;
    if (scanf(" %%c", &reply) != 1) abort();
    if (reply == '<') high = guess - 1; else low = guess + 1; } %s"""
FLUSH = "fflush(stdout)"
BEHAVIOURS = {
    "right": ("AC", SEARCH % (100, FLUSH, "")),
    "wrong, and then crashes at the end of its input": ("WA", SEARCH % (20, FLUSH, "")),
    "wrong, and writes on": ("WA", 'for (;;) puts("1"), fflush(stdout)'),
    "wrong, and then hangs": ("WA", 'puts("x"); fflush(stdout); for (;;);'),
    "crashes first": ("RTE", "abort()"),
    "right, and then crashes": ("RTE", SEARCH % (100, FLUSH, "abort()")),
    "right, and then hangs": ("TLE", SEARCH % (100, FLUSH, "for (;;);")),
    "says nothing": ("WA", ""),
    "does not flush": ("TLE", SEARCH % (100, "", "")),
    "sleeps": ("TLE", "sleep(60)"),
}
SECRET = TestCase(b"77\n", b"")


def judge(body, interactor=ICPC):
    tool = Tool("interactor", source("interactor.py", interactor), BuildOptions())
    runner = InteractiveRunner(ProgramChecker(tool, "icpc"))
    return Judge.of(source(*c(body)), BuildOptions(), runner, Limits(cpu_seconds=0.2))


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_whoever_fails_first_is_to_blame(name):
    verdict, body = BEHAVIOURS[name]
    result = judge(body).decide(SECRET)
    assert result.verdict == verdict
    assert ("Flush" in (result.message or "")) == (name == "does not flush")


def test_a_slow_interactor_is_stopped_once_the_solution_has_failed():
    slow = "import sys, time\nfor _ in sys.stdin: time.sleep(1); print(flush=True)"
    result = judge('for (int n = 9999; n--;) puts("1"); fflush(stdout); abort()', slow).once(SECRET)
    assert (result.verdict, result.transcript.count("<") < 100) == ("RTE", True)


def test_a_solution_that_never_reads_is_blocked_as_a_pipe_would_block_it():
    echo = "import os\nwhile data := os.read(0, 9999): os.write(1, data)"
    result = judge('for (;;) printf("%9999d\\n", 1)', echo).once(SECRET)
    assert (result.verdict, "Read every reply" in result.message) == ("TLE", True)


def test_a_long_answer_reaches_an_interactor_that_starts_late():
    late = "import sys, time\ntime.sleep(0.1)\nexit(42 + (len(sys.stdin.read()) != 6_000_000))"
    result = judge('for (int n = 600; n--;) printf("%9999d\\n", 1)', late).decide(SECRET)
    assert result.verdict == "AC"


def test_an_interactor_that_crashes_is_a_judge_error():
    with pytest.raises(ToolError, match="ZeroDivisionError"):
        judge(BEHAVIOURS["right"][1], "input()\n1 / 0").decide(SECRET)


@pytest.mark.parametrize("interactor", [ICPC, TESTLIB], ids=["icpc", "testlib"])
def test_stress_needs_no_reference_and_shows_the_transcript(interactor):
    spec = "n\nwhere\n  1 <= n <= 100"
    write_all(".", {"interactor.py": interactor, "input.spec": spec, "1.in": "5\n"})
    example = found(write(*c(SEARCH % (20, FLUSH, ""))), "-p", ".")["counterexample"]
    assert (example["input"], example["transcript"][:9]) == ("21\n", "> 10\n< >\n")
    right = write(*c(BEHAVIOURS["right"][1]))
    assert passed_of(right) == (2, 2)
    report = candycorn("stress", right, "-p", ".", "--seconds", 0.3, "--json").json
    assert report["verdict"] == ("AC" if report["distinct"] >= 30 else "INC")


def test_a_suite_for_an_interactor_needs_no_reference():
    write_all(".", {"interactor.py": ICPC, "input.spec": "n\nwhere\n  1 <= n <= 100"})
    assert candycorn("suite", "tests", "-p", ".").status == 0
    write(*c(BEHAVIOURS["right"][1]))
    options = "--interactor", "interactor.py", "--tests", "tests", "--json"
    [row] = candycorn("grade", c("")[0], *options).rows.values()
    assert (row["score"], len(row["tests"]) > 5) == (100, True)


def test_an_interactor_that_accepts_anything_is_not_trusted():
    write_all(".", {"interactor.py": "print(1)", "1.in": "5\n", "sol.py": "pass"})
    result = candycorn("test", "sol.py")
    assert (result.status, "accepts every wrong reply" in result.err) == (3, True)


def test_a_multi_pass_solution_runs_again_on_what_the_validator_gives_it():
    validator = """import os, sys
kind, number = open(sys.argv[1]).read().split()
said = input()
if kind == "encode":
    open(sys.argv[3] + "nextpass.in", "w").write("decode " + said)
elif said != open(sys.argv[2]).read().strip():
    open(sys.argv[3] + "judgemessage.txt", "w").write("The secret is 5.")
    open(sys.argv[3] + "teammessage.txt", "w").write("It does not decode.")
    sys.exit(43)
sys.exit(42)
"""
    package = {
        "problem.yaml": "problem_format_version: 2025-09\ntype: multi-pass",
        ".timelimit": "2",
        "data/secret/1.in": "encode 5\n",
        "data/secret/1.ans": "5\n",
        "output_validator/v.py": validator,
    }
    solution = "kind, n = input().split()\nprint(int(n) + (1 if kind == 'encode' else %d))"
    write_all("class", {"right.py": solution % -1, "wrong.py": solution % 1})
    rows = candycorn(
        "grade", "class", "-p", write_all("p", package), "--report", "out", "--show-tests", "--json"
    ).rows
    assert (rows["right.py"]["verdict"], rows["wrong.py"]["verdict"]) == ("AC", "WA")
    assert (
        rows["wrong.py"]["counterexample"]["transcript"]
        == "< encode 5\n> 6\n---\n< decode 6\n> 7\n"
    )
    assert "The secret is 5" in rows["wrong.py"]["message"]
    pages = b"".join(contents("out/students").values()).decode()
    assert ("It does not decode" in pages, "The secret is 5" in pages) == (True, False)


@pytest.mark.long
def test_1000_runs_on_a_busy_machine_give_no_wrong_verdict_and_leave_no_process(
    tmp_path, monkeypatch
):
    close_launchers()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    judges = {name: judge(body) for name, (_, body) in BEHAVIOURS.items()}
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 600: pass"]
    spinners = [subprocess.Popen(spin, cwd="/") for _ in range(2 * os.cpu_count())]
    try:
        with ThreadPoolExecutor(6) as threads:
            names = list(judges) * 100
            verdicts = Counter(threads.map(lambda n: (n, judges[n].once(SECRET).verdict), names))
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    close_launchers()
    assert verdicts == {(name, verdict): 100 for name, (verdict, _) in BEHAVIOURS.items()}
    assert processes_using(tmp_path).keys() <= {os.getpid()}


@pytest.mark.parametrize(("said", "status"), [("points 1 and 2 coincide", 1), ("points 0.5", 7)])
def test_an_interactors_points_are_no_acceptance(said, status):
    interactor = f"import sys\nprint('{said}', file=sys.stderr)\nsys.exit({status})"
    write_all(".", {"interactor.py": interactor, "1.in": "5\n", "sol.py": "pass"})
    assert candycorn("test", "sol.py", "--json").rows["sol.py"]["verdict"] == "WA"


def test_a_checker_after_an_interactor_gets_its_answer_from_the_reference():
    interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n"
    interactor += "open(sys.argv[2], 'w').write(input())"
    checker = "import sys\nexit(len({open(name).read() for name in sys.argv[2:4]}) - 1)"
    files = {"interactor.py": interactor, "checker.py": checker, "brute.py": "print(input())"}
    write_all(
        ".", files | {"input.spec": "n\nwhere\n  1 <= n <= 5", "sol.py": "print(int(input()) % 3)"}
    )
    example = found("sol.py", "-p", ".")["counterexample"]
    assert (example["input"], example["expected"]) == ("3\n", "3")
    os.remove("brute.py")
    shutil.rmtree("counterexamples")
    assert "no answers" in candycorn("stress", "sol.py", "-p", ".", "--seconds", 1).out.lower()


def test_a_rejection_with_a_next_pass_is_a_judge_error():
    both = "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('1')\nsys.exit(43)"
    tool = Tool("output validator", source("v.py", both), BuildOptions())
    runner = InteractiveRunner(ProgramChecker(tool, "icpc"), is_interactive=False, max_passes=2)
    with pytest.raises(ToolError, match="asks for another pass"):
        replace(judge(""), runner=runner).once(SECRET)


DRAWS_A_SECRET = {
    "judge.py": "import random\nx = random.randint(1, 10**6)\nprint(x)\nexit(int(input()) != x)",
    "judge.c": c(
        'int x = rand() % 1000000 + 1, y = 0; printf("%d\\n", x); fflush(stdout);'
        'scanf("%d", &y); return x != y'
    )[1],
}
ECHOES = 'int x; scanf("%%d", &x); printf("%%d\\n", %s)'


@pytest.mark.parametrize("name", DRAWS_A_SECRET)
@pytest.mark.parametrize(("reply", "draw"), [("x % 1000000", 999_999), ("x < 701 ? x : 0", 700)])
def test_an_interactors_secret_is_tried_at_its_edge_and_shrunk(name, reply, draw):
    write(name, DRAWS_A_SECRET[name])
    write_all(".", {"sol.c": c(ECHOES % reply)[1], "fixed.c": c(ECHOES % "x")[1]})
    report = found("sol.c", "--interactor", name, "--seed", 1)
    assert (report["verdict"], report["counterexample"]["input"]) == ("WA", f"draws {draw}\n")
    again = (
        candycorn("diff", e, report["saved"], "--interactor", name) for e in ("sol.c", "fixed.c")
    )
    assert [each.status for each in again] == [1, 0]


def test_an_interactor_that_draws_the_same_numbers_twice_keeps_its_own_draws():
    secret = "random.Random(seed).randint(1, 9)"
    lines = ["import random, time", "seed = time.time()", f"print({secret})"]
    write("judge.py", "\n".join([*lines, f"exit(int(input()) != {secret})"]))
    write("sol.c", c(ECHOES % "x")[1])
    report = candycorn("stress", "sol.c", "--interactor", "judge.py", "--seconds", 0.5, "--json")
    assert report.json["counterexample"] is None
