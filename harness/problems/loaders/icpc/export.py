"""A problem as the files of an ICPC package."""

import codecs
import re
import shlex
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from harness.errors import UnusableError
from harness.execution.compile.compiler import CompileError
from harness.execution.compile.files import is_source
from harness.execution.compile.sources import Source
from harness.files import MIB
from harness.judging import differences
from harness.judging.checkers import ProgramChecker
from harness.judging.comparison import Comparison
from harness.judging.differences import Matching
from harness.judging.probes import EitherOrder
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestGroup
from harness.judging.tools import Tool
from harness.judging.verdicts import Checker
from harness.problems.loaders.icpc.exported_tests import ExportedTests
from harness.problems.loaders.icpc.loader import OutputValidators
from harness.problems.loaders.package_files import valid_name
from harness.problems.problem import Problem
from harness.problems.solutions import FOLDER_RULES, KnownSolution

Files = Iterator[tuple[str, bytes | Path]]
_PYTHON_3 = b"#!/usr/bin/env python3\n"
_COMPARES = """

if __name__ == "__main__":
    import sys

    with open(sys.argv[2], "rb") as answer:
        sys.exit(43 if %s.first_difference(answer.read(), sys.stdin.buffer.read()) else 42)
"""
_COMPILERS = {"c": "cc -std=gnu17", "cpp": "c++ -std=gnu++20"}


class _Dumper(yaml.SafeDumper):
    """A YAML writer that quotes each string which YAML 1.2 reads as a number, such as 1e-06."""


_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?$|0o[0-7]+$"),
    list("-+.0123456789"),
)


def package_files(problem: Problem, *, legacy: bool, is_scored: bool) -> Files:
    statement, tests = problem.statement, problem.tests.root
    assert statement and tests
    checker = (
        problem.judging.runner.checker if isinstance(problem.judging.runner, BatchRunner) else None
    )
    if not checker:
        raise UnusableError("an interactive or multi-pass problem cannot be exported")
    if isinstance(checker, OutputValidators):
        raise UnusableError("the problem is a package already; copy it instead")
    if tests.scoring and not problem.inputs.has_subtasks_in_spec:
        raise UnusableError("a package with points cannot be exported")
    assert isinstance(problem.judging.runner, BatchRunner)
    is_lenient = (
        problem.judging.build_options.ignores_prompts or problem.judging.runner.ignores_exit_status
    )
    if (
        is_lenient
        or problem.judging.runner.data_files
        or problem.judging.submission_rules.allows_packages
    ):
        raise UnusableError(
            "a package cannot state --ignore-prompts, --ignore-exit-status, --file or "
            "--site-packages"
        )
    if problem.judging.submission_rules.included or problem.judging.build_options.drivers:
        raise UnusableError("a problem whose files are built with each solution cannot be exported")
    if problem.judging.uses_files:
        raise UnusableError("an ICPC package cannot ask for --input-file or --output-file")
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"candycorn {statement.title} {tests.digest()}")
    about: dict[str, Any] = {"name": statement.title, "uuid": str(identity)}
    about["source"] = statement.origin
    seconds, memory = (
        float(problem.judging.limits.cpu_seconds),
        problem.judging.limits.memory_bytes // MIB,
    )
    flags = _default_validator_flags(checker, tests) if isinstance(checker, Comparison) else None
    is_custom = flags is None and isinstance(checker, Comparison | ProgramChecker | EitherOrder)
    data = ExportedTests(tests, is_scored, legacy)
    if legacy:  # Its judges multiply the slowest accepted time, unless they read DOMjudge's file.
        about["type"] = "scoring" if is_scored else None
        about["limits"] = {"time_multiplier": 2, "memory": memory}
        about["validator_flags"] = " ".join(flags or ())
        about["validation"] = "custom" if is_custom else None
        yield ".timelimit", b"%g\n" % seconds
    else:
        kind = "scoring" if is_scored else "pass-fail"
        about = {"problem_format_version": "2025-09", "type": kind, **about}
        about["limits"] = {"time_limit": seconds, "memory": memory}
    for name, settings in data.settings(flags or []):
        yield f"data/{name}", _yaml(settings)
    yield "problem.yaml", _yaml({key: value for key, value in about.items() if value})
    yield (
        f"{'problem_statement' if legacy else 'statement'}/problem.en.tex",
        statement.latex.encode(),
    )

    written: dict[str, str] = {}
    for name, case in data.cases().items():
        first = written.setdefault(case.name, name)
        if first != name and problem.inputs.has_subtasks_in_spec:
            # Subtasks share most of their tests.
            yield from (
                (f"data/{name}{end}", Path(f"data/{first}{end}")) for end in (".in", ".ans")
            )
            continue
        text = (
            problem.inputs.valid_text(case.name, case.input)
            if problem.inputs.validator
            else case.input
        )
        yield from [(f"data/{name}.in", text), (f"data/{name}.ans", case.answer)]
    for number, source in enumerate(
        problem.inputs.validator.sources if problem.inputs.validator else ()
    ):
        style = (
            "icpc"
            if Tool("validator", source, problem.judging.build_options).run(text).status == 42
            else "validator"
        )
        yield from _tool_files(f"input_validators/validator{number or ''}", source, style)
    if is_custom:
        folder = "output_validators/checker" if legacy else "output_validator"
        yield from _checker_files(folder, checker)
    if statement.answer_validator and not legacy:  # BAPCtools asks for it.
        yield from _files("answer_validators", statement.answer_validator)
    solutions = dict(_in_icpc_folders(problem.jury.solutions))
    if problem.jury.reference and not any(each.is_accepted for each in problem.jury.solutions):
        solutions |= {
            f"accepted/{source.entry}": source for source in problem.jury.reference.sources
        }
    for name, source in solutions.items():
        if legacy and is_scored and _earns_some_points(problem, name, source):
            name = f"partially_accepted/{name.partition('/')[2]}"
        folder = name.partition("/")[0] if len(source.files) == 1 else name.rsplit(".", 1)[0]
        yield from _files(f"submissions/{folder}", source)


def _earns_some_points(problem: Problem, name: str, source: Source) -> bool:
    """True for a wrong solution that passes a whole group, which legacy calls partially
    accepted.
    """
    assert problem.tests.root
    if name.startswith("accepted/"):
        return False
    with suppress(CompileError):
        judge = problem.judging.judge(source)
        groups = (
            [case for case in each.cases() if case.has_answer] for each in problem.tests.root.groups
        )
        return any(cases and not any(judge.decide(c).failed for c in cases) for cases in groups)
    return False


def has_validator_flags(problem: Problem) -> bool:
    """True if an exported package has to pass flags, such as a tolerance, to its validator."""
    assert isinstance(problem.judging.runner, BatchRunner) and problem.tests.root
    checker = problem.judging.runner.checker
    return isinstance(checker, Comparison) and bool(
        _default_validator_flags(checker, problem.tests.root)
    )


def _default_validator_flags(comparison: Comparison, tests: TestGroup) -> list[str] | None:
    """The flags with which the format's default validator compares alike. None if it cannot."""
    modes = {comparison.mode_for(case.answer) for case in tests.cases()}
    if modes not in ({"tokens"}, {"exact"}):
        return None
    flags = [] if comparison.ignore_case else ["case_sensitive"]
    if modes == {"exact"}:
        flags.append("space_change_sensitive")
    for kind in "absolute_tolerance", "relative_tolerance":
        if (error := getattr(comparison, kind)) is not None:
            flags += [f"float_{kind}", repr(error)]
    return flags


def _checker_files(folder: str, checker: Checker) -> Files:
    if isinstance(checker, Comparison):
        module = Path(differences.__file__).read_text()
        matching = Matching(**vars(checker))
        yield f"{folder}/compare.py", _PYTHON_3 + f"{module}{_COMPARES % repr(matching)}".encode()
    elif isinstance(checker, ProgramChecker):
        style = checker.style
        call = style if style == "icpc" else ",".join([style, *checker.file_order])
        yield from _tool_files(folder, checker.tool.source, call)
    elif isinstance(checker, EitherOrder):
        yield from _tool_files(folder, checker.tool.source, "either")


def _in_icpc_folders(solutions: Iterable[KnownSolution]) -> Iterator[tuple[str, Source]]:
    """Each solution with its path under submissions/. One that may or may not pass is left out."""
    for each in solutions:
        own, _, name = each.name.partition("/")
        folders = [key for key, rule in FOLDER_RULES.items() if key == own or rule in each.rules]
        if folders or all("AC" not in rule.required for rule in each.rules):
            yield f"{[*folders, 'rejected'][0]}/{name}", each.source


def _tool_files(folder: str, source: Source, style: str) -> Files:
    """The files of a validator or checker, behind adapter.py unless it already follows ICPC."""
    yield from _files(folder, source)
    compiler, is_python = _COMPILERS.get(source.language.name), source.language.dialect == "python"
    sources = [name for name, _ in source.files if is_source(name)]
    if style == "icpc" and (compiler or len(sources) <= 1):
        return
    if compiler:
        units = shlex.join(f"./{_file_name(source, name)}" for name in source.units())
        yield f"{folder}/build", f"#!/bin/sh\n{compiler} -O2 {units} -o program -lm\n".encode()
    elif not is_python:
        raise UnusableError(f"to be exported, {source.entry} must be C, C++, Python or ICPC style")
    command = (
        f'python3 "$here"/{shlex.quote(_file_name(source, source.entry))}'
        if is_python
        else '"$here/program"'
    )
    run = f'here=$(dirname "$0")\nexec python3 "$here/adapter.py" {style} {command} -- "$@"'
    yield f"{folder}/run", f"#!/bin/sh\n{run}\n".encode()
    yield f"{folder}/adapter.py", Path(__file__).with_name("adapter.py").read_bytes()


def _files(folder: str, source: Source) -> Files:
    """A program's files in a package. Python gets a `#!` line, or legacy takes it for Python 2."""
    for name, data in source.files:
        text = data.removeprefix(codecs.BOM_UTF8)
        is_python = source.language.name == "python" and (name == source.entry or is_source(name))
        if is_python and not text.startswith(b"#!"):
            text = _PYTHON_3 + text
        yield f"{valid_name(folder)}/{_file_name(source, name)}", text


def _file_name(source: Source, name: str) -> str:
    """A file's name in a package. The entry point is renamed if the format would ignore
    its name.
    """
    return valid_name(name) if name == source.entry else name


def _yaml(values: dict[str, Any]) -> bytes:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False).encode()
