"""Formulas, and the words that join them: if, or, and for all."""

from collections.abc import Iterator

from harness.spec.model import Call, Word
from harness.statements.context import Context, Form
from harness.statements.facts import Claim, NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.grammar.strings import strings_in
from harness.statements.relations import rules_of
from harness.statements.rules import alphabet, implied, joined


@GRAMMAR.rule("COMPARISON", "$FORMULA [holds]")
def _formula(found: Found, context: Context) -> list[Call]:
    formula, names = found["formula"], context.names
    if strings_in(formula, context):
        raise NotUnderstoodError
    views = names.views(formula, context.view)
    return list(dict.fromkeys(rule for view in views for rule in rules_of(formula, names, view)))


@GRAMMAR.rule("COMPARISON", "$FORMULA ((, | [,] or) $VALUE)+")
def _one_of(found: Found, context: Context) -> list[Call]:
    if found["formula"].count(" = ") != 1 or "or" not in found.words:
        raise NotUnderstoodError
    return rules_of(", ".join([found["formula"], *found.all("value")]), context.names, context.view)


@GRAMMAR.rule("COMPARISON", "$SUBJECT $PREDICATE")
def _in_words(found: Found, context: Context) -> list[Call]:
    claims = list(found["predicate"](found["subject"]))
    match [each for each in claims if isinstance(each, Call)]:
        case [Call("chars", (name, Word(letters))), Call("=", (Call("len"), 1))]:
            return [Call("in", (name, *map(Word, letters)))]
        case [Call("chars") as rule] if found["subject"].form is Form.CHARACTERS:
            return [rule]
        case rules if rules and all(each.function != "chars" for each in rules):
            return rules
    raise NotUnderstoodError


@GRAMMAR.rule("CONDITION", "[both] $COMPARISON (AND $COMPARISON)*")
def _all(found: Found, context: Context) -> list[Call]:
    return [rule for each in found.all("comparison") for rule in each]


@GRAMMAR.rule("CONDITION", "[either] $COMPARISON (, $COMPARISON)* ([,] or $COMPARISON)+")
def _any(found: Found, context: Context) -> list[Call]:
    choices = found.all("comparison")
    if not all(choices):
        raise NotUnderstoodError
    options = [joined("and", each) for each in choices]
    if all(each.function == "distinct" for each in options):  # x[i] != x[j] or y[i] != y[j]
        return [Call("distinct", tuple(name for each in options for name in each.arguments))]
    name = options[0].arguments[0]
    members = [member for each in options for member in each.arguments[1:]]
    if all(each.function == "chars" and each.arguments[0] == name for each in options):
        return [alphabet(str(name), "".join(e.text for e in members if isinstance(e, Word)))]
    if all(each.function in ("=", "in") and each.arguments[0] == name for each in options):
        return [Call("in", (name, *members))]
    return [joined("or", options)]


@GRAMMAR.rule(
    "RULES",
    "(there IS no | no) [such] [two] [pair~ [of]] [indices/indexes] VALUE [AND VALUE] [exists] [,] "
    "(such that | that | for which | with) [both] $FORMULA (and $FORMULA)*",
)
def _no_equal_rows(found: Found, context: Context) -> list[Call]:
    formulas = [each.replace(" = ", " != ") for each in found.all("formula")]
    rules = [rule for each in formulas for rule in rules_of(each, context.names, context.view)]
    if formulas == found.all("formula") or {each.function for each in rules} != {"distinct"}:
        raise NotUnderstoodError
    return [Call("distinct", tuple(name for each in rules for name in each.arguments))]


@GRAMMAR.rule("RULES", "[THE condition~/inequality/constraint~] $CONDITION [IS satisfied]")
def _holds(found: Found, context: Context) -> list[Call]:
    if "⟦" not in "".join(found.words) and sum(map(found.words.count, ("is", "are", "="))) < 2:
        raise NotUnderstoodError  # One clause in words has a rule of its own.
    return list(found["condition"])


GRAMMAR.wording("EVERY", "for [all/any/each/every] [valid] [integer~/index/indices/pair~]")


@GRAMMAR.rule(
    "RULES",
    "(if/when/whenever | EVERY [VALUE [AND VALUE] (such that | with | satisfying | :)]) "
    "premise=CONDITION [,] [then/than [,] | we have | it holds [that]] $RULES",
    "rules=CONDITION [,] (if/when/whenever | EVERY [VALUE [AND VALUE] (such that | with | "
    "satisfying)]) "
    "premise=CONDITION",
)
def _conditional(found: Found, context: Context) -> list[Claim]:
    if not found["premise"]:  # It is about subscripts alone.
        return list(found["rules"])
    is_about_any_query = context.names.options and not context.view.option
    if not found["rules"] or is_about_any_query:
        raise NotUnderstoodError
    return list(implied(joined("and", found["premise"]), found["rules"]))


@GRAMMAR.rule(
    "RULES",
    "EVERY (INDEX [from VALUE to VALUE] | query) [,] it=RULES",
    "it=CONDITION [,] EVERY (INDEX [from VALUE to VALUE] | test case~ | query/queries)",
    "it=CONDITION [,] in all/each/every QUERY",
)
def _for_every_index(found: Found, context: Context) -> list[Claim]:
    return list(found["it"])


GRAMMAR.wording("INDEX", "⟨i⟩/⟨j⟩/⟨i,j⟩ [AND ⟨j⟩]", "BOTH")


@GRAMMAR.rule("BOTH", "$VALUE")
def _both_indices(found: Found, context: Context) -> None:
    if found["value"].replace(" ", "").strip("()") != "i,j":
        raise NotUnderstoodError


@GRAMMAR.rule("RULES", "none of $SUBJECT $PREDICATE")
def _none(found: Found, context: Context) -> Iterator[Call]:
    subject = found["subject"]
    for term in subject.terms:
        match list(found["predicate"](subject._replace(terms=(term,)))):
            case [Call("=", sides)]:
                yield Call("!=", sides)
            case [Call("in" | "<" | "<=") as rule]:
                yield Call("not", (rule,))
            case _:
                raise NotUnderstoodError
