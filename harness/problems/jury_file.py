"""jury.py, whose functions are a problem's reference, validator and checker."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import UnusableError
from harness.execution.compile.sources import Source, own_source

if TYPE_CHECKING:
    from harness.spec.model import Spec

JURY_FILE = "jury.py"
FUNCTIONS = {"reference": "solve", "validator": "valid", "checker": "check"}
"""The name of the function for each part of a problem."""

_READERS = ("output", "answer")
_READS_INPUT = re.compile(rb"(?m)^[^#\n]*(?:(?<![\w.])input *\(|\bstdin\b|\bopen\(0)")
_MAIN_GUARD = re.compile(rb"""(?m)^if +__name__ *== *["']__main__["'] *:""")
_TEMPLATE = '''"""This problem's parts as functions. Fill in any, and rename this file to jury.py.

A function may take any of its parameters, in any order.{each_case}
"""


def solve({parameters}):
    """Return the answer: a value, or a list of lines or of values. It may be slow."""
    ...


def valid({parameters}):
    """Return False for an input that the statement forbids, and input.spec lets through."""
{assumptions}    ...


def check({parameters}, output, answer):
    """Assert that the output is right. Only a problem with several right answers needs this.

    `output` and `answer` each have .int(), .ints(k), .word() and .line().
    """
    ...
'''


@dataclass(frozen=True)
class JuryFile:
    path: Path
    source: Source
    functions: dict[str, list[str]]
    """The parameters of each function that is filled in, by its name."""

    @classmethod
    def among(cls, files: Iterable[Path]) -> "JuryFile | None":
        """The jury.py among these files. One that reads input itself has no functions to call."""
        if not (path := next((each for each in files if each.name.lower() == JURY_FILE), None)):
            return None
        if _READS_INPUT.search((source := own_source(path)).text):
            return cls(path, source, {})
        try:
            tree = ast.parse(source.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or 1
            raise UnusableError(f"{path}:{line}: {getattr(error, 'msg', error)}") from error
        return cls(path, source, dict(_functions(tree)))

    def program(self, function: str, spec: "Spec") -> Source:
        """A stand-alone program that reads an input by the spec, and calls one function."""
        from harness.spec.model import SpecError
        from harness.spec.reading_code import parameters_of, reading_code

        known = [*parameters_of(spec).values(), *(_READERS if function == "check" else ())]
        if unknown := [each for each in self.functions[function] if each not in known]:
            raise UnusableError(
                f"{self.path}: {function} has the parameter {unknown[0]}, which the spec does not "
                f"name. It may have {', '.join(known)}."
            )
        try:
            reading = reading_code(spec)
        except SpecError as error:
            raise UnusableError(f"{self.path}: {error}; write a program for this part") from error
        call = (
            f"_candycorn_run({function!r}, {function}, {self.functions[function]}, _candycorn_read)"
        )
        own = _MAIN_GUARD.sub(b"if False:", self.source.text)
        text = own + f"\n\n{_driver()}\n\n{reading}\n\n{call}\n".encode()
        files = ((name, text if name == self.source.entry else e) for name, e in self.source.files)
        return replace(self.source, files=tuple(files))


def template_for(spec: "Spec") -> str:
    """The text of jury.py.template, with this spec's parameters and its assumed sentences."""
    from harness.spec.reading_code import parameters_of_a_case

    return _TEMPLATE.format(
        parameters=", ".join(parameters_of_a_case(spec)),
        each_case=" It is called once for each test case." if spec.cases else "",
        assumptions="".join(f"    # {' '.join(each.split())}\n" for each in spec.assumptions),
    )


def _functions(tree: ast.Module) -> Iterator[tuple[str, list[str]]]:
    """The name and the parameters of each part that has more than a docstring, `...` or `pass`."""
    for node in tree.body:
        match node:
            case ast.FunctionDef(name, arguments, body) if not all(map(_is_a_placeholder, body)):
                if name in FUNCTIONS.values():
                    yield name, _parameters(arguments)
            case ast.Assign([ast.Name(name)], ast.Lambda(arguments)) if name in FUNCTIONS.values():
                yield name, _parameters(arguments)


def _parameters(arguments: ast.arguments) -> list[str]:
    """The names of the parameters that have no default."""
    plain = [*arguments.posonlyargs, *arguments.args]
    needed = plain[: len(plain) - len(arguments.defaults)]
    pairs = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    return [each.arg for each in (*needed, *(each for each, default in pairs if not default))]


def _is_a_placeholder(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


@cache
def _driver() -> str:
    text = Path(__file__).with_name("jury_driver.py").read_text()
    return text[text.index("def _candycorn_run") :]
