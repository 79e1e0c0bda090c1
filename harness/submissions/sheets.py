"""The sheets that a teacher downloads from Moodle or Canvas, and uploads with marks in them."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, UTF16_MARKS, read_file
from harness.submissions.course_systems import is_same_name
from harness.submissions.grades import Student
from harness.submissions.roster import Submission

Rows = list[list[str]]

_MAX_BYTES = 64 * MIB
_MOODLE_MAXIMUM = {"maximum grade": ".", "bestwertung": ","}
"""A heading, and the decimal separator of its language. Others are found by their place."""
_NUMBER = re.compile(r"\s*\d+(?:[.,]\d+)?\s*")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
_OUR_COMMENT = re.compile(r" ?\[Autograded: [^\]]*\]")


@dataclass(frozen=True)
class Sheet:
    system: str
    rows: Rows
    delimiter: str
    students: dict[str, int]
    """The row of each id."""
    names: dict[str, str]
    mark_column: int
    maximum: float
    decimal_separator: str
    comment_column: int | None = None

    @classmethod
    def read(cls, path: Path, assignment: str | None) -> "Sheet":
        try:
            rows, delimiter = _rows(read_file(path, _MAX_BYTES))
            if rows[0][0].strip() in ("Student", "LastName") and "ID" in rows[0]:
                return _canvas(rows, delimiter, assignment)
            return _moodle(rows)
        except (UnusableError, csv.Error) as error:
            raise UnusableError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error

    def mismatches(self, submissions: Sequence[Submission]) -> Iterator[str]:
        """Who is on only one side. Raises UnusableError if marks could go to the wrong row."""
        students, system = [each.student for each in submissions], self.system.title()
        if other := next(
            (s for s in submissions if s.student.id and s.system != self.system), None
        ):
            raise UnusableError(
                f"the sheet is {system}'s, and {other.student.name}'s files are not"
            )
        ids = Counter(each.id for each in students if each.id in self.students)
        if not ids:
            raise UnusableError("no id in the sheet is a student's; is it this assignment's?")
        if (twice := ids.most_common(1)[0])[1] > 1:
            raise UnusableError(f"two submissions have the id {twice[0]}; name one download")
        if absent := [f"{name} ({id})" for id, name in self.names.items() if id not in ids]:
            yield f"In the sheet, with no submission: {'; '.join(absent)}."
        if excused := [self.names[str(id)] for id in ids if self._is_excused(id)]:
            yield f"Excused in the sheet, and left so: {'; '.join(excused)}."
        if unknown := [each.name for each in students if each.id not in ids]:
            yield f"Handed in, but not in the sheet: {'; '.join(unknown)}."
        if renamed := [
            f"{s.name} is {self.names[str(s.id)]}" for s in filter(self._is_renamed, students)
        ]:
            yield f"Matched by id, though the names differ; check that {'; '.join(renamed)}."

    def filled(self, marks: Iterable[tuple[Student, float, str]]) -> bytes:
        """From scores of 0 to 100, each with a comment. Every other cell stays as it is."""
        rows = [row[:] for row in self.rows]
        for student, score, comment in marks:
            if student.id in self.students and not self._is_excused(student.id):
                row, mark = rows[self.students[student.id]], score * self.maximum / 100
                row[self.mark_column] = f"{mark:.2f}".replace(".", self.decimal_separator)
                if (column := self.comment_column) is not None:  # Moodle reads it as HTML.
                    ours = html.escape(comment).replace("]", "&#93;")
                    teachers = _OUR_COMMENT.sub("", row[column])
                    row[column] = f"{teachers} [Autograded: {ours}]".lstrip()
        csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerows(rows)
        return text.getvalue().encode("utf-8-sig")

    def _is_renamed(self, student: Student) -> bool:
        """With hidden names, Moodle calls each student Participant, as in the first cell."""
        if student.id not in self.students:
            return False
        is_hidden = self.rows[self.students[student.id]][0].startswith(student.name)
        return not (is_hidden or is_same_name(student.name, self.names[student.id]))

    def _is_excused(self, id: str | None) -> bool:
        return self.rows[self.students[str(id)]][self.mark_column].strip().upper() == "EX"


def _rows(data: bytes) -> tuple[Rows, str]:
    try:
        text = re.sub(r"\A(?:sep=.)?[\r\n]+", "", data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        what = "a workbook" if data.startswith(b"PK") else "not in UTF-8"
        what = "saved as UTF-16" if data.startswith(UTF16_MARKS) else what
        raise UnusableError(f"it is {what}; save it as CSV UTF-8, or download it again") from None
    header = text[:2000].splitlines()[:1]
    delimiter = max(",;\t", key=lambda each: len(next(csv.reader(header, delimiter=each), [])))
    csv.field_size_limit(_MAX_BYTES)  # Online text is in Moodle's sheet.
    lines = csv.reader(io.StringIO(text, ""), delimiter=delimiter)
    rows = [row for row in lines if len(row) > 1 or "".join(row).strip()]
    if len(rows) < 2 or len(rows[0]) < 3:
        raise UnusableError("it is neither Moodle's grading worksheet nor Canvas's gradebook")
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows], delimiter


def _moodle(rows: Rows) -> Sheet:
    """Its headings are in the teacher's language. Its import expects commas between cells."""
    headings = [each.strip().lower() for each in rows[0]]
    ids = {n: re.fullmatch(r"\D+(\d+)\s*", row[0]) for n, row in enumerate(rows) if n and any(row)}
    if not (ids and all(ids.values())):
        raise UnusableError(
            "it is neither Moodle's grading worksheet, whose rows start with Participant and a "
            "number, nor Canvas's gradebook"
        )

    def is_maximum(column: int) -> bool:
        cells, marks = ({rows[n][each].strip() for n in ids} for each in (column, column - 1))
        is_constant = len(cells) == 1 and _NUMBER.fullmatch(min(cells))
        return bool(is_constant) and all(map(_NUMBER.fullmatch, marks - {"", "-"}))

    named = [n for n, heading in enumerate(headings) if heading in _MOODLE_MAXIMUM]
    if not (columns := named or list(filter(is_maximum, range(2, len(headings))))):
        raise UnusableError("it has no maximum grade; the assignment must be graded by points")
    cell = rows[min(ids)][column := columns[-1]]
    separator = _MOODLE_MAXIMUM.get(headings[column], _separator(cell))
    # Only feedback comes after the last of the headings such as "Last modified (grade)".
    dates = max(
        (n for n, heading in enumerate(headings) if re.search("[(\uff08]", heading)), default=0
    )
    comments = dates + 1 if column < dates < len(headings) - 1 else None
    comments = next((n for n, each in enumerate(headings) if each.startswith("feedback")), comments)
    students = {found[1]: n for n, found in ids.items() if found}
    names = {id: rows[n][1] for id, n in students.items()}
    return Sheet(
        "moodle", rows, ",", students, names, column - 1, _maximum(cell), separator, comments
    )


def _canvas(rows: Rows, delimiter: str, assignment: str | None) -> Sheet:
    headings, id_column = rows[0], rows[0].index("ID")
    if not (points := next((row for row in rows if "Points Possible" in row[0]), None)):
        raise UnusableError("it has no row of Points Possible; download it again")
    found = {n: _CANVAS_ASSIGNMENT.fullmatch(heading) for n, heading in enumerate(headings)}
    titles = {n: each for n, each in found.items() if each and "read only" not in points[n]}
    wanted = (assignment or "").strip().casefold()
    chosen = [n for n in titles if wanted in ("", *(titles[n][i].casefold() for i in range(3)))]
    if len(chosen) != 1:
        listed = "; ".join(each[0] for each in titles.values()) or "there is none"
        raise UnusableError(f"name one of its assignments with --assignment: {listed}")
    students = {
        row[id_column].strip(): n for n, row in enumerate(rows) if n and row[id_column].strip()
    }
    names, cell = {id: rows[n][0] for id, n in students.items()}, points[chosen[0]]
    separator, delimiter = _separator(cell), ";" if delimiter == ";" else ","
    return Sheet("canvas", rows, delimiter, students, names, chosen[0], _maximum(cell), separator)


def _separator(cell: str) -> str:
    """The last point or comma is the decimal one, as Canvas reads it."""
    return "," if cell.rfind(",") > cell.rfind(".") else "."


def _maximum(cell: str) -> float:
    if re.fullmatch(r"[1-9][.,]\d{3}", cell.strip()):
        raise UnusableError(f"the maximum {cell} may be in thousands; write it with two decimals")
    *whole, last = re.split("[.,]", cell.strip())
    number = f"{''.join(whole)}.{last}" if whole else last
    if not (_NUMBER.fullmatch(number) and float(number) > 0):
        raise UnusableError(f"the assignment's maximum is {cell!r}; it must be a number above 0")
    return float(number)
