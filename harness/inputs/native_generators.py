"""Supplying the draws of a C or C++ generator. Only the build's copy of its source is changed."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path

from harness.execution.compile.flags import headers_used
from harness.judging.tools import Tool
from harness.shrinking.state import Recipe

DRAWS_FILE = ".draws"

_NATIVE = Path(__file__).with_name("native")
_HEADER = "candycorn_draws.h"
_ENGINE = re.compile(rb"\b(?:mt19937(?:_64)?|default_random_engine|minstd_rand0?)\s+(\w+)")
_NESTED = rb"(?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*"
_OPERAND = rb"(?:[\w']+|(?=\())(?:\(%s\)|\[[^\[\]\n]*\]|\.\w+)*(?!\s*[\w(\[<:.]|->)" % _NESTED
_BETWEEN = b" if (from <= to) return candycorn_between(from, to);"
_TESTLIB_DRAWS = {
    rb"int next\(int n\)\s*\{": b" if (n > 0) return candycorn_draw(n - 1, 1);",
    rb"long long next\(long long n\)\s*\{": b" if (n > 0) return candycorn_draw(n - 1, 1);",
    rb"double next\(\)\s*\{": b" return candycorn_fraction();",
    rb"int next\(int from, int to\)\s*\{": _BETWEEN,
    rb"long next\(long from, long to\)\s*\{": _BETWEEN,
    rb"long long next\(long long from, long long to\)\s*\{": _BETWEEN,
    rb"void shuffle\(\w+ (\w+), \w+ (\w+)\)\s*\{": rb" return candycorn_shuffle(\1, \2);",
}


def instrumented(tool: Tool, *defines: str) -> Tool:
    source, options = tool.source, tool.options
    files = dict(source.files)
    for path, data in headers_used(source, options.flags).items():
        if path.name == "testlib.h":
            files.setdefault(posixpath.join(posixpath.dirname(source.entry), path.name), data)
    engines = {name for data in files.values() for name in _ENGINE.findall(data)}
    for name, data in files.items():
        files[name] = _testlib(data) if name.endswith("testlib.h") else _with_moduli(data, engines)
    files[_HEADER] = (_NATIVE / _HEADER).read_bytes()
    files["candycorn_draws" + Path(source.entry).suffix] = (
        _NATIVE / "candycorn_draws.c"
    ).read_bytes()
    # Optimising would copy a call in a loop, and so split its track.
    flags = (
        "-I",
        posixpath.dirname(source.entry) or ".",
        *options.flags,
        *defines,
        "-Og",
        "-include",
        _HEADER,
    )
    return replace(
        tool,
        source=replace(source, files=tuple(files.items())),
        options=replace(options, flags=flags),
    )


def recipe_text(recipe: Recipe, record: bool) -> bytes:
    numbers = [recipe.seed % 2**64, recipe.max_draw, recipe.narrowed, int(record)]
    for place, track in recipe.draws.items():
        numbers += [int(place), len(track), *track]
    return " ".join(map(str, numbers)).encode()


def recorded(data: bytes, *, reduced: bool) -> list[tuple[str, int]]:
    """Parse a generator's log into (place, draw) pairs. `reduced` applies the moduli that it
    logged.
    """
    words, draws = data.decode().split(), list[tuple[str, int]]()
    for place, value in zip(words[::2], map(int, words[1::2]), strict=False):
        if place != "%":
            draws.append((place, value))
        elif reduced:
            draws[-1] = draws[-1][0], draws[-1][1] % value
    return draws


def _with_moduli(data: bytes, engines: set[bytes]) -> bytes:
    """Rewrite `rand() % n` as `rand() % candycorn_modulus(n)`, which logs n and has the
    same value.
    """
    names = b"|".join([rb"\w*(?:rand|rnd|rng)\w*", *engines])
    pattern = rb"(\b(?:%s)\s*\(\s*\)\s*%%\s*)(?!\((?:int|ll|long|unsigned)\b)((?>%s))" % (
        names,
        _OPERAND,
    )
    return re.sub(pattern, rb"\1candycorn_modulus(\2)", data)


def _testlib(data: bytes) -> bytes:
    for opening, statement in _TESTLIB_DRAWS.items():
        data = re.sub(opening, rb"\g<0>" + statement, data, count=1)
    return data
