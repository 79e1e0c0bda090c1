"""Simple rules that hold in all of some inputs, such as those whose answer is YES."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from harness.spec.bounds import Bounds
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import Spec, SpecError, is_hidden
from harness.spec.parsing import parse_rule
from harness.spec.rules.rule import breaks
from harness.spec.values import Values

_LEAST_SIZES, _STEEPEST = 3, 10
_OF_AN_ARRAY = (
    "permutation({0})",
    "min({0}) = max({0})",
    "sorted({0})",
    "prev({0}) >= {0}",
    "distinct({0})",
    "xor({0}) = 0",
    "gcd({0}) > 1",
    "for j_ in 1..{1}: {0}[j_] = {0}[{1}+1-j_]",
)
_OF_A_STRING = ("brackets({0})", "for j_ in 1..len({0}): {0}[j_] = {0}[len({0})+1-j_]")


def common_rules(bounds: Bounds, inputs: Sequence[Values]) -> list[str]:
    """Rules, as in a spec, that all the inputs meet although the spec does not ask for them."""
    spec, found = bounds.spec, []
    for text in _candidates(bounds, inputs):
        with suppress(SpecError):
            rules = parse_rule(spec, text)
            is_new = not {*(each.test for each in rules)} <= _tests_on(bounds, rules[0].names)
            if is_new and not any(any(breaks(each, rules)) for each in inputs):
                found.append(text)
    return found


def _tests_on(bounds: Bounds, names: Sequence[str]) -> set[str]:
    return {each.test for each in bounds.rules_on[names[-1]] if each.test.isalpha()} - {"for"}


def _candidates(bounds: Bounds, inputs: Sequence[Values]) -> Iterator[str]:
    spec = bounds.spec
    for name, variable in spec.variables.items():
        count = spec.scopes[variable.scope].count
        if is_hidden(name) or variable.either or variable.decimals:
            continue
        if variable.characters:
            yield from (each.format(name) for each in _OF_A_STRING)
        elif isinstance(count, str) and count != spec.case_count and not is_hidden(count):
            yield from _linear(f"sum({name})", count, _sums(spec, name, inputs))
            yield from (each.format(name, count) for each in _OF_AN_ARRAY)
            yield from _against_other_values(bounds, name)
        elif bounds.ranges[name][HIGH] > bounds.ranges[name][LOW] and name != spec.case_count:
            yield from (f"{name} % 2 = {each}" for each in (0, 1))
            for other in _earlier_beside(spec, name):
                pairs = [
                    pair
                    for e in inputs
                    for pair in zip(e.columns[other], e.columns[name], strict=True)
                ]
                yield from _linear(name, other, pairs)


def _against_other_values(bounds: Bounds, name: str) -> Iterator[str]:
    spec = bounds.spec
    parent = spec.scopes[spec.scope_of(name)].parent
    for other, variable in spec.variables.items():
        if variable.scope == parent and spec.is_number(other) and other not in bounds.sizes:
            yield f"sum({name}) = {other}"
    yield from (f"sum({name}) = sum({other})" for other in _earlier_beside(spec, name))


def _earlier_beside(spec: Spec, name: str) -> list[str]:
    earlier = list(spec.variables)[: spec.positions[name]]
    alike = (each for each in earlier if spec.scope_of(each) == spec.scope_of(name))
    return [each for each in alike if spec.is_number(each) and not spec.may_be_absent(each)]


def _sums(spec: Spec, name: str, inputs: Sequence[Values]) -> list[tuple[int, int]]:
    groups = ((each, rows) for each in inputs for rows in each.groups(spec.scope_of(name)))
    return [(len(rows), sum(each.columns[name][rows.start : rows.stop])) for each, rows in groups]


def _linear(own: str, other: str, pairs: Sequence[tuple[int, int]]) -> Iterator[str]:
    """The rule `own = a*other + b`, if some small whole a fits the ends of these pairs."""
    if len({x for x, _ in pairs}) >= _LEAST_SIZES:
        (x1, y1), (x2, y2) = min(pairs), max(pairs)
        slope = Fraction(y2 - y1) / Fraction(x2 - x1)
        if slope.denominator == 1 and abs(slope) <= _STEEPEST:
            yield f"{own} = {slope}*{other} + {y1 - int(slope) * x1}"
