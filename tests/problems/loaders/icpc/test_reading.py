import pytest

from tests.support.classes import write_zip
from tests.support.command import candycorn, write, write_all

TESTS = {
    "data/sample/1.in": "1 2\n",
    "data/sample/1.ans": "0.5\n",
    "data/secret/exact/1.in": "4 2\n",
    "data/secret/exact/1.ans": "2\n",
    "data/secret/thirds/1.in": "1 3\n",
    "data/secret/thirds/1.ans": "0.333333333\n",
}
DIVIDE = "a, b = map(int, input().split())\nprint(round(a / b, %d))"
MODERN = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n"
VALIDATOR = """import sys
open(sys.argv[3] + "judgemessage.txt", "w").write("Too far, by " + sys.argv[4])
sys.exit(42 if abs(float(input()) - float(open(sys.argv[2]).read())) < float(sys.argv[4]) else 43)
"""
NESTED_ALIASES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(40)
)
NESTED_BRACES = f"'{'{a,' * 40}b{'}' * 40}': {{}}"
PACKAGES = {
    "legacy": {"problem.yaml": "validator_flags: float_tolerance 1e-3", ".timelimit": "1\n"},
    "legacy, timed by its submissions": {
        "problem.yaml": "\ufeffvalidator_flags: float_tolerance 1e-3\r\n",
        "submissions/accepted/a.py": DIVIDE % 9,
    },
    "legacy with a validator": {
        "problem.yaml": "validation: custom\nvalidator_flags: '0.001'",
        "domjudge-problem.ini": "timelimit='1'",
        "output_validators/near/near.py": VALIDATOR,
    },
    "2023-07-draft": {
        "problem.yaml": MODERN.replace("2025-09", "2023-07-draft"),
        "data/testdata.yaml": "output_validator_args: [float_absolute_tolerance, '0.001']",
    },
    "2025-09 with a validator": {
        "problem.yaml": MODERN,
        "data/sample/test_group.yaml": "output_validator_args: ['0.001']",
        "data/secret/test_group.yaml": "output_validator_args: ['0.001']",
        "output_validator/near.py": VALIDATOR,
    },
}


def graded(problem, *options):
    write_all("class", {"near.py": DIVIDE % 4, "far.py": DIVIDE % 1})
    result = candycorn("grade", "class", "--problem", problem, "--json", *options)
    assert result.out, result.err
    return {name: (row["verdict"], row["score"]) for name, row in result.rows.items()}


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_is_graded_by_its_groups_and_its_validator(name):
    files = {f"divide/{path}": text for path, text in (TESTS | PACKAGES[name]).items()}
    package = (
        write_zip("divide.zip", files) if "validator" in name else write_all(".", files) / "divide"
    )
    assert graded(package) == {"near.py": ("AC", 100), "far.py": ("WA", 52.5)}


def test_a_scoring_package_weighs_its_groups():
    groups = {
        "problem.yaml": MODERN + "type: scoring",
        "data/test_group.yaml": "output_validator_args: [float_tolerance, '0.001']",
        "data/secret/exact/test_group.yaml": "max_score: 30",
        "data/secret/thirds/test_group.yaml": "max_score: 70",
    }
    assert graded(write_all("p", TESTS | groups))["far.py"] == ("WA", 30)


def test_a_package_with_no_secret_tests_gets_a_warning():
    samples = {name: text for name, text in TESTS.items() if "sample" in name}
    package = write_all("p", samples | {"problem.yaml": MODERN})
    assert (
        "no tests in data/secret"
        in candycorn("grade", write("s.py", "1"), "--problem", package).err
    )


def test_a_plain_folder_takes_a_tolerance():
    write_all("t", {"1.IN": "\ufeff1 3\r\n", "1.out": "0.3333333\r\n"})
    assert graded("t")["near.py"] == ("WA", 0)
    assert graded("t", "--tolerance", 0.001) == {"near.py": ("AC", 100), "far.py": ("WA", 0)}


def test_a_packages_limits_hold():
    package = write_all("p", TESTS | {"problem.yaml": MODERN.replace("1}", "0.2, memory: 32}")})
    write("class/big.py", "x = b'x' * (80 << 20)")
    write("class/slow.py", "import time\nwhile time.process_time() < 0.3: pass")
    verdicts = graded(package)
    assert (verdicts["big.py"][0], verdicts["slow.py"][0]) == ("MLE", "TLE")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"problem.yaml": "validation: custom interactive"}, "interactive"),
        ({"problem.yaml": MODERN + "type: [pass-fail, multi-pass]"}, "multi-pass"),
        ({"problem.yaml": MODERN + "languages: [cpp]"}, "restriction of languages"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "2031-01"),
        ({"include/default/driver.h": ""}, "include/"),
        ({"data/secret/test_group.yaml": "args: [x]"}, "args"),
        ({"data/secret/test_group.yaml": "output_validator_args: [fuzzy]"}, "fuzzy"),
        ({"data/secret/2.in": ""}, "no .ans or .out"),
        ({"problem.yaml": "limits: ["}, "problem.yaml"),
        ({"problem.yaml": NESTED_ALIASES}, "aliases stand for more than"),
        (
            {"submissions/accepted/a.py": "pass", "submissions/submissions.yaml": NESTED_BRACES},
            "too many choices",
        ),
    ],
)
def test_what_would_change_a_verdict_is_refused_by_name(files, named):
    package = write_all("p", TESTS | {"problem.yaml": MODERN} | files)
    result = candycorn("grade", write("s.py", "pass"), "--problem", package)
    assert (result.status, named in result.err) == (2, True)


def test_audit_holds_each_submission_to_its_folder():
    submissions = {
        "submissions/accepted/right.py": DIVIDE % 9,
        "submissions/accepted/not_right.py": DIVIDE % 1,
        "submissions/wrong_answer/wrong.py": DIVIDE % 1,
        "submissions/run_time_error/only_wrong.py": DIVIDE % 1,
    }
    package = write_all("p", TESTS | PACKAGES["2023-07-draft"] | submissions)
    result = candycorn("audit", "--problem", package, "--json")
    kept = {name for name, row in result.rows.items() if row["as_expected"]}
    assert (result.status, kept) == (1, {"accepted/right.py", "wrong_answer/wrong.py"})
