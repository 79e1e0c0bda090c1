"""Reading an input by a spec, and saying where it first goes wrong."""

from __future__ import annotations

import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import compress, islice
from typing import TYPE_CHECKING, Any

from harness.inputs.spec.model import ROOT, Call, Either, Item, Line, Repeat, Spec, Variable, calls
from harness.inputs.spec.rules import COMPARISONS, Break, breaks
from harness.inputs.spec.values import OPERATIONS, Values, no_values

if TYPE_CHECKING:
    from harness.inputs.spec.model import Block, Expr

# ruff: noqa: B905

_LINES_AT_ONCE = 4096
_INTEGER = r"(?:0|-?[1-9][0-9]{0,3999})"


class InputError(Exception):
    """The message is `LINE:COLUMN: what is wrong`."""


def read_input(spec: Spec, data: bytes, strict: bool = False) -> tuple[Values, bytes]:
    """Its values and its exact form. Unless `strict`, spaces and blank lines do not matter."""
    reader = _Reader(spec, data)
    try:
        reader.read()
    except InputError:
        # A count that is out of range is the cause, and the missing values only its effect.
        rules = [rule for rule in spec.rules if rule.test in COMPARISONS]
        plain = [rule for rule in rules if not any(calls("sum", e) for e in rule.arguments)]
        if not (found := list(breaks(reader.values, plain))):
            raise
    else:
        found = list(breaks(reader.values, spec.rules))
    if found:  # Positions are not kept, so it is read again up to the first value that is to blame.
        _Reader(spec, data, found).read()
        raise InputError(f"1:1: {_described(spec, found[0])}")
    exact = reader.exact.getvalue().encode()
    if strict and exact != data:
        at = next((i for i, (a, b) in enumerate(zip(exact, data)) if a != b), None)
        before = data[: min(len(exact), len(data)) if at is None else at].split(b"\n")
        rule = "values are one space apart, and each line ends in one LF"
        raise InputError(f"{len(before)}:{len(before[-1]) + 1}: in the exact form, {rule}")
    return reader.values, exact


def _described(spec: Spec, found: Break) -> str:
    return f"{found.detail}, which breaks {found.rule.text} ({spec.name}:{found.rule.line})"


def _form(variable: Variable) -> tuple[re.Pattern[str], Callable[[str], Any], str]:
    """A pattern that finds a wrong token among tokens, the type, and what a value must be."""
    kind: Callable[[str], Any]
    if variable.characters:
        token, kind = f"[{re.escape(variable.characters)}]+", str
        what = f"made of the characters {variable.characters[:70]}"
    elif variable.decimals is None:
        token, kind, what = _INTEGER, int, "an integer, with no + and no leading zero"
    else:
        token, kind = rf"(?:-0(?=\.)|{_INTEGER})(?:\.[0-9]{{1,{variable.decimals}}})?", Decimal
        what = f"a decimal with at most {variable.decimals} digits after the point"
    return re.compile(f" (?!{token} |$)"), kind, what


class _Reader:
    def __init__(self, spec: Spec, data: bytes, blamed: Iterable[Break] = ()) -> None:
        self.spec, self.values, self.exact = spec, no_values(spec), io.StringIO()
        self._blamed = {(each.name, each.row): each for each in reversed(list(blamed))}
        self._forms = {name: _form(variable) for name, variable in spec.variables.items()}
        lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")
        self._lines = (each for each in enumerate(lines, 1) if not each[1].isspace())
        self._ahead: deque[tuple[int, str]] = deque()
        self._size, self._number, self._text = len(data), 0, ""
        self._rows = {ROOT: 0}
        """The row that is being read, in each scope."""
        self._begun: Counter[int] = Counter()
        """How many rows each `repeat` has begun."""

    def read(self) -> None:
        self._block(self.spec.layout, ROOT)
        if self._peek():
            self._next_line()
            raise self._error(0, "the input should have ended before this line")

    def _block(self, block: Block, scope: int) -> None:
        for part in block:
            if isinstance(part, Repeat):
                self._repeat(part)
            elif isinstance(part, Either):
                self._either(part, scope)
            else:
                self._line(part)

    def _repeat(self, block: Repeat) -> None:
        if block.until is not None:
            return self._repeat_until(block, list(block.until))
        left = self._sized(block.scope, self._value(self.spec.scopes[block.scope].count))
        while left:
            left -= (count := min(left, _LINES_AT_ONCE))
            for _ in range(0 if self._lines_at_once(block, count) else count):
                self._row(block)
        return None

    def _repeat_until(self, block: Repeat, last: list[str]) -> None:
        sizes = self.values.sizes[block.scope]
        sizes.append(0)
        while self._peek() not in (last, []):
            sizes[-1] += 1
            self._row(block)
        self.values.columns[str(self.spec.scopes[block.scope].count)].append(sizes[-1])
        if last:
            self._line(Line(tuple(Item(word, is_word=True) for word in last)))

    def _row(self, block: Repeat) -> None:
        self._rows[block.scope] = self._begun[id(block)]
        self._begun[id(block)] += 1
        self._block(block.body, block.scope)

    def _lines_at_once(self, block: Repeat, count: int) -> bool:
        """The fast way for plain lines. If anything is amiss it reads nothing, and says False."""
        part, *more = block.body
        lines = part.lines if isinstance(part, Either) else [part] * isinstance(part, Line)
        plain = [e for e in lines if isinstance(e, Line) and not any(i.array for i in e.items)]
        begun = self._begun[id(block)]
        is_blamed = any(begun <= row < begun + count for _, row in self._blamed)
        if more or not lines or len(plain) < len(lines) or is_blamed or count < 8:
            return False
        self._ahead += islice(self._lines, max(0, count - len(self._ahead)))
        rows = [text.split() for _, text in islice(self._ahead, count)]
        options = [_option(plain, row) for row in rows] if plain[1:] else [0] * len(rows)
        if len(rows) < count or -1 in options:
            return False
        columns: dict[str, list[Any]] = {part.name: options} if isinstance(part, Either) else {}
        for option, line in enumerate(plain):
            is_own = list(map(option.__eq__, options))
            own = list(compress(rows, is_own))
            if set(map(len, own)) - {len(line.items)}:
                return False
            for item, tokens in zip(line.items, list(zip(*own)) or [()] * len(line.items)):
                if item.is_word and tokens.count(item.text) == len(tokens):
                    continue
                if item.is_word or (parsed := self._parsed(item.text, tokens)) is None:
                    return False
                column = columns.setdefault(item.text, [None] * count if plain[1:] else parsed)
                for place, value in (
                    zip(compress(range(count), is_own), parsed) if plain[1:] else ()
                ):
                    column[place] = value
        for name, column in columns.items():
            self.values.columns[name] += column
        self.exact.write("\n".join(map(" ".join, rows)) + "\n")
        self._number, self._text = [self._ahead.popleft() for _ in rows][-1]
        self._begun[id(block)] += count
        return True

    def _either(self, block: Either, scope: int) -> None:
        if (option := _option(block.lines, self._peek())) < 0:
            self._next_line()
            words = (" ".join(i.text for i in line.items if i.is_word) for line in block.lines)
            raise self._error(0, f"a line with {' or '.join(map(repr, words))} should come here")
        self.values.columns[block.name].append(option)
        for name, variable in self.spec.variables.items():
            if variable.either == block.name and not variable.options >> option & 1:
                if variable.scope == scope:
                    self.values.columns[name].append(None)
                else:
                    self._sized(variable.scope, 0)
        self._line(block.lines[option])

    def _line(self, line: Line) -> None:
        """A line of empty arrays is blank, so the next line is taken only when a value is due."""
        tokens: list[str] = []
        used = 0
        for item in line.items:
            count = 1
            if item.array:
                count = self._sized(item.array, self._value(self.spec.scopes[item.array].count))
            tokens = tokens or (self._next_line() if count else [])
            own = tokens[used : used + count]
            if item.is_word and own != [item.text]:
                raise self._error(used, f"{item.text!r} should come here")
            if not item.is_word:
                self._store(item.text, own, used)
            if len(own) < count:
                ends = "line" if tokens else "input"
                due = f"{count - len(own)} more of {item.text}" if item.array else item.text
                raise self._error(len(tokens), f"the {ends} ends where {due} should come")
            used += count
        if used < len(tokens):
            raise self._error(used, f"the line should end before {tokens[used][:40]!r}")
        self.exact.write(" ".join(tokens) + "\n")

    def _store(self, name: str, tokens: list[str], first: int) -> None:
        column, parsed = self.values.columns[name], self._parsed(name, tokens)
        for index, token in enumerate(tokens if parsed is None or self._blamed else ()):
            if found := self._blamed.get((name, len(column) + index)):
                raise self._error(first + index, _described(self.spec, found))
            if parsed is None and self._parsed(name, [token]) is None:
                what = self._forms[name][2]
                raise self._error(first + index, f"{name} must be {what}, not {token[:40]!r}")
        column += parsed or ()

    def _parsed(self, name: str, tokens: Sequence[str]) -> list[Any] | None:
        wrong, kind, _ = self._forms[name]
        return None if tokens and wrong.search(f" {' '.join(tokens)} ") else list(map(kind, tokens))

    def _sized(self, scope: int, count: Any) -> int:
        """Record the size of a group, unless an earlier part of the layout shares it."""
        if not 0 <= count <= self._size:
            raise self._error(0, f"after this line, {count} values cannot follow")
        if len(sizes := self.values.sizes[scope]) == self._rows[self.spec.scopes[scope].parent]:
            sizes.append(count)
        return int(count)

    def _value(self, expr: Expr) -> Any:
        if isinstance(expr, str):
            return self.values.columns[expr][self._rows[self.spec.variables[expr].scope]]
        if not isinstance(expr, Call):
            return expr
        try:
            if expr.function in OPERATIONS:
                return OPERATIONS[expr.function](*map(self._value, expr.arguments))
            scope = self.spec.scope_of(expr)
            return next(islice(self.values.stream(expr, scope), self._rows[scope], None))
        except ArithmeticError:
            raise self._error(0, "a count divides by 0, or has too large a power") from None

    def _peek(self) -> list[str]:
        self._ahead += islice(self._lines, not self._ahead)
        return self._ahead[0][1].split() if self._ahead else []

    def _next_line(self) -> list[str]:
        end = self._number + 1, ""
        self._number, self._text = self._ahead.popleft() if self._ahead else next(self._lines, end)
        return self._text.split()

    def _error(self, token: int, message: str) -> InputError:
        found = next(islice(re.finditer(r"\S+", self._text), token, None), None)
        column = found.start() if found else len(self._text.rstrip())
        return InputError(f"{self._number}:{column + 1}: {message}")


def _option(lines: Sequence[Line], tokens: list[str]) -> int:
    """The line whose fixed words, up to its first array, are these tokens'. -1 if there is none."""
    for option, line in enumerate(lines):
        for place, item in enumerate(line.items):
            if item.array:
                return option
            if item.is_word and tokens[place : place + 1] != [item.text]:
                break
        else:
            return option
    return -1
