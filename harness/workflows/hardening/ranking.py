"""Which of the programs that were not proven wrong are the likeliest to be wrong."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from harness.mutants.mutant import Mutant
from harness.workflows.hardening.results import Proof, Survivor


def ranked(survivors: Iterable[Survivor], proofs: Sequence[Proof]) -> list[Survivor]:
    """The survivors, with those that seemed to fail first, then people's programs, then mutants.

    A mutant ranks by how often its kind of change, and a change on its line, turned out to be a
    mistake among those that passed the tests. Of two that are alike, the less tried comes first.
    """
    survivors = sorted(survivors, key=lambda each: each.candidate.place)
    wrong = Counter(trait for each in proofs for trait in _traits(each.candidate.mutant))
    unproven = Counter(trait for each in survivors for trait in _traits(each.candidate.mutant))

    def doubt(survivor: Survivor) -> tuple[bool, bool, float, int]:
        mutant = survivor.candidate.mutant
        chance = sum((wrong[t] + 1) / (wrong[t] + unproven[t] + 2) for t in _traits(mutant))
        return not survivor.is_suspected, bool(mutant), -chance, sum(survivor.checked.values())

    return sorted(survivors, key=doubt)


def _traits(mutant: Mutant | None) -> list[str]:
    """A mutant's line, and its kind of change with names and numbers left out."""
    if not mutant:
        return []
    kind = re.sub(r"\d+", "0", re.sub(r"\b[a-zA-Z]\b", "x", f"{mutant.before} {mutant.after}"))
    return [f"{mutant.file}:{mutant.line}", kind if mutant.after else "removed"]
