"""From a term of a statement's formula, such as N(N-1)/2 or |S[i]|, to a spec's expression."""

import re
from typing import TYPE_CHECKING

from harness.spec.model import Call, Word, names_in
from harness.statements.facts import NotUnderstoodError
from harness.statements.formulas import DOTS, terms_in
from harness.statements.layout import Run
from harness.statements.names import Names, Reference, View

if TYPE_CHECKING:
    from harness.spec.model import Expr

_KEPT = ("+", "-", "*", "%", "^", "min", "max", "gcd", "tuple")


def letter(name: str) -> Call:
    """The expression that stands for a subscript's letter, until its position is known."""
    return Call("letter", (Word(name),))


class Term:
    """One term of a formula, with its names resolved in `expr`. Raises NotUnderstoodError.

    `shift` is 1 where the formula's A[i+1] is to be the value, and A[i] the one before.
    """

    def __init__(self, term: "Expr", names: Names, view: View, shift: int = 0) -> None:
        self._names, self._view, self._shift = names, view, shift
        self.references: list[Reference] = []
        self.indices: set[str] = set()
        """The letters, such as i, that the term uses as values."""
        self.is_fraction = False
        """True if the term has a division that the statement does not round, as a spec does."""
        self.expr = self._resolved(term)

    @classmethod
    def of(cls, formula: str, names: Names, view: View) -> "Term":
        term, *others = terms_in(formula)
        if others:
            raise NotUnderstoodError
        return cls(term, names, view)

    def _resolved(self, term: "Expr") -> "Expr":
        match term:
            case str():
                return self._name(term)
            case Call("sigma", (summand, int(depth), Word(signs))):
                return self._sum(summand, depth, signs)
            case Call("abs", (inside,)):
                return self._size(inside)
            case Call("floor", (Call("/", (above, below)),)):
                return Call("/", (self._resolved(above), self._resolved(below)))
            case Call("ceil", (Call("/", (above, below)),)):
                raised = Call("-", (Call("+", (above, below)), 1))
                return Call("/", (self._resolved(raised), self._resolved(below)))
            case Call("/", (above, below)):
                self.is_fraction |= not (below == 2 and _is_a_product_of_neighbours(above))
                return Call("/", (self._resolved(above), self._resolved(below)))
            case Call("set", (only,)):
                return self._resolved(only)
            case Call(function, arguments) if function in _KEPT:
                return Call(function, tuple(map(self._resolved, arguments)))
        if isinstance(term, Call) or term == DOTS:
            raise NotUnderstoodError
        return term

    def _sum(self, summand: "Expr", depth: int, signs: str) -> "Expr":
        if re.search(r"\[\w=(?![01]\])", signs):  # It adds up only a part.
            raise NotUnderstoodError
        known, inner = len(self.references), self._resolved(summand)
        own, running = self.references[known:], re.findall(r"\[(\w)=", signs)
        letters = max((each.letters for each in own), key=len, default=())
        # A subscript that no Σ runs over stays, as i does in Σ[j=1]^K A[i,j].
        staying = tuple(each for each in letters if each not in running) if running else ()
        if staying and letters[:-1] != staying:
            raise NotUnderstoodError
        depth = max(depth, len(letters) - len(staying))
        self.references[known:] = [e._replace(letters=e.letters[: len(staying)]) for e in own]
        return Call("total" if depth > 1 else "sum", (inner,))

    def _size(self, inside: "Expr") -> "Expr":
        """The meaning of |x|: the length of a string, or the absolute value of a number."""
        expr = self._resolved(inside)
        if not (isinstance(inside, str) and self.references):
            return Call("abs", (expr,))
        reference = self.references[-1]
        if reference.name in self._names.strings:
            return Call("len", (expr,))
        if reference.field.length and "[" not in inside:  # It is the array's length.
            raise NotUnderstoodError
        return Call("abs", (expr,))

    def _name(self, name: str) -> "Expr":
        if reference := self._names.reference(name, self._view):
            self.references.append(reference)
            return self._element(reference)
        if name in self._names.lengths:
            return self._names.lengths[name]
        if self._names.is_index(name):
            self.indices.add(name)
            return letter(name)
        if re.match(r"[^\W\d]{2,3}(?![^\W\d])", name):  # A product, as HW is.
            return Call("*", (self._name(name[0]), self._name(name[1:])))
        raise NotUnderstoodError

    def _element(self, reference: Reference) -> "Expr":
        places = list(reference.places)
        if reference.character is not None:
            last = reference.field.subscripts[-1:] if reference.field.is_glued else ()
            is_from_zero = last == (Run(0),)
            places.append(f"{reference.character}+1" if is_from_zero else reference.character)
        inner = [Term.of(place, self._names, self._view) for place in places]
        shift = reference.shift - self._shift if reference.letters else 0
        is_diagonal = len({*reference.letters}) < len(reference.letters)
        is_mixed = reference.places and reference.letters
        if any(each.indices for each in inner) or shift not in (0, -1) or is_diagonal or is_mixed:
            raise NotUnderstoodError
        expr: Expr = reference.name
        if inner:
            expr = Call("indexed", (reference.name, *(each.expr for each in inner)))
        return Call("prev", (expr,)) if shift else expr


def _is_a_product_of_neighbours(term: "Expr") -> bool:
    """True for n(n-1) and n(n+1), which are even."""
    match term:
        case Call("*", (one, Call("-" | "+", (other, 1)))) | Call(
            "*", (Call("-" | "+", (other, 1)), one)
        ):
            return one == other and any(names_in(one))
    return False
