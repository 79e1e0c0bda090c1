"""Clauses that rule out no input: permissions, descriptions, definitions and advice."""

import re

from harness.statements.context import Context
from harness.statements.facts import Kind, Meaning, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.rules import in_order

_PERMISSION, _DESCRIPTION = Meaning(Kind.PERMISSION), Meaning(Kind.DESCRIPTION)
_ADVICE = re.compile(
    r"% ?lld|% ?i64d|\bcin\b|\bscanf\b|fast (?:input|i ?/ ?o)|^(?:note that )?(?:in|for) hacks"
    r"|^pretests? |^have a look at|\b(?:need|use) (?:a )?⟨64⟩ - bit integer",
    re.IGNORECASE,
)
_A_CASE = re.compile(r"[^ <>]+ = (?:-?\d+|«.*»|\S)")

GRAMMAR.wording("MAY", "may/might/can/could [also/possibly/even]")
GRAMMAR.wording(
    "ALLOWED",
    "equal/same/identical/multiple/several/repeated/duplicate~/leading/empty/negative/disconnected"
    "/parallel/arbitrary/loops/self-loops/multi-edges/large/huge/zero/cycles/many/different",
    "the same | more than one/once | any order/number",
)
GRAMMAR.wording(
    "THING",
    "PLAIN | [some/any/two/several/different] [PLAIN] same/different [PLAIN] | some/any [PLAIN]",
)
GRAMMAR.constant(
    "CLAUSE",
    _PERMISSION,
    "it is not guaranteed [that] REST",
    "THING (IS not necessarily | not necessarily | [do/does] not [necessarily] have/need to | "
    "need not) REST",
    "THING IS not guaranteed to REST",
    "[THING] MAY (coincide/repeat/overlap/intersect/exceed/touch/differ | not be/fit) [REST]",
    "[THING] MAY be/contain/have/appear/occur/exist/include/connect/share [PLAIN] ALLOWED [REST]",
    "[THING] MAY PLAIN (the same PLAIN | [the same PLAIN] (more than once | several times))",
    "it is possible/allowed (for/that) REST",
    "THING IS allowed/possible",
    "THING IS allowed to have/contain/be [PLAIN] ALLOWED [REST]",
    "ALLOWED [PLAIN] IS allowed REST",
    "[PLAIN] MAY be [given/listed] in (no particular | [an] arbitrary | any) order",
    "VALUE (does | may/might) not fit REST",
    "THING IS [given/listed] in (no particular | [an] arbitrary | any) order",
    "there IS no [additional/extra/other] limit~/bound~/constraint~/restriction~ on REST",
)
GRAMMAR.constant(
    "DETAIL",
    lambda subject: (),
    "[but] not necessarily WORD [ones]",
    "possibly/maybe [,] ALLOWED",
    "in (no particular | [an] arbitrary | any) order",
    "(without | with no | not separated by) [any] spaces/separators [between them]",
)
GRAMMAR.constant("ASIDE", _PERMISSION, "possibly/maybe/perhaps REST", "[but] not necessarily REST")

GRAMMAR.wording(
    "MEANS",
    "[will] denote~/represent~/mean~/indicate~/describe~/show~/specify/specifies/define~/encode~",
    "stand~ for | correspond~ to | refer~ to",
)
GRAMMAR.wording(
    "A_VALUE",
    "[the] NTH [WORD] (of them/these/those [WORD] | WORD) [in/of/on PLAIN] [[,] VALUE [,]]",
    "[THE] [NOUN/number~/character~/integer~/letters/value~] (VALUE | QUOTED) ((AND | [,] or) "
    "(VALUE | QUOTED))*",
    "a/the/each letters/character/number/value | the first/second/last [two] number~/integer~",
    "this/it/they/which/that | THE [two/three] "
    "number~/integer~/line~/pair/character~/value~/description",
)


@GRAMMAR.rule(
    "CLAUSE",
    "A_VALUE MEANS [that] GLOSS",
    "A_VALUE (IS [equal to] | equals | —) the/its/his/her/their/how GLOSS",
    "[a/an/the] [WORD] QUOTED (for | if | —/-/:) GLOSS",
    "PLAIN IS denoted/represented/marked/described/given/indicated by/as/with [PLAIN] QUOTED/VALUE",
    "A_VALUE (IS [equal to] | equals [to]) [either] (NUMBER | QUOTED) [,] if/when GLOSS",
    "otherwise [,] A_VALUE (IS | equals [to]) (NUMBER | QUOTED)",
    "[and/or] (VALUE | QUOTED) [,] (otherwise | if/when GLOSS)",
    "[number] (NUMBER | QUOTED) (— | IS for) UNMARKED",
    "that/this means [that] if GLOSS",
    "that/this means [that] [the] [NOUN] VALUE and VALUE are connected by a/an [tree] EDGE",
    "the NTH [WORD] WORD [, VALUE ,] (IS | equals) [equal to] A_NAME [[—/,] GLOSS]",
    "[the] NTH NOUN PLAIN",
)
def _what_it_means(found: Found, context: Context) -> Meaning:
    for word in (each for each in found.words[:3] if each.startswith("⟨")):
        if any(each.places for each in context.names.references(word[1:-1], context.view)):
            raise NotUnderstoodError  # What one element is, is a constraint.
    return _DESCRIPTION


@GRAMMAR.rule(
    "CLAUSE",
    "if/when (A_CASE | A_VALUE (IS [equal to] | equals) [a] (NUMBER | QUOTED)) [,] [then/than] "
    "PLAIN",
    "if/when (A_CASE | A_VALUE (IS [equal to] | equals) (VALUE | QUOTED)) [,] [then] it/this "
    "MEANS [that] GLOSS",
    "PLAIN [,] if/when A_CASE [[,] [and] [PLAIN] otherwise [PLAIN]]",
    "A_CASE [,] (MEANS [that] | if/when) GLOSS",
    "otherwise [,] PLAIN",
)
def _what_a_case_means(found: Found, context: Context) -> Meaning:
    if len({*re.findall(r"⟦([^ ⟧]+) = -?\d+⟧", " ".join(found.words))}) > 1:
        raise NotUnderstoodError  # One value's case fixes another value.
    return _DESCRIPTION


@GRAMMAR.rule(
    "CLAUSE",
    "if/when ([the] NTH character [of/in/on PLAIN] | [character] $VALUE) (IS [equal to] | equals) "
    "[a] (QUOTED | VALUE) [,] [then] STORY",
)
def _what_a_character_means(found: Found, context: Context) -> Meaning:
    named = context.names.references(found["value"], context.view) if found["value"] else []
    if found["value"] and not (named and all(each.character for each in named)):
        raise NotUnderstoodError
    return _DESCRIPTION


@GRAMMAR.rule("A_NAME", "$VALUE")
def _a_name(found: Found, context: Context) -> None:
    """The name of an array's elements, where a sentence gives it after the array itself."""
    references = context.names.references(found["value"], context.view)
    if not references or not all(e.letters and e.name in context.topic for e in references):
        raise NotUnderstoodError


@GRAMMAR.rule("A_CASE", "$FORMULA")
def _a_case(found: Found, context: Context) -> None:
    if not _A_CASE.fullmatch(found["formula"]):
        raise NotUnderstoodError


GRAMMAR.constant(
    "CLAUSE",
    _DESCRIPTION,
    "[all] PLAIN [IS] numbered/indexed/enumerated/labeled/labelled [by/with "
    "[consecutive/distinct/positive] integers/numbers] "
    "[starting] from/with/by PLAIN",
    "PLAIN IS VALUE - indexed/based",
    "[all] PLAIN (IS separated by/with [exactly] PLAIN space~ | are spaced/inclusive)",
    "[all] [the] numbers/integers/values in/on (each/a/one | the same) line~ are spaced",
    "the root [of the/this tree] IS [the] vertex/node [number] ⟨1⟩",
    "(the first vertex/node | [the] vertex/node [number] ⟨1⟩) IS the root [of the/this tree]",
    "all [of] them IS bidirectional [EDGE]",
    "each/every QUERY/line IS [of] one of [the] two/three/four/five/VALUE [following] types/kinds",
    "you should process/execute/perform/answer the QUERY in PLAIN",
    "[you can/may] consider [all] PLAIN [to be] numbered/indexed [in some manner/way] "
    "[with/by [distinct] integers] [from PLAIN]",
    "PLAIN IS listed/given/described from top/left to bottom/right [, so that PLAIN]",
    "[all] THE EDGE IS bidirectional/undirected/two-way/directed/one-way",
    "see PLAIN",
    "SUBJECT IS given/measured in degrees/meters/seconds/minutes/kilometers/centimeters",
)
GRAMMAR.constant("RULES", [], "MEASURES IS/denote~/represent~ the length~ of REST")


@GRAMMAR.rule("MEASURES", "$VALUE (AND $VALUE)*")
def _measures(found: Found, context: Context) -> None:
    if not all(each.startswith("|") for each in found.all("value")):
        raise NotUnderstoodError


GRAMMAR.constant(
    "SENTENCE",
    _DESCRIPTION,
    "(recall/remember [that] | as a reminder) [,] a/an REST",
    "a/an permutation/tree/substring/subsequence [of length/size VALUE] is a/an REST",
    "(it can be shown/proved/proven | we can show/prove) REST [constraints [REST]]",
    "[THE] [input] limits/constraints for scoring/getting REST",
    "the input IS [given] [from standard input] empty",
)


@GRAMMAR.rule(
    "CLAUSE",
    "THE [VALUE] WORD IS given/listed/described in [the] [same] [chronological] order [,] [PLAIN]",
)
@GRAMMAR.rule("TAIL", "[,] [given/listed] in [the] chronological order")
def _in_the_order_of_events(found: Found, context: Context) -> object:
    """Read "in chronological order" as a mere description, unless a sample's values are sorted."""
    for name in filter(context.entities.has_many, context.topic):
        is_sorted = context.samples.holds(in_order(name, "<="))
        if is_sorted and len({*context.samples.observed(name)}) > 1:
            raise NotUnderstoodError
    return _DESCRIPTION if "are" in found.words or "is" in found.words else lambda subject: ()


@GRAMMAR.rule("CLAUSE", "[GLOSS] empty/blank line~ [GLOSS]")
def _empty_lines(found: Found, context: Context) -> Meaning:
    if not any(each.strip() == '""' for each in context.samples.layout_lines):
        raise NotUnderstoodError
    return Meaning(Kind.LINE)


@GRAMMAR.rule("SENTENCE", "REST")
def _advice(found: Found, context: Context) -> Meaning:
    if not _ADVICE.search(" ".join(found.words)):
        raise NotUnderstoodError
    return _DESCRIPTION


@GRAMMAR.rule("ASIDE", "PLAIN", "MEMBERS", "[a/an] empty cell/space/square")
def _a_remark(found: Found, context: Context) -> Meaning:
    has_a_verb = {"is", "are", "has", "have", "equals", "contains"} & {*found.words}
    if has_a_verb and not {"if", "where", "that", "which"} & {*found.words}:
        raise NotUnderstoodError
    return _DESCRIPTION


GRAMMAR.constant(
    "ASIDE",
    _DESCRIPTION,
    "THAT_IS REST | see REST | added/fixed REST",
    "[where/here] [,] VALUE IS/denotes/represents/means the length/smallest/largest/absolute REST",
)
