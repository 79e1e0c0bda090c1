"""What a clause may say of points: that they differ, or that no three lie on a line."""

from collections.abc import Iterator
from itertools import combinations

from harness.spec.model import Call
from harness.statements import edge_lists
from harness.statements.context import Context
from harness.statements.facts import NotUnderstoodError
from harness.statements.grammar.parser import GRAMMAR, Found
from harness.statements.grammar.sequences import distinct
from harness.statements.grammar.subjects import tuples_among
from harness.statements.rules import compared

GRAMMAR.wording(
    "AT_ONE_PLACE",
    "coincide~ | (IS [located/placed/situated] | lie~/stand~) at/in/on (the same | one) "
    "point/place/position/location/cell/square/coordinates [of the NOUN]",
    "[will] has/have/share~/occupy the same point/place/position/location/cell/square/coordinate~",
)


@GRAMMAR.rule(
    "RULES",
    "no two [given] WORD AT_ONE_PLACE",
    "no [given] pair [VALUE] ([will] repeat~ | (IS mentioned/given/listed | occurs/appears) "
    "[IN_INPUT] (twice | more than once) [IN_INPUT])",
    "(all [the] | the) [given] [VALUE] [WORD] WORD "
    "(lie/stand at/in/on | IS [located/placed] at/in/on | has/have/occupy) DISTINCT "
    "points/places/positions/locations/cells/squares/coordinates",
)
def _at_distinct_places(found: Found, context: Context) -> Iterator[Call]:
    if "pair" in found.words and any(edge_lists.edge_lists(context.entities)):
        return iter(edge_lists.rules_for("no parallels", context.entities, context.topic))
    if context.entities.lone_points:
        return _lone_points_differ(found, context)
    return distinct(tuples_among(context.focus, context), context)


@GRAMMAR.rule(
    "RULES",
    "THE [two/three/four] points (IS DISTINCT | [do] not coincide)",
    "two=(THE [NOUN] NOUN and THE [NOUN] NOUN) (IS [located/placed] at/in/on | [will] occupy) "
    "DISTINCT points/places/positions/locations/cells/squares",
)
def _lone_points_differ(found: Found, context: Context) -> Iterator[Call]:
    points = [Call("tuple", each) for each in context.entities.lone_points]
    if len(points) < 2 or ((found["two"] or "two" in found.words[1:2]) and len(points) > 2):
        raise NotUnderstoodError
    return (compared(one, "!=", other) for one, other in combinations(points, 2))


@GRAMMAR.rule(
    "RULES",
    "no three [given] [WORD] [WORD] (IS collinear | IS/lie on (the same | a | one) [straight] "
    "line)",
    "there IS no three collinear points",
)
def _no_three_in_a_line(found: Found, context: Context) -> Iterator[Call]:
    yield Call("no_three_collinear", tuples_among(context.focus, context).terms)
