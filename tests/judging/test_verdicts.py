import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from harness.cli import INCONCLUSIVE
from harness.execution.executors import ALONE, LAUNCHES
from harness.execution.run.launchers import close_launchers, warm_up
from harness.execution.run.limits import Limits
from harness.judging.test_cases import TestCase
from harness.judging.verdicts import Verdict
from tests.judging.behaviours import AT_THE_LIMITS, IN_C, IN_OTHER_LANGUAGES
from tests.support.command import candycorn, found, write
from tests.support.mazes import SAMPLE, SOLUTIONS
from tests.support.processes import processes_using
from tests.support.programs import SUM, built, c, judge, judged
from tests.support.tools import needing

BEHAVIOURS = IN_C | AT_THE_LIMITS | IN_OTHER_LANGUAGES


@contextmanager
def busy_machine(loops):
    spin = [sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 1800: pass"]
    with ExitStack() as stack:
        for _ in range(loops):
            # Linux may share time out by session, so loops in one session would count as one.
            process = stack.enter_context(subprocess.Popen(spin, start_new_session=True))
            stack.callback(process.kill)
        yield


@contextmanager
def on_a_busy_core(loops):
    """A context in which this process and its new launchers share one core with busy loops."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(close_launchers)
        stack.callback(os.sched_setaffinity, 0, cores)
        close_launchers()
        os.sched_setaffinity(0, {min(cores)})
        warm_up()
        stack.enter_context(busy_machine(loops))
        yield


@pytest.mark.parametrize("name", [needing(each[1][0], name) for name, each in BEHAVIOURS.items()])
def test_the_verdict_on(name):
    verdict, program = BEHAVIOURS[name]
    assert judged(*program, cpu_seconds=0.1 if verdict == "TLE" else 5).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "limit", "flag"),
    [(resource.RLIMIT_STACK, 8 << 20, "-s"), (resource.RLIMIT_FSIZE, 900_000, "-f")],
)
def test_a_crash_under_the_machines_own_ulimit_is_a_judge_error_and_is_not_saved(kind, limit, flag):
    write("t/1.in", "1\n")
    write("t/1.ans", "42\n")
    behaviour = "a stack of most of the memory" if flag == "-s" else "more than a pipe of output"
    arguments = (
        "grade",
        write(*BEHAVIOURS[behaviour][1]),
        "--problem",
        "t",
        "--report",
        "out",
        "--json",
    )
    limited = candycorn(*arguments, preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)))
    assert (limited.status, f"ulimit {flag}" in limited.rows["sol.c"]["message"]) == (3, True)
    assert candycorn(*arguments).rows["sol.c"]["verdict"] == "AC"


def test_peak_memory_is_the_solutions_own():
    ballast = bytearray(b"x" * 50_000_000)
    close_launchers()
    assert judged(*IN_C["right"][1]).run.memory_bytes < 10_000_000 < len(ballast)


def test_input_left_unread_blocks_nothing():
    assert judged(*IN_C["right"][1], TestCase(b"1 " * 5_000_000, b"42\n")).verdict is Verdict.AC


def test_a_crash_names_its_signal_or_status():
    assert "SIGSEGV" in judged(*IN_C["a bad pointer"][1]).message
    assert "exit status 3" in judged(*IN_C["an exit status"][1]).message


def test_a_crash_shows_the_end_of_standard_error():
    text = "import sys\nprint('noise\\n' * 10**6, file=sys.stderr)\nraise ValueError('last words')"
    out = candycorn("diff", write("s.py", text), stdin=SAMPLE).out
    assert out.startswith("Run-time error")
    assert "ValueError: last words" in out
    assert "<string>" not in out


def test_odd_bytes_and_terminal_codes_are_shown_escaped():
    program = c('fwrite("\\0 \\xff \\033[2J", 1, 8, stdout)')
    out = candycorn("diff", write(*program), stdin=SAMPLE).out
    assert out.startswith("Wrong answer")
    assert all(escape in out for escape in (r"\x00", r"\xff", r"\x1b[2J"))
    assert not {"\0", "\x1b"} & set(out)


def test_a_run_near_the_limit_counts_only_when_repeated_alone():
    near = judge(*c('while (clock() < 430000); puts("42")'), cpu_seconds=0.5)
    first = near.once(SUM)
    assert near.confirmed(first) is not first
    quick = judge(*IN_C["right"][1])
    first = quick.once(SUM)
    assert quick.confirmed(first) is first


def test_a_run_that_is_alone_overlaps_no_other():
    stamp = 'clock_gettime(CLOCK_MONOTONIC, &t); printf("%f ", t.tv_sec + t.tv_nsec / 1e9)'
    clock = judge(*c(f"struct timespec t; {stamp}; usleep(50000); {stamp}"))
    with ThreadPoolExecutor(4) as pool:
        executors = [ALONE, LAUNCHES, LAUNCHES, LAUNCHES] * 3
        runs = list(pool.map(lambda each: clock.once(SUM, executor=each).run, executors))
    spans = [tuple(map(float, run.stdout.split())) for run in runs]
    for start, end in spans[::4]:
        assert sum(other[0] < end and start < other[1] for other in spans) == 1


def test_waiting_for_a_processor_is_held_against_neither_a_solution_nor_its_compiler():
    write("t/1.in", "1\n")
    write("t/1.ans", "42\n")
    write("languages.toml", "[c]\nbuild_seconds = 0.5")
    program = write(*c('while (clock() < 200000); puts("42")'))
    with on_a_busy_core(5):
        result = candycorn(
            *("grade", program, "--problem", "t", "--time-limit", 0.3),
            env={"CANDYCORN_LANGUAGES": "languages.toml"},
        )
    assert result.status == 0, result.out


def test_the_waiting_of_a_compilers_passes_is_remembered_after_they_end():
    one_pass = "if (!fork()) { while (clock() < 40000); return 0; } wait(0);"
    program = built(
        *c(f"for (int n = 0; n < 6; n++) {{ {one_pass} }}", "#include <sys/wait.h>"), may_fork=True
    )
    with on_a_busy_core(9):
        assert program.run(b"", Limits(cpu_seconds=0.6)).stop is None


def test_a_crash_in_cpp_is_traced_to_its_line():
    text = "int f(int n) {\n  if (n > 9) return 1;\n}\nint main(int n, char **) { return f(n); }\n"
    crash = candycorn("diff", write("s.cpp", text), "--sanitize", "--json", stdin=SAMPLE).json
    assert crash["verdict"] == "RTE"
    assert "without a return" in crash["counterexample"]["crash"]["cause"]

    big = candycorn("gen", "--size", "40x40").out
    out = candycorn("diff", SOLUTIONS["no_room_for_terminator"], stdin=big).out
    assert "no_room_for_terminator.cpp:" in out
    assert "out of" in out


def test_sanitize_finds_a_read_out_of_bounds_that_leaves_the_answer_right():
    text = SOLUTIONS["flat_grid"].read_text()
    peek = "static volatile int seen[4]; if (seen[width] == 12345) return 1;\n        printf("
    solution = write("sol.c", text.replace("        printf(", peek))
    assert candycorn("stress", solution, "--seconds", 0).status == INCONCLUSIVE
    report = found(solution, "--sanitize")
    assert report["verdict"] == "RTE"
    assert "index 4 out of bounds" in report["counterexample"]["crash"]["cause"]


def test_sanitizers_decide_neither_leaks_nor_memory():
    text = SOLUTIONS["flat_grid"].read_text().replace("    return 0;", "malloc(9); return 0;")
    solution = write("sol.c", "#include <stdlib.h>\n" + text)
    assert candycorn("diff", solution, "--sanitize", "--memory-limit", 16, stdin=SAMPLE).status == 0


@pytest.mark.long
def test_10000_mixed_runs_on_a_busy_machine_give_no_wrong_verdict_and_leave_nothing(
    tmp_path, monkeypatch
):
    close_launchers()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    limits = {"memory_bytes": 32 << 20, "output_bytes": 2 << 20}
    judges = {
        name: judge(*program, cpu_seconds=0.03 if verdict == "TLE" else 1, **limits)
        for name, (verdict, program) in IN_C.items()
    }
    close_launchers()
    descriptors = os.listdir("/proc/self/fd")
    weights = [1 if verdict == "TLE" else 5 for verdict, _ in IN_C.values()]
    names = random.Random(1).choices(list(IN_C), weights, k=10_000)
    with busy_machine(os.cpu_count()), ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda name: judges[name].decide(SUM).verdict.value, names))
    print(dict(Counter(verdicts)))
    assert Counter(zip(names, verdicts, strict=True)) == Counter((n, IN_C[n][0]) for n in names)
    assert all("launcher" in command for command in processes_using(scratch).values())
    assert not list(scratch.glob("*/*"))
    close_launchers()
    assert not processes_using(scratch)
    assert not any(scratch.iterdir())
    assert os.listdir("/proc/self/fd") == descriptors
