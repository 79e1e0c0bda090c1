"""The objective of a search for inputs whose answers differ as much as they can."""

from contextlib import suppress
from random import Random

from harness.execution.executors import Executor
from harness.execution.run import clock
from harness.inputs.parts import Batch, Generated, whole
from harness.inputs.reference_budget import ReferenceBudget
from harness.inputs.requests import Strategy
from harness.judging.test_cases import TestCase
from harness.judging.tools import ToolError
from harness.problems.problem import Problem
from harness.search import signals
from harness.search.corpus import Corpus
from harness.search.hints import hints_from
from harness.search.loop import Search
from harness.search.rounds import Report, Round, Targets
from harness.search.schedule import Share
from harness.search.setup import seeds_of
from harness.search.signals import Feature
from harness.search.worker import Tester, Worker

_ROUNDS, _MOST_BYTES = 80, 4000


def cases_with_varied_answers(
    problem: Problem, seed: int, seconds: float, executor: Executor
) -> list[TestCase]:
    """Search for small inputs with many kinds of answer. A few of each kind come first, however
    rare.
    """
    assert problem.inputs.generator and problem.jury.reference
    hints = hints_from((), problem.jury.reference.sources)
    objective = _VariedAnswers(problem, hints.printed, executor)
    worker = Worker(
        problem.inputs.generator, objective, seed, clock.now() + seconds, executor, hints
    )
    Search(worker, objective, corpus := Corpus(seeds_of(problem, seed, executor))).run()
    telling = [made.text for made in corpus.inputs() if made.text in objective.cases]
    Random(seed).shuffle(telling)
    return [objective.cases[text] for text in dict.fromkeys([*telling, *objective.cases])]


class _VariedAnswers(Tester):
    """The objective and the tester of a search for varied answers. Only the reference runs."""

    def __init__(self, problem: Problem, words: frozenset[bytes], executor: Executor) -> None:
        self.shares = {each: Share(1) for each in (Strategy.SMALL, Strategy.MEDIUM)}
        self.shares |= {Strategy.VARIED: Share(2), Strategy.MUTATED: Share(3)}
        self._budget, self._words = ReferenceBudget(problem.answered), words
        self._executor, self._rounds_left = executor, _ROUNDS
        self.cases: dict[bytes, TestCase] = {}

    def targets(self) -> Targets:
        return {0: frozenset()} if self._rounds_left > 0 else {}

    def add(self, round: Round, report: Report) -> None:
        self._rounds_left -= 1

    def needs(self, round: Round) -> bool:
        return True

    def test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        if not isinstance(made, Generated) or len(made.text) > _MOST_BYTES:
            return ()
        if made.text not in self.cases:
            with suppress(ToolError):
                if batch := self._budget.answered(made, self._executor):
                    self.cases[made.text] = whole(batch)
        case = self.cases.get(made.text)
        return tuple(signals.answer_features(case, self._words)) if case else ()
