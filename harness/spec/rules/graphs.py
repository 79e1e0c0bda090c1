"""Rules on the edges of a graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from harness.spec.cuts import Cut, windows
from harness.spec.model import Spec, call, names_in
from harness.spec.rules.sequences import SequenceRule, outside, repeated
from harness.spec.values import Values

if TYPE_CHECKING:
    from harness.spec.model import Expr

# ruff: noqa: B905


@dataclass(frozen=True)
class Graph(SequenceRule):
    """A rule whose last two arguments are the ends of each edge."""

    @property
    def fields(self) -> tuple[Expr, ...]:
        return self.arguments[-2:]

    def spoilt_rows(
        self, before: Values, after: Values, cut: Cut, dropped: dict[int, set[int]]
    ) -> Iterator[tuple[int, int]]:
        """The (scope, row) of each edge that a cut has made a loop or, in a simple graph, a
        duplicate.
        """
        spec, ends = after.spec, list(names_in(*self.fields))
        if len(ends) != 2 or after.columns[ends[0]] is before.columns[ends[0]]:
            return
        scope, edges = spec.scope_of(*ends), set()
        for row in after.rows_under(spec.scope_of(cut.name), cut.row, scope):
            old, new = ({each.columns[end][row] for end in ends} for each in (before, after))
            is_copy = self.test == "simple" and frozenset(new) in edges and None not in new
            if len(new) < len(old) or is_copy:
                yield scope, row
            elif row not in dropped.get(scope, ()):
                edges.add(frozenset(new))


@dataclass(frozen=True)
class Simple(Graph):
    """The rule `simple(u, v)`: no loops, and no two edges between the same vertices."""

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        yield from ((index, "it is a loop") for index, (u, v) in enumerate(zip(*columns)) if u == v)
        yield from repeated([(u, v) if u < v else (v, u) for u, v in zip(*columns)])


@dataclass(frozen=True)
class Acyclic(Graph):
    """The rule `acyclic(u, v)`: no cycle of directed edges."""

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        targets: dict[int, list[int]] = {}
        waiting: dict[int, int] = {}
        for u, v in zip(*columns):
            targets.setdefault(u, []).append(v)
            waiting[v] = waiting.get(v, 0) + 1
        ready = [u for u in targets if u not in waiting]
        for u in ready:
            for v in targets.get(u, ()):
                waiting[v] -= 1
                if not waiting[v]:
                    ready.append(v)
        if any(waiting.values()):
            yield -1, "the graph has a cycle"


@dataclass(frozen=True)
class Connected(Graph):
    """The rules `connected(n, u, v)` and `tree(n, u, v)`, on the vertices 1 to n."""

    def given(self) -> Expr:
        return self.arguments[0]

    def faults(self, columns: list[Sequence[Any]], given: Any) -> Iterator[tuple[int, str]]:
        vertices, edges = given, len(columns[0])
        strays = sorted(fault for each in columns for fault in outside(each, vertices))
        if strays or vertices > edges + 1:
            yield strays[0] if strays else (-1, f"{edges} edges cannot connect {vertices} vertices")
            return
        leader, parts = list(range(vertices + 1)), vertices
        for index, (u, v) in enumerate(zip(*columns)):
            if leader[u] != u:
                u = _representative(leader, u)
            if leader[v] != v:
                v = _representative(leader, v)
            if u != v:
                leader[u], parts = v, parts - 1
            elif self.test == "tree":
                yield index, "this edge closes a cycle"
        if parts > 1:
            yield -1, f"the graph has {parts} components"

    def inequalities(self, spec: Spec) -> Iterator[tuple[Expr, Expr]]:
        vertices = self.given()
        for end in self.fields:
            yield from ((1, end), (end, vertices))
        if not spec.may_be_absent(*self.fields):
            most = call("+", spec.scopes[spec.scope_of(*self.fields)].count, 1)
            yield vertices, most
            if self.test == "tree":
                yield most, vertices

    def sizes(self) -> Iterable[str]:
        return names_in(self.given())

    def own_counts(self) -> Iterable[str]:
        return self.sizes() if self.test == "tree" else ()

    def cuts(self, values: Values) -> Iterator[Callable[[], Cut | None]]:
        """Cuts that contract edges, which keeps a tree a tree, and a connected graph connected."""
        spec, name = values.spec, self.given()
        if not isinstance(name, str):
            return
        scope = spec.scope_of(*self.fields)
        ends = [values.column(end, scope) for end in self.fields]
        for row, vertices in enumerate(values.columns[name]):
            rows = values.rows_under(spec.scope_of(name), row, scope)
            for part in windows(len(rows), min(len(rows), vertices - 2)):
                yield partial(_contraction, name, row, vertices, ends, rows[part.start : part.stop])


def _contraction(
    name: str, row: int, vertices: int, ends: list[list[Any]], edges: range
) -> Cut | None:
    leader = list(range(vertices))
    for edge in (each for each in edges if ends[0][each] is not None):
        low, high = sorted(_representative(leader, end[edge] - 1) for end in ends)
        leader[high] = low
    heirs = {v: _representative(leader, v) for v in range(vertices) if leader[v] != v}
    return Cut(name, row, list(heirs), "renumber", heirs) if heirs else None


def _representative(leader: list[int], vertex: int) -> int:
    """The root of a vertex in a disjoint-set forest."""
    while leader[vertex] != vertex:
        leader[vertex] = vertex = leader[leader[vertex]]
    return vertex
