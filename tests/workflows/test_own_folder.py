"""A contestant's folder is taken as it is."""

import pytest

from tests.support.command import candycorn, found, write, write_all

SUM = "print(sum(map(int, input().split())))"
PAIR = "import random\nprint(random.randint(1, 99), random.randint(1, 99))"
ADDS = '#include <stdio.h>\n%s\nint main() { int a, b; %s; scanf("%%d%%d", &a, &b); %s; }'
PRINTS = 'printf("%d\\n", a + b)'
REOPENS = 'freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout)'
SAMPLE = {"1.in": "1 2\n", "1.ans": "3\n"}


def test_a_generator_takes_arguments_and_the_seed_where_it_is_asked_for():
    write("my gen.py", "import sys\nprint(*sys.argv[1:])")
    for command, printed in ("'my gen.py' {seed} 10", "7 10\n"), ("'my gen.py' 10", "10 7\n"):
        assert candycorn("gen", "--generator", command, "--seed", 7).out == printed
    assert candycorn("gen", "--generator", "my gen.py", "--seed", 7).out == "7\n"


def test_a_seed_repeats_a_generator_that_is_seeded_by_the_clock():
    body = 'srand(time(0)); printf("%d\\n", rand());'
    write("gen.c", f"#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nmain() {{{body}}}")
    texts = [candycorn("gen", "-p", ".", "--seed", seed).out for seed in (1, 2, 1)]
    assert texts[0] == texts[2] != texts[1]


def test_a_generator_whose_draws_cannot_be_supplied_is_built_as_it_is():
    body = 'printf("%d 2\\n", candycorn_draw);'
    generator = f"#include <stdio.h>\nint candycorn_draw = 1;\nint main() {{ {body} }}"
    write_all(".", {"gen.c": generator, "brute.py": SUM, "sol.py": "print(0)"})
    result = candycorn("stress", "sol.py", "-p", ".", "--json")
    assert result.json["counterexample"]["input"] == "1 2\n"
    assert "plain build" in result.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sol.c", ADDS % ("", REOPENS, PRINTS)),
        ("sol.py", f"import sys\nsys.stdin = open('in.txt')\n{SUM}"),
        ("sol.py", f"import os, sys\nsys.stdout = open(os.environ['OUT'], 'w')\n{SUM}"),
        ("sol.py", f"import sys; sys.stdin=open('in'); sys.stdout=open('out', 'w')\n{SUM}"),
        ("sol.py", f"import sys\nsys.stdin, sys.stdout = open('in'), open('out', mode='w')\n{SUM}"),
    ],
)
def test_a_leftover_freopen_fails_test_and_grade_with_its_cause_but_not_diff(name, text):
    write_all(".", SAMPLE | {name: text, "brute.py": SUM})
    for command, status in ("diff", 0), ("test", 1):
        result = candycorn(command, name, "1.in")
        assert (result.status, "freopen" in result.err) == (status, True)
    row = candycorn("grade", name, "-p", ".", "--json").rows[name]
    assert (row["score"], "freopen" in row["message"]) == (0, True)


def test_a_problem_may_use_files():
    write_all(".", SAMPLE | {"sol.c": ADDS % ("", REOPENS, PRINTS), "plain.py": SUM})
    files = "-p", ".", "--input-file", "sum.in", "--output-file", "sum.out", "--json"
    rows = candycorn("grade", "sol.c", "plain.py", *files).rows
    assert (rows["sol.c"]["score"], rows["plain.py"]["score"]) == (100, 0)


def test_a_library_is_found_by_flag_or_variable_and_a_change_to_it_is_seen(tmp_path):
    write_all(".", SAMPLE | {"sol.cpp": ADDS % ("#include <my/all>", "", "SHOW")})
    write_all("lib", {"my/all": '#include "show.h"', "my/show.h": f"#define SHOW {PRINTS}"})
    assert candycorn("test", "sol.cpp", "--compile-flags", "-I lib").status == 0
    env = {"CPLUS_INCLUDE_PATH": str(tmp_path / "lib")}
    assert candycorn("test", "sol.cpp", env=env).status == 0
    row = candycorn("grade", "sol.cpp", "-p", ".", "--json", env=env).rows["sol.cpp"]
    assert row["verdict"] == "CE"
    write("lib/my/show.h", '#define SHOW puts("0")')
    assert candycorn("test", "sol.cpp", "--compile-flags", "-Ilib").status == 1


def test_with_no_reference_a_crash_is_found_and_a_clean_run_is_not_accepted():
    write_all(".", {"gen.py": PAIR, "sol.py": "a, b = map(int, input().split()); 1 / (a - 7)"})
    crash = found("sol.py", "-p", ".", "--no-reference", "--seed", 1)["counterexample"]
    assert crash["input"] == "7 1\n"
    clean = candycorn("stress", write("sum.py", SUM), "-p", ".", "--no-reference", "--seconds", 1)
    assert (clean.status, "Accepted" in clean.out) == (0, False)
    assert "no answers were compared" in clean.out


def test_inputs_for_which_the_reference_is_too_slow_are_skipped():
    generator = "import random\nprint('1 ' * random.randint(1, 5000))"
    slow = "n = len(input().split())\nwhile n > 40: pass\nprint(n)"
    wrong = "n = len(input().split())\nprint(n + (n == 13))"
    write_all(".", {"gen.py": generator, "brute.py": slow, "sol.py": wrong})
    report = found("sol.py", "-p", ".", "--seed", 1)
    assert report["counterexample"]["input"].split() == ["1"] * 13
    assert "reference-too-slow" in report["note_codes"]


# It has the signatures by which candycorn knows testlib's functions.
LIKE_TESTLIB = """#include <cstdio>
struct { int next(int n) { return n - 1; } } rnd;
void startTest(const char *name) { if (!std::freopen(name, "w", stdout)) throw 1; }
"""


@pytest.mark.parametrize("is_one_test", [True, False])
def test_a_testlib_generator_is_shrunk_and_its_tests_are_not_run_together(is_one_test):
    prints = 'std::printf("%d 1\\n", rnd.next(1000));'
    body = prints if is_one_test else f'startTest("1"); {prints} startTest("2"); {prints}'
    generator = f'#include "testlib.h"\nint main() {{ {body} }}'
    solution = "print(min(9, sum(map(int, input().split()))))"
    files = {"testlib.h": LIKE_TESTLIB, "gen.cpp": generator, "brute.py": SUM, "sol.py": solution}
    result = candycorn("stress", "sol.py", "-p", write_all(".", files), "--json")
    assert "freopen" not in result.err
    if is_one_test:
        assert result.json["counterexample"]["input"] == "9 1\n"
    else:
        assert "where one input is needed" in result.json["message"]


def test_testlibs_long_long_shrinks_towards_zero():
    header = "struct { long long next(long long from, long long to) { return from; } } rnd;"
    prints = 'std::printf("%lld\\n", rnd.next(-1000000000000LL, 1000000000000LL));'
    generator = f'#include <cstdio>\n#include "testlib.h"\nint main() {{ {prints} }}'
    files = {"testlib.h": header, "gen.cpp": generator, "brute.py": SUM, "sol.py": "print(0)"}
    report = candycorn("stress", "sol.py", "-p", write_all(".", files), "--json").json
    assert report["counterexample"]["input"] == "1\n"


@pytest.mark.parametrize(("written", "printed"), [("1 2", "Done."), ("7", "1 2")])
def test_a_generators_file_is_the_input_only_if_it_prints_no_more_than_a_remark(written, printed):
    write("gen.py", f"open('in.txt', 'w').write('{written}')\nprint('{printed}')")
    assert candycorn("gen", "-p", ".").out.split() == ["1", "2"]


@pytest.mark.parametrize(
    "start",
    [
        "try:\n  sys.stdin = open('in.txt'); print('debug')\nexcept FileNotFoundError: pass",
        "sys.stdin = open('/dev/stdin', 'rb')\ninput = lambda: sys.stdin.read().decode()",
        "sys.stdout = open(os.devnull, 'w')\nprint('muted')\nsys.stdout = sys.__stdout__",
        "import getpass\nif getpass.getuser() == 'me': print('debug')",
    ],
)
def test_python_that_is_right_on_a_judge_is_right_here(start):
    write_all(".", SAMPLE | {"sol.py": f"import os, sys\n{start}\n{SUM}"})
    result = candycorn("test", "sol.py")
    assert (result.status, "freopen" in result.err) == (0, False)


@pytest.mark.needs("rustc")
def test_a_rust_module_may_be_a_folder():
    files = {"sol.rs": "mod u;\nfn main() { u::f() }", "u/mod.rs": 'pub fn f() { println!("1") }'}
    write_all(".", files | {"1.in": "1", "1.ans": "1"})
    assert candycorn("test", "sol.rs").status == 0


@pytest.mark.needs("go")
def test_go_may_import_a_package_that_has_assembly():
    text = 'package main\nimport ("crypto/sha1"; "fmt")\nfunc main() { fmt.Println(sha1.Size) }'
    write_all(".", {"sol.go": text, "1.in": "1", "1.ans": "20"})
    assert candycorn("test", "sol.go").status == 0
