"""An input as columns of values, and expressions worked out for all rows at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, chain, compress, islice, repeat
from typing import TYPE_CHECKING, Any

from harness.spec.aggregates import IN_CONTEXT, SUMMARIES
from harness.spec.model import ROOT, TOTALS, Call, Scope, Spec, Word, substituted
from harness.spec.operations import LOGIC, OPERATIONS, unless_absent, unless_undefined

if TYPE_CHECKING:
    from harness.spec.model import Expr


@dataclass
class Values:
    spec: Spec
    columns: dict[str, list[Any]]
    """Each variable's value in each row of its scope, by the variable's name."""
    sizes: dict[int, list[int]]
    """For each scope, the number of its rows in each row of its parent."""

    def groups(self, scope: int) -> list[range]:
        """The range of rows of each array, or of each run of a `repeat`, in this scope."""
        stops = list(accumulate(self.sizes[scope]))
        return list(map(range, [0, *stops], stops))

    def rows_under(self, scope: int, row: int, inner: int) -> range:
        """The rows of an inner scope that lie within one row of an outer one."""
        start, stop = row, row + 1
        for each in self.spec.path(inner)[len(self.spec.path(scope)) :]:
            start, stop = sum(self.sizes[each][:start]), sum(self.sizes[each][:stop])
        return range(start, stop)

    def ranges_under(self, scope: int, inner: int) -> list[range]:
        """The rows of an inner scope, for each row of an outer one."""
        stops: Iterable[int] = range(1, sum(self.sizes[scope]) + 1)
        for each in self.spec.path(inner)[len(self.spec.path(scope)) :]:
            stops = map([0, *accumulate(self.sizes[each])].__getitem__, stops)
        stops = list(stops)
        return list(map(range, [0, *stops], stops))

    def spread(self, values: Iterable[Any], source: int, target: int) -> Iterator[Any]:
        """Repeat each value of an outer scope once for each row of an inner scope that lies in its
        row.
        """
        if source == target:
            return iter(values)
        for scope in self.spec.path(target)[len(self.spec.path(source)) :]:
            values = chain.from_iterable(map(repeat, values, self.sizes[scope]))
        return iter(values)

    def stream(self, expr: Expr, scope: int, in_logic: bool = False) -> Iterator[Any]:
        """The value of an expression in each row of the scope. The stream of a constant
        never ends.
        """
        if not isinstance(expr, (str, Call)):
            return repeat(expr.text if isinstance(expr, Word) else expr)
        own = self.spec.scope_of(expr)
        return self.spread(self._own_stream(expr, own, in_logic), own, scope)

    def column(self, expr: Expr, scope: int, in_logic: bool = False) -> list[Any]:
        return list(islice(self.stream(expr, scope, in_logic), sum(self.sizes[scope])))

    def counts(self, scope: int) -> list[int]:
        """The number of rows that the layout asks for in a scope, for each row of its parent."""
        asked = self.spec.scopes[scope]
        return [count or 0 for count in self.column(asked.count, asked.parent)]

    def _own_stream(self, expr: str | Call, scope: int, in_logic: bool) -> Iterable[Any]:
        if isinstance(expr, str):
            return self.columns[expr]
        name, first = expr.function, expr.arguments[0]
        if name in ("index", "position"):
            return chain.from_iterable(range(1, size + 1) for size in self.sizes[scope])
        if name in TOTALS:
            terms = self.stream(first, inner := self.spec.scope_of(first), in_logic)
            return (sum(filter(None, islice(terms, size))) for size in self.sizes[inner])
        if name in SUMMARIES:
            return (SUMMARIES[name](*columns) for _, columns in self._grouped(expr.arguments))
        if name in IN_CONTEXT:
            return self._in_context(name, expr.arguments)
        if name == "for":
            return self._for_each(expr, scope)
        if name in ("prev", "next"):
            return self._neighbours(first, scope, name == "prev")
        if name == "element":
            return self._elements(first, expr.arguments[1], scope)
        function = OPERATIONS[name]
        if name in LOGIC:
            in_logic = True
        elif in_logic or self.spec.may_be_absent(expr):
            function = partial(unless_undefined if in_logic else unless_absent, function)
        return map(function, *(self.stream(each, scope, in_logic) for each in expr.arguments))

    def _grouped(self, exprs: tuple[Expr, ...]) -> Iterator[tuple[list[bool], list[list[Any]]]]:
        """For each array or `repeat`, which rows have all these values, and their columns."""
        scope = self.spec.scope_of(*exprs)
        streams = [self.stream(each, scope) for each in exprs]
        for size in self.sizes[scope]:
            columns = [list(islice(each, size)) for each in streams]
            is_present = [None not in row for row in zip(*columns)]  # noqa: B905
            yield is_present, [list(compress(each, is_present)) for each in columns]

    def _in_context(self, function: str, arguments: tuple[Expr, ...]) -> Iterator[Any]:
        for is_present, columns in self._grouped(arguments):
            results = iter(IN_CONTEXT[function](*columns))
            yield from (next(results) if each else None for each in is_present)

    def _for_each(self, loop: Call, scope: int) -> Iterator[bool]:
        """Whether a `for` holds in each row."""
        values, inner, body = self.unrolled(loop, scope)
        truths = values.stream(body, inner, in_logic=True)
        return (False not in list(islice(truths, size)) for size in values.sizes[inner])

    def unrolled(self, loop: Call, scope: int) -> tuple[Values, int, Expr]:
        """Prepare a `for` rule to be evaluated as if it were one more `repeat`.

        Returns these values with that scope added, the scope's index, and the condition on its
        rows.
        """
        index, first, last, body = loop.arguments
        inner, before = len(self.spec.scopes), Call("-", (first, 1))
        rows = Scope(scope, Call("max", (0, Call("-", (last, before)))))
        values = Values(replace(self.spec, scopes=(*self.spec.scopes, rows)), self.columns, {})
        values.sizes |= self.sizes
        values.sizes[inner] = values.counts(inner)
        position = Call("+", (before, Call("position", (inner,))))
        return values, inner, substituted(body, {index: position})

    def _neighbours(self, expr: Expr, scope: int, is_before: bool) -> Iterator[Any]:
        cells = self.stream(expr, scope)
        for size in filter(None, self.sizes[scope]):
            group = list(islice(cells, size))
            yield from [None, *group[:-1]] if is_before else [*group[1:], None]

    def _elements(self, array: Expr, position: Expr, scope: int) -> Iterator[Any]:
        inner = self.spec.scope_of(array)
        cells, places = self.column(array, inner), self.stream(position, scope)
        for rows in self.spread(self.groups(inner), self.spec.scopes[inner].parent, scope):
            place = next(places) or 0
            yield cells[rows[place - 1]] if 0 < place <= len(rows) else None


def no_values(spec: Spec, inputs: int = 1) -> Values:
    """Values that are yet to be drawn or read. Each input is a row of the root scope."""
    sizes: dict[int, list[int]] = {scope: [] for scope in range(len(spec.scopes))}
    return Values(spec, {name: [] for name in spec.variables}, {**sizes, ROOT: [1] * inputs})
