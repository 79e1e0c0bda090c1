"""The values that a sentence puts on one line: "contains n integers a[1], …, a[n]"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from harness.statements.layout import NAME, RUN, Field, Row, Run, name_parts, run_length
from harness.statements.sentences import FORMULA, NUMBER_WORDS, VALUE
from harness.statements.tex import listed, plain

_DESCRIPTION = re.compile(
    r" — |\b(?:where|here|denot|represent|describing|meaning|indicat|which|that|correspond|such|if)"
    r"|(?<=\))[,:] (?:the|an?) (?!integer)|(?<=⟩): the |(?<=\)): (?=[a-z])|\bstanding for\b"
)
_CHARACTERS = "characters?|letters?|digits"
_COUNTED = (
    rf"(?:⟨(?P<count>[^⟨⟩,…]*)⟩|\b(?P<word>{'|'.join(NUMBER_WORDS[1:])}|an?|pair of)) "
    r"(?:(?!(?:lines?|of|in|is|and|test|the|with|contain\w*|consist\w*)\b)[a-z-]+,? ){0,4}?"
    rf"(?P<noun>integers?|numbers?|elements|values|strings?|words?|{_CHARACTERS})\b"
    rf"(?! of (?:test|the))"
)
_NO_VALUES = re.compile(
    rf"\b(?:at (?:most|least)|(?:between|from) {VALUE} (?:and|to)|than) {VALUE}"
    rf"|(?<=characters )⟨.⟩(?:(?:,? or |,? and |, )⟨.⟩)+(?! ?\(⟦)"
    rf"|(?<=of ⟨\w⟩ )\({FORMULA}\) (?=(?:\w+ )?(?:{_CHARACTERS})\b)"
)
"""Formulas that name no value of the line: a limit, the characters that a string may have, or the
bounds in "a sequence of n (1 <= n <= 9) letters".
"""
_OF_LENGTH = re.compile(rf"(?P<name>{VALUE})? (?:of|with) (?:length|size) (?P<length>{VALUE})")
_AN_ARRAY = re.compile(r"\b(?:array|sequence|permutation|list) $")
_PART = re.compile(
    rf"{_COUNTED}|(?P<value>{VALUE})(?! ?-?(?:th|st|nd|rd)\b)|(?P<formula>{FORMULA})"
)
_ITEMS = r"(?P<all>(?:«[^»]*» ?|⟨[^⟩]*⟩ ?)+)"
_QUERY = re.compile(rf'(?:(?:type )?⟨\d⟩[:.)] )?["(]?{_ITEMS}[")]?(?=$|[:,(—]| ?[a-z(—])')
_QUERY_FORM = re.compile(rf'\b(?:form|format|as|like)\b:? "?(?=«[^»]* |⟨\d|«[^»]*» ?⟨){_ITEMS}')
_ORDINALS = ("first", "second", "third", "fourth")
_KIND_OF_QUERY = re.compile(
    r"\b(?:if|or) ⟦\w+(?:\[\w\])? = (?P<digit>\d)⟧"
    r"|(?:\btype (?:is )?|\bif ⟨\w+(?:\[\w\])?⟩ (?:is|equals) |(?<=[⟨«]\d[⟩»] or ))"
    r"[⟨«](?P<number>\d)[⟩»]"
    rf"|\b(?P<ordinal>{'|'.join(_ORDINALS)}) (?:type|kind)"
)
_FOLLOWING_VALUES = re.compile(
    rf"\b(?:integers?|numbers?):? (?P<names>{VALUE}(?:(?:,? and |, ?| ){VALUE})*)(?! ?-?th)"
)
_WORDS = {"a": 1, "an": 1, "pair of": 2, **{word: n for n, word in enumerate(NUMBER_WORDS)}}
_INTRODUCES = r"(?:integers?|numbers|sequence|array|permutation|,|and|:) $"
_INDICES = ("i", "j")
_FUNCTIONS = ("min", "max", "floor", "ceil", "gcd", "mod", "picture", "sqrt", "log")


class LineReader:
    """Reads the lines of one Input section in turn, and remembers which names they introduced."""

    def __init__(self, section: str) -> None:
        self._section = section
        self._known: list[Field] = []

    def readings(
        self, text: str, sentence: int, is_repeated: bool, is_sure: bool
    ) -> list[list[Field]]:
        """The lists of fields that these words may put on a line. Unless `is_sure`, only new names
        count.
        """
        text = _OF_LENGTH.sub(_with_its_length, _NO_VALUES.sub("", text))
        found = _DESCRIPTION.search(text)
        head = text[: found.start()] if found else text
        # After a description only a name with bounds or a description of its own is a value.
        tail = re.findall(
            rf"(?:{VALUE} (?:\w+ ){{1,2}})?(?:{VALUE}(?:, | and ))*{VALUE} ?(?:\({FORMULA}|—)"
            rf"|{VALUE} integers {VALUE}",
            text[len(head) :],
        )
        is_bounded = re.search(rf"\({FORMULA}", head)
        bounds = (
            "" if is_bounded else " ".join(re.findall(rf"\({FORMULA}[^)]*\)", text[len(head) :]))
        )
        readings: list[list[Field]] = []
        for words in f"{head} {bounds}", f"{head} {' '.join(tail)}", text:
            fields = self._fields(words, sentence, is_repeated, is_sure)
            if fields and fields not in readings:
                readings.append(fields)
        for first in readings[:1]:
            formulas = " ".join(re.findall(FORMULA, text))
            more = [replace(each, sentence=sentence) for each in self._bounded(formulas, first)]
            readings += [[*first, *more]] if more else []
            readings += self._with_an_array(first) if not first[-1].length else ()
        self._known += readings[0] if readings else []
        return readings

    def _with_an_array(self, fields: list[Field]) -> Iterator[list[Field]]:
        """Readings of the line with its last value as an array, whose length the words leave
        unsaid.
        """
        *others, last = fields
        counts = [each.base for each in (*self._known, *others) if not each.length]
        subscripts = last.subscripts if Run() in last.subscripts else (*last.subscripts, Run())
        for count in dict.fromkeys([*counts[::-1][:2], *counts[:2]]):
            if count != last.length:
                yield [*others, replace(last, subscripts=subscripts, length=count)]

    def _fields(self, text: str, sentence: int, is_repeated: bool, is_sure: bool) -> list[Field]:
        fields: list[Field] = []
        counted: re.Match[str] | None = None
        for part in _PART.finditer(text):
            named = [] if part["formula"] else list(self._named(part, fields, is_sure))
            if part["noun"]:
                is_a_length = fields and re.fullmatch(_CHARACTERS, part["noun"]) and not named
                fields += named
                counted = counted if is_a_length else part
            elif named:
                fields += [self._shaped(each, counted, is_repeated) for each in named]
                counted = None
            elif part["formula"] and (counted or not fields) and is_sure:
                bounded = self._bounded(part["formula"], fields)
                fields += [self._shaped(each, counted, is_repeated) for each in bounded]
                counted = None if bounded else counted
        if is_sure and counted and (not fields or counted["count"]):
            fields += self._unnamed(counted, fields)
        elif is_sure and not fields and re.search(r"\b(string|word)\b", text):
            fields.append(Field(self._new_name("st", fields)))
        return [replace(each, sentence=sentence) for each in fields]

    def _named(self, part: re.Match[str], taken: list[Field], is_sure: bool) -> Iterator[Field]:
        """The new names in a formula such as `n, m` or `a[1], …, a[n]`."""
        if not part["value"]:
            return
        formula, seen = part["value"][1:-1].strip("()"), list(taken)
        if "=" in formula:
            return
        runs = {found["first"]: found for found in RUN.finditer(formula)}
        formula = RUN.sub(lambda found: f"{found['first']}", formula)
        for name in (each for some in listed(formula) for each in some.split()):
            if not re.fullmatch(NAME, name) or name in _FUNCTIONS:
                continue
            field = _array(runs[name]) if name in runs else _scalar(name)
            if any(each.base == "k" for each in seen) and name.endswith("[k]"):
                field = replace(field, subscripts=("k",))
            if name in _INDICES and re.search(rf"\[{name}[\],]|⟨{name}⟩ ?-?th", part.string):
                continue
            # A later line may use a name again, as two lists of edges use u and v.
            is_reused = (
                is_sure
                and (field.subscripts or field.length or "(⟦" in part.string)
                and re.search(_INTRODUCES, part.string[: part.start()])
            )
            if not _is_among(field, seen) and (is_reused or not _is_among(field, self._known)):
                seen.append(field)
                yield field

    def _bounded(self, formula: str, taken: list[Field]) -> list[Field]:
        """The new names in a constraint, for a line whose values are named nowhere else."""
        fields: list[Field] = []
        for name in re.findall(NAME, formula):
            field = _scalar(name)
            is_new = not _is_among(field, [*self._known, *taken, *fields])
            if is_new and name not in (*_INDICES, *_FUNCTIONS) and len(field.base) < 9:
                fields.append(field)
        return fields

    def _shaped(self, field: Field, counted: re.Match[str] | None, is_repeated: bool) -> Field:
        """The field, made an array if a count stands before it, or if no loop explains its
        subscript.
        """
        runs = sum(isinstance(each, Run) for each in field.subscripts)
        if field.length:
            return field
        if (
            counted
            and (count := counted["count"])
            and (not count.isdecimal() or (runs and not is_repeated))
        ):
            subscripts = field.subscripts or (Run(),)
            is_glued = bool(re.fullmatch(_CHARACTERS, counted["noun"]))
            return replace(field, subscripts=subscripts, length=count, is_glued=is_glued)
        if counted and counted["word"] and runs > is_repeated and _WORDS[counted["word"]] > 3:
            return replace(field, length=str(_WORDS[counted["word"]]))
        return field

    def _unnamed(self, counted: re.Match[str], taken: list[Field]) -> list[Field]:
        noun, count = counted["noun"], counted["count"] or str(_WORDS[counted["word"]])
        is_text = bool(re.fullmatch(rf"{_CHARACTERS}|strings?|words?", noun))
        if count == "1":
            return [Field(self._new_name("st" if is_text else "nxy", taken))]
        is_glued = bool(re.fullmatch(_CHARACTERS, noun))
        return [Field(self._new_name("st" if is_text else "abc", taken), (Run(),), count, is_glued)]

    def _new_name(self, letters: str, taken: list[Field]) -> str:
        used = {each.base for each in (*self._known, *taken)}
        mentioned = [
            each for each in re.findall(r"\|([a-zA-Z])[|\[]", self._section) if letters == "st"
        ]
        return next(
            each for each in (*mentioned, *letters, f"value{len(used)}") if each not in used
        )


def _with_its_length(found: re.Match[str]) -> str:
    """The words "array a of length n" as "n integers a". A string's length is no value."""
    if found["name"] and _AN_ARRAY.search(found.string[: found.start()]):
        return f"{found['length']} integers {found['name']}"
    return found["name"] or ""


def query_rows(sentence: str, number: int) -> list[Row]:
    """The layout row for each kind of query that a sentence describes. `number` is its place."""
    printed = _printed_query(sentence)
    return [
        Row((word, *(replace(_scalar(each), option=word, sentence=number) for each in names)))
        for word, *names in ([printed] if printed else _described_queries(sentence))
        if all(re.fullmatch(NAME, each) for each in names)
    ]


def _printed_query(sentence: str) -> list[str]:
    """The items of a line that the sentence shows, as in "«1 l r» — add l to r"."""
    if not (found := _QUERY.match(sentence) or _QUERY_FORM.search(sentence)):
        return []
    items = re.findall(
        rf"{NAME}|\S+",
        plain(re.sub("[⟨⟩«»,]", " ", found["all"]).replace("+ ", "& ").replace("- ", "@ ")),
    )
    items = [{"&": "+", "@": "-"}.get(each, each) for each in items]
    is_fixed = items and (items[0].isdecimal() or (found["all"][0] == "«" and "[" not in items[0]))
    is_whole = items[1:] or re.match(r" ?[:—]|$", sentence[found.end() :])
    return items if is_fixed and is_whole else []


def _described_queries(sentence: str) -> Iterator[list[str]]:
    """The items of each line in words such as "if t = 1 or t = 2, two integers l and r follow"."""
    kinds: list[str] = []
    found = list(_KIND_OF_QUERY.finditer(sentence))
    for kind, following in zip(found, [*found[1:], None], strict=False):
        kinds.append(kind["digit"] or kind["number"] or str(_ORDINALS.index(kind["ordinal"]) + 1))
        end = following.start() if following else len(sentence)
        if values := _FOLLOWING_VALUES.search(sentence, kind.end() if found[1:] else 0, end):
            names = re.findall(NAME, " ".join(re.findall(VALUE, values["names"])))
            yield from ([word, *names] for word in dict.fromkeys(kinds))
            kinds = []


def _scalar(name: str) -> Field:
    base, subscripts = name_parts(name)
    if subscripts == ("ij",):
        subscripts = _INDICES
    return Field(base, tuple(Run() if each in (*_INDICES, "k") else each for each in subscripts))


def _array(run: re.Match[str]) -> Field:
    first, last = _scalar(run["first"]), name_parts(run["last"])[1]
    start = str(first.subscripts[-1]) if first.subscripts else "1"
    if len(last) == 1 and re.fullmatch(r"[ij]\d", start):  # a[i1], …, a[im]
        first, start, last = Field(first.base, (Run(), "")), start[1], (last[0][1:],)
    begin = int(start) if start.isdecimal() and len(start) < 9 else 1
    if found := re.fullmatch(r"i(\+1)?", name_parts(run["first"])[1][-1]):  # A row of a triangle.
        length = f"{last[-1]}-i" + ("" if found[1] else "+1")
        return Field(first.base, (*first.subscripts[:-1], Run()), length)
    is_glued = not re.search("[ ,]", re.sub(r"\[[^\]]*\]|… ?", "", run[0]))
    length = run_length(begin, last[-1] if last and last[-1] else "1")
    return Field(first.base, (*first.subscripts[:-1], Run(begin)), length, is_glued)


def _is_among(field: Field, others: list[Field]) -> bool:
    def fixed(each: Field) -> list[str]:
        return [subscript for subscript in each.subscripts if isinstance(subscript, str)]

    return any(
        each.base == field.base
        and (
            fixed(each) == fixed(field)
            or each.length
            or (fixed(each) and not fixed(field) and field.subscripts)
        )
        for each in others
    )
