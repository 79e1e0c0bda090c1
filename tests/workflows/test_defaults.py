"""Default settings give the right verdict, or stop the command."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import files
from tests.support import mazes
from tests.support.command import (
    candycorn,
    found,
    passed_of,
    passing_status,
    started,
    wait_until,
    write,
    write_all,
)
from tests.support.problems import CAPPED, SAMPLE, SPEC, SUM, SUM_IN_C, TO_STRESS

PYRAMID = "print(' *')\nprint('***')"


def scores(*arguments):
    result = candycorn("grade", *arguments, "--shrink-seconds", 0, "--json")
    assert result.out, result.err
    return {Path(name).stem: row["score"] for name, row in result.rows.items()}


def test_case_matters_and_the_message_names_the_setting():
    write_all(".", {"1.in": "abc", "1.ans": "ABC", "echo.py": "print(input())"})
    write_all(".", {"gen.py": "print('x')", "brute.py": "print(input().upper())"})
    for command in (
        "test echo.py",
        "stress echo.py --seconds 0",
        "grade echo.py",
        "diff echo.py 1.in",
    ):
        result = candycorn(*command.split())
        assert (result.status, "--ignore-case" in result.out) == (1, True)
        assert candycorn(*command.split(), "--ignore-case").status == passing_status(command)


def test_a_package_keeps_its_own_rule_on_case_under_a_tolerance():
    write_all("p", {"problem.yaml": "limits: {time_limit: 2}", "data/secret/1.in": "x"})
    write("p/data/secret/1.ans", "YES 1")
    assert scores(write("s.py", "print('yes 1.01')"), "-p", "p", "--tolerance", 0.1) == {"s": 100}


def test_a_drawing_is_compared_by_lines_and_so_is_its_exported_package():
    programs = {"flat": "print('* ***')", "left": "print('*\\n***')", "right": PYRAMID}
    programs |= {"padded": "print(' * \\n***\\n')", "unended": "print(' *\\n***', end='')"}
    write_all("class", {f"{name}.py": text for name, text in programs.items()})
    write_all("p", {"1.in": "2", "1.out": " *\r\n***\r\n"})
    expected = {"flat": 0, "left": 0, "right": 100, "padded": 100, "unended": 100}
    assert scores("class", "-p", "p") == expected
    assert candycorn("export", "out", "-p", "p").status == 0
    assert scores("class", "-p", "out") == expected
    assert "--compare tokens" in candycorn("test", "class/left.py", "p").out


@pytest.mark.parametrize("command", ["stress sol.py --seconds 0", "diff sol.py x", "grade sol.py"])
def test_spacing_that_only_a_reference_asks_for_must_be_declared(command):
    write_all(
        ".", {"gen.py": "print(2)", "brute.py": PYRAMID, "sol.py": "print('* ***')", "x": "2"}
    )
    result = candycorn(*command.split())
    assert (result.status, 'compare = "lines"' in result.err) == (2, True)
    for mode, status in ("lines", 1), ("tokens", passing_status(command)):
        assert candycorn(*command.split(), "--compare", mode).status == status


AT_LEAST_THE_ANSWER = """import sys
answer, got = (int(open(name).read()) for name in sys.argv[2:4])
exit(got < answer)"""


def test_a_checker_in_another_order_stops_the_command_until_that_is_declared():
    write_all(".", TO_STRESS | {"checker.py": AT_LEAST_THE_ANSWER, "sol.py": CAPPED})
    result = candycorn("stress", "sol.py")
    assert (result.status, 'checker-args = "input answer output"' in result.err) == (2, True)
    write("candycorn.toml", 'checker-args = "input answer output"')
    assert found("sol.py", "--shrink-seconds", 0)["verdict"] == "WA"


@pytest.mark.long
def test_an_exported_checker_keeps_its_declared_order():
    write_all(".", TO_STRESS | {"checker.py": AT_LEAST_THE_ANSWER, "sol.py": CAPPED})
    write("candycorn.toml", 'checker-args = "input answer output"')
    assert candycorn("export", "out").status == 0
    write("more.py", "print(100)")
    assert scores("sol.py", "more.py", "-p", "out")["more"] == 100


@pytest.mark.parametrize("name", ["check.py", "checker.py"])
def test_only_a_check_file_that_reads_no_arguments_is_passed_over(name):
    write_all(".", SAMPLE | {"sol.py": SUM, name: "import os\nwhile True: os.system('./gen > in')"})
    result = candycorn("test", "sol.py")
    assert (result.status, "reads no arguments" in result.err) == (2 * (name != "check.py"), True)


@pytest.mark.parametrize("command", ["validate 1.in", "shrink sol.py 1.in --reference ref.py"])
@pytest.mark.parametrize("spec", [{}, {"input.spec": SPEC}])
def test_a_validator_that_accepts_garbage_is_a_judge_error(command, spec):
    lax = "import sys\nif len(sys.stdin.read().split()) != 2: print('Error: bad input')"
    write_all(".", spec | SAMPLE | {"v.py": lax, "ref.py": SUM, "sol.py": "print(0)"})
    result = candycorn(*command.split(), "--validator", "v.py")
    assert (result.status, "accepts garbage" in result.err) == (3, True)


@pytest.mark.parametrize(
    ("text", "more", "status"),
    [
        (f"x = b'1' * (300 << 20)\n{SUM}", {"memoryLimit": 1024, "timeLimit": 9000}, 0),
        (f"x = b'1' * (100 << 20)\n{SUM}", {"memoryLimit": 32}, 1),
        (f"import time\nwhile time.process_time() < 1: pass\n{SUM}", {"timeLimit": 100}, 1),
        (SUM, {"interactive": True}, 2),
        (SUM, {"customCheckerPath": "check.py"}, 2),
    ],
)
def test_what_cph_says_of_a_problem_applies(text, more, status):
    tests = [{"id": 1, "input": "1 2\n", "output": "3\n"}]
    write(".cph/.a.py_0a1b.prob", json.dumps({"tests": tests} | more))
    write("a.py", text)
    assert [candycorn(name, "a.py").status for name in ("test", "grade")] == [status] * 2


@pytest.mark.parametrize("saving", [[], ["--save", "found"]])
def test_a_saved_counterexample_changes_no_grade(saving):
    def groups():
        return candycorn("grade", "class", "--shrink-seconds", 0, "--json").rows["a.c"]["groups"]

    write_all(".", TO_STRESS | {"class/a.c": SUM_IN_C.replace("a + b", "a + b > 9 ? 9 : a + b")})
    before = groups()
    assert found("class/a.c", *saving)["saved"]
    assert groups() == before


def test_test_replays_only_the_counterexamples_of_its_own_problem():
    write_all("a", TO_STRESS | SAMPLE | {"sol.py": CAPPED})
    write_all("b", {"1.in": "1 2", "1.ans": "2", "sol.py": "print(2)"})
    assert found("a/sol.py")["verdict"] == "WA"
    assert candycorn("stress", "a/sol.py", "-p", "maze", "--shrink-seconds", 0).status == 1
    write_all("counterexamples", {"sol-abcd.in": mazes.SAMPLE, "sol-abcd.ans": "37 5 5\n17 17 9\n"})
    assert passed_of("a/sol.py") == (1, 2)
    assert passed_of("b/sol.py") == (1, 1)


def test_a_saved_answer_follows_the_reference_and_an_invalid_input_is_not_replayed():
    write_all(".", SAMPLE | {"input.spec": SPEC, "brute.py": CAPPED, "sol.py": SUM})
    assert found("sol.py")["verdict"] == "WA"
    write("brute.py", SUM)
    assert passed_of("sol.py") == (2, 2)
    write("input.spec", SPEC.replace("50", "2"))
    assert passed_of("sol.py") == (1, 1)


@pytest.mark.parametrize("exists", [False, True])
def test_a_folder_appears_whole_or_not_at_all(exists):
    def interrupted():
        yield "a/1.in", b"1"
        assert not Path("out/a").exists()
        raise KeyboardInterrupt

    if exists:
        Path("out").mkdir()
    with pytest.raises(KeyboardInterrupt):
        files.write_new_folder(Path("out"), interrupted())
    assert [path.name for path in Path().rglob("*")] == (["out"] if exists else [])


def test_what_a_killed_suite_leaves_is_not_graded_with():
    Path("out").mkdir()
    with started("suite", "out") as process:
        wait_until(lambda: os.listdir("out"))
        process.send_signal(signal.SIGKILL)
    result = candycorn("grade", mazes.SOLUTIONS["flat_grid"], "--tests", "out", "--json")
    assert result.status == 2 or len(result.rows["flat_grid.c"]["tests"]) == 19


def test_two_empty_outputs_agree_only_if_the_reference_ever_prints():
    write_all(".", {"x": "1 1", "sol.py": "pass", "brute.py": "pass"})
    assert candycorn("diff", "sol.py", "x", "--json").json["verdict"] == "JE"
    write_all(".", {"input.spec": SPEC, "brute.py": "if input() != '1 1': print(1)"})
    assert candycorn("diff", "sol.py", "x", "--json").json["verdict"] == "AC"


def test_a_huge_tolerance_is_refused():
    write_all(".", SAMPLE | {"sol.py": "print(77)"})
    result = candycorn("test", "sol.py", "--tolerance", "1e6")
    assert (result.status, "1e-6" in result.err) == (2, True)


_IN_C = '#include <stdio.h>\nint main() { int a, b; FILE *f; %s; printf("%%d\\n", a + b); }'
OWN_FILES = {
    "rereads.py": "import sys\nwith open('t', 'w') as f: f.write(input())\n"
    f"sys.stdin = open('t')\n{SUM}",
    "captures.py": f"import sys\nsys.stdout = open('t', 'w')\n{SUM}\nsys.stdout.close()\n"
    "sys.stdout = sys.__stdout__\nprint(open('t').read())",
    "rereads.c": _IN_C
    % 'scanf("%d%d", &a, &b); f = fopen("t", "w"); fprintf(f, "%d %d", a, b); fclose(f);'
    'a = b = 0; freopen("t", "r", stdin); scanf("%d%d", &a, &b)',
}


@pytest.mark.parametrize("name", OWN_FILES)
def test_a_program_may_point_a_stream_at_a_file_of_its_own(name):
    write_all(".", TO_STRESS | SAMPLE | {name: OWN_FILES[name]})
    assert candycorn("diff", name, "1.in").status == candycorn("test", name).status == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import sys\nprint('OUT', flush=True); print('ERR', file=sys.stderr); 1 / 0"),
        (
            "a.c",
            '#include <stdio.h>\nint main() { puts("OUT"); fflush(stdout); fputs("ERR\\n", stderr);'
            "return *(volatile int *)8; }",
        ),
    ],
)
def test_what_a_program_printed_before_it_crashed_is_shown(name, text):
    lines = candycorn("test", write_all(".", SAMPLE | {name: text}) / name).out.split("\n")
    assert {"    OUT", "    ERR"} <= set(lines)


def test_one_sample_can_be_named():
    write_all("test", SAMPLE | {"2.in": "7 7", "2.ans": "14"})
    write("sol.py", CAPPED)
    assert passed_of("sol.py", "test/1.in") == (1, 1)
    assert passed_of("sol.py", "test/2.in") == (0, 1)


def test_generate_py_is_a_generator():
    write_all(".", {"generate.py": "print(7, 7)", "naive.py": SUM, "main.py": CAPPED})
    assert found("main.py")["verdict"] == "WA"


@pytest.mark.parametrize(
    "call", ["subprocess.check_call('./std')", "subprocess.Popen('true', preexec_fn=os.setsid)"]
)
def test_a_generator_that_confinement_stops_is_told_so(call):
    write("std", "#!/bin/sh\n").chmod(0o755)
    write("gen.py", f"import os, subprocess\n{call}\nprint(1)")
    result = candycorn("gen")
    assert (result.status, "It ran confined" in result.err) == (3, True)


def test_on_windows_it_says_that_wsl_is_needed():
    start = "import sys, harness.cli; sys.platform = 'win32'; harness.cli.main()"
    done = subprocess.run([sys.executable, "-c", start, "doctor"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, "WSL" in done.stderr) == (2, "", True)
