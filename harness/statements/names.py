"""The spec's name for each field of a layout, and which field a name in a formula means."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from harness.statements.layout import NAME, Choice, Field, Layout, Loop, Run, fields_of, name_parts

if TYPE_CHECKING:
    from harness.spec.model import Expr

_RESERVED = {"repeat", "either", "where", "until", "end", "sum", "min", "max", "len", "index"}
_RESERVED |= {"abs", "if", "or", "and", "not", "in", "count", "total", "prev", "gcd", "text"}
_RESERVED |= {"cases", "as", "for", "any", "xor", "degree", "depth", "running", "prime"}
_GENERIC = re.compile(r"([a-z]'?)([-+]1)?")


class Reference(NamedTuple):
    """The field, and the part of it, for which a name in a formula such as A[i+1] stands."""

    name: str
    field: Field
    letters: tuple[str, ...] = ()
    """The subscripts that take every value, as i does."""
    shift: int = 0
    """The offset of the subscript: 1 for A[i+1], and -1 for A[i-1]."""
    places: tuple[str, ...] = ()
    """The formulas for the position of one element, counted from 1."""
    character: str | None = None
    """The subscript of a character in a string."""


@dataclass(frozen=True)
class View:
    """The context that decides which of several fields with one name a sentence means."""

    sentence: int = 10**9
    """The sentence's number, since a name means the field that was introduced last."""
    option: str | None = None
    """The kind of query that the sentence is about. None allows any."""
    pick: int = 0
    """The index of the numbered name, among a1, a2 and a3, that a[i] stands for."""


class Names:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.fields: dict[str, Field] = {}
        """The fields by their names in the spec, in the order of the input."""
        self.strings: set[str] = set()
        self.lengths: dict[str, Expr] = {}
        """The spec expression, such as len(s), for each name that is only the length of a string.
        """
        uses = Counter(map(_plain_name, fields := fields_of(layout)))
        for field in fields:
            name = _plain_name(field)
            if uses[name] > 1 and field.option.isalnum():
                name += f"_{field.option}"
            while name in self.fields or name in _RESERVED:
                name += "_"
            self.fields[name] = field
        self.loops = dict(zip(self.fields, _loops_around(layout, ()), strict=True))
        """The loops around each field, the outermost first."""

    @property
    def options(self) -> list[str]:
        """The fixed word of each kind of query."""
        return list(dict.fromkeys(_options_in(self.layout)))

    def is_a_count(self, name: str) -> bool:
        """True for a value that counts lines or values, as N does."""
        counts = [each.length for each in self.fields.values()]
        counts += (loop.count for loops in self.loops.values() for loop in loops)
        bases = {name_parts(each)[0] for each in re.findall(NAME, " ".join(counts))}
        return self.fields[name].base in bases

    def views(self, text: str, view: View) -> Iterator[View]:
        """One view for each kind of query, and each numbered name, that the text may mean."""
        found = [self.references(name, view) for name in re.findall(NAME, text)]
        options = dict.fromkeys(each.field.option for some in found for each in some)
        named: list[str | None] = [each for each in options if each]
        for option in named or [view.option]:
            own = replace(view, option=option)
            most = max((len(self.references(n, own)) for n in re.findall(NAME, text)), default=1)
            yield from (replace(own, pick=pick) for pick in range(max(1, most)))

    def reference(self, name: str, view: View) -> Reference | None:
        found = self.references(name, view)
        return found[view.pick % len(found)] if found else None

    def references(self, name: str, view: View) -> list[Reference]:
        base, subscripts = name_parts(name)
        found = [
            reference
            for own, field in self.fields.items()
            if field.base == base and (view.option in (None, field.option) or not field.option)
            if (reference := self._matched(own, subscripts))
        ]
        exact = [each for each in found if each.field.subscripts == subscripts]
        found = [each for each in exact or found if each.field.option] or exact or found
        earlier = [each.field.sentence for each in found if each.field.sentence <= view.sentence]
        if not earlier or any(each.field.option for each in found):
            return found
        is_generic = len({each.field.subscripts for each in found}) > 1
        return [each for each in found if is_generic or each.field.sentence == max(earlier)]

    def is_index(self, letter: str) -> bool:
        """True for a letter such as i, which is no value of the input."""
        is_scalar = any(f.base == letter and not f.subscripts for f in self.fields.values())
        return bool(re.fullmatch("[a-z]'?", letter)) and (letter in "ij" or not is_scalar)

    def _matched(self, name: str, subscripts: tuple[str, ...]) -> Reference | None:
        field = self.fields[name]
        own, character = field.subscripts, None
        if len(subscripts) == 1 and len(own) > 1 and len(subscripts[0]) == len(own):
            subscripts = tuple(subscripts[0])  # A[ij]
        if field.is_glued and own:
            own = own[:-1]
        if name in self.strings and len(subscripts) > len(own):
            *outer, character = subscripts
            subscripts = tuple(outer)
        missing = len(subscripts) - len(own)
        if missing > len(self.loops[name]) + (1 if field.length else 0):
            return None
        if missing < 0 and subscripts and isinstance(own[-1], Run):
            own = own[-len(subscripts) :]
        reference = Reference(name, field, character=character)
        for declared, used in zip([Run()] * missing + list(own), subscripts, strict=False):
            generic = _GENERIC.fullmatch(used)
            if generic and self.is_index(generic[1]) and declared != used:
                if isinstance(declared, Run):
                    letters = (*reference.letters, generic[1])
                    reference = reference._replace(letters=letters, shift=int(generic[2] or 0))
            elif isinstance(declared, Run):
                place = used if declared.first == 1 else f"{used}{1 - declared.first:+}"
                reference = reference._replace(places=(*reference.places, place))
            elif declared != used:
                return None
        return reference


def _plain_name(field: Field) -> str:
    fixed = "".join(each for each in field.subscripts if isinstance(each, str))
    return re.sub(r"\W", "", field.base.replace("'", "2") + fixed)


def _options_in(layout: Layout) -> Iterator[str]:
    for part in layout:
        if isinstance(part, Loop):
            yield from _options_in(part.body)
        elif isinstance(part, Choice):
            yield from (str(row.items[0]) for row in part.rows)


def _loops_around(layout: Layout, loops: tuple[Loop, ...]) -> Iterator[tuple[Loop, ...]]:
    for part in layout:
        if isinstance(part, Loop):
            yield from _loops_around(part.body, (*loops, part))
        else:
            yield from (loops for _ in fields_of((part,)))
