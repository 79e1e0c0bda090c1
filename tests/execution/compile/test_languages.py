import shutil
from pathlib import Path

import pytest

from tests.support.command import candycorn, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS
from tests.support.tools import needing

ACCEPTED = Path(__file__).with_name("accepted")
BY_LANGUAGE = {
    "c": SOLUTIONS["flat_grid"],
    "cpp": SOLUTIONS["heading_vector"],
    "python": SOLUTIONS["padded_string"],
    "pypy": SOLUTIONS["padded_string"],
    "java": ACCEPTED / "Maze.java",
    "rust": ACCEPTED / "maze.rs",
    "javascript": ACCEPTED / "maze.js",
    "go": ACCEPTED / "maze.go",
}


@pytest.mark.parametrize(
    "language",
    [needing("a.pypy" if name == "pypy" else path, name) for name, path in BY_LANGUAGE.items()],
)
def test_an_accepted_solution_passes_confined(language):
    options = ["--language", "PyPy"] if language == "pypy" else []
    result = candycorn("grade", BY_LANGUAGE[language], "--json", *options)
    [row] = result.rows.values()
    assert (row["language"], row["verdict"], row["score"]) == (language, "AC", 100)
    assert result.err == "Problem: the built-in maze, with 19 tests.\n"


@pytest.mark.needs("pypy3", "javac", "rustc", "node", "go")
def test_the_doctor_tries_every_protection_and_language():
    # Kotlin is slow to build. A language from the user's file is listed last.
    without_kotlin = with_languages('[kotlin]\ntools = ["no-such-compiler"]', "doctor")
    rows = [line.split() for line in without_kotlin.out.splitlines() if line[:1] == " "]
    assert [row[0] for row in rows[:13]] == ["yes"] * 13
    assert [row[1] for row in rows[13:]] == ["C#", "Ruby", "Kotlin"]


FURTHER_LANGUAGES = {
    "kotlinc": (
        "kt",
        "fun main() {{ val n = readLine()!!.toLong(); {} }}",
        {
            "AC": "println(2 * n)",
            "WA": "println(n)",
            "RTE": 'java.io.File("SECRET").readText(); println(2 * n)',
            "CE": "println(",
        },
    ),
    "mono": (
        "cs",
        "using System; class P {{ static void Main() {{ var n = System.Numerics.BigInteger"
        ".Parse(Console.ReadLine()); {} }} }}",
        {
            "AC": "Console.WriteLine(2 * n);",
            "WA": "Console.WriteLine(n);",
            "RTE": 'System.IO.File.ReadAllText("SECRET"); Console.WriteLine(2 * n);',
            "CE": "Console.WriteLine(",
        },
    ),
    "ruby": (
        "rb",
        "require 'set'\nn = gets.to_i\n{}\n",
        {
            "AC": "def depth(n) = n.zero? ? 0 : 1 + depth(n - 1)\nputs 2 * depth(n)",
            "WA": "puts n",
            "RTE": 'File.read("SECRET")\nputs 2 * n',
            "CE": "puts(",
        },
    ),
}


@pytest.mark.long
@pytest.mark.parametrize(
    "tool", [pytest.param(tool, marks=pytest.mark.needs(tool)) for tool in FURTHER_LANGUAGES]
)
def test_kotlin_csharp_and_ruby_get_their_verdicts_and_cannot_read_a_file(tool):
    extension, frame, bodies = FURTHER_LANGUAGES[tool]
    secret = str(write("secret.txt", "a decoy").resolve())
    write_all("problem", {"tests/1.in": "100000\n", "tests/1.ans": "200000\n"})
    for verdict, body in bodies.items():
        write(f"class/{verdict}.{extension}", frame.format(body.replace("SECRET", secret)))
    programs = sorted(Path("class").iterdir())
    rows = candycorn("grade", *programs, "-p", "problem", "--json").rows
    assert {name: row["verdict"] for name, row in rows.items()} == {
        f"{verdict}.{extension}": verdict for verdict in bodies
    }


def with_languages(text, *arguments):
    env = {"CANDYCORN_LANGUAGES": str(write("languages.toml", text).resolve())}
    return candycorn(*arguments, stdin=SAMPLE, env=env)


def test_a_user_can_add_a_language():
    shutil.copy(SOLUTIONS["flat_grid"], "sol.c11")
    table = """[c11]
    like = "c"
    extensions = [".c11"]
    build = "{tool} -std=c11 -x c {sources} -o {out}/program"
    """
    tests = write("tests/1.in", SAMPLE).parent
    row = with_languages(table, "grade", "sol.c11", "--tests", tests, "--json").rows["sol.c11"]
    assert (row["language"], row["verdict"]) == ("c11", "AC")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[c]\ntools = ["no-such-compiler"]', "needs no-such-compiler, which is not installed"),
        ('[c]\nbuild = "{tool} --no-such-flag"\nlegacy = []', "cannot build its self-test"),
        ('[c]\nrun = "{program}/missing"', "cannot start"),
    ],
)
def test_a_broken_toolchain_is_never_the_solutions_fault(table, cause):
    write("tests/1.in", SAMPLE)
    result = with_languages(table, "grade", SOLUTIONS["flat_grid"], "--tests", "tests", "--json")
    [row] = result.rows.values()
    assert (result.status, row["verdict"], row["score"]) == (3, "JE", None)
    assert cause in row["message"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[c", "languages.toml: Expected"),
        ("[c]\nbuidl = ''", "buidl"),
        ("[c]\ntime_factor = 'slow'", "expected float @ .time_factor"),
        ("[c]\ntools = 'gcc'", "@ .tools"),
        ("[c]\nname = 'd'", "[c] has the unknown key name"),
        ("[d]\nlike = 'e'", "[d] is like e, which is no language"),
        ("[pyhton]\ntime_factor = 5", "[pyhton] is no built-in language"),
        ("[c]\nextensions = ['c']", "start with a dot"),
        ("[c]\nbuild = '{tool} {sorces}'", "[c] build has {sorces}"),
    ],
)
@pytest.mark.parametrize("command", ["diff", "grade"])
def test_a_mistake_in_the_users_file_is_named(command, table, message):
    result = with_languages(table, command, SOLUTIONS["flat_grid"])
    assert (result.status, message in result.err) == (2, True)
