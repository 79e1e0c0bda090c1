"""The self-check of an output against what the statement's Output section allows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from harness.execution.executors import Executor
from harness.judging.comparison import quoted
from harness.judging.judge import Examination, Judge
from harness.judging.verdicts import TestResult, Verdict

_NUMBER = re.compile(rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_INTEGER = re.compile(rb"-?\d{1,4000}")


@dataclass(frozen=True)
class OnlyWords:
    """The rule that a token is a number, one of the statement's words, or one of the input's."""

    words: frozenset[bytes]
    ignores_case: bool = False

    def __call__(self, given: bytes, output: bytes) -> str | None:
        words = {each.lower() for each in self.words} if self.ignores_case else self.words
        for token in dict.fromkeys(output.split()):
            is_offered = (token.lower() if self.ignores_case else token) in words
            if not (is_offered or _NUMBER.fullmatch(token) or token in given.split()):
                return f"It prints {quoted(token)}, which the statement does not offer."
        return None


@dataclass(frozen=True)
class SoManyValues:
    """The rule that an output has as many tokens as its input asks for."""

    asked_by: Callable[[bytes], int | None]

    def __call__(self, given: bytes, output: bytes) -> str | None:
        asked, count = self.asked_by(given), len(output.split())
        if asked is None or asked == count:
            return None
        printed = "nothing" if not count else f"{count:,} value{'s' * (count > 1)}"
        return f"It prints {printed}, where the statement asks for {asked:,}."


@dataclass(frozen=True)
class InRange:
    """The rule that each integer is a count, or a residue below a modulus."""

    modulus: int | None
    allows_minus_one: bool

    def __call__(self, given: bytes, output: bytes) -> str | None:
        for token in filter(_INTEGER.fullmatch, dict.fromkeys(output.split())):
            number = int(token)
            is_too_large = self.modulus is not None and number >= self.modulus
            if is_too_large or number < -self.allows_minus_one:
                asked = f"a remainder modulo {self.modulus}" if self.modulus else "a count"
                return f"It prints {quoted(token)}, where the statement asks for {asked}."
        return None


OutputRule = Callable[[bytes, bytes], str | None]
"""A function of an input and an output, which gives its objection to the output, or None."""


@dataclass(frozen=True)
class OutputIsAllowed:
    """The check that an output meets the rules that were read from the statement."""

    rules: tuple[OutputRule, ...]
    name = "output"
    is_ready = True

    def examine(self, judge: Judge, plain: TestResult, executor: Executor) -> Examination:
        for rule in () if plain.case.has_answer else self.rules:
            if objection := rule(plain.case.input, plain.run.stdout):
                return Examination(replace(plain, verdict=Verdict.WA, message=objection))
        return Examination()
