"""A problem's statement, and what it says."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, plain_text, read_file
from harness.statements.blocks import Block, Kind
from harness.statements.draft import Draft, draft_of
from harness.statements.header import header_in
from harness.statements.judging_facts import JudgingFacts, judging_facts
from harness.statements.markup import latex_blocks, markdown_blocks, text_blocks
from harness.statements.output_form import OutputForm, output_form
from harness.statements.pages import page_blocks, problems_in
from harness.statements.printed_layout import printed_layouts
from harness.statements.prose_layout import prose_layouts
from harness.statements.sections import Sample, Section, samples_of, sections_of
from harness.statements.sentences import Prose, Sentence, sentences_of

MAX_STATEMENT_BYTES = 16 * MIB
"""A page that a browser has saved with its pictures has a few MiB."""
_READERS = {".html": page_blocks, ".md": markdown_blocks, ".tex": latex_blocks, ".txt": text_blocks}
_SUFFIXES = {".htm": ".html", ".xhtml": ".html", ".markdown": ".md"}
_SIGNS = {
    ".html": r"(?i)<(?:html|body|h[1-4]|div)\b(?![\s\S]*^## )",
    ".tex": r"\\(?:section|begin\{problem|InputFile|problemname)",
    ".md": r"^(?:#+ [A-Z]|```)",
}
"""A pattern that shows each format, for a statement that has no file name."""


def format_of(name: str, text: str) -> str:
    """The usual extension of a statement's format."""
    suffix = Path(name).suffix.lower()
    if (suffix := _SUFFIXES.get(suffix, suffix)) in _READERS:
        return suffix
    return next(
        (each for each, sign in _SIGNS.items() if re.search(sign, text, re.MULTILINE)), ".txt"
    )


def statements_in(name: str, data: bytes) -> "list[tuple[str, Statement]]":
    """Each problem of a page with its title. A lone problem has the empty title."""
    text = "" if data.startswith(b"%PDF") else plain_text(name, data).decode(errors="replace")
    try:
        problems = problems_in(text) if format_of(name, text) == ".html" else []
    except RecursionError:
        problems = []  # Statement says so.
    if not problems:
        return [("", Statement(name, data))]
    return [(title, Statement(name, html.encode())) for title, html in problems]


class Statement:
    """A parsed statement. `samples` are for one that prints none, as in a package."""

    def __init__(self, name: str, data: bytes, samples: tuple[Sample, ...] = ()) -> None:
        if data.startswith(b"%PDF"):
            raise UnusableError(f"{name} is a PDF; save the statement as HTML, Markdown or text")
        self.name, self.text = name, plain_text(name, data).decode(errors="replace")
        self.format = format_of(name, self.text)
        try:
            if self.format == ".html" and (problems := problems_in(self.text)):
                raise UnusableError(
                    f"{name} holds {len(problems)} problems. `candycorn init DIR --statement` "
                    "makes a folder for each."
                )
            self.blocks = _READERS[self.format](self.text)
            self._sections = sections_of(self.blocks)
            self._prose = self._read_prose()
        except RecursionError:
            raise UnusableError(f"{name} is nested too deeply to be a statement") from None
        self.samples = samples_of(self._sections) or list(samples)

    @classmethod
    def load(cls, path: Path, samples: tuple[Sample, ...] = ()) -> "Statement":
        return cls(str(path), read_file(path, MAX_STATEMENT_BYTES), samples)

    @cached_property
    def facts(self) -> JudgingFacts:
        header = header_in(
            "\n".join(e.text for e in self.blocks if e.kind is not Kind.PREFORMATTED)
        )
        headings = (each.text.lower() for each in self.blocks if each.kind is Kind.HEADING)
        has_an_interaction = any(re.fullmatch("interaction( protocol)?", e) for e in headings)
        return judging_facts(header, self._prose, self.samples, has_an_interaction)

    @cached_property
    def output_form(self) -> OutputForm:
        return output_form(self._prose, self.samples)

    @property
    def missing_limits(self) -> list[str]:
        """The kinds of limit, of time and memory, that the statement does not give."""
        limits = {"time": self.facts.seconds, "memory": self.facts.mebibytes}
        return [kind for kind, limit in limits.items() if not limit]

    @cached_property
    def draft(self) -> Draft:
        if self.facts.is_interactive:
            return Draft(failure="the problem is interactive")
        layouts = chain(
            printed_layouts(self._sections[Section.INPUT]), prose_layouts(self._prose.input)
        )
        return draft_of(layouts, self._prose, [each.input for each in self.samples])

    def _read_prose(self) -> Prose:
        return Prose(
            legend=self._sentences(Section.LEGEND),
            constraints=self._sentences(Section.CONSTRAINTS),
            input=self._sentences(Section.INPUT),
            output=self._sentences(Section.OUTPUT),
            interaction=self._sentences(Section.INTERACTION),
            notes=self._sentences(Section.EXAMPLES) + self._sentences(Section.NOTES),
        )

    def _sentences(self, section: Section) -> list[Sentence]:
        has_bare_names = not any("⟨" in block.text for block in self._sections[Section.INPUT])
        return sentences_of(self._paragraphs(section), has_bare_names)

    def _paragraphs(self, section: Section) -> Iterator[Block]:
        for block in self._sections[section]:
            if block.kind is Kind.PARAGRAPH:
                yield block
            elif section in (Section.LEGEND, Section.CONSTRAINTS):
                yield from (Block(Kind.PARAGRAPH, line) for line in block.text.splitlines())
