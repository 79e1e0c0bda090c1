"""Putting marks into a sheet: whose row is whose, and which marks may be replaced."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from harness.errors import AmbiguousError, UnusableError
from harness.submissions.course_systems import is_same_name
from harness.submissions.csv_files import number_in
from harness.submissions.grades import Student
from harness.submissions.roster import Submission
from harness.submissions.sheets import Sheet

OnConflict = Literal["stop", "keep", "overwrite"]

_OUR_COMMENT = re.compile(r" ?\[Autograded: ([^\]]*)\]")
_STATED_MARK = re.compile(r"Mark: ([\d.,]+)$")
_ROUNDING = 0.0051


class Mark(NamedTuple):
    student: Student
    score: float
    """The score from 0 to 100."""
    comment: str


class MarksDifferError(UnusableError):
    """The sheet has marks that someone else gave, and the teacher must choose."""


@dataclass(frozen=True)
class Marking:
    """A sheet, with the ids of the rows that get each submission's mark."""

    sheet: Sheet
    ids: Mapping[Student, tuple[str, ...]]
    on_conflict: OnConflict

    @classmethod
    def of(
        cls, sheet: Sheet, submissions: Sequence[Submission], on_conflict: OnConflict, by_id: bool
    ) -> "Marking":
        """Match submissions to a sheet's rows. Raises UnusableError if a mark could go to the wrong
        one.

        `by_id` trusts the ids even where the names differ.
        """
        for each in submissions:
            if each.student.id and each.system != sheet.system:
                whose = f"{sheet.system.title()}'s, and {each.student.name}'s files are not"
                raise UnusableError(f"the sheet is {whose}")
        students = [each.student for each in submissions]
        teams = _teams(sheet, students)
        ids = {student: _rows_of(sheet, student, teams) for student in students}
        counts = Counter(id for student in students for id in ids[student])
        if not counts:
            raise UnusableError("no id in the sheet is a student's; is it this assignment's?")
        if (twice := counts.most_common(1)[0])[1] > 1:
            raise UnusableError(f"two submissions have the id {twice[0]}; name one download")
        if not by_id:
            _demand_same_people(
                sheet, [s for s in students if ids[s] and _key(s.name) not in teams]
            )
        return cls(sheet, ids, on_conflict)

    def remarks(self) -> Iterator[str]:
        """Sentences on who is only in the sheet or only in the download, and whose row is left
        alone.
        """
        sheet, marked = self.sheet, {id for ids in self.ids.values() for id in ids}
        if absent := [f"{name} ({id})" for id, name in sheet.names.items() if id not in marked]:
            yield f"In the sheet, with no submission: {'; '.join(absent)}."
        if excused := [
            name for id, name in sheet.names.items() if id in marked and sheet.is_excused(id)
        ]:
            yield f"Excused in the sheet, and left so: {'; '.join(excused)}."
        if unknown := [student.name for student, ids in self.ids.items() if not ids]:
            yield f"Handed in, but not in the sheet: {'; '.join(unknown)}."
        by_id = (student for student, ids in self.ids.items() if ids == (student.id,))
        if renamed := [
            f"{s.name} is {sheet.names[str(s.id)]}" for s in by_id if _differs(sheet, s)
        ]:
            yield f"Matched by id, though the names differ; check that {'; '.join(renamed)}."

    def recipients(self, student: Student) -> list[Student]:
        """The people in the sheet who get this submission's mark: a group's members, or one."""
        return [Student(self.sheet.names[id], id) for id in self.ids[student]]

    def filled(self, marks: Sequence[Mark]) -> bytes:
        """The sheet as CSV with these marks filled in. Every other cell stays as it is."""
        sheet, rows, conflicts = self.sheet, [row[:] for row in self.sheet.rows], []
        for student, score, comment in marks:
            for id in (each for each in self.ids[student] if not sheet.is_excused(each)):
                row, mark = rows[sheet.students[id]], score * sheet.maximum / 100
                text = f"{mark:.2f}".replace(".", sheet.decimal_separator)
                if self.on_conflict != "overwrite" and not self._may_replace(row, mark):
                    conflicts.append(
                        f"{sheet.names[id]} has {row[sheet.mark_column]}, and now earns {text}"
                    )
                    continue
                row[sheet.mark_column] = text
                if (column := sheet.comment_column) is not None:  # Moodle reads it as HTML.
                    ours = html.escape(comment).replace("]", "&#93;")
                    teachers = _OUR_COMMENT.sub("", row[column])
                    row[column] = f"{teachers} [Autograded: {ours} Mark: {text}]".lstrip()
        if conflicts and self.on_conflict == "stop":
            listed = "".join(f"  {each}\n" for each in conflicts)
            raise MarksDifferError(
                f"upload.csv is not written, as the sheet already has other marks:\n{listed}"
                "Give --keep-marks to leave those, or --overwrite-marks to replace them."
            )
        return sheet.as_csv(rows)

    def _may_replace(self, row: list[str], new: float) -> bool:
        """True for an empty cell, the same mark, or the mark that our own comment still states."""
        if (cell := row[self.sheet.mark_column].strip()) in ("", "-"):
            return True
        old, column = number_in(cell), self.sheet.comment_column
        comment = _OUR_COMMENT.search(row[column]) if column is not None else None
        stated = _STATED_MARK.search(comment[1]) if comment else None
        ours = number_in(stated[1]) if stated else None
        return old is not None and any(
            e is not None and abs(old - e) < _ROUNDING for e in (new, ours)
        )


def _teams(sheet: Sheet, students: list[Student]) -> dict[str, tuple[str, ...]]:
    """The ids of the members of each Moodle group, by the group's name. Empty if there are no
    groups.
    """
    if sheet.system != "moodle":
        return {}
    names = {_key(student.name) for student in students} - {""}
    for column in range(2, sheet.mark_column):
        teams: dict[str, tuple[str, ...]] = {}
        for id, row in sheet.students.items():
            team = _key(sheet.rows[row][column])
            teams[team] = (*teams.get(team, ()), id)
        has_members = any(len(teams[name]) > 1 for name in names & teams.keys())
        if has_members or sheet.rows[0][column].strip().lower() == "group":
            return teams
    return {}


def _rows_of(sheet: Sheet, student: Student, teams: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """The ids of the rows that get this student's mark: those of their group, or their own."""
    if _key(student.name) and _key(student.name) in teams:
        return teams[_key(student.name)]
    if student.id not in sheet.students or (teams and _differs(sheet, student)):
        return ()
    return (str(student.id),)


def _demand_same_people(sheet: Sheet, matched: list[Student]) -> None:
    """Raise AmbiguousError if most ids have another name in the sheet than in the download."""
    is_moodle = sheet.system == "moodle"
    people = [s for s in matched if is_moodle or (s.name.isalpha() and s.name != "anon")]
    differing = [student for student in people if _differs(sheet, student)]
    if 2 * len(differing) > len(people):
        first = differing[0]
        raise AmbiguousError(
            f"The sheet names other people than the download: id {first.id} is {first.name} in the "
            f"download, and {sheet.names[str(first.id)]} in the sheet. Download this assignment's "
            "own sheet. If the ids are right all the same, give --match-by-id."
        )


def _differs(sheet: Sheet, student: Student) -> bool:
    """True if the sheet and the download have different names for a student.

    Moodle's "Participant", which stands for a hidden name, differs from none.
    """
    id = str(student.id)
    is_hidden = sheet.system == "moodle" and sheet.rows[sheet.students[id]][0].startswith(
        student.name
    )
    return not (is_hidden or is_same_name(student.name, sheet.names[id]))


def _key(name: str) -> str:
    """A name without punctuation or case, for comparing it with the name of a Moodle folder."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name)).casefold()
