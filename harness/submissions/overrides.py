"""The teacher's word on single students: the file of --overrides."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UnusableError
from harness.submissions.csv_files import number_in, read_rows

COLUMNS = ("student", "problem", "file", "score", "comment")

_FRACTION = re.compile(r"(.+?)(?:/|\bof\b)(.+)")


@dataclass(frozen=True)
class Override:
    """One row of the file."""

    place: str
    """The file and the row, for messages."""
    student: str
    problem: str
    """The problem's name. Empty for a lone problem, and for the total of several."""
    file: str | None
    folder: Path
    """The folder from which the path of a late resubmission starts."""
    score: float | None
    comment: str | None

    @property
    def sentence(self) -> str:
        """What the teacher did, in words for pages and sheets."""
        deeds = [f"chose the file {Path(self.file).name}"] if self.file else []
        if self.score is not None:
            deeds.append(f"set the score to {self.score:g} of 100")
        done = f"The teacher {' and '.join(deeds) or 'writes'}"
        return f"{done}: {self.comment}" if self.comment else f"{done}."


def read_overrides(path: Path, problems: Collection[str]) -> list[Override]:
    """The rows of an overrides file, for these problems. Raises UnusableError."""
    try:
        rows, _ = read_rows(path)
    except csv.Error as error:
        raise UnusableError(f"{path}: {error}") from error
    headings = [each.strip().lower() for each in rows[0]] if rows else ["student"]
    named = list(filter(None, headings))
    if "student" not in named or not {*named} <= {*COLUMNS} or len({*named}) < len(named):
        raise UnusableError(
            f"{path}: the first row names the columns: student, and any of "
            f"{', '.join(COLUMNS[1:])}. It has {', '.join(named)}"
        )
    overrides = []
    for number, row in enumerate(rows[1:], start=2):
        place, cells = f"{path}, row {number}", list(map(str.strip, row))
        if any(cell for n, cell in enumerate(cells) if not any(headings[n : n + 1])):
            raise UnusableError(f"{place} has a cell with no heading; put a comma inside quotes")
        given = dict.fromkeys(COLUMNS, "") | dict(zip(headings, cells, strict=False))
        if given["file"] or given["score"] or given["comment"]:
            overrides.append(_override(given, place, path.parent, problems))
    return overrides


def _override(
    cells: dict[str, str], place: str, folder: Path, problems: Collection[str]
) -> Override:
    known = {name.casefold(): name for name in ("", *problems)}
    if (problem := known.get(cells["problem"].casefold())) is None:
        raise UnusableError(
            f"{place}: no problem is called {cells['problem']}. "
            f"Leave it empty, or choose from {', '.join(filter(None, problems)) or 'none'}"
        )
    if len(problems) == 1:
        problem = ""
    elif cells["file"] and not problem:
        raise UnusableError(f"{place}: name the problem that {cells['file']} is for")
    score = _score(cells["score"], place) if cells["score"] else None
    file, comment = cells["file"] or None, cells["comment"] or None
    return Override(place, cells["student"], problem, file, folder, score, comment)


def _score(cell: str, place: str) -> float:
    """A score from 0 to 100, from a cell such as 60, 60% or 12/20."""
    fraction = _FRACTION.fullmatch(cell)
    earned, most = map(number_in, fraction.groups() if fraction else (cell.rstrip("%"), "100"))
    if earned is None or not most or earned > most:
        raise UnusableError(f"{place}: {cell} is no score; write it as 60 (of 100), or as 12/20")
    return round(100 * earned / most, 2)
