"""The layout that a statement prints as a picture, as AtCoder's do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from harness.statements.blocks import Block, Kind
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
    run_length,
    with_fields,
)
from harness.statements.tex import plain

_ITEM = re.compile(rf"{NAME}|…|«[^»]*»|-?\d+|[^\s,]")
_DOTS = re.compile(r"[⋮…:.\s]+")


class _UnreadableError(Exception):
    """The block that shows an input's format, as AtCoder prints it, cannot be read as a layout."""


def printed_layouts(section: Sequence[Block]) -> Iterator[Layout]:
    """The layouts that the format pictures of an Input section may mean. The samples choose one."""
    pictures = [_lines(each.text) for each in section if each.kind is Kind.PREFORMATTED]
    try:
        if pictures := [each for each in pictures if each]:
            yield from _readings(pictures)
    except _UnreadableError:
        return


def _readings(pictures: list[list[str]]) -> Iterator[Layout]:
    first, *others = pictures
    main = _layout(first)
    if not others:
        yield main
        return
    last = main[-1]
    if isinstance(last, Loop) and _is_placeholder(last):
        lines = [line for picture in others for line in picture]
        if lines[1:] and "⋮" not in lines and not any("[" in line.split()[0] for line in lines):
            yield from ((*main[:-1], Loop(last.count, (each,))) for each in _choice(lines))
        yield from ((*main[:-1], Loop(last.count, each)) for each in _readings(others))
    elif len(fields := fields_of(main)) == 1:  # The number of test cases.
        yield from ((*main, Loop(fields[0].base, each)) for each in _readings(others))
    yield main


def _is_placeholder(loop: Loop) -> bool:
    fields = fields_of(loop.body)
    return len(fields) == 1 and not fields[0].length


def _choice(lines: list[str]) -> Iterator[Choice]:
    """The lines as kinds of query, if each starts with a different word."""
    rows = {}
    for line in lines:
        first, *items = _row(line, has_words=True).items
        word = first if isinstance(first, str) else first.base
        rows[word] = Row((word, *(_in_option(each, word) for each in items)))
    if len(rows) == len(lines):
        yield Choice(tuple(rows.values()))


def _in_option(item: Field | str, word: str) -> Field | str:
    if isinstance(item, str):
        return item
    subscripts = tuple(Run() if each == "i" else each for each in item.subscripts)
    return replace(item, option=word, subscripts=subscripts)


def _lines(picture: str) -> list[str]:
    lines = [plain(re.sub("[⟨⟩$]", "", line)) for line in picture.splitlines()]
    lines = ["⋮" if _DOTS.fullmatch(line) else line for line in lines if line]
    return [line for line, same in groupby(lines) for _ in ([0] if line == "⋮" else same)]


def _layout(lines: list[str]) -> Layout:
    for start, end in _triangles(lines):
        before, after = (_layout(each) if each else () for each in (lines[:start], lines[end:]))
        return *before, _triangle(lines[start], lines[end - 1]), *after
    return _with_loops(lines)


def _corners(line: str) -> tuple[str, str, str, str] | None:
    """The name, the row, and the first and last column of a line such as A[1,2] … A[1,N]."""
    parts = [name_parts(each) for each in re.findall(NAME, line)]
    rows = {(base, subscripts[:1], len(subscripts)) for base, subscripts in parts}
    if len(rows) != 1 or len(parts[0][1]) != 2:
        return None
    return parts[0][0], *parts[0][1], parts[-1][1][1]


def _triangles(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The first line, and the one after the last, of each matrix whose rows shrink or grow."""
    for dots in (place for place, line in enumerate(lines[:-1]) if line == "⋮" and place):
        if not (last := _corners(lines[dots + 1])):
            continue
        start, end = dots, dots + 1
        while start and (_corners(lines[start - 1]) or [""])[0] == last[0]:
            start -= 1
        while lines[end:] and (_corners(lines[end]) or [""])[0] == last[0]:
            end += 1
        first, last = _corners(lines[start]), _corners(lines[end - 1]) or last
        has_a_single = any(each and each[2] == each[3] for each in (first, last))
        if (
            first
            and first[1].isdecimal()
            and first[2].isdecimal()
            and has_a_single
            and first[2:] != last[2:]
        ):
            yield start, end


def _triangle(first_line: str, last_line: str) -> Loop:
    first, last = _corners(first_line), _corners(last_line)
    assert first and last
    base, row, column, end = first
    length = "i" if column == end else f"{run_length(int(column) - 1, end)}-i"
    is_glued = "] " not in max(first_line, last_line, key=len).replace("] …", "")
    field = Field(base, (Run(int(row)), Run(int(column))), length, is_glued)
    return Loop(run_length(int(row), last[1]), (Row((field,)),))


def _with_loops(lines: list[str]) -> Layout:
    """The layout of a picture's lines, with those around each ⋮ folded into a loop."""
    parts: list[Row | Choice | Loop] = []
    rows = [None if line == "⋮" else _row(line) for line in lines]
    while None in rows:
        dots = rows.index(None)
        before = [row for row in rows[:dots] if row]
        after = rows[dots + 1 :]
        period = _period(before, after)
        last = [row for row in after[:period] if row]
        start = dots - period
        while start >= period and _shapes(before[start - period : start]) == _shapes(last):
            start -= period
        while after[period : 2 * period] and _shapes(after[period : 2 * period]) == _shapes(last):
            after = after[period:]
            last = [row for row in after[:period] if row]
        parts += [*_folded(before[:start]), _loop(before[start : start + period], last)]
        rows = after[period:]
    return (*parts, *_folded([row for row in rows if row]))


def _shapes(rows: Sequence[Row | None]) -> list[object]:
    return [row and [getattr(item, "base", item) for item in row.items] for row in rows]


def _period(before: list[Row], after: list[Row | None]) -> int:
    """The number of lines that one round of a loop has."""
    for period in range(1, len(before) + 1):
        if _shapes(before[-period:]) == _shapes(after[:period]):
            return period
    raise _UnreadableError


def _folded(rows: list[Row]) -> Iterator[Row | Loop]:
    """The rows, with each run of three or more like rows folded into a loop."""
    for _, group in groupby(rows, lambda row: _shapes([row])):
        like = list(group)
        try:
            yield from [_loop(like[:1], like[-1:])] if len(like) > 2 else like
        except _UnreadableError:
            yield from like


def _loop(first: list[Row], last: list[Row]) -> Loop:
    fields, counts = [], []
    for one, other in zip(fields_of(tuple(first)), fields_of(tuple(last)), strict=True):
        place, start, end = _differing(one.subscripts, other.subscripts)
        counts.append(run_length(start, end))
        length = one.length
        if other.length != length:  # Each line has a length of its own: K[1] to K[N].
            length = length.replace(f"[{start}]", "[i]")
            if other.length.replace(f"[{end}]", "[i]") != length:
                raise _UnreadableError
        subscripts = (*one.subscripts[:place], Run(start), *one.subscripts[place + 1 :])
        fields.append(replace(one, subscripts=subscripts, length=length))
    if not counts:
        raise _UnreadableError
    changed = iter(fields)
    return Loop(counts[0], with_fields(tuple(first), lambda _: next(changed)))


def _differing(first: Sequence[str | Run], last: Sequence[str | Run]) -> tuple[int, int, str]:
    """The index of the one subscript in which two names differ, and its value in each."""
    pairs = enumerate(zip(first, last, strict=False))
    match [(place, start, end) for place, (start, end) in pairs if start != end]:
        case [(place, str(start), str(end))] if start.isdecimal() and len(start) < 9:
            return place, int(start), end
    raise _UnreadableError


def _row(line: str, has_words: bool = False) -> Row:
    line = re.sub(r"\|(\w+)\|", r"\1", line)
    found = list(_ITEM.finditer(line))
    items: list[Field | str] = []
    for _, group in groupby(found, lambda item: _base(item, found)):
        run = list(group)
        names = [each[0] for each in run if each[0] != "…"]
        is_glued = len(run) > 1 and " " not in line[run[0].start() : run[1].end()]
        if not re.match(NAME, run[0][0]):
            if not has_words and not run[0][0][0].isalnum() and run[0][0][0] != "«":
                raise _UnreadableError
            items += [each.strip("«»") for each in names]
        elif len(names) < len(run) or (len(names) > 4 and _are_numbered(names)) or is_glued:
            items.append(_array(names, is_glued))
        else:
            items += [Field(*_parts(each, is_one_of_many=False)) for each in names]
    return Row(tuple(items))


def _base(item: re.Match[str], line: list[re.Match[str]]) -> str:
    """The base name of an item in a line. Dots take that of the name before them."""
    if item[0] == "…" and (place := line.index(item)):
        item = line[place - 1]
    return name_parts(item[0])[0]


def _parts(name: str, is_one_of_many: bool) -> tuple[str, tuple[str, ...]]:
    """The base and subscripts of a name. In an array, A[11] … A[1W] has two subscripts."""
    base, subscripts = name_parts(name)
    if is_one_of_many and len(subscripts) == 1:
        pair = re.fullmatch(r"(\d|[A-Z])(\d|[A-Za-z](?:\[\w\])?)", subscripts[0])
        return base, pair.groups() if pair else subscripts
    return base, subscripts


def _are_numbered(names: list[str]) -> bool:
    lasts = ["".join(name_parts(each)[1])[-1:] for each in names]
    return "".join(lasts) in "0123456789" and all(lasts)


def _array(names: list[str], is_glued: bool) -> Field:
    if not names[1:]:
        raise _UnreadableError
    has_two = bool(re.search(r"\[\w\w\]", names[0]))
    (base, first), (_, last) = _parts(names[0], has_two), _parts(names[-1], has_two)
    place, start, end = _differing(first, last)
    subscripts: list[str | Run] = list(first)
    subscripts[place] = Run(start)
    return Field(base, tuple(subscripts), run_length(start, end), is_glued)
