"""What a clause may say of a graph: a tree, connected, no loops or multiple edges."""

from collections.abc import Iterator

from harness.spec.model import Call
from harness.statements import edge_lists
from harness.statements.context import Context
from harness.statements.facts import NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found

GRAMMAR.wording(
    "EDGE",
    "[direct/directed/undirected/bidirectional] edge~/road~/railroad~/bridge~/corridor~/connection~"
    "/flight~/passage~/route~/street~/tunnel~/wire~/cable~/arc~/link~",
)
GRAMMAR.wording(
    "GRAPH",
    "THE [input/described/resulting/undirected/directed] "
    "(graph~/tree/network | [set of] [VALUE] EDGE | road network/system) "
    "[VALUE] [[given/described] IN_INPUT | IN_CASE]",
    "they | it | THE input [data] | THE data | THE [next/following] VALUE lines",
    "THE [set/system of] [VALUE] NOUN [and [VALUE] NOUN]",
)
GRAMMAR.wording("LOOPS", "self-loop~/loop~ | self loop~ | EDGE from a WORD to itself")
GRAMMAR.wording(
    "PARALLEL", "multi-edges/multiedges | multiple/parallel/duplicate/repeated/double/multi EDGE"
)
GRAMMAR.wording(
    "TWO", "any/every/each/a/the/one [same/unordered] [pair of | two] [distinct/different] WORD"
)


def _property(name: str, *patterns: str) -> None:
    @GRAMMAR.rule("SHAPE", *patterns)
    def rules(found: Found, context: Context) -> list[Call]:
        return edge_lists.rules_for(name, context.entities, context.topic)


_property("tree", "tree~ [structure] [rooted at/in [WORD] ⟨1⟩]")
_property("connected", "connected")
_property("simple", "simple")
_property("acyclic", "acyclic/dag")
_property("bipartite", "bipartite")
GRAMMAR.constant("SHAPE", [], "valid/correct/rooted/undirected/directed/weighted/graph")


@GRAMMAR.rule("FAULT", "LOOPS", "PARALLEL [between TWO]", "[directed] cycles")
def _fault(found: Found, context: Context) -> list[Call]:
    is_a_loop = "loop" in " ".join(found.words) or "itself" in found.words
    name = "acyclic" if "cycles" in found.words else "no loops" if is_a_loop else "no parallels"
    return edge_lists.rules_for(name, context.entities, context.topic)


GRAMMAR.rule("FAULTS", "$FAULT ((COMMA | [,] nor) [no] $FAULT)*")(
    lambda found, context: [rule for each in found.all("fault") for rule in each]
)


@GRAMMAR.rule(
    "OF_A_GRAPH",
    "(IS [represented by] | [will] form~/represent~/describe~/make~/constitute~/define~/denote~"
    "/specify/specifies) "
    "[always/indeed] [a/an] $SHAPE ([AND] $SHAPE)* "
    "[with/on VALUE vertices/nodes] [(without | with no) $SHAPES]",
    "(NO | has/have/contain~ no/neither) $SHAPES",
)
def _of_a_graph(found: Found, context: Context) -> list[Call]:
    if not (
        rules := [rule for each in (*found.all("shape"), *found.all("shapes")) for rule in each]
    ):
        raise NotUnderstoodError
    return rules


GRAMMAR.alias("SHAPES", "it=FAULTS")


@GRAMMAR.rule("SHAPED", "$SHAPE ([AND] $SHAPE)* [with/on/of VALUE vertices/nodes]")
def _shaped(found: Found, context: Context) -> list[Call]:
    return _of_a_graph(found, context)


@GRAMMAR.rule("RULES", "GRAPH $OF_A_GRAPH ([AND] $OF_A_GRAPH)*")
def _graph(found: Found, context: Context) -> Iterator[Call]:
    is_a_graph = {"graph", "graphs", "tree", "trees", "network", "loops", "edges"} & {*found.words}
    if not is_a_graph and "self-loops" not in found.words and found.words[-1] != "connected":
        raise NotUnderstoodError
    return (rule for each in found.all("of_a_graph") for rule in each)


GRAMMAR.alias(
    "RULES",
    "[in GRAPH [,]] there IS no/neither it=FAULTS [in GRAPH | IN_INPUT]",
    "no it=FAULTS IS allowed/present",
    "you are given [a/an] it=SHAPED",
)


def _sentence(name: str, *patterns: str) -> None:
    @GRAMMAR.rule("RULES", *patterns)
    def rules(found: Found, context: Context) -> list[Call]:
        if name == "no parallels" and "unordered" in found.words:
            edges = edge_lists.the_graph(context.entities, context.topic)
            return [Call("simple", (edges.one, edges.other))]
        return edge_lists.rules_for(name, context.entities, context.topic)


GRAMMAR.wording("ONE_CAN", "one/you/we/he/she can | it is [always] possible to")
GRAMMAR.wording("GO", "travel/get/go/pass/reach/move/walk/drive/come")
GRAMMAR.wording("ANOTHER", "any/every/each/all [other] [WORD] | another [one]")
GRAMMAR.wording(
    "BY_EDGES",
    "[,] [only] [by] [using/traversing/moving/via/along/through/following/walking/going] [only] "
    "[along/by/on/through] [only] [some/the/these | one or more | some number of] "
    "[given/existing] EDGE/NOUN "
    "[of the NOUN] [only]",
)
_sentence(
    "connected",
    "ONE_CAN GO (from TWO to ANOTHER | between TWO | [to] TWO from ANOTHER) [BY_EDGES]",
    "from TWO [,] ONE_CAN GO [to] ANOTHER [BY_EDGES]",
    "it is possible from TWO to GO [to] ANOTHER [BY_EDGES]",
    "TWO IS connected (directly or indirectly | by a path | by a sequence of EDGE)",
    "ONE_CAN GO [to] any/every/each WORD from ANOTHER [BY_EDGES]",
    "TWO (can be reached | IS reachable) from ANOTHER [BY_EDGES]",
    "there IS/exists (a [direct or indirect] | at least one) way/path/route "
    "(between TWO | from TWO to ANOTHER) "
    "[BY_EDGES]",
    "for TWO [VALUE and VALUE] [,] ONE_CAN GO from [WORD] VALUE to [WORD] VALUE [BY_EDGES]",
)
_sentence(
    "no parallels",
    "[between/for TWO [,]] there (IS | exists | can be) at most one EDGE "
    "[between/connecting (TWO | them | these/the WORD)] [in each direction]",
    "there IS no (two | pair of) WORD [directly] connected by (two or more | more than one) EDGE",
    "TWO (IS | can be) [directly] connected/linked [directly] by/with at most one EDGE",
    "no (two | pair of) WORD IS [directly] connected by/with more than one EDGE",
    "no two EDGE connect the same (pair of | two) WORD",
    "THE [VALUE] EDGE IS DISTINCT",
    "each/every (EDGE | [unordered] pair [of WORD | VALUE]) (appears/occurs | IS given/listed) "
    "[IN_INPUT | in the list] (at most | only/exactly) once [IN_INPUT]",
    "no EDGE (appears/occurs | IS given/listed) [IN_INPUT] (twice | more than once)",
    "THE EDGE IS bidirectional/undirected and DISTINCT",
)
_sentence(
    "no loops",
    "no EDGE (connects | leads/goes from) a/an/any WORD to/with itself",
    "each/every EDGE [IS bidirectional and] connects [exactly] two distinct/different WORD",
    "no WORD IS connected to/with itself [by a/an/the EDGE]",
)
GRAMMAR.wording("ONE_PATH", "(exactly/only one | a unique/single) [simple] path/way/route")
_sentence(
    "tree",
    "there IS/exists ONE_PATH (between TWO | from TWO to ANOTHER) [BY_EDGES]",
    "(between/for TWO [,] there IS/exists | TWO IS connected by) ONE_PATH [between them]",
)


@GRAMMAR.rule("RULES", "the degree of each/every vertex [in GRAPH] IS $AMOUNT")
def _degree(found: Found, context: Context) -> list[Call]:
    edges = edge_lists.the_graph(context.entities, context.topic)
    return list(found["amount"].on(Call("degree", (edges.one, edges.other))))
