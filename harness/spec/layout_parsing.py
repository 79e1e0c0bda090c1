"""Parsing the layout of a spec: its lines, arrays and indented blocks."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.spec.aggregates import OVER_ROWS
from harness.spec.expressions import resolved_value, variable_named
from harness.spec.grammar import Counted, parsed_line
from harness.spec.model import (
    ROOT,
    Call,
    Either,
    Item,
    Line,
    Repeat,
    Scope,
    Spec,
    SpecError,
    Variable,
    Word,
    calls,
    names_in,
    substituted,
    written,
)

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

_NOT_IN_A_COUNT = ("count", "total", "prev", "indexed")
_ONLY_IN_A_RULE = tuple(each for each in OVER_ROWS if each != "position")
_DEEPEST_BLOCK, _DEEPEST_EXPRESSION = 20, 100


class SourceLine(NamedTuple):
    number: int
    indent: int
    text: str


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        error.line = error.line or line
        raise
    except RecursionError:
        raise SpecError("this is nested too deeply", line) from None


class LayoutParser:
    def __init__(self, name: str, lines: deque[SourceLine]) -> None:
        self._scopes, self._numbers = [Scope(ROOT, 1)], dict[Scope, int]()
        self.spec = Spec(name, (), self._scopes, {})
        self.scope_lines: dict[int, int] = {}
        self._lines, self._number = lines, 0

    def block(self, indent: int, scope: int) -> "Block":
        parts: list[Line | Either | Repeat] = []
        for kind, value in self._lines_at(indent):
            with at_line(self._number):
                if kind == "line":
                    parts.append(self._line(value, scope))
                elif kind == "either":
                    parts.append(self._either(indent, scope))
                else:
                    until = value if kind == "until" else None
                    count = Counted(self._hidden(scope), None) if kind == "until" else value
                    body = self.block(self._deeper(indent), inner := self._counted(scope, count))
                    parts.append(Repeat(inner, body, until, has_cases=kind == "cases"))
        return tuple(parts)

    def _lines_at(self, indent: int) -> Iterator[tuple[str, Any]]:
        while self._lines and self._lines[0].indent == indent:
            self._number, _, text = self._lines[0]
            with at_line(self._number):
                kind, value = syntax_of(text, "layout", self.spec)
            if kind == "where":
                return
            self._lines.popleft()
            yield kind, value

    def _deeper(self, indent: int) -> int:
        if not self._lines or self._lines[0].indent <= indent:
            raise SpecError("an indented block must follow this line")
        return self._lines[0].indent

    def _line(self, items: list[tuple[Item, Counted | None]], scope: int) -> Line:
        placed = []
        for item, count in items:
            placed.append(replace(item, array=self._counted(scope, count) if count else ROOT))
            if not item.is_word:
                self._declare(item.text, Variable(placed[-1].array or scope, self._number))
        return Line(tuple(placed))

    def _either(self, indent: int, scope: int) -> Either:
        name, lines = self._hidden(scope), list[list[Item]]()
        options: dict[str, int] = {}
        counts: dict[str, Expr | None] = {}
        for kind, items in self._lines_at(self._deeper(indent)):
            if kind != "line":
                raise SpecError("an either holds only plain lines", self._number)
            own: set[str] = set()
            for item, counted in (each for each in items if not each[0].is_word):
                if counted and counted.position:
                    raise SpecError("in an either, write index(a) in place of as", self._number)
                count = counted and with_positions(self.spec, counted.length, in_a_rule=False)
                if item.text in own or counts.setdefault(item.text, count) != count:
                    what = "stand once in a line, and have the same length in each"
                    raise SpecError(f"{item.text} must {what}", self._number)
                if later := set(names_in(count or 0)).intersection(options) - own:
                    raise SpecError(f"this line has no {min(later)} to count by", self._number)
                own.add(item.text)
                options[item.text] = options.get(item.text, 0) | 1 << len(lines)
            lines.append([item for item, _ in items])
        for one, other in combinations(lines, 2):
            pairs = zip(one, other, strict=False)
            fixed = takewhile(lambda pair: all(counts.get(i.text) is None for i in pair), pairs)
            if not any(a.is_word and b.is_word and a != b for a, b in fixed):
                raise SpecError('its lines must differ in a fixed word, as "1" i and "2" l r do')
        arrays = {}
        for each, count in counts.items():
            if count is not None:
                arrays[each] = self._scope(scope, Call("when", (name, options[each], count)))
            variable = Variable(arrays.get(each, scope), self._number)
            self._declare(each, replace(variable, either=name, options=options[each]))
        placed = (
            [i if i.is_word else replace(i, array=arrays.get(i.text, ROOT)) for i in items]
            for items in lines
        )
        return Either(name, tuple(Line(tuple(items)) for items in placed))

    def _counted(self, parent: int, count: Counted) -> int:
        scope = self._scope(parent, with_positions(self.spec, count.length, in_a_rule=False))
        index, indices = count.position, self.spec.indices
        if index and (index in self.spec.variables or indices.setdefault(index, scope) != scope):
            raise SpecError(f"{index} is declared already; choose another name")
        return scope

    def _scope(self, parent: int, count: "Expr") -> int:
        for name in names_in(count):
            variable_named(self.spec, name, "is not declared above this line")
        if len(self.spec.path(parent)) > _DEEPEST_BLOCK:
            raise SpecError("this is nested too deeply")
        if calls(_NOT_IN_A_COUNT, count):
            raise SpecError(f"a count cannot use {', '.join(_NOT_IN_A_COUNT[:3])} or a[i]")
        has_a_string = calls(("len",), count)  # Strings are not known yet; that is checked later.
        if not has_a_string and calls(_ONLY_IN_A_RULE, resolved_value(self.spec, count)):
            raise SpecError("a count cannot use a function of a whole array, except sum")
        if not set(self.spec.scopes_of(count)) <= set(self.spec.path(parent)):
            raise SpecError(f"{written(count)} has many values here, and so cannot be a count")
        if self.spec.may_be_absent(count) and getattr(count, "function", "") != "when":
            raise SpecError("a value in an either can count only an array in the same line")
        if (scope := Scope(parent, count)) not in self._numbers:
            self._numbers[scope] = len(self._scopes)
            self._scopes.append(scope)
        self.scope_lines.setdefault(number := self._numbers[scope], self._number)
        return number

    def _hidden(self, scope: int) -> str:
        self._declare(name := f"#{self._number}", Variable(scope, self._number))
        return name

    def _declare(self, name: str, variable: Variable) -> None:
        if name in self.spec.indices:
            raise SpecError(f"{name} names a position already; choose another name")
        if name in self.spec.variables:
            line = self.spec.variables[name].line
            raise SpecError(f"{name} is declared already, on line {line}; choose another name")
        self.spec.variables[name] = variable


def syntax_of(text: str, kind: str, spec: Spec) -> Any:
    parsed = parsed_line(text, kind, {*spec.variables, *spec.indices})
    level, depth = [parsed], 0
    while level:
        parts = (each.arguments if isinstance(each, Call) else each for each in level)
        level = [inner for each in parts if isinstance(each, tuple | list) for inner in each]
        if (depth := depth + 1) > _DEEPEST_EXPRESSION:
            raise SpecError("this is nested too deeply")
    return parsed


def with_positions(spec: Spec, expr: "Expr", in_a_rule: bool) -> "Expr":
    """The expression with each name from an `as` replaced by the position that it stands for."""
    changes: dict[Expr, Expr] = {}
    for index, scope in spec.indices.items():
        names = [name for name, each in spec.variables.items() if each.scope == scope]
        plain = [name for name in names if in_a_rule and not spec.may_be_absent(name)]
        position = Call("position", (scope, Word(index)))
        changes[index] = Call("index", (plain[0],)) if plain else position
    return substituted(expr, changes) if changes else expr
