"""Whole clauses: a subject with its predicates, and clauses that are joined into a sentence."""

from collections.abc import Iterable, Iterator

from harness.statements.context import Context, Predicate, Subject
from harness.statements.facts import Claim, Kind, Meaning, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found


def all_of(predicates: Iterable[Predicate]) -> Predicate:
    own = list(predicates)

    def claims(subject: Subject) -> Iterator[Claim]:
        return (claim for each in own for claim in each(subject))

    return claims


@GRAMMAR.rule(
    "COMPLEMENT",
    "[a/an] [single] (part=QUALITY [,/and])* part=KIND ([,/and] part=DETAIL)*",
    "[a/an] part=QUALITY",
    "part=DETAIL",
)
@GRAMMAR.rule(
    "PREDICATE",
    "[also/all/both/each] IS [all/both/each/also/always] part=COMPLEMENT ([,] and "
    "part=COMPLEMENT)*",
    "[will] form~/constitute~ part=COMPLEMENT",
    "lie~/range~/fit~/vary/belong~ part=DETAIL",
    "is/are guaranteed to part=PREDICATE",
    "are spaced",
    "(equal~ [to] | can be only | can only be | take~ [the] value~) part=COMPLEMENT",
)
@GRAMMAR.rule(
    "PREDICATES",
    "[MEANS PLAIN and] part=PREDICATE ([,] [and/but] [it/they] part=PREDICATE | , part=DETAIL)* "
    "[GLOSSED]",
)
def _parts(found: Found, context: Context) -> Predicate:
    return all_of(found.all("part"))


GRAMMAR.wording("GLOSSED", "[,] (and MEANS | denoting/representing/indicating/meaning) GLOSS")


@GRAMMAR.rule("DETAIL", "(such that | satisfying) $CONDITION")
@GRAMMAR.rule("PREDICATE", "satisfies/satisfy [the] [condition~] $CONDITION")
def _such_that(found: Found, context: Context) -> Predicate:
    return lambda subject: found["condition"]


GRAMMAR.alias(
    "DETAIL", "(that/which | [and] each/all [of them/which] | each/all WORD) it=PREDICATE"
)


@GRAMMAR.rule("KIND", "[a/an] sequence/array/list [of [VALUE] (part=QUALITY)* part=KIND]")
def _sequence(found: Found, context: Context) -> Predicate:
    return all_of(found.all("part"))


@GRAMMAR.rule("RULES", "$SUBJECT [,] $PREDICATES [[,] and so is/are/does/do $SUBJECT]")
def _statement(found: Found, context: Context) -> list[Claim]:
    return [claim for each in found.all("subject") for claim in found["predicates"](each)]


@GRAMMAR.rule("CLAUSE", "$RULES")
def _constraint(found: Found, context: Context) -> Meaning:
    return Meaning(Kind.CONSTRAINT, tuple(found["rules"]))


GRAMMAR.wording(
    "LEAD",
    "[,] also/additionally/moreover/furthermore/besides/here/and/so/thus/however/finally/where"
    "/similarly/specifically [,] | in particular [,] | more precisely [,]",
    "in addition [,] | [please] note/notice [,] [also] [that/:] | IN_CASE [,] | for each test "
    "case [,]",
)
GRAMMAR.wording(
    "PROMISE",
    "it is guaranteed that | we guarantee [that] | it is known/ensured that",
    "[you can/may [safely]] assume/consider [that]",
    "[the] additional constraint~ [on the input [data]] [: | IS that] [it is guaranteed that]",
    "the following constraint~/condition~ holds/hold [:]",
    "THE input~/tests/EDGE IS [given/generated/chosen/placed] (such | so | in such a way) that",
)
GRAMMAR.wording(
    "THAT_IS", "i.e | that is | in other words | [more] formally | namely | for example/instance"
)


@GRAMMAR.rule("PART", "LEAD* [promise=((PROMISE LEAD*)+)] $CLAUSE")
def _part(found: Found, context: Context) -> Meaning:
    meaning: Meaning = found["clause"]
    is_promised = "guarantee" in (found["promise"] or "")
    if is_promised and meaning.kind in (Kind.DESCRIPTION, Kind.LINE):
        raise NotUnderstoodError
    return meaning


@GRAMMAR.rule(
    "SENTENCE",
    "$PART ((, | ; | : | — | [,] and/but [that] | [,] where) $PART)* [[,/—] THAT_IS REST]",
)
def _sentence(found: Found, context: Context) -> Meaning:
    parts: list[Meaning] = found.all("part")
    kinds = {each.kind for each in parts}
    is_promised = context.must_constrain or "guaranteed" in found.words
    if is_promised and Kind.DESCRIPTION in kinds and not kinds & {Kind.LINE}:
        raise NotUnderstoodError
    kind = next(each for each in (Kind.LINE, *Kind) if each in kinds)
    return Meaning(kind, tuple(claim for each in parts for claim in each.claims))


@GRAMMAR.rule("SENTENCE", "THAT_IS REST")
def _restatement(found: Found, context: Context) -> Meaning:
    if not context.follows_a_constraint and "example" not in found.words[:2]:
        raise NotUnderstoodError
    return Meaning(Kind.DESCRIPTION)


GRAMMAR.alias("SENTENCE", "THAT_IS [,] it=PART")
GRAMMAR.constant("SENTENCE", Meaning(Kind.DESCRIPTION), "LEAD* PROMISE")  # A list follows.
GRAMMAR.alias("ASIDE", "it=SENTENCE")


@GRAMMAR.rule("ASIDE", "[each/all] part=COMPLEMENT (COMMA part=COMPLEMENT)*", "part=PREDICATES")
def _about_what_came_before(found: Found, context: Context) -> Meaning:
    if not context.anchor:
        raise NotUnderstoodError
    return Meaning(Kind.CONSTRAINT, tuple(all_of(found.all("part"))(context.anchor)))
