"""An outcome or a counterexample, for the terminal."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest

import click

from harness.judging.verdicts import Verdict, WrongCall
from harness.problems.counterexamples import Counterexample
from harness.problems.explanations import Excerpt, counted
from harness.reports.character_figures import LEGEND, drawn
from harness.reports.text import coloured, columns, excerpt, indented, printable, width
from harness.workflows.evidence import Evidence
from harness.workflows.examples import Example
from harness.workflows.outcomes import Outcome, WorstCase

FLAKY = (
    "Flaky: run again on the same input, it did not fail in the same way. "
    "Look for uninitialised memory, randomness or a race."
)
_FLAKY_GAME = (
    "Run again, it did not fail in the same way: the interactor or the solution draws at random. "
    "The transcript shows the game that it lost."
)
_CONFIRM = (
    "To confirm it, check it against the statement, or write an input.spec. "
    "`candycorn learn` drafts one from your samples."
)
_ADD_SOLVE = "To compare answers, write a slow but sure `solve` in jury.py, or a brute.py."
_SHORT_LINES = 6
_TEXT_LINES, _STDERR_LINES, _COMPILER_LINES = 20, 8, 40


def outcome_lines(outcome: Outcome) -> list[str]:
    evidence, checked = outcome.evidence, _checked(outcome.evidence)
    if outcome.counterexample:
        searched = outcome.seed is not None and evidence.checked
        return counterexample_lines(outcome.counterexample, checked if searched else None)
    if outcome.verdict is None:
        return [f"Interrupted: {checked}, none wrong so far."]
    if outcome.verdict not in (Verdict.AC, Verdict.INC):
        heading = coloured(outcome.verdict.meaning, outcome.verdict)
        return [heading, "", *message_lines(outcome.message)]
    doubts = [line for each in evidence.doubts for line in ["", *_wrapped(each.text, indent="")]]
    if outcome.worst_case and outcome.case:
        return _worst_case_lines(outcome.worst_case, outcome.case.input, evidence, doubts)
    return [_closing_line(evidence), *doubts, *_example_lines(outcome.examples)]


def _example_lines(examples: Sequence[Example]) -> list[str]:
    if not examples:
        return []
    rows = [["input", "its output"]]
    for example in examples:
        given, output = (excerpt(text, _TEXT_LINES) or ["(nothing)"] for text in example)
        rows += [["", ""], *map(list, zip_longest(given, output, fillvalue=""))]
    return ["", "Check these by hand:", "", *indented(columns(rows)), "", *_wrapped(_ADD_SOLVE, "")]


def suite_shortfalls(evidence: Evidence) -> list[str]:
    """The lines that say which bounds a generated test set does not reach."""
    if evidence.doubts:
        return [doubt.text for doubt in evidence.doubts]
    return [
        f"The generator did not reach the bound of {name}: the tests go up to {reach.run:,}, "
        f"and the spec allows {reach.bound:,}."
        for name, reach in evidence.reached.items()
        if reach.run < reach.bound
    ]


def _checked(evidence: Evidence) -> str:
    if evidence.distinct is None:
        inputs = counted(evidence.checked, evidence.unit)
    else:
        inputs = counted(evidence.distinct, f"distinct {evidence.unit}")
    cases = f", with {evidence.test_cases:,} test cases" if evidence.test_cases else ""
    return f"{inputs} checked{cases}"


def _heading_of(evidence: Evidence, without_answers: str) -> str:
    if evidence.has_compared or evidence.doubts:
        return coloured(evidence.verdict.meaning, evidence.verdict)
    return coloured(without_answers, None)


def _closing_line(evidence: Evidence) -> str:
    start = f"{_heading_of(evidence, 'No failure')}: {_checked(evidence)}"
    if not evidence.has_compared:
        return f"{start}, but no answers were compared." if evidence.checked else f"{start}."
    sentences = [f"{start}, none wrong."]
    if evidence.is_exhaustive:
        sentences.append("The spec allows no others.")
    elif tokens := evidence.largest_compared:
        sentences.append(f"The largest that was compared has {counted(tokens, 'token')}.")
    if evidence.is_limited:
        sentences.append("Inputs outside --reference-limit were run, but not compared.")
    sentences += [
        f"Answers were compared up to {name} = {reach.compared:,}, and it ran up to {reach.run:,}."
        for name, reach in evidence.reached.items()
        if 2 * reach.compared < reach.run
    ]
    return " ".join(sentences)


def _worst_case_lines(
    worst: WorstCase, given: bytes, evidence: Evidence, doubts: list[str]
) -> list[str]:
    tokens = counted(len(given.split()), "token")
    time = f"{worst.cpu_seconds:.2f} s of {worst.time_limit:g} s"
    return [
        f"{_heading_of(evidence, 'No time-out')}: the slowest input has {tokens} and takes {time}",
        f"({_checked(evidence)}; no answers were compared).",
        *doubts,
        "",
        "  input:",
        *indented(excerpt(given.decode(errors="backslashreplace"), _TEXT_LINES), 4),
        "",
        *_assumption_lines(worst.assumes),
    ]


def message_lines(message: str | None) -> list[str]:
    return indented(excerpt(message or "", _COMPILER_LINES))


def counterexample_lines(example: Counterexample, remark: str | None = None) -> list[str]:
    explanation = example.explanation
    remarks = "; ".join(filter(None, [example.method, remark]))
    lines = [_heading(example) + (f" ({remarks})" if remarks else ""), ""]
    for figure in explanation.figures:
        lines += drawn(figure)
    if explanation.figures:
        lines += [*indented(legend_lines()), ""]
    is_long = any(
        text.count("\n") > _SHORT_LINES or len(text) > 80
        for text in (example.expected, example.output)
    )
    excerpts = {"expected": explanation.expected, "got": explanation.got} if is_long else {}
    lines += _call_lines(explanation.wrong_calls)
    for title, text in texts_to_show(example):
        part = excerpts.get(title)
        shown = _marked(part) if part else excerpt(text, _TEXT_LINES)
        lines += [f"  {title}:", *indented(shown or ["(nothing)"], 4), ""]
        if title == "input":
            lines += _assumption_lines(example.assumes)
    if explanation.table:
        table = [[printable(cell) for cell in row] for row in explanation.table]
        lines += [*indented(columns(table, right=range(1, len(table[0])))), ""]
    for note in explanation.notes:
        lines += _wrapped(note)
    if crash := example.diagnosis:
        lines += _wrapped(f"{crash.file}:{crash.line}: {crash.cause}")
        lines += [f"    {printable(crash.code)}"]
    if example.warnings:
        lines += ["The compiler warns:", *indented([printable(e) for e in example.warnings], 4)]
    if example.own_stderr.strip():
        tail = excerpt(example.own_stderr, _STDERR_LINES, from_end=True)
        lines += ["The end of its standard error:", *indented(tail, 4)]
    if example.flaky:
        lines += _wrapped(FLAKY if example.transcript is None else _FLAKY_GAME)
    if example.hint:
        lines += _wrapped(f"Hint: {example.hint}")
    lines = lines if lines[-1] else lines[:-1]
    return [*lines, *_guess_lines(example)]


def _call_lines(calls: Sequence[WrongCall]) -> list[str]:
    lines = []
    for each in calls:
        texts = {"call": each.call, "expected": each.expected, "got": each.got}
        for title, text in texts.items():
            if text is not None:
                lines += [f"  {title}:", *indented(excerpt(text, _TEXT_LINES) or ["(nothing)"], 4)]
        lines.append("")
    return lines


def _heading(example: Counterexample) -> str:
    verdict, subject = example.verdict, example.explanation.subject
    if not example.assumes:
        return coloured(f"{verdict.meaning} on {subject}", verdict)
    shown = Verdict.DIFF if verdict is Verdict.WA else verdict
    return coloured(f"{shown.meaning} on {subject} that may not be valid", Verdict.DIFF)


def _assumption_lines(assumes: tuple[str, ...]) -> list[str]:
    if not assumes:
        return []
    sentences = [line for each in assumes for line in _wrapped(f"- {each}")]
    return [
        "  It is valid only if it meets these, which nothing has checked:",
        *indented(sentences, 4),
        "",
    ]


def _guess_lines(example: Counterexample) -> list[str]:
    if not (guess := example.guess):
        return []
    lines = ["", coloured("A guess: this smaller input fails too, but may not be valid.", None), ""]
    texts = {"input": guess.input, "expected": guess.expected, "got": guess.output}
    for title, text in texts.items():
        if shown := excerpt(text, _TEXT_LINES):
            lines += [f"  {title}:", *indented(shown, 4), ""]
    return lines + _wrapped(_CONFIRM)


def legend_lines() -> list[str]:
    return [click.style(line, dim=True) for line in LEGEND.replace(". ", ".\n").splitlines()]


def texts_to_show(example: Counterexample) -> list[tuple[str, str]]:
    """The titled texts of a counterexample, such as its input, that no figure or table shows."""
    explanation, wrong = example.explanation, example.verdict in (Verdict.WA, Verdict.DIFF)
    if explanation.wrong_calls:
        has_other_lines = len(example.input.strip().splitlines()) > len(explanation.wrong_calls)
        return [("the whole test", example.input)] if has_other_lines else []
    texts = []
    if not explanation.figures:
        texts.append(("input", example.input))
        if explanation.has_answer:
            texts.append(("expected", example.expected))
    if explanation.outputs:
        return [*texts, *explanation.outputs]
    if example.transcript is not None:
        return [*texts, ("transcript (< read, > printed)", example.transcript)]
    if wrong:
        return texts if explanation.table else [*texts, ("got", example.output)]
    has_printed = example.output.strip() and example.verdict is not Verdict.OLE
    return [*texts, ("printed before it failed", example.output)] if has_printed else texts


def _marked(part: Excerpt) -> list[str]:
    """Numbered lines, with carets under the token that differs."""
    pieces = (
        text.replace("\r", "").expandtabs(1) for text in (part.before, part.marked, part.after)
    )
    before, marked, after = map(printable, pieces)
    rows = (before + click.style(marked, bold=True) + after).split("\n")
    digits = len(str(part.first_line + len(rows) - 1))
    lines = [f"{number:>{digits}} | {row}" for number, row in enumerate(rows, part.first_line)]
    carets = " " * width(before.rpartition("\n")[2]) + "^" * max(1, width(marked))
    lines.insert(before.count("\n") + 1, f"{'':{digits}} | {coloured(carets, Verdict.WA)}")
    return lines


def _wrapped(text: str, indent: str = "  ") -> list[str]:
    wrapper = textwrap.TextWrapper(80, subsequent_indent=indent, break_on_hyphens=False)
    return [part for line in printable(text).splitlines() for part in wrapper.wrap(line)]
