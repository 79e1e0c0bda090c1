"""What is known of each candidate so far, and so what is still to be done."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import chain, zip_longest

from harness.workflows.hardening.candidates import Candidate
from harness.workflows.hardening.proving import Confirmed, Prove
from harness.workflows.hardening.results import Gap, Proof, Survivor
from harness.workflows.hardening.searching import Found, SearchSubtask, Suspicion
from harness.workflows.hardening.suspects import Suspect
from harness.workflows.jury import Disagreement


class State(Enum):
    """The state of a candidate in `harden`. It may go back and forth between the first two."""

    SEARCHED = auto()
    """The candidate has no known failure in some subtask, so searches run it."""
    SUSPECTED = auto()
    """The candidate has failed in a search, and waits to be built by itself and run again."""
    PROVEN = auto()
    """The candidate is wrong in every subtask that it passes."""
    GIVEN_UP = auto()
    """The candidate is a mutant whose failure did not recur, even with a build of its own."""


class Record:
    """All that is known of one candidate that passes some subtasks."""

    def __init__(self, candidate: Candidate, passed: frozenset[str]) -> None:
        self.candidate, self.passed = candidate, passed
        self.state, self.is_known_to_pass = State.SEARCHED, not candidate.mutant
        self.checked: Counter[str] = Counter()
        self.suspicions: dict[str, Suspicion] = {}
        """The failures, by subtask, that are yet to be repeated with the candidate built by itself.
        """
        self.proof: Proof | None = None
        self.tried: set[bytes] = set()
        """The counterexamples on which the candidate, built by itself, has been run."""

    @property
    def unproven_subtasks(self) -> frozenset[str]:
        return self.passed - (self.proof.subtasks if self.proof else frozenset())


class Findings:
    def __init__(self) -> None:
        self.records: dict[Candidate, Record] = {}
        self.gaps: dict[bytes, Gap] = {}
        self.disagreements: dict[frozenset[str], Disagreement] = {}
        """The smallest input on which each set of accepted solutions dissents."""
        self.suspects: dict[tuple[str, int], Suspect] = {}
        """The smallest input that trips a sanitizer at each line of an accepted solution."""
        self.checked = self.cut_off = 0

    def add_survivor(self, candidate: Candidate, passed: frozenset[str]) -> None:
        if passed:
            self.records[candidate] = Record(candidate, passed)

    def unbroken(self, subtask: str) -> list[Candidate]:
        """The candidates that a search of this subtask is still to run."""
        return [
            each.candidate
            for each in self.records.values()
            if subtask in each.unproven_subtasks and each.state is State.SEARCHED
        ]

    def add_disagreement(self, new: Disagreement) -> None:
        known = self.disagreements.get(new.dissenters, new)
        self.disagreements[new.dissenters] = min(
            known, new, key=lambda it: (it.is_only_about_limits, not it.test, len(it.input))
        )

    def add_search(self, task: SearchSubtask, found: Found) -> None:
        self.checked += found.checked
        self.cut_off += found.cut_off
        for disagreement in found.disagreements:
            self.add_disagreement(disagreement)
        for each in found.suspect_inputs:
            known = self.suspects.setdefault(line := (each.solution, each.diagnosis.line), each)
            self.suspects[line] = min(known, each, key=lambda it: len(it.input))
        for record in filter(None, map(self.records.get, task.candidates)):
            record.checked[task.subtask] += found.checked
            if suspicion := found.suspects.get(record.candidate):
                self.gaps.setdefault(suspicion.gap.input, suspicion.gap)
                record.state, record.suspicions[task.subtask] = State.SUSPECTED, suspicion

    def proofs_to_try(self) -> list[Prove]:
        """The tasks that confirm suspected failures: people's programs first, then one for each
        counterexample in turn.
        """
        people: list[Record] = []
        by_gap: dict[bytes, list[Record]] = defaultdict(list)
        for record in (each for each in self.records.values() if each.state is State.SUSPECTED):
            first = next(iter(record.suspicions.values())).gap.input
            (by_gap[first] if record.candidate.mutant else people).append(record)
        in_turns = filter(None, chain.from_iterable(zip_longest(*by_gap.values())))
        return [self._task(each) for each in (*people, *in_turns)]

    def proofs_to_extend(self) -> Iterator[Prove]:
        """The tasks that run people's programs and proven mutants on counterexamples that are new
        to them.
        """
        for record in self.records.values():
            is_wanted = record.proof or not record.candidate.mutant
            if is_wanted and not record.suspicions and self.gaps.keys() - record.tried:
                yield self._task(record)

    def add_proof(self, task: Prove, confirmed: Confirmed) -> None:
        record = self.records[task.candidate]
        record.passed, record.is_known_to_pass = confirmed.passed, True
        record.tried |= {gap.input for gap in (*task.own_gaps, *task.other_gaps)}
        if confirmed.proof:
            record.proof = _joined(record.proof, confirmed.proof)
        if record.state is State.SUSPECTED:
            record.state = State.SEARCHED if record.unproven_subtasks else State.PROVEN
        if record.suspicions.keys() & record.unproven_subtasks:
            # A shortcut or a server has misled the search. A mutant gets one more, without it.
            if record.candidate.mutant and not record.candidate.shortcut:
                record.state = State.GIVEN_UP
            record.candidate = replace(record.candidate, shortcut=None)
        record.suspicions = {}

    def proofs(self) -> list[Proof]:
        return [each.proof for each in self.records.values() if each.proof]

    def survivors(self) -> Iterator[Survivor]:
        for record in self.records.values():
            if checked := {name: record.checked[name] for name in sorted(record.unproven_subtasks)}:
                yield Survivor(record.candidate, checked, record.state is State.SUSPECTED)

    def _task(self, record: Record) -> Prove:
        own = {gap.input for gap, _ in record.suspicions.values()}
        others = (gap for text, gap in self.gaps.items() if text not in own | record.tried)
        suspicions = tuple(record.suspicions.values())
        return Prove(
            record.candidate, record.passed, suspicions, tuple(others), record.is_known_to_pass
        )


def _joined(earlier: Proof | None, later: Proof) -> Proof:
    if not earlier:
        return later
    smaller = min(
        earlier, later, key=lambda it: len(it.outcome.case.input if it.outcome.case else "")
    )
    catches = earlier.catches | later.catches
    return replace(smaller, catches=catches, subtasks=earlier.subtasks | later.subtasks)
