import re

import pytest

from tests.support.command import candycorn, write, write_all

XML = """<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 5" group="1" points="40"/>
        <test method="generated" cmd="gen 6" group="1" points="0"/>
        <test method="generated" cmd="gen 70" group="2" points="25"/>
        <test method="generated" cmd="gen 80" group="2" points="35"/>
      </tests>
      <groups>
        <group name="1" points="40" points-policy="complete-group"/>
        <group name="2" points-policy="each-test">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/twice.h"/></resources>
    <executables>
      <executable><source path="files/gen.py" type="python.3"/></executable>
    </executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/wa.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
      <solution tag="do-not-run"><source path="solutions/wa.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>
"""
WRONG_ON = "n = int(input())\nprint(2 * n + (n == %d))"
PACKAGE = {
    "problem.xml": XML,
    "tests/01": "1\r\n",
    "files/twice.h": "#define TWICE(n) (2 * (n))",
    "files/gen.py": "import sys\nprint(sys.argv[1])",
    "files/val.py": "assert 1 <= int(input()) <= 100",
    "files/check.py": "import sys\nexit(len({int(open(f).read()) for f in sys.argv[2:]}) - 1)",
    "solutions/main.c": '#include <stdio.h>\n#include "twice.h"\n'
    'int main() { int n; scanf("%d", &n); printf("%d\\n", TWICE(n)); }',
    "solutions/wa.py": WRONG_ON % 70,
}


def test_tests_are_generated_and_scored_by_their_groups():
    write_all("class", {f"{n}.py": WRONG_ON % n for n in (0, 6, 70)})
    rows = candycorn("grade", "class", "-p", write_all("p", PACKAGE), "--json").rows
    assert {name: row["points"] for name, row in rows.items()} == {
        "0.py": 100,
        "6.py": 0,
        "70.py": 75,
    }


def test_solutions_are_audited_by_their_tags():
    result = candycorn("audit", "-p", write_all("p", PACKAGE), "--json")
    assert (result.status, list(result.rows)) == (0, ["main/main.c", "wrong-answer/wa.py"])
    assert [each["name"] for each in result.json["skipped"]] == ["do-not-run/wa.py"]


def test_a_path_that_leaves_the_package_is_refused():
    write("outside.py", "print(1)")
    write_all("p", PACKAGE | {"problem.xml": XML.replace("files/check.py", "../outside.py")})
    result = candycorn("audit", "-p", "p")
    assert (result.status, "leads out of the package" in result.err) == (2, True)


def graded(files, wrong_on):
    write("sol.py", WRONG_ON % wrong_on)
    return candycorn("grade", "sol.py", "-p", write_all("p", PACKAGE | files), "--json")


@pytest.mark.parametrize(
    ("said", "verdict", "points"),
    [("partially correct (40)", "WA", 85), ("points 5", "WA", 80), ("points 40", "JE", None)],
)
def test_a_checker_may_give_a_part_of_a_tests_points(said, verdict, points):
    checker = "import sys\nif len({int(open(f).read()) for f in sys.argv[2:]}) > 1:\n"
    checker += f"    sys.stderr.write('{said}')\n    exit(7)"
    row = graded({"files/check.py": checker}, 70).rows["sol.py"]
    assert (row["verdict"], row["points"]) == (verdict, points)


def test_points_may_be_on_the_groups_alone():
    xml = re.sub(r'(group="\d") points="\d+"', r"\1", XML)
    xml = xml.replace('points-policy="each-test"', 'points="60" points-policy="complete-group"')
    assert graded({"problem.xml": xml}, 70).rows["sol.py"]["points"] == 40


@pytest.mark.parametrize(("old", "new"), [("each-test", "best"), ('y group="1', 'y group="best')])
def test_an_unknown_policy_or_group_is_refused_by_name(old, new):
    result = graded({"problem.xml": XML.replace(old, new)}, 0)
    assert (result.status, "best" in result.err) == (2, True)


def test_an_export_puts_solutions_in_the_folders_of_their_verdicts():
    write_all("p", PACKAGE | {"problem.xml": re.sub(r' points="\d+"', "", XML)})
    candycorn("export", "out", "-p", "p")
    result = candycorn("audit", "-p", "out", "--json")
    assert (result.status, list(result.rows)) == (0, ["accepted/main", "wrong_answer/wa.py"])
