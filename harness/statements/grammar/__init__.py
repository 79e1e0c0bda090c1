"""The grammar of a statement's clauses. Importing this package registers every rule."""

# ruff: noqa: F401

from harness.statements.grammar import (
    amounts,
    conditions,
    graphs,
    lengths,
    lines,
    numbers,
    occurrences,
    points,
    remarks,
    sentences,
    sequences,
    strings,
    subjects,
    totals,
)
