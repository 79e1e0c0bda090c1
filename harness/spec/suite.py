"""The inputs that `suite` draws from a spec: tiny, random, the largest, and those at each bound."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from harness.spec.bounds import MAX_VALUES
from harness.spec.choosers import Plan
from harness.spec.coverage import Bound, unreached
from harness.spec.designs import designs_toward_bound, first_designs
from harness.spec.intervals import HIGH, LOW
from harness.spec.model import names_in
from harness.spec.sampler import NEAR_A_BOUND, TRIAL_SIZE, Sampler
from harness.spec.styles import SMALL_STYLES, STYLES
from harness.spec.values import Values


def suite_inputs(sampler: Sampler, seed: int) -> dict[str, list[Values]]:
    """The inputs of a suite, by the names of their test groups."""
    rng = Random(seed)

    one_of_each = partial(_one_of_each, sampler, rng)

    tiny = one_of_each([1, 2, 2, 3, 3] * 3, SMALL_STYLES * 2 + STYLES)
    random = one_of_each([5, 6, 8, 8, 12, 12, 20, 30, 50, 100, 300, 1000])
    extremes = list(_extremes(sampler, rng))
    largest = [
        *extremes,
        *_at_other_bounds(sampler, extremes, rng),
        *_full(sampler, rng),
        *_full(sampler, rng),
        *_nearly_largest(sampler, Random(seed)),
    ]
    edges: list[Values] = []
    for bound in unreached(sampler.validator.spec, [*tiny, *random, *largest]):
        if not any(map(bound.is_reached, edges)):
            edges += islice(_reaching(sampler, bound, rng), 1)
    edges += one_of_each([2, 3, 4, 6, 8, 20], ("bounds", "bounds", "high", "powers"))
    return {"tiny": tiny, "edge-values": edges, "random": random, "largest": largest}


def family_inputs(sampler: Sampler, seed: int) -> list[Values]:
    """The inputs that a suite takes from a family: a few small ones, and the largest."""
    rng = Random(seed)
    return [*_one_of_each(sampler, rng, [4, 8, 16, 50]), *islice(_extremes(sampler, rng), 2)]


def _one_of_each(
    sampler: Sampler, rng: Random, sizes: Iterable[int], styles: tuple[str, ...] = STYLES
) -> list[Values]:
    return [each for n in sizes for each in islice(sampler.valid(Plan(n, styles), rng), 1)]


def _extremes(sampler: Sampler, rng: Random) -> Iterator[Values]:
    """The largest inputs in the designs that break the most solutions."""
    designs = first_designs(sampler.validator.bounds)
    return filter(None, (sampler.in_design(each, MAX_VALUES, rng) for each in designs))


def _at_other_bounds(sampler: Sampler, known: list[Values], rng: Random) -> Iterator[Values]:
    """An input for each size that the known ones leave well below its bound."""
    bounds = sampler.validator.bounds
    reached = [bounds.sizes_in(each)[0] for each in known]
    for name, bound in bounds.size_bounds.items():
        for design in designs_toward_bound(bounds, name):
            most = max((each[name] for each in reached), default=0)
            if most >= NEAR_A_BOUND * min(bound, MAX_VALUES):
                break
            values = sampler.in_design(design, MAX_VALUES, rng, falls_gently=True)
            if values and (sizes := bounds.sizes_in(values)[0])[name] > most:
                reached.append(sizes)
                yield values


def _nearly_largest(sampler: Sampler, rng: Random) -> Iterator[Values]:
    """Two large inputs below the bounds, one of an odd size and one of an even size.

    The bounds are mostly even, and an input that fills them may be a special case.
    """
    uniform, *_ = first_designs(sampler.validator.bounds)
    size = 3 * min(sampler.largest_count, MAX_VALUES) // 4
    sizes = (size, size + 1) if size > TRIAL_SIZE else ()
    return filter(None, (sampler.in_design(uniform, each, rng) for each in sizes))


def _full(sampler: Sampler, rng: Random) -> Iterator[Values]:
    """The largest random inputs: with the fewest test cases, and with the most."""
    bounds = sampler.validator.bounds
    outer, cases = bounds.outer_counts, {bounds.spec.case_count or ""}
    # A grid's height is an outer count too.
    for kept_low in (outer, cases, set()) if cases < outer else (outer, set[str]()):
        plan = Plan(0, STYLES, True, dict.fromkeys(kept_low, LOW))
        halving = (
            replace(plan, size=min(sampler.largest_count + 1, MAX_VALUES) >> n) for n in range(8)
        )
        yield from islice(filter(None, (sampler.attempt(each, rng) for each in halving)), 1)


def _reaching(sampler: Sampler, bound: Bound, rng: Random) -> Iterator[Values]:
    """Inputs that reach a bound, as small as it allows."""
    bounds = sampler.validator.bounds
    pinned = dict.fromkeys(names_in(bound.lesser), HIGH)
    pinned |= dict.fromkeys(names_in(bound.greater), LOW)
    few_cases = dict.fromkeys(bounds.outer_counts, LOW)
    is_relation = any(names_in(bound.lesser)) and any(names_in(bound.greater))
    last = [name for name in bounds.spec.variables if name in pinned][-1]
    pins = {last: pinned[last]} if is_relation else pinned
    plans = [Plan(size, pinned=pins) for size in (1, 2, 2, 2, 3, 3, 4, 4, 5, 8, 10, 20)]
    plans += [Plan(n, STYLES, True, few_cases | pins) for n in (100, 1000, MAX_VALUES)]
    for plan in [*plans, Plan(MAX_VALUES, STYLES, True, pins)]:
        with suppress(ArithmeticError):
            if (values := sampler.attempt(plan, rng)) and bound.is_reached(values):
                yield values
