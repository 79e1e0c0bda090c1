"""What `harden` found, as lines for the terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.reports.terminal import counterexample_lines
from harness.reports.text import coloured, columns, excerpt, indented, one_line, titled_rule
from harness.workflows.hardening.results import Hardening, Proof, Survivor
from harness.workflows.hardening.suspects import Suspect
from harness.workflows.jury import Disagreement

_SHOWN_LINES, _SHOWN_SURVIVORS = 8, 10


class PlacedTest(NamedTuple):
    """A new test under the name that it has, or would have, in the problem."""

    name: str
    group: str
    input: bytes
    catches: list[str]


def hardening_lines(hardening: Hardening, tests: Sequence[PlacedTest]) -> Iterator[str]:
    people = [each for each in hardening.proven if not each.candidate.mutant]
    for proof in people:
        whose = "your tests" if proof.candidate.student else "the tests"
        title = f"{proof.candidate.name} passed {whose}{_of(proof.subtasks)}, but is wrong"
        yield from _section(title, proof)
    yield from _proven_mutants(hardening, tests)
    yield from _unused_inputs(hardening)
    yield from _survivor_lines(hardening.survivors)
    if tests:
        rows = [["new test", "group", "tokens", "catches"]]
        rows += [
            [t.name, t.group, f"{len(t.input.split()):,}", f"{len(t.catches):,}"] for t in tests
        ]
        yield from [*columns([list(map(one_line, row)) for row in rows], right=(2, 3)), ""]
    yield from _subtask_lines(hardening)
    yield from map(one_line, hardening.notes)
    yield from _summary_lines(hardening)


def suite_remarks(hardening: Hardening) -> Iterator[str]:
    """The lines that `suite` prints about its search for wrong programs."""
    yield from _unused_inputs(hardening)
    yield from map(one_line, hardening.notes)
    tried, caught = counted(hardening.mutants_tried, "mutant"), len(hardening.proven)
    yield f"Tried {tried}, and added tests for {counted(caught, 'wrong program')}."
    if survivors := len(hardening.survivors):
        yield f"It could not break {survivors:,} that pass. `candycorn harden` searches for longer."


def _summary_lines(hardening: Hardening) -> Iterator[str]:
    if hardening.disputes and not hardening.mutants_tried:
        return
    wrong = [each.candidate for each in hardening.proven]
    passing = [*wrong, *(each.candidate for each in hardening.unproven)]
    tests = "a subtask's tests" if hardening.subtasks != [""] else "every test"

    def counts(of_mutants: bool) -> tuple[int, str]:
        passed, proven = (sum(bool(c.mutant) == of_mutants for c in e) for e in (passing, wrong))
        return passed, f"passed {tests}, with {proven:,} proven wrong."

    people, fate = counts(of_mutants=False)
    if people:
        yield f"{counted(people, 'program')} {fate}"
    mutants, fate = counts(of_mutants=True)
    yield f"Of {counted(hardening.mutants_tried, 'mutant')}, {mutants:,} {fate}"
    if hardening.mutants_untried:
        untried = counted(hardening.mutants_untried, "other mutant")
        yield f"There was no time for {untried}. Give more --seconds."
    if hardening.is_inconclusive:
        heading = coloured(Verdict.INC.meaning, Verdict.INC)
        yield f"{heading}: no valid input could be made and answered in the time."
        yield "Give more --seconds, or a --spec or a --generator."


def _of(subtasks: frozenset[str]) -> str:
    return f" in subtask {', '.join(sorted(subtasks))}" if any(subtasks) else ""


def _section(title: str, proof: Proof) -> Iterator[str]:
    assert proof.outcome.counterexample
    yield titled_rule(one_line(title))
    if mutant := proof.candidate.mutant:
        yield from [f"    {one_line(mutant.changed_line)}", ""]
    yield from [*counterexample_lines(proof.outcome.counterexample), ""]


def _proven_mutants(hardening: Hardening, tests: Sequence[PlacedTest]) -> Iterator[str]:
    """Lines that show, for each new test, one mutant in full and the names of the others it
    catches.
    """
    unshown = {each.candidate.name: each for each in hardening.proven if each.candidate.mutant}
    for test in tests:
        if caught := [unshown.pop(name) for name in test.catches if name in unshown]:
            first, *others = sorted(caught, key=lambda each: _input_of(each) != test.input)
            yield from _section(first.candidate.name, first)
            yield one_line(f"It passed the tests{_of(first.subtasks)}. {test.name} catches it.")
            if others:
                yield "That test also catches:"
                yield from indented(one_line(e.candidate.name + _of(e.subtasks)) for e in others)
            yield ""


def _input_of(proof: Proof) -> bytes:
    return proof.outcome.case.input if proof.outcome.case else b""


def _unused_inputs(hardening: Hardening) -> Iterator[str]:
    for disagreement in hardening.disagreements:
        yield from disagreement_lines(disagreement)
    for suspect in hardening.suspects:
        yield from _suspect_lines(suspect)


def disagreement_lines(disagreement: Disagreement) -> Iterator[str]:
    where = f" on {disagreement.test}" if disagreement.test else ""
    yield titled_rule(one_line(f"The jury disagrees{where}"))
    texts = {"input": _text(disagreement.input), **disagreement.outputs}
    for title, text in texts.items():
        shown = excerpt(text, _SHOWN_LINES) or ["(nothing)"]
        yield from [f"  {one_line(title)}:", *indented(shown, 4)]
    if disagreement.is_only_about_limits:
        yield from ["", "Make that solution faster, or raise the limit.", ""]
    else:
        yield from ["", "Fix the one that is wrong. If several answers are right, write a checker."]
        yield from ["If the input should be invalid, tighten the spec or the validator.", ""]


def _suspect_lines(suspect: Suspect) -> Iterator[str]:
    found = suspect.diagnosis
    yield titled_rule("A suspect input, which is not written")
    yield from ["  input:", *indented(excerpt(_text(suspect.input), _SHOWN_LINES), 4), ""]
    yield one_line(f"{suspect.solution}:{found.line}: {found.cause}")
    yield f"    {one_line(found.code)}"
    yield "No stored test trips a sanitizer there. The validator may be too loose."
    yield ""


def _survivor_lines(survivors: Sequence[Survivor]) -> Iterator[str]:
    """The survivors that are likeliest to be wrong. No program of a person's is left out."""
    if not survivors:
        return
    shown = [
        each
        for place, each in enumerate(survivors)
        if place < _SHOWN_SURVIVORS or not each.candidate.mutant
    ]
    yield "Passed the tests, and not proven wrong; the likeliest to be wrong first:"
    rows = [["inputs", "program"], *map(_survivor_row, shown)]
    yield from indented(columns(rows, right=(0,)))
    if others := len(survivors) - len(shown):
        yield f"  --json lists {counted(others, 'other')}."
    yield ""


def _survivor_row(survivor: Survivor) -> list[str]:
    remark = "; it seems wrong, but there was no time to confirm that"
    name = survivor.candidate.name + _of(frozenset(survivor.checked))
    return [
        f"{sum(survivor.checked.values()):,}",
        one_line(name) + (remark if survivor.is_suspected else ""),
    ]


def _subtask_lines(hardening: Hardening) -> Iterator[str]:
    if hardening.subtasks != [""]:
        rows = [["subtask", "proven wrong", "not proven"]]
        for name in hardening.subtasks:
            proven, unproven = hardening.proven_in(name), hardening.survivors_in(name)
            rows.append([one_line(name), str(len(proven)), str(len(unproven))])
        yield from [*columns(rows, right=(1, 2)), ""]


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
