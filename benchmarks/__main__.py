"""Runs every benchmark, or those that are named, as in `make bench ONLY="memory launch"`."""

import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator

from benchmarks import (
    courses,
    finding,
    grading,
    hardening,
    large_inputs,
    many_suites,
    memory,
    own_problems,
    real,
    searching,
)
from harness.execution.workers.pool import available_cores

BENCHMARKS: dict[str, Callable[[], Iterator[str]]] = {
    "peers": searching.beside_peers,
    "overhead": searching.beside_the_solution_alone,
    "cores": searching.on_two_cores,
    "answer": searching.time_to_an_answer,
    "own": own_problems.beside_oj_and_a_shell_loop,
    "languages": own_problems.in_java_and_with_numpy,
    "packing": own_problems.with_packing,
    "shrunk": own_problems.time_to_a_counterexample,
    "audit": own_problems.audit_beside_peers,
    "spec": own_problems.with_a_million_numbers,
    "largest": large_inputs.beside_testlib,
    "styles": own_problems.beside_uniform_noise,
    "signals": finding.without_each_signal,
    "slowest": finding.worst_cases,
    "breaking": searching.time_to_break,
    "images": searching.share_of_images,
    "launch": grading.one_more_test,
    "header": grading.with_the_header_precompiled,
    "class": grading.classes,
    "each": many_suites.at_ten_times_as_many,
    "help": memory.start_up,
    "memory": memory.peak_memory,
}
ON_REAL_MATERIAL: dict[str, Callable[[], Iterator[str]]] = {
    "drafts": real.drafts,
    "reach": real.reach,
    "real": real.wrong_submissions,
    "accepted": real.accepted_pairs,
    "courses": courses.agreement,
    "alone": real.with_no_reference,
    "suites": many_suites.on_real_problems,
    "harden": hardening.on_real_problems,
}
"""These run only when they are named, as they need a folder that the project does not hold."""


def main(names: list[str]) -> None:
    known = BENCHMARKS | ON_REAL_MATERIAL
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {min(unknown)}; choose from {', '.join(known)}.")
    print(f"{available_cores()} cores, {platform.machine()}, Python {platform.python_version()}.")
    print("Each figure is a median, with the least and the most in brackets.")
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    for name in names or BENCHMARKS:
        print(f"\n{name}: {known[name].__doc__}")
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["CANDYCORN_CACHE"] = f"{folder}/cache"
            os.environ["XDG_CONFIG_HOME"] = f"{folder}/config"
            for line in known[name]():
                print(f"  {line}", flush=True)
            os.chdir("/")


main(sys.argv[1:])
