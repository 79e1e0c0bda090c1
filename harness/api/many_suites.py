"""Writing a suite for each of many problems, on this machine's cores or on a cluster.

A worker is sent a problem's files and sends back its tests, so it needs no shared disk. Each
suite's folder keeps its result, from which a run that was cut off goes on.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.api.problems import AnyPath, ChosenProblem
from harness.api.suites import SECONDS, SuiteMaker
from harness.api.workers import workers
from harness.archives import demand_inside
from harness.errors import JudgeError, UnusableError
from harness.execution.compile.languages import languages
from harness.execution.run.launchers import temporary_folder
from harness.execution.run.runs import write_files
from harness.files import MAX_INPUT_BYTES, MIB, read_file
from harness.folders import files_under
from harness.inputs.python_generators import close_hosts
from harness.judging.test_cases import TestGroup
from harness.options.of_a_problem import OF_ONE_PROBLEM, Values
from harness.options.settings_file import from_keywords
from harness.problems.loaders.judging import demand_certain_verdicts
from harness.problems.location import Location
from harness.problems.suite_folder import LIST_NAME, WrittenSuite, stored_result, write_suite
from harness.problems.test_files import DEFAULT_SEED
from harness.reports.json_output import plain
from harness.reports.records import SuiteResult, SuiteStatus
from harness.workflows.jury import DisagreementError
from harness.workflows.suite import SuiteOrder

TESTS_FOLDER = "tests"

_MOST_PROBLEM_BYTES, _SHOWN_BYTES = 512 * MIB, 200


def suite_each(
    folder: AnyPath,
    *,
    seed: int = DEFAULT_SEED,
    seconds: float = SECONDS,
    max_bytes: int | None = None,
    update: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    unconfined: bool = False,
    **options: object,
) -> Iterator[SuiteResult]:
    """Write a suite into tests/ of each subfolder, and yield each problem's result as it ends.

    A problem that has its suite already is not done again, unless `update` is set. A problem that
    cannot get one has the reason in its result, and stops no other.
    """
    order = SuiteOrder(seed, seconds, max_bytes)
    job = ManySuites(order, from_keywords(options), unconfined)
    return job.results(Path(folder), update, jobs, scheduler)


class _Task(NamedTuple):
    name: str
    files: dict[str, bytes]


class _Done(NamedTuple):
    result: SuiteResult
    tests: TestGroup | None = None


@dataclass(frozen=True)
class ManySuites:
    """What every worker is told: how to make a suite, and the options for all the problems."""

    order: SuiteOrder
    typed: Values
    unconfined: bool

    def __post_init__(self) -> None:
        languages()
        if own := next((each for each in (*OF_ONE_PROBLEM, "file") if each in self.typed), None):
            raise UnusableError(f"--{own} is for one problem; put it in that one's folder")

    def results(
        self, top: Path, update: bool, jobs: int | None, scheduler: str | None
    ) -> Iterator[SuiteResult]:
        folders = problem_folders(top)
        settled: deque[SuiteResult] = deque()

        def tasks() -> Iterator[_Task]:
            for folder in folders:
                try:
                    if not update and (earlier := _earlier_result(folder)):
                        settled.append(earlier)
                    else:
                        yield _Task(folder.name, _files_of(folder))
                except (UnusableError, OSError) as error:
                    settled.append(_refused(folder.name, error))

        with workers(jobs, len(folders), scheduler)(self) as pool:
            for task, future in pool.results(ManySuites._make, tasks()):
                while settled:
                    yield settled.popleft()
                error = future.exception()  # Its worker may have died again and again.
                done = _Done(_refused(task.name, error)) if error else future.result()
                yield _written(top / task.name, done)
        yield from settled

    def _make(self, task: _Task) -> _Done:
        """Make one problem's suite, in a worker. No fault of the problem is raised."""
        with temporary_folder() as scratch:
            (folder := scratch / "problem").mkdir()
            write_files(folder, task.files)
            chosen = ChosenProblem(Location(folder), self.typed, self.unconfined, command="suite")
            maker = SuiteMaker(self.order, tries_solutions=True)
            try:
                loaded = chosen.load_for_submissions(maker.load)
                demand_certain_verdicts(loaded.judging)  # Nobody will read each problem's notes.
                tests, result = maker.made(chosen, loaded, None, 1)
            except Exception as error:
                done = _Done(_refused(task.name, error))
            else:
                done = _Done(replace(result, problem=task.name), tests)
            finally:
                close_hosts()

        def named(text: str) -> str:
            return text.replace(f"{folder}/", "").replace(str(folder), task.name)

        result, notes = done.result, (*chosen.notes[1:], *done.result.notes)
        reason = result.reason and named(result.reason)
        return done._replace(result=replace(result, reason=reason, notes=tuple(map(named, notes))))


def problem_folders(top: Path) -> list[Path]:
    folders = sorted(each for each in top.iterdir() if each.is_dir() and each.name[0] != ".")
    if not folders:
        raise UnusableError(f"{top} holds no folders, and each problem needs one of its own")
    return folders


def _files_of(folder: Path) -> dict[str, bytes]:
    """The files of a problem, without the tests that an earlier run has written."""
    tests = folder / TESTS_FOLDER
    written = WrittenSuite(tests).own_files if tests.is_dir() else set()

    def is_wanted(path: Path) -> bool:
        return not path.name.startswith(".") and path not in written

    files, size = {}, 0
    for path in files_under(folder, is_wanted):
        demand_inside(path, folder)
        files[path.relative_to(folder).as_posix()] = data = read_file(path, MAX_INPUT_BYTES)
        if (size := size + len(data)) > _MOST_PROBLEM_BYTES:
            raise UnusableError(f"it holds more than {_MOST_PROBLEM_BYTES // MIB} MiB")
    return files


def _earlier_result(folder: Path) -> SuiteResult | None:
    import cattrs  # Slow to import.

    stored = stored_result(folder / TESTS_FOLDER)
    try:
        return (
            replace(cattrs.structure(stored, SuiteResult), problem=folder.name) if stored else None
        )
    except (ValueError, TypeError, KeyError, ExceptionGroup) as error:
        raise UnusableError(f"{TESTS_FOLDER}/{LIST_NAME} is damaged; give --update") from error


def _written(folder: Path, done: _Done) -> SuiteResult:
    """Write a problem's tests beside any of the user's own, and return its result."""
    tests = folder / TESTS_FOLDER
    try:
        if done.tests and tests.is_dir():
            demand_inside(tests, folder)
            WrittenSuite(tests).replace_with(done.tests, plain(done.result))
        elif done.tests:
            write_suite(tests, done.tests, plain(done.result))
    except (UnusableError, OSError) as error:
        return _refused(folder.name, error)
    return done.result


def _refused(name: str, error: BaseException) -> SuiteResult:
    if isinstance(error, DisagreementError):
        found = error.disagreement
        shown = {each: text[:_SHOWN_BYTES] for each, text in found.outputs.items()}
        given = found.input[:_SHOWN_BYTES].decode(errors="backslashreplace")
        outputs = "; ".join(f"{each} gives {text!r}" for each, text in shown.items())
        return SuiteResult(name, SuiteStatus.DISAGREEMENT, f"On the input {given!r}, {outputs}.")
    if isinstance(error, UnusableError | OSError):
        return SuiteResult(name, SuiteStatus.UNUSABLE, str(error))
    kind = "" if isinstance(error, JudgeError) else f"{type(error).__name__}: "
    return SuiteResult(name, SuiteStatus.ERROR, f"{kind}{error}")
