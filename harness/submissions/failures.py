"""The kinds of failure of one program, each with what may be shown of it to whom."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from harness.judging.crashes import Crash
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Verdict, WrongCall
from harness.problems.counterexamples import Counterexample


class Shown(StrEnum):
    """The tests whose contents a reader may see, from the fewest to all."""

    SAMPLES = "samples"
    ALL_BUT_SECRET = "all-but-secret"
    ALL = "all"

    @classmethod
    def needed_for(cls, case: TestCase) -> "Shown":
        """The narrowest choice that shows a test."""
        if case.is_secret:
            return cls.ALL
        return cls.SAMPLES if case.is_sample else cls.ALL_BUT_SECRET

    def covers(self, other: "Shown") -> bool:
        order = list(Shown)
        return order.index(self) >= order.index(other)

    def includes(self, case: TestCase) -> bool:
        return self.covers(Shown.needed_for(case))


@dataclass(frozen=True)
class FailedTest:
    name: str
    group: str
    shown_from: Shown
    """The narrowest choice that shows this test's contents."""
    hint: str = ""
    """The teacher's message for a student who fails this test."""
    wrong_calls: tuple[WrongCall, ...] = ()


@dataclass(frozen=True)
class Failure:
    """One way in which a program fails: a verdict or, for a crash, its kind and line.

    Only `examples` and the tests' `wrong_calls` hold anything of a test's contents.
    """

    verdict: Verdict
    tests: tuple[FailedTest, ...] = ()
    crash: Crash | None = None
    limit: str | None = None
    """A sentence that states the limit which the program passes."""
    hint: str | None = None
    """A hint of fixed wording."""
    examples: dict[Shown, Counterexample] = field(default_factory=dict)
    """Counterexamples, each under the narrowest choice that shows all that it was made from."""

    @property
    def example(self) -> Counterexample | None:
        """The counterexample for a reader who may see the most tests, or None."""
        return next((self.examples[e] for e in reversed(Shown) if e in self.examples), None)

    @property
    def summary(self) -> str | None:
        """A sentence on the crash or the limit, which holds nothing of a test."""
        return f"It crashed: {self.crash}." if self.crash else self.limit

    @property
    def teachers_hints(self) -> list[str]:
        return list(dict.fromkeys(test.hint for test in self.tests if test.hint))

    @property
    def wrong_calls(self) -> list[WrongCall]:
        """Each wrong call that the counterexample does not already show."""
        calls = dict.fromkeys(call for test in self.tests for call in test.wrong_calls)
        shown = self.example.explanation.wrong_calls if self.example else ()
        return [call for call in calls if call not in shown]

    def has_a_hidden_test(self, shown: Shown) -> bool:
        return not all(shown.covers(test.shown_from) for test in self.tests)

    def within(self, shown: Shown) -> "Failure":
        """This failure without anything that comes from a test which is not shown."""
        tests = tuple(
            test if shown.covers(test.shown_from) else replace(test, wrong_calls=())
            for test in self.tests
        )
        examples = {each: self.examples[each] for each in self.examples if shown.covers(each)}
        return replace(self, tests=tests, examples=examples)
