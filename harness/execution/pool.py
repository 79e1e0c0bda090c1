"""Workers: this process, several processes, or (in cluster.py) other machines."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from harness.errors import JudgeError
from harness.execution.launching import close_launchers

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Pool:
    """Calls `work(shared, task)` on workers, each of which is given `shared` only once."""

    submit: Callable[[Callable[[Any, Any], Any], Any], "Future[Any]"]
    window: Callable[[], int]
    """How many tasks are worth having under way."""

    def results(
        self, work: Callable[[Any, Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, "Future[Result]"]]:
        """Each task as it ends. The next task is asked for only when there is room for it."""
        running: dict[Future[Result], Task] = {}
        waiting = iter(tasks)
        while True:
            for task in waiting:
                running[self.submit(work, task)] = task
                if len(running) >= self.window():
                    break
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future


Workers = Callable[[Any], AbstractContextManager[Pool]]
"""Opens a pool whose workers share the given value."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def local_pool(jobs: int, shared: Any) -> Iterator[Pool]:
    """Leaving the block, or dying, ends the workers at once, with all that they run."""
    if jobs == 1:
        try:
            yield Pool(lambda work, task: _done(work, shared, task), lambda: 1)
        except KeyboardInterrupt:
            close_launchers()  # Or the threads of `ahead` would wait for their runs to end.
            raise
        return

    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts with the modules and the tests already in place.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _become_worker, (shared, lifeline, held))
    try:
        yield Pool(lambda work, task: executor.submit(_work, work, task), lambda: jobs + 1)
    except BrokenExecutor as error:
        raise JudgeError("a worker process died; the machine may be out of memory") from error
    finally:
        held.close()
        executor.shutdown()
        lifeline.close()


def ahead(work: Callable[[Task], Result], tasks: Iterable[Task], threads: int) -> Iterator[Result]:
    """Like `map`, with the next few tasks already under way: for work that waits on a program."""
    if threads == 1:
        yield from map(work, tasks)
        return
    executor = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(executor.submit(work, task))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _done(work: Callable[[Any, Task], Result], shared: Any, task: Task) -> "Future[Result]":
    future: Future[Result] = Future()
    try:
        future.set_result(work(shared, task))
    except Exception as error:
        future.set_exception(error)
    return future


_shared: Any = None


def _work(work: Callable[[Any, Task], Result], task: Task) -> Result:
    return work(_shared, task)


def _become_worker(shared: Any, lifeline: "Connection", held: "Connection") -> None:
    global _shared
    _shared = shared
    held.close()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)

    def end_with_the_harness() -> None:
        lifeline.poll(None)
        close_launchers()
        os._exit(0)

    threading.Thread(target=end_with_the_harness, daemon=True).start()
