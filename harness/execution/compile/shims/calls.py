"""Evaluates each line of the input as a call to a Python submission, in its interpreter.

With the argument --records, it writes a record after what each call has printed, which
judging/calls.py reads. Without it, as for a reference, it prints each value on a line.
"""

from __future__ import annotations

import ast
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

RECORDS = "--records"
START, BETWEEN, END = "\0\x1ecall ", "\x1f", "\x1d"
SEQUENCES = (list, tuple, set, frozenset)
SCALARS = (bool, int, float, str, bytes, type(None))
DECOYS = ((0x5EED1, 0x5EED2), (0.125, 0.625), ("decoy one", "decoy two"), ([0x5EED1], [0x5EED2]))
"""Pairs of values. Nothing honest equals both of a pair."""


class Namespace:
    """The names that the calls see: the driver's, then the submission's, then the builtins.

    Only a function or a class of the submission hides a builtin, or a name that the driver has
    from `import *`. A mere variable does not.
    """

    def __init__(self, driver: Any, submission: dict[str, Any]) -> None:
        self._submission, self._used_by_the_driver = submission, names_in(driver)
        self._borrowed: dict[str, Any] = {}
        self._weak = set(vars(builtins))
        self.names: dict[str, Any] = {"__name__": "solution", "__honest__": honest}
        self.borrow_for(driver)
        exec(driver, self.names)
        for name, value in self.names.items():
            if name.startswith("__") or not self._is_the_teachers(name):
                continue
            if name not in driver.co_names:
                self._weak.add(name)
                self._borrowed[name] = value
            elif not callable(value):  # The submission's own trials may have changed this data.
                submission[name] = value

    def borrow_for(self, code: Any) -> None:
        """Copy from the submission the present value of each name that this code or
        the driver uses.
        """
        for name in (names_in(code) | self._used_by_the_driver) & self._submission.keys():
            value = self._submission[name]
            if not self._is_the_teachers(name) and (callable(value) or name not in self._weak):
                self.names[name] = self._borrowed[name] = value

    def _is_the_teachers(self, name: str) -> bool:
        """True for a name to which the driver, or a line of the test, has given a value."""
        is_borrowed = name in self._borrowed and self._borrowed[name] is self.names.get(name)
        return name in self.names and not is_borrowed


def names_in(code: Any) -> set[str]:
    inner = (names_in(each) for each in code.co_consts if isinstance(each, type(code)))
    return set(code.co_names).union(*inner)


class WithHonestResults(ast.NodeTransformer):
    """Passes the result of each call in a line through `honest`."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        return ast.copy_location(ast.Call(ast.Name("__honest__", ast.Load()), [node], []), node)


def honest(result: Any) -> Any:
    """The result itself. Raises TypeError if it holds an object that equals whatever it meets."""
    queue, seen = [result], set()
    for value in queue:
        if type(value) in SCALARS or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, dict):
            queue += value.values()
        elif isinstance(value, SEQUENCES):
            queue += value
        if hasattr(type(value).__eq__, "__code__") and equals_everything(value):
            raise TypeError(f"an object of the class {type(value).__name__} equals everything")
    return result


def equals_everything(value: Any) -> bool:
    for pair in DECOYS:
        try:
            if all(value == decoy for decoy in pair):
                return True
        except Exception:  # An honest __eq__ may well expect its own class.
            continue
    return False


def plain(value: Any) -> Any:
    """The value with each subclass of a builtin type, such as a Counter, as that type."""
    if type(value) in SCALARS or hasattr(value, "_value_"):  # An enum's member keeps its name.
        return value
    if isinstance(value, dict):
        return {plain(key): plain(each) for key, each in value.items()}
    for kind in SEQUENCES:
        if isinstance(value, kind):
            return kind(map(plain, value))
    conversions: Any = (int, int.__int__), (float, float.__float__), (str, str.__str__)
    for scalar, convert in conversions:
        if isinstance(value, scalar):
            return convert(value)
    return value


def texts_of(value: Any) -> tuple[str, str]:
    """The `repr` of a value as the builtin types write it, and as its own class does."""
    own = repr(value)
    try:
        simple = set(value) if type(value) is frozenset else plain(value)
        return repr(simple) if simple is not value and simple == value else own, own
    except Exception:  # It holds itself, or something that cannot be compared.
        return own, own


def compiled(line: str) -> tuple[Any, bool]:
    """The code of a line, and True if it is an expression and not some other statement."""
    tree = ast.parse(line, "the call")
    only = tree.body[0] if len(tree.body) == 1 else None
    whole: Any = ast.Expression(only.value) if isinstance(only, ast.Expr) else tree
    whole = ast.fix_missing_locations(WithHonestResults().visit(whole))
    mode = "exec" if whole is tree else "eval"
    return compile(whole, "the call", mode, dont_inherit=True), mode == "eval"


def record(*fields: str) -> None:
    escaped = (each.replace(BETWEEN, "\\x1f").replace(END, "\\x1d") for each in fields)
    stream: Any = sys.__stdout__
    sys.stdout.flush()
    stream.buffer.write(f"{START}{BETWEEN.join(escaped)}{END}".encode(errors="backslashreplace"))
    stream.flush()


def classes_of(error: BaseException, traceback: str) -> str:
    """The names under which a test may expect an exception: none, if the test itself raised it."""
    is_the_tests = traceback.count('\n  File "') == 1
    if is_the_tests and isinstance(error, (NameError, AttributeError, TypeError)):
        return ""
    return " ".join(each.__name__ for each in type(error).__mro__[:-1])


def run(
    driver: Any,
    submission: dict[str, Any],
    load: Callable[[], None],
    traceback_of: Callable[[BaseException], str],
) -> None:
    writes_records = RECORDS in sys.argv
    if writes_records:
        sys.argv.remove(RECORDS)
    lines = [each.strip().decode(errors="replace") for each in sys.stdin.buffer.read().splitlines()]
    exec(driver, submission)  # It may supply the submission with data and imports.
    load()
    namespace = Namespace(driver, submission)
    getattr(sys, "set_int_max_str_digits", int)(0)
    for line in filter(None, lines):
        code, is_expression = compiled(line)
        namespace.borrow_for(code)
        try:
            value = eval(code, namespace.names)
            texts = texts_of(value) if is_expression else ()
        except BaseException as error:
            if not (writes_records and is_expression) or isinstance(error, MemoryError):
                if isinstance(error, SystemExit):
                    raise RuntimeError("the call ends the program, and does not return") from None
                raise
            traceback = traceback_of(error)
            record("raised", type(error).__name__, classes_of(error, traceback), traceback)
        else:
            if writes_records:
                record("returned" if is_expression else "ran", *texts)
            elif is_expression:
                print(*texts[:1])
