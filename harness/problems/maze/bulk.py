"""Random mazes in bulk: one interior gives many pairs of doors, and each maze many images."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from generators.ground import Ground
from generators.maze import EXIT, START
from generators.rng import Rng
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.lockstep import Grids, Numbers, grids_of, solve_grids


class Image(NamedTuple):
    """One of the 16 variants of a maze that mirroring, transposing and swapping S with E give.

    Each of the four changes swaps the left hand's answer with the right's.
    """

    transposed: bool
    upside_down: bool
    mirrored: bool
    reversed: bool


_IMAGES = [Image(*flags) for flags in product((False, True), repeat=4)]


def bulk_batch(
    grounds: Sequence[Ground], rng: Rng, *, doors: int, images: int, keep_size: bool
) -> MazeBatch:
    """A batch of solved mazes, made from layouts of walls that have no S or E yet.

    Each layout gets `doors` random places for S and E. Each of those mazes then gives `images`
    variants, which are mirrored, transposed or walked backwards.
    """
    originals = [_with_doors(ground, rng, doors) for ground in grounds]
    solved = solve_grids([forward for forward, _ in originals]).reshape(len(grounds), doors, 3)
    pieces, answers = [], []
    for ways, answer in zip(originals, solved, strict=True):
        _, height, width = ways[0].shape
        may_transpose = width == height or not keep_size
        choices = [image for image in _IMAGES if may_transpose or not image.transposed]
        hands = (answer, answer[:, [1, 0, 2]])
        for image in rng.shuffled(choices)[:images]:
            pieces.append(_seen_as(ways[image.reversed], image))
            answers.append(hands[sum(image) % 2])
    return _written(pieces, np.concatenate(answers))


def _with_doors(ground: Ground, rng: Rng, count: int) -> tuple[Grids, Grids]:
    """`count` mazes with these walls and random places for S and E; and those with
    S and E swapped.
    """
    plan, pairs = ground.with_random_doors(rng, count)
    (rows, columns), each = np.array(pairs).transpose(2, 1, 0), np.arange(count)
    forward = grids_of([plan]).repeat(count, axis=0)
    backward = forward.copy()
    forward[each, rows, columns] = [[ord(START)], [ord(EXIT)]]
    backward[each, rows, columns] = [[ord(EXIT)], [ord(START)]]
    return forward, backward


def _seen_as(grids: Grids, image: Image) -> Grids:
    grids = grids.transpose(0, 2, 1) if image.transposed else grids
    return grids[:, :: -1 if image.upside_down else 1, :: -1 if image.mirrored else 1]


def _written(pieces: list[Grids], answers: Numbers) -> MazeBatch:
    headers = [b"%d %d\n" % (grids.shape[2], grids.shape[1]) for grids in pieces]
    sizes = [
        len(header) + grids.shape[1] * (grids.shape[2] + 1)
        for header, grids in zip(headers, pieces, strict=True)
    ]
    offsets = np.concatenate([[0], np.repeat(sizes, [len(grids) for grids in pieces]).cumsum()])
    text = np.full(offsets[-1], ord("\n"), np.uint8)
    first = 0
    for header, size, grids in zip(headers, sizes, pieces, strict=True):
        count, height, width = grids.shape
        mazes = text[first : first + count * size].reshape(count, size)
        mazes[:, : len(header)] = np.frombuffer(header, np.uint8)
        mazes[:, len(header) :].reshape(count, height, width + 1)[:, :, :width] = grids
        first += count * size
    return MazeBatch(text.data, offsets, answers)
