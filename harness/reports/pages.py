"""The class's page and each student's. A page is one file, which needs no server or network."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from statistics import median

import jinja2
from markupsafe import Markup

from harness.files import MIB
from harness.judging.test_cases import TestGroup
from harness.judging.verdicts import Verdict
from harness.problems.counterexamples import Counterexample
from harness.reports import listings, pictures, terminal, text
from harness.reports.overview import BY_TEST, Overview
from harness.reports.tables import full_name, leniency_sentence
from harness.submissions.failures import Shown
from harness.submissions.grades import Grade

_BAND, _LARGEST_DOWNLOAD_BYTES = 10, 16 * MIB


def student_page(
    grade: Grade, shown: Shown, tests: Mapping[str, TestGroup], is_for_the_teacher: bool = False
) -> str:
    """The HTML of one student's page. `tests` supply an input that a counterexample has
    cut short.
    """

    def whole_input(problem: str, example: Counterexample) -> str | None:
        if example.has_whole_input:
            return example.input
        own = (case for case in tests[problem].cases() if case.name == example.test)
        case = next(own, None)
        is_offered = case and shown.includes(case) and len(case.input) <= _LARGEST_DOWNLOAD_BYTES
        return case.input.decode(errors="replace") if case and is_offered else None

    template = _templates().get_template("student.html")
    return template.render(
        whole=grade, shown=shown, whole_input=whole_input, is_for_the_teacher=is_for_the_teacher
    )


def class_page(overview: Overview) -> Iterator[str]:
    rows = overview.rows
    scores = [row.score for row in rows if row.score is not None]
    bands = Counter(min(100, int(score // _BAND) * _BAND) for score in scores)
    labels = {low: f"{low}–{low + _BAND - 1}" for low in range(100, -1, -_BAND)} | {100: "100"}
    return (
        _templates()
        .get_template("index.html")
        .generate(
            rows=rows,
            name_of=overview.name_of,
            weights=overview.weights,
            accepted=sum(row.verdict is Verdict.AC for row in rows),
            unscored=[row for row in rows if row.score is None],
            median=median(scores) if scores else None,
            spread=[(label, bands[low]) for low, label in labels.items()],
            failed_groups=sorted(overview.failed_groups.items(), key=lambda each: -len(each[1])),
            mistakes=overview.shared_mistakes(),
            forgiven=sorted(overview.forgiven.items(), key=lambda each: -len(each[1])),
            copies=[(label, each) for (label, _), each in overview.programs.items() if each[1:]],
            advice=BY_TEST if overview.suggests_by_test else None,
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
        "printable": lambda content: text.printable(content.replace("\r\n", "\n")),
        "points": lambda score: f"{round(score, 2):g}",
    }
    environment.globals |= {
        "colours": pictures.COLOURS,
        "flaky": terminal.FLAKY,
        "grid_svg": lambda *parts: Markup(pictures.grid_svg(*parts)),
        "leniency_sentence": leniency_sentence,
        "listings": listings.listings,
    }
    return environment
