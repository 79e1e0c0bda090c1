"""The --report folder."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from harness.archives import REPORT_MARK
from harness.errors import UnusableError
from harness.files import PARTIAL_PREFIX, replacing, write_file
from harness.reports.data import gradebook_json
from harness.reports.pages import class_page, student_page
from harness.reports.privacy import without_tests
from harness.reports.spreadsheet import write_grades
from harness.submissions.grades import Gradebook, Student
from harness.submissions.saving import FORMAT_VERSION, SavedOnDisk, demand_known_format

_LONGEST_PAGE_NAME = 50


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.saved = SavedOnDisk(path / REPORT_MARK / "marks")
        self._manifest = path / REPORT_MARK / "report.json"

    @contextmanager
    def opened(self) -> Iterator["ReportFolder"]:
        """Claim the folder, if it is new, empty or an earlier report, and no one else has it."""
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
            self._pages_written()
            for partial in self.path.rglob(f"{PARTIAL_PREFIX}*"):
                partial.unlink()
            yield self

    def write(self, book: Gradebook, *, hide_tests: bool) -> int:
        """Write the report, and give the number of earlier pages that it has no place for."""
        pages = _page_names(book.students)
        earlier = set(self._pages_written()) - set(pages)
        self._record([*pages, *earlier])
        for page, grade in zip(pages, book, strict=True):
            shown = without_tests(grade) if hide_tests else grade
            self._write(page, [student_page(shown, tests_hidden=hide_tests)])
        self._write("results.json", gradebook_json(book))
        with replacing(self.path / "grades.csv") as file:
            write_grades(file, book, pages.__getitem__)
        self._write("index.html", class_page(book, pages.__getitem__))
        for page in earlier:
            (self.path / "students" / Path(page).name).unlink(missing_ok=True)
        self._record(pages)
        return len(earlier)

    def _write(self, name: str, pieces: Iterable[str]) -> None:
        with replacing(self.path / name) as file:
            file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)

    def _pages_written(self) -> list[str]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            demand_known_format(self._manifest, manifest["format_version"])
            return list(map(str, manifest["pages"]))
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return []

    def _record(self, pages: list[str]) -> None:
        manifest = {"format_version": FORMAT_VERSION, "pages": pages}
        write_file(self._manifest, json.dumps(manifest).encode())


def _page_names(students: Iterable[Student]) -> list[str]:
    """Readable, and distinct even on a disk that ignores case."""
    pages, taken = [], set()
    for student in students:
        words = re.split(r"[\x00-/:-@\[-^`{-\xa0]+", student.name[:_LONGEST_PAGE_NAME])
        words += [(student.id or "")[:20]]
        words = ["".join(filter(str.isprintable, word)) for word in words]
        stem = "-".join(filter(None, words)) or "student"
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        pages.append(f"students/{name}.html")
    return pages
