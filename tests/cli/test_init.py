"""`init` never mixes two problems, and never writes what another command would refuse."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.options.settings_file import read_settings
from harness.problems.companion import Received, _Stream, _Test
from harness.problems.test_names import paired
from tests.support.command import ROOT, candycorn, contents, passed_of, write, write_all

PAIR = ROOT / "examples/best-pair"


@pytest.mark.parametrize("names", [("1.in", "1.out"), ("in1.txt", "out1.txt"), ("01.IN", "01.ANS")])
def test_a_sample_gets_a_name_that_pairs_with_no_other_file(names):
    write_all("sample", dict(zip(names, ["2\n5 6\n", "30\n"], strict=True)))
    write("sol.py", (PAIR / "brute.py").read_text())
    for _ in range(2):
        assert candycorn("init", "--statement", PAIR / "statement.md").status == 0
        assert passed_of("sol.py") == (2, 2)


@pytest.mark.parametrize("kept", ["statement.md", "input.spec", "sample"])
def test_a_folder_that_holds_another_problem_is_refused(kept):
    candycorn("init", "whole", "--statement", ROOT / "examples/pair-sum/statement.md")
    Path("p").mkdir()
    Path("whole", kept).rename(Path("p", kept))
    before = contents("p")
    result = candycorn("init", "p", "--statement", PAIR / "statement.md")
    assert (result.status, "another problem" in result.err, contents("p")) == (2, True, before)


@pytest.mark.parametrize("command", ["test sol.py", "grade sol.py", "test sol.py 1.in"])
def test_an_input_with_two_different_answers_is_refused_by_name(command):
    write_all(".", {"1.in": "1", "1.ans": "2\n", "1.out": "2\r\n", "sol.py": "print(2)"})
    assert candycorn(*command.split()).status == 0
    write("1.out", "3")
    result = candycorn(*command.split())
    assert (result.status, "1.ans" in result.err, "1.out" in result.err) == (2, True, True)


def test_inputs_that_differ_in_case_have_one_answer_each():
    paths = [write(name, name) for name in ("a.in", "a.ans", "A.in", "A.ans")]
    assert [test.other_answers for test in paired(Path(), paths)] == [(), ()]


def test_a_memory_limit_too_small_to_measure_is_raised():
    page = (PAIR / "statement.md").read_text().replace("\n", "\n\nMemory limit: 4 MB\n", 1)
    write_all(".", {"statement.md": page, "sol.py": (PAIR / "brute.py").read_text()})
    for command in "test sol.py", "init":
        result = candycorn(*command.split())
        assert (result.status, "raised to 16 MiB" in result.err) == (0, True)
    assert candycorn("test", "sol.py").status == 0


_STREAMS = st.builds(
    _Stream, st.sampled_from(["", "stdin", "file", "regex"]), st.sampled_from(["", "a.txt", "../a"])
)


@given(st.none() | st.floats(), st.none() | st.floats(), _STREAMS, _STREAMS)
def test_the_settings_from_a_browser_are_always_usable(
    tmp_path_factory, time, memory, given, output
):
    folder = tmp_path_factory.mktemp("received")
    received = Received("A", [_Test("1", "2")], time, memory, input=given, output=output)
    write_all(folder, received.new_problem().files_for(folder))
    settings, _ = read_settings(folder / "candycorn.toml", "test")
    if given.type == "regex" and not given.fileName:
        assert not settings.keys() & {"input_file", "output_file"}
