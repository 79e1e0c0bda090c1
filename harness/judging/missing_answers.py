"""The words with which a statement promises that an answer exists, and an output denies it."""

import re

_PROMISE = re.compile(r"(?i)\bexists?\b|\bis (?:always )?possible|\bthere is (?:always )?an?\b")
_DENIAL = re.compile(rb"(?im)^\s*(?:-1|impossible|no solution)\s*$")


def promises_an_answer(sentence: str) -> bool:
    return bool(_PROMISE.search(sentence))


def says_there_is_none(output: bytes) -> bool:
    """True if a line of the output is -1, "impossible" or "no solution"."""
    return bool(_DENIAL.search(output))
