"""Known solutions, each in a folder that states its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from harness.archives import file_member, folder_members
from harness.errors import UnusableError
from harness.execution.compile.entry_point import NothingToRunError, choose_program
from harness.execution.compile.sources import Source
from harness.judging.verdicts import Verdict

SOLUTIONS = Path(__file__).resolve().parents[2] / "solutions"
EVERY_VERDICT = ("AC", "WA", "TLE", "RTE")

# ICPC has no verdicts of its own for memory and output.
_AS_ICPC = {Verdict.MLE: ("RTE",), Verdict.OLE: ("WA", "RTE")}


@dataclass(frozen=True)
class Rule:
    """Every test's verdict must be permitted, and one must be among the required."""

    permitted: tuple[str, ...] = EVERY_VERDICT
    required: tuple[str, ...] = EVERY_VERDICT
    tests: tuple[str, ...] = ("*",)
    """Patterns for the tests, or groups, that it is about."""

    def is_met_for_good(self, verdicts: Mapping[str, Verdict]) -> bool:
        """Whether no further test could break it."""
        permits_all = self.permitted == EVERY_VERDICT and self.tests == ("*",)
        return permits_all and not any(self.objections(verdicts))

    def objections(self, verdicts: Mapping[str, Verdict]) -> Iterator[str]:
        seen: set[str] = set()
        for name, verdict in verdicts.items():
            if any(matches(name, pattern) for pattern in self.tests):
                readings = {verdict.value, *_AS_ICPC.get(verdict, ())}
                seen |= readings
                if not readings.intersection(self.permitted):
                    yield f"{verdict} on {name}, where only {' or '.join(self.permitted)} may be"
        if seen and not seen.intersection(self.required):
            yield f"no test gives {' or '.join(self.required)}"


FOLDER_RULES = {
    "accepted": Rule(("AC",)),
    "wrong_answer": Rule(("AC", "WA"), ("WA",)),
    "time_limit_exceeded": Rule(("AC", "TLE"), ("TLE",)),
    "run_time_error": Rule(("AC", "RTE"), ("RTE",)),
    "rejected": Rule(required=("WA", "TLE", "RTE")),
    "brute_force": Rule(("AC", "TLE", "RTE"), ("TLE", "RTE")),
    "partially_accepted": Rule(required=("WA", "TLE", "RTE")),
}


@dataclass(frozen=True)
class KnownSolution:
    name: str
    """With its folder, as in accepted/plain.py."""
    source: Source
    rules: tuple[Rule, ...]

    @property
    def is_accepted(self) -> bool:
        return self.name.startswith("accepted/")


def solutions_in(folder: Path) -> tuple[tuple[KnownSolution, ...], list[str]]:
    """The programs in each verdict's folder, and a note on each that cannot be run."""
    found, notes = [], []
    for path in sorted(folder.glob("[!._]*/[!._]*")):
        name = f"{path.parent.name}/{path.name}"
        try:
            if not (rule := FOLDER_RULES.get(path.parent.name.lower())):
                raise UnusableError(f"{path.parent} is none of {', '.join(FOLDER_RULES)}")
            found.append(KnownSolution(name, program_at(path), (rule,)))
        except NothingToRunError as reason:
            notes.append(f"Passed over {path}. {reason}")
    return tuple(found), notes


def program_at(path: Path) -> Source:
    """A file or a folder. Raises NothingToRunError."""
    return choose_program(folder_members(path) if path.is_dir() else [file_member(path, path.name)])


def matches(path: str, pattern: str) -> bool:
    """Whether the pattern names this path or a folder above it. A star stops at a slash."""
    parts, wanted = path.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))
