"""The sections of a statement: its legend, constraints, input, output and samples."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from harness.statements.blocks import Block, Kind


class Section(Enum):
    """A section of a statement. Each member's value is a pattern for its headings."""

    LEGEND = r"(problem )?(statement|description)|problem|story|background|legend|task"
    CONSTRAINTS = r"(input )?constraints?|limits|restrictions"
    INPUT = r"inputs?( format| specification| data| style)?"
    OUTPUT = r"outputs?( format| specification| data| style)?"
    INTERACTION = r"interaction( protocol)?|inputs? ?(and|/) ?outputs?|sample interaction"
    EXAMPLES = r"(examples?|samples?)( tests?)?( #?\d+)?"
    SAMPLE_INPUT = r"(sample|example) input( #?\d+)?|input (example )?#?\d+|input example"
    SAMPLE_OUTPUT = r"(sample|example) output( #?\d+)?|output (example )?#?\d+|output example"
    NOTES = r"notes?|notice|hints?|explanations?( \d+)?"
    SCORING = (
        r"scoring|subtasks?( \d+)?|partial (scores?|points?)|source|credits|hack(s|ing)?( format)?"
    )


SAMPLE_SECTIONS = {Section.INPUT: Section.SAMPLE_INPUT, Section.OUTPUT: Section.SAMPLE_OUTPUT}
_ABOUT_SAMPLES = (Section.EXAMPLES, *SAMPLE_SECTIONS.values())


class Sample(NamedTuple):
    input: bytes
    answer: bytes


Sections = dict[Section, list[Block]]


def section_named(heading: str) -> Section | None:
    name = re.sub(r"\((?:file|input arrives|print output)[^()]*\)", "", heading.lower())
    name = name.strip(" :.*#-=")
    return next((each for each in Section if re.fullmatch(each.value, name)), None)


def sections_of(blocks: Iterable[Block]) -> Sections:
    sections: Sections = defaultdict(list)
    current, has_samples = Section.LEGEND, False
    for block in blocks:
        named = section_named(block.text) if block.kind is not Kind.PREFORMATTED else None
        if named in SAMPLE_SECTIONS and current in _ABOUT_SAMPLES and sections[Section.INPUT]:
            named = SAMPLE_SECTIONS[named]
        if named is Section.NOTES and not has_samples:  # AtCoder defines its terms there.
            named = Section.LEGEND
        if named:
            current, has_samples = named, has_samples or named in _ABOUT_SAMPLES
        elif block.kind is Kind.HEADING:
            current = Section.NOTES if has_samples else Section.LEGEND
        elif current not in SAMPLE_SECTIONS.values():
            sections[current].append(block)
        elif block.kind is Kind.PREFORMATTED:
            # An explanation may show another output, after that of the last input.
            has_an_input = len(sections[current]) < len(sections[Section.SAMPLE_INPUT])
            if current is Section.SAMPLE_INPUT or has_an_input or not sections[current]:
                sections[current].append(block)
            current = Section.EXAMPLES
    # Some copies of a statement repeat its later sections in the legend.
    later = {*sections[Section.INPUT], *sections[Section.OUTPUT], *sections[Section.INTERACTION]}
    sections[Section.LEGEND] = [each for each in sections[Section.LEGEND] if each not in later]
    return sections


def samples_of(sections: Sections) -> list[Sample]:
    """The samples, or none if their inputs and outputs cannot be paired."""
    inputs, answers = (
        [_sample_text(block.text) for block in sections[each]] for each in SAMPLE_SECTIONS.values()
    )
    return list(map(Sample, inputs, answers)) if len(inputs) == len(answers) else []


def _sample_text(text: str) -> bytes:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").strip("\n").splitlines()]
    return ("\n".join(lines).rstrip() + "\n").encode(errors="replace")
