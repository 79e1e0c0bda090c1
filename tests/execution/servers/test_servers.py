"""A fork server only screens, but it must screen as an ordinary launch would judge."""

import signal
from contextlib import closing
from dataclasses import replace

import pytest

from harness.execution.compile.builds import build
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.execution.executors import LAUNCHES
from harness.execution.servers.executor import Servers
from harness.judging.judge import Judge
from harness.judging.test_cases import TestCase
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.programs import Builds
from harness.problems.location import Location
from harness.problems.parts.judging import Judging
from harness.problems.settings import Settings
from tests.support.command import ROOT, candycorn, found, started, wait_until, write, write_all
from tests.support.processes import processes_using
from tests.support.programs import c, judge
from tests.support.sweeps import mostly_long

# Each prints the number that it reads, and misbehaves on 13.
ECHO = 'int n; scanf("%%d", &n); if (n == 13) { %s; } printf("%%d\\n", n)'
PYTHON = "import os, sys\nn = int(input())\nif n == 13: %s\nprint(n)"
EVERY_KIND_OF_MEMORY = """#include <iostream>
#include <vector>
#include <unistd.h>
int large[9'000'000], table[200'000] = {1}, *pointers[50'000] = {large, table};
thread_local int own[100'000];
std::vector<int> mapped(300'000);
int main() {
    static int calls;
    int n, *heap = new int[20], *grown = (int *)sbrk(1 << 20);
    int *places[] = {&calls, large, large + 8'999'999, table + 199'999, own, own + 99'999,
                     &mapped[7], heap + 9, grown + 200'000, &errno};
    errno = 0, std::cin >> n;
    for (int *place : places) n += (*place)++;
    n += (pointers[1] != table) + (rand() != 1804289383) + (getenv("RAN") != nullptr);
    pointers[1] = 0, setenv("RAN", "1", 1);
    std::cout << n << std::hex << std::endl;
}"""
PROGRAMS = {
    "every kind of memory": ("sol.cpp", EVERY_KIND_OF_MEMORY),
    "global state": c('int n; scanf("%d", &n); printf("%d\\n", total += n)', "int total;"),
    "a static initialiser that reads": (
        "sol.cpp",
        "#include <iostream>\nint n = (std::cin >> n, n);\nint main() { std::cout << n; }",
    ),
    "output that only the end flushes": (
        "sol.cpp",
        "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); int n; "
        "std::cin >> n; std::cout << n; }",
    ),
    "a destructor that prints": c(
        'scanf("%d", &n)', 'int n; __attribute__((destructor)) void end() { printf("%d", n); }'
    ),
    "input left unread": c('printf("%d\\n", atoi(fgets(line, 9, stdin)))', "char line[9];"),
    "threads": c(
        "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0)",
        f"void *work(void *_) {{ {ECHO % ''}; return 0; }}",
    ),
    "a file left behind": c(
        'if (fopen("f", "r")) puts("again"); fclose(fopen("f", "w"));' + ECHO % ""
    ),
    "a local array that is not initialised": c(
        'volatile int a[100000]; int n; scanf("%d", &n); printf("%d\\n", n + a[0]++)'
    ),
    "a crash": c(ECHO % "*(volatile int *)0 = 0"),
    "an abort": c(ECHO % "abort()"),
    "a hang": c(ECHO % "for (;;)"),
    "a hang that ignores timers": c(
        ECHO % "signal(SIGPROF, SIG_IGN); signal(SIGALRM, SIG_IGN); pause()"
    ),
    "a flood of output": c(ECHO % 'for (;;) puts("y")'),
    "too much memory": c(
        ECHO % "for (;;) memset(p = malloc(1 << 20), 1, 1 << 20)", "void *volatile p;"
    ),
    "Python, module state": (
        "sol.py",
        "import math\nmath.pi += int(input())\nprint(int(math.pi) - 3)",
    ),
    "Python, a thread and atexit": (
        "sol.py",
        "import atexit, threading\nn = []\natexit.register(lambda: print(*n))\n"
        "threading.Timer(0.01, lambda: n.append(open(0).read().split()[0])).start()",
    ),
    "Python, a pool of threads": (
        "sol.py",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "pool = Pool(2)\nprint(pool.submit(input).result())",
    ),
    "Python, a second file on its output": (
        "sol.py",
        "out = open(1, 'w')\nout.write(n := input())\nif n == '13': print(0)",
    ),
    "Python, an input that it closes": ("sol.py", "print(open(0).read().split()[0])"),
    "Python, a built-in that it replaces": (
        "sol.py",
        "own = vars(print.__self__)\nown['sum0'] = own.get('sum0', 0) + int(input())\nprint(sum0)",
    ),
    "Python, a limit that only some runs raise": (
        "sol.py",
        "import sys\nn = int(input())\nif n != 13: sys.setrecursionlimit(9000)\n"
        "deep = lambda k: deep(k - 1) if k else n\nprint(deep(2000))",
    ),
    "Python, an exception": ("sol.py", PYTHON % "1 / 0"),
    "Python, a hang": ("sol.py", PYTHON % "all(iter(lambda: 1, 0))"),
}


JAVA = """import java.io.*;
import java.util.*;
public class Main {
    static int total;
    static int read() { return new Scanner(System.in).nextInt(); }
    static void work() { int n = read(); %s }
    public static void main(String[] words) throws Exception { %s }
}"""
PRINT = "System.out.println(n);"
JAVA_PROGRAMS = {
    "static state": ("System.out.println(total += n);", "work();"),
    "a thread that outlives main": (
        f"try {{ Thread.sleep(30); }} catch (Exception e) {{}} {PRINT}",
        'new Thread(null, Main::work, "", 1 << 26).start();',
    ),
    "an exception in another thread": (
        f"{PRINT} throw new Error();",
        "new Thread(Main::work).start();",
    ),
    "a daemon that never ends": (
        PRINT,
        "Thread t = new Thread(() -> { for (;;) Thread.yield(); }); t.setDaemon(true); "
        "t.start(); work();",
    ),
    "System.exit": (f"{PRINT} System.exit(n == 13 ? 3 : 0); {PRINT}", "work();"),
    "System.exit that is caught": (
        f"{PRINT} try {{ System.exit(0); }} catch (Throwable e) {{ {PRINT} }}",
        "work();",
    ),
    "System.exit while a thread runs": (
        f"{PRINT} System.exit(0);",
        "new Thread(Main::work).start(); Thread.sleep(99999);",
    ),
    "Runtime.halt": (f"{PRINT} if (n == 13) Runtime.getRuntime().halt(1);", "work();"),
    "output that is not flushed": (
        "PrintWriter out = new PrintWriter(System.out); out.println(n); if (n != 13) out.close();",
        "work();",
    ),
    "file descriptors": (
        "",
        "int n = new Scanner(new FileInputStream(FileDescriptor.in)).nextInt(); "
        "PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out)); "
        "out.println(n); out.close();",
    ),
    "state in the library": (
        'System.out.println(n + Integer.getInteger("x", 0)); System.setProperty("x", "1"); '
        "System.setOut(null);",
        "work();",
    ),
    "an exception": (f"{PRINT} if (n == 13) throw new Error();", "work();"),
    "a hang": (f"while (n == 13); {PRINT}", "work();"),
}


EXAMPLES = [
    path
    for name in ("best-pair", "intervals", "max-subarray", "pair-sum")
    for path in sorted((ROOT / "examples" / name).rglob("*"))
    if path.suffix in (".py", ".cpp")
]


def agreed(judge, cases):
    """Which of the cases fail, by both paths."""
    plain = [judge.once(case).failed for case in cases]
    with closing(Servers()) as servers:
        first = [judge.once(cases[0], executor=servers) for _ in range(3)]
        screened = [judge.once(case, executor=servers) for case in cases]
    assert [result.failed for result in screened] == plain
    assert any(result.run.is_screened for result in first + screened)
    return plain


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_run_starts_clean_and_a_fault_costs_only_its_input(name):
    cases = [TestCase(b"%d\n9 9\n" % n, b"%d\n" % n) for n in (1, 222, 13, 4, 5)]
    failed = agreed(judge(*PROGRAMS[name], cpu_seconds=0.15), cases)
    assert failed == [
        False,
        False,
        "n == 13) { ;" not in PROGRAMS[name][1] and "13" in PROGRAMS[name][1],
        False,
        False,
    ]


@pytest.mark.parametrize("name", [name for name in PROGRAMS if not name.startswith("Python")])
def test_a_batch_gives_the_verdicts_of_single_runs(name):
    cases = [TestCase(b"%d\n9 9\n" % n, b"%d\n" % n) for n in (1, 222, 13, 4, 5)]
    own = judge(*PROGRAMS[name], cpu_seconds=0.15)
    with closing(Servers()) as servers:
        assert not any(own.once(cases[0], executor=servers).failed for _ in range(6))
        own.run_ahead([case.input for case in cases], servers)
        failed = [own.once(case, executor=servers).failed for case in cases]
    is_faulty = "n == 13) { ;" not in PROGRAMS[name][1] and "13" in PROGRAMS[name][1]
    assert failed == [False, False, is_faulty, False, False]


@pytest.mark.needs("javac")
@pytest.mark.parametrize(
    "name",
    mostly_long(JAVA_PROGRAMS, "static state", "while a thread", "in the library"),
)
def test_each_java_run_starts_clean_and_ends_as_a_launch_would(name):
    text = JAVA % JAVA_PROGRAMS[name]
    cases = [TestCase(b"%d\n" % n, b"%d\n" % n) for n in (1, 13, 4, 5)]
    failed = agreed(judge("Main.java", text, cpu_seconds=0.5), cases)
    assert failed == [False, "13" in text, False, False]


def served_outputs(files):
    program = build(own_source(write_all(".", files) / "sol.py"), BuildOptions())
    with closing(Servers()) as servers:
        return [servers.run(program, b"", Judging().limits) for _ in range(6)]


def test_numpy_is_imported_once_with_a_new_seed_and_no_state_for_each_run():
    text = "import numpy as np\nnp.pi += 1\nprint(int(np.pi), np.random.randint(2**30))"
    runs = served_outputs({"sol.py": text})
    assert runs[-1].is_screened
    assert {run.stdout.split()[0] for run in runs} == {b"4"}
    assert len({run.stdout for run in runs}) == len(runs)


def test_what_an_import_prints_is_in_every_run():
    assert all(b"Zen" in run.stdout for run in served_outputs({"sol.py": "import this"}))


def test_memory_that_runs_leave_mapped_does_not_add_up():
    leaks = c("memset(p = malloc(1 << 22), 1, 1 << 22);" + ECHO % "", "void *volatile p;")
    cases = [TestCase(b"1\n", b"1\n")] * 40
    assert not any(agreed(judge(*leaks, memory_bytes=64 * 2**20), cases))


@pytest.mark.parametrize(
    "path",
    mostly_long(
        sorted(ROOT.glob("solutions/*/*.*")), "flat_grid", "sees_old", "swapped", "no_room"
    ),
    ids=lambda path: path.name,
)
def test_both_paths_agree_on_the_maze(path):
    maze = ProblemFiles(Location(is_maze=True), Settings(), Builds()).own
    limits = replace(maze.judging.limits, cpu_seconds=0.25 if "time" in path.parent.name else 1)
    cases = [next(group.cases()) for group in maze.test_set.groups]
    judge = Judge.of(own_source(path), BuildOptions(), maze.judging.runner, limits)
    assert not (any(agreed(judge, cases)) and path.parent.name == "accepted")


@pytest.mark.parametrize(
    "path",
    mostly_long(EXAMPLES, "max-subarray"),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_both_paths_print_the_same_for_each_example(path):
    program, limits = build(own_source(path), BuildOptions()), Judging().limits
    inputs = b"1\n5\n", b"3\n2 -1 2\n", b"3\n0 3\n1 2\n2 3\n", b"1\n0 1\n"

    def results(executor):
        runs = [executor.run(program, each, limits, [str(n)]) for n, each in enumerate(inputs * 2)]
        assert runs[-1].is_screened == executor.screens
        return [(run.status, run.stdout) for run in runs]

    with closing(Servers()) as servers:
        assert results(servers) == results(LAUNCHES)


def test_python_may_recurse_as_deeply_in_a_server():
    text = "def f():\n  try: return f() + 1\n  except RecursionError: return 0\nprint(f())"
    program, limits = build(own_source(write("deep.py", text)), BuildOptions()), Judging().limits
    with closing(Servers()) as servers:
        *_, last = (servers.run(program, b"", limits) for _ in range(4))
    assert last.is_screened
    served = int(last.stdout)
    assert served - int(program.run(b"", limits).stdout) in (0, 1)  # Python 3.12 counts no exec.


@pytest.mark.usefixtures("in_cpu_time")
def test_a_failure_that_only_a_server_shows_does_not_count():
    solution = "import os\nprint(input(), *['served'] * (os.getpid() != os.getpgrp()))"
    spec = "n\nwhere\n  1 <= n <= 8"
    write_all(".", {"input.spec": spec, "brute.py": "print(input())", "sol.py": solution})
    report = candycorn("stress", "sol.py", "--seconds", 2.5, "--json").json
    assert (report["verdict"], report["distinct"]) == ("AC", 8)
    assert "false-alarm" in report["note_codes"]


def test_small_test_cases_are_packed_and_a_rare_failure_is_split_out():
    spec = "t\ncases t:\n  a b\nwhere\n  1 <= t <= 10^4\n  1 <= a, b <= 300"
    loop = 'int t, a, b; for (scanf("%%d", &t); t--;) scanf("%%d%%d", &a, &b), printf("%%d\\n", %s)'
    programs = {"brute.c": c(loop % "a")[1], "sol.c": c(loop % "a + (a == 211 && b == 97)")[1]}
    report = found("sol.c", "-p", write_all(".", programs | {"input.spec": spec}), "--seed", 1)
    assert report["counterexample"]["input"] == "1\n211 97\n"
    assert report["test_cases"] > 20 * report["checked"]


def test_a_killed_search_leaves_no_server_or_child(tmp_path):
    hangs = "import os\nwhile os.getpid() != os.getpgrp(): pass  # In a server.\nprint(input())"
    files = {
        "gen.py": "import sys\nprint(sys.argv[1])",
        "brute.c": c(ECHO % "")[1],
        "sol.py": hangs,
    }
    (temporary := write_all(".", files) / "tmp").mkdir()
    arguments = "stress", "sol.py", "-p", ".", "--seed", 1, "--time-limit", 100, "--seconds", 100
    with started(*arguments, env={"TMPDIR": str(temporary.resolve())}) as process:
        wait_until(
            lambda: (
                sum("fork_server" in each for each in processes_using(tmp_path / "tmp").values())
                > 1
            )
        )
        process.send_signal(signal.SIGKILL)
    wait_until(lambda: not processes_using(tmp_path / "tmp"))
    assert list(temporary.iterdir()) == []
