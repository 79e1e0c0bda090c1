"""A teacher's function: grading submissions on one problem or several."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from harness.api.locating import demand_apart_from_submissions
from harness.api.problems import AnyPath, ChosenProblem
from harness.api.workers import workers
from harness.errors import UnusableError
from harness.execution.compile.files import is_source
from harness.execution.workers.pool import available_cores
from harness.judging.test_runs import Thoroughness
from harness.problems.loaders.for_a_test_set import to_grade
from harness.problems.loaders.problem_sets import demand_one_problem
from harness.problems.location import MAZE, Location
from harness.reports.records import GradeResult, SubmissionRecord
from harness.submissions.grades import Gradebook, Scoring, SubmissionResult
from harness.submissions.roster import Submission, gather
from harness.submissions.saved_results import SavedOnDisk
from harness.workflows import grade as grading
from harness.workflows.jury import demand_answers, with_agreed_tests
from harness.workflows.submission_judge import InputPool, SubmissionJudge, pool_for

SHRINK_SECONDS = 3


def grade(
    problem: ChosenProblem,
    submissions: AnyPath | Iterable[AnyPath],
    *,
    scoring: str = Scoring.BY_GROUP,
    shrink_seconds: float = SHRINK_SECONDS,
    sanitize: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> GradeResult:
    """Grade source files, folders of them, or a course system's download.

    `scoring` is "by-group", "by-test" or "all-or-nothing". Raises UnusableError, JudgeError, and
    DisagreementError if tests have to be generated and the accepted solutions differ on one.
    """
    is_one = isinstance(submissions, str | os.PathLike)
    paths = tuple(map(Path, [submissions] if is_one else submissions))  # type: ignore[arg-type]
    if scoring not in set(Scoring):
        raise UnusableError(f"scoring must be one of {', '.join(Scoring)}, not {scoring!r}")
    chosen = problem.for_command("grade", graded=paths)
    demand_apart_from_submissions(chosen.location)
    run = Grading(gather(paths, None), Scoring(scoring), shrink_seconds, sanitize, jobs, scheduler)
    book = run.gradebook(chosen, run.judges({"": chosen}), {})
    return GradeResult.of(book.scoring, map(SubmissionRecord.of, book))


@dataclass(frozen=True)
class Grading:
    """The grading of some submissions: first `judges` loads the problems, then `gradebook` runs."""

    submissions: Sequence[Submission]
    scoring: Scoring
    shrink_seconds: float
    sanitize: bool
    jobs: int | None
    scheduler: str | None

    def judges(
        self,
        problems: Mapping[str, ChosenProblem],
        outputs: Sequence[Path | None] = (),
        is_for_students: bool = False,
    ) -> dict[str, SubmissionJudge]:
        """Load each problem, and return its judge. `outputs` must be kept from the submissions."""
        _demand_weights(problems)
        cores = (self.jobs or available_cores()) // max(1, len(self.submissions))
        threads = 1 if self.scheduler else max(1, cores)
        by_test = self.scoring is Scoring.BY_TEST
        thoroughness, judges = Thoroughness() if by_test else Thoroughness(timeouts=1), {}
        for name, chosen in problems.items():
            problem = chosen.load_for_submissions(
                to_grade,
                run_elsewhere=bool(self.scheduler),
                sanitize=self.sanitize,
                outputs=outputs,
            )
            problem, of_the_jury = with_agreed_tests(problem, hears_stored_tests=False)
            problem, left_out = demand_answers(problem)
            for line in *of_the_jury, *left_out:
                chosen.listener.note(line)
            weight = 1 if chosen.settings.weight is None else chosen.settings.weight
            pool = pool_for(problem) if is_for_students else InputPool()
            title = name or name_of(chosen.location)
            judges[name] = SubmissionJudge(
                problem, self.shrink_seconds, threads, thoroughness, weight, pool, title
            )
            if not (name or chosen.settings.tests):
                demand_one_problem(chosen.location, judges[name].tests, self._file_names())
        return judges

    def gradebook(
        self,
        first: ChosenProblem,
        judges: dict[str, SubmissionJudge],
        saved: SavedOnDisk | dict[str, SubmissionResult],
    ) -> Gradebook:
        """Grade each program that has no result in `saved`, and return all the grades.

        The progress is shown by the listener of the `first` problem.
        """
        total, done = len(self.submissions) * len(judges), count(1)
        with first.listener.progress("Grading", total) as update:
            return grading.grade(
                self.submissions,
                judges,
                workers(self.jobs, len(self.submissions), self.scheduler),
                saved,
                self.scoring,
                lambda: update(number := next(done), f"{number} of {total}"),
            )

    def _file_names(self) -> set[str]:
        members = (member for each in self.submissions for member in each.members)
        return {Path(part).stem for each in members if is_source(each.name) for part in each.parts}


def name_of(location: Location) -> str:
    if location.is_maze:
        return MAZE
    folder = location.name or location.folder
    return Path(os.path.abspath(folder)).name.removesuffix(".zip") if folder else ""


def _demand_weights(problems: Mapping[str, ChosenProblem]) -> None:
    """Raise UnusableError unless every problem has a weight, or none has.

    A weight of 30 beside one that is left out could mean 30 to 1, or 30 to 70.
    """
    weights = {name: each.settings.weight for name, each in problems.items()}
    unset = [name for name in weights if weights[name] is None]
    if unset and len(unset) < len(weights):
        raise UnusableError(f"{unset[0]} has no weight, and another problem has; give each one")
    if len(weights) > 1 and not unset and not any(weights.values()):
        raise UnusableError("at least one problem needs a weight above 0")
