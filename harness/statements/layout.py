"""The layout of an input in a statement's own names, before it is written as a spec."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

NAME = r"[^\W\d_Σ]+\d*'*(?:\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\])?'*"
"""A pattern for a name in a plain formula, with its subscripts: `A[i,K[i]]`."""
RUN = re.compile(
    rf"(?P<first>(?P<base>[^\W\d_]+'*)\[[^…\s+]*?\])(?:[ ,]*(?P=base)\[[^\]]*\])*"
    rf"[ ,]*…(?:[ ,]*(?P<last>(?=(?P=base)\[){NAME}))+"
)
"""A pattern for a list with dots: `A[1], A[2], …, A[N]`."""
_MOST_VARIANTS = 16


@dataclass(frozen=True)
class Run:
    """A subscript that takes each value in turn, as the 1 to N of A[1] … A[N]."""

    first: int = 1


@dataclass(frozen=True)
class Field:
    """One item of a layout: a value, or an array on one line."""

    base: str
    subscripts: tuple[str | Run, ...] = ()
    length: str = ""
    """The formula for an array's length."""
    is_glued: bool = False
    """True for an array of characters with no spaces between them, which is one string."""
    option: str = ""
    """The fixed word of this field's line, where that line is one of several kinds of query."""
    sentence: int = -1
    """The number of the sentence that introduces this field, in a layout that is given in prose."""


@dataclass(frozen=True)
class Row:
    items: tuple[Field | str, ...]
    """The line's fields, with a plain string for each fixed word. An empty line has none."""


@dataclass(frozen=True)
class Choice:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Loop:
    count: str
    body: Layout
    sentence: int = -1
    index: str = ""
    """The letter for the position in the loop, if the length of a line depends on it."""


Layout = tuple[Row | Choice | Loop, ...]


def name_parts(name: str) -> tuple[str, tuple[str, ...]]:
    """The base and the subscripts of a name: A and (i, K[i]) for `A[i,K[i]]`."""
    base, _, rest = name.partition("[")
    inside, _, primes = rest.rpartition("]")
    subscripts = tuple(re.findall(r"(?:[^,\[]|\[[^\]]*\])+", inside))
    if numbered := re.fullmatch(r"(\D+)(\d+)", base):
        return numbered[1] + primes, (numbered[2], *subscripts)
    return base + primes, subscripts


def generic(first: str, last: str) -> str:
    """The name that stands for every item of a list: A[i] for A[1] to A[N]."""
    subscripts = name_parts(first.strip("|"))[1]
    is_matrix = len(subscripts) == len(name_parts(last.strip("|"))[1]) == 2
    return re.sub(r"\[.*\]", "[i,j]" if is_matrix else "[i]", first)


def without_lists(formula: str) -> str:
    return RUN.sub(lambda found: generic(found["first"], found["last"]), formula)


def with_indices(layout: Layout) -> Layout:
    """The layout with a name for the position in each loop that has a line such as a[n-i]."""

    def indexed(loop: Loop) -> Loop:
        lengths = " ".join(each.length for each in fields_of(loop.body))
        has_inner_loops = any(isinstance(each, Loop) for each in loop.body)
        is_used = "i" in re.findall(NAME, lengths) and not has_inner_loops
        return replace(loop, body=with_indices(loop.body), index="i" if is_used else "")

    return tuple(indexed(part) if isinstance(part, Loop) else part for part in layout)


def with_an_empty_line(layout: Layout) -> Iterator[Layout]:
    """The layout with one empty line, in each place where that can stand."""
    for place, part in enumerate(layout):
        before, after = layout[:place], layout[place + 1 :]
        if isinstance(part, Loop):
            yield from (
                (*before, replace(part, body=e), *after) for e in with_an_empty_line(part.body)
            )
        yield *before, Row(()), part, *after


def run_length(first: int, last: str) -> str:
    """The formula for the number of subscripts from `first` to `last`."""
    if last.isdecimal():
        return str(int(last) - first + 1)
    found = re.fullmatch(r"(.+?)([-+]\d{1,9})?", last)
    assert found
    offset = int(found[2] or 0) - first + 1
    return f"{found[1]}{offset:+}" if offset else found[1]


def rows_of(layout: Layout) -> Iterator[Row]:
    for part in layout:
        if isinstance(part, Loop):
            yield from rows_of(part.body)
        else:
            yield from part.rows if isinstance(part, Choice) else [part]


def fields_of(layout: Layout) -> list[Field]:
    return [item for row in rows_of(layout) for item in row.items if isinstance(item, Field)]


def with_fields(layout: Layout, changed: Callable[[Field], Field]) -> Layout:
    def row(old: Row) -> Row:
        return Row(tuple(each if isinstance(each, str) else changed(each) for each in old.items))

    parts: list[Row | Choice | Loop] = []
    for part in layout:
        if isinstance(part, Loop):
            parts.append(replace(part, body=with_fields(part.body, changed)))
        else:
            parts.append(row(part) if isinstance(part, Row) else Choice(tuple(map(row, part.rows))))
    return tuple(parts)


def spacing_variants(layout: Layout) -> Iterator[Layout]:
    """The layout, and then the same with arrays taken for strings and strings for arrays."""
    arrays = [each for each in fields_of(layout) if each.length]
    choices = (each for size in range(len(arrays) + 1) for each in combinations(arrays, size))
    for flipped in islice(choices, _MOST_VARIANTS):
        changes = {each: replace(each, is_glued=not each.is_glued) for each in flipped}
        yield with_fields(layout, lambda field: changes.get(field, field))  # noqa: B023
