"""New tests that may be invalid, since an accepted solution leaves its memory or overflows on them.

A loose validator lets a search find inputs that the statement forbids, such as a walk off the map.
All the accepted solutions may then agree, by luck.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError
from harness.judging.judge import Judge
from harness.judging.sanitizer_reports import Diagnosis, diagnoses
from harness.judging.sanitizers import Sanitizer
from harness.judging.test_cases import TestCase


@dataclass(frozen=True)
class Suspect:
    """An input on which an accepted solution trips a sanitizer at a line that no test trips."""

    input: bytes
    solution: str
    diagnosis: Diagnosis


class SanitizedSolution:
    """An accepted solution in C or C++, built with sanitizers, and what they say of the tests."""

    def __init__(self, name: str, judge: Judge, tests: Iterable[TestCase]) -> None:
        self._name, self._judge = name, judge
        self._unrun = iter(sorted(tests, key=lambda case: len(case.input)))
        self._usual: set[tuple[str, int]] = set()
        """The lines that the tests run so far have tripped, as those of a hash do."""

    def suspicion(self, case: TestCase) -> Suspect | None:
        for found in self._tripped(case):
            while (found.file, found.line) not in self._usual:
                if not (test := next(self._unrun, None)):
                    return Suspect(case.input, self._name, found)
                self._usual |= {(each.file, each.line) for each in self._tripped(test)}
        return None

    def _tripped(self, case: TestCase) -> Iterator[Diagnosis]:
        if self._sanitizer:
            run = self._sanitizer.result(self._judge.runner, case, self._judge.limits).run
            yield from diagnoses(run.stderr, self._judge.program.source)

    @cached_property
    def _sanitizer(self) -> Sanitizer | None:
        program = self._judge.program
        with suppress(CompileError):  # The sanitizers' libraries may not be installed.
            if program.source.language.sanitize:
                options = replace(program.options, sanitized=True, outlives_errors=True)
                return Sanitizer(build(program.source, options))
        return None
