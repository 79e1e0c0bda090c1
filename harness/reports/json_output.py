"""Results as JSON. These keys are a promise: add to them, but never change one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from harness.problems.counterexamples import Counterexample
from harness.reports.records import FORMAT_VERSION, CounterexampleRecord, SubmissionRecord
from harness.submissions.grades import Gradebook
from harness.workflows.audit import Audit


def as_json(record: object) -> str:
    """A record as one JSON object, with a key for each of its public fields."""
    return json.dumps(plain(record))


def plain(value: Any) -> Any:
    """A record or any part of one, as dicts, lists, text and numbers."""
    if is_dataclass(value):
        value = {e.name: getattr(value, e.name) for e in fields(value) if e.name[0] != "_"}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    return str(value) if isinstance(value, Path) else value


def gradebook_json(book: Gradebook) -> Iterator[str]:
    """A GradeResult as JSON, in pieces with a submission on each line, so that none is kept."""
    yield f'{{"format_version": {FORMAT_VERSION}, "scoring": "{book.scoring}", "submissions": ['
    for number, grade in enumerate(book):
        yield ("," if number else "") + "\n" + as_json(SubmissionRecord.of(grade))
    yield "\n]}\n"


def audit_json(audit: Audit, mutants: list[dict[str, Any]] | None) -> str:
    programs = [
        {
            "name": finding.name,
            "verdict": finding.verdict,
            "as_expected": finding.objection is None,
            "message": finding.objection,
            "test": finding.test,
            "family": finding.family,
            "points": finding.points,
            "cpu_seconds": finding.cpu_seconds,
            "time_limit": finding.time_limit,
            "warning": finding.warning,
        }
        for finding in audit.findings
    ]
    skipped = [each._asdict() for each in audit.skipped]
    whole = {"submissions": programs, "lacks": audit.gaps, "skipped": skipped}
    whole["invalid_tests"] = audit.invalid
    return json.dumps(whole | {"mutants": mutants})


def counterexample_json(example: Counterexample | None) -> dict[str, Any]:
    hint = example.hint if example else None
    return {"hint": hint, "counterexample": plain(CounterexampleRecord.of(example))}
