import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from benchmarks import peers
from tests.support.command import ROOT, candycorn, contents, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS, folder_verdict, text_of


def exported(version):
    assert candycorn("export", "candycorn", "--format", version).status == 0
    return Path("candycorn").resolve()


@pytest.mark.parametrize(
    ("version", "statement"), [("2025-09", "statement"), ("legacy", "problem_statement")]
)
def test_a_package_has_the_parts_of_its_format(version, statement):
    files = contents(exported(version))
    settings = yaml.safe_load(files["problem.yaml"])
    assert f"{statement}/problem.en.tex" in files
    assert files["data/sample/statement.in"].decode() == SAMPLE
    assert sum(name.startswith("submissions/") for name in files) == len(SOLUTIONS)
    assert ("time_limit" in settings["limits"]) == (version == "2025-09")
    assert ("answer_validators/validate_answer.py" in files) == (version == "2025-09")
    arguments = SOLUTIONS["flat_grid"], "--problem", "candycorn", "--time-limit", 1
    assert candycorn("grade", *arguments).status == 0


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (SAMPLE, 42),
        (SAMPLE.replace("\n", "\r\n"), 43),
        (SAMPLE + "\n", 43),
        (SAMPLE[:-20], 43),
        (text_of("#S#/E../###"), 43),
        (text_of("#S#/###/#E#"), 43),
        (text_of("#SE#/#..#/####"), 43),
        (text_of("S##/#.E/###"), 43),
        (text_of(*["#S#/E.#/###"] * 101), 43),
    ],
    ids=range(9),
)
def test_the_input_validator_stands_alone(text, status):
    validator = ROOT / "harness/problems/maze/exported/validate_input.py"
    done = subprocess.run([sys.executable, "-I", "-S", validator], input=text.encode())
    assert done.returncode == status


@pytest.mark.long
@pytest.mark.parametrize("version", ["2025-09", "legacy"])
def test_a_package_is_read_back_with_the_same_verdicts(version):
    package = exported(version)
    rows = candycorn("grade", package / "submissions", "--problem", package, "--json").rows
    verdicts = {Path(name).stem: row["verdict"] for name, row in rows.items()}
    assert verdicts == {name: folder_verdict(name) for name in SOLUTIONS}
    assert {name.partition("/")[0] for name in rows} == {
        path.parent.name for path in SOLUTIONS.values()
    }
    assert candycorn("audit", "--problem", package).status == 0


THIRDS = {
    "input.spec": "n\nwhere\n  1 <= n <= 99",
    "candycorn.toml": "tolerance = 1e-6",
    "submissions/accepted/long.py": "print(int(input()) / 3)",
    "submissions/accepted/short.py": "print(f'{int(input()) / 3:.7f}')",
    "submissions/wrong_answer/rough.py": "print(f'{int(input()) / 3:.2f}')",
}


def test_a_tolerance_is_a_string_in_2025_09_and_where_domjudge_reads_it_in_legacy():
    write_all("p", THIRDS)
    assert "--format legacy" in candycorn("export", "new", "-p", "p").err
    assert "- '1e-06'\n" in Path("new/data/secret/test_group.yaml").read_text()
    assert candycorn("export", "old", "-p", "p", "--format", "legacy").status == 0
    flags = yaml.safe_load(Path("old/problem.yaml").read_text())["validator_flags"]
    assert "float_absolute_tolerance 1e-06 float_relative_tolerance 1e-06" in flags


@pytest.mark.long
def test_bapctools_applies_the_tolerance():
    assert candycorn("export", "thirds", "-p", write_all("p", THIRDS)).status == 0
    peers.prefer_cpython(Path())
    subprocess.run([peers.tool("bt"), "run", "--no-generate", "--no-bar"], cwd="thirds", check=True)


@pytest.mark.long
def test_bapctools_accepts_the_package():
    package = exported("2025-09")
    peers.prefer_cpython(package.parent)
    for step in ["validate"], ["run", "--no-generate"]:
        subprocess.run([peers.tool("bt"), *step, "--no-bar"], cwd=package, check=True)


@pytest.mark.long
def test_problemtools_accepts_the_package():
    parts = "-p", "config", "data", "graders", "validators", "submissions"
    subprocess.run([peers.tool("verifyproblem"), exported("legacy"), *parts], check=True)
