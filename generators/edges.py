"""Mazes at the edges of the rules. Each function makes one round of its cases."""

from collections.abc import Iterator
from itertools import permutations, product

from generators.doors import are_apart, door_places
from generators.ground import Ground
from generators.maze import MAX_SIDE, MIN_SIDE, Maze, Size
from generators.rng import Rng
from generators.shapes import horseshoe
from generators.textures import TEXTURES

EXTREME_SIDES = (MIN_SIDE, MAX_SIDE - 1, MAX_SIDE)


def random_size(rng: Rng, largest: int = MAX_SIDE) -> Size:
    return rng.between(MIN_SIDE, largest), rng.between(MIN_SIDE, largest)


def random_ground(rng: Rng, size: Size | None) -> Ground:
    texture = rng.pick(list(TEXTURES.values()))
    return Ground.of(texture(size or random_size(rng), rng))


def extreme_sizes(rng: Rng, size: Size | None) -> Iterator[Maze]:
    """widths and heights of 3, 39 and 40, crossed"""
    for width, height in product(EXTREME_SIDES, repeat=2):
        if size in (None, (width, height)):
            yield random_ground(rng, (width, height)).random_maze(rng)


def door_sides(rng: Rng, size: Size | None) -> Iterator[Maze]:
    """S and E on every pair of sides"""
    for start_side, exit_side in product(range(4), repeat=2):
        ground = random_ground(rng, size or (rng.between(5, MAX_SIDE), rng.between(5, MAX_SIDE)))
        sides = door_places(ground.plan.size)
        pairs = [pair for pair in product(sides[start_side], sides[exit_side]) if are_apart(*pair)]
        if pairs:
            yield ground.with_doors(*rng.pick(pairs))


def corners(rng: Rng, size: Size | None) -> Iterator[Maze]:
    """S and E each in all eight places beside a corner"""
    size = size or random_size(rng)
    grounds = [random_ground(rng, size) for _ in range(4)]
    places = dict.fromkeys(side[end] for side in door_places(size) for end in (0, -1))
    for start, exit in permutations(places, 2):
        if are_apart(start, exit):
            yield rng.pick(grounds).with_doors(start, exit)


def close_doors(rng: Rng, size: Size | None) -> Iterator[Maze]:
    """doors across a corner, and doors one wall apart"""
    ground = random_ground(rng, size)
    top, right, bottom, left = door_places(ground.plan.size)
    pairs = [(left[0], top[0]), (top[-1], right[0]), (right[-1], bottom[-1]), (bottom[0], left[-1])]
    for side in (top, right, bottom, left):
        if len(side) >= 3:
            first = rng.below(len(side) - 2)
            pairs.append((side[first], side[first + 2]))
    for one, other in pairs:
        yield ground.with_doors(one, other)
        yield ground.with_doors(other, one)
    # Here a search that steps out of the maze, or off its array, finds a short cut.
    size = size or (MAX_SIDE, MAX_SIDE)
    if size[0] >= 5:
        yield from (maze for maze in horseshoe(size).orientations() if maze.size == size)
