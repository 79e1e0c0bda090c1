"""Finding the first value that breaks a rule."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, count, islice, repeat
from typing import Any, NamedTuple

from harness.inputs.spec.model import Rule, is_hidden, names_in, written
from harness.inputs.spec.values import Values, unless_absent

# ruff: noqa: B905

COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
SEQUENCES = {"sorted": 1, "increasing": 1, "distinct": 0, "permutation": 1}
GRAPHS = {"tree": 3, "connected": 3, "simple": 2, "acyclic": 2}
"""With how many arguments each takes. 0 stands for any number."""


class Break(NamedTuple):
    rule: Rule
    name: str
    row: int
    """Which of that name's values is to blame."""
    detail: str = ""


def broken_rows(values: Values, rule: Rule) -> Iterator[int]:
    """For a comparison: the rows of its scope in which it is false."""
    scope = values.spec.scope_of(*rule.arguments)
    compare: Callable[..., Any] = COMPARISONS[rule.test]
    if values.spec.may_be_absent(*rule.arguments):
        compare = partial(unless_absent, compare)
    results = map(compare, *(values.stream(each, scope) for each in rule.arguments))
    return compress(count(), map(operator.is_, results, repeat(False)))


def breaks(values: Values, rules: Iterable[Rule]) -> Iterator[Break]:
    """The first break of each rule."""
    for rule in rules:
        try:
            find = _comparison_breaks if rule.test in COMPARISONS else _sequence_breaks
            yield from islice(find(values, rule), 1)
        except ArithmeticError:
            name = next(names_in(*rule.arguments))
            yield Break(rule, name, 0, "it divides by 0, or has too large a power")


def holds(values: Values) -> bool:
    return not any(breaks(values, values.spec.rules))


def _comparison_breaks(values: Values, rule: Rule) -> Iterator[Break]:
    spec = values.spec
    scope, used = spec.scope_of(*rule.arguments), set(names_in(*rule.arguments))
    name = max(
        (name for name in reversed(spec.variables) if name in used and not is_hidden(name)),
        key=lambda name: spec.variables[name].scope >= scope,
    )
    for row in broken_rows(values, rule):
        sides = [each for each in rule.arguments if any(names_in(each))]
        facts = [(e, next(islice(values.stream(e, scope), row, None))) for e in sides]
        for inner in spec.path(spec.variables[name].scope)[len(spec.path(scope)) :]:
            row = values.groups(inner)[row].stop - 1  # A total is broken by its last term.
        yield Break(rule, name, row, " and ".join(f"{written(e)} is {v!s:.40}" for e, v in facts))


def _sequence_breaks(values: Values, rule: Rule) -> Iterator[Break]:
    spec, has_n = values.spec, GRAPHS.get(rule.test) == 3
    names = list(map(str, rule.arguments[has_n:]))
    scope = spec.scope_of(*names)
    vertices = values.stream(rule.arguments[0] if has_n else 0, spec.scopes[scope].parent)
    columns = [values.column(name, scope) for name in names]
    for group, n in zip(values.groups(scope), vertices):
        rows: Sequence[int] = group
        items = list(zip(*(column[group.start : group.stop] for column in columns)))
        if spec.may_be_absent(*names):
            rows = [row for row, item in zip(group, items) if None not in item]
            items = [item for item in items if None not in item]
        for index, detail in _FAULTS[rule.test](items, n):
            yield Break(rule, names[0], rows[index] if rows else group.start - 1, detail)


def _unsorted(items: list[Any], _: int, wrong: Any = operator.gt) -> Iterator[tuple[int, str]]:
    for index in compress(count(1), map(wrong, items, items[1:])):
        yield index, f"{items[index][0]} follows {items[index - 1][0]}"


def _repeated(items: list[Any], _: int) -> Iterator[tuple[int, str]]:
    first: dict[Any, int] = {}
    for index, item in enumerate(items if len(set(items)) < len(items) else ()):
        if first.setdefault(item, index) != index:
            yield index, f"{' '.join(map(str, item))} occurs twice"


def _outside(items: list[Any], most: int) -> Iterator[tuple[int, str]]:
    for index, item in enumerate(items):
        if min(item) < 1 or max(item) > most:
            yield index, f"{min(item) if min(item) < 1 else max(item)} is not from 1 to {most}"


def _no_permutation(items: list[Any], _: int) -> Iterator[tuple[int, str]]:
    yield from _outside(items, len(items))
    yield from _repeated(items, 0)


def _not_simple(edges: list[Any], _: int) -> Iterator[tuple[int, str]]:
    yield from ((index, "it is a loop") for index, (u, v) in enumerate(edges) if u == v)
    yield from _repeated([(u, v) if u < v else (v, u) for u, v in edges], 0)


def _unconnected(edges: list[Any], n: int, is_tree: bool = False) -> Iterator[tuple[int, str]]:
    yield from _outside(edges, n)
    if n > len(edges) + 1:
        yield -1, f"{len(edges)} edges cannot connect {n} vertices"
    leader, parts = list(range(n + 1)), n
    for index, (u, v) in enumerate(edges):
        u, v = root(leader, u), root(leader, v)
        if u == v and is_tree:
            yield index, "this edge closes a cycle"
        leader[u], parts = v, parts - (u != v)
    if parts > 1:
        yield -1, f"the graph has {parts} components"


def root(leader: Any, vertex: int) -> int:
    """The representative of a vertex in a disjoint-set forest."""
    while leader[vertex] != vertex:
        leader[vertex] = vertex = leader[leader[vertex]]
    return vertex


def _cyclic(edges: list[Any], _: int) -> Iterator[tuple[int, str]]:
    targets: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}
    for u, v in edges:
        targets.setdefault(u, []).append(v)
        waiting[v] = waiting.get(v, 0) + 1
    ready = [u for u in targets if u not in waiting]
    for u in ready:
        for v in targets.get(u, ()):
            waiting[v] -= 1
            ready += [v] * (not waiting[v])
    if any(waiting.values()):
        yield -1, "the graph has a cycle"


_FAULTS: dict[str, Callable[[list[Any], int], Iterator[tuple[int, str]]]] = {
    "sorted": _unsorted,
    "increasing": partial(_unsorted, wrong=operator.ge),
    "distinct": _repeated,
    "permutation": _no_permutation,
    "tree": partial(_unconnected, is_tree=True),
    "connected": _unconnected,
    "simple": _not_simple,
    "acyclic": _cyclic,
}
