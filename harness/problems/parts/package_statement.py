"""The part of a problem that only an exported package needs."""

from dataclasses import dataclass

from harness.execution.compile.sources import Source


@dataclass(frozen=True)
class PackageStatement:
    """What an exported package says about the problem."""

    title: str
    latex: str
    origin: str | None = None
    answer_validator: Source | None = None
    is_pass_fail: bool = False
    """True if the contest's problem gives no points, whatever weights a class is graded by."""
