"""Pairing inputs with their answers, under the names that the usual tools give them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import UnusableError
from harness.files import read_text_file

UNANSWERED = ".unanswered"
"""The file extension of an input for which the reference was too slow."""
NAMES_THAT_WORK = (
    "Tests have names such as 1.in with 1.ans or 1.out; in1.txt, in.1.txt or input_a.txt with "
    "out1.txt, out.1.txt or output_a.txt; 1/input.txt with 1/output.txt; in/1 with out/1; 01 with "
    "01.a. They may lie in a folder such as sample/ or tests/."
)

_INPUT, _ANSWERS = "(?:in|inp|input)", ("ans", "answer", "out", "output", "expected")
_NAMES = (
    re.compile(rf"(.*\.){_INPUT}(\d*)"),  # 1.in, X.INP, A.in1
    re.compile(rf"((?:.*[-_. ])?){_INPUT}([-_. ]?\d+(?:\.txt)?)"),  # in1.txt, sample-input-1
)
# A file such as input_format.txt fits these too, so they are inputs only beside their answers.
_LOOSE_NAME = re.compile(rf"((?:.*?[-_. ])??){_INPUT}((?:[-_. ].*)?\.txt|[-_. ].*\d)")
_IN_A_FOLDER = re.compile(rf"((?:.*/)?){_INPUT}s?/([^/]+)")


class TestFiles(NamedTuple):
    name: str
    input: Path
    answer: Path | None
    other_answers: tuple[Path, ...] = ()
    """Further files whose names make them this input's answer, as 1.out is beside 1.ans."""

    def read_answer(self) -> bytes:
        """The answer's text. Raises UnusableError if two answer files differ."""
        assert self.answer
        answer = read_text_file(self.answer)
        for other in self.other_answers:
            if read_text_file(other).split() != answer.split():
                raise UnusableError(
                    f"{self.input} has two answers that differ: {self.answer} and {other}. "
                    "Remove the one that is wrong."
                )
        return answer


def paired(folder: Path, paths: Sequence[Path]) -> list[TestFiles]:
    """Pair the inputs among these files with their answers, in natural order: 2 before 10."""
    paths = [path for path in paths if not _is_compiled(path)]
    names = {path: path.relative_to(folder).as_posix() for path in paths}
    by_name = {name.lower(): path for path, name in names.items()}
    exact, tests = set(paths), []
    for path, name in names.items():
        if path.suffix == UNANSWERED:
            tests.append(TestFiles(name.removesuffix(UNANSWERED), path, None))
        elif answers := list(_answer_names(name.lower(), by_name)):
            named = (_own(by_name[each], path, exact) for each in answers if each in by_name)
            found = tuple(dict.fromkeys(named))
            stem = re.sub(r"(?i)\.(?:inp?|txt)$", "", name)
            tests.append(TestFiles(stem, path, found[0] if found else None, found[1:]))
    return sorted(tests, key=lambda test: natural_order(test.name))


def _own(answer: Path, given: Path, paths: set[Path]) -> Path:
    """The answer file whose name has the input's own capitals, where both a.in and A.in exist."""
    twin = given.with_suffix(answer.suffix)
    is_own = given.suffix.lower() == ".in" and twin in paths and twin.parent == answer.parent
    return twin if is_own else answer


def natural_order(name: str) -> list[str]:
    return [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _is_compiled(path: Path) -> bool:
    """True for a binary a.out, which is a compiler's output and not the answer to a.in."""
    if path.name != "a.out" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"\0" in file.read(16)


def _answer_names(name: str, by_name: dict[str, Path]) -> Iterator[str]:
    """The names that this input's answer may have, the likeliest first. None for other files."""
    folder, slash, file = name.rpartition("/")
    renamed = [m[1] + word + m[2] for p in _NAMES if (m := p.fullmatch(file)) for word in _ANSWERS]
    yield from (folder + slash + each for each in renamed)
    # A bare output.txt beside the solution is what it printed last, and no answer.
    is_scratch = not folder and re.fullmatch(rf"{_INPUT}\.txt", file)
    if (loose := _LOOSE_NAME.fullmatch(file)) and not is_scratch:
        beside = (f"{folder}{slash}{loose[1]}{word}{loose[2]}" for word in _ANSWERS)
        yield from (each for each in beside if each in by_name)
    if inside := _IN_A_FOLDER.fullmatch(name):
        stem = file.rpartition(".")[0] or file
        for word in _ANSWERS:
            for each in *renamed, file, f"{stem}.out", f"{stem}.ans":
                yield from (f"{inside[1]}{word}{plural}/{each}" for plural in ("", "s"))
    is_polygons = file.isdigit() and f"{folder}{slash}01.a" in by_name  # 01 and 01.a
    if is_polygons or f"{name}.a" in by_name:
        yield f"{name}.a"
