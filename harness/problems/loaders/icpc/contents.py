"""The programs in a package: its validators and its example submissions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.archives import folder_members
from harness.errors import UnusableError
from harness.execution.compile.entry_point import NothingToRunError
from harness.execution.compile.sources import Source, scripted_source
from harness.problems.loaders.icpc.settings import Settings, is_legacy
from harness.problems.solutions import FOLDER_RULES, KnownSolution, Rule, matches, program_at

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
            raise UnusableError("problem.yaml says validation: custom, but there is no validator")
    elif _children(root / "output_validator"):
        paths = [root / "output_validator"]
    try:
        sources = [_source(path, problem) for path in paths]
    except NothingToRunError as reason:
        raise UnusableError(f"the output validator cannot be run. {reason}") from reason
    if "scoring" in problem.words("type") and any(each.mentions(b"score") for each in sources):
        problem.refuse("scores from an output validator")
    return sources


def input_validators(root: Path, problem: Settings) -> tuple[list[Source], list[str]]:
    """Those that can be run, and a line about each that cannot."""
    found, passed_over = [], []
    for path in _children(root / "input_validators") + _children(root / "input_format_validators"):
        try:
            found.append(_source(path, problem))
        except NothingToRunError as reason:
            passed_over.append(f"Passed over {path.relative_to(root)}. {reason}")
    return found, passed_over


def solutions(root: Path, problem: Settings) -> tuple[tuple[KnownSolution, ...], list[str]]:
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
                passed_over.append(f"Passed over submissions/{name}. {reason}")
    return tuple(found), passed_over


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
    if unknown := set(permitted + required) - set(Rule.permitted):
        raise UnusableError(f"{section.name}: {min(unknown)} is none of AC, WA, TLE and RTE")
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
    if (path / "build").is_file() or (path / "run").is_file():
        source = scripted_source({m.name: m.read() for m in folder_members(path) if m.read})
    else:
        source = program_at(path)
    constants = problem.section("constants")
    return replace(source, files=tuple((n, constants.substitute(data)) for n, data in source.files))


def _children(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*")) if folder.is_dir() else []
