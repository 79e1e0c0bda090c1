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
from harness.submissions.grades import Gradebook, Marks, Scoring
from harness.submissions.roster import Submission
from harness.submissions.saving import Saved
from harness.version import __version__
from harness.workflows.grader import Marking

Task = tuple[str, tuple[Source, ...]]
"""The key under which the marks are saved, and the programs that may be the solution."""


def grade(
    submissions: Sequence[Submission],
    marking: Marking,
    workers: Workers,
    saved: Saved,
    scoring: Scoring,
    progress: Callable[[], None],
) -> Gradebook:
    keys: list[str] = []
    unsaved: dict[str, Marks] = {}
    waiting: dict[str, int] = {}  # Identical programs are marked once.
    remarks: dict[int, str | None] = {}
    reused = 0

    def is_saved(key: str) -> bool:
        if key not in saved:
            return False
        ran = len(saved.get(key).tests)
        return not marking.every_test or ran in (0, len(list(marking.exam.suite.tests())))

    def tasks(key_of: Callable[[Sequence[Source]], str]) -> Iterator[Task]:
        nonlocal reused
        for number, submission in enumerate(submissions):
            try:
                sources = submission.candidates()
            except NothingToRunError as reason:
                keys.append(f"nothing {number}")
                unsaved[keys[-1]] = Marks(None, None, str(reason))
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

    with workers(marking) as pool:
        for (key, sources), future in pool.results(_mark, tasks(_key_maker(marking, pool))):
            marks = _result(future, sources[0])
            if marks.verdict is Verdict.JE:
                unsaved[key] = marks  # To be tried again next time.
            else:
                saved.put(key, marks)
            for _ in range(waiting.pop(key)):
                progress()

    def marks_of(number: int) -> Marks:
        return unsaved.get(keys[number]) or saved.get(keys[number])

    students = [submission.student for submission in submissions]
    return Gradebook(students, marks_of, remarks, marking.exam.suite, scoring, reused)


def _mark(marking: Marking, task: Task) -> Marks:
    return marking.mark(*task[1])


def _result(future: "Future[Marks]", source: Source) -> Marks:
    """A fault in marking one submission does not stop the rest."""
    if error := future.exception():
        return Marks(source.language.name, Verdict.JE, f"{type(error).__name__}: {error}")
    return future.result()


def _key_maker(marking: Marking, pool: Pool) -> Callable[[Sequence[Source]], str]:
    """A key changes with whatever could change the marks."""
    exam = marking.exam
    setting = (
        __version__,
        exam.identity,
        exam.suite.digest(),
        exam.problem.limits,
        marking.options,
    )

    @cache
    def toolchain(language: Language) -> str:
        [(_, future)] = pool.results(Marking.toolchain, [language])
        return future.result()

    def key_of(sources: Sequence[Source]) -> str:
        programs = [(each.path, each.digest(), toolchain(each.language)) for each in sources]
        facts = (setting, marking.shrink_seconds, programs)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    return key_of
