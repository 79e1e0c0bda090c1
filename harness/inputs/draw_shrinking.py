"""Shrinking through a generator. Whatever comes of it, the generator could have printed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, product

from harness.inputs import draw_passes as passes
from harness.inputs.generator import ProgramGenerator
from harness.inputs.parts import Generated
from harness.judging.tools import ToolError
from harness.shrinking.loop import Search, one_by_one, shrink
from harness.shrinking.state import Draws, Recipe, ShrinkState

_MOST_TO_LOWER = 3000
_FRESH_MAX_DRAWS, _FRESH_SEEDS, _MORE_CHUNKS = (3, 4, 6, 8, 12), 25, 50


def through_draws(generator: ProgramGenerator, state: ShrinkState) -> Iterator[str]:
    if state.recipe and (search := _DrawSearch(generator, state, state.recipe)).can_replay():
        yield "shrunk through the generator's random draws"
        search.shrink()


def through_more_seeds(generator: ProgramGenerator, state: ShrinkState) -> Iterator[str]:
    """For a failure whose draws are not known: look for a smaller one, and shrink that."""
    with suppress(ToolError):
        has_draws = state.recipe and generator.generate(state.recipe, record=True).order
        if state.recipe and has_draws and generator.is_repeatable(state.recipe.seed):
            return
        yield f"the smallest failure of {'this and ' * (not state.recipe)}many generated"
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
    reduced: bool = True
    """Whether raw draws are taken modulo what the generator seems to take them."""

    def can_replay(self) -> bool:
        """False if its draws do not give the failure again, as when the generator uses NumPy."""
        for self.reduced in (True, False) if self.recipe.drawn else ():  # noqa: B020
            made = self._made(self.recipe)
            self.draws = made.recipe.draws if made else {}
            again = self._replayed(self.draws) if self.draws else None
            if again and again.text.split() == self.state.text.split():
                return True
        return False

    def shrink(self) -> None:
        """Cut the failure down. Then try fresh small draws, to escape a dead end, and go on."""
        replaying = passes.without_blocks, passes.without_a_line, passes.without_records
        blocks, *cuts = [partial(cut, self._replayed) for cut in replaying]
        search: Search[Draws, Draws] = one_by_one(lambda draws: self._kept(self._replayed(draws)))
        first = blocks, passes.with_small_counts, passes.with_blank_tracks
        shrink(self.draws, [*first, *cuts, passes.without_a_label], search)
        if passes.complexity(self.draws)[0] > _MOST_TO_LOWER:  # The generator fixes its size.
            return
        for max_draw, seed in product(_FRESH_MAX_DRAWS, range(_FRESH_SEEDS)):
            self._kept(self._made(Recipe(seed, True, max_draw, seed % 2 * (1 + seed % 3))))
        lowering = [passes.with_zeros, passes.with_lower_draws]
        shrink(self.draws, [blocks, *cuts, passes.without_a_label, *lowering], search)

    def _replayed(self, draws: Draws) -> Generated | None:
        return self._made(replace(self.recipe, max_draw=1, narrowed=0, draws=draws))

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
            return self.generator.generate(recipe, record=True, reduced=self.reduced)
        except ToolError:
            return None
