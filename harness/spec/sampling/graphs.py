"""Random graphs on the vertices 0 to n-1, with the properties that a spec asks for."""

from collections.abc import Iterator, MutableSequence, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice, permutations, product
from random import Random

from harness.execution.run import clock
from harness.spec.sampling import bulk

Edge = tuple[int, int]
Ends = tuple[MutableSequence[int], MutableSequence[int]]
"""A graph, as the first end of each edge and the second."""

GRAPH_SHAPES = ("path", "reversed path", "star", "reversed star", "ladder")
_TREE_SHAPES = ("path", "star", "caterpillar", "broom", "binary", "deep", *["random"] * 3)
_LADDER_WIDTH, _ROUNDS_OF_PAIRS = 10, 30


@dataclass(frozen=True)
class Wanted:
    vertices: int
    edges: int
    is_connected: bool
    is_loopless: bool
    is_unique: bool
    is_undirected: bool
    """True if an edge and its reverse count as one, and are drawn from the lower vertex."""
    may_flip: bool
    left: int = 0
    """For a bipartite graph, the number of first vertices that make one side."""
    keeps_sides: bool = False
    """True if the sides are the ranges of the two ends, so that no vertex may change sides."""
    most_degree: int | None = None
    most_depth: int | None = None

    @property
    def is_free(self) -> bool:
        return not self.left and self.most_degree is None and self.most_depth is None


def graph(wanted: Wanted, shape: str | None, rng: Random) -> Ends | None:
    """A graph in one of GRAPH_SHAPES if that is wanted and can be, and else a random one."""
    if shape and wanted.is_free and (ends := _shaped(shape, wanted)):
        return ends
    is_sparse = wanted.vertices > 2 * wanted.edges
    ends = [], []
    if wanted.is_connected or not (is_sparse or rng.random() > 0.4):
        own = shape.split()[-1] if shape else rng.choice(_TREE_SHAPES)
        ends = _tree(wanted, _parents(own, wanted.vertices, rng), rng)
        if len(ends[0]) > wanted.edges:
            ends = _taken(ends, bulk.sample(rng, range(len(ends[0])), wanted.edges))
    if len(ends[0]) < wanted.edges:
        ends = _filled_up(wanted, ends, rng)
    if len(ends[0]) != wanted.edges:
        return None
    return ends if shape or rng.random() < 0.3 else _disguised(wanted, ends, rng)


def _shaped(shape: str, wanted: Wanted) -> Ends | None:
    """The edges of one of GRAPH_SHAPES, filled up with chords. None if there are too few."""
    vertices = wanted.vertices
    chords = ((u, u + gap) for gap in range(1, vertices) for u in range(vertices - gap))
    pairs: Iterator[Edge] = chords
    if shape.endswith("star"):
        pairs = chain(((0, v) for v in range(1, vertices)), (each for each in chords if each[0]))
    elif shape == "ladder" and (wanted.edges >= 2 * vertices or not wanted.is_connected):
        steps = ((u, u + gap) for u in range(vertices) for gap in (1, _LADDER_WIDTH))
        others = ((u, v) for u, v in chords if v - u not in (1, _LADDER_WIDTH))
        pairs = chain((each for each in steps if each[1] < vertices), others)
    if len(found := list(islice(pairs, wanted.edges))) < wanted.edges:
        return None
    us, vs = [u for u, _ in found], [v for _, v in found]
    return (vs, us) if shape.startswith("reversed") else (us, vs)


def _parents(shape: str, vertices: int, rng: Random) -> list[int]:
    """An earlier vertex for each vertex from 1 on."""
    children, random = range(1, vertices), rng.random
    spine = rng.randint(1, max(1, vertices // 2))
    match shape:
        case "star":
            return [0] * len(children)
        case "caterpillar":
            return [v - 1 if v <= spine else int(random() * (spine + 1)) for v in children]
        case "broom":
            return [min(v - 1, spine) for v in children]
        case "binary":
            return [(v - 1) // 2 for v in children]
        case "deep":
            return [max(0, v - 1 - int(random() * 3)) for v in children]
        case "random":
            return [int(random() * v) for v in children]
    return list(range(len(children)))


def _tree(wanted: Wanted, parents: list[int], rng: Random) -> Ends:
    """A tree with these parents, wherever degrees, depths and sides allow them."""
    if wanted.is_free:
        return parents, list(range(1, wanted.vertices))
    vertices, most_degree = wanted.vertices, wanted.most_degree or wanted.vertices
    most_depth = vertices if wanted.most_depth is None else wanted.most_depth
    order = _alternating(wanted.left, vertices) if wanted.left else range(vertices)
    degrees, depths = [0] * vertices, [0] * vertices
    # The vertices of each side that may take a child. Full ones are dropped as they are met.
    open_ones: tuple[list[int], list[int]] = [0], []
    us, vs = list[int](), list[int]()

    def can_adopt(vertex: int) -> bool:
        return degrees[vertex] < most_degree and depths[vertex] < most_depth

    for child, place in zip(order[1:], parents, strict=True):
        side, parent = int(0 < wanted.left <= child), order[place]
        others = open_ones[1 - side if wanted.left else 0]
        is_alike = bool(wanted.left) and (parent >= wanted.left) == side
        while is_alike or not can_adopt(parent):
            if not others:
                return us, vs
            at = rng.randrange(len(others))
            parent, is_alike = others[at], False
            if not can_adopt(parent):
                others[at] = others[-1]
                others.pop()
        degrees[parent] += 1
        degrees[child], depths[child] = 1, depths[parent] + 1
        open_ones[side].append(child)
        us.append(min(parent, child))
        vs.append(max(parent, child))
    return us, vs


def _alternating(left: int, vertices: int) -> list[int]:
    """The vertices in an order that takes from both sides evenly, and starts with one of each."""
    right = vertices - left
    return sorted(range(vertices), key=lambda v: v * right if v < left else (v - left) * left)


def _filled_up(wanted: Wanted, ends: Ends, rng: Random) -> Ends:
    (us, vs), taken = ends, set(zip(*ends, strict=True))
    degrees = dict.fromkeys(chain(us, vs), 0)
    for vertex in chain(us, vs) if wanted.most_degree is not None else ():
        degrees[vertex] += 1
    for u, v in _pairs(wanted, degrees, rng):
        pair = (v, u) if wanted.is_undirected and u > v else (u, v)
        if (wanted.is_loopless and u == v) or (wanted.is_unique and pair in taken):
            continue
        if wanted.most_degree is not None:
            if max(degrees.get(u, 0) + (u == v), degrees.get(v, 0)) >= wanted.most_degree:
                continue
            degrees[u] = degrees.get(u, 0) + 1
            degrees[v] = degrees.get(v, 0) + 1
        taken.add(pair)
        us.append(pair[0])
        vs.append(pair[1])
        if len(us) == wanted.edges:
            break
    return us, vs


def _pairs(wanted: Wanted, degrees: dict[int, int], rng: Random) -> Iterator[Edge]:
    """Random candidates for edges: every pair if there are few, and otherwise rounds of draws."""
    firsts: Sequence[int] = range(wanted.left or wanted.vertices)
    seconds: Sequence[int] = range(wanted.left, wanted.vertices)
    if wanted.is_unique and wanted.vertices**2 <= 8 * wanted.edges:
        pairs = (combinations if wanted.is_undirected else permutations)(firsts, 2)
        every = (
            product(firsts, seconds)
            if wanted.left
            else chain(pairs, zip(firsts, firsts, strict=True))
        )
        yield from bulk.shuffled(rng, list(every))
        return
    for _ in range(_ROUNDS_OF_PAIRS):
        clock.check()
        if wanted.most_degree is not None and wanted.vertices <= 4 * wanted.edges:
            most = wanted.most_degree
            firsts, seconds = (
                [v for v in e if degrees.get(v, 0) < most] for e in (firsts, seconds)
            )
        if not (firsts and seconds):
            return
        us, vs = (bulk.choices(rng, each, wanted.edges) for each in (firsts, seconds))
        yield from zip(us, vs, strict=True)


def _disguised(wanted: Wanted, ends: Ends, rng: Random) -> Ends:
    """The graph with its edges shuffled and flipped, and its vertices renamed."""
    us, vs = _taken(ends, bulk.permutation(rng, wanted.edges))
    if wanted.may_flip and not wanted.keeps_sides:
        flipped = sum(bulk.uniform(rng, 0, 1, wanted.edges))
        us[:flipped], vs[:flipped] = vs[:flipped], us[:flipped]
        us, vs = _taken((us, vs), bulk.permutation(rng, wanted.edges))
    if wanted.vertices > 4 * wanted.edges + 4:  # Its labels are random already.
        return us, vs
    fixed = int(wanted.most_depth is not None)  # The depth is counted from the first vertex.
    split = wanted.left if wanted.keeps_sides else fixed
    parts = range(fixed), range(fixed, split), range(split, wanted.vertices)
    labels = [part.start + each for part in parts for each in bulk.permutation(rng, len(part))]
    return bulk.taken(labels, us), bulk.taken(labels, vs)


def _taken(ends: Ends, places: Sequence[int]) -> Ends:
    return bulk.taken(ends[0], places), bulk.taken(ends[1], places)
