"""From the options that name a problem to a `Problem`. Only here is a loader picked."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from generators.maze import Size
from harness.archives import demand_inside, unpack
from harness.errors import UnusableError
from harness.execution.compile.sources import own_source
from harness.execution.run.launching import temporary_folder
from harness.execution.run.programs import BuildOptions
from harness.files import MIB
from harness.inputs.parts import Reference
from harness.inputs.programs import NoReference, ProgramReference
from harness.judging.checkers import Style
from harness.judging.comparison import Comparison
from harness.judging.dialogues import DialogueRunner
from harness.judging.probes import UnprobedChecker
from harness.judging.runners import BatchRunner, Runner
from harness.judging.tools import Tool
from harness.problems.loaders.folder import NAMES, load_folder, with_tools
from harness.problems.loaders.needs import Needs, Part
from harness.problems.loaders.shrinkers import with_shrinkers
from harness.problems.problem import Problem, Statement
from harness.problems.samples import read_samples
from harness.problems.test_files import DEFAULT_SEED, read_tests, test_files

_SUPPLIED_BY = {
    "tests": "give --tests, or --generator and --reference to make them",
    "reference": "give --reference or --no-reference",
    "generator": "give --generator or --spec",
    "validator": "give --validator or --spec",
    "solutions": "give -p a folder that has programs in submissions/VERDICT/",
}


@dataclass(frozen=True)
class ProblemOptions:
    """Each field is the option of that name."""

    problem: Path | None = None
    tests: Path | None = None
    generator: str | None = None
    reference: Path | None = None
    no_reference: bool = False
    validator: Path | None = None
    spec: Path | None = None
    checker: Path | None = None
    checker_style: Style | None = None
    interactor: Path | None = None
    tolerance: float | None = None
    case_sensitive: bool = False
    strict_whitespace: bool = False
    input_file: str | None = None
    output_file: str | None = None
    time_limit: float | None = None
    memory_limit: int | None = None
    size: Size | None = None
    family: str | None = None
    count: int | None = None

    @property
    def comparison(self) -> Comparison | None:
        comparison = Comparison(self.case_sensitive, self.strict_whitespace, *[self.tolerance] * 2)
        return None if comparison == Comparison() else comparison

    @property
    def is_maze(self) -> bool:
        parts = self.problem, self.reference, self.validator, self.checker, self.comparison
        return not any(
            [
                *parts,
                self.spec,
                self.interactor,
                self.no_reference,
                self.input_file,
                self.output_file,
            ]
        )

    @property
    def generator_command(self) -> list[str]:
        if not self.generator or os.path.exists(self.generator):
            return [self.generator or ""]
        try:
            program, *arguments = shlex.split(self.generator)
        except ValueError as error:
            raise UnusableError(f"--generator {self.generator}: {error}") from error
        return [os.path.expanduser(program), *arguments]


def load_problem(options: ProblemOptions, needs: Needs) -> Problem:
    """Raises UnusableError if a required part is missing, and names the option that supplies it."""
    _refuse_conflicts(options)
    given = [part for part in get_args(Part) if getattr(options, part, None)]
    given += ["checker"] * bool(options.comparison) + ["reference"] * options.no_reference
    needs = replace(needs, given=tuple(given))
    with _unpacked(options.problem) as root:
        if spec := options.spec or _spec_in(root, needs):  # A validator beside it is its filter.
            needs = replace(needs, optional=(*needs.optional, "validator"))
        problem, tests_folder = _loaded(root, options, needs)
        problem = _overridden(problem, options, needs.build_options)
        if options.comparison and root and is_package(root):
            problem = problem.with_notes("Your options replace the package's own check of outputs.")
        if spec:
            from harness.problems.loaders.spec import with_spec

            problem = with_spec(problem, spec, was_found=not options.spec)
        if needs.samples and needs.solution and not (problem.tests or options.tests):
            problem = read_samples(root or needs.samples, needs.solution, problem)
        elif tests_folder and "tests" in needs.required:
            problem = read_tests(tests_folder, problem)
    if "tests" in needs and not problem.tests and problem.generator and problem.reference:
        problem = problem.with_notes("There are no tests, so a suite is generated.")
        problem = problem.with_generated_tests(DEFAULT_SEED)
    if not problem.statement:
        title = re.sub(r"[\W_]+", " ", root.resolve().name if root else "").strip() or "Problem"
        problem = replace(problem, statement=Statement(title, f"\\problemname{{{title}}}\n"))
    for part in needs.required:
        if not getattr(problem, part):
            advice = _SUPPLIED_BY.get(part, f"give --{part}")
            named = f", or name a file {' or '.join(NAMES[part])}" if root and part in NAMES else ""
            raise UnusableError(f"the problem has no {part}: {advice}{named}")
    if options.no_reference and problem.tests and not needs.samples:
        raise UnusableError("--no-reference is for stress, diff and shrink: tests need answers")
    return with_shrinkers(problem, needs)


def _spec_in(root: Path | None, needs: Needs) -> Path | None:
    is_wanted = {"validator", "generator", "solutions"} & {*needs.required, *needs.optional}
    paths = root.iterdir() if root and is_wanted else ()
    spec = next((path for path in paths if path.name.lower() == "input.spec"), None)
    if root and spec and is_package(root):
        demand_inside(spec, root)
    return spec


def named_problems(paths: Sequence[Path], options: ProblemOptions) -> dict[str, Path | None]:
    """One folder holds several problems only if each of its subfolders is a package."""
    found: list[Path] = []
    for path in paths:
        is_plain = path.is_dir() and not is_package(path)
        inside = sorted(filter(Path.is_dir, path.glob("[!._]*"))) if is_plain else []
        found += inside if inside and all(map(is_package, inside)) else [path]
    if len(found) < 2:
        return {"": next(iter(found), None)}
    names = [re.sub(r"(?i)\.(zip|tgz|tar\.\w+)$", "", path.resolve().name) for path in found]
    if len({name.casefold() for name in names}) < len(names):
        raise UnusableError("two of the problems have one name; rename a folder")
    if own := next((part for part in (*NAMES, "tests", "spec") if getattr(options, part)), None):
        raise UnusableError(f"--{own} is for one problem; `export` each as a package with its own")
    return dict(zip(names, found, strict=True))


def is_icpc(folder: Path) -> bool:
    return (folder / "problem.yaml").is_file() or (folder / "data" / "secret").is_dir()


def is_package(folder: Path) -> bool:
    return is_icpc(folder) or (folder / "problem.xml").is_file()


def _refuse_conflicts(options: ProblemOptions) -> None:
    if options.checker and options.comparison:
        raise UnusableError(
            "--checker takes the place of --tolerance, --case-sensitive and --strict-whitespace"
        )
    if options.reference and options.no_reference:
        raise UnusableError("--reference and --no-reference contradict each other")
    if options.interactor and (options.comparison or options.input_file or options.output_file):
        raise UnusableError("--interactor takes the place of files and of the built-in comparison")
    for name in filter(None, [options.input_file, options.output_file]):
        if "/" in name or not name.strip("."):
            raise UnusableError(f"{name} must be a file's name alone, such as input.txt")
    makes_mazes = options.is_maze and not options.generator
    if (options.size or options.family or options.count) and not makes_mazes:
        raise UnusableError("--size, --family and --count are for the built-in maze generator")


def _loaded(
    root: Path | None, options: ProblemOptions, needs: Needs
) -> tuple[Problem, Path | None]:
    """The problem before the options override its parts, and the folder of its plain tests."""
    if options.is_maze:
        from harness.problems.maze.generator import MazeGenerator
        from harness.problems.maze.loader import load_maze

        generator = MazeGenerator(options.size, options.family or "mixed", options.count or 1)
        return load_maze(needs, generator), options.tests
    if not root:
        return Problem(), options.tests
    if is_package(root) and not is_icpc(root):
        from harness.problems.loaders.polygon import load_polygon

        return load_polygon(root, needs), options.tests
    if is_package(root):
        from harness.problems.loaders.icpc.reading import load_package

        return load_package(root, needs, options.time_limit), options.tests
    if "tests" in needs and not (
        needs.samples or test_files(root) or any(root.glob(".cph/*.prob"))
    ):
        return load_folder(root, needs.to_generate_tests()), None
    return load_folder(root, needs), options.tests or root


def _overridden(problem: Problem, options: ProblemOptions, build_options: BuildOptions) -> Problem:
    tools: dict[Part, Tool] = {}
    generator, *arguments = options.generator_command
    for part in NAMES:
        if name := generator if part == "generator" else getattr(options, part):
            path = Path(name)
            source, own_options = own_source(path), build_options
            if source.is_script and build_options.confined:
                own_options = replace(build_options, confined=False)
                problem = problem.with_notes(f"{path} is a script, and so runs unconfined.")
            tools[part] = Tool(part, source, own_options)
    problem = replace(problem, runner=_runner(problem.runner, options, tools.get("checker")))
    problem = with_tools(problem, tools, tuple(arguments))
    problem = replace(
        problem, reference=NoReference() if options.no_reference else _reference(problem)
    )
    limits = replace(
        problem.limits,
        cpu_seconds=options.time_limit or problem.limits.cpu_seconds,
        memory_bytes=(options.memory_limit or 0) * MIB or problem.limits.memory_bytes,
    )
    return replace(problem, limits=limits)


def _reference(problem: Problem) -> Reference | None:
    """An interactive problem uses one only to give a checker its answers."""
    runner, reference = problem.runner, problem.reference
    if not isinstance(runner, DialogueRunner):
        return reference
    if runner.checker and isinstance(reference, ProgramReference):
        return replace(reference, dialogue=runner)
    return NoReference()


def _runner(runner: Runner, options: ProblemOptions, tool: Tool | None) -> Runner:
    assert isinstance(runner, BatchRunner | DialogueRunner)
    checker = UnprobedChecker(tool) if tool else options.comparison or runner.checker
    if options.checker_style:
        if not isinstance(checker, UnprobedChecker):
            raise UnusableError("--checker-style has no meaning without --checker")
        checker = UnprobedChecker(checker.tool, options.checker_style)
    if isinstance(runner, BatchRunner):
        files = options.input_file or runner.input_file, options.output_file or runner.output_file
        return BatchRunner(checker or runner.checker, *files)
    if (
        options.comparison
        or options.input_file
        or options.output_file
        or (tool and runner.is_trusted)
    ):
        raise UnusableError("the problem is interactive or multi-pass, and judges for itself")
    return replace(runner, checker=checker)


@contextmanager
def _unpacked(path: Path | None) -> Iterator[Path | None]:
    """The problem's own folder. An archive may or may not wrap it in one more."""
    if not path or path.is_dir():
        yield path
        return
    if not path.exists():
        raise UnusableError(f"{path}: no such file or folder")
    with temporary_folder() as temporary:
        unpack(path, folder := temporary / path.stem)
        inside = list(folder.glob("[!.]*"))
        try:
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
        except UnusableError as error:
            raise UnusableError(str(error).replace(str(folder), str(path))) from error
