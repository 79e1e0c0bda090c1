"""A plain folder, whose files are found by their names."""

from dataclasses import replace
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.languages import language_of
from harness.execution.compile.sources import own_source, recognise
from harness.inputs.generator import ProgramGenerator
from harness.inputs.programs import ProgramReference, ProgramValidator
from harness.judging.checkers import ProgramChecker
from harness.judging.comparison import Comparison
from harness.judging.dialogues import DialogueRunner
from harness.judging.probes import UnprobedChecker
from harness.judging.runners import BatchRunner
from harness.judging.tools import Tool
from harness.problems.loaders.needs import Needs, Part
from harness.problems.problem import Problem
from harness.problems.solutions import solutions_in

NAMES: dict[Part, tuple[str, ...]] = {
    "generator": ("gen", "generator"),
    "reference": ("brute", "naive", "slow", "reference"),
    "validator": ("validator",),
    "checker": ("checker", "check"),
    "interactor": ("interactor",),
}


def load_folder(folder: Path, needs: Needs) -> Problem:
    """All but its tests, whose missing answers may depend on the options."""
    tools: dict[Part, Tool] = {}
    notes = []
    for part in filter(needs.__contains__, NAMES):
        paths = candidates(folder, part, needs.solution)
        names = " and ".join(path.name for path in paths)
        if paths and needs.is_grading and part in ("checker", "interactor"):
            notes.append(f"Passed over {names}: grade takes one only from --{part}.")
        elif len(paths) > 1:
            unclear = f"{folder}: {names} could each be the {part}; name one with --{part}"
            if part in needs.required or not needs.is_grading:
                raise UnusableError(unclear)
            notes.append(f"{unclear} to have counterexamples shrunk.")
        elif paths:
            tools[part] = Tool(part, own_source(paths[0]), needs.build_options)
    wants_one = "reference" in needs and "reference" in needs.required and "reference" not in tools
    is_wanted = wants_one or "solutions" in needs
    solutions, skipped = solutions_in(folder / "submissions") if is_wanted else ((), ())
    problem = Problem(solutions=solutions, skipped=skipped)
    if wants_one and (source := problem.model_solution(needs.build_options)):
        tools["reference"] = Tool("reference", source, needs.build_options)
    if checker := tools.get("checker"):
        problem = replace(problem, runner=BatchRunner(UnprobedChecker(checker, None, Comparison())))
    problem = with_tools(problem, tools)
    found = [f"Found {', '.join(map(str, tools.values()))}."] if tools else []
    return problem.with_notes(*found, *notes)


def with_tools(
    problem: Problem, tools: dict[Part, Tool], arguments: tuple[str, ...] = ()
) -> Problem:
    problem = replace(problem, tools=(*problem.tools, *tools.values()))
    if tool := tools.get("generator"):
        problem = replace(problem, generator=ProgramGenerator(tool, arguments))
    if tool := tools.get("reference"):
        problem = replace(problem, reference=ProgramReference(tool))
    if tool := tools.get("validator"):
        problem = replace(problem, validator=ProgramValidator((tool,)))
    if tool := tools.get("interactor"):
        checker = getattr(problem.runner, "checker", None)
        own = checker if isinstance(checker, UnprobedChecker) else None
        runner = DialogueRunner(ProgramChecker(tool, "icpc"), checker=own, is_trusted=False)
        problem = replace(problem, runner=runner)
    return problem


def candidates(folder: Path, part: Part, solution: Path | None) -> list[Path]:
    """The programs with one of the part's names. A source wins over its compiled binary."""
    named = [path for path in sorted(folder.iterdir()) if path.stem.lower() in NAMES[part]]
    sources = [path for path in named if language_of(path.name) and path.is_file()]
    stems = {path.stem.lower() for path in sources}
    others = [path for path in named if path.stem.lower() not in stems and _is_executable(path)]
    return [p for p in sources + others if not solution or p.resolve() != solution.resolve()]


def _is_executable(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() == ".o":
        return False
    with path.open("rb") as file:
        return recognise(path.name, file.read(200)) is not None
