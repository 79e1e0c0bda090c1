"""Reading the reports of AddressSanitizer and UBSan: the line of each, and its cause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.execution.compile.sources import Source

_NEXT_REPORT = re.compile(
    r"(?m)^(?=.*: runtime error: |.*Assertion [`'].*' failed|terminate called)|^SUMMARY: .*$"
)
_CAUSES = {
    r"runtime error: execution reached the end of a value-returning": (
        "a function that should return a value ends without a return"
    ),
    r"runtime error: (.+)": r"\1",
    r"Assertion '__n < this->size\(\)' failed": "an index is out of range",
    r"Assertion [`'](.+)' failed": r"the assertion \1 failed",
    r"throwing an instance of '(.+)'": r"nothing caught the exception \1",
    r"AddressSanitizer: (?:dynamic-)?(heap|stack|global)-buffer-\w+flow": (
        r"an index is out of range (\1 array)"
    ),
    r"AddressSanitizer: heap-use-after-free": "memory is used after it was freed",
    r"AddressSanitizer: SEGV": "memory is reached through a bad pointer or index",
    r"AddressSanitizer: (?:attempting )?([\w-]+)": r"\1",
}
_BANNER = "=" * 65


@dataclass(frozen=True)
class Diagnosis:
    """The line of a solution that is to blame for a failure, and a phrase on what happens there."""

    file: str
    line: int
    code: str
    cause: str

    @classmethod
    def at(cls, source: Source, name: str, line: int, cause: str) -> "Diagnosis":
        code = b"".join(dict(source.files)[name].splitlines()[line - 1 : line]).strip()
        return cls(name, line, code.decode(errors="replace")[:200], cause[:200])


def diagnoses(stderr: bytes, source: Source) -> Iterator[Diagnosis]:
    """Each error that the sanitizers have reported in a run, in order."""
    for piece in _NEXT_REPORT.split(stderr.decode(errors="replace")):
        reports = piece.split(_BANNER) if ": runtime error: " in piece else [piece]
        yield from filter(None, (_read(each, source) for each in reports))


def _read(report: str, source: Source) -> Diagnosis | None:
    """The cause, and the first place in the report that lies in the solution's own files."""
    names = "|".join(re.escape(name) for name, _ in source.files)
    place = re.search(rf"(?:^|\s|/sources/|\./)({names}):(\d+)", report)
    found = (m.expand(cause) for sign, cause in _CAUSES.items() if (m := re.search(sign, report)))
    if not place or not (cause := next(found, None)):
        return None
    return Diagnosis.at(source, place[1], int(place[2]), cause)
