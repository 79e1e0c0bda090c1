"""Building a spec's rules as syntax trees, and writing them out at the end."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from harness.spec.learning import character_ranges
from harness.spec.model import Call, Word, call, names_in, operands
from harness.statements.facts import NotUnderstoodError

if TYPE_CHECKING:
    from harness.spec.model import Expr

_BINDING = {"if": 0, "or": 1, "and": 2, "not": 3}
_BINDING |= dict.fromkeys(["<", "<=", "=", "!=", "in"], 4)
_BINDING |= {"++": 5, "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 9}
_ORDERS = ("<", "<=")


def compared(left: "Expr", relation: str, right: "Expr") -> Call:
    if relation[0] == ">":
        return Call(relation.replace(">", "<"), (right, left))
    return Call(relation, (left, right))


def joined(function: str, conditions: Sequence[Call]) -> Call:
    if not conditions:
        raise NotUnderstoodError
    return Call(function, tuple(conditions)) if conditions[1:] else conditions[0]


def implied(premise: Call, rules: Iterable[object]) -> list[Call]:
    """The rules as one conditional rule.

    Raises NotUnderstoodError if one, such as `chars`, cannot be.
    """
    rules = list(rules)
    conditions = [each for each in rules if isinstance(each, Call) and each.function != "chars"]
    if len(conditions) < len(rules):
        raise NotUnderstoodError
    return [Call("if", (premise, joined("and", conditions)))] if conditions else []


def in_order(name: str, relation: str) -> Call:
    """The rule that each value of a name has this relation to the next."""
    if function := {"<": "increasing", "<=": "sorted"}.get(relation):
        return Call(function, (name,))
    return compared(Call("prev", (name,)), relation, name)


def alphabet(name: str, characters: Iterable[str]) -> Call:
    """A `chars` rule. It lists every character, and `spelt` writes them as ranges."""
    return Call("chars", (name, Word("".join(sorted({*characters})))))


def folded(expr: "Expr") -> "Expr":
    """An expression with its constants worked out, as the spec's grammar gives it."""
    return call(expr.function, *map(folded, expr.arguments)) if isinstance(expr, Call) else expr


class Line(NamedTuple):
    text: str
    rules: list[Call]


def lines_of(rules: Sequence[Call]) -> Iterator[Line]:
    """The rules as the lines of a spec, with comparisons joined into chains."""
    left = list(rules)
    while left:
        chain = [left.pop(0)]
        while chain[-1].function in _ORDERS and any(names_in(link := chain[-1].arguments[1])):
            following = (e for e in left if e.function in _ORDERS and e.arguments[0] == link)
            if not (found := next(following, None)):
                break
            chain.append(left.pop(left.index(found)))
        (first, *others), function = chain[0].arguments, chain[0].function
        if not chain[1:] and function in _ORDERS and not any(names_in(first)):
            yield Line(f"{spelt(others[0])} {function.replace('<', '>')} {spelt(first)}", chain)
        else:
            links = (f" {each.function} {spelt(each.arguments[1])}" for each in chain[1:])
            yield Line(spelt(chain[0]) + "".join(links), chain)


def spelt(expr: "Expr", binding: int = 0) -> str:
    """An expression in the syntax of a spec, in brackets if it binds less tightly than asked."""
    if isinstance(expr, Word):
        return f'"{expr.text}"'
    if not isinstance(expr, Call):
        return f"{expr:f}" if isinstance(expr, Decimal) else str(expr)
    own = _BINDING.get(expr.function, 10)
    match expr:
        case Call("letter", (Word(text),)):
            pass
        case Call("chars", (name, Word(characters))):
            text = f'chars({name}, "{character_ranges({*characters})}")'
        case Call("indexed", (name, *places)):
            text = f"{name}{''.join(f'[{spelt(each)}]' for each in places)}"
        case Call("if", (premise, claim)):
            text = f"if {spelt(premise, 1)}: {spelt(claim)}"
        case Call("not", (inside,)):
            text = f"not ({spelt(inside)})"
        case Call("in", (item, *members)):
            text = f"{spelt(item, 5)} in {{{', '.join(map(spelt, members))}}}"
        case Call("-", (0, inside)):
            text = f"-{spelt(inside, 8)}"
        case Call("and" | "or" | "++" as function):
            text = f" {function} ".join(spelt(e, own + 1) for e in operands(function, expr))
        case Call(function, (left, right)) if function in _BINDING:
            gap = " " if own == 4 or function == "%" else ""
            sides = spelt(left, own + (function == "^")), spelt(right, own + 1)
            text = f"{gap}{function}{gap}".join(sides)
        case _:
            name = "" if expr.function == "tuple" else expr.function
            text = f"{name}({', '.join(map(spelt, expr.arguments))})"
    return f"({text})" if own < binding else text
