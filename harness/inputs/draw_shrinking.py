"""Shrinking through a generator. Whatever comes of it, the generator could have printed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from harness.inputs import draw_passes as passes
from harness.inputs.generator import ProgramGenerator
from harness.inputs.parts import Generated
from harness.judging.tools import ToolError
from harness.shrinking.loop import one_by_one, shrink
from harness.shrinking.state import Draws, Recipe, ShrinkState

_FRESH_MAX_DRAWS, _FRESH_SEEDS, _MORE_CHUNKS = (3, 4, 6, 8, 12), 25, 50


def through_draws(generator: ProgramGenerator, state: ShrinkState) -> Iterator[str]:
    if state.recipe and (search := _DrawSearch(generator, state, state.recipe)).can_replay():
        yield "shrunk through the generator's random draws"
        search.shrink()


def through_more_seeds(generator: ProgramGenerator, state: ShrinkState) -> Iterator[str]:
    """For a failure whose draws are not known: look for a smaller one, and shrink that."""
    if state.recipe and generator.has_draws and generator.is_repeatable(state.recipe.seed):
        return
    yield "the smallest failure of many generated"
    with suppress(ToolError):
        for made in chain.from_iterable(generator.chunk(1, n) for n in range(_MORE_CHUNKS)):
            search = _DrawSearch(generator, state, made.recipe)
            if state.improves(made.text) and search.can_replay():
                return search.shrink()


@dataclass
class _DrawSearch:
    generator: ProgramGenerator
    state: ShrinkState
    recipe: Recipe
    draws: Draws = field(default_factory=dict)

    def can_replay(self) -> bool:
        """False if the recipe does not give the failure again, as when the generator uses NumPy."""
        made = self._made(self.recipe) if self.recipe.drawn else None
        self.draws = made.recipe.draws if made else {}
        return bool(made and self.draws and made.text.split() == self.state.text.split())

    def shrink(self) -> None:
        """Cut the failure down. Then try fresh small draws, to escape a dead end, and go on."""
        cuts = [partial(c, self._replayed) for c in (passes.without_a_line, passes.without_records)]
        search = one_by_one(lambda draws: self._kept(self._replayed(draws)))
        shrink(self.draws, [passes.with_blank_tracks, *cuts, passes.without_a_label], search)
        for max_draw in _FRESH_MAX_DRAWS:
            for seed in range(_FRESH_SEEDS):
                self._kept(self._made(Recipe(seed, True, max_draw)))
        lowering = [passes.with_zeros, passes.with_lower_draws]
        shrink(self.draws, [*lowering, *cuts, passes.without_a_label], search)

    def _replayed(self, draws: Draws) -> Generated | None:
        return self._made(replace(self.recipe, max_draw=1, draws=draws))

    def _kept(self, made: Generated | None) -> Draws | None:
        """Simpler draws for an input of the same size are kept too: they free the next edit."""
        is_simpler = made and passes.complexity(made.recipe.draws) < passes.complexity(self.draws)
        if not (made and self.state.improves(made.text, or_ties=bool(is_simpler))):
            return None
        self.draws = made.recipe.draws
        return self.draws

    def _made(self, recipe: Recipe) -> Generated | None:
        self.state.check_budget()
        try:
            return self.generator.generate(recipe, record=True)
        except ToolError:
            return None
