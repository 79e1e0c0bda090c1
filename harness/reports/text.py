"""Users' text made safe for a terminal, and laid out."""

from collections.abc import Container, Iterable, Sequence

import click

from harness.files import MIB
from harness.judging.verdicts import Verdict

_HARMLESS = "\n\t\u00a0\u3000\u200c\u200d"  # The last two join letters in several scripts.
_LONGEST_LINE = 200


def printable(text: str) -> str:
    """The text with everything that a terminal would act on written as an escape."""
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def excerpt(text: str, most_lines: int, *, from_end: bool = False) -> list[str]:
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n") if text else []
    kept = lines[-most_lines:] if from_end else lines[:most_lines]
    shown = [
        printable(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} ...")
        for line in kept
    ]
    if len(lines) <= most_lines:
        return shown
    return ["...", *shown] if from_end else [*shown, f"... ({len(lines) - len(kept):,} more lines)"]


def titled_rule(title: str) -> str:
    return f"── {title} ".ljust(80, "─")


def indented(lines: Iterable[str], by: int = 2) -> list[str]:
    return [" " * by + line if line else "" for line in lines]


def columns(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """Lines of aligned cells. The columns whose numbers are in `right` are aligned to the right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - width(cell))
        return gap + cell if index in right else cell + gap

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]


def width(text: str) -> int:
    if (plain := click.unstyle(text)).isascii():
        return len(plain)
    from rich.cells import cell_len  # Only here: rich is slow to import.

    return cell_len(plain)


def coloured(text: str, verdict: Verdict | None) -> str:
    is_undecided = verdict in (Verdict.JE, Verdict.DIFF, Verdict.INC, None)
    colour = "yellow" if is_undecided else "green" if verdict is Verdict.AC else "red"
    return click.style(text, fg=colour, bold=True)


def mebibytes(size: int) -> str:
    return f"{size / MIB:.1f} MiB"
