"""An input's values by their names, as plain Python: what a user's function or test is given."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any

from harness.spec.model import Either, Repeat
from harness.spec.reading_code import kind_of_line, parameters_of
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Block


def by_name(values: Values) -> dict[str, Any]:
    """Each name's value. That of an array, or of a name inside a `repeat`, is a list."""
    spec, named = values.spec, {}
    kinds = {each.name: list(map(kind_of_line, each.lines)) for each in _eithers_in(spec.layout)}
    for name, parameter in parameters_of(spec).items():
        cells = [float(e) if isinstance(e, Decimal) else e for e in values.columns[name]]
        cells = [kinds[name][int(each)] for each in cells] if name in kinds else cells
        for scope in reversed(spec.path(spec.variables[name].scope)[1:]):
            remaining = iter(cells)
            cells = [list(islice(remaining, size)) for size in values.sizes[scope]]
        [named[parameter]] = cells
    return named


def _eithers_in(block: "Block") -> Iterator[Either]:
    for part in block:
        if isinstance(part, Either):
            yield part
        elif isinstance(part, Repeat):
            yield from _eithers_in(part.body)
