"""Each sentence of corpus.txt gives exactly its fact, and no restriction ever vanishes."""

import re
from itertools import product
from pathlib import Path
from random import Random

import pytest

from tests.support.command import candycorn, write
from tests.support.statements import in_prose, read

N = r"The first line contains an integer $n$ ($2 \le n \le 9$). "
N_M = r"The first line contains two integers $n$ and $m$ ($1 \le n, m \le 9$). "
ENDS = r"lines contains two integers $u$ and $v$ ($1 \le u, v \le n$) — a road. "
CITIES = "There are $n$ cities."

# The Input section, a sample, and the legend.
HOSTS = {
    "an array": (
        r"The first line contains two integers $n$ and $k$ ($1 \le n, k \le 9$). The second line "
        r"contains $n$ integers $a_1, \ldots, a_n$ ($1 \le a_i \le 9$). ",
        "3 2|1 2 3",
        "There are $n$ towers.",
    ),
    "test cases": (
        r"The first line contains $t$ ($1 \le t \le 9$) — the number of test cases. The only line "
        r"of each test case contains $n$ and $m$ ($1 \le n, m \le 99$). ",
        "2|1 2|3 4",
        "Solve it.",
    ),
    "points": (
        N + r"Each of the next $n$ lines contains two integers $x_i$ and $y_i$ "
        r"($-99 \le x_i, y_i \le 99$) — the place of a pebble. ",
        "3|1 5|3 6|4 2",
        "There are $n$ pebbles.",
    ),
    "two points": (
        r"The only line contains four integers $x_1$, $y_1$, $x_2$, $y_2$ "
        r"($1 \le x_1, y_1, x_2, y_2 \le 8$) — the places of the chips. ",
        "1 2 3 4",
        "The chips are a king and a queen.",
    ),
    "a graph": (N_M + f"Each of the next $m$ {ENDS}", "4 4|1 2|2 3|3 4|4 1", CITIES),
    "a tree": (N + f"Each of the next $n-1$ {ENDS}", "3|1 2|2 3", CITIES),
    "a string": (r"The only line contains a string $s$ ($1 \le |s| \le 9$). ", "aaaa", "Solve it."),
    "a word": (
        r"The only line contains a string $s$ ($1 \le |s| \le 9$) of lowercase letters. ",
        "akab",
        "Solve it.",
    ),
    "a letter": ("The only line contains $c$. ", "q", "Solve it."),
    "a grid": (
        N_M + "Each of the next $n$ lines contains $m$ characters, each `.`, `#` or `S`. ",
        "2 3|S.#|#..",
        "A square is black if it is `#`, and white if it is `.`.",
    ),
}


def corpus():
    host = None
    for line in Path(__file__).with_name("corpus.txt").read_text().splitlines():
        if line.startswith("== "):
            host = line[3:]
        elif " => " in line and not line.startswith("#"):
            template, _, expected = line.rpartition(" => ")
            parts = re.split("<<(.*?)>>", template)
            choices = [part.split("|") if n % 2 else [part] for n, part in enumerate(parts)]
            for sentence in map("".join, product(*choices)):
                yield host, sentence[0].upper() + sentence[1:], expected


CORPUS = list(corpus())


def lines_with(host, sentence):
    of_input, sample, legend = HOSTS[host]
    draft = read(in_prose(of_input + sentence, sample, legend=legend)).draft
    lines = (line.partition("  # ")[0].strip() for line in draft.text.splitlines())
    return [line for line in lines if line and not line.startswith("# ")]


def reading(host, sentence, plain):
    new = [line for line in lines_with(host, sentence) if line not in plain]
    return "unknown" if any(e.startswith("assume") for e in new) else "; ".join(new) or "nothing"


def test_the_corpus_is_large():
    assert len({sentence for _, sentence, _ in CORPUS}) >= 500


@pytest.mark.parametrize("host", HOSTS)
def test_each_sentence_gives_its_fact(host):
    plain = lines_with(host, "")
    expected = {sentence: fact for own, sentence, fact in CORPUS if own == host}
    assert {sentence: reading(host, sentence, plain) for sentence in expected} == expected


@pytest.mark.parametrize("count", [60, pytest.param(2000, marks=pytest.mark.long)])
def test_a_restriction_with_a_word_added_or_changed_never_vanishes(count):
    rng = Random(count)
    restrictions = [each for each in CORPUS if each[2] != "nothing"]
    plain = {host: lines_with(host, "") for host in HOSTS}
    vanished = []
    for host, sentence, _ in rng.sample(restrictions * 5, count):
        words = re.findall(r"(?:\$[^$]*\$|`[^`]*`|\S)+", sentence)
        place = rng.randrange(len(words))
        words.insert(place, rng.choice(["blue", "nearly", "quickly", "perfectly", "third"]))
        if reading(host, " ".join(words), plain[host]) == "nothing":
            vanished.append(" ".join(words))
    assert not vanished, "\n".join(vanished)


def test_learn_explains_each_clause():
    of_input, sample, _ = HOSTS["an array"]
    text = in_prose(of_input + "Values may repeat. It is lucky. $n$ is odd.", sample)
    lines = candycorn("learn", write("statement.md", text), "--explain").out.splitlines()
    kinds = [line.split()[0] for line in lines if line[:1].isalpha()]
    assert kinds[-4:] == ["permission", "unknown", "constraint", "output"]
    assert "-> n % 2 = 1" in lines[-3]
