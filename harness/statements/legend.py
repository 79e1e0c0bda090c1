"""The facts about the input that stand in the story, or in the Output section.

Most of a story is not about the input, so a sentence there is read only if it promises something,
or says that something with a restricting property is given.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from harness.spec.model import Call
from harness.statements import edge_lists
from harness.statements.context import Context, Entities, Subject
from harness.statements.facts import Fact, Kind, NotUnderstoodError
from harness.statements.grammar.sequences import permutation
from harness.statements.grammar.subjects import tuples_among
from harness.statements.reading import facts_of
from harness.statements.rules import in_order
from harness.statements.sentences import Prose, Sentence

_PROMISE = re.compile(
    r"(?<!whether it is )(?<!if it is )(?<!not )(?<!a )\bguarantee(?:d|s that)\b"
    r"|\bit is ensured that"
    r"|\bnot (?:be )?given as\b|\b(?:inputs?|tests?|test cases) (?:is|are) "
    r"(?:given |chosen |generated )?(?:such|so) that"
)
_MAY_BE_A_PROMISE = re.compile(
    r"\byou (?:may|can) assume\b.*(?:⟦|\b(?:distinct|different|unique|no|not|at most|at least"
    r"|exactly|always|even|odd|connected|never|can be)\b)"
    r"|\bit is known that\b.*(?:⟦|\b(?:distinct|different|unique|no|at most|at least|exactly)\b)"
)
_A_THEOREM = re.compile(
    r"\bcan be (?:shown|proved|proven)|\bwe can (?:show|prove)|\b(?:under|within|for) "
    r"(?:the |these )?(?:given |problem's |these )?constraints"
    r"|\bconstraints (?:of (?:the|this) problem )?guarantee|\bunder (?:the )?given restrictions"
    r"|\bfor all valid inputs|guaranteed that if (?:there (?:exists|is)|(?:the|an?) \w+ exists)"
)
_A_TASK = re.compile(
    r"\b(?:if|whether|find|determine|call(?:ed)?|wants?|such that|so that|must|should|needs?|choose"
    r"|task|make|let's|how|number of|count|at least|at most|can ?not|recall|example|will)\b"
)
_GIVEN = r"(?:^given|\b(?:are|is) given|\bthere (?:is|are)|\bha(?:s|d|ve)|\bgot|\bconnected by)\b"
_IS_GIVEN = re.compile(rf"{_GIVEN} .*\b(?:distinct|unique|different) \w|⟩ are|\bpoint|\bposition")
_A_SHAPE = re.compile(
    rf"{_GIVEN} (?:[^ .,]+ ){{0,5}}(?:convex|cactus|bipartite|planar|tournament|strongly connected"
    r"|(?<=a )forest|simple polygon|(?<=a )palindrome|powers? of two"
    r"|(?:prime|even|odd) (?:number|integer|length)s?)\b"
)


def promises_in(prose: Prose) -> list[Sentence]:
    """The sentences outside the Input and Constraints sections that constrain the input."""
    promises = [
        each
        for each in (*prose.legend, *prose.output)
        if _PROMISE.search(each.text) or _MAY_BE_A_PROMISE.search(each.text)
        if not _A_THEOREM.search(each.text)
    ]
    if prose.constraints:  # That section repeats what the legend says in passing.
        return promises
    shapes = [e for e in prose.legend if _A_SHAPE.search(e.text) and not _A_TASK.search(e.text)]
    return list(dict.fromkeys([*shapes, *promises]))


def facts_of_the_legend(entities: Entities, stated: Sequence[Call]) -> Iterator[Fact]:
    """The legend's promises, and the properties that it gives the input and `stated` lacks."""
    promises, known = promises_in(entities.prose), set(stated)
    for sentence in promises:
        yield from facts_of(sentence, Context(entities, sentence.text, must_constrain=True))
    for pattern, rules_for in _PROPERTIES.items():
        for sentence in (
            *entities.prose.legend,
            *(entities.prose.input if rules_for is _tree else ()),
        ):
            is_a_task = _A_TASK.search(sentence.text) and rules_for is not _tree
            if sentence in promises or is_a_task or not re.search(pattern, sentence.text):
                continue
            with suppress(NotUnderstoodError):
                rules = rules_for(Context(entities, sentence.text), known)
                new = tuple(each for each in rules if each not in known)
                if new and entities.samples.holds(*new):
                    known.update(new)
                    is_vague = rules_for is _distinct and not _IS_GIVEN.search(sentence.text)
                    kind = Kind.UNKNOWN if is_vague else Kind.CONSTRAINT
                    yield Fact(sentence.shown, sentence.shown, kind, () if is_vague else new)
                break


def bounds_in_the_legend(entities: Entities) -> Iterator[Fact]:
    """The formulas that stand in brackets in the legend, as USACO's bounds do."""
    for sentence in entities.prose.legend:
        if "(⟦" in sentence.text:
            facts = facts_of(sentence, Context(entities, sentence.text))[1:]
            yield from (each for each in facts if each.kind is Kind.CONSTRAINT)


def _has(function: str, known: set[Call]) -> bool:
    return any(each.function == function for each in known)


def _tree(context: Context, known: set[Call]) -> list[Call]:
    rules = edge_lists.rules_for("tree", context.entities)
    edges = [e for e in edge_lists.edge_lists(context.entities) if e.has_one_edge_fewer]
    is_given = re.search(
        r"\bparent|\bis a tree|(?:given|has|have) an? (?:\w+ ){0,2}tree", context.entities.story
    )
    return rules if edges or is_given else []


def _graph(shape: str) -> Callable[[Context, set[Call]], list[Call]]:
    def rules(context: Context, known: set[Call]) -> list[Call]:
        return [] if _has("tree", known) else edge_lists.rules_for(shape, context.entities)

    return rules


def _arrays(context: Context) -> list[str]:
    entities = context.entities
    return [e for e in context.names.fields if entities.has_many(e) and not entities.is_string(e)]


def _named_or_only(context: Context) -> list[str]:
    """The arrays that the sentence names or, if it names none, the only one."""
    arrays, fields = _arrays(context), context.names.fields
    named = [
        e for e in arrays if re.search(rf"[⟨⟦(]{re.escape(fields[e].base)}\b", context.sentence)
    ]
    return named or (arrays if len(arrays) == 1 else [])


def _permutations(context: Context, known: set[Call]) -> list[Call]:
    names = _named_or_only(context) or [
        e for e in _arrays(context) if context.names.fields[e].length
    ]
    rules: list[Call] = []
    for name in names:
        with suppress(NotUnderstoodError):
            rules += permutation(Subject((name,)), context)
    return rules


def _distinct(context: Context, known: set[Call]) -> list[Call]:
    if any(_has(each, known) for each in ("distinct", "permutation", "increasing", "tree")):
        return []
    if re.search("point|cell|position|coordinate|location|place", context.sentence):
        return [Call("distinct", tuples_among(list(context.names.fields), context).terms)]
    return [Call("distinct", (name,)) for name in _named_or_only(context)]


def _sorted(context: Context, known: set[Call]) -> list[Call]:
    is_strict = "increasing" in context.sentence and "non-" not in context.sentence
    names = [] if _has("increasing", known) else _named_or_only(context)
    return [in_order(name, "<" if is_strict else "<=") for name in names]


def _brackets(context: Context, known: set[Call]) -> list[Call]:
    return [Call("brackets", (name,)) for name in sorted(context.names.strings)]


_PROPERTIES: dict[str, Callable[[Context, set[Call]], list[Call]]] = {
    r"\btrees?\b|⟨[a-zA-Z]-1⟩ (?:[a-z-]+ ){0,2}(?:roads|edges|corridors|bridges|paths|pipes"
    r"|tunnels|wires|passages)": _tree,
    r"(?<!dis)connected (?:[a-z-]+,? ){0,3}graph|graph is connected|(?:reach|get|travel|path"
    r"|move)[^.]{0,60}\b(?:any|every|each) (?:other|two|pair)|(?:any|every|each) "
    r"(?:other|two|pair)[^.]{0,60}(?:reach|path)": _graph("connected"),
    r"\bsimple,? (?:[a-z-]+,? ){0,3}graph|\b(?:no|without|n't contain|not contain|not have)\b"
    r"[^.]{0,30}multi|\bno two (?:roads|edges)": _graph("simple"),
    r"\b(?:no|without|n't contain|not contain|not have)\b[^.]{0,30}loops": _graph("no loops"),
    r"\bacyclic\b|\bdag\b|\bno (?:directed )?cycles": _graph("acyclic"),
    r"\bpermutation": _permutations,
    rf"{_GIVEN}[^.]{{0,40}}\b(?:distinct|unique|different) (?:[a-z-]+ )?(?:integers|numbers|points"
    r"|cells|elements|values|positions)|\b(?:are|is) (?:all )?(?:distinct|different|unique)\b"
    r"|\bno two\b[^.]{0,50}\b(?:same|equal|coincide)": _distinct,
    rf"{_GIVEN} an? (?:strictly )?(?:sorted|increasing|non-decreasing|ascending)\b": _sorted,
    rf"{_GIVEN} an? (?:regular|balanced|correct) (?:bracket|parenthes)": _brackets,
}
"""For each sign of a property in a sentence, the function that gives its rules."""
