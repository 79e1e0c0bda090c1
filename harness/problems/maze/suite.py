"""The built-in test set."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from generators.edges import random_ground, random_size
from generators.extremes import LARGEST, record
from generators.families import FAMILIES
from generators.maze import Maze, Size
from generators.rng import Rng
from generators.sequences import small_pairs
from generators.tiny import every_maze
from harness.inputs.parts import whole
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.maze import reference
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.text import answer_text, input_text
from harness.problems.test_files import DEFAULT_SEED

Answering = Callable[[list[Maze]], TestCase]
MAZES_PER_FILE = 100
WEIGHTS = {"sample": 5, "small": 20, "textures": 25, "edges": 20, "sequences": 10, "extremes": 20}
SAMPLE = [
    Maze.drawn("########/#......#/#.####.#/#.####.#/#.####.#/#.####.#/#...#..#/#S#E####"),
    Maze.drawn("#########/#.#.#.#.#/S.......E/#.#.#.#.#/#########"),
]


def screened(mazes: list[Maze]) -> TestCase:
    return whole(MazeBatch.of(mazes).spot_checked())


def answered_by_reference(mazes: list[Maze]) -> TestCase:
    return TestCase(input_text(mazes), answer_text(map(reference.solve, mazes)), len(mazes))


@lru_cache(2)
def built_in_suite(seed: int = DEFAULT_SEED, answer: Answering = screened) -> TestGroup:
    tests = [replace(answer(mazes), name=name) for name, mazes in _mazes_by_test(Rng(seed)).items()]
    groups = {name: tuple(t for t in tests if t.name.startswith(f"{name}/")) for name in WEIGHTS}
    return TestGroup("", tuple(TestGroup(name, groups[name], WEIGHTS[name]) for name in groups))


def _mazes_by_test(rng: Rng) -> dict[str, list[Maze]]:
    def some(count: int, *families: str, size: Size | None = None) -> list[Maze]:
        return [m for name in families for m in islice(FAMILIES[name].mazes(rng, size), count)]

    def one_round(family: str, size: Size | None = None) -> list[Maze]:
        return list(FAMILIES[family].round(rng, size))

    def tiny(*sizes: Size) -> list[Maze]:
        return [rng.pick(every_maze(rng.pick(sizes))) for _ in range(MAZES_PER_FILE)]

    def up_to(side: int) -> list[Maze]:
        sizes = (random_size(rng, side) for _ in range(MAZES_PER_FILE))
        return [random_ground(rng, size).random_maze(rng) for size in sizes]

    pairs = rng.shuffled(small_pairs())[: MAZES_PER_FILE // 2]
    # Each breaks a search that takes a stray cell from its queue, while memory is still fresh.
    before_queue, in_queue = record("stray-before-queue"), record("stray-in-queue")
    return {
        "sample/statement": SAMPLE,
        "small/1-every-smallest": [*every_maze((3, 3)), *every_maze((4, 3)), *every_maze((3, 4))],
        "small/2-tiny": tiny((4, 4), (5, 4), (4, 5), (5, 3), (3, 5)),
        "small/3-up-to-7": up_to(7),
        "small/4-up-to-12": up_to(12),
        "textures/1-perfect": [before_queue, *some(20, "corridors", "bushy", "uniform")],
        "textures/2-loops": some(20, "braids", "rooms", "pillars"),
        "textures/3-open": [in_queue, *some(25, "open", "caves")],
        "textures/4-noise": some(40, "noise", "pockets"),
        "edges/1-sizes-and-sides": some(27, "sizes") + some(32, "sides"),
        "edges/2-corners": one_round("corners", (9, 8)),
        "edges/3-corners-40x40": one_round("corners", LARGEST),
        "edges/4-close-doors": some(64, "close-doors"),
        "sequences/1-small-pairs": list(chain.from_iterable(pairs)),
        "sequences/2-large-pairs": one_round("leftovers"),
        "extremes/1-long-path": one_round("long-path"),
        "extremes/2-long-walk": one_round("long-walk"),
        "extremes/3-full-search": one_round("full-search"),
        "extremes/4-wide-queue": one_round("wide-queue"),
    }
