"""The corpus: the inputs that are worth mutating, by features such as the size of the answer."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from harness.inputs.parts import Generated
from harness.search.signals import Feature, Signal

_RECENT_INPUTS, _MOST_FEATURES, _MOST_SEEDS = 2, 600, 50


class Parent(NamedTuple):
    """An input to mutate, with the feature, such as a rare answer, for which the corpus kept it."""

    feature: Feature
    made: Generated


@dataclass
class _Cell:
    """The inputs that share one feature, such as the answer `Yes`: the smallest, and the latest
    few.
    """

    smallest: Generated
    recent: list[Generated] = field(default_factory=list)
    times_seen: int = 0


class Corpus:
    """A bounded set of inputs, in which a rare feature is as likely a parent as a common one."""

    def __init__(self, seeds: Iterable[Generated] = ()) -> None:
        self._cells: dict[Signal, dict[Feature, _Cell]] = {}
        for number, made in zip(range(_MOST_SEEDS), seeds, strict=False):
            self.add(Feature(Signal.SEED, number), made)

    def __bool__(self) -> bool:
        return bool(self._cells)

    def add(self, feature: Feature, made: Generated, times_seen: int = 1) -> None:
        cells = self._cells.setdefault(feature.signal, {})
        if feature not in cells and len(cells) >= _MOST_FEATURES:
            return
        cell = cells.setdefault(feature, _Cell(made))
        cell.times_seen += times_seen
        cell.recent = [made, *cell.recent][:_RECENT_INPUTS]
        if len(made.text) < len(cell.smallest.text):
            cell.smallest = made

    def inputs(self) -> list[Generated]:
        cells = (cell for each in self._cells.values() for cell in each.values())
        return list({made.text: made for cell in cells for made in cell.recent}.values())

    def smallest_and_latest(self) -> list[bytes]:
        cells = (cell for each in self._cells.values() for cell in each.values())
        return [made.text for cell in cells for made in (cell.smallest, *cell.recent)]

    def of_one_kind(self, turn: int) -> tuple[bytes, ...]:
        """The corpus's inputs that have one kind of answer, such as YES.

        Each `turn` picks the next kind, the rarest first. If all answers are of one kind, there are
        none.
        """
        kinds: dict[str, list[_Cell]] = {}
        for feature, cell in self._cells.get(Signal.WORDS, {}).items():
            if feature.value.kind is not None:
                kinds.setdefault(feature.value.kind, []).append(cell)
        ranked = sorted(kinds.values(), key=lambda cells: sum(each.times_seen for each in cells))
        cells = ranked[turn % len(ranked)] if ranked[1:] else []
        return tuple(dict.fromkeys(made.text for e in cells for made in (e.smallest, *e.recent)))

    def parent(self, rng: Random) -> Parent:
        """Choose an input to mutate: for a random signal, one with a high value or a
        rare feature.
        """
        signal = rng.choice(sorted(self._cells))
        cells = self._cells[signal]
        if signal is Signal.COST or (signal.is_ranked and rng.random() < 0.6):
            ranked = sorted(cells, reverse=True)
            feature = ranked[min(int(rng.expovariate(0.6)), len(ranked) - 1)]
        else:
            weights = [cell.times_seen**-0.5 for cell in cells.values()]
            [feature] = rng.choices(list(cells), weights)
        return Parent(feature, rng.choice([cells[feature].smallest, *cells[feature].recent]))
