"""A problem as the files of an ICPC package."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from harness.execution.compile.sources import Source
from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.problems.solutions import KnownSolution
from harness.problems.test_files import Suite


@dataclass(frozen=True)
class Publication:
    name: str
    source: str
    statement: bytes
    """In LaTeX, which both formats take."""
    limits: Limits
    suite: Suite
    input_validator: Source
    answer_validator: Source
    examples: Sequence[KnownSolution]


def package_files(problem: Publication, *, legacy: bool) -> Iterator[tuple[str, bytes]]:
    yield "problem.yaml", yaml.safe_dump(_metadata(problem, legacy), sort_keys=False).encode()
    yield f"{'problem_statement' if legacy else 'statement'}/problem.en.tex", problem.statement
    for test in problem.suite.tests():
        name = test.name if test.name.startswith("sample/") else f"secret/{test.name}"
        yield f"data/{name}.in", test.case.input
        yield f"data/{name}.ans", test.case.answer
    yield f"input_validators/{problem.input_validator.entry}", _text(problem.input_validator)
    if not legacy:  # BAPCtools asks for it.
        yield f"answer_validators/{problem.answer_validator.entry}", _text(problem.answer_validator)
    for example in problem.examples:
        yield f"submissions/{example.name}", _text(example.source)


def _metadata(problem: Publication, legacy: bool) -> dict[str, Any]:
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"candycorn {problem.name} {problem.suite.digest()}")
    shared = {"name": problem.name, "uuid": str(identity), "source": problem.source}
    memory = problem.limits.memory_bytes // MIB
    if legacy:  # It has no time limit: a judge multiplies the slowest accepted submission's time.
        return {**shared, "limits": {"time_multiplier": 2, "memory": memory}}
    limits = {"time_limit": float(problem.limits.cpu_seconds), "memory": memory}
    return {"problem_format_version": "2025-09", "type": "pass-fail", **shared, "limits": limits}


def _text(source: Source) -> bytes:
    """The legacy format takes a .py file for Python 2 unless its first line says otherwise."""
    is_bare = source.language.name == "python" and not source.text.startswith(b"#!")
    return b"#!/usr/bin/env python3\n" * is_bare + source.text
