"""How fast `grade` is."""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import rivals
from benchmarks.measuring import ACCEPTED_C, ACCEPTED_CPP, Word, compiled, in_turn, seconds
from benchmarks.memory import seconds_and_peak_mib
from generators.tiny import tiny_mazes
from harness.execution.workers.pool import available_cores
from harness.problems.maze.batches import packed
from harness.problems.solutions import SOLUTIONS

_MORE_TESTS = 300
_INPUT = "1\n3 3\n#S#\nE.#\n###\n"


def write_tests(tests: int) -> Path:
    """No two are alike, since `grade` runs equal test cases only once."""
    (folder := Path(f"tests-{tests}")).mkdir()
    for number, maze in enumerate(islice(tiny_mazes(), tests)):
        case = packed([maze])
        (folder / f"{number}.in").write_bytes(case.input)
        (folder / f"{number}.out").write_bytes(case.answer)
    return folder


def one_more_test() -> Iterator[str]:
    """milliseconds for one more test, confined, on every core and on one (alone)"""
    program, one, many = compiled(ACCEPTED_C), write_tests(1), write_tests(1 + _MORE_TESTS)
    cores = available_cores()
    packages = {tests: rivals.bt_package(ACCEPTED_C, tests) for tests in (one, many)}

    def bare() -> float:
        began = time.perf_counter()
        for _ in range(_MORE_TESTS):
            subprocess.run(program, input=_INPUT.encode(), capture_output=True, check=True)
        return 1000 * (time.perf_counter() - began) / _MORE_TESTS

    def extra(timed: Callable[[Path], float]) -> Callable[[], float]:
        timed(one)
        return lambda: 1000 * (timed(many) - timed(one)) / _MORE_TESTS

    def grade(tests: Path, *options: Word) -> float:
        return seconds("candycorn", "grade", ACCEPTED_C, "--problem", tests, *options)

    costs = in_turn(
        {
            "bare": bare,
            "grade": extra(grade),
            "grade alone": extra(lambda tests: grade(tests, "--jobs", 1)),
            "oj": extra(lambda tests: rivals.oj_test_seconds(program, tests, "-j", cores)),
            "oj alone": extra(partial(rivals.oj_test_seconds, program)),
            "bt": extra(lambda tests: rivals.bt_run_seconds(packages[tests], ACCEPTED_C)),
        },
        rounds=5,
    )
    yield "; ".join(f"{name} {cost}" for name, cost in costs.items())
    for name, rival in ("grade", "oj"), ("grade alone", "oj alone"):
        bare_runs, ojs = costs[name] / costs["bare"], costs[name] / costs[rival]
        yield f"{name}: {bare_runs} bare runs (target: at most 2.5); {ojs} of oj's (at most 0.33)"


def with_the_header_precompiled() -> Iterator[str]:
    """seconds to build and run a new C++ program that includes bits/stdc++.h"""
    tests, numbers = write_tests(1), count()

    def new_program(*first_lines: str) -> float:
        lines = [*first_lines, "#include <bits/stdc++.h>", f"// {next(numbers)}"]
        Path("sol.cpp").write_text("\n".join([*lines, ACCEPTED_CPP.read_text()]))
        return seconds("candycorn", "diff", "sol.cpp", tests / "0.in")

    yield f"the first four: {', '.join(f'{new_program():.1f}' for _ in range(4))}"
    times = in_turn({"later": new_program, "plain": partial(new_program, "#define PLAIN")}, 5)
    yield f"later ones: {times['later']}, which is {times['later'] / times['plain']} of a plain one"


def classes() -> Iterator[str]:
    """a class of right and wrong programs, nothing cached, with a report"""
    small, large = _write_class(12), _write_class(120)

    def grade(folder: Path, cores: int) -> list[Word]:
        fresh = "env", f"CANDYCORN_CACHE={mkdtemp(dir='.')}", "taskset", "-c", f"0-{cores - 1}"
        return [*fresh, "candycorn", "grade", folder, "--report", mkdtemp(dir=".")]

    (short, little), (long, much) = (seconds_and_peak_mib(*grade(c, 2)) for c in (small, large))
    yield f"120 students take {long:.1f} s, {long / short:.1f} times as long as 12"
    yield f"and {much:.0f} MiB in the largest process, {much / little:.2f} times as much"

    def timed(folder: Path, cores: int) -> float:
        return seconds(*grade(folder, cores), status=1)

    for students, folder in (36, _write_class(36)), (120, large):
        one, two = in_turn({str(cores): partial(timed, folder, cores) for cores in (1, 2)}).values()
        yield f"{students} students on two cores against one: {one / two} (target: at least 1.7)"


def _write_class(students: int) -> Path:
    programs = [ACCEPTED_C, SOLUTIONS / "wrong_answer/first_path_not_shortest.cpp"]
    programs += [ACCEPTED_CPP]
    (folder := Path(f"class-{students}")).mkdir()
    for number in range(students):
        program = programs[number % len(programs)]
        (folder / f"{number}{program.suffix}").write_text(f"/* {number} */\n{program.read_text()}")
    return folder
