"""Example programs, each in a folder that states its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from harness.execution.compile.sources import Source, own_source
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


def shipped_solutions() -> list[KnownSolution]:
    """The programs in solutions/."""
    return [
        KnownSolution(f"{folder}/{path.name}", own_source(path), (rule,))
        for folder, rule in FOLDER_RULES.items()
        for path in sorted((SOLUTIONS / folder).glob("*.*"))
    ]


def matches(path: str, pattern: str) -> bool:
    """Whether the pattern names this path or a folder above it. A star stops at a slash."""
    parts, wanted = path.split("/"), pattern.split("/")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))
