"""A command about a problem: it finds which one, and joins the options with its settings."""

import os
import shlex
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from harness import cli
from harness.api.locating import demand_apart_from_submissions, found_location, named_location
from harness.api.problems import ChosenProblem
from harness.archives import is_archive
from harness.cli.console import Console
from harness.errors import AmbiguousError, UnusableError
from harness.execution.compile.languages import languages
from harness.options.of_a_problem import OF_ONE_PROBLEM, SETTING_NAMES, Topic, Values, topic_of_each
from harness.problems.loaders.discovery import beside_its_inputs
from harness.problems.loaders.problem_sets import problems_in
from harness.problems.location import Location
from harness.problems.settings import SETTINGS_FILE, NamedProgram

_REPEATED = ("driver", "file")
_NOT_FOR_DIFF = ("generator", "size")
_COMMANDS = {name: partial(cli.command_named, name) for name in cli.COMMANDS}


@dataclass(frozen=True)
class Subject:
    """What a command's own arguments say about where its problem is."""

    solution: Path | None = None
    graded: Sequence[Path] = ()
    named: Sequence[str | Path | None] = ()
    """Other files on the command line. They do not make a folder a problem."""
    tests: Path | None = None
    runs_any_input: bool = False
    """True if the command can run an input that has no answer."""
    has_many_problems: bool = False
    """True if the command finds its problems by itself, and is only to be given the options."""


class ProblemCommand(click.Command):
    """A click command that finds its problem and merges the settings file with its options.

    Its callback gets `problem`, a ChosenProblem, or `problems`, a dict of them by name. It takes
    every option of a problem, as a settings file may hold any. Its help shows those in `topics`,
    apart from the `idle` ones, which do not affect it either.
    """

    def __init__(
        self,
        *arguments: Any,
        topics: Collection[Topic],
        idle: Collection[str] = (),
        subject: Callable[[Values], Subject] = lambda _: Subject(),
        **more: Any,
    ) -> None:
        super().__init__(*arguments, **more)
        self._topics, self._idle, self._subject = topics, idle, subject

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        sections |= {topic: [] for topic in Topic if topic in self._topics}
        for option in (each for each in self.get_params(ctx) if each.name not in self._idle):
            title = topic_of_each().get(str(option.name), "Options")
            if title in sections and (row := option.get_help_record(ctx)):
                sections[title].append(row)
        for title in filter(sections.get, sections):
            with formatter.section(title):
                formatter.write_dl(sections[title])

    def invoke(self, ctx: click.Context) -> Any:
        languages()  # A mistake in the languages file must not look like one in every submission.
        typed, subject = _typed(ctx), self._subject(ctx.params)
        if subject.tests and is_archive(subject.tests.name) and "problem" not in typed:
            typed["problem"] = str(subject.tests)
        elif subject.tests:
            typed["tests"] = subject.tests
        locations = _locations(ctx, subject, typed)
        weights = typed.pop("weight", ())
        if weights and len(weights) != len(locations):
            raise UnusableError(f"give --weight once for each of the {len(locations)} problems")
        chosen, tables = {}, []
        for number, (name, location) in enumerate(locations.items()):
            own = {k: v for k, v in typed.items() if k in SETTING_NAMES}
            own |= {"weight": weights[number:][:1]} if weights else {}
            chosen[name] = problem = ChosenProblem(
                location, own, ctx.params["unconfined"], Console(), str(self.name), _COMMANDS
            )
            assert problem.settings  # A mistake in them is reported before any work.
            table = problem.from_the_file[1]
            tables.append({k: v for k, v in table.items() if k not in {*SETTING_NAMES, *typed}})

        ctx.meta[__name__] = _as_arguments(typed)
        params = ctx.params | _agreed(tables)
        ctx.params = {k: v for k, v in params.items() if k not in {*SETTING_NAMES, "unconfined"}}
        ctx.params |= {"problems": chosen} if "problems" in params else {"problem": chosen[""]}
        return super().invoke(ctx)


def command_to_repeat(solution: Path, saved: Path, needs_a_reference: bool) -> str:
    """The `diff` command that runs a solution on a saved input, under the present options."""
    words = list(click.get_current_context().meta[__name__])
    if not needs_a_reference and "--no-reference" not in words:  # It could give no answer.
        if "--reference" in words:
            place = words.index("--reference")
            del words[place : place + 2]
        words.append("--no-reference")
    paths = [os.path.join(".", p) if str(p).startswith("-") else str(p) for p in (solution, saved)]
    return shlex.join(["candycorn", "diff", *paths, *words])


def _typed(ctx: click.Context) -> Values:
    return {
        name: value
        for name, value in ctx.params.items()
        if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }


def _locations(ctx: click.Context, subject: Subject, typed: Values) -> dict[str, Location]:
    """Each problem's location, by the problem's name. A lone problem has the empty name."""
    unplaced = Location(solution=subject.solution, graded=tuple(subject.graded))
    names = typed.get("problems") or ([typed["problem"]] if "problem" in typed else [])
    if subject.has_many_problems:
        if names:
            raise click.UsageError("--each finds the problems in DIR, so give no -p.")
        return {"": unplaced}
    if names:
        resources = ctx.with_resource(ExitStack())
        found = [named_location(unplaced, name, resources) for name in names]
    else:
        location = found_location(unplaced, typed, subject.named, ctx.params["unconfined"])
        found = [beside_its_inputs(location) if subject.runs_any_input else location]
    for location in found:
        demand_apart_from_submissions(location)
    locations = problems_in(found) if "problems" in ctx.params else {"": found[0]}
    if len(locations) > 1 and (own := next((e for e in OF_ONE_PROBLEM if e in typed), None)):
        raise UnusableError(f"--{own} is for one problem; put it in that one's {SETTINGS_FILE}")
    return locations


def _agreed(tables: list[Values]) -> Values:
    """Merge the command's tables from several problems' settings.

    Raises AmbiguousError on a clash.
    """
    agreed: Values = {}
    for name, value in (entry for table in tables for entry in table.items()):
        if agreed.setdefault(name, value) != value:
            raise AmbiguousError(f"The problems' settings differ in {_flag(name)}; give it here.")
    return agreed


def _as_arguments(typed: Values) -> tuple[str, ...]:
    """The typed options that `diff` needs to give the same verdict, as command-line words."""
    words: list[str] = []
    for name, value in typed.items():
        if name in {*SETTING_NAMES, "problem", "unconfined", "sanitize"} - {*_NOT_FOR_DIFF}:
            for each in value if name in _REPEATED else [value]:
                words += _flag(name), *_as_words(each)
    return tuple(words)


def _as_words(value: object) -> list[str]:
    if isinstance(value, tuple):
        return [shlex.join(value)]
    return [] if value is True else [str(value.path if isinstance(value, NamedProgram) else value)]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
