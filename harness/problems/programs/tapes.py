"""Ways to make a generator's draws simpler."""

from collections.abc import Callable, Iterator
from itertools import islice

from harness.problems.programs.generator import Generated, Tape
from harness.problems.reduction import halvings, lower_values

_COUNTS_LIE_WITHIN = 3


def complexity(tape: Tape) -> tuple[int, list[list[int]]]:
    return sum(map(len, tape.values())), list(tape.values())


def with_blank_tracks(tape: Tape) -> Iterator[Tape]:
    """Above all this undoes a shuffle, which would scramble whatever else is cut."""
    for place, track in reversed(tape.items()):
        if len(track) > 1 and any(track):
            yield tape | {place: [0] * len(track)}


def without_records(replay: Callable[[Tape], Generated | None], tape: Tape) -> Iterator[Tape]:
    """Lower a count, see which tracks get shorter, and cut them at each other place as well."""
    for place, index, count in _likely_counts(tape):
        for records in halvings(count):
            lowered = _with(tape, place, index, count - records)
            if not (made := replay(lowered)):
                continue
            lost = {each: len(track) - len(made.tape.get(each, ())) for each, track in tape.items()}
            lost = {each: draws for each, draws in lost.items() if draws > 0 and each != place}
            if not lost:
                break
            yield lowered
            for step in range(min(len(tape[each]) // draws for each, draws in lost.items())):
                cut = {each: _cut(tape[each], step * draws, draws) for each, draws in lost.items()}
                yield lowered | cut
                if records == 1:  # In a tree, this record is a node that later ones may name.
                    for each, track in cut.items():
                        heir = tape[each][step]
                        yield lowered | cut | {each: _renumbered(track, step + 1, heir)}


def with_zeros(tape: Tape) -> Iterator[Tape]:
    for place, track in tape.items():
        for length in halvings(len(track)):
            for first in range(0, len(track), length):
                if any(track[first : first + length]):
                    yield tape | {place: track[:first] + [0] * length + track[first + length :]}
                if length < len(track) <= 20:  # They may be the draws of a loop that retried.
                    yield tape | {place: _cut(track, first, length)}


def without_a_label(tape: Tape) -> Iterator[Tape]:
    """In a graph, draws name nodes: lower their count, and close the gap that one leaves."""
    for place, index, count in islice(_likely_counts(tape), 1):
        lowered = _with(tape, place, index, count - 1)
        for label in range(count + 1) if 0 < count < complexity(tape)[0] else ():
            yield lowered | {
                each: _renumbered(track, label, label)
                for each, track in tape.items()
                if len(track) > 1 and max(track) <= count + 1
            }


def with_lower_draws(tape: Tape) -> Iterator[Tape]:
    """Each draw alone, and then together with the draws that equal it."""
    for place, track in tape.items():
        for index, draw in enumerate(track):
            yield from (_with(tape, place, index, lower) for lower in lower_values(draw))
    draws = [draw for track in tape.values() for draw in track]
    for draw in sorted(set(draws)):
        for lower in lower_values(draw) if draws.count(draw) > 1 else ():
            yield {
                place: [lower if each == draw else each for each in track]
                for place, track in tape.items()
            }


def _likely_counts(tape: Tape) -> Iterator[tuple[str, int, int]]:
    """The first draws of the first tracks."""
    for place, track in islice(tape.items(), _COUNTS_LIE_WITHIN):
        yield from ((place, index, draw) for index, draw in enumerate(track[:_COUNTS_LIE_WITHIN]))


def _with(tape: Tape, place: str, index: int, draw: int) -> Tape:
    return tape | {place: [*tape[place][:index], draw, *tape[place][index + 1 :]]}


def _cut(track: list[int], first: int, length: int) -> list[int]:
    return track[:first] + track[first + length :]


def _renumbered(track: list[int], gone: int, heir: int) -> list[int]:
    return [heir if draw == gone else draw - (draw > gone) for draw in track]
