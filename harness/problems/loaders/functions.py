"""The parts that the functions in a folder's jury.py give a problem."""

from typing import TYPE_CHECKING

from harness.errors import AmbiguousError
from harness.problems.jury_file import FUNCTIONS, JuryFile
from harness.problems.location import Location
from harness.problems.part_names import is_a_stress_loop, programs_named
from harness.problems.settings import NamedProgram, Settings

if TYPE_CHECKING:
    from harness.spec.model import Spec


def gives(jury: JuryFile, part: str, location: Location, settings: Settings) -> bool:
    """True if a function in jury.py is this part of the problem.

    An option that is typed wins over a function. Any other program for the same part is refused.
    """
    if (function := FUNCTIONS.get(part)) not in jury.functions:
        return False
    named: NamedProgram | None = getattr(settings, part)
    if (part == "checker" and settings.has_comparison) or (named and named.was_typed):
        return False
    found = [each for each in programs_named(part, location.files) if not is_a_stress_loop(each)]
    if rivals := [named.path] if named else found:
        raise AmbiguousError(
            f"Both {function} in {jury.path.name} and {rivals[0].name} could be the {part}. "
            f"Remove one, or give --{part}."
        )
    return True


def program_for(jury: JuryFile, part: str, spec: "Spec") -> NamedProgram:
    """A program that reads its input by the spec, and calls the function for this part."""
    return NamedProgram(jury.path, was_found=True, function=jury.program(FUNCTIONS[part], spec))
