"""A failure, ready to be shown or stored."""

import re
from dataclasses import dataclass, replace

from harness.judging.crashes import Crash
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import Verdict
from harness.problems.explanations import Explanation

_SANITIZER_REPORT = re.compile(r"(?m)^(?:={20}|AddressSanitizer:|\S+: runtime error: )")
_KEPT_CHARACTERS, _CUT = 256 * 1024, "\n[cut short]\n"


@dataclass(frozen=True)
class Guess:
    """A smaller failure on an input that nothing has validated."""

    input: str
    expected: str
    output: str


@dataclass(frozen=True)
class Counterexample:
    verdict: Verdict
    input: str
    expected: str
    output: str
    stderr: str
    """The end of the solution's standard error."""
    explanation: Explanation
    hint: str | None = None
    diagnosis: Diagnosis | None = None
    method: str | None = None
    """A phrase on how the input was shrunk, or on how small it is known to be."""
    flaky: bool = False
    """True if the same input has also been seen to pass, or to fail in another way."""
    guess: Guess | None = None
    transcript: str | None = None
    student_message: str | None = None
    """The message that students see in place of the explanation's notes, if those are not for them.
    """
    assumes: tuple[str, ...] = ()
    """The sentences that the input must also meet, and that nothing has checked."""
    crash: Crash | None = None
    test: str = ""
    """The name of the test that failed, from which this input may have been shrunk."""
    self_check: str = ""
    """The name of the self-check that has shown the failure, if it took one."""
    warnings: tuple[str, ...] = ()
    """The compiler's warnings that often name a cause, such as an unset variable."""

    @property
    def has_whole_input(self) -> bool:
        return not self.input.endswith(_CUT)

    @property
    def own_stderr(self) -> str:
        """Standard error without a sanitizer's report, of which the diagnosis is the summary."""
        return _SANITIZER_REPORT.split(self.stderr)[0] if self.diagnosis else self.stderr

    def clipped(self) -> "Counterexample":
        """A copy with huge texts cut short, so that a class's saved results stay small."""
        given, expected, output = (
            text if len(text) <= _KEPT_CHARACTERS else text[:_KEPT_CHARACTERS] + _CUT
            for text in (self.input, self.expected, self.output)
        )
        return replace(self, input=given, expected=expected, output=output)
