"""Splitting the text of a spec into its own rules, and those of each subtask and each family."""

import re
from typing import NamedTuple

from harness.spec.model import SpecError
from harness.spec.parsing import without_comment

_LOOKS_LIKE_A_HEADER = re.compile(r"\s*(subtask|family)\s+(?!(?:in|not|and|or)\b)\w")
_HEADERS = {
    "subtask": r"\s*(subtask)\s+(\w[\w-]{0,39})\s+(\d{1,6}(?:\.\d{1,6})?)\s*(:?)",
    "family": r"\s*(family)\s+(\w[\w-]{0,39})()\s*(:)",
}
_USAGES = {
    "subtask": "write subtask NAME POINTS, as in `subtask small 20:`",
    "family": "write family NAME:, as in `family all_equal:`",
}
_WHERE = re.compile(r"\s*where\s*:?")
_TAKEN_NAMES = {
    "subtask": ("sample", "secret"),
    "family": ("sample", "tiny", "edge-values", "random", "largest", "answers", "mistakes", "spec"),
}
_MOST_SECTIONS = 50


class SubtaskText(NamedTuple):
    name: str
    points: float
    text: str
    """The subtask's whole spec: the layout, the shared rules, its own and the families."""


class Sections(NamedTuple):
    """The whole specs that one text holds. Each rule stays on its original line."""

    shared: str
    subtasks: list[SubtaskText]
    families: dict[str, str]


class _Section(NamedTuple):
    kind: str
    name: str
    points: str
    has_rules: bool
    indent: int
    number: int
    rules: list[int]
    """The numbers of the lines that hold the section's rules."""


def split_sections(text: str) -> Sections:
    """Split a spec's text. Raises SpecError."""
    lines = dict(enumerate(text.splitlines(), 1))
    if not (sections := _sections(lines)):
        return Sections(text, [], {})
    families = [each for each in sections if each.kind == "family"]

    def only(*numbers: int) -> str:
        kept = {*range(1, sections[0].number), *numbers}
        return "".join(f"{line}\n" if number in kept else "\n" for number, line in lines.items())

    def with_families(subtask: _Section) -> str:
        own = (lines[number] for each in families for number in (each.number, *each.rules))
        return only(*subtask.rules) + "".join(f"{line}\n" for line in own)

    subtasks = [each for each in sections if each.kind == "subtask"]
    return Sections(
        only(),
        [SubtaskText(each.name, float(each.points), with_families(each)) for each in subtasks],
        {each.name: only(*each.rules) for each in families},
    )


def _sections(lines: dict[int, str]) -> list[_Section]:
    sections: list[_Section] = []
    is_past_the_layout = False
    for number, whole in lines.items():
        line = without_comment(whole)
        if is_past_the_layout and (header := _LOOKS_LIKE_A_HEADER.match(line)):
            sections.append(_section(header[1], line, number, sections))
        elif sections and line:
            _demand_a_rule_of(sections[-1], line, number)
            sections[-1].rules.append(number)
        is_past_the_layout = is_past_the_layout or bool(_WHERE.fullmatch(line))
    for each in sections:
        if each.has_rules and not each.rules:
            advice = ", or leave out its colon" if each.kind == "subtask" else ""
            raise SpecError(f"indented rules must follow this line{advice}", each.number)
    subtasks = [each for each in sections if each.kind == "subtask"]
    if subtasks and not any(float(each.points) for each in subtasks):
        raise SpecError("at least one subtask needs points", subtasks[0].number)
    return sections


def _section(kind: str, line: str, number: int, sections: list[_Section]) -> _Section:
    if not (header := re.fullmatch(_HEADERS[kind], line, re.ASCII)):
        names = "A name has letters from a to z, digits, - and _"
        raise SpecError(f"{_USAGES[kind]}, with its rules indented below it. {names}", number)
    earlier = [each.name.lower() for each in sections if each.kind == kind]
    if header[2].lower() in (*_TAKEN_NAMES[kind], *earlier):
        raise SpecError(f"the name {header[2]} is taken; choose another", number)
    if len(earlier) == _MOST_SECTIONS:
        plural = "families" if kind == "family" else "subtasks"
        raise SpecError(f"a spec has at most {_MOST_SECTIONS} {plural}", number)
    return _Section(kind, header[2], header[3], bool(header[4]), _indent(line), number, [])


def _demand_a_rule_of(section: _Section, line: str, number: int) -> None:
    if not section.has_rules or _indent(line) <= section.indent:
        raise SpecError(
            f"a {section.kind}'s rules are indented below a line that ends in a colon. Rules for "
            f"all inputs go above the first {section.kind}",
            number,
        )
    if re.match(r'\s*assume\s*"', line):
        raise SpecError(
            f"a {section.kind} cannot assume, since its rules decide which tests it has", number
        )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
