"""The --report folder."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from filelock import FileLock, Timeout

from harness.archives import REPORT_MARK
from harness.errors import UnusableError
from harness.execution.compile.languages import EXECUTABLE
from harness.files import PARTIAL_PREFIX, write_file
from harness.problems.explanations import counted
from harness.reports.json_output import gradebook_json
from harness.reports.outputs import Outputs
from harness.reports.overview import BY_TEST, Overview
from harness.reports.pages import class_page, student_page
from harness.reports.privacy import for_the_student, has_more_for_the_teacher
from harness.reports.spreadsheet import grades_csv
from harness.reports.tables import summary_line
from harness.submissions.failures import Shown
from harness.submissions.grades import Grade, Gradebook, Student
from harness.submissions.marks import Mark, Marking
from harness.submissions.saved_results import FORMAT_VERSION, SavedOnDisk, demand_known_format

_LONGEST_PAGE_NAME = 50
_UPLOADS = ("upload.csv", "feedback.zip")
_FOR_THE_CLASS = ("index.html", "grades.csv", "results.json", *_UPLOADS)


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = SavedOnDisk(path / REPORT_MARK / "marks")
        self._manifest = path / REPORT_MARK / "report.json"
        self._remarks_on_opening: list[str] = []

    @property
    def overrides(self) -> Path | None:
        """The overrides file that the last run used, if any."""
        name = self._read_manifest().get("overrides")
        return Path(os.path.normpath(self.path / name)) if isinstance(name, str) else None

    @contextmanager
    def opened(self) -> Iterator["ReportFolder"]:
        """Lock the report folder. Raises UnusableError if it is in use, or was edited."""
        state = self.path / REPORT_MARK
        is_taken = self.path.exists() and (self.path.is_file() or any(self.path.iterdir()))
        if is_taken and not state.is_dir():
            raise UnusableError(f"{self.path} holds something other than a report; name another")
        try:
            state.mkdir(parents=True, exist_ok=True)
            lock = FileLock(state / "lock").acquire(timeout=5)
        except Timeout as error:
            raise UnusableError(f"another candycorn is writing to {self.path}") from error
        except OSError as error:
            raise UnusableError(f"cannot write {self.path}: {error.strerror}") from error
        with lock:
            for partial in self.path.rglob(f"{PARTIAL_PREFIX}*"):
                partial.unlink()
            self._outputs, manifest = Outputs(self.path), self._read_manifest()
            if not self._outputs.has_a_log:
                self._adopt_version_1(manifest)
            self._outputs.demand_unedited({*self._outputs.names, *_FOR_THE_CLASS})
            yield self

    def write(
        self,
        book: Gradebook,
        shown: Shown,
        marking: Marking | None,
        is_moodle: bool,
        overrides: Path | None,
    ) -> list[str]:
        """Write every file of the report, and return remarks for the teacher.

        Raises MarksDifferError, once all but upload.csv is written.
        """
        outputs, pages, overview = self._outputs, _page_names(book.students), Overview(book.scoring)
        outputs.demand_unedited({*outputs.names, *pages, *_FOR_THE_CLASS})  # Grading takes a while.
        absent = sum(name.startswith("students/") for name in outputs.names - {*pages})
        self._write_manifest(overrides)
        marks = []
        for page, grade in zip(pages, book, strict=True):
            outputs.write(page, [student_page(for_the_student(grade, shown), shown, book.tests)])
            self._write_sources(Path(page).stem, grade)
            overview.add(grade, self._page_for_the_teacher(page, grade, shown, book))
            if grade.score is not None:
                marks.append(Mark(grade.student, grade.score, summary_line(grade)))
        outputs.remove(_UPLOADS)  # Those of an earlier run have other marks.
        outputs.write("results.json", gradebook_json(book))
        outputs.write("grades.csv", [grades_csv(book, pages.__getitem__)])
        outputs.write("index.html", class_page(overview))
        if is_moodle:
            outputs.write("feedback.zip", [self._feedback(book.students, pages, marking)])
        outputs.remove_the_rest()
        if marking:
            outputs.write("upload.csv", [marking.filled(marks)])
        return [
            *self._remarks_on_opening,
            *self._remarks(overview, absent, bool(marking), is_moodle),
        ]

    def _page_for_the_teacher(self, page: str, grade: Grade, shown: Shown, book: Gradebook) -> str:
        """Return the page to which the class page links for a student.

        If the student's own page hides anything, this writes a full one under teacher/.
        """
        if not has_more_for_the_teacher(grade, shown):
            return page
        own = f"teacher/{Path(page).name}"
        self._outputs.write(
            own, [student_page(grade, Shown.ALL, book.tests, is_for_the_teacher=True)]
        )
        return own

    def _remarks(
        self, overview: Overview, absent: int, has_sheet: bool, is_moodle: bool
    ) -> Iterator[str]:
        if absent:
            yield (
                f"Left out of the report: {counted(absent, 'student')} of the last run. Their "
                "results are still saved; name their submissions as well to bring them back."
            )
        written = [str(self.path / "index.html")]
        if has_sheet:
            written.append("upload.csv")
        if is_moodle:
            written.append("feedback.zip")
        written += "grades.csv", "results.json", "sources/"
        yield f"Wrote {', '.join(written)} and a page for each student."
        if unscored := [overview.name_of(row) for row in overview.rows if row.score is None]:
            yield f"Without a score, for you to look at: {'; '.join(unscored)}."
            yield "To choose a file or set a mark, give --overrides."
        if overview.suggests_by_test:
            yield BY_TEST

    def _write_sources(self, folder: str, grade: Grade) -> None:
        for problem, part in grade.parts.items():
            if part.source and part.source.language != EXECUTABLE:
                for name, data in part.source.files:
                    self._outputs.write(str(Path("sources", folder, problem, name)), [data])

    def _feedback(
        self, students: Sequence[Student], pages: list[str], marking: Marking | None
    ) -> bytes:
        """Moodle's feedback.zip, with each student's page in a folder that Moodle recognises."""
        with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as out:
            for student, page in zip(students, pages, strict=True):
                for each in marking.recipients(student) if marking else [student]:
                    name = re.sub(r"[_/\\]", " ", each.name)
                    if (each.id or "").isdigit():
                        folder = f"{name}_{each.id}_assignsubmission_file"
                        out.write(self.path / page, f"{folder}/feedback.html")
        return data.getvalue()

    def _adopt_version_1(self, manifest: dict[str, Any]) -> None:
        """Take over a report of format 1. It has no hashes to show an edit, so a copy is kept."""
        pages = [Path(str(each)).name for each in manifest.get("pages", ())]
        names = [f"{folder}/{page}" for folder in ("students", "teacher") for page in pages]
        names += [f"sources/{each}" for each in manifest.get("sources", ())]
        copies = self.path / REPORT_MARK / "earlier"
        try:
            if self._outputs.adopt([*_FOR_THE_CLASS, *names], copies):
                self._remarks_on_opening.append(f"A copy of the earlier report is in {copies}.")
        except OSError as error:
            raise UnusableError(f"cannot write {copies}: {error.strerror}") from error

    def _read_manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            demand_known_format(self._manifest, manifest["format_version"])
            return dict(manifest)
        except (OSError, ValueError, TypeError, KeyError):
            return {}

    def _write_manifest(self, overrides: Path | None) -> None:
        name = overrides and os.path.relpath(overrides, self.path)
        manifest = {"format_version": FORMAT_VERSION, "overrides": name}
        write_file(self._manifest, json.dumps(manifest).encode())


def _page_names(students: Iterable[Student]) -> list[str]:
    """A readable file name for each student's page, distinct even on a disk that ignores case."""
    pages, taken = [], set()
    for student in students:
        label = f"{student.name[:_LONGEST_PAGE_NAME]} {(student.id or '')[:20]}"
        words = re.split(r"[\x00-/:-@\[-^`{-\xa0]+", label)
        words = ["".join(filter(str.isprintable, word)) for word in words]
        stem = "-".join(filter(None, words)) or "student"
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        pages.append(f"students/{name}.html")
    return pages
