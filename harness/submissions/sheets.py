"""The sheets that a teacher downloads from Moodle or Canvas, and uploads with marks in them."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UnusableError
from harness.submissions.csv_files import NUMBER, Rows, number_in, read_rows

_MOODLE_MAXIMUM = {"maximum grade": ".", "bestwertung": ","}
"""The known headings of Moodle's maximum grade, each with its language's decimal separator."""
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)


@dataclass(frozen=True)
class Sheet:
    system: str
    rows: Rows
    delimiter: str
    students: dict[str, int]
    """Each student's row number, by their id."""
    names: dict[str, str]
    mark_column: int
    maximum: float
    decimal_separator: str
    comment_column: int | None = None

    @classmethod
    def read(cls, path: Path, assignment: str | None) -> "Sheet":
        try:
            rows, delimiter = _rows(path)
            if rows[0][0].strip() in ("Student", "LastName") and "ID" in rows[0]:
                return _canvas(rows, delimiter, assignment)
            return _moodle(rows)
        except (UnusableError, csv.Error) as error:
            raise UnusableError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error

    def is_excused(self, id: str) -> bool:
        return self.rows[self.students[id]][self.mark_column].strip().upper() == "EX"

    def as_csv(self, rows: Rows) -> bytes:
        csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerows(rows)
        return text.getvalue().encode("utf-8-sig")


def _rows(path: Path) -> tuple[Rows, str]:
    rows, delimiter = read_rows(path)
    if len(rows) < 2 or len(rows[0]) < 3:
        raise UnusableError("it is neither Moodle's grading worksheet nor Canvas's gradebook")
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows], delimiter


def _moodle(rows: Rows) -> Sheet:
    """Read Moodle's grading worksheet, whose headings may be in any language."""
    headings = [each.strip().lower() for each in rows[0]]
    ids = {n: re.fullmatch(r"\D+(\d+)\s*", row[0]) for n, row in enumerate(rows) if n and any(row)}
    if not (ids and all(ids.values())):
        raise UnusableError(
            "it is neither Moodle's grading worksheet, whose rows start with Participant and a "
            "number, nor Canvas's gradebook"
        )

    def is_maximum(column: int) -> bool:
        cells, marks = ({rows[n][each].strip() for n in ids} for each in (column, column - 1))
        is_constant = len(cells) == 1 and NUMBER.fullmatch(min(cells))
        return bool(is_constant) and all(map(NUMBER.fullmatch, marks - {"", "-"}))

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
    """The decimal separator of a number: its last point or comma, as Canvas reads it."""
    return "," if cell.rfind(",") > cell.rfind(".") else "."


def _maximum(cell: str) -> float:
    if re.fullmatch(r"[1-9][.,]\d{3}", cell.strip()):
        raise UnusableError(f"the maximum {cell} may be in thousands; write it with two decimals")
    if not (maximum := number_in(cell)):
        raise UnusableError(f"the assignment's maximum is {cell!r}; it must be a number above 0")
    return maximum
