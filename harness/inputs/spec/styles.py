"""Ways to choose values, strings and graphs. Uniform noise misses most mistakes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, count, cycle, islice, permutations
from random import Random
from typing import Any

Pick = Callable[[int, int], int]
"""Chooses a number from the first to the second."""
Edge = tuple[int, int]

SMALL_STYLES = ("small", "small", "few small", "seen")
STYLES = (*SMALL_STYLES, "uniform", "few", "bounds", "high", "any length", "powers", "mixed")


def nearest_zero(low: Any, high: Any) -> Any:
    return min(max(0, low), high)


def picker(style: str, rng: Random, width: int, seen: Sequence[int]) -> Pick:
    """`width` is how far from zero a small value may lie. `seen` are values of the same input."""

    def uniform(low: int, high: int) -> int:
        span = high - low + 1
        return low + int(rng.random() * span) if span < 2**40 else rng.randint(low, high)

    def within(distance: int, low: int, high: int) -> int:
        middle = low if low > 0 else high if high < 0 else 0
        return uniform(max(low, middle - distance), min(high, middle + distance))

    def small(low: int, high: int) -> int:
        return within(width, low, high)

    def any_length(low: int, high: int) -> int:
        return within(1 << uniform(0, (high - low).bit_length()), low, high)

    def powers(low: int, high: int) -> int:
        base, value = rng.choice((2, 2, 10)), any_length(low, high)
        power = base ** ((abs(value).bit_length() if base == 2 else len(str(abs(value)))) - 1)
        return int(power) * (1 if value >= 0 else -1) + uniform(-1, 1)

    def few(source: Pick) -> Pick:
        pool: list[int] = []
        size = uniform(1, 3)

        def pick(low: int, high: int) -> int:
            if len(pool) < size:
                pool.append(source(low, high))
                return pool[-1]
            return rng.choice(pool)

        return pick

    picks: dict[str, Pick] = {
        "small": small,
        "uniform": uniform,
        "any length": any_length,
        "powers": powers,
        "few small": few(small),
        "few": few(uniform),
        "bounds": lambda low, high: rng.choice((low, low, low + 1, 0, high - 1, high, high)),
        "high": lambda low, high: high - uniform(0, width - 1),
        "seen": (lambda *_: rng.choice(seen) + rng.choice((0, 0, 0, 1, -1))) if seen else small,
    }
    others = [picks[name] for name in ("small", "uniform", "bounds")]
    chosen = picks.get(style, lambda low, high: rng.choice(others)(low, high))
    return lambda low, high: low if (n := chosen(low, high)) < low else high if n > high else n


def near(pick: Pick, distance: int, rng: Random) -> Pick:
    return lambda low, high: min(max(pick(low, high) + rng.randint(-distance, distance), low), high)


def arranged(items: list[Any], rng: Random, keeps_items: bool = False) -> list[Any]:
    """As they are, sorted, reversed or in runs. Unless it `keeps_items`, repeated or mirrored."""
    half, period = len(items) // 2, rng.choice((1, 2, 2, 3, 5))
    match rng.randrange(9 if keeps_items else 12):
        case 0:
            return sorted(items)
        case 1:
            return sorted(items, reverse=True)
        case 2:
            return sorted(items[:half]) + sorted(items[half:], reverse=period > 1)
        case 9:
            return list(islice(cycle(items[:period]), len(items)))
        case 10:
            return items[: len(items) - half] + items[:half][::-1]
        case _:
            return items


def string_maker(characters: str, rng: Random, is_uniform: bool) -> Callable[[int], str]:
    if is_uniform:
        return lambda length: "".join(rng.choices(characters, k=length))
    size = min(len(characters), rng.choice((1, 2, 2, 2, 3, 3, len(characters), len(characters))))
    ends = list(dict.fromkeys(characters[-1] + characters))
    alphabet = rng.choice([characters[:size]] * 2 + [rng.sample(characters, size), ends[:size]])
    weights = [rng.choice((1, 1, 1, 4)) for _ in alphabet]
    return lambda length: "".join(arranged(rng.choices(alphabet, weights, k=length), rng))


def tree_edges(vertices: int, rng: Random) -> list[Edge]:
    """On 0 to `vertices` - 1, each from a parent to a later child."""
    spine = rng.randint(1, max(1, vertices // 2))
    shapes: list[Callable[[int], int]] = [
        lambda child: child - 1,  # A path.
        lambda child: 0,  # A star.
        lambda child: child - 1 if child <= spine else rng.randint(0, spine),  # A caterpillar.
        lambda child: min(child - 1, spine),  # A broom.
        lambda child: (child - 1) // 2,
        lambda child: rng.randrange(max(0, child - 3), child),
        *[rng.randrange] * 3,
    ]
    parent = rng.choice(shapes)
    return [(parent(child), child) for child in range(1, vertices)]


def long_graph(vertices: int, edges: int) -> list[Edge] | None:
    """A path through the vertices in order, and then the shortest chords. None if too few."""
    pairs = ((u, u + gap) for gap in range(1, vertices) for u in range(vertices - gap))
    return found if len(found := list(islice(pairs, edges))) == edges else None


def graph_edges(
    vertices: int, edges: int, demands: set[str], rng: Random
) -> list[tuple[int, int]] | None:
    """On 0 to `vertices` - 1. None if there is no such graph."""
    is_connected = bool(demands & {"tree", "connected"})
    found = tree_edges(vertices, rng) if is_connected else []
    if not is_connected and vertices <= 2 * edges and rng.random() < 0.4:
        found = rng.sample(tree_edges(vertices, rng), min(edges, vertices - 1))
    is_loopless = bool(demands & {"simple", "acyclic", "no loops"})
    is_undirected = bool(demands & {"simple", "acyclic", "ordered"})
    is_unique, taken = bool(demands & {"simple", "distinct"}), set(found)
    if vertices**2 <= 8 * edges and is_unique:
        pairs = (combinations if is_undirected else permutations)(range(vertices), 2)
        loops = ((v, v) for v in range(0 if is_loopless else vertices))
        free = [pair for pair in chain(pairs, loops) if pair not in taken]
        found += rng.sample(free, min(len(free), max(0, edges - len(found))))
    else:
        for u, v in _random_pairs(vertices, rng) if vertices > is_loopless else ():
            pair = (v, u) if is_undirected and u > v else (u, v)
            if len(found) >= edges:
                break
            if not (is_loopless and u == v) and not (is_unique and pair in taken):
                found.append(pair)
                taken.add(pair)
    if len(found) != edges:
        return None
    if rng.random() < 0.3:
        return found
    rng.shuffle(found)
    if "acyclic" not in demands and (is_undirected or "distinct" not in demands):
        found = [(u, v) if rng.random() < 0.5 else (v, u) for u, v in found]
    if vertices > 4 * edges + 4:  # Its labels are random already.
        return found
    label = rng.sample(range(vertices), vertices)
    return [(label[u], label[v]) for u, v in found]


def _random_pairs(vertices: int, rng: Random) -> Iterator[Edge]:
    return ((rng.randrange(vertices), rng.randrange(vertices)) for _ in count())
