"""Designs for large inputs: a pattern for each name, which gives the same shape at any size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple, get_args

from harness.inputs.requests import HashTable
from harness.spec import styles
from harness.spec.anti_hash import colliding_keys
from harness.spec.bounds import Bounds
from harness.spec.column import Column, Manner
from harness.spec.drawing import Drawing, Plan
from harness.spec.edges import GRAPH_SHAPES
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import ROOT

_Pattern = Callable[[int, int, int, int], int]
"""A function that gives a value from its index, the number of values, and its low and high limit.
"""

_PATTERNS: dict[str, _Pattern] = {
    "top": lambda index, total, low, high: high,
    "bottom": lambda index, total, low, high: low,
    "middle": lambda index, total, low, high: (low + high) // 2,
    "a few": lambda index, total, low, high: min(low + 3, high),
    "alternating": lambda index, total, low, high: high if index % 2 else low,
    "ramp": lambda index, total, low, high: low + index % (high - low + 1),
    "last differs": lambda index, total, low, high: low if index + 1 < total else high,
}
_STYLES = ("uniform", "uniform", "small", "few", "bounds", "high", "any length", "powers", "mixed")
_FOR_ARRAYS = (
    *_PATTERNS,
    *_STYLES,
    "top",
    "bottom",
    "prime",
    "factored",
    "small and uniform",
    "successor",
)
_FOR_SCALARS = (
    "top",
    "top",
    "top",
    "bottom",
    "middle",
    "uniform",
    "uniform",
    "any length",
    "prime",
    "factored",
)
_FOR_SIZES = ("top",) * 8 + ("middle", "middle", "bottom", "a few", "a few")
_FOR_LENGTHS = ("top", "top", "top", "middle", "bottom", "a few")
_FOR_BLOCKS = ("bottom", "bottom", "a few", "a few", "top")
"""The patterns for a count of test cases, or of other blocks that share a total."""
_ORDERS = ("as drawn",) * 4 + tuple(styles.ORDERS)
_SMALL_WIDTH, _MANY_ROWS = 3, 100


class Gene(NamedTuple):
    """The design of one name: how its values are chosen and ordered, and how long a string is."""

    values: str
    order: str = "as drawn"
    length: str = "top"


@dataclass(frozen=True)
class Design:
    genes: Mapping[str, Gene]
    graph: str | None = None
    """The shape of a graph, one of GRAPH_SHAPES. None leaves it to chance."""

    @classmethod
    def at_random(cls, bounds: Bounds, rng: Random, tables: Sequence[HashTable]) -> "Design":
        genes = {name: _random_gene(bounds, name, rng, tables) for name in bounds.spec.variables}
        return cls(genes, rng.choice([None, None, None, *GRAPH_SHAPES]))

    @classmethod
    def even(
        cls, bounds: Bounds, arrays: Gene, scalars: str, graph: str | None, blocks: str = "bottom"
    ) -> "Design":
        """The design with every size at its top, one gene for all arrays, and one for scalars."""
        genes, spec = {}, bounds.spec
        for name, variable in spec.variables.items():
            kind = _choices(bounds, name)
            if kind is not _FOR_ARRAYS:
                genes[name] = Gene({_FOR_SCALARS: scalars, _FOR_BLOCKS: blocks}.get(kind, "top"))
            elif graph == "path" and (before := _label_before(bounds, name)):
                genes |= {before: Gene("ramp"), name: Gene("successor")}
            elif _is_an_end(bounds, name) or name in bounds.eithers:
                genes[name] = Gene("uniform")  # Equal values would make every row trivial.
            elif scalars == "bottom" and variable.scope == ROOT and spec.scopes[1:]:
                genes[name] = arrays._replace(length="bottom")  # One string beside many rows.
            else:
                genes[name] = arrays
        return cls(genes, graph)

    def mutated(self, bounds: Bounds, rng: Random, tables: Sequence[HashTable]) -> "Design":
        other = Design.at_random(bounds, rng, tables)
        names = rng.choices(list(self.genes), k=rng.choice((1, 2)))
        genes = {**self.genes, **{name: other.genes[name] for name in names}}
        return Design(genes, other.graph if rng.random() < 0.2 else self.graph)


def first_designs(bounds: Bounds) -> list[Design]:
    """The designs that break the most solutions, in the order in which to try them."""
    uniform, has_cases = Gene("uniform"), bool(bounds.spec.case_count)
    designs = [
        Design.even(bounds, uniform, "top", None),
        Design.even(bounds, Gene("top"), "uniform", "path"),
        Design.even(bounds, Gene("bottom"), "bottom", "star", "bottom" if has_cases else "top"),
    ]
    if any(_choices(bounds, name) is _FOR_BLOCKS for name in bounds.spec.variables):
        designs.append(Design.even(bounds, uniform, "uniform", None, "top"))
        designs.append(Design.even(bounds, Gene("mixed"), "uniform", None, "a few"))
    return [*designs, Design.even(bounds, Gene("uniform", "rising"), "uniform", "reversed path")]


def designs_toward_bound(bounds: Bounds, name: str) -> list[Design]:
    """Designs with one size at its top: beside other sizes that are small, and then large."""
    uniform, *_ = first_designs(bounds)
    low = {
        each: Gene("uniform", length="bottom") if bounds.is_a_string(each) else Gene("bottom")
        for each in (*bounds.sizes, *bounds.caps)
        if each not in bounds.eithers
    }
    own = {name: Gene("uniform") if bounds.is_a_string(name) else Gene("top")}
    return [Design({**uniform.genes, **others, **own}) for others in (low, {})]


def anti_hash_design(bounds: Bounds, table: HashTable) -> Design:
    return Design.even(bounds, Gene(table), "uniform", None)


def _choices(bounds: Bounds, name: str) -> tuple[str, ...]:
    variable = bounds.spec.variables[name]
    if name == bounds.spec.case_count or _shares_a_total(bounds, name):
        return _FOR_BLOCKS
    if not variable.characters and name in (*bounds.sizes, *bounds.caps, *bounds.label_counts):
        return _FOR_SIZES
    is_once_a_case = variable.scope == ROOT or (
        bounds.spec.scopes[variable.scope].count == bounds.spec.case_count
    )
    return _FOR_SCALARS if is_once_a_case and not variable.characters else _FOR_ARRAYS


def _shares_a_total(bounds: Bounds, count: str) -> bool:
    """True where more blocks mean smaller ones, as under `sum(len(s)) <= 10^5`."""
    inner = (n for n in bounds.sizes if bounds.spec.scopes[bounds.spec.scope_of(n)].count == count)
    return any(bounds.limits(n, HIGH, shared=True) != bounds.limits(n, HIGH) for n in inner)


def _random_gene(bounds: Bounds, name: str, rng: Random, tables: Sequence[HashTable]) -> Gene:
    choices = _choices(bounds, name)
    if choices is _FOR_ARRAYS:
        return Gene(rng.choice((*choices, *tables)), rng.choice(_ORDERS), rng.choice(_FOR_LENGTHS))
    return Gene(rng.choice(choices))


def _is_an_end(bounds: Bounds, name: str) -> bool:
    """True for one of two values in a row that bound each other, as l and r do."""
    others = {each for rule in bounds.rules_on[name] for each in rule.names} - {name}
    return any(bounds.spec.scope_of(each) == bounds.spec.scope_of(name) for each in others)


def _label_before(bounds: Bounds, name: str) -> str | None:
    """The name of the first end of an edge or a range, if this name is the second end."""
    spec = bounds.spec
    labels = [
        n for n in spec.variables if n in bounds.labels and spec.scope_of(n) == spec.scope_of(name)
    ]
    return labels[labels.index(name) - 1] if name in labels[1:] else None


class DesignedDrawing(Drawing):
    """The drawing of an input to a design, with each count at most `size` above its least."""

    def __init__(self, bounds: Bounds, design: Design, size: int, rng: Random) -> None:
        super().__init__(bounds, Plan(size, is_largest=True), rng)
        self._design = design

    def _manner(self, name: str) -> Manner:
        plain, gene = super()._manner(name), self._design.genes[name]
        manner = replace(plain, graph=self._design.graph, keeps_items=True, is_even=True)
        if characters := self.spec.variables[name].characters:
            string = self._string_maker(characters, gene)
            return replace(manner, pick=self._size_picker(gene.length), string=string)
        if name in self._varied:
            return manner
        total = max(self.values.sizes[self.spec.scope_of(name)], default=1)
        is_size = name in self.bounds.sizes or name in self.bounds.label_counts
        pick = self._size_picker(gene.values) if is_size else self._value_picker(gene.values, total)
        return replace(manner, pick=pick, order=gene.order)

    def _numbers(self, column: Column, rows: Sequence[int]) -> list[int]:
        """The numbers for these rows. The commonest patterns are made all at once, for speed."""
        name, values = column.name, self._design.genes[column.name].values
        is_plain = name not in self._varied and name not in self.bounds.sizes
        if is_plain and values == "successor" and (before := _label_before(self.bounds, name)):
            cells, lows, highs = self.values.columns[before], column.lows, column.highs
            return [max(lows[row], min((cells[row] or 0) + 1, highs[row])) for row in rows]
        limits = column.shared_limits(rows) if is_plain and len(rows) > _MANY_ROWS else None
        if limits and values in ("top", "bottom"):
            return [limits[HIGH if values == "top" else LOW]] * len(rows)
        if limits and values == "uniform" and limits[HIGH] - limits[LOW] < 2**40:
            return self.rng.choices(range(limits[LOW], limits[HIGH] + 1), k=len(rows))
        return super()._numbers(column, rows)

    def _place_markers(self, column: Column) -> None:
        """Place no markers in a grid, since the design says what it holds."""

    def _size_picker(self, pattern: str) -> styles.Pick:
        choose, room = _PATTERNS.get(pattern, _PATTERNS["top"]), self.plan.size - 1
        return lambda low, high: choose(0, 1, low, min(high, low + room))

    def _value_picker(self, values: str, total: int) -> styles.Pick:
        indices = cycle(range(total or 1))
        if pattern := _PATTERNS.get(values):
            return lambda low, high: pattern(next(indices), total, low, high)
        if values == "small and uniform":
            picks = cycle([styles.picker(each, self.rng, 1, ()) for each in ("small", "uniform")])
            return lambda low, high: next(picks)(low, high)
        if values == "factored":  # Each takes long to make, so a few are repeated.
            return _repeating(
                lambda *limits: [styles.factored(self.rng, *limits) for _ in range(min(total, 50))],
                self.rng,
            )
        if values == "prime":
            return _repeating(lambda low, high: [styles.prime_up_to(high)], self.rng)
        if table := next((each for each in get_args(HashTable) if each == values), None):
            return _repeating(partial(colliding_keys, table, total), self.rng)
        return styles.picker(values, self.rng, _SMALL_WIDTH, ())

    def _string_maker(self, characters: str, gene: Gene) -> Callable[[int], str]:
        def string(length: int) -> str:
            if gene.values == "uniform":
                letters = self.rng.choices(characters, k=length)
            elif gene.values == "mixed":  # Each string has its own share of each character.
                weights = [self.rng.random() ** 4 + 1e-9 for _ in characters]
                letters = self.rng.choices(characters, weights, k=length)
            elif gene.values in ("top", "bottom"):
                letters = [characters[-1 if gene.values == "top" else 0]] * length
            else:
                pick = self._value_picker(gene.values, length)
                letters = [characters[pick(0, len(characters) - 1)] for _ in range(length)]
            return "".join(styles.ordered(letters, gene.order))

        return string


def _repeating(numbers_for: Callable[[int, int], list[int]], rng: Random) -> styles.Pick:
    """A Pick that cycles through the numbers made for the first row's limits, where they fit."""
    numbers: Iterator[int] | None = None

    def pick(low: int, high: int) -> int:
        nonlocal numbers
        if numbers is None:
            numbers = cycle(numbers_for(low, high) or [low - 1])
        return number if low <= (number := next(numbers)) <= high else rng.randint(low, high)

    return pick
