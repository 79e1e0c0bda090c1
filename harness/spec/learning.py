"""A draft spec from example inputs: their layout, and the rules that hold in all of them."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from decimal import Decimal
from itertools import chain, combinations, count, pairwise
from typing import Any

from harness.spec.bounds import Bounds
from harness.spec.layouts import Block, Count, Kinds, Lengths, Part, Tokens, layout_of
from harness.spec.model import Spec, SpecError, is_hidden, names_in
from harness.spec.parsing import parse_rule, parse_spec
from harness.spec.reading import read_input
from harness.spec.rules.rule import breaks
from harness.spec.tokens import InputError
from harness.spec.values import Values

_OBSERVED = "from samples  # Put in the statement's bounds, and then delete this line."
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_REAL = re.compile(r"(?:-0(?=\.)|0|-?[1-9][0-9]{0,18})(?:\.([0-9]{1,100}))?")
_RANGES = {"a-z": "abcdefghijklmnopqrstuvwxyz", "A-Z": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
_RANGES |= {"0-9": "0123456789"}
_LEAST_EVIDENCE, _MOST_RELATED = 3, 30


def learnt_spec(examples: Iterable[bytes], *, relaxed: bool = False) -> str | None:
    """The text of a draft spec that accepts these inputs, or None if no layout fits.

    With `relaxed`, no lower bound is above 1.
    """
    texts = sorted({text for text in examples if text.strip()}, key=lambda text: (len(text), text))
    if not texts or not (found := layout_of(texts)):
        return None
    try:
        layout = list(_Naming(*found).lines(found[0], 0))
        loose = tokens_by_name(layout, texts)
        if (parted := list(_with_kinds(layout, loose))) != layout:
            layout, loose = parted, tokens_by_name(parted, texts)
        types = list(_types(loose, _rows_of_digits(layout, loose, texts)))
        spec = parse_spec("", "\n".join([*layout, "where", *types]))
        inputs = [read_input(spec, text)[0] for text in texts]
        rules = [*types, *_Observer(spec, inputs).relations(), _OBSERVED]
        rules += _ranges(spec, inputs, relaxed)
        text = "\n".join([*layout, "where", *(f"  {rule}" for rule in rules), ""])
        Bounds(parse_spec("", text))
    except (SpecError, InputError):
        return None
    return text


class _Naming:
    """A writer of layout lines, which gives values the names that statements usually use."""

    def __init__(self, parts: Sequence[Part], kinds: Lengths) -> None:
        self._kinds, self._names, self._taken = kinds, dict[int, str](), set[str]()
        self._counts = {each.value for each in self._counts_in(parts)}
        header = parts[0].values if isinstance(parts[0], Tokens) else ()
        if self._counts.intersection(header) and header[0] not in self._counts:
            self._counts.update(header[:2])  # As in "n m", where only m counts lines.
        last = parts[-1]
        if len(parts) == 2 and isinstance(last, Block) and last.count_ and last.body[1:]:
            self._names[last.count_.value] = self._new("t")

    def lines(self, parts: Sequence[Part], depth: int) -> Iterator[str]:
        indent = "  " * depth
        for part in parts:
            if isinstance(part, Block):
                until = f'until "{part.until.decode()}"' if part.until else "until end"
                yield f"{indent}repeat {self._count(part.count_) if part.count_ else until}:"
                yield from self.lines(part.body, depth + 1)
            elif isinstance(part, Kinds):
                yield f"{indent}either:"
                for word, length in sorted(self._kinds[part.key].items()):
                    names = [self._new("xyzuvw") for _ in range(length - 1)]
                    yield " ".join([f'{indent}  "{word.decode(errors="replace")}"', *names])
            else:
                names = [self._name(each, depth) for each in part.values]
                if part.array:
                    names.insert(part.before, f"{self._new('abcd')}[{self._count(part.array)}]")
                yield indent + " ".join(names)

    def _counts_in(self, parts: Sequence[Part]) -> Iterator[Count]:
        for part in parts:
            yield from (each for each in part if isinstance(each, Count))
            yield from self._counts_in(part.body) if isinstance(part, Block) else ()

    def _name(self, value: int, depth: int) -> str:
        if value not in self._names:
            usual = "nmqk" if value in self._counts else "xyzuvw" if depth else "kxyz"
            self._names[value] = self._new(usual)
        return self._names[value]

    def _new(self, usual: str) -> str:
        names = chain(usual, (f"{letter}{number}" for number in count(2) for letter in usual))
        self._taken.add(name := next(each for each in names if each not in self._taken))
        return name

    def _count(self, size: Count) -> str:
        factor = f"{size.times}*" if size.times > 1 else ""
        return factor + self._names[size.value] + (f"{size.plus:+}" if size.plus else "")


def tokens_by_name(layout: list[str], texts: Sequence[bytes]) -> dict[str, set[str]]:
    """The distinct tokens of each name that is no count. Raises InputError and SpecError."""
    spec = parse_spec("", "\n".join(layout))
    characters = "".join({each for text in texts for each in set(text.decode(errors="replace"))})
    counts = set(names_in(*(scope.count for scope in spec.scopes)))
    tokens: dict[str, set[str]] = {n: set() for n in spec.variables if n not in counts}
    tokens = {name: each for name, each in tokens.items() if not is_hidden(name)}
    for name in tokens:
        spec.variables[name] = replace(spec.variables[name], characters="".join(characters.split()))
    for text in texts:
        columns = read_input(spec, text)[0].columns
        for name, seen in tokens.items():
            seen.update(filter(None, columns[name]))
    return tokens


def _with_kinds(layout: list[str], tokens: dict[str, set[str]]) -> Iterator[str]:
    """The layout with an `either` for query lines whose first word has only a few values."""
    for above, line in pairwise(["", *layout]):
        first, *rest = line.split()
        words, indent = sorted(tokens.get(first, ())), line[: line.index(first)]
        is_plain = "repeat" in above and rest and all(name in tokens for name in rest)
        is_named = 1 < len(words) <= 8 and all(word.isalpha() or word in "+-?!" for word in words)
        is_numbered = words in (["0", "1"], ["1", "2"], ["1", "2", "3"])
        if is_plain and (is_named or is_numbered) and len(tokens[rest[0]]) > 2 * len(words):
            yield f"{indent}either:"
            for number, word in enumerate(words, 1):
                yield " ".join([f'{indent}  "{word}"', *(f"{name}_{number}" for name in rest)])
        else:
            yield line


def _rows_of_digits(
    layout: list[str], tokens: dict[str, set[str]], texts: Sequence[bytes]
) -> set[str]:
    """The names that look like numbers and are strings of digits: an earlier value
    is their length.
    """
    rows = set()
    for name in tokens.keys() & map(str.strip, layout):
        digits, lengths = set("".join(tokens[name])), set(map(len, tokens[name]))
        is_telling = len(lengths) > 1 or (digits == {"0", "1"} and lengths != {1})
        if is_telling and digits <= set(_RANGES["0-9"]):
            spec = parse_spec("", "\n".join([*layout, "where", *_types(tokens, {name})]))
            inputs = [read_input(spec, text)[0] for text in texts]
            if _Observer(spec, inputs).length_of(name):
                rows.add(name)
    return rows


def _types(tokens: dict[str, set[str]], strings: Set[str]) -> Iterator[str]:
    for name, seen in tokens.items():
        if name not in strings and all(map(_INTEGER.fullmatch, seen)):
            continue
        if name not in strings and all(reals := [_REAL.fullmatch(token) for token in seen]):
            yield f"real({name}, {max(len(each[1] or '') for each in reals if each)})"
            continue
        ranges = character_ranges(set("".join(seen)), least=6)
        yield f'chars({name}, "{ranges}")'


def character_ranges(characters: Set[str], least: int = 26) -> str:
    """The characters written for `chars`. A range such as a-z stands for `least` or more of its
    own.
    """
    left, ranges = set(characters), ""
    for short, whole in _RANGES.items():
        if len(left & set(whole)) >= min(least, len(whole)):
            left, ranges = left - set(whole), ranges + short
    return ranges + "".join(sorted(left, key=lambda each: (each == "-", each)))


def _ranges(spec: Spec, inputs: list[Values], relaxed: bool) -> Iterator[str]:
    counts = set(names_in(*(scope.count for scope in spec.scopes)))
    for name, variable in spec.variables.items():
        if is_hidden(name):
            continue
        seen = [each for values in inputs for each in values.columns[name] if each is not None]
        seen = list(map(len, seen)) if variable.characters else seen
        low, high = min(seen, default=0), max(seen, default=0)
        low = min(low, 1) if relaxed else low
        shown = f"len({name})" if variable.characters else name
        yield f"{Decimal(low):f} <= {shown} <= {Decimal(high):f}"
        if name in counts and variable.scope and not relaxed:
            groups = ((v.columns[name], rows) for v in inputs for rows in v.groups(variable.scope))
            most = max(sum(filter(None, column[r.start : r.stop])) for column, r in groups)
            yield f"sum({name}) <= {most}"


class _Observer:
    def __init__(self, spec: Spec, inputs: list[Values]) -> None:
        self._spec, self._inputs = spec, inputs
        self._names = [name for name in spec.variables if not is_hidden(name)][:_MOST_RELATED]
        self._ceilings: dict[str, str] = {}

    def relations(self) -> Iterator[str]:
        variables = self._spec.variables
        numbers = [name for name in self._names if not variables[name].characters]
        for name in self._names:
            if variables[name].characters:
                yield from self.length_of(name)
            else:
                yield from self._ceiling(name, self._numbers_around(name))
            if any(n > 3 for values in self._inputs for n in values.sizes[variables[name].scope]):
                kinds = "permutation", "increasing", "sorted", "distinct"
                yield from self._first(*(f"{kind}({name})" for kind in kinds))
        for one, other in combinations(numbers, 2):
            a, b = variables[one], variables[other]
            is_pair = (a.scope, a.line, a.options) == (b.scope, b.line, b.options)
            if is_pair and len(set(self._rows(one, other))) >= _LEAST_EVIDENCE:
                yield from self._between(one, other, numbers.index(other) - numbers.index(one) == 1)

    def length_of(self, string: str) -> list[str]:
        """A list with the rule `len(s) = n`, if an earlier n is always the string's length.

        Else empty.
        """
        outer = reversed(self._numbers_around(string)) if string in self._names else ()
        return self._first(*(f"len({string}) = {each}" for each in outer))

    def _numbers_around(self, name: str) -> list[str]:
        numbers = (each for each in self._names if not self._spec.variables[each].characters)
        return [each for each in numbers if self._is_around(each, name)]

    def _ceiling(self, name: str, outer: list[str]) -> Iterator[str]:
        """A rule that bounds this name by the earlier value that it comes nearest to and never
        passes.

        A value in its own test case comes before one outside, such as the count of test cases.
        """
        nearness = {}
        for each in outer:
            if self._holds(f"{name} <= {each}") and self._holds(f"0 <= {name}"):
                pairs = self._rows(name, each)
                nearness[each] = max((a / b for a, b in pairs if b), default=0)
        near = [each for each in nearness if nearness[each] > 0.5]
        depth = {each: len(self._spec.path(self._spec.scope_of(each))) for each in near}
        if best := max(near, key=lambda each: (depth[each], float(nearness[each])), default=None):
            self._ceilings[name] = best
            yield from self._first(f"{name} <= index({name})", f"{name} <= {best}")

    def _between(self, one: str, other: str, are_neighbours: bool) -> Iterator[str]:
        n = self._ceilings.get(one) or self._ceilings.get(other)
        is_edge = are_neighbours and n and self._spec.scope_of(one)
        is_alike = self._ceilings.get(one) == self._ceilings.get(other)
        orders = [f"{one} < {other}", f"{one} <= {other}", f"{other} < {one}", f"{other} <= {one}"]
        if is_edge:
            orders.append(f"{one} != {other}")
        orders = self._first(*orders) if is_alike else []
        yield from orders
        if is_edge and not (tree := self._first(f"tree({n}, {one}, {other})")):
            yield from self._first(f"connected({n}, {one}, {other})")
            yield from self._first(f"simple({one}, {other})")
            if orders == [f"{one} != {other}"]:
                yield from self._first(f"acyclic({one}, {other})")
        elif is_edge:
            yield from tree

    def _is_around(self, outer: str, name: str) -> bool:
        spec = self._spec
        is_earlier = self._names.index(outer) < self._names.index(name)
        is_string = bool(spec.variables[name].characters)
        path = spec.path(spec.scope_of(name))
        return is_earlier and spec.scope_of(outer) in (path if is_string else path[:-1])

    def _rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        scope = self._spec.scope_of(*names)
        for values in self._inputs:
            rows = zip(*(values.column(name, scope) for name in names), strict=True)
            yield from (row for row in rows if None not in row)

    def _first(self, *rules: str) -> list[str]:
        return next(([rule] for rule in rules if self._holds(rule)), [])

    def _holds(self, rule: str) -> bool:
        try:
            rules = parse_rule(self._spec, rule)
        except SpecError:
            return False
        return not any(any(breaks(values, rules)) for values in self._inputs)
