"""Validators that are programs: a user's own, and a package's."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from harness.execution.compile.sources import Source
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.runs import Run
from harness.files import MAX_INPUT_BYTES, input_text, read_at_most
from harness.inputs.parts import InvalidInputError, Pieces
from harness.judging.tools import Tool, ToolError, TooSlowError

_ACCEPTS, _REJECTS = 42, 43
_GARBAGE, _PROBE_SECONDS = b"garbage \x01 -x 1..2\n\n\x7f ~ garbage\n", 2
_MOST_CALLS, _MOST_REMEMBERED, _LONGEST_REMEMBERED = 20, 4096, 200
_SAYS_INVALID = re.compile(
    rb"(?i)\s*(?:invalid|not valid|wrong|bad|fail|failed|error|no|false)(?: input)?\W*"
)


@dataclass(frozen=True)
class AnyText:
    """The validator of a problem that has none."""

    sources = ()

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        yield _as_text(file, name, strict), 1


@dataclass(frozen=True)
class ValidatorCall:
    """What a package gives its validators for one test."""

    arguments: tuple[tuple[str, ...], ...]
    """The command-line arguments of each of the package's validators, in order."""
    files: tuple[tuple[str, bytes], ...] = ()


@dataclass(frozen=True)
class PackageValidators:
    """A package's validators, all of which must accept an input, each with its own arguments.

    An input that is none of the package's tests is valid if some secret group would take it.
    """

    tools: tuple[Tool, ...]
    valid_status: int
    calls: Mapping[str, ValidatorCall]
    """The validators' arguments and files for each test, by the test's name."""
    names: Mapping[str, str] = field(repr=False)
    """Each test's name, by the `place_of` its input file."""

    @property
    def sources(self) -> list[Source]:
        return [tool.source for tool in self.tools]

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        text = _as_text(file, name, strict, may_be_empty=True)
        own = self.calls.get(name) or self.calls.get(self.names.get(place_of(name), ""))
        objections = []
        for call in [own] if own else self._distinct_calls:
            is_remembered = executor.screens and len(text) <= _LONGEST_REMEMBERED
            try:
                ask = self._remembered_objection if is_remembered else self._objection
                objection = ask(call, text, executor)
            except ToolError as error:
                if own or isinstance(error, TooSlowError) or not error.input:
                    raise
                objection = str(error)  # Many reject an input by a failed assertion.
            if not objection:
                yield text, 1
                return
            objections.append(objection)
        raise InvalidInputError(f"{name}: {objections[0]}")

    @cached_property
    def _distinct_calls(self) -> list[ValidatorCall]:
        """The different calls of the secret groups. The last group, usually the loosest, comes
        first.
        """
        secret = [call for name, call in self.calls.items() if not name.startswith("sample/")]
        calls = [replace(call, files=()) for call in reversed(secret or [*self.calls.values()])]
        return list(dict.fromkeys(calls))[:_MOST_CALLS] or [ValidatorCall(((),) * len(self.tools))]

    @cached_property
    def _remembered_objection(self) -> Callable[[ValidatorCall, bytes, Any], str | None]:
        """`_objection` with a cache, since a search draws the same small inputs again and again."""
        return lru_cache(_MOST_REMEMBERED)(self._objection)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _objection(self, call: ValidatorCall, text: bytes, executor: Executor) -> str | None:
        for tool, arguments in zip(self.tools, call.arguments, strict=True):
            run = tool.run(text, arguments, executor=executor, files=dict(call.files) or None)
            if run.status != self.valid_status:
                return _rejection(tool, run)
        return None


def place_of(path: str | Path) -> str:
    """A file's real folder joined to its own name, so that a link to another test is
    not that test.
    """
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


@dataclass(frozen=True)
class UsersValidator:
    """A validator of no known convention. It is trusted once it has rejected garbage."""

    tool: Tool
    is_a_filter: bool = False
    """True beside a spec, where the validator sees only well-formed inputs and may rely on that."""

    @property
    def sources(self) -> list[Source]:
        return [self.tool.source]

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        self.demand_strictness()
        run = self.tool.run(text := _as_text(file, name, strict), executor=executor)
        objects = _SAYS_INVALID.fullmatch(run.stdout) and run.stdout.strip() not in text
        if run.status not in (0, 42) or (objects and not run.status):
            raise InvalidInputError(f"{name}: {_rejection(self.tool, run)}")
        yield text, 1

    def demand_strictness(self) -> None:
        if self._accepts_garbage:
            raise ToolError(
                f"{self.tool} accepts garbage, so its consent shows nothing. "
                "On an invalid input it must exit with 1."
            )

    @cached_property
    def _accepts_garbage(self) -> bool:
        run = self.tool.program.run(_GARBAGE, self.tool.with_time_limit(_PROBE_SECONDS).limits)
        if run.stop or run.status not in (0, 42) or _SAYS_INVALID.fullmatch(run.stdout):
            return False
        has_complained = bool(run.stdout.strip() or run.stderr.strip())
        return has_complained or not self.is_a_filter


@dataclass(frozen=True)
class FunctionValidator(UsersValidator):
    """The validator that calls `valid` in jury.py. A crash of the function rejects nothing."""

    def read(
        self,
        file: BinaryIO,
        name: str,
        strict: bool = False,
        max_units: int = 0,
        executor: Executor = LAUNCHES,
    ) -> Pieces:
        run = self.tool.run(text := _as_text(file, name, strict), executor=executor)
        if run.status == _REJECTS:
            raise InvalidInputError(f"{name}: {_rejection(self.tool, run)}")
        if run.status != _ACCEPTS:
            raise self.tool.failure(run, text)
        yield text, 1

    def demand_strictness(self) -> None:
        """Demand nothing, since the spec keeps garbage from the function."""


def _as_text(file: BinaryIO, name: str, strict: bool, may_be_empty: bool = False) -> bytes:
    data = read_at_most(file, MAX_INPUT_BYTES, name)
    if not data and may_be_empty:
        return data
    text = input_text(name, data)
    if not text.strip() and not may_be_empty:
        raise InvalidInputError(f"{name} is empty")
    if b"\0" in text:
        raise InvalidInputError(f"{name} is not plain text; save it as UTF-8 or ASCII")
    if strict and text != data:
        raise InvalidInputError(f"{name}: each line must end in LF, with no byte-order mark")
    return text


def _rejection(tool: Tool, run: Run) -> str:
    said = (run.stderr or run.stdout)[-1000:].decode(errors="replace").strip()
    return f"{tool} rejects it. {said}".strip()
