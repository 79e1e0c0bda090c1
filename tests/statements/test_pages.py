"""What a page holds beside its rules: the header, several problems, layouts and one answer."""

from pathlib import Path

import pytest

from harness.spec.parsing import parse_spec
from tests.support.command import candycorn, write
from tests.support.statements import accepts, in_prose, printed, read, spec_of

N = r"The first line contains an integer $n$ ($1 \le n \le 9$). "
SERVED = Path(__file__).with_name("pages").joinpath("codeforces-served.html").read_text()
USACO = r"""<span id="probtext-text">Double a number.
<div class='prob-in-spec'><h4>INPUT FORMAT (file twice.in):</h4>
The first line of input contains $N$ ($1 \leq N \leq 100,000$).
</div><div class='prob-out-spec'><h4>OUTPUT FORMAT (file twice.out):</h4>
Please output twice the number.
</div><h4>SAMPLE INPUT:</h4><pre class='in'>
4
</pre><h4>SAMPLE OUTPUT:</h4> <pre class='out'>
8
</pre></span>"""


def test_a_usaco_page_gives_its_files_and_its_sample():
    statement = read(USACO, "statement.html")
    assert statement.samples == [(b"4\n", b"8\n")]
    assert "1 <= N <= 100000" in statement.draft.text
    candycorn("init", "twice", "--statement", write("page.html", USACO))
    settings = Path("twice/candycorn.toml").read_text()
    assert 'input-file = "twice.in"' in settings
    assert 'output-file = "twice.out"' in settings


@pytest.mark.parametrize(
    "header",
    [
        "Time Limit: 2 sec / Memory Limit: 256 MiB",
        "実行時間制限: 2 sec / メモリ制限: 256 MB",
        "ограничение по времени на тест 2 секунды\n\nограничение по памяти на тест 256 мегабайт",  # noqa: RUF001
        "time limit 2000 ms\n\nmemory limit 262144 kB",
    ],
)
def test_the_limits_are_read_in_the_language_of_the_header(header):
    facts = read(f"{header}\n\n{in_prose(N, '1')}").facts
    assert (facts.seconds, facts.mebibytes) == (2, 256)


def test_a_page_with_a_whole_contest_gives_a_folder_for_each_problem():
    candycorn("init", "round", "--statement", write("all.html", SERVED * 2))
    assert len(list(Path("round").glob("*/input.spec"))) == 2


def test_an_interactive_problem_starts_with_the_template_of_an_interactor():
    text = f"Guess it.\n## Input\n{N}\n## Interaction\nPrint a guess, and flush the output.\n"
    result = candycorn("init", "guess", "--statement", write("guess.md", text))
    assert Path("guess/interactor.py.template").exists()
    assert "brute" not in result.out + result.err


def test_a_triangle_has_one_value_less_in_each_row():
    picture = r"N|D_{1,2} D_{1,3} \ldots D_{1,N}|D_{2,3} \ldots D_{2,N}|\vdots|D_{N-1,N}"
    spec = spec_of(printed(picture, r"$2 \le N \le 9$; $1 \le D_{i,j} \le 9$", "4|1 2 3|4 5|6"))
    assert [accepts(spec, each) for each in ("3|1 2|3", "3|1 2|3 4")] == [True, False]


@pytest.mark.parametrize(
    ("bound", "largest", "is_assumed"),
    [("2⋅105", 200_000, False), ("200 000", 200_000, False), ("200.000", 200_000, True)],
)
def test_a_number_in_pasted_text_is_not_cut_short(bound, largest, is_assumed):
    text = (
        f"Double it.\nInput\nThe only line contains an integer n (1≤n≤{bound}).\n"
        "Output\nPrint the sum.\nExample\nInput\n4\nOutput\n8\n"
    )
    spec = parse_spec("draft", read(text, "statement.txt").draft.text)
    assert [accepts(spec, str(each)) for each in (largest, largest + 1)] == [True, False]
    assert bool(spec.assumptions) == is_assumed


@pytest.mark.parametrize(
    ("sample", "answer"),
    [("1 -> &lt;&amp;", b"<&\n"), ("1 -> &amp;gt;", b">\n"), ("< -> &lt;", b"&lt;\n")],
)
def test_markdown_that_is_still_escaped_gives_the_samples_of_its_page(sample, answer):
    assert read(in_prose(N, sample)).samples[0].answer == answer


def test_a_bound_of_zero_wins_over_the_word_positive():
    line = r"The only line contains two positive integers $a$ and $b$ ($a \le 9$, $0 \le b \le 9$)."
    spec = spec_of(in_prose(line, "1 1"))
    assert [accepts(spec, each) for each in ("1 0", "0 1")] == [True, False]


def test_a_sentence_that_starts_with_a_small_letter_is_still_read():
    assert spec_of(in_prose(N + "no input is lucky.", "1")).assumptions == ("no input is lucky.",)


@pytest.mark.parametrize(
    ("output", "has_several"),
    [
        ("Print the number of ways.", False),
        ("Print the minimum cost.", False),
        ("Print the first day such that the plant is taller.", False),
        ("Print the edges of a spanning tree.", True),
        ("Print an integer $x$ such that $x > n$.", True),
    ],
)
def test_several_answers_may_be_right_unless_one_is_shown(output, has_several):
    statement = read(in_prose(N, "1 -> 2", legend="There is a town.", output=output))
    assert statement.facts.has_several_answers == has_several
