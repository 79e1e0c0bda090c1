"""Each clause of a statement beside the fact that was read from it, for `learn --explain`."""

from collections.abc import Iterator
from itertools import groupby

from harness.statements.rules import lines_of
from harness.statements.statement import Statement

_WIDTH = len("description")


def explanation_of(statement: Statement) -> Iterator[str]:
    draft, facts = statement.draft, statement.facts
    if draft.failure:
        yield from (f"The constraints are not used: {draft.failure}.", "")
    for _, own in groupby(draft.facts, lambda fact: fact.sentence):
        for fact in own:
            yield f"{fact.kind.value:{_WIDTH}}  {fact.clause}"
            yield from (f"{'':{_WIDTH}}    -> {line.text}" for line in lines_of(fact.rules))
        yield ""
    answers = "several answers may be right" if facts.has_several_answers else "one answer is right"
    yield f"{'output':{_WIDTH}}  {'it is interactive' if facts.is_interactive else answers}"
