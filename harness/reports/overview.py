"""What the teacher's page says of a class: its rows, its failed groups and its shared mistakes."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from harness.judging.behaviour import Behaviour
from harness.judging.verdicts import Verdict, WrongCall
from harness.reports import listings
from harness.reports.tables import full_name, peaks
from harness.submissions.grades import Grade, Scoring, Student

BY_TEST = "Nearly all scores are 0 or 100. For partial credit, grade with --scoring by-test."

_LEAST_CLASS, _NEARLY_ALL, _MOST_MISTAKES = 5, 0.85, 100


@dataclass(frozen=True)
class Row:
    student: Student
    page: str
    language: str | None
    verdict: Verdict | None
    standing: str
    score: float | None
    problems: dict[str, float | None]
    peaks: tuple[float, int] | None
    note: str


class Link(NamedTuple):
    """A student, and the place on their page that shows some failure."""

    row: Row
    anchor: str = ""


@dataclass
class Mistake:
    """A group of students whose programs fail in the same way."""

    label: str
    """The problem's name and a colon. Empty if there is only one problem."""
    behaviour: Behaviour | None = None
    """The failures on whole inputs that the programs share."""
    calls: list[WrongCall] = field(default_factory=list)
    """The calls for which their functions all give the same wrong result."""
    hints: set[str | None] = field(default_factory=set)
    links: list[Link] = field(default_factory=list)

    @property
    def hint(self) -> str | None:
        """The hint that all of these students got, reworded for the teacher, or None."""
        if len(self.hints) != 1 or not (hint := next(iter(self.hints))):
            return None
        words = re.sub(r"\byou(r?)\b", lambda found: "their" if found[1] else "they", hint)
        return words[0].upper() + words[1:]


def _lists() -> "defaultdict[tuple[str, str], list[Row]]":
    return defaultdict(list)


@dataclass
class Overview:
    scoring: Scoring
    rows: list[Row] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)
    """Each problem's share of the total, from 0 to 100, if there are several."""
    failed_groups: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))
    mistakes: dict[tuple[str, object], Mistake] = field(default_factory=dict)
    forgiven: dict[tuple[str, str], list[Row]] = field(default_factory=_lists)
    """The students who would pass under some setting, by the problem's label and that setting."""
    programs: dict[tuple[str, str], list[Row]] = field(default_factory=_lists)
    scores: list[float] = field(default_factory=list)
    """The score of each program that was run."""
    unrewarded: int = 0
    """The number of programs that pass some tests and score almost nothing."""

    def add(self, grade: Grade, page: str) -> None:
        result = grade.result
        notes = ["Late." if grade.student.late else "", *grade.override_notes]
        note = " ".join(filter(None, dict.fromkeys([*notes, _why_no_score(grade), grade.remark])))
        self.weights = {name: each.weight or 0 for name, each in grade.problems.items()}
        scores = {name: each.score for name, each in grade.problems.items()}
        facts = result.language, result.verdict, grade.standing, grade.score, scores, peaks(result)
        self.rows.append(row := Row(grade.student, page, *facts, note))
        for number, (name, part) in enumerate(grade.parts.items(), start=1):
            label = f"{name}: " if name else ""
            count = len(part.result.failures)
            links = [Link(row, f"failure-{number}-{n}") for n in range(1, count + 1)]
            self._add_score(label, part, links, Link(row, f"problem-{number}" if name else ""))
            if part.result.forgiven_by:
                self.forgiven[label, part.result.forgiven_by].append(row)
            if links and not self._add_wrong_calls(label, part, links):
                self._add_mistake(label, part, links[0])
            if part.source:
                self.programs[label, listings.fingerprint(part.source)].append(row)

    @property
    def suggests_by_test(self) -> bool:
        extremes = sum(not 10 <= score < 100 for score in self.scores)
        is_split = extremes >= _NEARLY_ALL * len(self.scores) and len(self.scores) >= _LEAST_CLASS
        return self.scoring is Scoring.BY_GROUP and is_split and self.unrewarded > 0

    def name_of(self, row: Row) -> str:
        """A student's name, with their id if another student has that name too."""
        is_shared = self._namesakes[row.student.name] > 1
        return full_name(row.student) if is_shared else row.student.name

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(row.student.name for row in self.rows)

    def shared_mistakes(self) -> list[Mistake]:
        """The mistakes that two or more students share, the most common first.

        Wrong calls that exactly the same students get wrong are listed as one mistake.
        """
        shared: dict[object, Mistake] = {}
        for key, each in self.mistakes.items():
            if each.calls and not each.calls[0].missing_name:
                key = each.label, tuple(link.row.page for link in each.links)
            if key in shared:
                shared[key].calls += each.calls
            elif len(each.links) > 1:
                shared[key] = replace(each, calls=list(each.calls))
        return sorted(shared.values(), key=lambda each: -len(each.links))[:_MOST_MISTAKES]

    def _add_score(self, label: str, grade: Grade, links: list[Link], otherwise: Link) -> None:
        """Count a program's score and failed groups. `links` lead to each kind of its failures."""
        if grade.result.verdict is Verdict.CE:
            self.failed_groups[f"{label}all, by a compile error"].append(otherwise)
        elif grade.result.tests and grade.score is not None:
            places = {
                name: number for number, name in enumerate(t.name for t in grade.result.tests)
            }
            pairs = zip(grade.result.failures, links, strict=True)
            failed = [(test, link) for failure, link in pairs for test in failure.tests]
            failed.sort(key=lambda pair: -places[pair[0].name])  # A group's first failure wins.
            link_of = {test.group: link for test, link in failed}
            for group in (each for each in grade.groups if each.passed < each.tests):
                self.failed_groups[label + group.name].append(link_of.get(group.name, otherwise))
            self.scores.append(grade.score)
            self.unrewarded += grade.score < 10 and any(group.passed for group in grade.groups)

    def _add_wrong_calls(self, label: str, grade: Grade, links: list[Link]) -> bool:
        """Count each wrong call of a function as a mistake. False if there is none."""
        own: dict[object, tuple[WrongCall, Link]] = {}
        for failure, link in zip(grade.result.failures, links, strict=True):
            for call in (call for test in failure.tests for call in test.wrong_calls):
                key: object = call.missing_name or (call.call, call.expected, call.got)
                own.setdefault(key, (call, link))
        for key, (call, link) in own.items():
            self.mistakes.setdefault((label, key), Mistake(label, calls=[call])).links.append(link)
        return bool(own)

    def _add_mistake(self, label: str, grade: Grade, link: Link) -> None:
        example, behaviour = grade.result.counterexample, grade.result.behaviour
        if example and example.hint and example.explanation.figures:
            mistake = self.mistakes.setdefault((label, example.hint), Mistake(label))
        elif example and behaviour:
            mistake = self.mistakes.setdefault((label, behaviour.digest), Mistake(label, behaviour))
        else:
            return
        mistake.hints.add(example.hint)
        mistake.links.append(link)


def _why_no_score(grade: Grade) -> str | None:
    for name, part in grade.parts.items() if grade.score is None else ():
        if part.score is None:
            is_in_doubt = part.result.verdict not in (None, Verdict.JE)
            reason = part.remark if is_in_doubt else (part.result.message or "").partition("\n")[0]
            return f"{name}: {reason}" if name else reason
    return None
