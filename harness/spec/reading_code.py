"""A spec's layout as Python source, which reads a valid input into values by their names.

The source checks nothing, so it is as quick as a solution's own reading, and needs no library. It
defines `_candycorn_read(tokens)`, which yields a dict for each test case. `tokens` is a Tokens of
problems/jury_driver.py.
"""

import keyword
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from harness.spec.model import (
    ROOT,
    Call,
    Either,
    Item,
    Line,
    Repeat,
    Spec,
    SpecError,
    is_hidden,
    written,
)

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

_OPERATORS = {"+": "+", "-": "-", "*": "*", "/": "//", "%": "%", "^": "**"}
_FUNCTIONS = ("min", "max", "abs", "len")


def parameters_of(spec: Spec) -> dict[str, str]:
    """The parameter for each name of a spec. That for the line which an `either` has is `kind`."""
    parameters = {
        name: f"{name}_" if keyword.iskeyword(name) else name
        for name in spec.variables
        if not is_hidden(name)
    }
    kinds = (f"kind{number}".removesuffix("1") for number in count(1))
    free = (each for each in kinds if each not in spec.variables)
    eithers = (name for name in _names_in(spec.layout) if is_hidden(name))
    parameters |= dict(zip(eithers, free, strict=False))
    return {name: parameters[name] for name in spec.variables if name in parameters}


def parameters_of_a_case(spec: Spec) -> list[str]:
    """The parameters that a function needs: all but the count of test cases."""
    return [each for name, each in parameters_of(spec).items() if not _counts_cases(spec, name)]


def kind_of_line(line: Line) -> int | str:
    """The value of `kind` for one line of an `either`: its first fixed word."""
    word = next((each.text for each in line.items if each.is_word), "")
    return int(word) if word.isdecimal() else word


def reading_code(spec: Spec) -> str:
    """The source. Raises SpecError for a count that it cannot work out."""
    return "\n".join(["def _candycorn_read(tokens):", *_indented(_Writer(spec).whole()), ""])


def _counts_cases(spec: Spec, name: str) -> bool:
    return bool(spec.cases) and name == spec.case_count


def _indented(lines: Iterator[str] | list[str]) -> list[str]:
    return [f"    {line}" for line in lines] or ["    pass"]


class _Writer:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._parameters = spec, parameters_of(spec)
        self._lists: dict[str, list[int]] = {}
        """For each name that has been read, the scopes over which it is now a list, outer first."""
        self._open = [ROOT]

    def whole(self) -> Iterator[str]:
        *head, last = self._spec.layout
        values = ", ".join(f"{each!r}: v_{each}" for each in self._parameters.values())
        if isinstance(last, Repeat) and last.has_cases:
            yield from self._block(tuple(head))
            yield from self._loop(last, [f"yield {{{values}}}"])
        else:
            yield from self._block(self._spec.layout)
            yield f"yield {{{values}}}"

    def _block(self, block: "Block") -> Iterator[str]:
        for part in block:
            if isinstance(part, Repeat):
                yield from self._repeat(part)
            elif isinstance(part, Either):
                yield from self._either(part)
            else:
                yield from self._line(part)

    def _repeat(self, block: Repeat) -> Iterator[str]:
        names = [each for each in dict.fromkeys(_names_in(block.body)) if each in self._parameters]
        if items := self._plain_row(block):  # Each column is one slice of the tokens.
            yield f"rows = tokens.take({len(items)} * {self._count(block.scope)})"
            for place, item in enumerate(items):
                column = f"rows[{place}::{len(items)}]"
                yield f"{self._value(item.text)} = list(map({self._kind(item.text)}, {column}))"
                self._lists[item.text] = []
        else:
            lists = {name: f"all{block.scope}_{self._parameters[name]}" for name in names}
            yield from (f"{each} = []" for each in lists.values())
            yield from self._loop(
                block, [f"{e}.append({self._value(n)})" for n, e in lists.items()]
            )
            yield from (f"{self._value(name)} = {each}" for name, each in lists.items())
        for name in names:
            self._lists[name] = [block.scope, *self._lists[name]]

    def _plain_row(self, block: Repeat) -> tuple[Item, ...]:
        """The items of a counted block that is one line of single values. Empty for any other."""
        [first, *others], variables = block.body, self._spec.variables
        if others or block.until is not None or not isinstance(first, Line):
            return ()
        is_plain = not any(e.is_word or e.array or variables[e.text].is_text for e in first.items)
        return first.items if is_plain else ()

    def _loop(self, block: Repeat, ending: list[str]) -> Iterator[str]:
        row = f"row{block.scope}"
        if block.until is None:
            yield f"for {row} in range({self._count(block.scope)}):"
        else:
            words = list(block.until)
            yield f"{row} = -1"
            yield f"while tokens.ahead({len(words) or 1}) not in ([], {words!r}):"
            yield f"    {row} += 1"
        self._open.append(block.scope)
        yield from _indented([*self._block(block.body), *ending])
        self._open.pop()
        yield from [f"tokens.take({len(block.until)})"] if block.until else ()

    def _either(self, block: Either) -> Iterator[str]:
        for name in dict.fromkeys(_names_in((block,))):
            yield f"{self._value(name)} = None"
        self._lists[block.name] = []
        for option, line in enumerate(block.lines):
            first_array = next((n for n, e in enumerate(line.items) if e.array), len(line.items))
            words = {n: e.text for n, e in enumerate(line.items[:first_array]) if e.is_word}
            tests = [f"tokens.ahead({n + 1})[{n}:] == [{word!r}]" for n, word in words.items()]
            yield f"{'elif' if option else 'if'} {' and '.join(tests) or 'True'}:"
            kind = f"{self._value(block.name)} = {kind_of_line(line)!r}"
            yield from _indented([kind, *self._line(line)])

    def _line(self, line: Line) -> Iterator[str]:
        for item in line.items:
            if item.is_word:
                yield "tokens.word()"
                continue
            if item.array:
                read = f"list(map({self._kind(item.text)}, tokens.take({self._count(item.array)})))"
            elif self._spec.variables[item.text].is_text:
                read = "tokens.line()"
            else:
                read = f"{self._kind(item.text)}(tokens.word())"
            self._lists[item.text] = [item.array] if item.array else []
            yield f"{self._value(item.text)} = {read}"

    def _value(self, name: str) -> str:
        return f"v_{self._parameters[name]}"

    def _kind(self, name: str) -> str:
        variable = self._spec.variables[name]
        return "str" if variable.characters else "int" if variable.decimals is None else "float"

    def _count(self, scope: int) -> str:
        return self._expression(self._spec.scopes[scope].count)

    def _expression(self, expr: "Expr") -> str:
        match expr:
            case int():
                return str(expr)
            case str() if expr in self._lists:
                rows = (f"[row{each}]" for each in self._lists[expr] if each in self._open)
                return self._value(expr) + "".join(rows)
            case Call(function, arguments) if function in _OPERATORS:
                return f"({f' {_OPERATORS[function]} '.join(map(self._expression, arguments))})"
            case Call(function, arguments) if function in _FUNCTIONS:
                return f"{function}({', '.join(map(self._expression, arguments))})"
            case Call("sum", (str() as name,)):
                return f"sum({self._expression(name)})"
            case Call("element", (array, place)):
                return f"{self._expression(array)}[{self._expression(place)} - 1]"
            case Call("when", (_, _, length)):
                return self._expression(length)
            case Call("position" | "index", _) if self._spec.scope_of(expr) in self._open:
                return f"(row{self._spec.scope_of(expr)} + 1)"
        raise SpecError(f"a function cannot be given values that {written(expr)} counts")


def _names_in(block: "Block") -> Iterator[str]:
    for part in block:
        if isinstance(part, Repeat):
            yield from _names_in(part.body)
        elif isinstance(part, Either):
            yield part.name
            yield from _names_in(part.lines)
        else:
            yield from (each.text for each in part.items if not each.is_word)
