"""From values to the text of an input."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any

from harness.spec.model import ROOT, Either, Item, Line, Repeat
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Block


def as_text(values: Values) -> bytes:
    return next(rows_as_text(values, values.spec.layout, ROOT)).encode()


def rows_as_text(values: Values, block: "Block", scope: int) -> Iterator[str]:
    """The text of a block, for each row of its scope."""
    parts = [_part(values, part, scope) for part in block]
    return islice(map("".join, zip(*parts, strict=False)), sum(values.sizes[scope]))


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
        return ("".join(islice(rows, size)) + last for size in values.sizes[part.scope])
    if isinstance(part, Either):
        lines = zip(*(_part(values, line, scope) for line in part.lines), strict=False)
        return map(tuple.__getitem__, lines, values.columns[part.name])
    if not part.items:
        return repeat("\n")
    rows_of_items = zip(*(_item(values, item) for item in part.items), strict=False)
    return (" ".join(filter(None, items)) + "\n" for items in rows_of_items)


def _item(values: Values, item: Item) -> Iterator[str]:
    if item.is_word:
        return repeat(item.text)
    is_real = values.spec.variables[item.text].decimals is not None
    tokens = map(_real if is_real else str, values.columns[item.text])
    if item.array:
        return (" ".join(islice(tokens, size)) for size in values.sizes[item.array])
    return tokens


def _real(value: Any) -> str:
    return f"{Decimal(value or 0):f}"
