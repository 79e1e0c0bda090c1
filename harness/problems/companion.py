"""Receiving problems from Competitive Companion, a browser extension that posts each as JSON.

Any program on this machine can post, so nothing in a request is trusted.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import cattrs

from harness.errors import UnusableError
from harness.files import MIB, input_text
from harness.problems.new_problem import NewProblem, folder_name
from harness.problems.settings import usable_limits
from harness.statements.sections import Sample

MAX_REQUEST_BYTES, MAX_PROBLEMS, MAX_SAMPLES = 16 * MIB, 100, 200
_REQUEST_SECONDS = 10
_OWN_HOST = re.compile(r"(?:localhost|127\.0\.0\.1)(?::\d+)?")


@dataclass(frozen=True)
class _Test:
    input: str
    output: str


@dataclass(frozen=True)
class _Stream:
    type: str = ""
    fileName: str = ""  # noqa: N815

    @property
    def is_usable(self) -> bool:
        """True for a standard stream, or for one file with a plain name."""
        if self.fileName or self.type == "file":
            return bool(re.fullmatch(r"\w[\w.-]{0,99}", self.fileName, re.ASCII))
        return self.type in ("", "stdin", "stdout")


@dataclass(frozen=True)
class _Batch:
    id: str = ""
    size: int = 1


@dataclass(frozen=True)
class Received:
    """One problem, with the extension's own names for its fields."""

    name: str
    tests: list[_Test]
    timeLimit: float | None = None  # noqa: N815
    """The time limit in milliseconds."""
    memoryLimit: float | None = None  # noqa: N815
    interactive: bool = False
    input: _Stream = _Stream()
    output: _Stream = _Stream()
    batch: _Batch = field(default_factory=_Batch)

    @property
    def folder_name(self) -> str:
        return folder_name(self.name)

    def new_problem(self) -> NewProblem:
        settings, notes = usable_limits((self.timeLimit or 0) / 1000, self.memoryLimit)
        if self.interactive:
            return NewProblem(
                settings, notes=[*notes, "It is interactive, and needs an interactor."]
            )
        if self.input.is_usable and self.output.is_usable:
            names = self.input.fileName or None, self.output.fileName or None
            settings = replace(settings, input_file=names[0], output_file=names[1])
        else:
            notes.append(
                "The judge names its files by a pattern, or by a name that is not plain, so "
                "standard input and output are used."
            )
        samples = [Sample(_text(test.input), _text(test.output)) for test in self.tests]
        return NewProblem.from_samples(settings, samples, notes)


def _text(text: str) -> bytes:
    return input_text("a sample", text.encode(errors="replace"))


def received_problems(port: int, when_ready: Callable[[int], object]) -> Iterator[Received]:
    """Listen on localhost, and yield the problem or each problem of the contest that is posted.

    `when_ready` is called with the port, which the system chooses if `port` is 0.
    """
    try:
        server = _Server(("127.0.0.1", port), _Handler)
    except OSError as error:
        raise UnusableError(
            f"cannot listen on port {port}: {error.strerror}. Give --port"
        ) from None
    with server:
        when_ready(server.server_port)
        first = server.next_problem()
        yield first
        for _ in range(first.batch.size - 1):
            while (problem := server.next_problem()).batch != first.batch:
                continue
            yield problem


class _Server(HTTPServer):
    received: Received | None = None

    def next_problem(self) -> Received:
        self.received = None
        while not self.received:
            self.handle_request()
        return self.received

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore a client that hangs up, where the default would print a traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = _REQUEST_SECONDS

    def do_POST(self) -> None:
        self.send_response(self._status())
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, where the default would print each request."""

    def _status(self) -> HTTPStatus:
        # A web page cannot post JSON without asking first, unless it makes its name lead here.
        is_json = self.headers.get_content_type() == "application/json"
        if not (is_json and _OWN_HOST.fullmatch(self.headers.get("Host", ""))):
            return HTTPStatus.FORBIDDEN
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,18}", length) or int(length) > MAX_REQUEST_BYTES:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        try:
            problem = cattrs.structure(json.loads(self.rfile.read(int(length))), Received)
        except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
            return HTTPStatus.BAD_REQUEST
        if len(problem.tests) > MAX_SAMPLES or problem.batch.size > MAX_PROBLEMS:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        self.server.received = problem
        return HTTPStatus.OK
