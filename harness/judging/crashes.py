"""The kind of a crash and its line, in words that cannot carry a secret test's contents."""

import builtins
import re
import signal
from dataclasses import dataclass
from importlib import import_module

from harness.execution.compile.messages import places_in
from harness.execution.compile.sources import Source
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import TestResult, Verdict

_JAVA_EXCEPTIONS = """ArithmeticException ArrayIndexOutOfBoundsException ClassCastException
    ConcurrentModificationException IllegalArgumentException IllegalStateException
    IndexOutOfBoundsException InputMismatchException NegativeArraySizeException
    NoSuchElementException NullPointerException NumberFormatException StackOverflowError
    StringIndexOutOfBoundsException"""
_EXCEPTIONS = {
    "java": re.compile(rf"\bjava\.\w+\.({'|'.join(_JAVA_EXCEPTIONS.split())})\b"),
    "javascript": re.compile(r"(?m)^((?:Type|Range|Reference|Syntax|Assertion|URI|Eval)?Error)\b"),
}
_PYTHON_EXCEPTION = re.compile(r"(?m)^ +File .*\n(?: .*\n)*([\w.<>]+)(?=:|$)")
_PYTHON_MODULES = """argparse binascii calendar configparser copy _csv dataclasses decimal graphlib
    io json.decoder _pickle queue _queue re shutil statistics struct tokenize zipfile"""
"""The standard modules whose exceptions are named. Importing one of these has no effect."""
_PANICS = {
    "index out of bounds|out of range for|is out of bounds": "an index out of range",
    "divide by zero|divisor of zero": "a division by zero",
    "with overflow": "an integer overflow",
    r"Option::unwrap\(\)": "an unwrap of None",
    r"Result::unwrap\(\)": "an unwrap of an error",
    "assertion .*failed": "a failed assertion",
    "overflowed its stack": "a stack overflow",
    "panicked at": "a panic",
}
_DIAGNOSED = {
    "out of range|out of bounds": "an index out of range",
    "division by zero": "a division by zero",
    "signed integer overflow": "an integer overflow",
    "stack-overflow": "a stack overflow",
    "null pointer|bad pointer": "a bad pointer or index",
    "without a return": "a missing return",
    "the assertion": "a failed assertion",
    "nothing caught": "an uncaught exception",
}


@dataclass(frozen=True)
class Crash:
    kind: str
    """The kind of crash, such as IndexError or SIGSEGV.

    It is from a fixed set, or is a class in the program's own source, so it leaks nothing.
    """
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return self.kind + (f", at line {self.line} of {self.file}" if self.file else "")


def crash_of(failure: TestResult, source: Source, diagnosis: Diagnosis | None) -> Crash | None:
    if failure.verdict is not Verdict.RTE:
        return None
    said, dialect = failure.run.stderr.decode(errors="replace"), source.language.dialect
    lengths = {name: data.count(b"\n") + 1 for name, data in source.files}
    places = [each for each in places_in(said, lengths) if each.line <= lengths[each.file]]
    file, line = (places[-1] if dialect == "python" else places[0]) if places else (None, None)
    kind = _kind_in(said, source)
    if diagnosis:
        file, line = diagnosis.file, diagnosis.line
        kind = kind or _first_kind(_DIAGNOSED, diagnosis.cause)
    return Crash(kind or _ending(failure.run.status), file, line)


def _kind_in(said: str, source: Source) -> str | None:
    """The kind of crash that a language's runtime reports on standard error."""
    dialect = source.language.dialect
    if dialect == "rust":
        return _first_kind(_PANICS, said)
    if dialect == "python":
        names = _PYTHON_EXCEPTION.findall(said)
        return _python_exception(names[-1], source) if names else None
    kinds = _EXCEPTIONS[dialect].findall(said) if dialect in _EXCEPTIONS else []
    return kinds[-1] if kinds else None


def _python_exception(full_name: str, source: Source) -> str:
    module, _, name = full_name.rpartition(".")
    known = import_module(module) if module in _PYTHON_MODULES.split() else builtins
    found = getattr(known, name, None)
    if isinstance(found, type) and issubclass(found, BaseException):
        return name if known is builtins else full_name.lstrip("_")
    definition = re.compile(rb"\bclass +%b *\(" % re.escape(name).encode())
    return name if any(definition.search(data) for _, data in source.files) else "an exception"


def _first_kind(kinds: dict[str, str], text: str) -> str | None:
    return next((kind for sign, kind in kinds.items() if re.search(sign, text)), None)


def _ending(status: int) -> str:
    names = {-each.value: each.name for each in signal.Signals}
    return names.get(status, "an exit status other than 0")
