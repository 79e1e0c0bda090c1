"""The clock for budgets of time, and the deadline of the work that is under way.

The clock stands still during a build, and while a run waits for its turn at the machine. Otherwise
a first build, or another program's time-outs, could use up a search.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """A deadline has passed. It is no Exception, so that nothing catches it by mistake."""


class _Thread(threading.local):
    left_out = 0.0
    deadline = math.inf


_thread = _Thread()


def now() -> float:
    return time.monotonic() - _thread.left_out


def wall_time() -> float:
    """The time for a deadline that several machines share. Nothing is left out of it."""
    return time.time()


def leave_out(seconds: float) -> None:
    _thread.left_out += seconds


@contextmanager
def stopped() -> Iterator[None]:
    """A context whose time is left out, and in which no deadline applies."""
    began = now()
    try:
        with no_deadline():
            yield
    finally:
        leave_out(now() - began)


@contextmanager
def deadline(at: float) -> Iterator[None]:
    """A context that ends early, in silence, if a `check` inside it finds the time past `at`.

    An earlier deadline around it still holds, and its OutOfTime passes through.
    """
    outer = _thread.deadline
    _thread.deadline = min(outer, at)
    try:
        yield
    except OutOfTime:
        if outer <= at or now() <= at:
            raise
    finally:
        _thread.deadline = outer


@contextmanager
def no_deadline() -> Iterator[None]:
    """A context for work that must not be cut short, such as confirming a failure."""
    outer, _thread.deadline = _thread.deadline, math.inf
    try:
        yield
    finally:
        _thread.deadline = outer


def seconds_left() -> float:
    return _thread.deadline - now()


def check() -> None:
    """Raise OutOfTime if the deadline has passed. Every loop that may run long calls this."""
    if now() > _thread.deadline:
        raise OutOfTime
