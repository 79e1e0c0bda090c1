"""What a command asks of a loader."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.execution.run.programs import BuildOptions

Part = Literal[
    "tests",
    "reference",
    "validator",
    "generator",
    "checker",
    "interactor",
    "solutions",
    "statement",
]


@dataclass(frozen=True)
class Needs:
    """A loader leaves out the other parts, so a fault in one of those stops nothing."""

    required: tuple[Part, ...]
    optional: tuple[Part, ...] = ()
    solution: Path | None = None
    """The program under test, which is never taken for a part."""
    build_options: BuildOptions = BuildOptions()
    is_grading: bool = False
    """Whether scores are at stake, so that no file may become the checker by its name."""
    samples: Path | None = None
    """A folder whose tests for the solution are wanted, in place of a whole test set."""
    language: str | None = None
    """The one that the user chose for the solutions."""
    given: tuple[Part, ...] = ()
    """The parts that options supply, which need not be looked for."""

    def __contains__(self, part: Part) -> bool:
        wanted = "checker" if part == "interactor" else part  # Whoever judges needs both.
        return wanted in (*self.required, *self.optional) and part not in self.given

    def to_generate_tests(self) -> "Needs":
        return replace(self, required=(*self.required, "generator", "reference", "validator"))
