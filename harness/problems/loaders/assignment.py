"""The settings of an assignment as courses set it: drivers, prompts, data files and libraries."""

from dataclasses import replace
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.drivers import SOLUTION, Drivers
from harness.execution.compile.files import is_header
from harness.execution.compile.sources import MAX_PROGRAM_BYTES, Source, own_source
from harness.files import read_file
from harness.inputs.references import ProgramReference
from harness.judging.calls import CallsRunner
from harness.judging.runners import BatchRunner
from harness.problems.problem import Problem
from harness.problems.settings import NamedProgram, Settings

_DIALECTS = ("python", "c", "java")


def drivers_of(settings: Settings) -> Drivers:
    sources = tuple(map(_driver, settings.driver or ()))
    names = [each.language.name for each in sources]
    if len(set(names)) < len(names):
        raise UnusableError("two of the drivers are in one language")
    if settings.calls and any(each.language.dialect != "python" for each in sources):
        raise UnusableError("--calls is for Python, and so takes only a driver in Python")
    return Drivers(sources, bool(settings.calls))


def _driver(program: NamedProgram) -> Source:
    """Read a driver with its headers or modules, but not a solution that lies beside it."""
    source = own_source(program.path)
    if source.language.dialect not in _DIALECTS:
        raise UnusableError(f"{program.path}: a driver is in Python, C, C++ or Java")
    others = (file for file in source.files if Path(file[0]).stem != SOLUTION or is_header(file[0]))
    return replace(source, files=tuple(dict([(source.entry, source.text), *others]).items()))


def with_assignment(problem: Problem, settings: Settings) -> Problem:
    """The problem with the settings of an assignment applied, such as --calls and --file."""
    if settings.calls and isinstance(problem.runner, BatchRunner):
        problem = replace(problem, runner=CallsRunner(**vars(problem.runner)))
    rules = replace(
        problem.submission_rules,
        allows_packages=bool(settings.site_packages) or problem.submission_rules.allows_packages,
        file_name=settings.submission_file,
    )
    problem = replace(problem, submission_rules=rules)
    if not (settings.file or settings.ignore_exit_status):
        return problem
    if not isinstance(problem.runner, BatchRunner) or settings.interactor:
        raise UnusableError("--file and --ignore-exit-status are not for an interactive problem")
    paths = settings.file or ()
    files = tuple({path.name: read_file(path, MAX_PROGRAM_BYTES) for path in paths}.items())
    if len(files) < len(paths):
        raise UnusableError("two of the data files have one name")
    runner = replace(
        problem.runner, data_files=files, ignores_exit_status=bool(settings.ignore_exit_status)
    )
    if isinstance(problem.reference, ProgramReference):
        problem = replace(problem, reference=replace(problem.reference, data_files=files))
    return replace(problem, runner=runner)
