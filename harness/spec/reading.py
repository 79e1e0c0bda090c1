"""Reading an input by a spec, and saying where it first goes wrong."""

from __future__ import annotations

import io
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice
from typing import TYPE_CHECKING, Any

from harness.spec.aggregates import OVER_ROWS
from harness.spec.model import ROOT, TOTALS, Call, Either, Item, Line, Repeat, Spec, calls
from harness.spec.operations import COMPARISONS, OPERATIONS
from harness.spec.rules.rule import Break, breaks
from harness.spec.tokens import Form, InputError, Lines
from harness.spec.values import Values, no_values

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

# ruff: noqa: B905

_LINES_AT_ONCE, _TOKENS_AT_ONCE = 4096, 16384
_Columns = dict[str, list[Any]]


def read_input(
    spec: Spec, data: bytes, strict: bool = False, is_compact: bool = False
) -> tuple[Values, bytes]:
    """Parse and check an input. Return its values and its normalised text, or raise InputError.

    Unless `strict`, spaces and blank lines do not matter. Compact values take a fifth of the
    memory, and cannot be edited.
    """
    reader = _Reader(spec, data, strict, is_compact)
    try:
        reader.read()
    except InputError:
        # A count that is out of range is the cause, and the missing values only its effect.
        whole = (*TOTALS, *OVER_ROWS, "element", "prev")
        rules = [rule for rule in spec.rules if rule.test in (*COMPARISONS, "in")]
        plain = [rule for rule in rules if not any(calls(whole, e) for e in rule.arguments)]
        if not (found := list(breaks(reader.values, plain))):
            raise
    else:
        found = list(breaks(reader.values, spec.rules))
    if found:  # Positions are not kept, so it is read again up to the first value that is to blame.
        del reader
        _Reader(spec, data, strict, True, found).read()
        raise InputError(f"1:1: {_described(spec, found[0])}")
    exact = reader.exact.getvalue()
    if strict and exact != data:
        at = next((i for i, (a, b) in enumerate(zip(exact, data)) if a != b), None)
        before = data[: min(len(exact), len(data)) if at is None else at].split(b"\n")
        rule = "values are one space apart, and each line ends in one LF"
        raise InputError(f"{len(before)}:{len(before[-1]) + 1}: in the exact form, {rule}")
    return reader.values, exact


def _described(spec: Spec, found: Break) -> str:
    return f"{found.detail}, which breaks {found.rule.text} ({spec.name}:{found.rule.line})"


class _Reader:
    def __init__(
        self, spec: Spec, data: bytes, strict: bool, is_compact: bool, blamed: Iterable[Break] = ()
    ) -> None:
        self.spec, self.values, self.exact = spec, no_values(spec), io.BytesIO()
        self._blamed = {(each.name, each.row): each for each in reversed(list(blamed))}
        self._forms = {name: Form(variable, strict) for name, variable in spec.variables.items()}
        self._has_text = any(variable.is_text for variable in spec.variables.values())
        self._lines, self._size = Lines(data, self._has_text), len(data)
        self._rows = {ROOT: 0}
        """The row that is being read, in each scope."""
        self._begun: Counter[int] = Counter()
        """The number of rows that each `repeat` has begun."""
        for name, variable in spec.variables.items():
            if is_compact and not (variable.characters or variable.decimals or variable.either):
                self.values.columns[name] = array("q")  # type: ignore[assignment]

    def read(self) -> None:
        self._block(self.spec.layout, ROOT)
        if self._lines.peek():
            self._lines.tokens()
            raise self._lines.error(0, "the input should have ended before this line")

    def _block(self, block: Block, scope: int) -> None:
        for part in block:
            if isinstance(part, Repeat):
                self._repeat(part)
            elif isinstance(part, Either):
                self._either(part, scope)
            elif self._is_text(part):
                self._text(part.items[0].text)
            else:
                self._line(part)

    def _is_text(self, part: Line | Either | Repeat) -> bool:
        if not (self._has_text and isinstance(part, Line) and part.items) or part.items[0].is_word:
            return False
        return self.spec.variables[part.items[0].text].is_text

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
        def has_a_row() -> bool:
            if self._is_text(block.body[0]):
                return any(not last or each.split() != last for each in self._lines.ahead(1))
            return self._lines.peek() not in (last, [])

        sizes = self.values.sizes[block.scope]
        sizes.append(0)
        while has_a_row():
            sizes[-1] += 1
            self._row(block)
        self._extend(str(self.spec.scopes[block.scope].count), [sizes[-1]])
        if last:
            self._line(Line(tuple(Item(word, is_word=True) for word in last)))

    def _row(self, block: Repeat) -> None:
        self._rows[block.scope] = self._begun[id(block)]
        self._begun[id(block)] += 1
        self._block(block.body, block.scope)

    def _lines_at_once(self, block: Repeat, count: int) -> bool:
        """Read `count` plain rows in bulk. If anything is amiss, read nothing and return False."""
        part, *more = block.body
        if more or isinstance(part, Repeat) or self._is_text(part) or count < 8:
            return False
        lines = part.lines if isinstance(part, Either) else (part,)
        begun = self._begun[id(block)]
        is_blamed = any(begun <= row < begun + count for _, row in self._blamed)
        if is_blamed or any(item.array for line in lines for item in line.items):
            return False
        ahead = self._lines.ahead(count)
        read = self._options(part, ahead) if isinstance(part, Either) else self._alike(part, ahead)
        if len(ahead) < count or not read:
            return False
        columns, exact = read
        for name, column in columns.items():
            self._extend(name, column)
        self.exact.write(exact.encode())
        self._lines.skip(count)
        self._begun[id(block)] += count
        return True

    def _alike(self, line: Line, ahead: list[str]) -> tuple[_Columns, str] | None:
        """Parse many lines of one layout at once. Return their columns and their normalised text.

        Returns None if a line does not fit.
        """
        text, width = "".join(ahead), len(line.items)
        tokens = text.split()
        if not width or len(tokens) != width * len(ahead):
            return None
        exact = (" ".join(["%s"] * width) + "\n") * len(ahead) % tuple(tokens)
        if exact != text and any(len(each.split()) != width for each in ahead):
            return None
        columns = self._parsed(line, (tokens[place::width] for place in range(width)))
        return None if columns is None else (columns, exact)

    def _parsed(self, line: Line, fields: Iterable[Sequence[str]]) -> _Columns | None:
        """The values of each name of a line, from each item's tokens. None if one is wrong."""
        columns = {}
        for item, tokens in zip(line.items, fields):
            if item.is_word and tokens.count(item.text) == len(tokens):
                continue
            if item.is_word or (parsed := self._forms[item.text].parsed(tokens)) is None:
                return None
            columns[item.text] = parsed
        return columns

    def _options(self, block: Either, ahead: list[str]) -> tuple[_Columns, str] | None:
        """Parse many lines of an `either` at once. Return their columns and their normalised text.

        Returns None if a line does not fit.
        """
        rows = list(map(str.split, ahead))
        options = [_option(block.lines, row) for row in rows]
        if -1 in options:
            return None
        columns: _Columns = {block.name: options}
        for option, line in enumerate(block.lines):
            places = list(compress(range(len(rows)), map(option.__eq__, options)))
            own = [rows[place] for place in places]
            if set(map(len, own)) - {len(line.items)}:
                return None
            if (parsed := self._parsed(line, list(zip(*own)) or [()] * len(line.items))) is None:
                return None
            for name, values in parsed.items():
                column = columns.setdefault(name, [None] * len(rows))
                for place, value in zip(places, values):
                    column[place] = value
        return columns, "\n".join(map(" ".join, rows)) + "\n"

    def _either(self, block: Either, scope: int) -> None:
        if (option := _option(block.lines, self._lines.peek())) < 0:
            self._lines.tokens()
            words = (" ".join(i.text for i in line.items if i.is_word) for line in block.lines)
            wanted = " or ".join(map(repr, words))
            raise self._lines.error(0, f"a line with {wanted} should come here")
        self._extend(block.name, [option])
        for name in {item.text for line in block.lines for item in line.items if not item.is_word}:
            variable = self.spec.variables[name]
            if not variable.options >> option & 1:
                if variable.scope == scope:
                    self.values.columns[name].append(None)
                else:
                    self._sized(variable.scope, 0)
        self._line(block.lines[option])

    def _text(self, name: str) -> None:
        variable, column, text = (
            self.spec.variables[name],
            self.values.columns[name],
            self._lines.text(),
        )
        if found := self._blamed.get((name, len(column))):
            raise self._lines.error(0, _described(self.spec, found))
        if text.strip(variable.characters) and not variable.has_any_characters:
            raise self._lines.error(0, f"{name} must be {self._forms[name].description}")
        column.append(text)
        self.exact.write(f"{text}\n".encode())

    def _line(self, line: Line) -> None:
        """Read one line of the layout. One that holds only empty arrays may be blank or missing."""
        tokens: Iterator[str] | None = None
        used = 0
        for item in line.items:
            left = 1
            if item.array:
                left = self._sized(item.array, self._value(self.spec.scopes[item.array].count))
            while left:
                tokens = tokens or self._lines.tokens()
                own = list(islice(tokens, wanted := min(left, _TOKENS_AT_ONCE)))
                self._store(item, own, used)
                self.exact.write((" " if used else "").encode() + " ".join(own).encode())
                used, left = used + len(own), left - len(own)
                if len(own) < wanted:
                    ends = "line" if used else "input"
                    due = f"{left} more of {item.text}" if item.array else item.text
                    raise self._lines.error(used, f"the {ends} ends where {due} should come")
        if tokens and (extra := next(tokens, None)):
            raise self._lines.error(used, f"the line should end before {extra[:40]!r}")
        if not tokens and self._has_text and "".join(self._lines.ahead(1)).isspace():
            self._lines.skip(1)
        self.exact.write(b"\n")

    def _store(self, item: Item, tokens: list[str], first: int) -> None:
        if item.is_word:
            if tokens != [item.text]:
                raise self._lines.error(first, f"{item.text!r} should come here")
            return
        name, form = item.text, self._forms[item.text]
        parsed, start = form.parsed(tokens), len(self.values.columns[name])
        for index, token in enumerate(tokens if parsed is None or self._blamed else ()):
            if found := self._blamed.get((name, start + index)):
                raise self._lines.error(first + index, _described(self.spec, found))
            if parsed is None and form.parsed([token]) is None:
                message = f"{name} must be {form.description}, not {token[:40]!r}"
                raise self._lines.error(first + index, message)
        self._extend(name, parsed or [])

    def _extend(self, name: str, values: list[Any]) -> None:
        column = self.values.columns[name]
        try:
            column += values if isinstance(column, list) else array("q", values)
        except OverflowError:
            self.values.columns[name] = [*column, *values]

    def _sized(self, scope: int, count: Any) -> int:
        """Check and record the number of rows of an array or a `repeat` that is
        about to be read.
        """
        if count is None or not 0 <= count <= self._size:
            raise self._lines.error(0, f"after this line, {count!s:.40} values cannot follow")
        if len(sizes := self.values.sizes[scope]) == self._rows[self.spec.scopes[scope].parent]:
            sizes.append(count)
        return int(count)

    def _value(self, expr: Expr) -> Any:
        if isinstance(expr, str):
            return self.values.columns[expr][self._rows[self.spec.variables[expr].scope]]
        if not isinstance(expr, Call):
            return getattr(expr, "text", expr)
        try:
            if expr.function in OPERATIONS:
                return OPERATIONS[expr.function](*map(self._value, expr.arguments))
            scope = self.spec.scope_of(expr)
            return next(islice(self.values.stream(expr, scope), self._rows[scope], None))
        except ArithmeticError:
            raise self._lines.error(0, "a count divides by 0, or has too large a power") from None


def _option(lines: Sequence[Line], tokens: list[str]) -> int:
    """The index of the `either` line whose fixed words fit these tokens, or -1."""
    for option, line in enumerate(lines):
        for place, item in enumerate(line.items):
            if item.array:
                return option
            if item.is_word and tokens[place : place + 1] != [item.text]:
                break
        else:
            return option
    return -1
