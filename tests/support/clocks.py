"""A clock that the test controls, so that a budget of time is the same work on any machine."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

from harness.execution.run import clock
from harness.execution.run.runs import Run


@contextmanager
def working_clock(seconds_a_call=2e-6):
    """A context in which candycorn's clock moves only as this thread calls functions."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        if event in ("call", "c_call"):
            calls += 1

    own_time = SimpleNamespace(monotonic=lambda: calls * seconds_a_call)
    real_run_of = Run.of

    def without_queueing(reply, stdout):
        return real_run_of(reply | {"queued": 0}, stdout)

    with mock.patch.object(clock, "time", own_time), mock.patch.object(Run, "of", without_queueing):
        sys.setprofile(count)
        try:
            yield clock.now
        finally:
            sys.setprofile(None)
