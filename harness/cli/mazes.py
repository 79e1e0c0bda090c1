"""The commands about mazes themselves: gen, solve, show and validate."""

import os
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import click

from generators.families import FAMILIES
from generators.maze import Maze, Size
from generators.rng import Rng
from harness import cli
from harness.cli import console, options
from harness.errors import UnusableError
from harness.problems.explanations import counted
from harness.problems.maze import reference
from harness.problems.maze.text import MAX_MAZES, InvalidInputError, answer_text, read_mazes
from harness.problems.test_files import test_files
from harness.reports.text import one_line

_AT_ONCE = 2048
_MOST_PICTURED = 100
_FAMILY_LIST = "\n".join(f"  {name:<12} {family.purpose}" for name, family in FAMILIES.items())

_file = click.argument("file", default=console.STANDARD_INPUT, required=False)


@click.command(
    epilog=f"\b\nFamilies:\n{_FAMILY_LIST}\n\n"
    + cli.example("gen --count 5 --size 12x9 --family caves")
)
@click.option(
    "--count", type=click.IntRange(1, MAX_MAZES), default=1, metavar="N", help="Mazes to print; 1."
)
@options.size
@click.option(
    "--family",
    type=click.Choice(list(FAMILIES), case_sensitive=False),
    default="mixed",
    metavar="F",
    help="One of those below; mixed.",
)
@options.seed
def gen(count: int, size: Size | None, family: str, seed: int | None) -> None:
    """Print one valid input. A family that has few mazes repeats them."""
    if size and not next(FAMILIES[family].mazes(Rng(), size), None):
        raise UnusableError(f"the family {family} has no maze of size {size[0]}x{size[1]}")
    mazes = islice(FAMILIES[family].mazes(Rng(options.chosen_seed(seed)), size), count)
    sys.stdout.writelines(chain([f"{count}\n"], map(str, mazes)))


@click.command(epilog=cli.example("solve tests/big.in"))
@_file
@click.option("--fast", is_flag=True, help="Use the NumPy solver, with networkx as a spot check.")
def solve(file: str, fast: bool) -> None:
    """Print `left right shortest` for each maze in FILE, or in standard input."""
    for mazes in _in_chunks(file):
        if fast:
            from harness.problems.maze.batches import MazeBatch

            answers = MazeBatch.of(mazes).spot_checked().answers.tolist()
        else:
            answers = map(reference.solve, mazes)
        sys.stdout.buffer.write(answer_text(answers))


@click.command(
    epilog=cli.example("gen --size 9x7 | candycorn show", "show tests/big.in --svg big.svg")
)
@_file
@click.option("--svg", type=options.PATH, metavar="FILE", help="Write a picture instead.")
def show(file: str, svg: Path | None) -> None:
    """Draw each maze in FILE, or in standard input, with its three routes."""
    from harness.problems.maze.explaining import caption, figure
    from harness.reports import drawing, pictures, terminal

    mazes = chain.from_iterable(_in_chunks(file))
    figures = (figure(maze, caption(maze, index)) for index, maze in enumerate(mazes))
    if not svg:
        console.show(chain.from_iterable(map(drawing.drawn, figures)))
        console.show(terminal.legend_lines())
    elif len(first := list(islice(figures, _MOST_PICTURED + 1))) > _MOST_PICTURED:
        raise UnusableError(f"a picture holds at most {_MOST_PICTURED} mazes")
    else:
        console.write_result(svg, pictures.SIGNATURE, pictures.picture(first))


@click.command(epilog=cli.example("validate --strict tests"))
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--strict", is_flag=True, help="Demand a judge's exact form, to the last line end.")
def validate(files: tuple[str, ...], strict: bool) -> int:
    """Hold each input against the rules, and name the first place where it breaks one.

    A folder stands for all the .in files in it.
    """
    status = cli.RIGHT
    for file in chain.from_iterable(map(_inputs_at, files or [console.STANDARD_INPUT])):
        try:
            with console.opened(file) as (stream, name):
                count = sum(1 for _ in read_mazes(stream, name, strict=strict))
            result = f"{name}: valid, {counted(count, 'maze')}"
        except InvalidInputError as error:
            result, status = str(error), max(status, cli.WRONG)
        except OSError as error:
            console.note(f"{file}: {error.strerror}")
            status = cli.UNUSABLE
            continue
        console.show([one_line(result)])
    return status


def _inputs_at(name: str) -> list[str]:
    if name == console.STANDARD_INPUT or not os.path.isdir(name):
        return [name]
    return [str(given) for _, given, _ in test_files(Path(name))]


def _in_chunks(file: str) -> Iterator[list[Maze]]:
    """Little is held at once, yet a fault in a file of ordinary size comes before any output."""
    with console.opened(file) as (stream, name):
        mazes = read_mazes(stream, name)
        while chunk := list(islice(mazes, _AT_ONCE)):
            yield chunk
