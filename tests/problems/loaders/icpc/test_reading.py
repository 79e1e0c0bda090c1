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
        ({"problem.yaml": MODERN + "type: submit-answer"}, "submit-answer"),
        ({"problem.yaml": MODERN + "type: [pass-fail, multi-pass]"}, "needs one output validator"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "2031-01"),
        ({"domjudge-problem.ini": "special_compare = 'float'"}, "special_compare"),
        ({"data/secret/test_group.yaml": "on_rejekt: break"}, "on_rejekt"),
        ({"data/secret/test_group.yaml": "output_validator_args: [fuzzy]"}, "fuzzy"),
        ({"problem.yaml": "validator_flag: case_sensitive"}, "it may be validator_flags"),
        (
            {"submissions/x/a.py": "pass", "submissions/submissions.yaml": "x: {requried: [WA]}"},
            "requried",
        ),
        ({"data/secret/test_group.yml": "max_score: 5"}, "name it test_group.yaml"),
        ({"data/secret/testdata.YAML": "range: 0 5"}, "name it testdata.yaml"),
        (
            {
                "problem.yaml": MODERN + "type: scoring",
                "data/secret/g/test_group.yaml": "max_score: 5",
            },
            "has no tests",
        ),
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


@pytest.mark.parametrize(
    "validator",
    [
        {"__init__.py": "", "__main__.py": "from .inner import *", "inner.py": "@"},
        {
            "build": "cp inner.txt inner.py",
            "run": 'python3 "${0%/*}/inner.py" "$@"',
            "inner.txt": "@",
        },
    ],
    ids=["a Python package", "scripts"],
)
def test_a_validator_gets_its_arguments_as_they_were_typed(validator):
    check = "import sys\nsys.exit(42 if sys.argv[4:] == ['yes', '010'] else 43)"
    files = {
        f"output_validators/v/{name}": text.replace("@", check, text == "@")
        for name, text in validator.items()
    }
    files |= {"problem.yaml": "validation: custom", "output_validators/no.py": "exit(43)"}
    files |= {"data/testdata.yaml": "output_validator_flags: {name: v, flags: [yes, 010]}"}
    assert graded(write_all("p", TESTS | files), "--time-limit", 1)["far.py"] == ("AC", 100)


def test_included_code_and_limits_on_languages_and_size_apply():
    files = {
        "problem.yaml": "validator_flags: float_tolerance 1e-3\nlimits: {code: 1}\n"
        "languages: [cpp, python3]",
        "include/cpp/divide.h": "double divide(int, int);",
        "include/cpp/grader.cpp": '#include <cstdio>\n#include "divide.h"\nint main() '
        '{ int a, b; scanf("%d%d", &a, &b); printf("%f", divide(a, b)); }',
        "include/python3/main.py": "import near",
    }
    function = '#include "divide.h"\ndouble divide(int a, int b) { return 1. * a / b; }'
    write_all(
        "class", {"f.cpp": function, "long.cpp": function + " " * 1024, "c.c": "int main() {}"}
    )
    verdicts = graded(write_all("p", TESTS | files), "--time-limit", 1)
    assert [verdicts[name][0] for name in ("f.cpp", "near.py", "long.cpp", "c.c")] == [
        "AC",
        "AC",
        "CE",
        "CE",
    ]


@pytest.mark.needs("pypy3")
def test_python_runs_on_pypy_unless_a_language_is_chosen():
    arguments = (
        "grade",
        write("s.py", "1"),
        "-p",
        write_all("p", TESTS | {"problem.yaml": MODERN}),
        "--json",
    )
    assert candycorn(*arguments).rows["s.py"]["language"] == "pypy"
    assert candycorn(*arguments, "--language", "python").rows["s.py"]["language"] == "python"


def test_tests_run_in_lexicographical_order():
    tests = {f"data/secret/{name}.{end}": "1" for name in ("9", "10") for end in ("in", "ans")}
    result = candycorn(
        "grade", write("s.c", "main(){}"), "-p", write_all("p", tests), "--time-limit", 1, "--json"
    )
    assert [test["name"] for test in result.rows["s.c"]["tests"]] == ["secret/10", "secret/9"]


def test_audit_checks_each_submission_against_its_folder():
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


@pytest.mark.needs("javac")
def test_a_data_file_beside_a_submission_is_not_taken_for_source():
    program = "class Main { public static void main(String[] a) { System.out.println(2); } }"
    files = {"problem.yaml": MODERN, "data/secret/1.in": "4 2\n", "data/secret/1.ans": "2\n"}
    files |= {"submissions/accepted/two/Main.java": program}
    files |= {"submissions/accepted/two/notes.txt": "This is no Java."}
    result = candycorn("audit", "-p", write_all("p", files), "--time-limit", 10, "--json")
    assert [each["verdict"] for each in result.json["submissions"]] == ["AC"]
