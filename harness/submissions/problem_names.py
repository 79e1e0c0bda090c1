"""Finding a problem's name in the name of a student's file or folder."""

from collections.abc import Collection, Iterable
from itertools import combinations
from pathlib import PurePosixPath

from harness.execution.compile.file_names import name_key, words_of

_MAX_WORDS = 20


def problem_named(problems: Iterable[str], path: str) -> str | None:
    """The problem whose name is in a file's name, or else is the whole name of its folder.

    `hw_sum_v2.py` and `sum/main.py` are both for the problem `sum`. `Sum Lee/main.py` is not.
    """
    by_key = {name_key(name): name for name in problems}
    file = PurePosixPath(path)
    words = words_of(file.stem)[:_MAX_WORDS]
    runs = {"".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2)}
    found = runs & by_key.keys()
    longest = [key for key in found if not any(key in other for other in found - {key})]
    if len(longest) == 1:
        return by_key[longest[0]]
    folders = (name_key(folder.removesuffix(".zip")) for folder in reversed(file.parent.parts))
    return next((by_key[key] for key in folders if key in by_key), None)


def are_named_for_different_problems(problems: Collection[str], paths: Iterable[str]) -> bool:
    """True if each path is named for a problem, and no two for the same one."""
    named = [problem_named(problems, path) for path in paths]
    return None not in named and len(set(named)) == len(named)
