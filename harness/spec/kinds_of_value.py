"""The rules that make a value a string or a real: `chars`, `real`, `text`, and some others."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from harness.spec.expressions import variable_named
from harness.spec.model import ROOT, Call, Either, Item, Line, Repeat, Spec, SpecError, Word
from harness.spec.patterns import PRINTABLE, parsed_pattern

if TYPE_CHECKING:
    from harness.spec.model import Block, Expr

DECLARATIONS = ("text", "chars", "real")
"""The rules that give a name a type, in the order in which they are applied."""
_MOST_CHARACTERS = 1000
_USAGE = 'write chars(s, "a-z"), real(x, 6) or text(s)'


def declare(spec: Spec, declaration: Call) -> None:
    """Give the names in a `chars`, `real` or `text` their type."""
    function, (*names, last) = declaration.function, declaration.arguments
    kind: dict[str, Any] = {}
    if function == "real" and isinstance(last, int) and 0 < last <= 100:
        kind = {"decimals": last}
    elif function == "chars" and isinstance(last, Word):
        kind = {"characters": _characters(last.text), "has_any_characters": False}
    elif function == "text":
        names.append(last)
        kind = {"characters": f"{PRINTABLE[:2]} {PRINTABLE[2:]}", "has_any_characters": True}
    if not (kind and names and all(isinstance(name, str) for name in names)):
        raise SpecError(_USAGE)
    for name in map(str, names):
        old = variable_named(spec, name)
        if old.decimals or (
            old.characters and not (old.has_any_characters and function == "chars")
        ):
            raise SpecError(f"{name} has been given a type already")
        if function == "text" and name not in _alone_in_a_line(spec.layout):
            raise SpecError(f"text is a whole line, so {name} must stand alone in the layout")
        spec.variables[name] = new = replace(old, is_text=old.is_text or function == "text", **kind)
        if any(map(str.isspace, new.characters)) and not new.is_text:
            raise SpecError(f"a string is one token, and can hold no space without text({name})")


def infer(spec: Spec, rule: "Expr") -> None:
    """Make a name a string if a rule treats it as one: `in` quoted values, `brackets`
    or `matches`.
    """
    match rule:
        case Call("brackets", (str(name),)):
            characters = "()"
        case Call("matches", (str(name), Word(pattern))):
            characters = parsed_pattern(pattern).characters
        case Call("in" | "=", (str(name), Word(), *_)):
            characters = "".join(each.text for each in rule.arguments if isinstance(each, Word))
        case _:
            return
    old = variable_named(spec, name)
    if not old.is_text:
        if rule.function != "matches" and any(map(str.isspace, characters)):
            raise SpecError(f"a string is one token, and can hold no space without text({name})")
        characters = "".join(characters.split())
    if characters and not old.decimals and (not old.characters or old.has_any_characters):
        spec.variables[name] = replace(
            old,
            characters="".join(dict.fromkeys(characters + " " * len(old.characters[:1]))),
            has_any_characters=rule.function == "matches",
        )


def mark_grids(spec: Spec) -> None:
    """Mark as a grid the strings that fill an array, or a whole `repeat` that is not of
    test cases.
    """
    for name in _grid_rows(spec, spec.layout, ROOT):
        if spec.variables[name].characters:
            spec.variables[name] = replace(spec.variables[name], is_grid=True)


def _grid_rows(spec: Spec, block: "Block", scope: int) -> Iterator[str]:
    for part in block:
        if isinstance(part, Repeat):
            is_outer = scope == ROOT and (part.until is not None or _counts_tests(spec, part))
            has_cases = part.has_cases or is_outer
            if not has_cases and len(part.body) == 1 and isinstance(part.body[0], Line):
                yield from _alone_in_a_line(part.body)
            yield from _grid_rows(spec, part.body, part.scope)
        else:
            lines = part.lines if isinstance(part, Either) else [part]
            yield from (item.text for line in lines for item in line.items if item.array)


def _counts_tests(spec: Spec, block: Repeat) -> bool:
    """True if the whole input is a name such as `t`, and then this block that many times.

    The block's rows are then test cases, and its strings do not form a grid.
    """
    count = spec.scopes[block.scope].count
    is_whole = spec.layout == (Line((Item(str(count)),)), block)
    return is_whole and str(count).lower() in ("t", "tc", "tests", "cases")


def _alone_in_a_line(block: "Block") -> Iterator[str]:
    for part in block:
        if isinstance(part, Repeat):
            yield from _alone_in_a_line(part.body)
        elif isinstance(part, Line) and len(part.items) == 1:
            yield from (item.text for item in part.items if not (item.is_word or item.array))


def _characters(ranges: str) -> str:
    """Expand ranges such as a-z into their characters. A hyphen first or last stands for itself."""
    found = ""
    for first, last in re.findall(r"(.)(?:-(.))?", ranges):
        if not 0 <= ord(last or first) - ord(first) < _MOST_CHARACTERS:
            raise SpecError(f"{first}-{last} is no range of characters; put a plain - last")
        found += "".join(map(chr, range(ord(first), ord(last or first) + 1)))
    if not found:
        raise SpecError("a string needs some characters")
    return "".join(dict.fromkeys(found))
