"""The parts that the functions in a folder's jury.py give a problem."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from harness.errors import AmbiguousError, UnusableError
from harness.problems.jury_file import PARTS, JuryFile
from harness.problems.loaders.needs import Needs
from harness.problems.location import Location
from harness.problems.part_names import is_a_stress_loop, programs_named
from harness.problems.settings import NamedProgram, Settings

if TYPE_CHECKING:
    from harness.spec.model import Spec
    from harness.statements.statement import Statement


def functions_in_use(location: Location, settings: Settings, needs: Needs) -> JuryFile | None:
    """The folder's jury.py, with the functions that this command uses, or None if there are none.

    An option that is typed wins over a function. Any other program for the same part is refused.
    """
    if not (jury := JuryFile.among(location.files)):
        return None
    is_overruled = {"reference": settings.no_reference, "checker": settings.has_comparison}
    used = {}
    for function, parameters in jury.functions.items():
        part = PARTS[function]
        named: NamedProgram | None = getattr(settings, part)
        if part not in needs or is_overruled.get(part) or (named and named.was_typed):
            continue
        found = [
            each for each in programs_named(part, location.files) if not is_a_stress_loop(each)
        ]
        if rivals := [named.path] if named else found:
            raise AmbiguousError(
                f"Both {function} in {jury.path.name} and {rivals[0].name} could be the {part}. "
                f"Remove one, or give --{part}."
            )
        used[function] = parameters
    return replace(jury, functions=used) if used else None


def notes_on_functions(location: Location, needs: Needs) -> list[str]:
    """A note on a jury.py that gives no part, as its owner may expect that it does."""
    jury = JuryFile.among(location.files) if "reference" in needs else None
    if not jury or jury.functions:
        return []
    return [
        f"Passed over {jury.path.name}. It must define solve, valid or check, and read no input "
        "itself: a function is given the values."
    ]


def with_functions(settings: Settings, jury: JuryFile, statement: "Statement | None") -> Settings:
    """The settings with a program for each function, which reads its input by the spec."""
    spec, parts = _spec_for(jury, settings, statement), dict[str, Any]()
    for function in jury.functions:
        program = jury.program(function, spec)
        parts[PARTS[function]] = NamedProgram(jury.path, was_found=True, function=program)
    if "checker" in parts:
        parts |= {"checker_style": "icpc", "checker_args": None}
    return replace(settings, **parts)


def _spec_for(jury: JuryFile, settings: Settings, statement: "Statement | None") -> "Spec":
    from harness.spec.validator import SpecValidator

    if settings.spec:
        return SpecValidator.load(settings.spec, None).spec
    if statement and statement.draft.text:
        return SpecValidator(statement.name, statement.draft.text).spec
    raise UnusableError(
        f"The functions in {jury.path} take the names in a spec, and the problem has none. Write "
        "an input.spec, or put the statement beside it."
    )
