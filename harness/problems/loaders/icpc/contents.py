"""The programs in a package: its output validators and its example submissions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.archives import file_member
from harness.errors import UnusableError
from harness.execution.compile.entry_point import NothingToRunError, choose_program
from harness.execution.compile.sources import Source
from harness.problems.loaders.icpc.settings import Settings, is_legacy
from harness.problems.solutions import EVERY_VERDICT, FOLDER_RULES, KnownSolution, Rule, matches

_MAX_EXPANSION = 2000
_LEGACY_RULES = FOLDER_RULES | {
    "time_limit_exceeded": Rule(("AC", "WA", "TLE"), ("TLE",)),
    "run_time_error": Rule(required=("RTE",)),
}


def output_validators(root: Path, problem: Settings) -> list[Source]:
    paths = _children(root / "output_validators")
    if is_legacy(problem):
        if "custom" not in problem.words("validation"):
            return []
        if not paths:
            raise UnusableError(
                "problem.yaml says validation: custom, but output_validators/ is empty"
            )
    elif _children(root / "output_validator"):
        paths = [root / "output_validator"]
    sources = []
    for path in paths:
        if (path / "build").is_file() or (path / "run").is_file():
            problem.refuse(f"an output validator with a build or run script ({path.name})")
        try:
            sources.append(_source(path, problem))
        except NothingToRunError as reason:
            raise UnusableError(f"{path.relative_to(root)}: {reason}") from reason
        if "scoring" in problem.words("type") and b"score" in sources[-1].text:
            problem.refuse("scores from an output validator")
    return sources


def examples(root: Path, problem: Settings) -> tuple[list[KnownSolution], list[str]]:
    """The submissions that can be run, and a line about each that cannot."""
    demands = Settings.read(root / "submissions" / "submissions.yaml", root)
    defaults = _LEGACY_RULES if is_legacy(problem) else FOLDER_RULES
    found, passed_over = [], []
    for folder in _children(root / "submissions"):
        for path in _children(folder):
            name = f"{folder.name}/{path.name}"
            try:
                rules = tuple(_rules(name, defaults.get(folder.name, Rule()), demands))
                found.append(KnownSolution(name, _source(path, problem), rules))
            except NothingToRunError as reason:
                passed_over.append(f"submissions/{name} is passed over. {reason}")
    return found, passed_over


def _rules(name: str, default: Rule, demands: Settings) -> Iterator[Rule]:
    """The folder's rule, which submissions.yaml may change, and those that it adds."""
    folder = name.partition("/")[0]
    yield _rule(demands.section(folder), default)
    for pattern in demands.values:
        if any(matches(name, each) for each in _without_braces(pattern)):
            section = demands.section(pattern)
            if pattern != folder:
                yield _rule(section, Rule())
            for key, value in section.values.items():
                if isinstance(value, dict) and key != "authors":
                    yield _rule(section.section(key), Rule(tests=tuple(_without_braces(key))))


def _rule(section: Settings, default: Rule) -> Rule:
    permitted, required = section.words("permitted"), section.words("required")
    if unknown := set(permitted + required) - set(EVERY_VERDICT):
        raise UnusableError(f"{section.name}: {min(unknown)} is none of {', '.join(EVERY_VERDICT)}")
    return Rule(permitted or default.permitted, required or default.required, default.tests)


def _without_braces(pattern: str) -> set[str]:
    done, pending = set(), [pattern]
    for count, each in enumerate(pending):
        if count + len(pattern) > _MAX_EXPANSION:
            raise UnusableError(f"submissions.yaml: {pattern[:40]}... has too many choices")
        if braces := re.search(r"\{([^{}]*)\}", each):
            start, end = each[: braces.start()], each[braces.end() :]
            pending += [start + choice + end for choice in braces[1].split(",")]
        else:
            done.add(each)
    return done


def _source(path: Path, problem: Settings) -> Source:
    files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
    base = path if path.is_dir() else path.parent
    source = choose_program(
        [file_member(each, *each.relative_to(base).parts) for each in sorted(files)]
    )
    constants = problem.section("constants")
    return replace(
        source, files=tuple((name, constants.substitute(data)) for name, data in source.files)
    )


def _children(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*")) if folder.is_dir() else []
