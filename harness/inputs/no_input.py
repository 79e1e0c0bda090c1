"""An interactor that draws its own secret, and whose random draws therefore are the input.

Such an input is the word `draws` and a list of numbers. Each number is one draw, counted from the
simplest value of its range. Draws past the end of the list are random, with the list as their seed.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

from harness.errors import UnusableError
from harness.execution.compile.sources import Source
from harness.execution.run.launchers import temporary_folder
from harness.inputs import native_generators
from harness.inputs.parts import Answering, Generated, Generator
from harness.inputs.python_generators import TAKEOVER_FILE
from harness.inputs.requests import Request, Strategy
from harness.judging.checkers import ProgramChecker
from harness.judging.interactor_draws import as_input, draws_in, draws_made
from harness.judging.test_cases import TestCase, TestGroup
from harness.judging.tools import Tool, ToolError
from harness.shrinking.loop import lower_values, one_by_one, shrink
from harness.shrinking.state import Recipe, ShrinkState

_TESTLIB_READS_INPUT = re.compile(rb"\b(?:inf|ans)\b")
_SEEDING = re.compile(
    rb"(?:\b(?:srand(?:om|48)?|seed|setSeed|Random)|\b(?:mt19937\w*|minstd_rand0?"
    rb"|default_random_engine)\s+\w+)\s*[({]"
)
_HOST = "candycorn_interactor_host.py"
_STEERED_DRAWS, _MOST_TO_LOWER = 4, 30


def reads_no_input(interactor: Source) -> bool:
    """True if the source shows that an interactor never opens the test's input file."""
    if interactor.mentions(b"registerInteraction"):
        return not any(map(_TESTLIB_READS_INPUT.search, _own_files(interactor)))
    uses_arguments = interactor.language.arguments.encode()
    own = _own_files(interactor)
    return bool(uses_arguments) and not any(re.search(uses_arguments, data) for data in own)


def with_draws_supplied(interactor: Tool) -> Tool | None:
    """The interactor built to take its draws from the input, or None if it cannot be.

    One that seeds its RNG twice may rely on drawing the same numbers again, so it is left alone.
    """
    source = interactor.source
    if sum(len(_SEEDING.findall(data)) for data in _own_files(source)) > 1:
        return None
    if source.language.dialect == "python":
        host = Path(__file__).with_name("interactor_host.py").read_bytes()
        host = host.replace(b'"ENTRY"', repr(source.entry).encode())
        files = (*source.files, (_HOST, host), TAKEOVER_FILE)
        return replace(interactor, source=replace(source, entry=_HOST, files=files), shown=source)
    if source.language.dialect == "c":
        with suppress(ToolError):
            built = native_generators.instrumented(interactor, "-DCANDYCORN_INTERACTOR")
            return built if built.program else None
    return None


def _own_files(source: Source) -> list[bytes]:
    return [data for name, data in source.files if not name.endswith("testlib.h")]


@dataclass(frozen=True)
class NoInput(Generator):
    """The generator of new games, which puts the interactor's first draws at their edges."""

    interactor: ProgramChecker | None = None
    """The interactor, if it takes its draws from the input."""

    strategies = (Strategy.SMALL,)

    def input(self, seed: int) -> list[bytes]:
        raise UnusableError("the interactor draws its own secret, so there is no input to print")

    def generate(self, request: Request) -> Iterator[Generated]:
        for _ in request.indices:
            text = as_input(self._draws(request.rng)) if self._ranges else b""
            yield Generated(text, Recipe(request.seed), is_valid=True)

    def suite(self, seed: int, answered: Answering) -> TestGroup:
        raise UnusableError("the interactor draws its own secret, so there are no tests to make")

    def _draws(self, rng: Random) -> list[int]:
        """The first draws of one game, and then a random one that seeds the rest."""
        steered = self._ranges[: rng.randint(0, len(self._ranges))]
        edges = [rng.choice((0, 1, size - 1, size - 1, size - 2, size // 2)) for size in steered]
        draws = [edge if rng.random() < 0.7 else rng.getrandbits(62) for edge in edges]
        return [*(max(each, 0) for each in draws), rng.getrandbits(62)]

    @cached_property
    def _ranges(self) -> list[int]:
        """The number of values that each of the first draws has, in a game with no solution."""
        if not self.interactor:
            return []
        tool = self.interactor.tool.with_time_limit(1)
        with temporary_folder() as folder:
            arguments = self.interactor.prepared(folder, TestCase(as_input([]), b""))
            tool.program.run(b"", tool.limits, arguments, folder=folder)
            return [each.size for each in draws_made(folder)[:_STEERED_DRAWS]]


def through_interactors_draws(state: ShrinkState) -> Iterator[str]:
    """Lower the draws of a lost game, one at a time."""

    def lowered(text: bytes) -> Iterator[bytes]:
        draws = draws_in(text)
        for place, draw in enumerate(draws[:_MOST_TO_LOWER]):
            for lower in dict.fromkeys([*lower_values(draw), max(draw - 1, 0)]):
                yield as_input([*draws[:place], lower, *draws[place + 1 :]])

    def kept(text: bytes) -> bytes | None:
        return state.text if state.improves(text) else None

    if draws_in(state.text):
        yield "shrunk through the interactor's random draws"
        shrink(state.text, [lowered], one_by_one(kept))
