"""The objective of a search during shrinking: a fresh input that is smaller, and fails too."""

from contextlib import suppress

from harness.errors import JudgeError, UnusableError
from harness.execution.run import clock
from harness.inputs.parts import Batch, Generated, Generator
from harness.inputs.requests import Strategy
from harness.search.corpus import Corpus
from harness.search.loop import Search
from harness.search.rounds import Failure, Report, Round, Targets
from harness.search.schedule import Share
from harness.search.signals import Feature
from harness.search.worker import Tester, Worker
from harness.shrinking.state import Recipe, ShrinkState

_SEED = 1
_MOST_INPUTS, _MOST_RUNS, _FEW_TOKENS, _MOST_PARENT_BYTES = 1500, 300, 40, 4000


def find_smaller(generator: Generator, state: ShrinkState, seconds: float, factor: int = 1) -> bool:
    """Search for a fresh failing input that is smaller by `factor`. True if `state` now
    holds one.
    """
    objective = _SmallerFailure(state, factor)
    worker = Worker(generator, objective, _SEED, clock.now() + seconds, state.executor)
    best = Generated(state.text, state.recipe or Recipe(_SEED), is_valid=True)
    corpus = Corpus([best] if len(best.text) <= _MOST_PARENT_BYTES else [])
    with suppress(JudgeError, UnusableError):  # The failure stands, whatever the generator does.
        Search(worker, objective, corpus).run()
    return objective.is_found


class _SmallerFailure(Tester):
    """The objective and the tester of that search. The smaller the failure, the less is tried."""

    def __init__(self, state: ShrinkState, factor: int) -> None:
        tokens = len(state.text.split())
        self.is_found = False
        self.shares = {each: Share(2) for each in (Strategy.SMALL, Strategy.VARIED)}
        self.shares[Strategy.MUTATED] = Share(1)
        if tokens > _FEW_TOKENS:
            self.shares[Strategy.MEDIUM] = Share(2)
        self._state, self._bound = state, (tokens // factor, len(state.text) // factor)
        self._inputs_left = min(_MOST_INPUTS, 8 * tokens**2)
        self._runs_left = min(_MOST_RUNS, 3 * tokens**2) * factor
        self._tried: set[int] = set()

    def targets(self) -> Targets:
        has_budget = self._inputs_left > 0 and len(self._tried) < self._runs_left
        return {0: frozenset()} if has_budget and not self.is_found else {}

    def add(self, round: Round, report: Report) -> None:
        self.is_found |= bool(report.failures)
        self._inputs_left -= 1  # Even a round that gave no input.

    def needs(self, round: Round) -> bool:
        return True

    def test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        assert isinstance(made, Generated)
        self._state.check_budget()
        self._inputs_left -= 1
        if (len(made.text.split()), len(made.text)) < self._bound:
            self._tried.add(hash(made.text))
            if self._state.improves(made.text):
                self._state.recipe = made.recipe
                report.failures[0] = Failure(self._state.best, made.recipe)
        return ()
