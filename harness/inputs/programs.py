"""A reference and a validator that are programs."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import BinaryIO

from harness.execution.compile.sources import Source
from harness.files import MAX_INPUT_BYTES, input_text, read_at_most
from harness.inputs.parts import InvalidInputError, Pieces, Single
from harness.judging.dialogues import DialogueRunner
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool

_SAYS_INVALID = re.compile(
    rb"(?i)\s*(?:invalid|not valid|wrong|bad|fail|failed|error|no|false)(?: input)?\W*"
)


@dataclass(frozen=True)
class ProgramReference:
    tool: Tool
    dialogue: DialogueRunner | None = None
    """If the answer is what an interactor writes."""

    @property
    def sources(self) -> list[Source]:
        return [self.tool.source]

    def answer(self, text: bytes) -> bytes:
        return self.dialogue.answer_of(self.tool, text) if self.dialogue else self.tool.output(text)

    def answered(self, text: bytes, seconds: float | None = None) -> Single:
        timed = replace(self, tool=self.tool.hurried(seconds)) if seconds else self
        return Single([TestCase(text, timed.answer(text))])

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        return TestCase(text, answer)


@dataclass(frozen=True)
class NoReference:
    """For a problem whose outputs are judged without an answer, or not at all."""

    sources = ()

    def answer(self, text: bytes) -> bytes:
        return b""

    def answered(self, text: bytes, seconds: float | None = None) -> Single:
        return Single([TestCase(text, b"", has_answer=False)])

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        return TestCase(text, answer)


@dataclass(frozen=True)
class ProgramValidator:
    """All of the programs must accept. With none, any text is valid."""

    tools: tuple[Tool, ...] = ()
    arguments: tuple[tuple[str, ...], ...] = ()
    """For each of them."""
    valid_statuses: tuple[int, ...] = (0, 42)

    @property
    def sources(self) -> list[Source]:
        return [tool.source for tool in self.tools]

    def read(self, file: BinaryIO, name: str, strict: bool = False, max_units: int = 0) -> Pieces:
        text = input_text(name, data := read_at_most(file, MAX_INPUT_BYTES, name))
        if not text.strip():
            raise InvalidInputError(f"{name} is empty")
        if b"\0" in text:
            raise InvalidInputError(f"{name} is not plain text; save it as UTF-8 or ASCII")
        if strict and text != data:
            raise InvalidInputError(f"{name}: each line must end in LF, with no byte-order mark")
        for tool, arguments in zip_longest(self.tools, self.arguments):
            run = tool.run(text, arguments or ())
            objects = _SAYS_INVALID.fullmatch(run.stdout) and run.stdout.strip() not in text
            if run.status not in self.valid_statuses or (objects and not run.status):
                said = (run.stderr or run.stdout)[-1000:].decode(errors="replace").strip()
                raise InvalidInputError(f"{name}: {tool} rejects it. {said}".strip())
        yield text, 1
