import pytest

from harness.errors import JudgeError
from harness.execution.programs import BuildOptions
from harness.judging.checkers import Checker
from harness.judging.tools import Tool
from harness.judging.verdicts import Case
from tests.support.programs import source

CASE = Case(b"input\n", b"right\n")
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


def checker(text):
    return Checker(Tool("checker", source("check.py", text), BuildOptions()))


@pytest.mark.parametrize(("text", "right", "wrong"), [(ICPC, 42, [43]), (TESTLIB, 0, [1, 2])])
def test_a_checker_accepts_or_rejects_with_its_message(text, right, wrong):
    assert checker(text)(CASE, b"%d\n" % right) is None
    for status in wrong:
        assert checker(text)(CASE, b"%d\n" % status) == f"I saw {status}"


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
