"""The notes on a search, each with a code by which a program can tell what it is about."""

from enum import StrEnum
from typing import NamedTuple


class NoteCode(StrEnum):
    """The subject of a note. docs/reference.md says what each means."""

    ALSO_FAILS = "also-fails"
    BOUND_OUT_OF_REACH = "bound-out-of-reach"
    ENDED_EARLY = "ended-early"
    FAILS_A_TEST = "fails-a-test"
    FALSE_ALARM = "false-alarm"
    FEW_INPUTS = "few-inputs"
    GENERATOR_CUT_OFF = "generator-cut-off"
    GENERATOR_REPEATS = "generator-repeats"
    INPUTS_LEFT_OUT = "inputs-left-out"
    INVALID_SAMPLE = "invalid-sample"
    NO_REFERENCE = "no-reference"
    NOTHING_CERTAIN = "nothing-certain"
    RANGE_FROM_SAMPLES = "range-from-samples"
    REFERENCE_CRASHES = "reference-crashes"
    REFERENCE_TIMES_OUT = "reference-times-out"
    REFERENCE_TOO_SLOW = "reference-too-slow"
    TOO_MANY_MAZES = "too-many-mazes"
    UNDEFINED_BEHAVIOUR = "undefined-behaviour"


class Note(NamedTuple):
    code: NoteCode
    text: str
