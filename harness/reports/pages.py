"""The class's page and each student's. A page is one file, which needs no server or network."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from statistics import median

import jinja2
from markupsafe import Markup

from harness.judging.verdicts import Verdict
from harness.reports import pictures, terminal, text
from harness.reports.tables import full_name, peaks
from harness.submissions.grades import Grade, Gradebook, Student

_BAND = 10


@dataclass(frozen=True)
class Row:
    student: Student
    page: str
    language: str | None
    verdict: Verdict | None
    score: float | None
    peaks: tuple[float, int] | None
    note: str


@dataclass
class Overview:
    rows: list[Row] = field(default_factory=list)
    failed_groups: Counter[str] = field(default_factory=Counter)
    mistakes: dict[object, tuple[str, list[Row]]] = field(default_factory=dict)

    def add(self, grade: Grade, page: str) -> None:
        result = grade.result
        reason = (result.message or "").partition("\n")[0] if grade.score is None else ""
        note = " ".join(filter(None, [reason, grade.remark]))
        facts = result.language, result.verdict, grade.score, peaks(result)
        row = Row(grade.student, page, *facts, note)
        self.rows.append(row)
        if result.tests:
            self.failed_groups.update(g.name for g in grade.groups if g.passed < g.tests)
        if example := result.counterexample:
            same_failure = hash((example.verdict, example.input, example.output))
            words = f"{example.verdict.meaning} in the same way on {example.explanation.subject}."
            described = f"The hint: {example.hint}" if example.hint else words
            self.mistakes.setdefault(example.hint or same_failure, (described, []))[1].append(row)


def student_page(grade: Grade, *, tests_hidden: bool) -> str:
    return _templates().get_template("student.html").render(grade=grade, tests_hidden=tests_hidden)


def class_page(book: Gradebook, page_of: Callable[[int], str]) -> Iterator[str]:
    overview = Overview()
    for number, grade in enumerate(book):
        overview.add(grade, page_of(number))
    scores = [row.score for row in overview.rows if row.score is not None]
    bands = Counter(int(score // _BAND) * _BAND for score in scores)
    shared = [each for each in overview.mistakes.values() if len(each[1]) > 1]
    return (
        _templates()
        .get_template("index.html")
        .generate(
            rows=overview.rows,
            accepted=sum(row.verdict is Verdict.AC for row in overview.rows),
            unscored=len(overview.rows) - len(scores),
            median=median(scores) if scores else None,
            spread=[
                ("100" if low == 100 else f"{low}–{low + _BAND - 1}", bands[low])
                for low in range(100, -1, -_BAND)
            ],
            failed_groups=overview.failed_groups.most_common(),
            mistakes=sorted(shared, key=lambda each: -len(each[1])),
        )
    )


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("harness.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "full_name": full_name,
        "mebibytes": text.mebibytes,
        "one_line": text.one_line,
        "printable": text.printable,
        "excerpt": lambda content, lines: "\n".join(text.excerpt(content, lines)),
        "points": lambda score: f"{round(score, 2):g}",
    }
    environment.globals |= {
        "colours": pictures.COLOURS,
        "flaky": terminal.FLAKY,
        "grid_svg": lambda *parts: Markup(pictures.grid_svg(*parts)),
        "texts_to_show": terminal.texts_to_show,
    }
    return environment
