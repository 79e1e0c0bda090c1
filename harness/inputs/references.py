"""The kinds of reference: a program, or none at all."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.inputs.parts import Reference, Single
from harness.judging.interactive import InteractiveRunner
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool


@dataclass(frozen=True)
class ProgramReference:
    tool: Tool
    interactive_runner: InteractiveRunner | None = None
    """The interactive runner, for a problem whose answer is what the interactor writes."""
    data_files: tuple[tuple[str, bytes], ...] = ()

    @property
    def sources(self) -> list[Source]:
        return [self.tool.source]

    def answer(self, text: bytes) -> bytes:
        return self.answered(text)[0].answer

    def answered(
        self, text: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Single:
        tool = self.tool.with_time_limit(seconds) if seconds else self.tool
        if self.interactive_runner:
            answer = self.interactive_runner.answer_of(tool, text)
        else:
            answer = tool.output(text, executor=executor, files=dict(self.data_files) or None)
        return Single([TestCase(text, answer, is_answered_by_reference=True)])

    def answer_ahead(self, inputs: Sequence[bytes], executor: Executor) -> None:
        executor.run_ahead(self.tool.program, self.tool.limits, [(each, ()) for each in inputs])

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        return TestCase(text, answer)


@dataclass(frozen=True)
class NoReference(Reference):
    """The reference of a problem whose outputs are judged without an answer, or not at all."""

    sources = ()

    def answer(self, text: bytes) -> bytes:
        return b""

    def answered(
        self, text: bytes, seconds: float | None = None, executor: Executor = LAUNCHES
    ) -> Single:
        return Single([TestCase(text, b"", has_answer=False)])

    def stored(self, text: bytes, answer: bytes, name: str, answer_name: str) -> TestCase:
        return TestCase(text, answer)
