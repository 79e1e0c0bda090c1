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
from harness.execution.run.launchers import close_launchers, close_launchers_and_exit

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.context import ForkContext, SpawnContext

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_TRIES = 4  # Of a task whose workers keep dying.


@dataclass(frozen=True)
class Pool:
    """Workers that call `work(shared, task)`. Each is sent the `shared` value only once."""

    submit: Callable[[Callable[[Any, Any], Any], Any], "Future[Any]"]
    window: Callable[[], int]
    """A function that gives the number of tasks worth having submitted at once."""
    workers: Callable[[], int]
    """A function that gives the number of tasks that can run at once."""

    def results(
        self, work: Callable[[Any, Task], Result], tasks: Iterable[Task | None]
    ) -> Iterator[tuple[Task, "Future[Result]"]]:
        """Run the tasks, and yield each with its future as it ends.

        The next task is taken only when there is room for it. None in the place of a task waits for
        one that is running.
        """
        running: dict[Future[Result], tuple[Task, int]] = {}
        waiting = iter(tasks)
        while True:
            for task in waiting:
                if task is None:
                    break
                running[self.submit(work, task)] = task, 1
                if len(running) >= self.window():
                    break
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, tries = running.pop(future)
                if isinstance(future.exception(), BrokenExecutor) and tries < _MOST_TRIES:
                    running[self.submit(work, task)] = task, tries + 1
                else:
                    yield task, future


Workers = Callable[[Any], AbstractContextManager[Pool]]
"""A function that opens a pool whose workers share the given value."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def local_pool(jobs: int, shared: Any) -> Iterator[Pool]:
    """Open a pool of `jobs` local processes. Leaving the block ends them, with all that
    they run.
    """
    if jobs == 1:
        try:
            yield Pool(lambda work, task: _done(work, shared, task), lambda: 1, lambda: 1)
        except KeyboardInterrupt:
            close_launchers()  # Or the threads of `ahead` would wait for their runs to end.
            raise
        return

    processes = _Processes(jobs, shared)
    try:
        yield Pool(processes.submit, lambda: jobs + 1, lambda: jobs)
    except BrokenExecutor as error:
        raise JudgeError("worker processes keep dying; the machine may be out of memory") from error
    finally:
        processes.close()


@contextmanager
def in_the_background(work: Callable[[], object]) -> Iterator[None]:
    """Do some work in another process, which is ended with the block even if it is not done.

    A thread would not do: a worker that is forked meanwhile would inherit the locks that the thread
    holds, and wait for them for ever.
    """
    context = _process_context()
    lifeline, held = context.Pipe(duplex=False)
    process = context.Process(target=_work_and_exit, args=(work, lifeline, held))
    process.start()
    try:
        yield
    finally:
        process.terminate()
        process.join()
        held.close()
        lifeline.close()


def _process_context() -> "ForkContext | SpawnContext":
    import multiprocessing

    # A forked worker starts with the modules and the tests already in place.
    if sys.platform == "linux":
        return multiprocessing.get_context("fork")
    return multiprocessing.get_context("spawn")


class _Processes:
    """Worker processes. When one dies, all are replaced."""

    def __init__(self, jobs: int, shared: Any) -> None:
        self._jobs, self._shared = jobs, shared
        self._start()

    def submit(self, work: Callable[[Any, Any], Any], task: Any) -> "Future[Any]":
        try:
            return self._executor.submit(_work, work, task)
        except BrokenExecutor:
            self.close()
            self._start()
            return self._executor.submit(_work, work, task)

    def close(self) -> None:
        self._held.close()
        self._executor.shutdown()
        self._lifeline.close()

    def _start(self) -> None:
        from concurrent.futures import ProcessPoolExecutor

        context = _process_context()
        self._lifeline, self._held = context.Pipe(duplex=False)
        arguments = self._shared, self._lifeline, self._held
        self._executor = ProcessPoolExecutor(self._jobs, context, _become_worker, arguments)


def ahead(work: Callable[[Task], Result], tasks: Iterable[Task], threads: int) -> Iterator[Result]:
    """Like `map`, but threads already work on the next few tasks. For work that waits
    on a program.
    """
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


def _work_and_exit(work: Callable[[], object], lifeline: "Connection", held: "Connection") -> None:
    _become_worker(None, lifeline, held)
    try:
        work()
    finally:
        close_launchers_and_exit()


def _become_worker(shared: Any, lifeline: "Connection", held: "Connection") -> None:
    global _shared
    _shared = shared
    held.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # As soon as one worker has ended, the executor sends this signal to the others.
    signal.signal(signal.SIGTERM, lambda *_: close_launchers_and_exit())

    def end_with_the_harness() -> None:
        lifeline.poll(None)
        close_launchers_and_exit()

    threading.Thread(target=end_with_the_harness, daemon=True).start()
