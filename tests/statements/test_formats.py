"""One problem gives the same samples, limits and rules in each form that a statement comes in."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from harness.errors import UnusableError
from harness.spec.bounds import Bounds
from harness.spec.model import SpecError
from harness.spec.parsing import parse_spec
from harness.statements.statement import Statement
from tests.statements.test_drafts import COMPLETE
from tests.support.statements import accepts, in_prose, read

PAGES = sorted(Path(__file__).with_name("pages").iterdir())
TEXT = "The first line contains an integer $n$ ($1 \\le n \\le 9$)."


def assert_it_is_the_problem(statement):
    spec = parse_spec("", statement.draft.text)
    assert statement.samples == [(b"3\n1 2 3\n", b"6\n")]
    assert (statement.facts.seconds, statement.facts.mebibytes) == (1.5, 512)
    assert spec.assumptions == ()
    inputs = "1|1000000000", "1|1000000001", "0"
    assert [accepts(spec, each) for each in inputs] == [True, False, False]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_form_is_read_alike(page):
    assert_it_is_the_problem(Statement.load(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_from_a_pipe_with_windows_line_ends_is_read_alike(page):
    data = b"\xef\xbb\xbf" + page.read_bytes().replace(b"\n", b"\r\n")
    assert_it_is_the_problem(Statement("<stdin>", data))


@pytest.mark.parametrize(
    ("output", "facts"),
    [
        ("Print the sum.", {}),
        ("You may print `YES` in any case.", {"ignores_case": True}),
        ("If there are several answers, print any.", {"has_several_answers": True}),
        ("If there are several answers, print the smallest one.", {}),
        ("Show one such way in the next lines.", {"has_several_answers": True}),
        ("Print `Yes`, and then any valid table.", {"has_several_answers": True}),
        ("Print the pairs in any order.", {"has_several_answers": True}),
        ("If there is no such pair, print `-1`.", {"refusal": "-1"}),
        ("The absolute error must be at most $10^{-4}$.", {"absolute_tolerance": 1e-4}),
        (
            "Any output with an absolute or relative error of $10^{-6}$ is accepted.",
            {"absolute_tolerance": 1e-6, "relative_tolerance": 1e-6},
        ),
    ],
)
def test_what_the_output_section_says_of_judging(output, facts):
    found = vars(read(in_prose(TEXT, "1 -> 1", output=output)).facts)
    assert {name: value for name, value in found.items() if value} == facts


def test_an_interactive_problem_has_no_draft():
    statement = read(in_prose(TEXT, "1", legend="This is an interactive problem."))
    assert (statement.facts.is_interactive, statement.draft.text) == (True, "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"%PDF-1.4", "is a PDF"), ("x".encode("utf-16"), "UTF-16"), (b"<b>" * 5000, "nested")],
    ids=["pdf", "utf-16", "deep"],
)
def test_a_file_that_is_no_statement_is_refused_with_the_cause(data, cause):
    with pytest.raises(UnusableError, match=cause):
        Statement("statement.html", data)


def damaged(text, pool, rng):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice((1, 2, 3, 10))):
        place = rng.randrange(len(pieces))
        new = rng.choice(
            [[], [rng.choice(pool)], [rng.choice(pieces)], pieces[place : place + 3] * 3]
        )
        pieces[place : place + rng.choice((0, 1, 1, 2))] = new
    return "".join(pieces)


@pytest.mark.parametrize("count", [100, pytest.param(6000, marks=pytest.mark.long)])
def test_a_damaged_statement_or_spec_gives_no_traceback_and_no_invalid_draft(count):
    rng = random.Random(count)
    texts = [(page.name, page.read_text()) for page in PAGES]
    texts += [("statement.md", text) for text, _, _ in COMPLETE.values()]
    pool = re.findall(r"\\?\w+|\S", " ".join(text for _, text in texts))
    pool += [*"⟨⟩⟦⟧«»…\0\"'²", "9" * 30, "10^{10^{10}}", "\n"]
    for _ in range(count):
        name, text = rng.choice(texts)
        statement = read(damaged(text, pool, rng), name)
        if statement.facts and (draft := statement.draft.text):
            spec = parse_spec("", draft)
            assert all(accepts(spec, each.input.decode()) for each in statement.samples)
            with suppress(SpecError):
                Bounds(parse_spec("", damaged(draft, pool, rng)))
