"""From the comparisons of a statement's formula to the rules of a spec that say the same."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import TYPE_CHECKING

from harness.spec.model import Call, Word, arguments_of, names_in, substituted
from harness.statements.facts import NotUnderstoodError
from harness.statements.formulas import DOTS, Chain, chains_in
from harness.statements.layout import Run, generic, name_parts
from harness.statements.names import Names, View
from harness.statements.rules import alphabet, compared, implied, in_order, joined
from harness.statements.terms import Term, letter

if TYPE_CHECKING:
    from harness.spec.model import Expr

_ORDERS = ("<", "<=", ">", ">=")


def rules_of(formula: str, names: Names, view: View) -> list[Call]:
    """The rules for a formula in one view. One on subscripts alone, as 1 <= i <= N, has none.

    Raises NotUnderstoodError.
    """
    premise, _, conclusion = formula.rpartition(" ⇒ ")
    reader = _Relations(names, view)
    rules = [rule for chain in chains_in(conclusion) for rule in reader.rules(chain)]
    if premise and (conditions := rules_of(premise, names, view)):
        return implied(joined("and", conditions), rules)
    return rules


class _Relations:
    def __init__(self, names: Names, view: View) -> None:
        self._names, self._view = names, view

    def rules(self, chain: Chain) -> list[Call]:
        sides, relations = chain
        if self._is_about_subscripts(chain) or self._is_the_kind_of_query(chain):
            return []
        if (DOTS,) in sides:
            return list(self._long_chain(chain))
        if rules := self._characters(chain):
            return rules
        if relations in (("∈",), ("∉",)) or (relations == ("=",) and _is_a_list(sides[1])):
            return list(self._membership(sides[0], relations[0], sides[1]))
        if relations in (("!=",), ("=",)) and (rules := self._between_rows(chain)):
            return rules
        return list(self._comparisons(chain))

    def _term(self, term: "Expr", shift: int = 0) -> Term:
        return Term(term, self._names, self._view, shift)

    def _is_about_subscripts(self, chain: Chain) -> bool:
        """True for `i != j`, and for `1 <= i <= N` where N counts something."""
        names, letters, limits = self._names, set(), []
        for name in names_in(*(each for side in chain.sides for each in side)):
            found = names.references(name, View())
            if not found and names.is_index(name) and name not in names.lengths:
                letters.add(name)
            limits += found
        if not letters <= {"i", "j", "k", "i'", "j'"} and DOTS not in chain.sides[-1]:
            return False
        # In `1 <= K[i] <= i`, the position limits the count, and not the count the position.
        is_a_limit = any(letters.intersection(each.letters[-1:]) for each in limits)
        return bool(letters) and not is_a_limit and all(names.is_a_count(e.name) for e in limits)

    def _is_the_kind_of_query(self, chain: Chain) -> bool:
        """True for `1 <= t <= 3` where t is a query's fixed word, and so is not in the layout."""
        used = list(names_in(*(each for side in chain.sides for each in side)))
        is_unknown = len(used) == 1 and not self._names.references(used[0], View())
        numbers = [each for side in chain.sides for each in side if isinstance(each, int)]
        return is_unknown and bool(self._names.options) and max(numbers, default=0) < 10

    def _long_chain(self, chain: Chain) -> Iterator[Call]:
        """The rules for `0 = A[1] < … < A[N] <= 9`: an order, a first value and bounds."""
        sides, relations = chain
        dots = sides.index((DOTS,))
        if not 0 < dots < len(relations) or not isinstance(inner := sides[dots - 1][0], str):
            raise NotUnderstoodError

        def is_an_item(side: "tuple[Expr, ...]") -> bool:
            is_name = len(side) == 1 and isinstance(side[0], str)
            return is_name and name_parts(str(side[0]))[0] == name_parts(inner)[0]

        items = [place for place, side in enumerate(sides) if is_an_item(side)]
        if not items or not items[0] < dots < items[-1] or len(items) != items[-1] - items[0]:
            raise NotUnderstoodError
        first, last = items[0], items[-1]
        order, *others = set(relations[first:last])
        each = generic(str(sides[first][0]), str(sides[last][0]))
        if others or order not in _ORDERS or not isinstance(name := self._term(each).expr, str):
            raise NotUnderstoodError
        yield in_order(name, order)
        outer = [*relations[:first], *relations[last:]]
        for place in first - 1, last:
            if 0 <= place < len(relations) and relations[place] == "=":
                yield from self._comparisons(Chain(sides[place : place + 2], ("=",)))
        loose = tuple(f"{order[0]}=" if each == "=" else each for each in outer)
        yield from self._comparisons(Chain((*sides[:first], (each,), *sides[last + 1 :]), loose))

    def _characters(self, chain: Chain) -> list[Call]:
        """The `chars` rules for `0 <= A[i,j] <= 9` or `S[i] ∈ {0, 1}`, where these are strings."""
        match chain:
            case Chain(((int(low),), items, (int(high),)), ("<=", "<=")) if 0 <= low <= high <= 9:
                members: tuple[Expr, ...] = tuple(range(low, high + 1))
            case Chain((items, listed), ("∈",) | ("=",)):
                members = arguments_of("set", listed[0]) or listed
            case _:
                return []
        found = [self._names.reference(str(each), self._view) for each in items]
        texts = [each.text if isinstance(each, Word) else str(each) for each in members]
        if DOTS in members or any(names_in(*members)) or any(len(each) != 1 for each in texts):
            return []
        if not all(each and self._names.is_index(each.character or "") for each in found):
            return []
        return [alphabet(each.name, "".join(texts)) for each in found if each]

    def _membership(
        self, items: "tuple[Expr, ...]", relation: str, listed: "tuple[Expr, ...]"
    ) -> Iterator[Call]:
        interval = arguments_of("interval", listed[0])
        members = interval or arguments_of("set", listed[0]) or listed
        is_a_range = DOTS in members and members[1] in (DOTS, getattr(members[0], "real", 0) + 1)
        if (len(interval) == 2 or is_a_range) and relation != "∉":
            yield from self._comparisons(Chain((members[:1], items, members[-1:]), ("<=", "<=")))
            return
        terms = list(map(self._term, members))
        if interval or any(
            each.indices or any(r.letters for r in each.references) for each in terms
        ):
            raise NotUnderstoodError
        for item in map(self._term, items):
            is_text = item.expr in self._names.strings
            values = (
                Word(str(e.expr)) if is_text and type(e.expr) is int else e.expr for e in terms
            )
            rule = Call("in", (item.expr, *values))
            yield Call("not", (rule,)) if relation == "∉" else rule

    def _between_rows(self, chain: Chain) -> list[Call]:
        """The rule for `A[i] != A[j]`, `(x[i], y[i]) != (x[j], y[j])` or `A[i,j] = A[j,i]`."""
        if any(len(side) != 1 for side in chain.sides):
            return []
        (left,), (right,) = chain.sides
        parts = [getattr(each, "arguments", (each,)) for each in (left, right)]
        found = [[self._names.reference(str(n), self._view) for n in side] for side in parts]
        bases = [[each and each.name for each in side] for side in found]
        is_an_edge = len({*bases[0]} - {None}) == 2 and bases[0] == bases[1][::-1]
        if is_an_edge and chain.relations == ("!=",):  # (u[i], v[i]) != (v[j], u[j])
            return [Call("simple", tuple(map(str, bases[0])))]
        fields = []
        for one, other in zip(*found, strict=False):
            if not (one and other and one.name == other.name and one.letters and other.letters):
                return []
            letters = [(*each.letters, *filter(None, [each.character])) for each in (one, other)]
            if chain.relations == ("=",):
                is_mirrored = len({*letters[0]}) == 2 and letters[0] == letters[1][::-1]
                return [Call("symmetric", (one.name,))] if is_mirrored else []
            if one.letters[:-1] != other.letters[:-1] or one.letters == other.letters:
                return []
            if one.character is not None or one.shift or other.shift:
                raise NotUnderstoodError
            fields.append(one.name)
        if len(parts[0]) != len(parts[1]):
            return []
        return [Call("simple" if arguments_of("set", left) else "distinct", tuple(fields))]

    def _comparisons(self, chain: Chain) -> Iterator[Call]:
        if not {*chain.relations} <= {*_ORDERS, "=", "!="}:
            raise NotUnderstoodError
        used = names_in(*(each for side in chain.sides for each in side))
        found = (self._names.reference(each, self._view) for each in used)
        shift = max([0, *(each.shift for each in found if each and each.letters)])
        terms = [[self._term(e, shift) for e in side if self._is_here(e)] for side in chain.sides]
        places = _positions([term for side in terms for term in side])
        # A side that belongs to another kind of query is left out.
        kept = [pair for pair in zip(terms, (*chain.relations, ""), strict=True) if pair[0]]
        if chain.relations.count("!=") > 1:  # In a != b != c, all three differ.
            raise NotUnderstoodError
        for (lefts, relation), (rights, _) in pairwise(kept):
            for left, right in product(lefts, rights):
                rule = substituted(_comparison(left, relation, right), places)
                if isinstance(rule, Call) and any(names_in(rule)):
                    yield rule

    def _is_here(self, term: "Expr") -> bool:
        names, view = self._names, self._view
        return all(
            names.reference(name, view) or not names.references(name, View(view.sentence))
            for name in names_in(term)
        )


def _is_a_list(side: "tuple[Expr, ...]") -> bool:
    return len(side) > 1 or len(arguments_of("set", side[0])) > 1


def _comparison(left: Term, relation: str, right: Term) -> Call:
    letters = sorted((each.letters for each in (*left.references, *right.references)), key=len)
    if any(each != letters[-1][: len(each)] for each in letters):
        raise NotUnderstoodError  # Such as A[i] != B[j], which is about every pair.
    if relation[0] == ">":
        left, relation, right = right, relation.replace(">", "<"), left
    if not left.is_fraction and (relation == "<=" or not right.is_fraction):
        return compared(left.expr, relation, right.expr)  # Rounding down changes nothing here.
    match left.expr, right.expr:
        case Call("/", (above, int(below))), other if not right.is_fraction:
            return compared(above, relation, Call("*", (below, other)))
        case other, Call("/", (above, int(below))) if not left.is_fraction:
            return compared(Call("*", (below, other)), relation, above)
    raise NotUnderstoodError


def _positions(terms: list[Term]) -> "dict[Expr, Expr]":
    """For each i that stands alone in these terms, the position of the value that it numbers."""
    references = [each for term in terms for each in term.references]
    places: dict[Expr, Expr] = {}
    for index in {each for term in terms for each in term.indices}:
        owner = next((each for each in references if each.letters[-1:] == (index,)), None)
        if not owner or owner.shift:
            raise NotUnderstoodError
        runs = [each for each in owner.field.subscripts if isinstance(each, Run)]
        offset, position = runs[-1].first - 1 if runs else 0, Call("index", (owner.name,))
        shifted = Call("+" if offset > 0 else "-", (position, abs(offset)))
        places[letter(index)] = shifted if offset else position
    return places
