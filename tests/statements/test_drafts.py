"""A draft allows what the statement allows, and forbids what it forbids."""

import pytest

from tests.support.statements import accepts, in_prose, printed, read, spec_of

N, ARRAY = r"$1 \le N \le 100$", r"N|A_1 A_2 \ldots A_N"
VALUES = rf"{N}; $1 \le A_i \le 50$"
GRAPH = r"N M|u_1 v_1|\vdots|u_M v_M"
EDGES = rf"{N}; $0 \le M \le 200$; $1 \le u_i, v_i \le N$"
GRID = r"H W|C_{1,1}C_{1,2}\dots C_{1,W}|\vdots|C_{H,1}C_{H,2}\dots C_{H,W}"
MATRIX = r"H W|A_{1,1} \ldots A_{1,W}|\vdots|A_{H,1} \ldots A_{H,W}"
CELLS = r"$1 \le H, W \le 9$; $0 \le A_{i,j} \le 9$"
FIRST = r"The first line contains an integer $n$ ($1 \le n \le 100$) — the size. "
SECOND = r"The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 50$). "
CASES = r"The first line contains $t$ ($1 \le t \le 9$) — the number of test cases. "

# The statement, a valid input that is no sample, and an invalid one.
COMPLETE = {
    "an array": (printed(ARRAY, VALUES, "2|1 2"), "3|50 1 1", "1|51"),
    "thousands": (printed("N", r"$1 \le N \le 200{,}000$", "5"), "200000", "200001"),
    "a fraction": (
        printed("N M", rf"{N}; $0 \le M \le \frac{{N(N-1)}}{{2}}$", "3 1"),
        "4 6",
        "4 7",
    ),
    "a chain": (printed(ARRAY, rf"{N}; $0 < A_1 < \dots < A_N \le 999$", "2|1 5"), "1|9", "2|5 5"),
    "a sum": (
        printed(ARRAY, rf"{VALUES}; $A_1 + \dots + A_N \le 150$", "1|3"),
        "1|50",
        "4|50 50 50 1",
    ),
    "i is not j": (
        printed(ARRAY, rf"{VALUES}; $A_i \ne A_j$ if $i \ne j$", "1|3"),
        "2|2 1",
        "2|1 1",
    ),
    "parents": (printed(r"N|P_2 \dots P_N", rf"{N}; $1 \le P_i < i$", "2|1"), "3|1 2", "3|1 3"),
    "neighbours": (printed(ARRAY, rf"{VALUES}; $A_i \ne A_{{i+1}}$", "1|3"), "3|1 2 1", "2|1 1"),
    "a permutation": (
        printed(ARRAY, rf"{N}; $A$ is a permutation of $(1, \dots, N)$.", "2|1 2"),
        "3|3 1 2",
        "2|1 3",
    ),
    "a sum in each row": (
        printed(MATRIX, rf"{CELLS}; $\sum_{{j=1}}^W A_{{i,j}} > 0$", "2 2|0 1|1 1"),
        "2 1|1|1",
        "2 1|1|0",
    ),
    "a sum of all rows": (
        printed(MATRIX, rf"{CELLS}; $\sum_{{i=1}}^H \sum_{{j=1}}^W A_{{i,j}} > 1$", "2 2|0 1|1 1"),
        "2 1|2|0",
        "2 1|1|0",
    ),
    "parity": (printed("N", f"{N}; $N$ is even.", "2"), "100", "3"),
    "a length as a limit": (
        in_prose(
            FIRST + r"The second line contains a string $s$ ($1 \le |s| \le 9$) of lowercase "
            "letters. The number $n$ does not exceed the length of $s$.",
            "2|abc",
        ),
        "2|zz",
        "3|zz",
    ),
    "a length with bounds of its own": (
        in_prose(
            r"The only line contains a sequence of $n$ ($1 \le n \le 4$) lowercase letters.", "abc"
        ),
        "zzzz",
        "zzzzz",
    ),
    "a kind of query with no values": (
        printed(
            r"Q|\text{query}_1|\vdots|\text{query}_Q//1 x//2",
            r"$1 \le Q \le 9$; $1 \le x \le 9$ in all queries.; "
            "There is at least one query of type $2$.",
            "2|1 5|2",
        ),
        "1|2",
        "1|1 5",
    ),
    "a prime": (printed("N", f"{N}; $N$ is a prime.", "2"), "97", "9"),
    "a range in words": (printed("N", "$N$ is an integer between $3$ and $9$.", "4"), "9", "2"),
    "a condition": (
        printed("A B", r"$0 \le A, B \le 9$; If $A = 0$, then $B = 0$.", "1 2"),
        "0 0",
        "0 1",
    ),
    "digits from 1": (
        printed("S", "$S$ is a string of length $3$ consisting of digits from `1` to `9`.", "123"),
        "999",
        "120",
    ),
    "a string, place by place": (
        printed(
            "S",
            "The length of $S$ is $4$.; The first two characters of $S$ are `no`.; "
            "The $3$-rd and $4$-th characters are digits between $1$ and $8$.",
            "no12",
        ),
        "no88",
        "on12",
    ),
    "a first character and the rest": (
        printed(
            "S",
            "$S$ is a string of length between $1$ and $9$.; The first character of $S$ is an "
            "uppercase letter.; The second and subsequent characters of $S$ are lowercase letters.",
            "Abc",
        ),
        "Z",
        "AB",
    ),
    "some row": (
        printed(ARRAY, rf"{VALUES}; There is an $i$ such that $A_i \ge 9$.", "2|1 9"),
        "3|1 50 1",
        "2|8 8",
    ),
    "a string in two clauses": (
        printed(
            "S",
            "$S$ is a string of length $3$ where the first character is `x` and the last two "
            "characters are digits.",
            "x12",
        ),
        "x00",
        "12x",
    ),
    "none of them": (
        printed(
            "A B", r"$-9 \le A, B \le 9$; $A$ and $B$ are integers, and none of them is $0$.", "1 2"
        ),
        "-9 9",
        "1 0",
    ),
    "each i such that": (
        printed(
            rf"{ARRAY}|B_1 \ldots B_N",
            rf"{VALUES}; $1 \le B_i \le 9$; $B_i \le 3$ for each $i$ such that $A_i = 1$.",
            "2|1 4|1 8",
        ),
        "1|2|9",
        "1|1|4",
    ),
    "an anagram": (printed("S", "$S$ is a permutation of `moon`.", "mono"), "onom", "mmno"),
    "a count that a total bounds": (
        printed(
            r"N|S_1|\vdots|S_N",
            r"$N \ge 1$; $S_i$ is a non-empty string of lowercase English letters.; "
            r"The sum of the lengths of $S_i$ is at most $4$.",
            "1|ab",
        ),
        "4|a|b|c|d",
        "2|abc|ab",
    ),
    "words": (printed("S", "$S$ is `up`, `down` or `stay`.", "up"), "stay", "left"),
    "a grid": (
        printed(
            GRID,
            r"$1 \le H, W \le 9$; $C_{i,j}$ is `.`, `#` or `S`.; `S` occurs exactly once.",
            "2 2|S.|.#",
        ),
        "1 3|##S",
        "1 2|SS",
    ),
    "a simple graph": (
        printed(GRAPH, f"{EDGES}; The given graph is simple and connected.", "3 3|1 2|2 3|1 3"),
        "2 1|2 1",
        "3 3|1 2|2 1|2 3",
    ),
    "test cases": (
        printed(
            rf"T|\mathrm{{case}}_1|\vdots|\mathrm{{case}}_T//{ARRAY}",
            rf"$1 \le T \le 9$; {VALUES}; The sum of $N$ over all test cases is at most $3$.",
            "1|2|1 2",
        ),
        "2|1|5|2|5 5",
        "2|2|5 5|2|5 5",
    ),
    "queries": (
        printed(
            r"Q|\mathrm{query}_1|\vdots|\mathrm{query}_Q//1\ x|2\ x",
            r"$1 \le Q \le 9$; $1 \le x \le 9$; For queries of the second type, $x \le 3$.",
            "2|1 5|2 1",
        ),
        "1|1 9",
        "1|2 4",
    ),
    "rows of their own lengths": (
        printed(
            r"N|K_1 A_{1,1} \dots A_{1,K_1}|\vdots|K_N A_{N,1} \dots A_{N,K_N}",
            rf"{N}; $1 \le K_i \le 5$; $1 \le A_{{i,j}} \le N$",
            "2|1 1|2 1 2",
        ),
        "1|3 1 1 1",
        "1|1 2",
    ),
    "prose": (in_prose(FIRST + SECOND, "2|1 2"), "1|50", "1|0"),
    "prose, with test cases": (
        in_prose(CASES + FIRST + SECOND + "All $a_i$ are distinct.", "2|1|1|2|1 2"),
        "1|3|3 2 1",
        "1|2|2 2",
    ),
    "a tree that only the legend names": (
        in_prose(
            FIRST + r"Each of the next $n-1$ lines contains $u$ and $v$ ($1 \le u, v \le n$).",
            "3|1 2|1 3",
            legend="You are given a tree.",
        ),
        "3|3 2|1 2",
        "3|1 2|2 1",
    ),
    "a string with no name": (
        in_prose(FIRST + "The next line contains $n$ lowercase Latin letters.", "2|ab", "1|c"),
        "3|zzz",
        "3|zz",
    ),
    "queries in prose": (
        in_prose(
            FIRST + "Each of the next $n$ lines holds a query:\n\n"
            r"- `1 x` — add $x$ ($1 \le x \le 9$)."
            + "\n"
            + r"- `2 l r` — ask ($1 \le l \le r \le n$).",
            "2|1 5|2 1 2",
        ),
        "1|2 1 1",
        "2|2 2 1|1 1",
    ),
}

# A sentence that rules out some inputs, and that no rule can say.
NOT_UNDERSTOOD = [
    "The array can be sorted with the operations.",
    r"$A_i \ne B_j$",
    r"$N / 2 + 1 \le A_i$",
    r"$A_i \le \sqrt{N} + 9$",
    "No three values form a triangle.",
]


@pytest.mark.parametrize("name", COMPLETE)
def test_a_complete_draft_tells_a_valid_input_from_an_invalid_one(name):
    text, valid, invalid = COMPLETE[name]
    spec = spec_of(text)
    assert (spec.assumptions, accepts(spec, valid), accepts(spec, invalid)) == ((), True, False)


@pytest.mark.parametrize("sentence", NOT_UNDERSTOOD)
def test_a_constraint_that_is_not_understood_is_assumed(sentence):
    picture = rf"{ARRAY}|B_1 \ldots B_N"
    text = printed(picture, rf"{VALUES}; $1 \le B_i \le 9$; {sentence}", "2|3 4|1 2")
    assert len(spec_of(text).assumptions) == 1


@pytest.mark.parametrize(
    "where",
    [
        {"of_input": FIRST + SECOND + "It is guaranteed that an answer exists."},
        {"of_input": FIRST + SECOND + "The median is unique."},
        {"of_input": FIRST + SECOND, "legend": "It is guaranteed that an answer exists."},
        {"of_input": FIRST + SECOND, "legend": "You are given a convex polygon."},
        {"of_input": FIRST + "The second line contains $n$ integers."},
    ],
)
def test_a_guarantee_in_prose_or_in_the_legend_is_assumed(where):
    of_input, legend = where["of_input"], where.get("legend", "Solve it.")
    assert len(spec_of(in_prose(of_input, "2|1 2", legend=legend)).assumptions) == 1


def test_distinct_values_in_two_columns_are_assumed_since_no_rule_keeps_the_columns_apart():
    pairs = r"Each of the next $n$ lines contains $a_i$ and $b_i$ ($1 \le a_i, b_i \le 99$). "
    text = in_prose(FIRST + pairs + "All times are distinct.", "2|1 2|3 4")
    assert spec_of(text).assumptions == ("All times are distinct.",)


def test_a_sum_in_each_column_is_assumed():
    text = printed(MATRIX, rf"{CELLS}; $\sum_{{i=1}}^H A_{{i,j}} > 0$", "2 2|0 1|1 1")
    assert len(spec_of(text).assumptions) == 1


def test_a_permission_or_a_theorem_is_not_assumed():
    text = in_prose(
        FIRST + SECOND + "The values are not necessarily distinct.",
        "2|1 2",
        legend="It can be shown that an answer is guaranteed to exist.",
    )
    assert spec_of(text).assumptions == ()


def test_each_rule_has_its_sentence_as_a_comment():
    draft = read(printed("N", f"{N}; $N$ is even.", "2")).draft
    assert "  N % 2 = 0  # N is even.\n" in draft.text


def test_a_draft_that_a_sample_breaks_gives_way_to_what_the_samples_show():
    draft = read(printed(ARRAY, VALUES, "2|1 2", "3|1 2 70")).draft
    assert draft.failure == "sample 2 breaks 1 <= A <= 50"
    assert 'assume "1 <= A[i] <= 50"' in draft.text
    assert "<= 70" in draft.text


def test_a_rule_for_which_no_input_is_found_is_assumed():
    cubes = f"A^3+B^3 = {987654**3 + 123457**3}"
    text = printed("A B", rf"$1 \le A, B \le 10^9$; ${cubes}$", "987654 123457")
    assert spec_of(text).assumptions == (cubes,)
