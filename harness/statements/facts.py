"""What a clause of a statement says about the input."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from harness.spec.model import Call


class NotUnderstoodError(Exception):
    """Some words or a formula do not mean what a rule of the grammar would take them for."""


class Kind(Enum):
    """The kinds of fact. Each clause gives exactly one."""

    CONSTRAINT = "constraint"
    LINE = "line"
    """A clause that says what a line of the input holds, and may constrain that."""
    PERMISSION = "permission"
    DESCRIPTION = "description"
    """A clause that says what values stand for, or how the input is written."""
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class IsString:
    """The claim that a value is a string, though the samples have only digits in it."""

    name: str


@dataclass(frozen=True)
class LengthLetter:
    """The claim that a letter, which is no value of the input, is the length of a string."""

    letter: str
    name: str


@dataclass(frozen=True)
class Places:
    """The claim that some positions of a string hold one of these characters."""

    name: str
    places: tuple[int, ...]
    """The positions, counted from 0, or from -1 at the end."""
    characters: str
    goes_on: bool = False
    """True if it holds for every later position too."""


Claim = Call | IsString | LengthLetter | Places
"""One thing that a clause claims. A Call is a rule, as the spec's grammar would parse it."""


class Meaning(NamedTuple):
    kind: Kind
    claims: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Fact:
    clause: str
    """The clause's words."""
    sentence: str
    """The whole sentence in which the clause stands, as the statement has it."""
    kind: Kind
    claims: tuple[Claim, ...] = ()
    """All that the clause claims or, if it is unknown, what a part of it claims."""
    from_samples: str = ""
    """The name, or the length, whose range the claims take from the samples."""

    @property
    def rules(self) -> list[Call]:
        return [each for each in self.claims if isinstance(each, Call)]
