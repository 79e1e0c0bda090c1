"""The parts of the loop, each in this process."""

from collections import Counter
from random import Random

from harness.execution.run.runs import Run
from harness.inputs.parts import Generated
from harness.inputs.requests import Strategy
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import TestResult, Verdict
from harness.search.corpus import Corpus
from harness.search.failures import FirstFailures
from harness.search.hints import hints_from
from harness.search.rounds import Failure, Report, Round
from harness.search.schedule import Schedule, Share
from harness.search.signals import answer_features
from harness.search.tally import Tally
from harness.shrinking.state import Recipe
from tests.support.programs import source


def reported(objective, index, strategy, verdict):
    round = Round(index, strategy, 0, {0: frozenset()})
    result = TestResult(verdict, TestCase(b"%d000" % index, b""), Run.printing(b""), None)
    objective.add(round, Report(failures={0: Failure(result)}))


def test_a_failure_in_an_earlier_round_wins_though_it_is_reported_later():
    objective = FirstFailures([0])
    for index in 5, 3, 4:
        reported(objective, index, Strategy.VARIED, Verdict.WA)
    assert objective.failures[0].result.case.input == b"3000"
    assert objective.targets() == {}


def test_a_time_out_is_set_aside_unless_it_is_on_a_small_input():
    objective = FirstFailures([0], weak=[Verdict.TLE])
    reported(objective, 1, Strategy.LARGEST, Verdict.TLE)
    assert objective.targets() == {0: {Verdict.TLE}}
    reported(objective, 2, Strategy.SMALL, Verdict.TLE)
    assert objective.targets() == {}


def test_shorter_numbers_do_not_crowd_out_a_postponed_input_at_the_bounds():
    tally, round = Tally(), Round(0, Strategy.LARGEST, 0, {})
    for n in range(10**9, 10**9 - 50, -1):
        tally.add(round, Report(postponed=[Generated(b"%d\n" % n, Recipe(1), is_largest=True)]))
    assert tally.postponed[0].text == b"1000000000\n"


def test_a_heavy_strategy_is_held_to_its_share_of_the_time():
    costs, spent = {Strategy.SMALL: 0.01, Strategy.LARGEST: 1.0}, Counter()
    schedule = Schedule(
        {Strategy.SMALL: Share(1), Strategy.LARGEST: Share(1, 0.25)}, [Strategy.LARGEST]
    )
    while spent.total() < 100:
        schedule.begin(strategy := schedule.next_strategy(()))
        schedule.charge(strategy, costs[strategy])
        spent[strategy] += costs[strategy]
    assert 24 <= spent[Strategy.LARGEST] <= 27


def test_a_rare_answer_is_a_likelier_parent_than_a_common_one():
    corpus, rng = Corpus(), Random(1)
    for number, answer in enumerate([b"Yes"] + [b"No"] * 1000):
        case = TestCase(b"%04d" % number, answer)
        for feature in answer_features(case, frozenset({b"Yes", b"No"})):
            corpus.add(feature, Generated(case.input, Recipe(1)))
    assert sum(corpus.parent(rng).made.text == b"0000" for _ in range(100)) > 90
    assert len(corpus.inputs()) == 3


def test_hints_come_from_literals_powers_and_containers():
    text = 'seen = set()\nx = 998_244_353 + 2 * 10**5 + (1 << 31) + 1e9\nprint("Yes", a2b)'
    hints = hints_from([source("sol.py", text)], [source("brute.py", "d = dict(); k = 77")])
    assert {998244353, 200000, 2**31, 10**9, 77} <= set(hints.numbers)
    assert (hints.words, hints.hash_tables) == (("Yes",), ("set",))
