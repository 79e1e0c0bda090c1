"""Sets of points: convex polygons, and points of which no three lie on a line."""

import math
from itertools import accumulate, count
from random import Random

from harness.spec import styles
from harness.spec.operations import is_prime
from harness.spec.sampling import bulk

Points = tuple[list[int], list[int]]
"""The x of each point, and the y."""


def convex_polygon(vertices: int, width: int, height: int, rng: Random) -> Points | None:
    """A strictly convex polygon from (0, 0) to at most (width, height), counter-clockwise.

    Its sides are short vectors in different directions, each once forwards and once backwards.
    """
    needed = max(2, (vertices + 1) // 2)
    reach = math.isqrt(4 * needed) + 2
    vectors = [(x, y) for y in range(reach) for x in range(-reach, reach) if y or x > 0]
    vectors = sorted((e for e in vectors if math.gcd(*e) == 1), key=lambda e: abs(e[0]) + e[1])
    varied = bulk.sample(rng, vectors[: 4 * needed], needed + rng.randint(0, 2))
    for chosen in varied, vectors[:needed]:
        sides = sorted(chosen, key=lambda each: math.atan2(each[1], each[0]))
        sides += [(-x, -y) for x, y in sides]
        xs, ys = (list(accumulate(each)) for each in zip(*sides, strict=True))
        if max(xs) - min(xs) <= width and max(ys) <= height:
            kept, start = (
                sorted(bulk.sample(rng, range(len(xs)), vertices)),
                rng.randrange(vertices),
            )
            left, kept = min(xs), kept[start:] + kept[:start]
            return [xs[each] - left for each in kept], [ys[each] for each in kept]
    return None


def in_general_position(points: int, side: int, most_side: int, rng: Random) -> Points | None:
    """Points on a parabola modulo a prime, which a line meets at most twice.

    The coordinates stay below about `side` if that has room, and always up to `most_side`.
    """
    prime = styles.prime_up_to(min(side, most_side, 2**61) + 1)
    if prime < max(points, 2):
        prime = next(filter(is_prime, count(points)))
    if prime > most_side + 1:
        return None
    a, b, c = rng.randint(1, prime - 1), rng.randrange(prime), rng.randrange(prime)
    xs = bulk.sample(rng, range(prime), points)
    return xs, [(a * x * x + b * x + c) % prime for x in xs]
