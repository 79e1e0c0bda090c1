"""Checking the expressions of a spec, and working out what `count`, `total` and `a[i]` mean."""

from typing import TYPE_CHECKING

from harness.spec.model import (
    ROOT,
    Call,
    Either,
    Repeat,
    Spec,
    SpecError,
    Variable,
    Word,
    arguments_of,
    calls,
    names_in,
    substituted,
    written,
)
from harness.spec.operations import COMPARISONS, LOGIC
from harness.spec.patterns import parsed_pattern

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

_ARITIES = {"min": 0, "max": 0, "abs": 1, "len": 1, "sum": 1, "index": 1}
"""The number of arguments of each function that gives a value. 0 stands for two or more."""
_ARITIES |= {"gcd": 0, "prev": 1, "total": 1, "count": 1}
_OF_ALL_ROWS = {"min": "least", "max": "greatest", "gcd": "common divisor", "xor": "xor"}
_OF_ALL_ROWS |= {"occurrences": "frequency", "running": "running"}
"""The function of aggregates.py that each of these means, where it has one argument."""
_SHAPES = {"bipartite": "u, v", "convex": "x, y", "no_three_collinear": "x, y", "symmetric": "a"}
_ON_EDGES = {"degree": "u, v", "depth": "n, u, v"}
_PREDICATES = {"prime": "p", "brackets": "s", "matches": 's, "[a-z]+"'}
_CONDITIONS = (*COMPARISONS, *LOGIC, *_PREDICATES, *_SHAPES, "in", "any", "for")


def variable_named(spec: Spec, name: str, unknown: str = "is not in the layout") -> Variable:
    if name not in spec.variables:
        known = ", ".join(each for each in spec.variables if each.isidentifier()) or "nothing"
        raise SpecError(f"{name} {unknown}, which has {known:.200}")
    return spec.variables[name]


def demand_together(spec: Spec, *exprs: "Expr") -> None:
    scopes = {scope for expr in exprs for scope in spec.scopes_of(expr)}
    if not scopes <= set(spec.path(max(scopes))):
        names = " and ".join(dict.fromkeys(names_in(*exprs)))
        raise SpecError(f"{names} lie in arrays or blocks of different lengths")


def demand_an_integer(spec: Spec, expr: "Expr", role: str) -> None:
    if not spec.is_number(expr) or spec.step(expr) != 1 or _has_a_fraction(expr):
        raise SpecError(f"{written(expr)} is {role}, and so must be an integer")


def resolved_condition(spec: Spec, expr: "Expr", others: str = "") -> Call:
    """Check a parsed condition, and resolve the values in it. Raises SpecError.

    `others` lists the further kinds of rule that could stand here, for the error message.
    """
    if not isinstance(expr, Call) or expr.function not in _CONDITIONS:
        if others:
            kinds = f"chars, real, text, {', '.join(_PREDICATES)}, {others}"
            raise SpecError(f"a rule is a comparison, or one of {kinds}")
        raise SpecError(f"{written(expr)} cannot stand here; write a comparison, such as t = 2")
    if expr.function == "any":
        return Call("<=", (1, _count(spec, expr.arguments)))
    if expr.function == "for":
        return _for_each(spec, *expr.arguments)
    if expr.function in _SHAPES:
        return _shape(spec, expr)
    if expr.function in LOGIC:
        arguments: tuple[Expr, ...] = tuple(resolved_condition(spec, e) for e in expr.arguments)
    else:
        arguments = tuple(resolved_value(spec, each) for each in expr.arguments)
    if expr.function in _PREDICATES:
        _check_predicate(spec, expr.function, arguments)
    elif expr.function not in LOGIC:
        for other in arguments[1:]:
            _demand_alike(spec, arguments[0], other)
    demand_together(spec, *arguments)
    return _at_both_ends(Call(expr.function, arguments))


def _at_both_ends(condition: Call) -> Call:
    """A condition on `degree(u, v)`, rewritten to hold for both ends of each edge."""

    def degrees(expr: "Expr") -> list[Call]:
        inner = [each for part in getattr(expr, "arguments", ()) for each in degrees(part)]
        return [expr] if isinstance(expr, Call) and expr.function == "degree" else inner

    if condition.function in LOGIC or not calls(("degree",), condition):
        return condition
    swaps: dict[Expr, Expr] = {e: Call("degree", e.arguments[::-1]) for e in degrees(condition)}
    return Call("and", (condition, substituted(condition, swaps)))


def _for_each(spec: Spec, index: "Expr", *parts: "Expr") -> Call:
    first, last = (resolved_value(spec, each) for each in parts[:2])
    for end in first, last:
        demand_an_integer(spec, end, "an end of a range")
    demand_together(spec, first, last, body := resolved_condition(spec, parts[2]))
    return Call("for", (index, first, last, body))


def _shape(spec: Spec, expr: Call) -> Call:
    """Resolve a condition on a whole graph, polygon or matrix."""
    columns = _columns(spec, expr, _SHAPES[expr.function])
    if expr.function != "symmetric":
        _check_arguments(spec, expr.function, columns)
    elif spec.is_number(columns[0]):
        columns = (Call("row", columns),)
        if not spec.scope_of(*columns):
            raise SpecError("symmetric is for a matrix: an array in a repeat, or a grid")
    return Call(expr.function, columns)


def _columns(spec: Spec, expr: Call, usage: str) -> "tuple[Expr, ...]":
    """The arguments of a function over rows, without a leading count of vertices."""
    if len(expr.arguments) != usage.count(",") + 1:
        raise SpecError(f"write {expr.function}({usage})")
    is_a_condition = any(arguments_of(each, expr.arguments[0]) for each in _CONDITIONS)
    is_counted = expr.function == "running" and is_a_condition
    resolved = resolved_condition if is_counted else resolved_value
    columns = tuple(resolved(spec, each) for each in expr.arguments)[-2:]
    demand_together(spec, *columns)
    if not spec.scope_of(*columns) or calls(("bound",), expr):
        raise SpecError(f"{expr.function} with these arguments is for an array or a repeat")
    return columns


def _over_rows(spec: Spec, expr: Call) -> Call:
    columns = _columns(spec, expr, _ON_EDGES.get(function := expr.function, "a"))
    if function != "occurrences":
        _check_arguments(spec, function, columns)
    return Call(_OF_ALL_ROWS.get(function, function), columns)


def resolved_value(spec: Spec, expr: "Expr", unknown: str = "is not in the layout") -> "Expr":
    """Check a parsed value, and rewrite its `count`, `total` and `a[i]`. Raises SpecError."""
    if isinstance(expr, str):
        variable_named(spec, expr, unknown)
    if not isinstance(expr, Call):
        return expr
    function = expr.function
    if function in ("position", "bound"):
        return expr
    if function == "count":
        return _count(spec, expr.arguments)
    if function == "++":
        raise SpecError("++ is for distinct(l ++ r) and permutation(l ++ r)")
    is_alone = not expr.arguments[1:] or function not in _ARITIES
    if function in _ON_EDGES or (function in _OF_ALL_ROWS and is_alone):
        return _over_rows(spec, expr)
    if function in (*_CONDITIONS, "list"):
        raise SpecError(f"{written(expr)} is no value. To count rows, write count(t = 2)")
    if function.isidentifier() and function not in (*_ARITIES, "when", "tuple", "indexed"):
        raise SpecError(f"{function} is none of {', '.join(_ARITIES)}")
    arguments = tuple(resolved_value(spec, each, unknown) for each in expr.arguments)
    if function == "indexed":
        return _indexed(spec, arguments[0], arguments[1:])
    if (_ARITIES.get(function) == 1) != (len(arguments) == 1):
        raise SpecError(f"{function} takes {'one value' if arguments[1:] else 'several values'}")
    _check_arguments(spec, function, arguments)
    return _total(spec, arguments[0]) if function == "total" else Call(function, arguments)


def _check_arguments(spec: Spec, function: str, arguments: "tuple[Expr, ...]") -> None:
    if function == "index" and not isinstance(arguments[0], str):
        raise SpecError("write index(a)")
    if function in ("sum", "total", "index", "prev"):
        if any(calls(("bound",), each) for each in arguments):
            raise SpecError(f"the index of a for cannot stand inside {function}")
        demand_together(spec, *arguments)
        if not spec.scope_of(*arguments):
            raise SpecError(f"{function} is for a value in an array or a repeat")
    for each in () if function in ("index", "prev", "tuple") else arguments:
        if function == "len":
            _demand_a_string(spec, each)
        elif function in ("gcd", "xor"):
            demand_an_integer(spec, each, f"in {function}")
        elif not spec.is_number(each):
            raise SpecError(f"{written(each)} is not a number")


def _check_predicate(spec: Spec, function: str, arguments: "tuple[Expr, ...]") -> None:
    first, *rest = arguments
    has_pattern = len(rest) == 1 and isinstance(rest[0], Word)
    if not (has_pattern if function == "matches" else not rest):
        raise SpecError(f"write {function}({_PREDICATES[function]})")
    if function == "prime":
        demand_an_integer(spec, first, "to be a prime")
    else:
        _demand_a_string(spec, first)
    for pattern in rest:
        assert isinstance(pattern, Word)
        parsed_pattern(pattern.text)


def _demand_a_string(spec: Spec, expr: "Expr") -> None:
    if spec.is_number(expr) or arguments_of("tuple", expr):
        raise SpecError(f'{written(expr)} needs chars(..., "a-z") to be a string')


def _demand_alike(spec: Spec, left: "Expr", right: "Expr") -> None:
    lefts, rights = arguments_of("tuple", left), arguments_of("tuple", right)
    if len(lefts) != len(rights):
        raise SpecError(f"{written(left)} and {written(right)} have different numbers of parts")
    for one, other in zip(lefts, rights, strict=True):
        _demand_alike(spec, one, other)
    if spec.is_number(left) != spec.is_number(right):
        if isinstance(left, Word) or isinstance(right, Word):
            _demand_a_string(spec, right if isinstance(left, Word) else left)
        raise SpecError("a string cannot be compared with a number; its length is len(s)")


def _has_a_fraction(expr: "Expr") -> bool:
    if isinstance(expr, Call):
        return expr.function != "/" and any(map(_has_a_fraction, expr.arguments))
    return not isinstance(expr, int | str | Word)


def _total(spec: Spec, term: "Expr") -> "Expr":
    """The term wrapped in one `sum` for each block that lies around it."""
    return _total(spec, Call("sum", (term,))) if spec.scope_of(term) != ROOT else term


def _count(spec: Spec, arguments: "tuple[Expr, ...]") -> "Expr":
    match arguments:
        case (Word(word),):
            return Call("count", (_is_line_with(spec, word),))
        case (text, Word(characters) as word) if characters:
            _demand_a_string(spec, text := resolved_value(spec, text))
            found = Call("occurrences", (text, Word("".join(dict.fromkeys(word.text)))))
            is_grid = isinstance(text, str) and spec.variables[text].is_grid
            return Call("sum", (found,)) if is_grid else found
        case (_,) | (_, _):
            condition = Call("=", arguments) if arguments[1:] else arguments[0]
            if not spec.scope_of(condition := resolved_condition(spec, condition)):
                raise SpecError("count is for values in an array or a repeat, or for characters")
            if calls(("bound",), condition) and not calls(("for",), condition):
                raise SpecError("the index of a for cannot stand inside count")
            return Call("count", (condition,))
    raise SpecError('write count(t = 2), or count(s, "a")')


def _is_line_with(spec: Spec, word: str) -> Call:
    """The condition that a line of an `either` is the one that has this fixed word."""
    found = [
        Call("=", (either.name, option))
        for either in _eithers(spec.layout)
        for option, line in enumerate(either.lines)
        if any(item.is_word and item.text == word for item in line.items)
    ]
    if len(found) != 1 or not spec.scope_of(found[0]):
        raise SpecError(f'count("{word}") needs exactly one line of an either with that word')
    return found[0]


def _eithers(block: "Block") -> list[Either]:
    inner = [each for part in block if isinstance(part, Repeat) for each in _eithers(part.body)]
    return [*(part for part in block if isinstance(part, Either)), *inner]


def _indexed(spec: Spec, name: "Expr", places: "tuple[Expr, ...]") -> "Expr":
    """Resolve `a[i]` or `s[i][j]`. A string's last index picks a character, but a grid's only one a
    row, unless it is the index of a `for`.
    """
    assert isinstance(name, str)
    for place in places:
        demand_an_integer(spec, place, "a position")
    variable = spec.variables[name]
    picks_a_row = variable.is_grid and len(places) == 1 and not calls(("bound",), places[0])
    has_character = bool(variable.characters) and not picks_a_row
    expr: Expr = name
    for place in reversed(places[:-1] if has_character else places):
        if not spec.scope_of(expr):
            raise SpecError(f"{name} lies in too few arrays or blocks for these positions")
        demand_together(spec, expr := Call("element", (expr, place)))
    return Call("character", (expr, places[-1])) if has_character else expr
