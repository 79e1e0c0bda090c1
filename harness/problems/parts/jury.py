"""The part of a problem that holds the jury's programs: the reference and the known solutions."""

from dataclasses import dataclass
from typing import NamedTuple

from harness.inputs.parts import InputSpace, Reference
from harness.inputs.references import NoReference, ProgramReference
from harness.judging.tools import OutsideLimitError, Tool
from harness.problems.solutions import KnownSolution, Skipped


class Margins(NamedTuple):
    """The factors by which a right solution must be below the time limit, and a slow one above."""

    below: float = 2
    above: float = 1.5


@dataclass(frozen=True)
class JuryPrograms:
    reference: Reference | None = None
    reference_limit: InputSpace | None = None
    """The inputs that the reference is given, if that is not all the valid ones."""
    solutions: tuple[KnownSolution, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    """The known solutions that cannot be run here."""
    margins: Margins = Margins()

    @property
    def has_answers(self) -> bool:
        """True if there is a reference that answers inputs."""
        return bool(self.reference) and not isinstance(self.reference, NoReference)

    @property
    def reference_tool(self) -> Tool | None:
        """The reference's program. None if there is no reference, or if it is the maze's."""
        return self.reference.tool if isinstance(self.reference, ProgramReference) else None

    def is_within_limit(self, text: bytes) -> bool:
        """True if --reference-limit lets the reference be given this input."""
        return not self.reference_limit or self.reference_limit.admits(text)

    def demand_within_limit(self, text: bytes) -> None:
        if not self.is_within_limit(text):
            raise OutsideLimitError("the input is outside --reference-limit", text)
