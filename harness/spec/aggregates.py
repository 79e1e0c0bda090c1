"""The functions of a spec that take all the rows of an array or a `repeat` at once."""

from __future__ import annotations

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, chain
from typing import Any

# ruff: noqa: B905


def _distances(us: Sequence[int], vs: Sequence[int], starts: Iterable[int]) -> dict[int, int]:
    """The number of edges from the first of the `starts` that reaches it, for each vertex."""
    neighbours = defaultdict(list)
    for u, v in zip(us, vs):
        neighbours[u].append(v)
        neighbours[v].append(u)
    distances: dict[int, int] = {}
    for start in starts:
        queue = [] if start in distances else [start]
        distances.setdefault(start, 0)
        for vertex in queue:
            for other in neighbours[vertex]:
                if other not in distances:
                    distances[other] = distances[vertex] + 1
                    queue.append(other)
    return distances


def _is_bipartite(us: Sequence[int], vs: Sequence[int]) -> bool:
    distances = _distances(us, vs, us)
    return all((distances[u] + distances[v]) % 2 for u, v in zip(us, vs))


def _is_convex(xs: Sequence[Any], ys: Sequence[Any]) -> bool:
    """True for a polygon that turns left at every vertex, and goes round once."""
    points = list(zip(xs, ys))
    edges = [(x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in zip(points, points[1:] + points[:1])]
    turns = list(zip(edges, edges[1:] + edges[:1]))
    rounds = sum(before < (0, 0) < after for before, after in turns)
    return rounds == 1 and all(x1 * y2 > y1 * x2 for (x1, y1), (x2, y2) in turns)


def _has_no_three_in_a_line(xs: Sequence[Any], ys: Sequence[Any]) -> bool:
    points = list(zip(xs, ys))
    if len(points) > 2 and len(set(points)) < len(points):
        return False
    for place, (x, y) in enumerate(points):
        ways = [(a - x, b - y) for a, b in points[:place]]
        is_short = max(abs(x), abs(y)) < 10**100
        if is_short and len({dy / dx if dx else None for dx, dy in ways}) == place:
            continue  # Equal slopes round alike, so no exact ones are needed.
        if len({Fraction(dy) / Fraction(dx) if dx else None for dx, dy in ways}) < place:
            return False
    return True


def _is_symmetric(rows: Sequence[Sequence[Any]]) -> bool:
    is_square = all(len(row) == len(rows) for row in rows)
    return is_square and list(map(tuple, rows)) == list(zip(*rows))


def _frequencies(values: Sequence[Any], others: Sequence[Any] = ()) -> Iterable[int]:
    return map(Counter(chain(values, others)).__getitem__, values)


SUMMARIES: dict[str, Callable[..., Any]] = {
    "least": lambda values: min(values, default=None),
    "greatest": lambda values: max(values, default=None),
    "xor": lambda values: reduce(operator.xor, values, 0),
    "common divisor": lambda values: math.gcd(*values),
    "depth": lambda us, vs: max(_distances(us, vs, [1]).values()),
    "bipartite": _is_bipartite,
    "convex": _is_convex,
    "no_three_collinear": _has_no_three_in_a_line,
    "symmetric": _is_symmetric,
    "row": tuple,
}
"""The functions that give one value for all the rows. Each takes a column for each argument."""

IN_CONTEXT: dict[str, Callable[..., Iterable[Any]]] = {
    "running": accumulate,
    "frequency": _frequencies,
    "degree": _frequencies,
}
"""The functions that give a value for each row, which depends on the other rows too."""

OVER_ROWS = (*SUMMARIES, *IN_CONTEXT, "position", "for")
"""The functions that cannot be worked out for one row alone."""
