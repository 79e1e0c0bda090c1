import pytest

from harness.errors import JudgeError
from harness.execution.run.programs import BuildOptions
from harness.judging.probes import UnprobedChecker
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool
from tests.support.programs import source

CASE = TestCase(b"input\n", b"right\n")
ICPC = """import sys
assert (open(sys.argv[1]).read(), open(sys.argv[2]).read()) == ("input\\n", "right\\n")
output = input()
open(sys.argv[3] + "judgemessage.txt", "w").write("I saw " + output)
sys.exit(42 if output == "right" else int(output))
"""
TESTLIB = """import sys
assert (open(sys.argv[1]).read(), open(sys.argv[3]).read()) == ("input\\n", "right\\n")
output = open(sys.argv[2]).read().strip()
print("I saw", output, file=sys.stderr)
sys.exit(0 if output == "right" else int(output))
"""


READS = "import sys\ngot = open(sys.argv[%d]).read()\nright = got == open(sys.argv[%d]).read()\n"
AS_TESTLIB, AS_CMS = READS % (2, 3), READS % (3, 2)
NUMBER = TestCase(b"input\n", b"5\n")


def checker(text, style=None, case=CASE):
    tool = Tool("checker", source("check.py", text), BuildOptions())
    return UnprobedChecker(tool, style).probed([case])[0]


@pytest.mark.parametrize(
    ("text", "style"),
    [
        (AS_CMS + "print(float(right))", "cms"),
        (AS_CMS + "print(1.0 if right else 0.5)", "cms"),
        (AS_CMS + "print(100 if right else 1)", "cms"),
        (AS_TESTLIB + "print(1); exit(not right)", "testlib"),
        (AS_TESTLIB + "sys.stderr.write('ok' if right else 'partially correct (0) no')", "testlib"),
        (AS_TESTLIB + "sys.stderr.write(f'points {50 + 50 * right} x'); exit(7)", "testlib"),
        (
            AS_TESTLIB + "sys.stderr.write('points 3' * (not right)); exit(7 * (not right))",
            "testlib",
        ),
        (AS_TESTLIB + "exit(int(got) != 5)", "testlib"),
    ],
)
def test_less_than_full_marks_is_a_wrong_answer_in_every_style(text, style):
    check = checker(text, case=NUMBER)
    assert check.style == style
    assert check(NUMBER, b"5\n").accepted
    assert not check(NUMBER, b"6\n").accepted


@pytest.mark.parametrize(
    ("places", "ending"), [((2, 3), "exit(not right)"), ((3, 2), "print(int(right))")]
)
def test_a_checker_that_takes_the_output_for_the_answer_is_doubted(places, ending):
    text = (
        "import sys\ngot, answer = (open(sys.argv[n]).read().split() for n in (%d, %d))\n"
        "right = sorted(got) == sorted(answer) and got[0] != '1'\n"
    )
    case = TestCase(b"3\n", b"2 1 3\n")
    proper, swapped = (checker(text % each + ending, case=case) for each in (places, places[::-1]))
    for right in proper(case, b"3 1 2"), swapped(case, b"3 1 2"):
        assert (right.accepted, right.doubt) == (True, None)
    assert not proper(case, b"1 2 3").accepted
    assert "change places" in swapped(case, b"1 2 3").doubt


def test_the_style_can_be_named():
    text = AS_TESTLIB + "print(int(right)); exit(0)"
    assert not checker(text, "cms")(CASE, b"no").accepted
    with pytest.raises(JudgeError, match="accepts every wrong output"):
        checker(text, "testlib")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("print('OK' if right else 'WA')", "exits with 0"),
        ("print('same' if int(got) == 5 else 'different')", "accepts every wrong output"),
        ("pass", "accepts every wrong output"),
    ],
)
def test_a_checker_that_cannot_reject_is_a_judge_error(text, reason):
    with pytest.raises(JudgeError, match=reason):
        checker(AS_TESTLIB + text, case=NUMBER)


def test_a_crash_on_a_probe_is_no_judge_error():
    assert checker(AS_TESTLIB + "assert right", case=NUMBER)(NUMBER, b"5\n").accepted


@pytest.mark.parametrize(("text", "right", "wrong"), [(ICPC, 42, [43]), (TESTLIB, 0, [1, 2])])
def test_a_checker_accepts_or_rejects_with_its_message(text, right, wrong):
    assert checker(text)(CASE, b"%d\n" % right).accepted
    for status in wrong:
        assert checker(text)(CASE, b"%d\n" % status).message == f"I saw {status}"


@pytest.mark.parametrize(
    ("text", "output"),
    [
        (ICPC, "0"),
        (ICPC, "1"),
        (ICPC, "crash"),
        (TESTLIB, "3"),
        (TESTLIB, "42"),
        (TESTLIB, "crash"),
    ],
)
def test_any_other_ending_is_a_judge_error(text, output):
    with pytest.raises(JudgeError, match=r"the checker check\.py failed"):
        checker(text)(CASE, output.encode())


def test_a_checker_that_rejects_the_right_answer_is_a_judge_error():
    with pytest.raises(JudgeError, match="does not accept the right answer"):
        checker("exit(1)")(CASE, b"right\n")
