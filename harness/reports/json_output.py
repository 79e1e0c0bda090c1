"""Results as JSON. These keys are a promise: add to them, but never change one."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.problems.counterexamples import Counterexample
from harness.submissions.failures import Failure
from harness.submissions.grades import Grade, Gradebook
from harness.submissions.overrides import Override
from harness.workflows.audit import Audit
from harness.workflows.outcomes import Outcome

_FORMAT_VERSION = 1


def outcome_json(outcome: Outcome, saved: Path | None = None) -> str:
    evidence = outcome.evidence
    notes = *outcome.notes, *evidence.doubts
    return json.dumps(
        {
            "verdict": outcome.verdict,
            "inconclusive": [doubt.code for doubt in evidence.doubts],
            "seed": outcome.seed,
            "checked": evidence.checked,
            "distinct": evidence.distinct,
            "test_cases": evidence.test_cases,
            "largest_compared": evidence.largest_compared,
            "reached": {name: reach._asdict() for name, reach in evidence.reached.items()},
            "self_checked": evidence.self_checked,
            "examples": [each._asdict() for each in outcome.examples],
            "slowest": outcome.worst_case and asdict(outcome.worst_case),
            "message": outcome.message or "\n".join(each.text for each in evidence.doubts) or None,
            **counterexample_json(outcome.counterexample),
            "saved": saved and str(saved),
            "notes": [note.text for note in notes],
            "note_codes": [note.code for note in notes],
            "interrupted": outcome.interrupted,
        }
    )


def gradebook_json(book: Gradebook) -> Iterator[str]:
    """The gradebook as one JSON object, yielded in pieces with a submission on each line."""
    yield f'{{"format_version": {_FORMAT_VERSION}, "scoring": "{book.scoring}", "submissions": ['
    for number, grade in enumerate(book):
        yield ("," if number else "") + "\n" + json.dumps(_grade(grade))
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


def _grade(grade: Grade) -> dict[str, Any]:
    result = grade.result
    return {
        **asdict(grade.student),
        "file": result.file,
        "language": result.language,
        "verdict": result.verdict,
        "score": grade.score,
        "points": grade.points,
        "max_points": grade.max_points,
        "message": "\n".join(filter(None, [*grade.notes, result.message])) or None,
        **counterexample_json(result.counterexample),
        "failures": list(map(_failure, result.failures)),
        "override": grade.override and _override(grade.override),
        "weight": grade.weight,
        "forgiven_by": result.forgiven_by,
        "warnings": result.warnings,
        "groups": [asdict(group) for group in grade.groups],
        "tests": [asdict(test) for test in result.tests],
        "problems": {name: _grade(each) for name, each in grade.problems.items()} or None,
    }


def _failure(failure: Failure) -> dict[str, Any]:
    calls = dict.fromkeys(call for test in failure.tests for call in test.wrong_calls)
    return {
        "verdict": failure.verdict,
        "message": failure.summary,
        "tests": [test.name for test in failure.tests],
        "calls": [{"call": e.call, "expected": e.expected, "got": e.got} for e in calls],
    }


def _override(override: Override) -> dict[str, Any]:
    return {"file": override.file, "score": override.score, "comment": override.comment}


def counterexample_json(example: Counterexample | None) -> dict[str, Any]:
    if not example:
        return {"hint": None, "counterexample": None}
    return {
        "hint": example.hint,
        "counterexample": {
            "input": example.input,
            "expected": example.expected,
            "output": example.output,
            "stderr": example.stderr,
            "method": example.method,
            "flaky": example.flaky,
            "crash": example.diagnosis and asdict(example.diagnosis),
            "self_check": example.self_check or None,
            "other_output": next((text for _, text in example.explanation.outputs[1:]), None),
            "warnings": example.warnings,
            "transcript": example.transcript,
            "assumes": example.assumes,
            "guess": example.guess and asdict(example.guess),
        },
    }
