"""Matching each student's programs to an assignment's problems: by name, or else by the samples.

docs/grading.md has the rules as a table.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.execution.compile.compiler import CompileError
from harness.execution.compile.entry_point import Asked
from harness.execution.compile.files import listed_names
from harness.execution.compile.sources import Source
from harness.execution.workers.pool import Workers
from harness.submissions.by_problem import SortedFiles, sorted_by_problem
from harness.submissions.overriding import chosen_by_the_teacher
from harness.submissions.roster import Submission
from harness.workflows.submission_judge import SubmissionJudge


class _SampleRuns(NamedTuple):
    """One student's unnamed programs, and the problems on whose samples to run them."""

    student: int
    programs: list[Source]
    problems: list[str]


def matched(
    submissions: Sequence[Submission],
    submission_judges: dict[str, SubmissionJudge],
    workers: Workers,
) -> dict[str, list[Submission]]:
    """For each problem, what each student handed in for it."""
    asked = {name: each.asked for name, each in submission_judges.items()}
    students = [_sorted(each, asked) for each in submissions]
    tasks = [
        _SampleRuns(
            number, files.unnamed, [name for name in submission_judges if name not in files.named]
        )
        for number, files in enumerate(students)
        if files.unnamed and len(files.named) < len(submission_judges)
    ]
    with workers(submission_judges) as pool:
        for task, future in pool.results(_matched_by_samples, tasks):
            files = students[task.student]
            if error := future.exception():
                files.doubt = f"The files could not be matched to problems: {error}"
                continue
            for problem, source in future.result().items():
                files.named[problem] = source
                files.others.remove(source.path)
    pairs = list(zip(submissions, students, strict=True))
    return {name: [_part_for(name, *pair) for pair in pairs] for name in submission_judges}


def _sorted(submission: Submission, asked: dict[str, Asked]) -> SortedFiles:
    files = sorted_by_problem(submission, asked)
    for problem in asked:
        if source := chosen_by_the_teacher(submission, problem, asked[problem]):
            files.named[problem] = source
            files.unnamed = [each for each in files.unnamed if each.path != source.path]
            files.others = [path for path in files.others if path != source.path]
    return files


def _matched_by_samples(
    submission_judges: dict[str, SubmissionJudge], task: _SampleRuns
) -> dict[str, Source]:
    """Match a student's programs to problems by the samples that they pass.

    A program counts for a problem if it passes that one's samples alone, and no other program does.
    """
    passed = {
        source: [name for name in task.problems if _passes_samples(source, submission_judges[name])]
        for source in task.programs
    }
    matches = {}
    for name in task.problems:
        passing = [source for source in task.programs if name in passed[source]]
        if len(passing) == 1 and passed[passing[0]] == [name]:
            matches[name] = passing[0]
    return matches


def _passes_samples(source: Source, submission_judge: SubmissionJudge) -> bool:
    try:
        judge = submission_judge.student_judge(source)
    except CompileError:
        return False
    return not any(judge.decide(case).failed for case in submission_judge.tests.samples())


def _part_for(problem: str, submission: Submission, files: SortedFiles) -> Submission:
    """A student's submission to one problem. It is missing only if every file found its place."""
    if problem in files.named:
        return replace(submission, chosen=files.named[problem])
    if files.doubt:
        return replace(submission, chosen=files.doubt)
    if files.others:
        unclear = f"It is not clear which problem this is for: {listed_names(files.others)}."
        return replace(submission, chosen=f"{unclear} Name each file for its problem.")
    if submission.remark:
        return replace(submission, chosen=f"It is not in the last attempt. {submission.remark}")
    return replace(submission, chosen="Nothing was handed in for this problem.", is_missing=True)
