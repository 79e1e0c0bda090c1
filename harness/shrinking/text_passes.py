"""Shrinking an input as lines of tokens. A validator must accept every candidate."""

import re
from collections.abc import Iterator

from harness.shrinking.deletion import spans, without
from harness.shrinking.loop import lower_values, one_by_one, shrink
from harness.shrinking.state import ShrinkState

Lines = list[list[bytes]]

_INTEGER = re.compile(rb"-?\d{1,30}")
BY_EDITING = "shrunk by editing the text, with the validator's consent"
_HEADER_TOKENS, _LINES_IN_A_CASE = 4, 3
_MOST_LABELS = 200


def through_text(state: ShrinkState) -> Iterator[str]:
    def kept(lines: Lines) -> Lines | None:
        text = b"".join(b" ".join(line) + b"\n" for line in lines)
        return lines if state.improves(text) else None

    yield BY_EDITING
    passes = [without_lines, without_tokens, without_characters, without_a_label, with_lower_values]
    shrink([line.split() for line in state.text.splitlines()], passes, one_by_one(kept))


def without_lines(lines: Lines) -> Iterator[Lines]:
    for span in spans(len(lines) - 1, len(lines) - 1, slides_up_to=_LINES_IN_A_CASE):
        cut = [lines[0], *without(lines[1:], span)]
        yield from _with_counts_fixed(cut, span.start + 1, len(span))
        if 1 < len(span) <= _LINES_IN_A_CASE:  # These lines may be one case of several.
            yield from _with_counts_fixed(cut, 1, 1)


def without_tokens(lines: Lines) -> Iterator[Lines]:
    """The input with tokens cut from one line, and from all the lines of the same length."""
    for row, line in enumerate(lines):
        alike = [other for other in range(row, len(lines)) if len(lines[other]) == len(line)]
        for rows in [{row}, set(alike)] if len(alike) > 1 else [{row}]:
            for span in spans(len(line), len(line) - 1):
                cut = [without(each, span) if n in rows else each for n, each in enumerate(lines)]
                yield from _with_counts_fixed(cut, row + 1 if span.start else row, len(span))


def without_characters(lines: Lines) -> Iterator[Lines]:
    for row, column, token in _tokens(lines):
        for span in spans(len(token), len(token) - 1):
            shorter = bytes(without(token, span))
            yield from _with_counts_fixed(_with(lines, row, column, shorter), row, len(span))


def without_a_label(lines: Lines) -> Iterator[Lines]:
    """The input of a tree or graph with one node and its edges cut, and later nodes renumbered."""
    header, *body = lines
    if not (header and header[0].isdigit() and 1 < int(header[0][:30]) <= _MOST_LABELS):
        return
    for label in range(int(header[0]), 0, -1):
        kept = [line for line in body if b"%d" % label not in line[:2]]
        renumbered = [[_closed_up(each, label) for each in line[:2]] + line[2:] for line in kept]
        cut = _with([header, *renumbered], 0, 0, b"%d" % (int(header[0]) - 1))
        yield from _with_counts_fixed(cut, 1, len(body) - len(kept))


def with_lower_values(lines: Lines) -> Iterator[Lines]:
    for row, column, token in _tokens(lines):
        if _INTEGER.fullmatch(token):
            number = int(token)
            for lower in lower_values(abs(number)):
                yield _with(lines, row, column, b"%d" % (lower if number > 0 else -lower))
            if number < 0:
                yield _with(lines, row, column, token[1:])


def _with_counts_fixed(lines: Lines, before_row: int, removed: int) -> Iterator[Lines]:
    """Copies of the lines in which one number that may be a count is lowered by `removed`.

    The last copy is unchanged.
    """
    headers = [row for row, line in enumerate(lines[:before_row]) if len(line) <= _HEADER_TOKENS]
    for row in dict.fromkeys([*headers[-1:], *headers[:2]]):
        for column, token in enumerate(lines[row]):
            if _INTEGER.fullmatch(token) and int(token) >= removed:
                yield _with(lines, row, column, b"%d" % (int(token) - removed))
    yield lines


def _closed_up(token: bytes, gap: int) -> bytes:
    return b"%d" % (int(token) - 1) if _INTEGER.fullmatch(token) and int(token) > gap else token


def _tokens(lines: Lines) -> Iterator[tuple[int, int, bytes]]:
    for row, line in enumerate(lines):
        yield from ((row, column, token) for column, token in enumerate(line))


def _with(lines: Lines, row: int, column: int, token: bytes) -> Lines:
    changed = [*lines[row][:column], token, *lines[row][column + 1 :]]
    return [*lines[:row], changed, *lines[row + 1 :]]
