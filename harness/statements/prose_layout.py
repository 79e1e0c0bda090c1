"""The layout that a statement describes in sentences, as Codeforces's do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from harness.statements.layout import (
    NAME,
    Choice,
    Field,
    Layout,
    Loop,
    Row,
    Run,
    fields_of,
    name_parts,
)
from harness.statements.prose_lines import LineReader, query_rows
from harness.statements.sentences import NUMBER_WORDS, Sentence

_COUNT = rf"(?:⟨(?P<count>[^⟨⟩,…]*)⟩|\b(?P<word>{'|'.join(NUMBER_WORDS[2:])}))"
_MARKER = re.compile(
    rf"{_COUNT} (?:\(⟦[^⟧]*⟧\) )?(?:(?:next|following|more|input|subsequent|further|other"
    rf"|non-empty) )*"
    r"(?:lines?\b|(?:test cases|(?!integers|numbers)\w+s)(?= (?:follow|are given|are described"
    r"|contains?)\b))"
    r"|\bfollows? ⟨(?P<followers>[^⟨⟩,…]*)⟩ (?:edges|queries|rows|descriptions"
    r"|operations|requests)\b"
    r"|\b(?P<ordinal>first|second|third|fourth|fifth|sixth|seventh|next|last|following|only|single"
    r"|final|another|then,? (?:follows |comes )?a|followed by a|⟨[^⟩]*\d[^⟩]*⟩ ?-?(?:st|nd|rd|th))"
    r" (?:input |and (?:the )?only |of the )?(?:line\b|one(?= contains))"
)
_ANNOUNCEMENT = re.compile(
    r"(?:consists? of|contains?|described (?:by|in|with|on)|represented by"
    r"|given (?:in|on)|has|takes"
    r"|by|there are|into|,) (?:exactly |the following )?$"
)
_GIVES = re.compile(
    r"\b(?:contains?|containing|consists? of|consisting of|there (?:is|are)|given|follows?|followed"
    r"|described (?:by|with|as)|represented (?:by|as)|is an?|has|have|holds|gives?|will be"
    r"|(?:specified|defined|characterized|set) by|(?:starts?|begins?) with)\b"
)
_NAMES_THEM = re.compile(r"^(?:the )?(?:⟨[ij]⟩ ?-?th|line ⟨[ij]⟩|each).*(?:integers|numbers):? ⟨")
_NAMES_ONE = re.compile(
    r"^(?:the )?⟨[ij]⟩ ?-?th [^⟦—]* (?:is|equals)(?: equal to)? ⟨(\w+)\[[ij,]+\]⟩"
)
_CLAIMS = re.compile(
    r"\b(?:guaranteed|such that|there (?:is|are) (?:no|at (?:least|most)))\b|n't\b"
    r"|^(?:otherwise|also|note|for (?:each|all) (?:element|integers)|if a)\b"
)
_MORE_VALUES = re.compile(
    r"⟩ (?:\w+ )?(?:integers|numbers) follow|\bfollows? ⟨[^⟩]*⟩ (?:integers|numbers)"
)
_NEXT_CLAUSE = re.compile(r"(?:[,;]|, and|, then) the $")
_GOES_ON = re.compile(r"\b(?:then|next|after|follow(?:s|ed by|ing)?|finally|last|second)\b")
_MOST_LAYOUTS = 64


@dataclass
class _Line:
    """One line of the input as the prose describes it, or `count` lines that are alike."""

    sentence: int
    count: str = ""
    readings: list[list[Field]] = field(default_factory=list)
    queries: list[Row] = field(default_factory=list)
    is_unnamed: bool = False
    """True if the prose has only said how many values the line has, so names may still follow."""
    may_continue: bool = False
    """True where the prose does not say that a new line starts."""


def prose_layouts(sentences: Sequence[Sentence]) -> Iterator[Layout]:
    """The layouts that an Input section in prose may mean, the likeliest first."""
    lines = _lines(sentences)
    ways = [
        list(_ways(line, lines[:place], lines[place + 1 :])) for place, line in enumerate(lines)
    ]
    choices = islice(product(*(range(len(each)) for each in ways)), 50 * _MOST_LAYOUTS)
    for choice in sorted(choices, key=sum)[:_MOST_LAYOUTS]:
        layout = _assembled([each[chosen] for each, chosen in zip(ways, choice, strict=True)])
        if fields_of(layout):
            yield from _with_test_cases(layout)


def _lines(sentences: Sequence[Sentence]) -> list[_Line]:
    lines: list[_Line] = []
    reader = LineReader(" ".join(each.text for each in sentences))
    for number, sentence in enumerate(sentences):
        last = lines[-1] if lines else None
        if last and any(e.count for e in lines) and (rows := query_rows(sentence.text, number)):
            last.queries += rows
            continue
        if last and last.is_unnamed and (named := _NAMES_ONE.search(sentence.text)):
            last.readings = [_renamed(each, named[1]) for each in last.readings]
            continue
        if last and last.queries and not _MARKER.search(sentence.text):
            continue
        is_detailed = any("first" in each.text for each in sentences[number:])
        for marker, text in _clauses(sentence.text, is_detailed):
            count = _count(marker) if marker else ""
            last = lines[-1] if lines else None
            is_open = last is not None and not last.readings
            may_be_named = last and last.count and last.is_unnamed and not count
            if last and may_be_named and _NAMES_THEM.search(sentence.text):
                last.readings, last.is_unnamed, is_open = [], False, True
            is_repeated = (
                last and count and last.count == count and (is_open or not _is_new(marker))
            )
            if (
                marker
                and not is_repeated
                and not (is_open and last and not last.count and not count)
            ):
                lines.append(_Line(number, count))
            elif not is_open:
                if marker or not _GIVES.search(text) or _CLAIMS.search(text):
                    continue
                lines.append(_Line(number, may_continue=bool(last)))
            elif not (marker or _GIVES.search(text) or "(⟦" in text):
                continue
            is_sure = bool(marker or is_open or not last or _is_about_a_case(text, lines))
            is_sure = is_sure or bool(_MORE_VALUES.search(text))
            lines[-1].readings = reader.readings(text, number, bool(lines[-1].count), is_sure)
            lines[-1].is_unnamed = not re.search(
                r"⟦|⟨(?![^⟩]*⟩ (?:\w+ )?(?:integers|numbers))", text
            )
            if not marker and not is_open and not lines[-1].readings:
                lines.pop()
    return lines


def _renamed(fields: list[Field], name: str) -> list[Field]:
    return [replace(fields[0], base=name)] if len(fields) == 1 else fields


def _is_new(marker: re.Match[str] | None) -> bool:
    return marker is not None and bool(_GOES_ON.search(marker.string[: marker.end()]))


def _is_about_a_case(text: str, lines: list[_Line]) -> bool:
    return len(lines) == 2 and bool(re.search(r"\b(each|every|a) (test|query|case)", text))


def _clauses(sentence: str, is_detailed: bool) -> Iterator[tuple[re.Match[str] | None, str]]:
    """Each phrase that starts a line, with the words that say what is on that line.

    `is_detailed` says that the prose goes on to a first line, so that "consists of three lines"
    only announces them.
    """
    markers = []
    for found in _MARKER.finditer(sentence):
        before = sentence[: found.start()]
        is_announced = found["word"] and is_detailed and _ANNOUNCEMENT.search(before)
        is_in_a_gloss = re.search(r"(?:the number of|—|where)[^⟦.]*$", before[-60:])
        if not is_announced and (not is_in_a_gloss or _NEXT_CLAUSE.search(before)):
            markers.append(found)
    if not markers:
        yield None, sentence
        return
    before = sentence[: markers[0].start()]
    for marker, following in zip(markers, [*markers[1:], None], strict=True):
        text = sentence[marker.end() : following.start() if following else None]
        is_inverted = marker is markers[0] and re.search(
            r"(?:\b(?:is|are) given|^there (?:is|are) .*) (?:in|on) the $", before
        )
        yield marker, f"{before} {text}" if is_inverted else text


def _count(marker: re.Match[str]) -> str:
    return (
        str(NUMBER_WORDS.index(marker["word"]))
        if marker["word"]
        else marker["count"] or marker["followers"] or ""
    )


_Way = tuple[str, _Line, tuple[Row | Choice, ...]]
"""One reading of a line: its placing ("", "joined" or "around"), the line, and its rows."""


def _ways(line: _Line, earlier: list[_Line], later: list[_Line]) -> Iterator[_Way]:
    if queries := list({row.items[0]: row for row in reversed(line.queries)}.values())[::-1]:
        yield "", line, (Choice(tuple(queries)),)
    for fields in line.readings:
        yield "", line, (Row(tuple(fields)),)
        if line.may_continue:
            yield "joined", line, (Row(tuple(fields)),)
            yield "", replace(line, count=""), ()
        if re.fullmatch("[2-9]", line.count) and len(fields) % int(line.count) == 0:
            size = len(fields) // int(line.count)
            rows = (Row(tuple(fields[at : at + size])) for at in range(0, len(fields), size))
            yield "", replace(line, count=""), tuple(rows)
        elif fields[1:] and not line.count:
            yield "", line, tuple(Row((each,)) for each in fields)
        if not line.count and all(Run() in e.subscripts and not e.length for e in fields):
            # As in "the (i+1)-th line contains a[i] and b[i]", which leaves the count unsaid.
            for count in _single_values(earlier)[::-1][:2]:
                yield "", replace(line, count=count), (Row(tuple(fields)),)
        if len(fields) == 1 and fields[0].length and line.count in ("", fields[0].length):
            one = replace(fields[0], length="", is_glued=False)
            yield "", replace(line, count=fields[0].length), (Row((one,)),)
    if line.count and later and not line.readings:
        yield "around", line, ()
    if not line.readings:
        yield from (("", line, (Row(each),)) for each in _unnamed(line, earlier))
    if earlier:
        yield "", replace(line, count=""), ()


def _single_values(lines: list[_Line]) -> list[str]:
    """The names on these lines that have no subscript, and so may count something."""
    fields = (each for line in lines for fields in line.readings[:1] for each in fields)
    return [each.base for each in fields if not each.subscripts]


def _unnamed(line: _Line, earlier: list[_Line]) -> Iterator[tuple[Field, ...]]:
    """Guesses at the fields of a line whose values the prose does not name."""
    known = [each for one in earlier for fields in one.readings[:1] for each in fields]
    base = next(
        name
        for name in ("s", "a", "row", f"row{line.sentence}")
        if all(each.base != name for each in known)
    )
    yield (Field(base, sentence=line.sentence),)
    for count in _single_values(earlier)[::-1][:3]:
        yield (Field(base, (Run(),), count, sentence=line.sentence),)
    yield tuple(Field(each, sentence=line.sentence) for each in "uv")


def _assembled(ways: list[_Way]) -> Layout:
    parts: list[Row | Choice | Loop] = []
    for place, (placing, line, rows) in enumerate(ways):
        if placing == "around":
            body = _assembled(ways[place + 1 :])
            return (*parts, Loop(line.count, body, line.sentence)) if body else tuple(parts)
        if placing == "joined" and parts and isinstance(rows[0], Row):
            parts[-1:] = _joined(parts[-1], rows[0])
        elif line.count and rows:
            parts.append(Loop(line.count, rows, line.sentence))
        else:
            parts += rows
    return tuple(parts)


def _joined(part: Row | Choice | Loop, row: Row) -> list[Row | Choice | Loop]:
    if isinstance(part, Loop):
        return [replace(part, body=(*part.body[:-1], *_joined(part.body[-1], row)))]
    return [Row((*part.items, *row.items))] if isinstance(part, Row) else [part, row]


def _with_test_cases(layout: Layout) -> Iterator[Layout]:
    """The layout, and the same with its first value as a count of test cases where that
    may be so.
    """
    first, *rest = layout
    if isinstance(first, Row) and rest and isinstance(count := first.items[0], Field):
        is_used = any(
            name_parts(name)[0] == count.base
            for formula in _counts(tuple(rest))
            for name in re.findall(NAME, formula)
        )
        cases = Loop(count.base, tuple(rest), count.sentence)
        if not is_used and not count.subscripts:
            yield first, cases
        elif isinstance(loop := rest[0], Loop) and loop.count == count.base and rest[1:]:
            yield layout
            yield first, replace(cases, body=(*loop.body, *rest[1:]))
            return
    yield layout


def _counts(layout: Layout) -> Iterator[str]:
    for part in layout:
        if isinstance(part, Loop):
            yield from [part.count, *_counts(part.body)]
    yield from (each.length for each in fields_of(layout))
