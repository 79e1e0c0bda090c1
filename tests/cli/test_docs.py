"""What the README and the docs show is what happens."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from generators.families import FAMILIES
from harness.execution.compile.languages import languages
from tests.support.command import ROOT, UNHURRIED, candycorn, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
GUIDES = [ROOT / f"docs/{name}.md" for name in ("contestants", "setters", "teachers")]
WALK_THROUGHS = [ROOT / "README.md", *GUIDES]
"""The pages in which each block goes on from the one before."""


def blocks(page, kind):
    return re.findall(f"```{kind}\n(.*?)```", page.read_text(), re.DOTALL)


def transcripts():
    for page in PAGES:
        own = blocks(page, "console")
        for text in ["".join(own)] if page in WALK_THROUGHS else own:
            is_long = page in GUIDES or re.search("candycorn (suite|harden)", text)
            yield pytest.param(text, marks=[pytest.mark.long] if is_long else [], id=page.stem)


@pytest.mark.parametrize("transcript", list(transcripts()))
def test_the_commands_print_what_is_shown(transcript):
    for folder in "solutions", "examples":
        shutil.copytree(ROOT / folder, folder)
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$).*\n)*)", transcript):
        program, *arguments = shlex.split(command)
        if program == "cd":
            os.chdir(*arguments)
        elif program in ("cp", "echo", "mkdir"):
            subprocess.run(command, shell=True, check=True)
        elif program not in ("pip", "python3"):  # test_installing.py does that.
            steady = ["--seed", 1, *UNHURRIED] if arguments[0] == "stress" else []
            if arguments[0] == "harden":  # It uses all of its time while a mutant survives.
                steady = ["--seconds", 40]
            result = candycorn(arguments[0], *steady, *arguments[1:])
            shows_a_fault = re.search("Wrong answer|Run-time error|0 of 1|1 of 2|[0-9] WA", shown)
            assert result.status == bool(shows_a_fault), result.err
            assert re.match(".*".join(map(re.escape, shown.split("...\n"))), result.out, re.DOTALL)


@pytest.mark.parametrize("name", ["../README", "contestants", "setters", "teachers"])
def test_the_guides_show_no_command_that_is_not_run(name):
    assert "sh" not in re.findall(r"(?m)^```(\w+)", (ROOT / f"docs/{name}.md").read_text())


def test_the_line_for_bash_completes_commands_options_and_files():
    [line] = re.findall(r"`(eval .*bash_source.*)`", (ROOT / "docs/reference.md").read_text())

    def completed(*words):
        script = f"""{line}
            compopt() {{ COMPREPLY=("$2"); }}
            COMP_WORDS=(candycorn {" ".join(words)}) COMP_CWORD={len(words)}
            _candycorn_completion candycorn
            echo "${{COMPREPLY[@]}}"
        """
        return subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.split()

    assert completed("st") == ["stress"]
    assert completed("stress", "sol.py", "--slo") == ["--slowest"]
    # With "default", Bash goes on to complete a file's name.
    assert completed("diff", "sol.py", "a") == completed("test", "--checker", "a") == ["default"]


def test_the_specs_are_accepted():
    for text in blocks(ROOT / "docs/spec.md", "spec"):
        printed = candycorn("gen", "--spec", write("input.spec", text), "--seed", 1).out
        assert candycorn("validate", "-p", ".", "--strict", stdin=printed).status == 0


def test_the_functions_that_are_shown_are_a_problems_parts():
    write("jury.py", *blocks(ROOT / "docs/functions.md", "python"))
    write("input.spec", "n\na[n]\nwhere\n  1 <= n, a <= 9")
    assert candycorn("solve", stdin="3\n4 2 4\n").out == "4 1\n"
    assert candycorn("validate", stdin="1\n3\n").status == 1
    for output, status in ("4 3", 0), ("4 2", 1):
        saved = write("output.txt", output)
        assert candycorn("diff", "--output", saved, stdin="3\n4 2 4\n").status == status


@pytest.mark.needs("g++")
def test_the_examples_of_the_python_api_run_and_print_nothing(capfd):
    example = shutil.copytree(ROOT / "examples/best-pair", "examples/best-pair")
    statement = Path(example, "statement.md").read_text().replace("2 \\times 10^5", "50")
    programs = {"accepted": ["brute.py"], "wrong": ["sol.py"]}
    entry = {key: [Path(example, e).read_text() for e in own] for key, own in programs.items()}
    write("problems.jsonl", json.dumps({"name": "pair", "statement": statement, **entry}))
    write(Path(example, "statement.md"), statement)
    exec("".join(blocks(ROOT / "docs/python.md", "python")), {})
    collected = json.loads(Path("tests.jsonl").read_text())
    assert (collected["reason"], collected["tests"][-1][1].endswith("\n")) == (None, True)
    assert capfd.readouterr() == ("", "")


def test_the_hypothesis_example_runs():
    names = {}
    exec(*blocks(ROOT / "docs/maze.md", "python"), names)
    [test] = [each for name, each in names.items() if name.startswith("test_")]
    assert test() is None


def test_the_languages_example_works(monkeypatch):
    file = write("languages.toml", *blocks(ROOT / "docs/languages.md", "toml")).resolve()
    monkeypatch.setenv("CANDYCORN_LANGUAGES", str(file))
    assert (languages()["python"].time_factor, languages()["cpp17"].extensions[0]) == (5, ".cpp")


def test_every_family_is_pictured():
    pictured = re.findall(r"pictures/(.*)\.svg", (ROOT / "docs/families.md").read_text())
    assert {*pictured, "mixed"} == set(FAMILIES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text()):
        target = Path(page.parent, name)
        assert target.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower()
