"""The clock for budgets of time. It stands still while a run waits for its turn at the machine.

Otherwise another program's time-outs, each of which is repeated alone, could use up a search.
"""

import threading
import time


class _Queueing(threading.local):
    seconds = 0.0


_queueing = _Queueing()


def now() -> float:
    return time.monotonic() - _queueing.seconds


def leave_out(seconds: float) -> None:
    _queueing.seconds += seconds
