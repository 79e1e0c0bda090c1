"""A few small inputs with a solution's outputs, to check by hand where nothing else can."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase

_SHOWN, _MOST_TRIED, _MOST_BYTES, _EASY_BYTES = 5, 40, 200, 12


class Example(NamedTuple):
    input: str
    output: str


def examples(judge: Judge, inputs: Iterable[bytes], known: Iterable[TestCase]) -> list[Example]:
    """Small inputs that are no samples, with outputs as varied as can be."""
    samples = [case.input.split() for case in known]
    small = {text for text in inputs if len(text) <= _MOST_BYTES and text.split() not in samples}
    left = []
    for text in sorted(small, key=_effort)[:_MOST_TRIED]:
        result = judge.once(TestCase(text, b"", has_answer=False))
        if not result.failed and len(result.run.stdout) <= _MOST_BYTES:
            texts = (each.decode(errors="backslashreplace") for each in (text, result.run.stdout))
            left.append(Example(*texts))
    chosen, seen = list[Example](), Counter[Hashable]()
    while left and len(chosen) < _SHOWN:
        left.remove(best := min(left, key=lambda each: [seen[e] for e in _traits(each)]))
        chosen.append(best)
        seen.update(_traits(best))
    return sorted(chosen, key=lambda each: (len(each.input), each.input))


def _traits(example: Example) -> list[Hashable]:
    """What an example is like, the most telling first: its output, its signs, and its length."""
    tokens = example.input.split()
    signs = any(each[0] == "-" for each in tokens), "0" in tokens
    return [example.output, signs, len(tokens)]


def _effort(text: bytes) -> tuple[int, int, bytes]:
    """The sort key of inputs: those with short numbers first, and neither trivial nor long."""
    longest_number = max((len(each) for each in text.split() if each[-1:].isdigit()), default=0)
    return max(longest_number, 2), abs(len(text) - _EASY_BYTES), text
