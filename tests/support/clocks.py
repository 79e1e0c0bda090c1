"""Clocks that the test controls, so that a budget of time is the same work on a busy machine."""

import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

from harness.execution.run import clock
from harness.execution.run.runs import Run
from harness.execution.servers.server import Server
from harness.inputs import generator


@contextmanager
def _clock_that_reads(seconds):
    """A context in which candycorn's clock is this function, and no run is charged its queueing."""
    real_run_of = Run.of

    def without_queueing(reply, stdout):
        return real_run_of(reply | {"queued": 0}, stdout)

    own_time = SimpleNamespace(monotonic=seconds, time=seconds)
    with mock.patch.object(clock, "time", own_time), mock.patch.object(Run, "of", without_queueing):
        yield


@contextmanager
def working_clock(seconds_a_call=2e-6):
    """A context in which candycorn's clock moves only as this thread calls functions."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        if event in ("call", "c_call"):
            calls += 1

    with _clock_that_reads(lambda: calls * seconds_a_call):
        sys.setprofile(count)
        try:
            yield clock.now
        finally:
            sys.setprofile(None)


@contextmanager
def cpu_clock():
    """A context in which the clock counts the CPU time of this process and of what it runs."""
    of_runs = 0.0

    def charged(make):
        def run(*arguments):
            nonlocal of_runs
            made = make(*arguments)
            of_runs += made.cpu_seconds if made else 0
            return made

        return run

    def hosted(tool, recipe, arguments, record, seconds):  # A generator's host reports no time.
        nonlocal of_runs
        run, log = real_hosted(tool, recipe, arguments, record, seconds)
        of_runs += seconds if run.stop else 0
        return run, log

    real_hosted = generator.run_hosted
    with (
        mock.patch.object(generator, "run_hosted", hosted),
        _clock_that_reads(lambda: time.process_time() + of_runs),
        mock.patch.object(Run, "of", charged(Run.of)),
        mock.patch.object(Server, "run", charged(Server.run)),
        mock.patch.object(Server, "made_ahead", charged(Server.made_ahead)),
    ):
        yield
