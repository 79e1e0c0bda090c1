"""The settings of an assignment as courses set it: drivers, prompts, data files and libraries."""

from dataclasses import replace
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.drivers import SOLUTION, Drivers
from harness.execution.compile.files import is_header
from harness.execution.compile.sources import Source, own_source
from harness.judging.calls import CallsRunner
from harness.judging.runners import BatchRunner
from harness.problems.parts.judging import Judging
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


def with_assignment(
    judging: Judging, settings: Settings, data_files: tuple[tuple[str, bytes], ...]
) -> Judging:
    """The judging with the settings of an assignment applied, such as --calls and --file."""
    runner = judging.runner
    if settings.calls and isinstance(runner, BatchRunner):
        runner = CallsRunner(**vars(runner))
    rules = replace(
        judging.submission_rules,
        allows_packages=bool(settings.site_packages) or judging.submission_rules.allows_packages,
        file_name=settings.submission_file,
    )
    if settings.file or settings.ignore_exit_status:
        if not isinstance(runner, BatchRunner) or settings.interactor:
            raise UnusableError(
                "--file and --ignore-exit-status are not for an interactive problem"
            )
        ignores = bool(settings.ignore_exit_status)
        runner = replace(runner, data_files=data_files, ignores_exit_status=ignores)
    return replace(judging, runner=runner, submission_rules=rules)
