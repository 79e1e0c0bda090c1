"""A few small inputs with a solution's outputs, to check by hand where nothing else can."""

from collections.abc import Iterable
from typing import NamedTuple

from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase

_SHOWN, _MOST_TRIED, _MOST_BYTES, _EASY_BYTES = 5, 25, 200, 14


class Example(NamedTuple):
    input: str
    output: str


def examples(judge: Judge, inputs: Iterable[bytes], known: Iterable[TestCase]) -> list[Example]:
    """Small inputs that are no samples, with outputs as varied as can be."""
    samples = [case.input.split() for case in known]
    small = {text for text in inputs if len(text) <= _MOST_BYTES and text.split() not in samples}
    by_output: dict[bytes, list[bytes]] = {}
    for text in sorted(small, key=_effort)[:_MOST_TRIED]:
        result = judge.once(TestCase(text, b"", has_answer=False))
        if not result.failed and len(result.run.stdout) <= _MOST_BYTES:
            by_output.setdefault(result.run.stdout, []).append(text)
    turns = [(n, text, out) for out, texts in by_output.items() for n, text in enumerate(texts)]
    chosen = sorted(turns, key=lambda turn: turn[0])[:_SHOWN]
    return [
        Example(text.decode(errors="backslashreplace"), output.decode(errors="backslashreplace"))
        for _, text, output in sorted(chosen, key=lambda turn: (len(turn[1]), turn[1]))
    ]


def _effort(text: bytes) -> tuple[int, int, bytes]:
    """The sort key of inputs: those with short numbers first, and neither trivial nor long."""
    longest_number = max((len(each) for each in text.split() if each[-1:].isdigit()), default=0)
    return max(longest_number, 2), abs(len(text) - _EASY_BYTES), text
