"""The greatest value of a size with which an input can stay within the limit on size."""

import math
from bisect import bisect_left
from copy import copy

from harness.spec.bounds import MAX_CHARACTERS, MAX_VALUES, Bounds
from harness.spec.intervals import HIGH, LOW
from harness.spec.values import Values


def room_for(bounds: Bounds, values: Values, name: str) -> int:
    """The greatest value of a size at which the input can still stay within the limit on size."""
    low, high = (int(each) for each in bounds.ranges[name])
    if bounds.most_values <= MAX_VALUES:
        return high
    earlier = {}
    for each in list(bounds.spec.variables)[: bounds.spec.positions[name]]:
        if each in bounds.sizes and not bounds.is_a_string(each):
            earlier[each] = max(filter(None, values.columns[each]), default=0)
    sizes = range(low, min(high, low + MAX_CHARACTERS) + 1)
    fitting = bisect_left(sizes, True, key=lambda n: _is_too_large(bounds, {**earlier, name: n}))
    return high if fitting == len(sizes) else low + max(0, fitting - 1)


def _is_too_large(bounds: Bounds, fixed: dict[str, int]) -> bool:
    spec, least = bounds.spec, copy(bounds)
    least.ranges = {name: list(each) for name, each in bounds.ranges.items()}
    for name, variable in spec.variables.items():
        own = least.ranges[name]
        own[LOW] = max([own[LOW], *(least.interval(e)[LOW] for e in bounds.limits(name, LOW))])
        own[:] = [fixed[name]] * 2 if name in fixed else [own[LOW], max(own[LOW], own[HIGH])]
        counts = (spec.scopes[each].count for each in spec.path(variable.scope)[1:])
        rows = math.prod(max(0, least.interval(each)[LOW]) for each in counts)
        if rows > MAX_VALUES or (variable.characters and rows * own[LOW] > MAX_CHARACTERS):
            return True
    return False
