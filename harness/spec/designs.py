"""Designs for large inputs: a pattern for each name, which gives the same shape at any size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from harness.inputs.requests import HashTable
from harness.spec import styles
from harness.spec.bounds import Bounds
from harness.spec.intervals import HIGH
from harness.spec.model import ROOT
from harness.spec.sampling.graphs import GRAPH_SHAPES

Pattern = Callable[[int, int, int, int], int]
"""A function that gives a value from its index, the number of values, and its low and high limit.
"""

PATTERNS: dict[str, Pattern] = {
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
    *PATTERNS,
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
        """A design for a largest input, in which all arrays are filled alike, and
        so are all scalars.
        """
        genes, spec = {}, bounds.spec
        for name, variable in spec.variables.items():
            kind = _choices(bounds, name)
            if kind is not _FOR_ARRAYS:
                genes[name] = Gene({_FOR_SCALARS: scalars, _FOR_BLOCKS: blocks}.get(kind, "top"))
            elif graph == "path" and (before := label_before(bounds, name)):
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
        Design.even(bounds, uniform, "top", None, "bottom" if has_cases else "top"),
        Design.even(bounds, Gene("top"), "uniform", "path"),
        Design.even(bounds, Gene("bottom"), "bottom", "star", "bottom" if has_cases else "top"),
    ]
    if any(_choices(bounds, name) is _FOR_BLOCKS for name in bounds.spec.variables):
        designs.append(
            Design.even(bounds, uniform, "uniform", None, "top" if has_cases else "bottom")
        )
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
    has_inner_sizes = name == bounds.spec.case_count and name in bounds.outer_counts
    if has_inner_sizes or _shares_a_total(bounds, name):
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


def label_before(bounds: Bounds, name: str) -> str | None:
    """The name of the first end of an edge or a range, if this name is the second end."""
    spec = bounds.spec
    labels = [
        n for n in spec.variables if n in bounds.labels and spec.scope_of(n) == spec.scope_of(name)
    ]
    return labels[labels.index(name) - 1] if name in labels[1:] else None
