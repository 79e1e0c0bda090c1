"""How many slips of the pen the suite catches."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pytest

from generators.dice import Dice
from generators.families import FAMILIES
from harness.execution.compiling import CompileError
from harness.execution.programs import BuildOptions
from harness.judging.judge import Judge
from harness.problems.maze.problem import MazeProblem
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


@pytest.mark.long
def test_the_suite_breaks_every_mutant_that_a_long_stress_breaks():
    name = "flat_grid"
    suite = [test.case for test in built_in_suite().tests()]
    noise = FAMILIES["noise"].mazes(Dice(1))
    random = [screened(list(islice(noise, case.count))) for case in suite]
    problem, file = MazeProblem(), SOLUTIONS[name].name
    limits = replace(problem.limits, cpu_seconds=0.2)

    def examined(mutant):
        try:
            judge = Judge.of(
                source(file, mutant[1]), BuildOptions(legacy=False), problem.check, limits
            )
        except CompileError:
            return None
        return mutant, *(any(judge.once(case).failed for case in each) for each in (suite, random))

    with ThreadPoolExecutor(2) as pool:
        results = list(filter(None, pool.map(examined, mutants(SOLUTIONS[name].read_text()))))
    survivors = [mutant for mutant, by_suite, _ in results if not by_suite]
    print(
        f"\n{file}: {len(results)} mutants build; the suite's {sum(c.count for c in suite)} mazes "
        f"break {len(results) - len(survivors)}, and as many random ones "
        f"{sum(by_random for *_, by_random in results)}"
    )
    assert len(results) > 2 * len(survivors)
    arguments = "--seed", 1, "--seconds", 15, "--shrink-seconds", 0
    missed = [
        place
        for place, text in survivors
        if candycorn("stress", write(file, text), *arguments).status
    ]
    assert missed == []
