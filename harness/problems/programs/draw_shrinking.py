"""Shrinking a Python generator's draws. Whatever comes of it, the generator could have printed."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from harness.files import cache_folder
from harness.judging.tools import ToolError
from harness.problems.programs.candidates import Candidates, complexity
from harness.problems.programs.generator import Ask, Generated, Generator, Recipe
from harness.problems.reduction import exhaust, halvings, lower_values

Tape = list[int]

_SPREADS = (4, 8, 16)
_EXAMPLES_A_SPREAD, _CALLS_A_SPREAD = 60, 200
_FRACTIONS = 16
_QUICK_TO_EDIT = 20
_COUNTS_LIE_WITHIN = 4
_LONGEST_RECORD = 3


class _EnoughCalls(BaseException):
    """Ends Hypothesis's loop from inside."""


class DrawShrinker:
    def __init__(self, generator: Generator, recipe: Recipe, candidates: Candidates) -> None:
        self._generator, self._candidates = generator, candidates
        self._recipe = recipe
        self._tape: Tape = []

    def can_replay(self) -> bool:
        """False if the generator takes its chances from anywhere but `random`."""
        made = self._make(self._recipe)
        self._tape = list(made.tape) if made else []
        return bool(made and self._tape and made.text.split() == self._candidates.best.split())

    def shrink(self) -> None:
        """Have Hypothesis look afresh among small draws, then wider ones, and edit what is best."""
        if len(self._tape) <= _QUICK_TO_EDIT:
            self._edit()
        any(map(self._search_with_hypothesis, _SPREADS))
        self._edit()

    def _edit(self) -> None:
        passes = [without_records, with_zeros, without_a_label, with_lower_draws]
        exhaust(passes, lambda: self._tape, self._first_improving)

    def _first_improving(self, tapes: Iterable[Tape]) -> int | None:
        for place, tape in enumerate(tapes):
            self._candidates.trial.check_budget()
            made = self._make(replace(self._recipe, spread=1, tape=tape))
            if made and self._is_kept(made):
                return place
        return None

    def _is_kept(self, made: Generated) -> bool:
        """Simpler draws for the same input are worth keeping too: they free the next edit."""
        tape = list(made.tape)
        is_simpler = (len(tape), tape) < (len(self._tape), self._tape)
        is_tidier = is_simpler and made.text == self._candidates.best
        if kept := is_tidier or self._candidates.improves(made.text):
            self._tape = tape
        return kept

    def _search_with_hypothesis(self, spread: int) -> bool:
        """Whether draws below `spread` can make it fail."""
        import hypothesis  # Only here: it is slow to import.
        from hypothesis import strategies as st
        from hypothesis.configuration import set_hypothesis_home_dir

        set_hypothesis_home_dir(cache_folder() / "hypothesis")
        calls, found = 0, False

        @st.composite
        def inputs(draw: st.DrawFn) -> Generated | None:
            def ask(bound: int, is_size: bool) -> int:
                if is_size or bound <= _FRACTIONS:
                    return draw(st.integers(0, (min(bound, spread) if is_size else bound) - 1))
                return draw(st.integers(0, _FRACTIONS - 1)) * bound // _FRACTIONS

            return self._make(replace(self._recipe, spread=spread), ask)

        def fails(made: Generated | None) -> bool:
            nonlocal calls, found
            if (calls := calls + 1) > _CALLS_A_SPREAD:
                raise _EnoughCalls
            if not made or complexity(made.text)[0] > 4 * complexity(self._candidates.best)[0]:
                return False
            failed = self._is_kept(made) or self._candidates.fails(made.text)
            found |= failed
            return failed

        settings = hypothesis.settings(
            max_examples=_EXAMPLES_A_SPREAD,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        with suppress(_EnoughCalls, hypothesis.errors.HypothesisException):
            hypothesis.find(
                inputs(), fails, settings=settings, random=random.Random(self._recipe.seed)
            )
        return found

    def _make(self, recipe: Recipe, ask: Ask | None = None) -> Generated | None:
        try:
            return self._generator.generate(recipe, record=True, ask=ask)
        except ToolError:
            return None


def without_records(tape: Tape) -> Iterator[Tape]:
    """An early draw is often a count: lower it, and cut as many records of a few draws each."""
    for counter in range(min(_COUNTS_LIE_WITHIN, len(tape))):
        for records in halvings(min(tape[counter], len(tape))):
            lowered = _with(tape, counter, tape[counter] - records)
            yield lowered
            for length in range(records, (_LONGEST_RECORD + 1) * records, records):
                for first in range(
                    counter + 1, len(tape) - length + 1, length if records > 1 else 1
                ):
                    yield lowered[:first] + lowered[first + length :]


def with_zeros(tape: Tape) -> Iterator[Tape]:
    for length in halvings(len(tape) // 2):
        for first in range(0, len(tape), length):
            if any(tape[first : first + length]):
                yield tape[:first] + [0] * length + tape[first + length :]
            if length > 1:
                yield tape[:first] + tape[first + length :]


def without_a_label(tape: Tape) -> Iterator[Tape]:
    """In a tree or a graph, draws name earlier nodes: drop a node, and renumber those after it."""
    if tape and 0 < tape[0] < len(tape):
        for label in range(tape[0] + 1):
            renumbered = [tape[0] - 1, *(draw - (draw > label) for draw in tape[1:])]
            yield renumbered
            for first in range(max(1, label - 1), min(label + 2, len(tape))):
                yield renumbered[:first] + renumbered[first + 1 :]


def with_lower_draws(tape: Tape) -> Iterator[Tape]:
    """Each draw alone, and then together with the draws that equal it."""
    for place, draw in enumerate(tape):
        for lower in lower_values(draw):
            yield _with(tape, place, lower)
    for draw in sorted(draw for draw, times in Counter(tape).items() if times > 1):
        for lower in lower_values(draw):
            yield [lower if each == draw else each for each in tape]


def _with(tape: Tape, place: int, draw: int) -> Tape:
    return [*tape[:place], draw, *tape[place + 1 :]]
