"""Suites for many real problems, each from its statement and one accepted program.

REAL names a folder with the layout that real.py describes. SECONDS is the --seconds of each suite.
The programs may import the installed Python packages, as a judge has some too.
"""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import harness
from benchmarks.measuring import run
from benchmarks.memory import seconds_and_peak_mib
from harness.problems.part_names import statements_among

_SUM = "print(sum(map(int, input().split())))"


def on_real_problems() -> Iterator[str]:
    """The problems that get a suite, and how it judges the submissions that it has not seen."""
    problems = {each.name: each for each in sorted(Path(os.environ["REAL"]).iterdir())}
    for name, problem in problems.items():
        (accepted := Path("all", name, "submissions/accepted")).mkdir(parents=True)
        shutil.copy(statements_among(problem.iterdir())[0], f"all/{name}")
        shutil.copy(min(problem.glob("pairs/*/right.*")), accepted)
    counts, most_tests = Counter[str](), 0
    seconds = float(os.environ.get("SECONDS", 20))
    for result in harness.suite_each("all", seconds=seconds, site_packages=True):
        counts[str(result.status)] += 1
        if result.reason:
            yield f"{result.problem}: {json.dumps(result.reason[:150])}"
            continue
        most_tests = max(most_tests, result.tests)
        verdicts = _verdicts_of_the_unseen(problems[result.problem])
        yield f"{result.problem}: {result.tests} tests, for {len(verdicts)} unseen submissions"
        for path, verdict in verdicts.items():
            counts[f"{path.stem} {'passes' if verdict == 'AC' else 'fails'}"] += 1
            if (verdict == "AC") == (path.stem == "wrong"):
                yield f"{result.problem}/{path.parent.name}/{path.name}: {verdict}"
        shutil.rmtree(f"all/{result.problem}/tests")
    yield f"of {len(problems)} problems, with at most {most_tests} tests each: {dict(counts)}"


def _verdicts_of_the_unseen(real: Path) -> dict[Path, str | None]:
    """The verdict that a problem's new suite gives each submission from which it was not made."""
    tests = Path("all", real.name, "tests")
    for path in [*tests.rglob("*.unanswered"), tests / "weights.toml"]:
        path.unlink()  # A data set takes only the tests that have answers.
    problem = harness.load(f"all/{real.name}", site_packages=True)
    unseen = [*real.glob("pairs/*/wrong.*"), *sorted(real.glob("pairs/*/right.*"))[1:]]
    grade = partial(harness.grade, problem, scoring="all-or-nothing", shrink_seconds=0, jobs=1)
    return {path: grade(path).submissions[0].verdict for path in unseen}


def at_ten_times_as_many() -> Iterator[str]:
    """`suite --each` on 100 small problems against 10 (target: at most 11 times; memory flat)"""
    measured = []
    for count in 10, 100:
        for number in range(count):
            (folder := Path(f"{count}/{number}")).mkdir(parents=True)
            (folder / "input.spec").write_text(f"a b\nwhere\n  1 <= a, b <= {100 + number}\n")
            (folder / "brute.py").write_text(f"{_SUM}  # {count} {number}\n")
        measured.append(seconds_and_peak_mib("candycorn", "suite", "--each", count, "--seconds", 0))
        run("candycorn", "suite", "--each", count)  # Every problem must have its suite.
    (few_seconds, few_mib), (seconds, mib) = measured
    yield f"time: {seconds / few_seconds:.1f} times; memory: {few_mib:.0f}, then {mib:.0f} MiB"
