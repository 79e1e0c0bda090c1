"""From the text of a spec to its model, with a plain explanation of each mistake in it."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise, product, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.inputs.spec.grammar import SpecError, parsed_line
from harness.inputs.spec.model import (
    ROOT,
    Call,
    Either,
    Item,
    Line,
    Repeat,
    Rule,
    Scope,
    Spec,
    Variable,
    names_in,
    written,
)
from harness.inputs.spec.rules import COMPARISONS, GRAPHS, SEQUENCES

if TYPE_CHECKING:
    from harness.inputs.spec.model import Block, Expr

_FUNCTIONS = {"min": 0, "max": 0, "abs": 1, "len": 1, "sum": 1, "index": 1}
_COMMENT = re.compile(r'((?:"[^"]*"|[^#])*)#?.*')
_MOST_CHARACTERS = 1000


class _Source(NamedTuple):
    number: int
    indent: int
    text: str


def parse_spec(name: str, text: str) -> Spec:
    """Raises SpecError, with its line. Whether the rules can be met is for `Bounds` to say."""
    lines: deque[_Source] = deque()
    for number, whole in enumerate(text.splitlines(), 1):
        if (line := _COMMENT.sub(r"\1", whole, count=1).rstrip().expandtabs(4)).strip():
            lines.append(_Source(number, len(line) - len(line.lstrip()), line))
    parser = _Parser(name, lines)
    if not lines or not (layout := parser.block(lines[0].indent, ROOT)):
        raise SpecError("a spec starts with the layout of the input, such as: n m", 1)
    if lines and (first := lines.popleft()).text.strip(" :") != "where":
        raise SpecError("this line is indented like no line above it", first.number)
    comparisons = [line for line in lines if not parser.declares_a_type(line)]
    spec = replace(parser.spec, layout=layout)
    for scope, number in parser.scope_lines.items():
        with _at(number):
            if _is_string(spec, count := spec.scopes[scope].count) or spec.step(count) != 1:
                raise SpecError(f"{written(count)} is a count, and so must be an integer")
    return with_rules(spec, {line.number: line.text for line in comparisons})


def with_rules(spec: Spec, lines: dict[int, str]) -> Spec:
    """With these rules, by the numbers of their lines, in place of its own."""
    rules: list[Rule] = []
    for number, text in lines.items():
        with _at(number):
            rules += _rules(spec, Rule("", (), text.strip(), number), *parsed_line(text, "rule"))
    return replace(spec, rules=tuple(rules))


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        error.line = error.line or line
        raise
    except RecursionError:
        raise SpecError("this is nested too deeply", line) from None


class _Parser:
    def __init__(self, name: str, lines: deque[_Source]) -> None:
        self.spec = Spec(name, (), (Scope(ROOT, 1),), {})
        self.scope_lines: dict[int, int] = {}
        self._lines, self._number = lines, 0

    def block(self, indent: int, scope: int) -> "Block":
        parts: list[Line | Either | Repeat] = []
        for kind, value in self._lines_at(indent):
            with _at(self._number):
                if kind == "line":
                    parts.append(self._line(value, scope))
                elif kind == "either":
                    parts.append(self._either(indent, scope))
                else:
                    inner = self._scope(scope, value if kind == "repeat" else self._hidden(scope))
                    body = self.block(self._deeper(indent), inner)
                    parts.append(Repeat(inner, body, value if kind == "until" else None))
        return tuple(parts)

    def declares_a_type(self, line: _Source) -> bool:
        """Apply it, if it is `chars` or `real`."""
        with _at(line.number):
            [[rule, *more], *sides], _ = parsed_line(line.text, "rule")
            if not isinstance(rule, Call) or rule.function not in ("chars", "real"):
                return False
            *names, last = rule.arguments
            kind: dict[str, Any] = {}
            if rule.function == "real" and isinstance(last, int) and 0 < last <= 100:
                kind = {"decimals": last}
            elif rule.function == "chars" and isinstance(last, Call) and last.function == "word":
                kind = {"characters": _characters(str(last.arguments[0]))}
            if more or sides or not (kind and names and all(isinstance(n, str) for n in names)):
                raise SpecError('write chars(s, "a-z") or real(x, 6), on a line of its own')
            for name in map(str, names):
                old = _variable(self.spec, name)
                if old.characters or old.decimals:
                    raise SpecError(f"{name} has been given a type already")
                self.spec.variables[name] = replace(old, **kind)
        return True

    def _lines_at(self, indent: int) -> Iterator[tuple[str, Any]]:
        while self._lines and self._lines[0].indent == indent:
            self._number, _, text = self._lines[0]
            with _at(self._number):
                kind, value = parsed_line(text, "layout")
            if kind == "where":
                return
            self._lines.popleft()
            yield kind, value

    def _deeper(self, indent: int) -> int:
        if not self._lines or self._lines[0].indent <= indent:
            raise SpecError("an indented block must follow this line")
        return self._lines[0].indent

    def _line(self, items: list[tuple[Item, "Expr | None"]], scope: int) -> Line:
        placed = []
        for item, count in items:
            placed.append(replace(item, array=ROOT if count is None else self._scope(scope, count)))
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
            for item, count in (each for each in items if not each[0].is_word):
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

    def _scope(self, parent: int, count: "Expr") -> int:
        _check_form(self.spec, count, "is not declared above this line")
        if not set(self.spec.scopes_of(count)) <= set(self.spec.path(parent)):
            raise SpecError(f"{written(count)} has many values here, and so cannot be a count")
        if self.spec.may_be_absent(count) and getattr(count, "function", "") != "when":
            raise SpecError("a value in an either can count only an array in the same line")
        if (scope := Scope(parent, count)) not in self.spec.scopes[1:]:
            self.spec = replace(self.spec, scopes=(*self.spec.scopes, scope))
        self.scope_lines.setdefault(number := self.spec.scopes.index(scope, 1), self._number)
        return number

    def _hidden(self, scope: int) -> str:
        self._declare(name := f"#{self._number}", Variable(scope, self._number))
        return name

    def _declare(self, name: str, variable: Variable) -> None:
        if name in self.spec.variables:
            line = self.spec.variables[name].line
            raise SpecError(f"{name} is declared already, on line {line}; choose another name")
        self.spec.variables[name] = variable


def _rules(spec: Spec, rule: Rule, sides: Any, tests: list[str]) -> Iterator[Rule]:
    for place, (first, *rest) in enumerate(sides[1:-1], 1):
        # With a number beside it, a comma parts two rules, as in 1 <= n <= 9, 1 <= m <= 9.
        if rest and not (any(names_in(first)) and any(names_in(rest[0]))):
            yield from _rules(spec, rule, [*sides[:place], [first]], tests[:place])
            yield from _rules(spec, rule, [rest, *sides[place + 1 :]], tests[place:])
            return
    for each in () if tests else sides[0]:
        yield _sequence_rule(spec, rule, each)
    for test, pair in zip(tests, pairwise(sides), strict=True):
        for left, right in product(*pair):
            arguments = (right, left) if test[0] == ">" else (left, right)
            _check_together(spec, *arguments)
            if _is_string(spec, left) != _is_string(spec, right):
                raise SpecError("a string cannot be compared with a number; its length is len(s)")
            if spec.step(left, right) != 1 and "/" in rule.text:
                raise SpecError("/ rounds down, even beside a real; write a decimal, such as 0.5")
            plain = replace(rule, test=test.replace(">", "<"), arguments=arguments)
            if any(names_in(left, right)):
                yield plain
            elif not COMPARISONS[plain.test](*arguments):
                raise SpecError(f"{left} {test} {right} is never true")


def _sequence_rule(spec: Spec, rule: Rule, expr: "Expr") -> Rule:
    arities = SEQUENCES | GRAPHS
    if not isinstance(expr, Call) or expr.function not in arities:
        raise SpecError(f"a rule is a comparison, or one of chars, real, {', '.join(arities)}")
    arity, has_n = arities[expr.function], GRAPHS.get(expr.function) == 3
    names = expr.arguments[has_n:]
    if arity not in (0, len(expr.arguments)) or not all(isinstance(n, str) for n in names):
        raise SpecError(f"write {expr.function}({['a', 'a', 'u, v', 'n, u, v'][arity]})")
    _check_together(spec, *expr.arguments)
    scope = spec.scope_of(*names)
    if not scope or {spec.scope_of(name) for name in names} != {scope}:
        raise SpecError(f"{expr.function} is for values that lie in one array or repeat")
    if has_n and spec.scope_of(expr.arguments[0]) == scope:
        raise SpecError("the number of vertices must lie outside the repeat of the edges")
    is_integral = spec.step(*expr.arguments) == 1 and not any(
        _is_string(spec, each) for each in expr.arguments
    )
    if expr.function in (*GRAPHS, "permutation") and not is_integral:
        raise SpecError(f"{expr.function} is for integers")
    return replace(rule, test=expr.function, arguments=expr.arguments)


def _check_together(spec: Spec, *exprs: "Expr") -> None:
    for expr in exprs:
        _check_form(spec, expr)
    scopes = {scope for expr in exprs for scope in spec.scopes_of(expr)}
    if not scopes <= set(spec.path(max(scopes))):
        names = " and ".join(dict.fromkeys(names_in(*exprs)))
        raise SpecError(f"{names} lie in arrays or blocks of different lengths")


def _check_form(spec: Spec, expr: "Expr", unknown: str = "is not in the layout") -> None:
    if isinstance(expr, str):
        _variable(spec, expr, unknown)
    if not isinstance(expr, Call):
        return
    function, arguments = expr.function, expr.arguments
    if function == "word":
        raise SpecError("text in quotes belongs in the layout, or in chars")
    if function.isidentifier() and function not in (*_FUNCTIONS, "when"):
        raise SpecError(f"{function} is none of {', '.join(_FUNCTIONS)}")
    if (_FUNCTIONS.get(function) == 1) != (len(arguments) == 1):
        raise SpecError(f"{function} takes {'one value' if arguments[1:] else 'several values'}")
    for each in arguments:
        _check_form(spec, each, unknown)
    if function == "sum":
        _check_together(spec, *arguments)
    if function == "index" and not isinstance(arguments[0], str):
        raise SpecError("write index(a)")
    if function in ("sum", "index") and not spec.scope_of(*arguments):
        raise SpecError(f"{function} is for a value in an array or a repeat")


def _is_string(spec: Spec, expr: "Expr") -> bool:
    """Raises SpecError if a string is used as a number, or a number as a string."""
    if isinstance(expr, Call) and expr.function != "index":
        for each in expr.arguments:
            if _is_string(spec, each) != (is_len := expr.function == "len"):
                what = 'needs chars(..., "a-z") to be a string' if is_len else "is not a number"
                raise SpecError(f"{written(each)} {what}")
    return not isinstance(expr, int | Decimal | Call) and bool(spec.variables[expr].characters)


def _variable(spec: Spec, name: str, unknown: str = "is not in the layout") -> Variable:
    if name not in spec.variables:
        known = ", ".join(each for each in spec.variables if each.isidentifier()) or "nothing"
        raise SpecError(f"{name} {unknown}, which has {known}")
    return spec.variables[name]


def _characters(ranges: str) -> str:
    """A hyphen that is first or last stands for itself."""
    found = ""
    for first, last in re.findall(r"(.)(?:-(.))?", ranges):
        if not 0 <= ord(last or first) - ord(first) < _MOST_CHARACTERS:
            raise SpecError(f"{first}-{last} is no range of characters; put a plain - last")
        found += "".join(map(chr, range(ord(first), ord(last or first) + 1)))
    if not found or any(map(str.isspace, found)):
        raise SpecError("a string is one token: it needs some characters, and can hold no space")
    return "".join(dict.fromkeys(found))
