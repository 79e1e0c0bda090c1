"""The gradebook as CSV that Excel opens right."""

import csv
import io
from collections.abc import Callable

from harness.judging.verdicts import Verdict
from harness.reports.text import one_line
from harness.submissions.grades import Grade, Gradebook

_FORMULA_STARTS = (*"=+-@", *"\uff1d\uff0b\uff0d\uff20")
_LONGEST_MESSAGE = 300


def grades_csv(book: Gradebook, page_of: Callable[[int], str]) -> str:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    text = io.StringIO(newline="")
    text.write("\ufeff")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    groups = book.groups
    headings = ["name", "id", "late", "language", "verdict", "score", *groups, "message", "page"]
    writer.writerow(map(_inert, headings))
    for number, grade in enumerate(book):
        student, result = grade.student, grade.result
        late = {True: "yes", False: "no", None: ""}[student.late]
        who = [student.name, student.id, late, result.language, result.verdict]
        by_group: dict[str, float | None] = {group.name: group.score for group in grade.groups}
        by_group |= {name: each.score for name, each in grade.problems.items()}
        scores = [grade.score, *map(by_group.get, groups)]
        notes = [*grade.override_notes, grade.remark, _message(grade)]
        rest = [" ".join(filter(None, notes)), page_of(number)]
        writer.writerow([*map(_inert, who), *map(_number, scores), *map(_inert, rest)])
    return text.getvalue()


def _message(grade: Grade) -> str:
    result = grade.result
    if result.cause:
        return result.cause
    if result.counterexample and result.counterexample.hint:
        return result.counterexample.hint
    lines = (result.message or result.build_note or "").splitlines() or [""]
    errors = [line for line in lines if "error" in line.lower() and result.verdict is Verdict.CE]
    return (errors or lines)[0][:_LONGEST_MESSAGE]


def _number(score: float | None) -> float | str:
    return "" if score is None else int(score) if score == int(score) else round(score, 2)


def _inert(cell: str | None) -> str:
    """The cell's text, quoted so that no spreadsheet runs it as a formula, even after a
    semicolon.
    """
    parts = one_line(cell or "").split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts
    )
