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
