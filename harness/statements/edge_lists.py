"""Finding the graph in a layout, and the rules for each property that a statement may give it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from harness.spec.model import Call
from harness.statements.context import Entities
from harness.statements.facts import NotUnderstoodError
from harness.statements.rules import compared

_DIRECTED = re.compile(
    r"(?<!un)(?<!bi)(?<!bi-)(?<!non-)(?<!not )direct(?:ed|ional)|one-way|(?<!un)(?<!non-)oriented"
    r"|unidirectional"
)


class Edges(NamedTuple):
    """The spec's names for a graph: its vertex count, and the two ends of each edge."""

    vertices: str
    one: str
    other: str
    first_vertex: int
    has_one_edge_fewer: bool
    """True if there is one edge fewer than there are vertices."""

    def rule(self, kind: str) -> Call:
        ends = (e if self.first_vertex else Call("+", (e, 1)) for e in (self.one, self.other))
        return Call(kind, (self.vertices, *ends))


def edge_lists(entities: Entities) -> Iterator[Edges]:
    """The lists of edges: in each loop, the first two adjacent names that a count bounds."""
    samples, spec = entities.samples, entities.samples.spec
    numbers = [each for each in entities.names.fields if not entities.is_string(each)]
    done = set()
    for one, other in pairwise(filter(entities.has_many, numbers)):
        scope, line = spec.variables[one].scope, spec.variables[one].line
        if entities.scope_of(other) != scope or spec.variables[one].either or line in done:
            continue
        if entities.names.fields[one].length or spec.variables[other].line != line:
            continue
        first = 0 if 0 in samples.observed(one) + samples.observed(other) else 1
        around = spec.path(scope)[:-1]
        outer = [n for n in numbers if entities.scope_of(n) in around and n != spec.case_count]
        for vertices in sorted(outer, key=lambda name: name.lower() not in ("n", "v")):
            lows = (compared(0, "<=", end) for end in (one, other))
            highs = (compared(end, "<=" if first else "<", vertices) for end in (one, other))
            if samples.holds(*lows, *highs):
                done.add(line)
                has_one_fewer = spec.scopes[scope].count == Call("-", (vertices, 1))
                yield Edges(vertices, one, other, first, has_one_fewer)
                break


def the_graph(entities: Entities, topic: Sequence[str]) -> Edges:
    """The list of edges that was introduced last, or else the first. Raises NotUnderstoodError."""
    found = list(edge_lists(entities))
    if not found:
        raise NotUnderstoodError
    return next(
        (each for each in found[1:] if each.one in topic and each.has_one_edge_fewer), found[0]
    )


def rules_for(shape: str, entities: Entities, topic: Sequence[str] = ()) -> list[Call]:
    """The rules for a property of the graph, such as "connected". Raises NotUnderstoodError."""
    if shape == "tree":
        return _trees(entities)
    edges = the_graph(entities, topic)
    ends, is_directed = (edges.one, edges.other), _DIRECTED.search(entities.story)
    no_loops = compared(edges.one, "!=", edges.other)
    no_parallels = Call("distinct" if is_directed else "simple", ends)
    if shape == "connected" and not is_directed:
        return [edges.rule("tree" if edges.has_one_edge_fewer else "connected")]
    if shape == "acyclic" and (is_directed or edges.has_one_edge_fewer):
        return [Call("acyclic", ends) if is_directed else edges.rule("tree")]
    rules = {
        "no loops": [no_loops],
        "no parallels": [no_parallels],
        "simple": [no_parallels, no_loops] if is_directed else [no_parallels],
        "bipartite": [Call("bipartite", ends)],
    }
    if shape not in rules:
        raise NotUnderstoodError
    return rules[shape]


def _trees(entities: Entities) -> list[Call]:
    """The rules that make each list of n-1 edges, or of parents, a tree."""
    samples, spec = entities.samples, entities.samples.spec
    trees = [each for each in edge_lists(entities) if samples.holds(each.rule("tree"))]
    trees = [each for each in trees if each.has_one_edge_fewer] or trees[:1]
    rules = [each.rule("tree") for each in trees]
    if re.search(
        r"(?<!un)directed (?:rooted )?tree|\] ?⟩ is (?:the |a )?parent of", entities.story
    ):
        for each in trees:
            downwards = (
                Call("distinct", (each.other,)),
                compared(each.other, "!=", each.first_vertex),
            )
            rules += downwards if samples.holds(*downwards) else ()
    for name in entities.names.fields if not trees else ():
        match spec.scopes[entities.scope_of(name)].count:
            case Call("-", (_, 1)) if not rules:
                parents = compared(1, "<=", name), compared(name, "<=", Call("index", (name,)))
                rules += parents if samples.holds(*parents) else ()
    if not rules:
        raise NotUnderstoodError
    return rules
