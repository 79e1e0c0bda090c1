"""Ways to make a generator's draws simpler."""

from collections.abc import Callable, Iterator
from itertools import islice, product

from harness.inputs.parts import Generated, Tape
from harness.shrinking.loop import halvings, lower_values

Replay = Callable[[Tape], Generated | None]

_COUNTS_LIE_WITHIN = 3
_MOST_TO_PAIR, _MOST_LABELS = 25, 100


def complexity(tape: Tape) -> tuple[int, list[list[int]]]:
    return sum(map(len, tape.values())), list(tape.values())


def with_blank_tracks(tape: Tape) -> Iterator[Tape]:
    """Above all this undoes a shuffle, which would scramble whatever else is cut."""
    for place, track in reversed(tape.items()):
        if len(track) > 1 and any(track):
            yield tape | {place: [0] * len(track)}


def without_records(replay: Replay, tape: Tape) -> Iterator[Tape]:
    """Lower a count, see which tracks get shorter, and cut them at each other place as well."""
    for place, index, count in _likely_counts(tape):
        for records in halvings(count):
            lowered = _with(tape, place, index, count - records)
            if not (lost := _draws_lost(replay, tape, lowered)):
                break
            yield lowered
            for step in range(min(len(tape[each]) // draws for each, draws in lost.items())):
                cut = {each: _cut(tape[each], step * draws, draws) for each, draws in lost.items()}
                yield lowered | cut
                if records == 1:  # In a tree, this record is a node that later ones may name.
                    for each, track in cut.items():
                        heir = tape[each][step]
                        yield lowered | cut | {each: _renumbered(track, step + 1, heir)}


def without_a_line(replay: Replay, tape: Tape) -> Iterator[Tape]:
    """A sort parts a record's draws: find the two cuts that leave every other line as it is."""
    lines = set(made.text.splitlines()) if (made := replay(tape)) else set()
    for place, index, count in _likely_counts(tape):
        lowered = _with(tape, place, index, count - 1)
        lost = _draws_lost(replay, tape, lowered) if 0 < count <= _MOST_TO_PAIR else {}
        cuts = [
            [{each: _cut(tape[each], first, draws)} for first in range(0, len(tape[each]), draws)]
            for each, draws in lost.items()
        ]
        for one, other in product(*cuts) if len(cuts) == 2 else ():
            made = replay(cut := lowered | one | other)
            if made and lines.issuperset(made.text.splitlines()[1:]):
                yield cut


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
        for each, track in tape.items():
            if len(track) > 1 and max(track) - 1 <= count <= _MOST_LABELS and count:
                for label in sorted(set(range(count + 1)) - set(track)) + sorted(set(track)):
                    yield lowered | {each: _renumbered(track, label, label)}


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


def _draws_lost(replay: Replay, tape: Tape, lowered: Tape) -> dict[str, int]:
    """By how much each of the other tracks gets shorter."""
    if not (made := replay(lowered)):
        return {}
    others = (place for place in tape if lowered[place] is tape[place])
    lost = {place: len(tape[place]) - len(made.tape.get(place, ())) for place in others}
    return {place: draws for place, draws in lost.items() if draws > 0}


def _with(tape: Tape, place: str, index: int, draw: int) -> Tape:
    return tape | {place: [*tape[place][:index], draw, *tape[place][index + 1 :]]}


def _cut(track: list[int], first: int, length: int) -> list[int]:
    return track[:first] + track[first + length :]


def _renumbered(track: list[int], gone: int, heir: int) -> list[int]:
    return [heir if draw == gone else draw - (draw > gone) for draw in track]
