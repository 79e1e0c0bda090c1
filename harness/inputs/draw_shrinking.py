"""Shrinking a Python generator's draws. Whatever comes of it, the generator could have printed."""

import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from harness.files import cache_folder
from harness.inputs import draw_passes
from harness.inputs.generator import Ask, Generator
from harness.inputs.parts import Draws, Generated, Recipe
from harness.judging.tools import ToolError
from harness.shrinking.candidates import Candidates
from harness.shrinking.loop import exhaust

_MAX_DRAWS = (4, 8, 16)
_EXAMPLES_PER_MAX_DRAW, _CALLS_PER_MAX_DRAW = 30, 100
_FRACTIONS = 16


class _EnoughCalls(BaseException):
    """Ends Hypothesis's loop from inside."""


class DrawShrinker:
    def __init__(self, generator: Generator, recipe: Recipe, candidates: Candidates) -> None:
        self._generator, self._candidates = generator, candidates
        self._recipe = recipe
        self._draws: Draws = {}

    def can_replay(self) -> bool:
        """False if the generator takes its chances from anywhere but `random`."""
        made = self._make(self._recipe)
        self._draws = made.draws if made else {}
        return bool(made and self._draws and made.text.split() == self._candidates.best.split())

    def shrink(self) -> None:
        """Cut the failure down. Then have Hypothesis look afresh, to escape a dead end."""
        fewer = partial(draw_passes.without_records, self._replayed)
        shorter = partial(draw_passes.without_a_line, self._replayed)
        self._edit(draw_passes.with_blank_tracks, shorter, fewer, draw_passes.without_a_label)
        any(map(self._search_with_hypothesis, _MAX_DRAWS))
        self._edit(
            draw_passes.with_zeros,
            draw_passes.with_lower_draws,
            shorter,
            fewer,
            draw_passes.without_a_label,
        )

    def _edit(self, *passes: Callable[[Draws], Iterable[Draws]]) -> None:
        exhaust(passes, lambda: self._draws, self._first_improving)

    def _first_improving(self, edits: Iterable[Draws]) -> int | None:
        for place, draws in enumerate(edits):
            if (made := self._replayed(draws)) and self._is_kept(made):
                return place
        return None

    def _replayed(self, draws: Draws) -> Generated | None:
        return self._make(replace(self._recipe, max_draw=1, draws=draws))

    def _is_kept(self, made: Generated) -> bool:
        """Simpler draws for an input of the same size are kept too: they free the next edit."""
        is_simpler = draw_passes.complexity(made.draws) < draw_passes.complexity(self._draws)
        if kept := self._candidates.improves(made.text, or_ties=is_simpler):
            self._draws = made.draws
        return kept

    def _search_with_hypothesis(self, max_draw: int) -> bool:
        """Whether draws below `max_draw` can make it fail."""
        import hypothesis  # Only here: it is slow to import.
        from hypothesis import strategies as st
        from hypothesis.configuration import set_hypothesis_home_dir

        set_hypothesis_home_dir(cache_folder() / "hypothesis")
        calls, found = 0, False

        @st.composite
        def inputs(draw: st.DrawFn) -> Generated | None:
            def ask(bound: int, is_size: bool) -> int:
                if is_size or bound <= _FRACTIONS:
                    return draw(st.integers(0, (min(bound, max_draw) if is_size else bound) - 1))
                return draw(st.integers(0, _FRACTIONS - 1)) * bound // _FRACTIONS

            return self._make(replace(self._recipe, max_draw=max_draw), ask)

        def fails(made: Generated | None) -> bool:
            nonlocal calls, found
            if (calls := calls + 1) > _CALLS_PER_MAX_DRAW:
                raise _EnoughCalls
            if not made or len(made.text) > 1.5 * len(self._candidates.best):
                return False
            failed = self._is_kept(made) or self._candidates.fails(made.text)
            found |= failed
            return failed

        settings = hypothesis.settings(
            max_examples=_EXAMPLES_PER_MAX_DRAW,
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
        self._candidates.trial.check_budget()
        try:
            return self._generator.generate(recipe, record=True, ask=ask)
        except ToolError:
            return None
