"""One solution's samples, in a folder that may hold other problems too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.languages import language_of
from harness.files import read_text_file
from harness.judging.test_cases import TestCase, TestGroup
from harness.problems.problem import Problem
from harness.problems.test_files import files_by_folder
from harness.problems.test_names import TestFiles, cph_cases, paired

_USUAL = re.compile(
    r"(?:tests?(?:[-_]?cases?)?|samples?|examples?|data|(?:in|out)(?:put)?s?|ans(?:wers?)?)"
)
_LABEL = re.compile(r"([a-z])(?![a-z])")


def read_samples(folder: Path, solution: Path, problem: Problem) -> Problem:
    """With the solution's saved counterexamples, so that a fixed bug stays fixed."""
    stem = solution.stem.lower()
    tests = paired(
        folder, list(_files(folder, stem, is_beside=folder.resolve() == solution.resolve().parent))
    )
    stems = {path.stem.lower() for path in solution.parent.iterdir() if language_of(path.name)}
    others = [test for test in tests if _is_anothers(test.name.lower(), stem, stems | {stem})]
    cases = [_case(test) for test in tests if test not in others]
    for path in sorted(folder.glob(".cph/*.prob")):
        cases += cph_cases(path) if path.name.rpartition("_")[0] == f".{solution.name}" else []
    for saved in {place.resolve() / "counterexamples" for place in (Path(), solution.parent)}:
        own = re.compile(rf"counterexamples/{re.escape(solution.stem[:50])}-[0-9a-f]{{4,}}")
        cases += [
            _case(t) for t in paired(saved.parent, list(saved.glob("*"))) if own.fullmatch(t.name)
        ]
    if others:
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        problem = problem.with_notes(
            f"Passed over {others[0].input.name}{more}, named for another problem."
        )
    if not cases:
        what = f"{folder} holds no samples for {solution.name}, such as 1.in with 1.ans"
        raise UnusableError(what + (f"; {others[0].input.name} is another's" if others else ""))
    return replace(problem, tests=TestGroup("", (TestGroup("samples", tuple(cases)),)))


def _files(folder: Path, stem: str, is_beside: bool) -> Iterator[Path]:
    """The solution's own folder may be anything, so only its usual subfolders are searched."""
    for path in folder.iterdir():
        name = path.name.lower()
        if path.is_file():
            yield path
        elif path.is_dir() and name != "counterexamples" and not name.startswith("."):
            wanted = not is_beside or name == stem or _USUAL.fullmatch(name.rstrip("-_0123456789"))
            yield from (
                file for files in (files_by_folder(path) if wanted else ()) for file in files
            )


def _is_anothers(name: str, stem: str, stems: set[str]) -> bool:
    """Whether a test is named for another source, as B.in1 is beside A.cpp."""
    for part in name.split("/"):
        owners = [s for s in stems if _starts_with(part, s) and not _USUAL.fullmatch(s)]
        if owners:
            owner = max(owners, key=len)
            return not (owner == stem or re.match(rf"{re.escape(owner)}[-_. ]", stem))
        if (label := _LABEL.match(part)) and (own := _LABEL.match(stem)):
            return label[1] != own[1]
    return False


def _starts_with(name: str, stem: str) -> bool:
    goes_on = r"\d" if stem[-1:].isdigit() else "[a-z]"
    return re.match(f"{re.escape(stem)}(?!{goes_on})", name) is not None


def _case(test: TestFiles) -> TestCase:
    answer = read_text_file(test.answer) if test.answer else b""
    return TestCase(
        read_text_file(test.input), answer, name=test.name, has_answer=bool(test.answer)
    )
