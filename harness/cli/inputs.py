"""The commands about inputs: gen, solve, validate, learn and show."""

import os
import re
import sys
from itertools import chain, islice
from pathlib import Path

import click

from generators.families import FAMILIES
from harness import cli
from harness.api.listener import chosen_seed
from harness.api.problems import ChosenProblem
from harness.cli import console, options
from harness.cli.problem_command import ProblemCommand, Subject
from harness.errors import UnusableError
from harness.files import MAX_INPUT_BYTES, plain_text
from harness.inputs.parts import InvalidInputError, Pieces, Validator, whole
from harness.inputs.validators import (
    AnyText,
)
from harness.options.of_a_problem import Topic
from harness.problems.explanations import counted
from harness.problems.loaders.for_inputs import to_generate, to_solve, to_validate
from harness.problems.location import Location
from harness.problems.maze.text import MAX_MAZES, read_mazes
from harness.problems.part_names import is_named_like_a_statement
from harness.problems.parts.inputs import Inputs
from harness.problems.test_sets import declared_test_set
from harness.reports.text import one_line, printable

_AT_ONCE, _MOST_PICTURED = 2048, 100
_FAMILY_LIST = "\n".join(f"  {name:<12} {family.purpose}" for name, family in FAMILIES.items())

_file = click.argument(
    "input_name",
    type=options.PATH_OR_WORD,
    metavar="[FILE]",
    default=console.STANDARD_INPUT,
    required=False,
)


@click.command(
    cls=ProblemCommand,
    topics={Topic.FORMAT, Topic.GENERATING, Topic.BUILDING},
    epilog=f"\b\nFamilies of mazes:\n{_FAMILY_LIST}\n\n"
    + cli.example("gen --seed 3", "gen -p maze --count 5 --size 12x9 --family caves"),
)
@options.seed
@click.option("--count", type=click.IntRange(1, MAX_MAZES), metavar="N", help="Inputs to print; 1.")
@options.size
@options.valued("--family F", str, "A family of the spec or, for the maze, one of those below.")
@options.flag("--largest", "An input at the bounds.")
@options.problem
def gen(seed: int | None, largest: bool, problem: ChosenProblem) -> None:
    """Print a valid input, or --count of them. For the maze, one input holds all the mazes."""
    inputs = problem.load_for_inputs(to_generate).inputs
    generator = inputs.generator
    assert generator
    settings = problem.settings
    makes_mazes = problem.location.is_maze and not settings.generator
    if largest or settings.family:
        generator = inputs.bounded_generator or generator
    if settings.family and not makes_mazes:
        generator = generator.of_family(settings.family)
    _note_assumptions(inputs)
    seed, shortfalls = chosen_seed(seed, generator.is_repeatable, problem.listener), list[str]()
    for own in range(seed, seed + (1 if makes_mazes else settings.count or 1)):
        chunks, short = generator.largest_input(own) if largest else (generator.input(own), ())
        sys.stdout.buffer.writelines(chunks)
        shortfalls = shortfalls or list(short)
    if shortfalls:
        console.note(
            f"Below the bounds: {'; '.join(shortfalls)}. Where sizes share a limit, no input has "
            "them all at their bounds. Otherwise a generator program of your own may."
        )


@click.command(
    cls=ProblemCommand,
    topics={Topic.FORMAT, Topic.ANSWERS, Topic.BUILDING},
    idle=["no_reference", "reference_limit"],
    subject=lambda given: Subject(named=[given["input_name"]]),
    epilog=cli.example("solve tests/big.in"),
)
@_file
@click.option("--fast", is_flag=True, help="For the maze: NumPy, with networkx as a spot check.")
@options.problem
def solve(input_name: str, fast: bool, problem: ChosenProblem) -> None:
    """Print the reference's answer to the input in FILE, or in standard input."""
    loaded = problem.load_for_inputs(to_solve)
    reference = loaded.jury.reference
    assert reference
    for text, _ in _in_chunks(loaded.inputs.validator or AnyText(), input_name):
        answer = whole(reference.answered(text)).answer if fast else reference.answer(text)
        sys.stdout.buffer.write(answer)


@click.command(
    cls=ProblemCommand,
    topics={Topic.FORMAT, Topic.BUILDING},
    subject=lambda given: Subject(named=given["files"]),
    epilog=cli.example("validate --strict tests", "validate big.in"),
)
@click.argument("files", nargs=-1, type=options.PATH_OR_WORD, metavar="FILE...")
@click.option("--strict", is_flag=True, help="Demand a judge's exact form, to the last line end.")
@options.problem
def validate(files: tuple[str, ...], strict: bool, problem: ChosenProblem) -> int:
    """Check each input, or all the .in files in a folder, and say where it breaks a rule."""
    inputs, status = problem.load_for_inputs(to_validate).inputs, cli.RIGHT
    assert inputs.validator
    _note_assumptions(inputs)
    for file in chain.from_iterable(map(_inputs_at, files or [console.STANDARD_INPUT])):
        try:
            contents = _contents(inputs, _in_chunks(inputs.validator, file, strict))
            result = f"{console.label(file)}: valid{contents}"
        except InvalidInputError as error:
            result, status = str(error), max(status, cli.WRONG)
        except OSError as error:
            console.note(f"{file}: {error.strerror}")
            status = cli.UNUSABLE
            continue
        console.show([one_line(result)])
    return status


@click.command(
    epilog=cli.example("learn statement.html > input.spec", "learn samples", "learn 1.in 2.in")
)
@click.argument("paths", nargs=-1, required=True, type=options.PATH_OR_WORD, metavar="PATH...")
@options.flag("--explain", "Print each clause of a statement, and how it was read.")
def learn(paths: tuple[str, ...], explain: bool) -> int:
    """Print a draft spec: from a statement, or one that fits these inputs or folders of inputs."""
    if len(paths) == 1 and is_named_like_a_statement(Path(paths[0])):
        return _learn_from_a_statement(Path(paths[0]), explain)
    if explain:
        raise click.UsageError("--explain is for one statement.")
    from harness.spec.learning import learnt_spec

    texts = []
    for file in chain.from_iterable(map(_inputs_at, paths)):
        if (text := plain_text(*console.read_whole(file, MAX_INPUT_BYTES))).strip():
            texts.append(text)
        else:
            console.note(f"Passed over {console.label(file)}, which is empty.")
    if not texts:
        raise UnusableError("every input is empty, so there is nothing to learn from")
    inputs = counted(len(texts), "input")
    if not (spec := learnt_spec(texts)):
        console.note(f"No layout fits {inputs}. Are they all of one problem? Write it by hand.")
        return cli.WRONG
    console.show(printable(spec).splitlines())
    console.note(f"A draft from {inputs}: check each rule against the statement.")
    return cli.RIGHT


def _learn_from_a_statement(path: Path, explain: bool) -> int:
    from harness.problems.loaders.statement import statement_at
    from harness.problems.location import Location
    from harness.statements.explanation import explanation_of

    statement = statement_at(path, Location(path.parent))
    draft = statement.draft
    if explain:
        console.show(map(printable, explanation_of(statement)))
        return cli.RIGHT if draft.text else cli.WRONG
    if draft.failure:
        console.note(f"The constraints in {path} are not used: {draft.failure}.")
    if not draft.text:
        return cli.WRONG
    console.show(printable(draft.text).splitlines())
    console.note(f"A draft from {path}: check each rule against the sentence beside it.")
    return cli.RIGHT


@click.command(
    epilog=cli.example("gen -p maze --size 9x7 | candycorn show", "show tests/big.in --svg big.svg")
)
@_file
@click.option("--svg", type=options.PATH, metavar="FILE", help="Write a picture instead.")
def show(input_name: str, svg: Path | None) -> None:
    """Draw each maze in FILE, or in standard input, with its three routes."""
    from harness.problems.maze.figures import caption, figure
    from harness.reports import character_figures, pictures, terminal

    with console.opened(input_name) as stream:
        mazes = enumerate(read_mazes(stream, console.label(input_name)))
        figures = (figure(maze, caption(maze, index)) for index, maze in mazes)
        first = list(islice(figures, _MOST_PICTURED + 1))
        if not svg:
            console.show(chain.from_iterable(map(character_figures.drawn, chain(first, figures))))
            console.show(terminal.legend_lines())
        elif len(first) > _MOST_PICTURED:
            raise UnusableError(f"a picture holds at most {_MOST_PICTURED} mazes")
        else:
            console.write_result(svg, pictures.SIGNATURE, pictures.picture(first))


def _contents(inputs: Inputs, pieces: Pieces) -> str:
    """Read an input to its end, and say how many mazes it holds, or which subtasks it is in."""
    if inputs.subtasks:
        [(text, _)] = pieces
        names = [each.name for each in inputs.subtasks if each.admits(text)]
        return f", in {', '.join(names) or 'no subtask'}"
    count = sum(count for _, count in pieces)
    return f", {counted(count, inputs.unit)}" if inputs.max_units > 1 else ""


def _note_assumptions(inputs: Inputs) -> None:
    for sentence in inputs.assumptions:
        console.note(f"Not checked: {sentence}")


def _inputs_at(name: str) -> list[str]:
    if name == console.STANDARD_INPUT or not os.path.isdir(name):
        return [name]
    if not (tests := declared_test_set(Path(name), Location()).tests):
        raise UnusableError(f"{name} holds no .in files")
    return [str(test.input) for test in tests if not re.search("(^|/)invalid_", test.name)]


def _in_chunks(validator: Validator, file: str, strict: bool = False) -> Pieces:
    """Validate a file and yield it in pieces, so that a huge one is never held whole."""
    with console.opened(file) as stream:
        yield from validator.read(stream, console.label(file), strict, _AT_ONCE)
