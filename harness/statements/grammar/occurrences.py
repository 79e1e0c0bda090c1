"""How often a character occurs, as in "exactly one K" or "at least one black square"."""

import re
from collections.abc import Iterator, Sequence

from harness.spec.model import Call, Word
from harness.statements.context import Context, Predicate, Subject
from harness.statements.facts import Claim, NotUnderstoodError
from harness.statements.grammar.amounts import Amount
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.grammar.strings import WHOLE
from harness.statements.rules import alphabet

_CELLS = "square~/cell~/character~/letters/digit~/symbol/occurrence~"
GRAMMAR.wording("CELL", _CELLS)


@GRAMMAR.rule("MARK", "[CELL [of | represented as/by | marked as/with]] $SYMBOL [CELL]")
def _mark(found: Found, context: Context) -> str:
    if len(found["symbol"]) != 1:
        raise NotUnderstoodError
    return str(found["symbol"])


@GRAMMAR.rule("MARK", "$CLASS")
def _mark_by_its_name(found: Found, context: Context) -> str:
    if len(found["class"]) != 1:
        raise NotUnderstoodError
    return str(found["class"][0])


@GRAMMAR.rule("MARK", "$WORD [square~/cell~]", "square~/cell~ [painted | that IS] $WORD")
def _mark_by_its_meaning(found: Found, context: Context) -> str:
    """The character for "a black square", from the clause that says which one is black."""
    word, marks = found["word"], set()
    if word in _CELLS.replace("~", "").split("/") or word.endswith("s"):
        raise NotUnderstoodError
    for part in _parts_with_one_mark(
        context.entities.story, [r"\. ", "; ", ",? (?:and|or) ", ", "]
    ):
        if re.search(rf"(?<!not )\b{re.escape(word)}\b", part):
            marks |= set(re.findall("«(.)»", part))
    if len(marks) != 1:
        raise NotUnderstoodError
    return str(marks.pop())


def _parts_with_one_mark(text: str, separators: Sequence[str]) -> Iterator[str]:
    if len(marks := set(re.findall("«.»", text))) == 1 and len(separators) < 4:
        yield text.partition("otherwise")[0]
    elif marks and separators:
        for part in re.split(separators[0], text):
            yield from _parts_with_one_mark(part, separators[1:])


@GRAMMAR.rule("OCCURRENCES", "$AMOUNT $MARK (AND [there IS] $AMOUNT $MARK)*")
def _occurrences(found: Found, context: Context) -> list[tuple[Amount, str]]:
    return list(zip(found.all("amount"), found.all("mark"), strict=True))


def _counted(name: str, occurrences: list[tuple[Amount, str]]) -> Iterator[Call]:
    return (
        rule
        for amount, mark in occurrences
        for rule in amount.on(Call("count", (name, Word(mark))))
    )


@GRAMMAR.rule("DETAIL", "(containing/with | consisting/formed of) $OCCURRENCES")
@GRAMMAR.rule("PREDICATE", "contain~/has/have $OCCURRENCES")
def _contains(found: Found, context: Context) -> Predicate:
    def claims(subject: Subject) -> Iterator[Claim]:
        yield from context.as_strings(subject)
        for name in subject.names:
            if context.entities.is_grid(name) and not re.search(
                WHOLE.replace("/", "|"), context.sentence
            ):
                raise NotUnderstoodError  # A spec counts over the whole grid, and not in each row.
            yield from _counted(name, found["occurrences"])
            if "of" in found.words[:2]:
                yield alphabet(name, (mark for _, mark in found["occurrences"]))

    return claims


GRAMMAR.wording("WITHIN", f"in/on/among THE/a [whole/entire] {WHOLE}")
GRAMMAR.alias("WITHIN", "in/among it=SUBJECT")


@GRAMMAR.rule(
    "RULES",
    "there IS/exist~ $OCCURRENCES [$WITHIN]",
    f"THE {WHOLE} contain~/has $OCCURRENCES",
    "[each/both of] [the] $MARK (AND $MARK)* [each] (occur~/appear~/exist~ | IS present) "
    "$AMOUNT [time~] [each] [$WITHIN]",
)
def _in_the_grid(found: Found, context: Context) -> Iterator[Call]:
    strings = sorted(context.names.strings)
    names = found["within"].names if found["within"] else [e for e in context.focus if e in strings]
    if len(names := names or strings) != 1:
        raise NotUnderstoodError
    each_once = [(found["amount"], mark) for mark in found.all("mark")]
    return _counted(names[0], found["occurrences"] or each_once)
