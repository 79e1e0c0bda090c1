"""From the text of a spec to its model, with a plain explanation of each mistake in it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.spec.aggregates import OVER_ROWS
from harness.spec.expressions import demand_an_integer, resolved_value
from harness.spec.kinds_of_value import DECLARATIONS, declare, infer, mark_grids
from harness.spec.layout_parsing import LayoutParser, SourceLine, at_line, syntax_of, with_positions
from harness.spec.model import (
    ROOT,
    Call,
    Spec,
    SpecError,
    arguments_of,
    calls,
    is_hidden,
    operands,
    written,
)
from harness.spec.rules.kinds import rule_for
from harness.spec.rules.rule import Rule
from harness.spec.values import no_values

if TYPE_CHECKING:
    from harness.spec.model import Expr

_COMMENT = re.compile(r'((?:"[^"]*"|[^#])*)#?.*')
_ASSUMPTION = re.compile(r'\s*assume\s*"([^"]+)"')
_FROM_SAMPLES = re.compile(r"\s*from\s+samples\s*(?::(.*))?")
_FROM_SAMPLES_IN_1_2 = re.compile(
    r"(\w+|len\(\w+\)) may (?:have any value|be any string|be any decimal) .* samples(?: have)?\."
)
"""The assumptions that drafts of version 1.2 have in the place of a `from samples` line."""


def parse_spec(name: str, text: str) -> Spec:
    """Parse a spec's text. Raises SpecError, with its line. `Bounds` checks that the rules can be
    met.
    """
    lines: deque[SourceLine] = deque()
    for number, whole in enumerate(text.splitlines(), 1):
        if line := without_comment(whole):
            lines.append(SourceLine(number, len(line) - len(line.lstrip()), line))
    parser = LayoutParser(name, lines)
    if not lines or not (layout := parser.block(lines[0].indent, ROOT)):
        raise SpecError("a spec starts with the layout of the input, such as: n m", 1)
    if lines and (first := lines.popleft()).text.strip(" :") != "where":
        raise SpecError("this line is indented like no line above it", first.number)
    assumed = {line: found[1] for line in lines if (found := _ASSUMPTION.fullmatch(line.text))}
    spec = replace(parser.spec, layout=layout, scopes=tuple(parser.spec.scopes))
    marked = {line: found[1] for line in lines if (found := _FROM_SAMPLES.fullmatch(line.text))}
    stated = _stated(spec, [line for line in lines if line not in assumed and line not in marked])
    marked |= {
        line: found[1]
        for line, sentence in assumed.items()
        if (found := _FROM_SAMPLES_IN_1_2.fullmatch(sentence))
    }
    _give_types(spec, stated)
    for scope, number in parser.scope_lines.items():
        with at_line(number):
            demand_an_integer(spec, resolved_value(spec, spec.scopes[scope].count), "a count")
    ranges = (each for line, names in marked.items() for each in _ranges(spec, names, line.number))
    return replace(
        spec,
        rules=_rules(spec, stated),
        assumptions=tuple(assumed.values()),
        from_samples=tuple(dict.fromkeys(ranges)),
    )


def _ranges(spec: Spec, listed: str | None, line: int) -> "Iterator[Expr]":
    """The names and lengths that a `from samples` line lists. One with no list means them all."""
    if listed is None:
        for name in (each for each in spec.variables if not is_hidden(each)):
            yield name
            if spec.variables[name].characters:
                yield Call("len", (name,))
        return
    for item in map(str.strip, listed.split(",")):
        name = item.removeprefix("len(").removesuffix(")")
        if name not in spec.variables:
            raise SpecError("list names after this colon, as in from samples: n, len(s)", line)
        yield name if name == item else Call("len", (name,))


def without_comment(line: str) -> str:
    return _COMMENT.sub(r"\1", line, count=1).rstrip().expandtabs(4)


def parse_rule(spec: Spec, text: str) -> tuple[Rule, ...]:
    """Parse one more line of rules for a spec, without adding them to it. Raises SpecError."""
    return _rules(spec, _stated(spec, [SourceLine(0, 0, text)]))


def rules_for(spec: Spec, condition: "Expr") -> tuple[Rule, ...]:
    """The rules for one more condition, as the grammar would give it. Raises SpecError."""
    return _rules(spec, [(SourceLine(0, 0, ""), each) for each in operands("and", condition)])


def _stated(spec: Spec, lines: Iterable[SourceLine]) -> "list[tuple[SourceLine, Expr]]":
    """Each single condition in these lines, with its line. `and` and commas separate conditions."""
    stated = []
    for line in lines:
        with at_line(line.number):
            parsed = with_positions(spec, syntax_of(line.text, "rule", spec), in_a_rule=True)
            listed = operands("list", parsed)
            stated += [(line, each) for part in listed for each in operands("and", part)]
    return stated


def _give_types(spec: Spec, stated: "list[tuple[SourceLine, Expr]]") -> None:
    for function in DECLARATIONS:
        for line, expr in stated:
            if isinstance(expr, Call) and expr.function == function:
                with at_line(line.number):
                    declare(spec, expr)
    for line, expr in stated:
        with at_line(line.number):
            infer(spec, expr)
    mark_grids(spec)


def _rules(spec: Spec, stated: "list[tuple[SourceLine, Expr]]") -> tuple[Rule, ...]:
    rules = []
    for line, expr in stated:
        if any(arguments_of(function, expr) for function in DECLARATIONS):
            continue
        with at_line(line.number):
            rule = rule_for(spec, expr, line.text.strip(), line.number)
            if rule.names:
                rules.append(rule)
            elif calls(OVER_ROWS, expr):
                raise SpecError("a rule needs a value of the input")
            elif not next(no_values(spec).stream(Call(rule.test, rule.arguments), ROOT, True)):
                raise SpecError(f"{written(expr)} is never true")
    return tuple(rules)
