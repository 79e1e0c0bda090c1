"""Testing solutions on one input: validate and answer it once, run each, and confirm a failure."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.errors import JudgeError
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run import clock
from harness.inputs.parts import Batch, Generated, whole
from harness.inputs.reference_budget import ReferenceBudget
from harness.inputs.requests import SourceHints, Strategy
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.judging.tools import OutsideLimitError, ToolError, TooSlowError
from harness.judging.verdicts import TestResult, Verdict
from harness.problems.problem import Problem
from harness.search import signals
from harness.search.packing import Packer
from harness.search.rounds import Failure, Report, Round, is_passed_over
from harness.search.self_checking import SelfChecking
from harness.search.signals import Feature

_LAUNCH_EVERY, _MOST_REMEMBERED = 500, 2**14
_MOST_PARENT_BYTES, _LARGE_BYTES, _BYTES_FOR_ANY_REFERENCE = 4000, 50_000, 200
_ROUNDS_PER_HASH_SEED, _REPEATS_BEFORE_LAUNCHING = 12, 60
_RETRY_SECONDS, _MOST_RETRIES = 1.5, 1000
_TIME_FACTOR_ONCE_TOO_SLOW = 0.25
_LARGE_NUMBER = re.compile(rb"\d\d\d")


class SolutionTester:
    """The tester that judges solutions by the reference, first in fork servers for speed.

    A failure counts only if it recurs in a new process. A fault of the reference or the checker
    ends the search, unless `forgives_tools` is set.
    """

    def __init__(
        self,
        problem: Problem,
        judges: Mapping[int, Judge],
        executor: Executor,
        hints: SourceHints,
        seed: int,
        deadline: float,
        forgives_tools: bool,
    ) -> None:
        self._forgives_tools, self._deadline = forgives_tools, deadline
        self._problem, self._judges, self._executor = problem, judges, executor
        self._seed = seed
        self._budget = ReferenceBudget(problem.answered)
        self._packers = {
            n: Packer(each, problem.inputs.max_units, deadline) for n, each in judges.items()
        }
        self._words = hints.printed
        self._varies_hash_seed = any(each.program.depends_on_hash_seed for each in judges.values())
        self._features: dict[int, tuple[Feature, ...]] = {}
        """The features of each input that has been tested, by the input's hash."""
        self._only_screened: set[int] = set()
        self._repeats_in_a_row = self._longest_run = 0
        self._unsteady: set[int] = set()
        """The solutions that behave in one way in a fork server, and in another in a new process.
        """
        self._self_checking = {
            target: SelfChecking(judge, problem.jury.has_answers)
            for target, judge in judges.items()
            if judge.self_checks
        }

    def expect(self, inputs: Sequence[Generated], round: Round) -> None:
        problem, hash_seed = self._problem, self._hash_seed(round)
        new = {e.text: e for e in inputs if _key_of(e, hash_seed) not in self._features}
        if (
            not (new and problem.jury.reference)
            or problem.judging.is_interactive
            or problem.inputs.max_units > 1
        ):
            return
        if not problem.jury.reference_limit or all(each.is_within_limit for each in new.values()):
            problem.jury.reference.answer_ahead(list(new), self._executor)
        for target in round.targets.keys() - self._unsteady:
            self._judges[target].run_ahead(list(new), self._executor)

    def test(self, made: Generated | Batch, round: Round, report: Report) -> tuple[Feature, ...]:
        if not isinstance(made, Generated):
            self._test_batch(made, round, report)
            return ()
        key = _key_of(made, self._hash_seed(round))
        # An interactor may draw a secret of its own, so that the same input is a new game.
        if key in self._features and not self._problem.judging.is_interactive:
            self._test_again(key, made, round, report)
            return self._features[key]
        self._repeats_in_a_row = 0
        if self._problem.inputs.max_units > 1:
            # A user's generator may print more than a file may hold.
            self._test_batch(self._problem.answered(made, None, self._executor), round, report)
            self._features[key] = ()
            return ()
        # A share of all inputs gets launches anyway.
        executor = self._executor if zlib.crc32(made.text) % _LAUNCH_EVERY else LAUNCHES
        case = self._test_new(made, executor, round, report)
        is_parent = case and case.answer and len(made.text) <= _MOST_PARENT_BYTES
        features = tuple(signals.answer_features(case, self._words)) if case and is_parent else ()
        if len(self._features) >= _MOST_REMEMBERED:
            self._features, self._only_screened = {}, set()
        self._features[key] = features
        if case and executor.screens and len(made.text) < _LARGE_BYTES:
            self._only_screened.add(key)
        return features

    def test_with_full_time(self, made: Generated, round: Round, report: Report) -> None:
        """Test an input with the whole time limit for the reference. Raises TooSlowError after
        that.
        """
        try:
            batch = self._problem.answered(made, self._problem.reference_seconds)
        except TooSlowError:
            raise
        except ToolError:  # A brute force may crash on what it was never meant for.
            return
        self._judge_all(made, whole(batch), LAUNCHES, round, report)

    def _hash_seed(self, round: Round) -> int:
        """The PYTHONHASHSEED for a round. It varies, as on a judge, if a solution may use a set."""
        if not self._varies_hash_seed:
            return 0
        return zlib.crc32(b"%d %d" % (self._seed, round.index // _ROUNDS_PER_HASH_SEED))

    @clock.no_deadline()  # A packer watches the time itself.
    def _test_batch(self, batch: Batch, round: Round, report: Report) -> None:
        checked = []
        for target in round.targets.keys() - report.failures.keys():
            checked.append(self._packers[target].run(batch, self._hash_seed(round), target, report))
        report.counts.checked += max(checked)
        report.counts.compared += 1
        report.counts.printed += 1

    def _test_again(self, key: int, made: Generated, round: Round, report: Report) -> None:
        """Count an input that was tested before.

        Once new inputs are rare, run it in a new process.
        """
        report.counts.repeats += 1
        self._repeats_in_a_row += 1
        has_time = self._repeats_in_a_row > _REPEATS_BEFORE_LAUNCHING or not self._executor.screens
        if has_time and key in self._only_screened:
            self._only_screened.remove(key)
            again = Report(failures=report.failures)
            self._test_new(made, LAUNCHES, round, again)
            report.counts.checked += again.counts.checked if report.failures else 0

    def _test_new(
        self, made: Generated, executor: Executor, round: Round, report: Report
    ) -> TestCase | None:
        """Answer a new input and judge every target on it. Return None if it was not run.

        The test case that is returned has a solution's output for its answer, if nothing else can.
        """
        if not (case := self._answered(made, executor, round, report)):
            return None
        is_large = len(made.text) >= _LARGE_BYTES  # Time and memory may then decide.
        output = self._judge_all(made, case, LAUNCHES if is_large else executor, round, report)
        return case if self._problem.jury.has_answers else replace(case, answer=output)

    def _answered(
        self, made: Generated, executor: Executor, round: Round, report: Report
    ) -> TestCase | None:
        """The test case for an input, or None. A large one that has no answer still shows time and
        crashes.
        """
        try:
            batch = self._budget.answered(made, executor)
        except OutsideLimitError as outside:
            return TestCase(outside.input, b"", has_answer=False)
        except clock.OutOfTime:
            if not made.is_largest:
                raise
            report.counts.too_slow += 1
        except ToolError:
            is_past = self._is_past_the_reference(made, round)
            if self._problem.inputs.assumptions:
                # The input may well be invalid, so nothing runs on it.
                report.counts.crashed += is_past
                return None
            if not is_past:
                if executor.screens:  # A fault counts only in a launch.
                    return self._answered(made, LAUNCHES, round, report)
                if not self._forgives_tools:
                    raise
                report.crashes_the_reference = made.text
                return None
            report.counts.crashed += 1
        else:
            if batch:
                return whole(batch)
            report.counts.too_slow += 1
            report.postponed.append(made)
        is_longest = self._problem.inputs.space and len(made.text) > self._longest_run
        if not (made.is_largest or is_longest):
            return None
        return TestCase(self._problem.inputs.validated(made, executor), b"", has_answer=False)

    def _is_past_the_reference(self, made: Generated, round: Round) -> bool:
        """True for a valid input that may be larger than a brute force was written for."""
        if not made.is_valid or round.strategy in (
            Strategy.SMALL,
            Strategy.VARIED,
            Strategy.PACKED,
        ):
            return False
        # A count may be large in few bytes, as 10^9 is.
        has_large_numbers = made.is_largest and _LARGE_NUMBER.search(made.text) is not None
        return has_large_numbers or len(made.text) > _BYTES_FOR_ANY_REFERENCE

    def _judge_all(
        self, made: Generated, case: TestCase, executor: Executor, round: Round, report: Report
    ) -> bytes:
        """Judge every target on a test case, and return the last one's output."""
        if hash_seed := self._hash_seed(round):
            case = replace(case, hash_seed=hash_seed)
        is_judged, output = False, b""
        for target, passed_over in round.targets.items():
            if target in report.failures:
                continue
            if is_judged and clock.now() > self._deadline:
                return output
            try:
                result = self._result(target, case, executor, passed_over, report)
            except ToolError:  # A checker may break down on one solution's output.
                if not self._forgives_tools:
                    raise
                continue
            if result.failed and not is_passed_over(result, passed_over):
                report.failures[target] = Failure(result, made.recipe)
            elif not result.failed and target in self._self_checking:
                proof = self._self_checking[target].failure(made, result, executor, round, report)
                if proof and self._problem.jury.has_answers:  # A wrong answer would say more.
                    report.proofs.append(Failure(proof, made.recipe))
                elif proof:
                    report.failures[target] = Failure(proof, made.recipe)
            is_judged, output = is_judged or bool(result.compared), result.run.stdout
        if is_judged:
            self._count(made, case, report)
        return output

    def _result(
        self,
        target: int,
        case: TestCase,
        executor: Executor,
        passed_over: frozenset[Verdict],
        report: Report,
    ) -> TestResult:
        """Judge one solution on a test case. A failure that would count is repeated in a new
        process.
        """
        judge, executor = self._judges[target], LAUNCHES if target in self._unsteady else executor
        factor = _TIME_FACTOR_ONCE_TOO_SLOW if Verdict.TLE in passed_over else 1
        try:
            first = judge.once(case, factor, executor)
        except JudgeError:
            if not executor.screens:
                raise
            return self._decided(judge, case)
        if is_passed_over(first, passed_over) or not (
            first.failed or judge.is_near_the_limit(first)
        ):
            return first
        return self._confirmed(target, first, report)

    @clock.no_deadline()  # A failure that was seen is never dropped.
    def _confirmed(self, target: int, first: TestResult, report: Report) -> TestResult:
        """The final result of a run that failed, or that came near the time limit."""
        judge = self._judges[target]
        if not first.run.is_screened and (first.crashed or not first.failed):
            with clock.stopped():  # A time-out must leave time for the search.
                return judge.confirmed(first)
        result = self._decided(judge, first.case)
        # The screen counts the waits of a busy machine, so its time-out need not recur.
        if result.failed or not first.failed or first.verdict is Verdict.TLE:
            return result
        if first.run.is_screened:
            result = recurrence(judge, result.case, report, _RETRY_SECONDS / len(self._judges))
            if not result.failed:
                self._unsteady.add(target)
            if self._unsteady == self._judges.keys():  # The reference's server may be the cause.
                self._executor = LAUNCHES
            return result
        if self._problem.judging.is_interactive:
            return first
        # A launch printed this output, but the answer or the checker may have been screened.
        return judge.runner.judged(result.case, first.run)

    def _decided(self, judge: Judge, case: TestCase) -> TestResult:
        """The final verdict on a test case, with the solution and the reference in new processes,
        and not in fork servers.
        """
        began = clock.now()
        if case.has_answer and self._executor.screens:
            case = replace(whole(self._problem.read("it", case.input)), hash_seed=case.hash_seed)
        result = judge.decide(case)
        if result.verdict is Verdict.TLE:
            clock.leave_out(clock.now() - began)
        return result

    def _count(self, made: Generated, case: TestCase, report: Report) -> None:
        problem, counts = self._problem, report.counts
        is_compared = case.has_answer or problem.judging.needs_no_answers
        if is_compared or not problem.jury.has_answers:
            counts.checked += case.count
            counts.test_cases += made.test_cases
            report.inputs.append(hash(case.input))
        report.add_sizes(problem.inputs.space, made, case.input, is_compared)
        self._longest_run = max(self._longest_run, len(made.text))
        if is_compared:
            counts.compared += 1
            counts.printed += bool(
                problem.judging.is_interactive or (case.answer and not case.answer.isspace())
            )
            report.largest_compared = max(report.largest_compared, made.text, key=len)


def _key_of(made: Generated, hash_seed: int) -> int:
    # The reference gets longer at the bounds, so an input that it skipped is new again there.
    return hash((made.text, hash_seed, made.is_largest))


def recurrence(
    judge: Judge, case: TestCase, report: Report, seconds: float = _RETRY_SECONDS
) -> TestResult:
    """Run a solution in new processes until a fork server's failure recurs. Return the
    last result.
    """
    until = clock.now() + seconds
    for _ in range(_MOST_RETRIES):
        if (result := judge.decide(case)).failed:
            return result
        if clock.now() > until:
            break
    report.counts.false_alarms += 1
    return result
