"""Executors, which decide how a program's process comes about. Whoever runs a program passes one.

`LAUNCHES` starts a new process for each run, and its results decide. The executor in servers/ is
faster, and its results only screen.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from harness.execution.compile.programs import Program
from harness.execution.run.launchers import temporary_folder
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run

Order = tuple[bytes, tuple[str, ...]]
"""The input and the arguments of one run."""


class Executor(Protocol):
    @property
    def screens(self) -> bool:
        """True for a fast executor, whose failures count only once a new process has
        repeated them.
        """

    @property
    def is_alone(self) -> bool:
        """True if each run waits until it has the machine to itself."""

    def run(
        self,
        program: Program,
        stdin: bytes,
        limits: Limits,
        arguments: Sequence[str] = (),
        *,
        files: dict[str, bytes] | None = None,
        folder: Path | None = None,
    ) -> Run:
        """Run a program on this input. The parameters are those of `Program.run`."""

    def run_ahead(self, program: Program, limits: Limits, orders: Sequence[Order]) -> None:
        """Announce runs that will be asked for next, which an executor may make as one batch."""

    def scratch(self, program: Program, limits: Limits) -> AbstractContextManager[Path]:
        """An empty folder to run a program in."""


@dataclass(frozen=True)
class Launches:
    """The plain executor: a new process for each run, as on a judge."""

    is_alone: bool = False
    screens = False

    def run(
        self,
        program: Program,
        stdin: bytes,
        limits: Limits,
        arguments: Sequence[str] = (),
        *,
        files: dict[str, bytes] | None = None,
        folder: Path | None = None,
    ) -> Run:
        return program.run(
            stdin, limits, arguments, files=files, folder=folder, alone=self.is_alone
        )

    def run_ahead(self, program: Program, limits: Limits, orders: Sequence[Order]) -> None:
        """Make no runs ahead, since a batch of launches would save nothing."""

    def scratch(self, program: Program, limits: Limits) -> AbstractContextManager[Path]:
        return temporary_folder()


LAUNCHES: Executor = Launches()
ALONE: Executor = Launches(is_alone=True)
