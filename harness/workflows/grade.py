"""A whole class: mark what has not been marked yet, and save each result as it comes."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache

from harness.execution.compile.entry_point import NothingToRunError
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.execution.workers.pool import Pool, Workers
from harness.judging.verdicts import Verdict
from harness.submissions.grades import Gradebook, Scoring, SubmissionResult
from harness.submissions.roster import Submission
from harness.submissions.saving import Saved
from harness.version import __version__
from harness.workflows.grader import Grader

Task = tuple[str, tuple[Source, ...]]
"""The key under which the result is saved, and the programs that may be the solution."""


def grade(
    submissions: Sequence[Submission],
    grader: Grader,
    workers: Workers,
    saved: Saved,
    scoring: Scoring,
    progress: Callable[[], None],
) -> Gradebook:
    keys: list[str] = []
    unsaved: dict[str, SubmissionResult] = {}
    waiting: dict[str, int] = {}  # Identical programs are marked once.
    remarks: dict[int, str | None] = {}
    reused = 0

    def is_saved(key: str) -> bool:
        if key not in saved:
            return False
        ran = len(saved.get(key).tests)
        return not grader.every_test or ran in (0, len(list(grader.exam.suite.tests())))

    def tasks(key_of: Callable[[Sequence[Source]], str]) -> Iterator[Task]:
        nonlocal reused
        for number, submission in enumerate(submissions):
            try:
                sources = submission.candidates()
            except NothingToRunError as reason:
                keys.append(f"nothing {number}")
                unsaved[keys[-1]] = SubmissionResult(None, None, str(reason))
                progress()
                continue
            remarks[number] = sources[0].remark
            keys.append(key := key_of(sources))
            if key in waiting:
                waiting[key] += 1
            elif key in unsaved or is_saved(key):
                reused += saved.is_from_earlier(key)
                progress()
            else:
                waiting[key] = 1
                yield key, sources

    with workers(grader) as pool:
        for (key, sources), future in pool.results(_grade, tasks(_key_maker(grader, pool))):
            result = _result(future, sources[0])
            if result.verdict is Verdict.JE:
                unsaved[key] = result  # To be tried again next time.
            else:
                saved.put(key, result)
            for _ in range(waiting.pop(key)):
                progress()

    def result_of(number: int) -> SubmissionResult:
        return unsaved.get(keys[number]) or saved.get(keys[number])

    students = [submission.student for submission in submissions]
    return Gradebook(students, result_of, remarks, grader.exam.suite, scoring, reused)


def _grade(grader: Grader, task: Task) -> SubmissionResult:
    return grader.grade(*task[1])


def _result(future: "Future[SubmissionResult]", source: Source) -> SubmissionResult:
    """A fault in grader one submission does not stop the rest."""
    if error := future.exception():
        return SubmissionResult(
            source.language.name, Verdict.JE, f"{type(error).__name__}: {error}"
        )
    return future.result()


def _key_maker(grader: Grader, pool: Pool) -> Callable[[Sequence[Source]], str]:
    """A key changes with whatever could change the result."""
    exam = grader.exam
    setting = (
        __version__,
        exam.identity,
        exam.suite.digest(),
        exam.problem.limits,
        grader.options,
    )

    @cache
    def toolchain(language: Language) -> str:
        [(_, future)] = pool.results(Grader.toolchain, [language])
        return future.result()

    def key_of(sources: Sequence[Source]) -> str:
        programs = [(each.path, each.digest(), toolchain(each.language)) for each in sources]
        facts = (setting, grader.shrink_seconds, programs)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    return key_of
