"""The built-in checker for a problem that has several right answers and no checker of its own."""

from dataclasses import dataclass, replace

from harness.judging.comparison import Comparison, quoted
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import CheckResult

_PLAIN_REFUSALS = (b"no", b"impossible")
_BOTH_MAY_BE_RIGHT = "Several answers may be right, and so both outputs. A checker would decide."


@dataclass(frozen=True)
class SeveralAnswers:
    """A checker that calls differing outputs undecided, unless only one says that no
    answer exists.
    """

    comparison: Comparison
    refusal: str = ""
    """The text that the statement says to print where no answer exists."""

    def __call__(self, case: TestCase, output: bytes, executor: object = None) -> CheckResult:
        # Spacing never makes a difference certain here, so there is no need to ask about it.
        result = self.comparison(replace(case, is_answered_by_reference=False), output)
        if result.accepted:
            return result
        if word := self._disputed_refusal(case.answer, output):
            message = f"One output says {quoted(word)} where the other gives an answer."
            is_certain = word != b"-1" or self.refusal == "-1"  # Elsewhere -1 may be an answer.
            return replace(
                result, message=message, is_undecided=not is_certain, disputes_existence=True
            )
        return replace(result, message=f"{result.message} {_BOTH_MAY_BE_RIGHT}", is_undecided=True)

    def _disputed_refusal(self, answer: bytes, output: bytes) -> bytes | None:
        expected, got = _lines(answer), _lines(output)
        if word := self.refusal.lower().encode():
            return word if expected.count(word) != got.count(word) else None
        words = (*_PLAIN_REFUSALS, b"-1")
        return next((each for each in words if (expected == [each]) != (got == [each])), None)


def _lines(text: bytes) -> list[bytes]:
    return [b" ".join(line.split()) for line in text.lower().splitlines() if line.strip()]
