"""Loads a Python submission as the module `solution`, and runs a driver or the input's calls.

It runs in the submission's interpreter, with a call to `run` added at its end.
"""

from __future__ import annotations

import ast
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FUTURE_FLAGS = 0x1FE0000
MOST_READS = 100


class NoInput(BaseException):
    """A statement at the submission's top level keeps asking for input, and there is none."""


class Relay:
    """A proxy for a standard stream, whose target is a dummy while the submission loads."""

    def __init__(self) -> None:
        self.target: Any = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
        self.reads_left: float = MOST_READS

    def __getattr__(self, name: str) -> Any:
        if not callable(found := getattr(self.target, name)):
            return found

        def relayed(*given: Any, **named: Any) -> Any:
            if name.startswith("read"):
                self.reads_left -= 1
                if self.reads_left < 0:
                    raise NoInput
            return getattr(self.target, name)(*given, **named)

        return relayed

    def __iter__(self) -> Any:
        return iter(self.target)


def let_no_input_through(tree: ast.AST) -> None:
    """Make each `except:` that catches everything pass NoInput on, so that a retry loop ends."""
    vars(builtins)["__no_input__"] = NoInput
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and any(
            not each.type or getattr(each.type, "id", "") == "BaseException"
            for each in node.handlers
        ):
            handler = ast.ExceptHandler(ast.Name("__no_input__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(handler, node)))


def load(path: str, names: dict[str, Any]) -> None:
    """Run the submission's top level, with no input and no output.

    Students try out their functions there. A statement that fails is passed over, so that the
    functions below it are still defined.
    """
    with open(path, "rb") as file:
        text = file.read()
    tree = ast.parse(text, path)
    if b"except" in text:
        let_no_input_through(tree)
    streams, flags = (sys.stdin, sys.stdout), 0
    sys.stdin, sys.stdout = relays = Relay(), Relay()
    for statement in tree.body:
        code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            flags |= code.co_flags & FUTURE_FLAGS
        relays[0].reads_left = MOST_READS
        try:
            exec(code, names)
        except (Exception, SystemExit, NoInput) as error:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                raise
            print(f"Passed over line {statement.lineno}, which raised {error!r}.", file=sys.stderr)
    relays[0].reads_left = float("inf")
    sys.stdin, sys.stdout = relays[0].target, relays[1].target = streams


def compiled_driver(path: str) -> Any:
    """The driver's code, under a name that makes a traceback show none of its text."""
    with open(path, "rb") as file:
        return compile(file.read(), "the driver", "exec", dont_inherit=True)


def traceback_of(error: BaseException) -> str:
    """An exception as Python reports it, with only the frames that a student knows."""
    import traceback

    frames = [
        each
        for each in traceback.extract_tb(error.__traceback__)
        if each.filename != "<string>"
        if not os.path.basename(each.filename).startswith("candycorn_")
    ]
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames)]
    return "".join([*lines, *traceback.format_exception_only(type(error), error)])


def run(solution: str, driver: str, evaluates_calls: bool) -> None:
    solution, driver = (
        os.path.join(os.path.dirname(__file__), each) for each in (solution, driver)
    )
    sys.excepthook = lambda kind, error, frames: sys.stderr.write(traceback_of(error))
    module = sys.modules["solution"] = type(sys)("solution")
    module.__file__ = solution
    if evaluates_calls:
        calls = __import__("candycorn_calls")
        calls.run(
            compiled_driver(driver),
            vars(module),
            lambda: load(solution, vars(module)),
            traceback_of,
        )
        return
    load(solution, vars(module))
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = driver
    exec(compiled_driver(driver), vars(main))
