"""How many slips of the pen the suite catches."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from generators.families import FAMILIES
from generators.rng import Rng
from harness.execution.compile.compiling import CompileError
from harness.execution.run.programs import BuildOptions
from harness.judging.judge import Judge
from harness.problems.loaders.needs import Needs
from harness.problems.maze.loader import load_maze
from harness.problems.maze.suite import built_in_suite, screened
from tests.support.command import candycorn, write
from tests.support.mazes import SOLUTIONS
from tests.support.programs import source

_KINDS = [("<", "<=", ">", ">="), ("==", "!="), ("+", "-"), ("++", "--"), ("&&", "||"), ("*", "%")]
_TOKEN = re.compile(r'#include.*|//.*|/\*.*?\*/|".*?"|\'.\'|\+\+|--|&&|\|\||[<>=!]=|\w+|\S')


def mutants(text):
    """Each operator swapped for each of its kind, and each small constant moved by one."""
    for token in _TOKEN.finditer(text):
        others = [each for kind in _KINDS if token[0] in kind for each in kind if each != token[0]]
        if token[0].isdigit():
            others = [f"({int(token[0]) + step})" for step in (-1, 1)]
        for other in others:
            place = f"line {text.count(chr(10), 0, token.start()) + 1}: {token[0]} to {other}"
            yield place, f"{text[: token.start()]} {other} {text[token.end() :]}"


def is_broken(text, cases):
    problem = load_maze(Needs(()))
    limits = replace(problem.limits, cpu_seconds=0.2)
    build = BuildOptions(legacy=False)
    judge = Judge.of(source("sol.c", text), build, problem.runner, limits)
    return any(judge.once(case).failed for case in cases)


@pytest.mark.long
def test_the_suite_breaks_every_mutant_that_a_long_stress_breaks():
    suite = list(built_in_suite().cases())
    noise = FAMILIES["noise"].mazes(Rng(1))
    random = [screened(list(islice(noise, case.count))) for case in suite]
    counts, missed = Counter(), []
    for place, text in mutants(SOLUTIONS["flat_grid"].read_text()):
        try:
            counts["broken by as many random mazes"] += is_broken(text, random)
        except CompileError:
            continue
        if is_broken(text, suite):
            counts["broken by the suite"] += 1
        elif candycorn("stress", write("sol.c", text), "--seed", 1, "--seconds", 20).status:
            missed.append(place)
        else:
            counts["broken by neither the suite nor stress"] += 1
    print(f"The suite has {sum(case.count for case in suite)} mazes. Mutants: {dict(counts)}")
    assert counts["broken by the suite"] > 60
    assert missed == []
