"""Mutating an input through its spec, so that the result still meets every rule."""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, Literal

from harness.inputs.requests import SourceHints
from harness.spec import passes, styles
from harness.spec.bounds import Bounds
from harness.spec.edits import is_valid
from harness.spec.intervals import HIGH, LOW
from harness.spec.redrawing import Growth, Redrawing
from harness.spec.sampling.column import RejectedError
from harness.spec.values import Values

_MOST_CUTS, _MOST_RELATED, _ROOM_TO_GROW, _MOST_TO_COPY = 60, 200, 600, 200
_DIGITS = re.compile("[0-9]+")
_GROWTHS: tuple[Literal["new", "repeat", "copy"], ...] = ("new", "new", "repeat", "copy")


@dataclass
class Mutation:
    """The ways to mutate one input. Each method returns a new input, or raises RejectedError."""

    bounds: Bounds
    parent: Values
    rng: Random
    hints: SourceHints

    def __post_init__(self) -> None:
        spec, columns = self.bounds.spec, self.parent.columns
        self._model = replace(self.parent, columns={n: list(each) for n, each in columns.items()})
        self._filled = [name for name in columns if any(v is not None for v in columns[name])]
        self._strings = [name for name in self._filled if spec.variables[name].characters]
        counts = [*self.bounds.sizes, *self.bounds.label_counts]
        self._counts = [n for n in counts if n in self._filled and n not in self._strings]
        self._values = [n for n in self._filled if n not in self.bounds.sizes or n in self._strings]

    def at_random(self) -> Values:
        changes: list[Callable[[], Values]] = []
        if self._values:
            changes += [self.with_other_values] * 8 + [self.with_a_column_changed] * 3
            changes += [self.with_a_column_afresh, self.scaled]
        if self._counts or self._strings:
            changes += [self.with_more_rows] * 3 + [self.with_fewer_rows] * 2
            changes += [self.copied] if self.size < _MOST_TO_COPY else []
        if not changes:
            raise RejectedError("it has nothing to change")
        return self.rng.choice(changes)()

    @property
    def size(self) -> int:
        """The count of numbers and characters in the parent input."""
        columns = self.parent.columns
        lengths = (len(text or "") for name in self._strings for text in columns[name])
        return sum(map(len, columns.values())) + sum(lengths)

    def with_other_values(self) -> Values:
        for _ in range(self.rng.choice((1, 1, 1, 2, 3))):
            name = self.rng.choice(self._values)
            row = self.rng.choice(self._rows(name))
            self._model.columns[name][row] = self._other_value(name, row)
        return self._kept_or_redrawn()

    def with_a_column_changed(self) -> Values:
        """The input with a run of one name's values made equal, sorted, reversed, or swapped at its
        ends.
        """
        rng, name = self.rng, self.rng.choice(self._values)
        cells, rows = self._model.columns[name], self._rows(name)
        if rng.random() < 0.5:
            first, last = sorted(rng.choices(range(len(rows)), k=2))
            rows = rows[first : last + 1]
        old = [cells[row] for row in rows]
        swapped = [old[-1], *old[1:-1], old[0]]
        equal = [rng.choice([rng.choice(old), self._other_value(name, rows[0])])] * len(old)
        new = rng.choice([equal, equal, sorted(old), old[::-1], swapped])
        for row, value in zip(rows, new, strict=False):
            cells[row] = value
        return self._kept_or_redrawn()

    def with_a_column_afresh(self) -> Values:
        afresh = [self.rng.choice(self._values)]
        return Redrawing(self.bounds, self._model, self.rng, afresh=afresh).finished()

    def scaled(self) -> Values:
        """The input with some quantities multiplied or raised together, which keeps their
        relations.
        """
        rng, columns, bounds = self.rng, self._model.columns, self.bounds
        names = [n for n in self._values if n not in self._strings and n not in bounds.labels]
        names = [n for n in names if n not in bounds.eithers and n not in bounds.label_counts]
        names = [each for each in names if rng.random() < 0.8]
        if not names:
            raise RejectedError("it has no quantity")
        tops = {n: max(1, *(abs(each) for each in columns[n] if each is not None)) for n in names}
        most = max(1, min(int(bounds.ranges[n][HIGH] // tops[n]) for n in names))
        factor = rng.choice((most, most, 10 ** (len(str(most)) - 1), rng.randint(1, most), 2))
        shift = 0
        if rng.random() < 0.3:
            factor, shift = 1, min(int(bounds.ranges[n][HIGH] - tops[n]) for n in names)
        for name in names:
            columns[name] = [v if v is None else v * factor + shift for v in columns[name]]
        return self._redrawn()

    def with_more_rows(self) -> Values:
        rng, more = self.rng, self.rng.choice((1, 1, 1, 2, 3, 8))
        if not self._counts or self.size > _ROOM_TO_GROW:
            return self.with_other_values()
        inner = [each for each in self._counts if each != self.bounds.spec.case_count]
        for name in inner if inner and rng.random() < 0.3 else [rng.choice(self._counts)]:
            self._model.columns[name][rng.choice(self._rows(name))] += more
        return self._redrawn(Growth(rng.choice(_GROWTHS), rng.choice((1, rng.random()))))

    def with_fewer_rows(self) -> Values:
        cuts = [c for cut in passes.CUTS for c in islice(cut(self.bounds, self.parent), _MOST_CUTS)]
        values = self.rng.choice(cuts)() if cuts else None
        if not (values and is_valid(values)):
            raise RejectedError("nothing can be cut")
        return values

    def copied(self, size: int = 0) -> Values:
        """The input repeated several times over, or as often as gives about `size` values.

        The copies of a graph get vertices of their own, and are joined in a star or in a chain.
        """
        rng, bounds, columns = self.rng, self.bounds, self._model.columns
        counts = [each for each in self._counts if each != bounds.spec.case_count]
        if counts and not size and rng.random() < 0.3:
            counts = [rng.choice(counts)]
        is_joined = any(rule.test in ("tree", "connected") for rule in bounds.spec.rules)
        overlap = int(is_joined or rng.random() < 0.3)
        overlaps = {name: overlap if bounds.labels_of(name) else 0 for name in counts}
        times = self._times_to_copy(overlaps, size)
        steps = {}
        for name, shared in overlaps.items():
            for label in bounds.labels_of(name) if is_joined or rng.random() < 0.7 else ():
                old = self.parent.column(name, bounds.spec.scope_of(label))
                steps[label] = [(each or 0) - shared for each in old]
            columns[name] = [n and (n - shared) * times + shared for n in columns[name]]
        kind: Literal["copy", "stretch"] = "copy" if steps or rng.random() < 0.6 else "stretch"
        growth = Growth(kind, 1, steps, shares_first_label=bool(overlap) and rng.random() < 0.5)
        for name in self._strings if not counts else ():
            columns[name] = [text and self._longer(text, times, growth) for text in columns[name]]
        return self._redrawn(growth)

    def _times_to_copy(self, overlaps: dict[str, int], size: int) -> int:
        spec, columns = self.bounds.spec, self.parent.columns
        depths = (
            len(spec.path(variable.scope)) - (0 if variable.characters else 1)
            for variable in spec.variables.values()
        )
        depth = max(1, max(depths) - 1 if spec.case_count else max(depths))
        times = int((size / self.size) ** (1 / depth)) if size else self.rng.choice((2, 2, 3, 5))
        for name, shared in overlaps.items():
            largest = max(1, *((each or 0) - shared for each in columns[name]))
            times = min(times, int(self.bounds.ranges[name][HIGH] - shared) // largest)
        if times < 2:
            raise RejectedError("it cannot grow")
        return times

    def _longer(self, text: str, times: int, growth: Growth) -> str:
        return text * times if growth.kind == "copy" else "".join(each * times for each in text)

    def _kept_or_redrawn(self) -> Values:
        """The model itself if it is valid, as it mostly is after a change that moves no rows."""
        variables = self.bounds.spec.variables.values()
        is_plain = not any(each.either or each.decimals or each.characters for each in variables)
        return self._model if is_plain and is_valid(self._model) else self._redrawn()

    def _redrawn(self, growth: Growth | None = None) -> Values:
        return Redrawing(self.bounds, self._model, self.rng, growth or Growth()).finished()

    def _rows(self, name: str) -> list[int]:
        return [row for row, value in enumerate(self.parent.columns[name]) if value is not None]

    def _other_value(self, name: str, row: int) -> Any:
        if name in self._strings:
            return self._other_string(name, self._model.columns[name][row])
        rng, old = self.rng, self._model.columns[name][row]
        low, high = (self.bounds.column(self.parent, name, side)[row] for side in (LOW, HIGH))
        for _ in range(4):
            match rng.randrange(10):
                case 0 | 1:
                    new = old + rng.choice((1, -1, 1, -1, 2, -2))
                case 2:
                    new = rng.choice((low, high, high, low + 1, high - 1, -old, 2 * old, old // 2))
                case 3 | 4 | 5 | 6:
                    new = styles.related(self._numbers(), rng)
                case 7 if self.hints.numbers:
                    new = styles.near_a_constant(self.hints.numbers, rng)
                case _:
                    style = rng.choice((*styles.STYLES, "factored", "digits"))
                    new = styles.Picker(style, rng, 4)(int(low), int(high))
            if new != old and low <= new <= high:
                break
        return new

    def _numbers(self) -> list[int]:
        names = (each for each in self._filled if each not in self._strings)
        columns = (self._model.columns[name][:_MOST_RELATED] for name in names)
        return [int(each) for column in columns for each in column if each is not None]

    def _other_string(self, name: str, text: str) -> str:
        rng, characters = self.rng, self.bounds.spec.variables[name].characters
        has_numbers = self.hints.numbers and set(string.digits) <= set(characters)
        if has_numbers and (runs := list(_DIGITS.finditer(text))) and rng.random() < 0.3:
            run, number = rng.choice(runs), abs(styles.near_a_constant(self.hints.numbers, rng))
            return text[: run.start()] + str(number).zfill(len(run[0])) + text[run.end() :]
        others = [each for n in self._strings for each in self._model.columns[n] if each]
        pieces = [each for each in (*others, *self.hints.words) if not each.strip(characters)]
        piece, letter = rng.choice(pieces or [characters[0]]), rng.choice(characters)
        at = rng.randint(0, max(0, len(text) - 1))
        stop = rng.randint(at, len(text))
        head, part, tail = text[:at], text[at:stop], text[stop:]
        return rng.choice(
            [
                *[head + letter + text[at + 1 :]] * 3,
                head + rng.choice(piece) + text[at + 1 :],
                head + letter + text[at:],
                text + letter,
                head + text[at + 1 :],
                head + letter * len(part) + tail,
                head + part[::-1] + tail,
                head + part * 2 + tail,
                tail + head + part,
                head + piece + text[at + len(piece) :],
                text[: max(0, len(text) - len(piece))] + piece,
                text[: (len(text) + 1) // 2] + text[: len(text) // 2][::-1],
                piece,
            ]
        )
