"""Pairing inputs with their answers, under the names that the usual tools give them."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import UnusableError
from harness.files import MAX_INPUT_BYTES, input_text, plain_text, read_file
from harness.judging.test_cases import TestCase

_INPUT, _ANSWERS = "(?:in|inp|input)", ("ans", "answer", "out", "output")
_NAMES = (
    re.compile(rf"(.*\.){_INPUT}(\d*)"),  # 1.in, X.INP, A.in1
    re.compile(rf"((?:.*[-_. ])?){_INPUT}([-_ ]?\d+(?:\.txt)?)"),  # in1.txt, sample-input-1
)
_IN_A_FOLDER = re.compile(rf"((?:.*/)?){_INPUT}s?/([^/]+)")


class TestFiles(NamedTuple):
    name: str
    input: Path
    answer: Path | None


def paired(folder: Path, paths: Sequence[Path]) -> list[TestFiles]:
    """The tests among these files of a folder, with 2 before 10."""
    paths = [path for path in paths if not _is_compiled(path)]
    by_name = {path.relative_to(folder).as_posix().lower(): path for path in paths}
    exact, tests = set(paths), []
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if answers := list(_answer_names(name.lower(), by_name)):
            found = next((by_name[each] for each in answers if each in by_name), None)
            # Where a.in and A.in both exist, each has its own answer.
            twin = (
                path.with_suffix(found.suffix) if found and path.suffix.lower() == ".in" else None
            )
            answer = twin if twin in exact and found and twin.parent == found.parent else found
            tests.append(TestFiles(re.sub(r"(?i)\.(?:inp?|txt)$", "", name), path, answer))
    return sorted(tests, key=lambda test: natural_order(test.name))


def natural_order(name: str) -> list[str]:
    return [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def cph_cases(path: Path) -> list[TestCase]:
    """The tests that the editor extension CPH keeps for one source, in .cph/.NAME_HASH.prob."""
    try:
        tests = json.loads(read_file(path, MAX_INPUT_BYTES))["tests"]
        texts = [(test["input"].encode(), test["output"].encode()) for test in tests]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UnusableError(f"{path} is not a CPH problem, which lists tests") from error
    return [
        TestCase(
            input_text(str(path), given),
            plain_text(str(path), answer),
            name=f"cph-{number}",
            has_answer=bool(answer.strip()),
        )
        for number, (given, answer) in enumerate(texts, 1)
        if given.strip()
    ]


def _is_compiled(path: Path) -> bool:
    """A compiler's a.out is not the answer to a.in."""
    if path.name != "a.out" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"\0" in file.read(16)


def _answer_names(name: str, by_name: dict[str, Path]) -> Iterator[str]:
    """Where the answer may be, the likeliest first. Nothing if this is no input."""
    folder, slash, file = name.rpartition("/")
    renamed = [m[1] + word + m[2] for p in _NAMES if (m := p.fullmatch(file)) for word in _ANSWERS]
    yield from (folder + slash + each for each in renamed)
    if inside := _IN_A_FOLDER.fullmatch(name):
        stem = file.rpartition(".")[0] or file
        for word in _ANSWERS:
            for each in *renamed, file, f"{stem}.out", f"{stem}.ans":
                yield from (f"{inside[1]}{word}{plural}/{each}" for plural in ("", "s"))
    is_polygons = file.isdigit() and f"{folder}{slash}01.a" in by_name  # 01 and 01.a
    if is_polygons or f"{name}.a" in by_name:
        yield f"{name}.a"
