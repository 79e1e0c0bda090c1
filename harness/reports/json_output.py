"""Results as JSON. These keys are a promise: add to them, but never change one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from harness.reports.records import FORMAT_VERSION, SubmissionRecord
from harness.submissions.grades import Gradebook

INLINE = {"inline": True}
"""The metadata of a field that holds a record, whose keys are to stand among its owner's."""


def as_json(record: object) -> str:
    """A record as one JSON object, with a key for each of its public fields."""
    return json.dumps(plain(record))


def plain(value: Any) -> Any:
    """A record or any part of one, as dicts, lists, text and numbers."""
    if is_dataclass(value):
        keys: dict[str, Any] = {}
        for field in (each for each in fields(value) if each.name[0] != "_"):
            own = plain(getattr(value, field.name))
            keys |= own if field.metadata == INLINE else {field.name: own}
        return keys
    if hasattr(value, "_asdict"):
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
