"""A whole class: grade what has not been graded yet, and save each result as it comes."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from harness.errors import AmbiguousError, NothingToRunError
from harness.execution.compile.entry_point import Asked
from harness.execution.compile.flags import headers_digest
from harness.execution.compile.languages import Language
from harness.execution.compile.sources import Source
from harness.execution.workers.pool import Pool, Workers
from harness.judging.verdicts import Verdict
from harness.submissions.grades import Grade, Gradebook, Scoring, SubmissionResult, graded
from harness.submissions.overriding import chosen_by_the_teacher
from harness.submissions.roster import Submission
from harness.submissions.saved_results import SavedOnDisk
from harness.version import __version__
from harness.workflows.matching import matched
from harness.workflows.submission_judge import SubmissionJudge

Task = tuple[str, Source]
"""A program to grade, with the key under which its result is saved."""


def grade(
    submissions: Sequence[Submission],
    submission_judges: dict[str, SubmissionJudge],
    workers: Workers,
    saved: SavedOnDisk | dict[str, SubmissionResult],
    scoring: Scoring,
    progress: Callable[[], None],
) -> Gradebook:
    """Grade a class's submissions on each problem, and reuse the results that are already saved."""
    language, *others = {
        submission_judge.problem.judging.language for submission_judge in submission_judges.values()
    }
    if others:
        raise AmbiguousError("The problems' settings differ in --language; give it here.")
    submissions = [replace(each, language=language) for each in submissions]
    if len(submission_judges) == 1:
        [submission_judge] = submission_judges.values()
        submissions = [_as_overridden(each, submission_judge.asked) for each in submissions]
        return _on_one_problem("", submissions, submission_judge, workers, saved, scoring, progress)
    books = {
        name: _on_one_problem(
            name, parts, submission_judges[name], workers, saved, scoring, progress
        )
        for name, parts in matched(submissions, submission_judges, workers).items()
    }
    weights = {name: each.weight for name, each in submission_judges.items()}
    return Gradebook.of_several(books, weights, [each.override_for("") for each in submissions])


def _as_overridden(submission: Submission, asked: Asked) -> Submission:
    chosen = chosen_by_the_teacher(submission, "", asked)
    return replace(submission, chosen=chosen) if chosen else submission


def _on_one_problem(
    name: str,
    submissions: Sequence[Submission],
    submission_judge: SubmissionJudge,
    workers: Workers,
    saved: SavedOnDisk | dict[str, SubmissionResult],
    scoring: Scoring,
    progress: Callable[[], None],
) -> Gradebook:
    asked = submission_judge.asked
    keys: list[str] = []
    unsaved: dict[str, SubmissionResult] = {}
    new: set[str] = set()  # Identical programs are graded once.
    waiting: Counter[str] = Counter()

    def is_saved(key: str) -> bool:
        result, complete = saved.get(key), (0, len(list(submission_judge.tests.cases())))
        return result is not None and (
            not submission_judge.runs_every_test or len(result.tests) in complete
        )

    def tasks(key_of: Callable[[Source], str]) -> Iterator[Task]:
        for number, submission in enumerate(submissions):
            try:
                source = submission.program(asked)
                key = key_of(source)
            except NothingToRunError as reason:
                new.add(key := f"nothing {number}")
                unsaved[key] = SubmissionResult(None, None, str(reason))
            keys.append(key)
            if key in waiting:
                waiting[key] += 1
            elif key in new or is_saved(key):
                progress()
            else:
                new.add(key)
                waiting[key] = 1
                yield key, source

    with workers(submission_judge) as pool:
        for (key, source), future in pool.results(
            _grade, tasks(_key_maker(submission_judge, pool))
        ):
            if isinstance(error := future.exception(), AmbiguousError):
                raise error
            if error:  # A fault on one submission does not stop the rest.
                message = f"{type(error).__name__}: {error}"
                unsaved[key] = SubmissionResult(source.language.name, Verdict.JE, message)
            else:  # A judge error is to be tried again next time.
                (unsaved if future.result().verdict is Verdict.JE else saved)[key] = future.result()
            for _ in range(waiting.pop(key)):
                progress()

    def grade_of(number: int) -> Grade:
        lost = SubmissionResult(None, Verdict.JE, "Its saved result was removed; grade again.")
        result = unsaved.get(keys[number]) or saved.get(keys[number]) or lost
        own = submissions[number]
        grade = graded(own.student, result, submission_judge.tests, scoring)
        grade = _with_its_source(grade, own, own.program(asked) if result.file else None)
        return grade.overridden(own.override_for(name))

    students, reused = [each.student for each in submissions], sum(key not in new for key in keys)
    groups = [each.name for each in submission_judge.tests.groups]
    return Gradebook(students, grade_of, groups, scoring, reused, {"": submission_judge.tests})


def _with_its_source(grade: Grade, submission: Submission, source: Source | None) -> Grade:
    """The grade with the remarks on its files. It has no score if it fails and is in doubt."""
    remarks = [submission.remark, source.remark if source else None]
    score = 0 if submission.is_missing else grade.score
    doubt = source.doubt if source else None
    has_failed = grade.result.verdict not in (Verdict.AC, Verdict.JE)
    if doubt and has_failed and not (doubt.is_slight and score):
        remarks.append(f"It fails, and has no score because {doubt.reason}.")
        score = None
    return replace(
        grade, remark=" ".join(filter(None, remarks)) or None, source=source, score=score
    )


def _grade(submission_judge: SubmissionJudge, task: Task) -> SubmissionResult:
    return submission_judge.grade(task[1])


def _key_maker(submission_judge: SubmissionJudge, pool: Pool) -> Callable[[Source], str]:
    """A function that gives a program's key for saved results. It covers all that affects the
    result.
    """
    problem, tests = submission_judge.problem, submission_judge.tests.digest()
    parts = (
        problem.judging.limits,
        problem.judging.runner,
        problem.jury.reference,
        problem.inputs.validator,
        problem.inputs.generator,
        problem.judging.submission_rules,
    )
    setting = repr(
        (__version__, tests, parts, problem.judging.build_options, submission_judge.shrink_seconds)
    )

    @cache
    def toolchain(language: Language) -> str:
        [(_, future)] = pool.results(SubmissionJudge.toolchain, [language])
        return future.result()

    def key_of(source: Source) -> str:
        headers = headers_digest(source, problem.judging.build_options.flags)
        facts = setting, source, toolchain(source.language), headers
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    return key_of
