"""One submission's grade as Gradescope's results.json."""

import json

import click

from harness.reports.tables import grade_details
from harness.submissions.grades import Grade, GroupResult

# "text", because the default format would render a student's output as HTML.
SIGNATURE = '{\n "output_format": "text",\n "test_output_format": "text"'


def gradescope_json(grade: Grade) -> str:
    """A grade as Gradescope's results.json.

    Gradescope demands a score, so a grade that has none gets what its groups have earned.
    """
    earned = round(sum(group.score for group in grade.groups), 2)
    results = {
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "score": earned if grade.score is None else grade.score,
        "output": click.unstyle("\n".join(grade_details(grade))) or "Accepted",
        "tests": [_test(grade, group) for group in grade.groups],
    }
    return json.dumps(results, indent=1) + "\n"


def _test(grade: Grade, group: GroupResult) -> dict[str, object]:
    tests = [test for test in grade.result.tests if test.group == group.name]
    return {
        "name": group.name,
        "score": round(group.score, 2),
        "max_score": round(group.max_score, 2),
        "status": "passed" if group.passed == group.tests else "failed",
        "output": "\n".join(f"{t.name}: {t.verdict}, {t.cpu_seconds:.2f} s" for t in tests),
    }
