"""From values to the text of an input."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any

from harness.spec.model import ROOT, Either, Item, Line, Repeat
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Block


_AT_ONCE = 16_384


def as_text(values: Values) -> bytes:
    return as_texts(values)[0]


def as_texts(values: Values) -> list[bytes]:
    """The text of each input."""
    return [each.encode() for each in list(rows_as_text(values, values.spec.layout, ROOT))]


def rows_as_text(values: Values, block: "Block", scope: int) -> Iterator[str]:
    """The text of a block, for each row of its scope."""
    parts = [_part(values, part, scope) for part in block]
    rows = map("".join, zip(*parts, strict=False)) if parts[1:] else parts[0]
    return islice(rows, sum(values.sizes[scope]))


def ends_early(values: Values, block: "Block") -> bool:
    """True if a row of a `repeat until` starts with the very line that ends it."""
    for part in (each for each in block if isinstance(each, Repeat)):
        rows = rows_as_text(values, part.body, part.scope) if part.until else ()
        first_lines = (tuple(row.lstrip().partition("\n")[0].split()) for row in rows)
        if any(line == part.until for line in first_lines) or ends_early(values, part.body):
            return True
    return False


def _part(values: Values, part: Line | Either | Repeat, scope: int) -> Iterator[str]:
    if isinstance(part, Repeat):
        rows = rows_as_text(values, part.body, part.scope)
        last = " ".join(part.until) + "\n" if part.until else ""
        return (_joined(rows, size, "", last) for size in values.sizes[part.scope])
    if isinstance(part, Either):
        lines = zip(*(_part(values, line, scope) for line in part.lines), strict=False)
        return map(tuple.__getitem__, lines, values.columns[part.name])
    if not part.items:
        return repeat("\n")
    *others, final = part.items
    if not any(item.array for item in part.items):
        form = " ".join(["%s"] * len(part.items)) + "\n"
        return map(form.__mod__, zip(*(_values(values, each) for each in part.items), strict=False))
    if not others:
        return _item(values, final, "\n")
    rows_of_items = zip(*(_item(values, item) for item in part.items), strict=False)
    return (" ".join(filter(None, items)) + "\n" for items in rows_of_items)


def _item(values: Values, item: Item, end: str = "") -> Iterator[str]:
    tokens = map(str, _values(values, item))
    if item.array:
        return (_joined(tokens, size, " ", end) for size in values.sizes[item.array])
    return tokens


def _values(values: Values, item: Item) -> Iterable[Any]:
    if item.is_word:
        return repeat(item.text)
    is_real = values.spec.variables[item.text].decimals is not None
    return map(_real, values.columns[item.text]) if is_real else values.columns[item.text]


def _joined(parts: Iterator[str], count: int, gap: str, end: str) -> str:
    """The next parts as one text. Few are held at a time, as each takes ten times its length."""
    if count <= _AT_ONCE:
        return gap.join(islice(parts, count)) + end
    sizes = (min(_AT_ONCE, left) for left in range(count, 0, -_AT_ONCE))
    *pieces, last = (gap.join(islice(parts, size)) for size in sizes)
    return gap.join([*pieces, last + end])


def _real(value: Any) -> str:
    return f"{Decimal(value or 0):f}"
