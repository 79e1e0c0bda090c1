import os
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from harness.archives import Member
from harness.execution.compile.builds import build
from harness.execution.compile.compiler import CompileError, compile_source
from harness.execution.compile.dialects import repaired
from harness.execution.compile.entry_point import choose_program
from harness.execution.compile.precompiled_header import header_worth_having
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.run.limits import Limits
from harness.judging.verdicts import Verdict
from tests.support.command import candycorn, write, write_all
from tests.support.mazes import SAMPLE, SOLUTIONS
from tests.support.programs import built, c, judged, source
from tests.support.tools import needing

OLD_CODE = {
    "gets.cpp": '#include <cstdio>\nint main() { char s[99]; gets(s); puts("42"); }',
    "move.cpp": "#include <iostream>\nusing namespace std;\nint move[4] = {42};\n"
    "int main() { cout << move[0]; }",
    "memset.cpp": '#include <cstdio>\nint main() { char s[4]; memset(s, 0, 4); puts("42"); }',
    "really_cpp.c": "#include <iostream>\nint main() { std::cout << 42; }",
    "capitals.c": '#include <STDIO.H>\n#include <STDLIB.H>\nint main() { puts("42"); return 0; }',
    "capitals.cpp": '#include <STDIO.H>\nint main() { puts("42"); }',
}
JAVA_MAIN = "public static void main(String[] a) { System.out.println(42); }"


@pytest.mark.parametrize("name", OLD_CODE)
def test_old_code_builds_at_the_second_try_with_a_note(name):
    assert judged(name, OLD_CODE[name]).verdict is Verdict.AC
    assert "-std=gnu++98 -include cstring" in built(name, OLD_CODE[name]).note
    with pytest.raises(CompileError):
        built(name, OLD_CODE[name], legacy=False)


def test_the_command_says_that_it_fell_back_unless_that_is_forbidden():
    solution = write("old.c", "#include <STDIO.H>\n" + SOLUTIONS["flat_grid"].read_text())
    result = candycorn("diff", solution, stdin=SAMPLE)
    assert (result.status, "does not build as modern C" in result.err) == (0, True)
    assert (
        candycorn("diff", solution, "--no-legacy", "--json", stdin=SAMPLE).json["verdict"] == "CE"
    )


def test_where_every_build_fails_the_errors_are_the_modern_ones():
    with pytest.raises(CompileError) as error:
        built("sol.cpp", "template <auto N> int f() { return N; }\nint main() { return missing; }")
    assert "sol.cpp:2" in str(error.value)
    assert "sol.cpp:1" not in str(error.value)


def test_cpp_is_cpp20_and_online_judge_is_defined():
    text = "#include <cstdio>\nconsteval int f() { return 41 + ONLINE_JUDGE; }\n"
    assert judged("sol.cpp", text + 'int main() { printf("%d", f()); }').verdict is Verdict.AC


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sol.c", '#include <stdio.h>\nint main() { COMMENT\nputs("42"); }'),
        ("sol.cpp", '#include <cstdio>\nint main() { COMMENT\nputs("42"); }'),
        ("sol.py", "'''COMMENT\n'''\nprint(42)  # COMMENT"),
        *(
            needing(name, name, text, id=name)
            for name, text in {
                "Main.java": f"public class Main {{ COMMENT\n{JAVA_MAIN} }}",
                "sol.rs": 'fn main() { COMMENT\nprintln!("42"); }',
                "sol.go": 'package main\nimport "fmt"\nfunc main() { COMMENT\nfmt.Println(42) }',
                "sol.pypy": "print(42)  # COMMENT\n",
            }.items()
        ),
    ],
)
def test_comments_in_gbk_and_latin_1_do_no_harm(name, text):
    # In GBK the last of these characters ends in the byte of a backslash.
    comment = b"/* " + "café".encode("latin-1") + b" */ // " + "迷宫 乗".encode("gbk")
    assert judged(name, text.encode().replace(b"COMMENT", comment)).verdict is Verdict.AC


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("3083.java", f"// public class Old\npublic class CornMaze {{ {JAVA_MAIN} }}"),
        ("my maze.java", f"\ufeffpackage poj.p3083;\nclass A {{}}\nclass Poj {{ {JAVA_MAIN} }}"),
        (
            "a.java",
            f'class A {{ String s = """\n }} /* "\n"""; }}\npublic class B {{ {JAVA_MAIN} }}',
        ),
    ],
)
@pytest.mark.needs("javac")
def test_java_may_name_its_class_file_and_package_as_it_likes(name, text):
    assert judged(name, text).verdict is Verdict.AC


@pytest.mark.needs("javac")
def test_java_without_a_main_method_does_not_build():
    with pytest.raises(CompileError, match="public static void main"):
        built("A.java", "class A { /* void main() */ int main() { return 0; } }")


@pytest.mark.parametrize(
    ("name", "filler"),
    [
        ("a.cpp", "\n"),
        ("a.rs", " \n"),
        ("a.java", "/*public "),
        ("a.py", ";import ("),
        ("a.c", "/"),
    ],
)
def test_a_source_that_is_long_and_odd_is_read_in_one_pass(name, filler):
    text = filler.encode() * (400_000 // len(filler))
    odd = choose_program([Member((name,), 1, lambda: text + b"x")])
    assert len(repaired(odd, legacy=True).units()) == 1


@pytest.mark.parametrize("damaged", ["program/program", "facts.json", "checksum"])
def test_a_damaged_build_is_made_again(damaged):
    program = c(f'puts("42"); /* {damaged} {os.getpid()} */')
    path = built(*program).folder.parent / damaged
    data = path.read_bytes()
    path.unlink()
    write(path, data.replace(b"42\0", b"41\0") if b"42\0" in data else data[:5]).chmod(0o500)
    assert judged(*program).verdict is Verdict.AC


def test_a_python_syntax_error_is_a_compile_error():
    with pytest.raises(CompileError, match="SyntaxError"):
        built("sol.py", "print(42")


def test_a_source_in_utf_16_is_told_so():
    with pytest.raises(CompileError, match="saved as UTF-16"):
        built("sol.py", "print(42)".encode("utf-16"))


def test_a_compiler_that_hangs_is_stopped():
    endless = "constexpr long f(int n) { long s = 0; for (int i = 0; i < 99999; i++) s += i ^ n;"
    endless += "return s; }\n" + "".join(f"static_assert(f({n}));\n" for n in range(900))
    slow = source("sol.cpp", endless + "int main() {}")
    slow = replace(slow, language=replace(slow.language, build_seconds=1))
    with pytest.raises(CompileError, match="stopped: it took too long"):
        build(slow, BuildOptions())


def test_a_compiler_that_floods_is_stopped():
    text = f"#if __INCLUDE_LEVEL__ < 14\n#error {'x' * 9000}\n" + "#include __FILE__\n" * 2
    with pytest.raises(CompileError, match="stopped: it printed too much") as error:
        built("sol.c", text + "#endif\n")
    assert len(str(error.value)) < 100_000


def test_a_build_is_made_once_even_when_asked_for_in_parallel():
    text = f'#include <stdio.h>\nint main(void) {{ puts("{os.getpid()}"); }}'
    with ThreadPoolExecutor(4) as pool:
        programs = list(pool.map(lambda _: built("sol.c", text).folder / "program", range(4)))
    made = programs[0].stat()
    assert set(programs) == {built("sol.c", text).folder / "program"}
    assert programs[0].stat().st_mtime_ns == made.st_mtime_ns


@pytest.mark.long
def test_the_header_of_everything_is_precompiled_once_it_is_often_used(tmp_path, monkeypatch):
    monkeypatch.setenv("CANDYCORN_CACHE", str(tmp_path))
    everything = "#include <bits/stdc++.h>\n"
    main = 'int main() { std::printf("%d", 42); }'
    assert judged("sol.cpp", everything + main).verdict is Verdict.AC
    assert not list(tmp_path.rglob("*.gch"))
    write("builds/header-wanted", "...")
    assert judged("sol.cpp", f"// Mine.\n{everything * 2}{main}").verdict is Verdict.AC
    [header] = tmp_path.rglob("*.gch")
    bare = source("sol.cpp", main)
    tools, work = toolchain_of(bare.language), tmp_path / "work"
    work.mkdir()
    assert compile_source(
        bare, tools, BuildOptions(legacy=False, header=header.with_suffix("")), work
    )

    assert not header_worth_having(source("sol.cpp", f"#define NDEBUG\n{everything}{main}"))
    header.chmod(0o600)
    header.write_bytes(b"damaged")
    assert judged("sol.cpp", f"{everything}\n{main}").verdict is Verdict.AC


@pytest.mark.long
def test_a_build_with_sanitizers_has_a_header_of_its_own_with_the_assertions(tmp_path, monkeypatch):
    monkeypatch.setenv("CANDYCORN_CACHE", str(tmp_path))
    write("builds/header-wanted", "...")
    text = "#include <bits/stdc++.h>\nint main() { std::vector<int> a; a.reserve(9); a[1] = 1; }"
    program = build(source("sol.cpp", text), BuildOptions(sanitized=True))
    assert len(list(tmp_path.rglob("*.gch"))) == 1
    assert b"Assertion" in program.run(b"", Limits(cpu_seconds=5)).stderr


@pytest.mark.long
def test_a_header_that_cannot_be_precompiled_is_done_without(tmp_path):
    write("builds/header-wanted", "...")
    solution = write(
        "sol.cpp", f"#include <bits/stdc++.h>\n{SOLUTIONS['heading_vector'].read_text()}"
    )
    result = candycorn(
        *("diff", solution),
        stdin=SAMPLE,
        env={"CANDYCORN_CACHE": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20 << 20,) * 2),
    )
    assert (result.status, result.err) == (0, "Problem: the built-in maze.\n")
    assert (tmp_path / "builds/header-failed").exists()


def test_a_build_that_is_removed_and_made_again_still_runs():
    text = f"print(42)  # {os.getpid()}"
    for _ in range(5):
        assert judged("sol.py", text).verdict is Verdict.AC
        shutil.rmtree(built("sol.py", text).folder.parent)


def test_a_header_beside_ones_own_solution_is_used_and_watched_but_not_seen_by_grade():
    folder = 'it\'s a "folder" $HOME 迷宫'
    text = SOLUTIONS["flat_grid"].read_text().replace("walk(start, 3)", "walk(start, LEFT)")
    solution = write(f"{folder}/-my sol.C", '#include "lib/hands.h"\n' + text)
    write(f"{folder}/lib/hands.h", "#define LEFT 3")
    assert candycorn("diff", solution, stdin=SAMPLE).status == 0
    assert candycorn("grade", solution, "--json").json["submissions"][0]["verdict"] == "CE"
    write(f"{folder}/lib/hands.h", "#define LEFT 1")
    assert candycorn("diff", solution, stdin=SAMPLE).status == 1


def test_an_executable_is_run_as_it_is():
    program = built("sol.c", SOLUTIONS["flat_grid"].read_text()).folder / "program"
    assert candycorn("diff", write("a.out", program.read_bytes()), stdin=SAMPLE).status == 0
    assert candycorn("grade", "a.out").status == 0


def test_ones_own_python_finds_the_modules_beside_it():
    write("lib/solver.py", "from . import early\n" + SOLUTIONS["padded_string"].read_text())
    write("lib/early.py", "")
    write("first.py", "")
    solution = write("sol.py", "import sys, first\nfrom lib.solver import (\n    walk,\n)")
    assert candycorn("diff", solution, stdin=SAMPLE).status == 0


def test_a_students_headers_may_lie_in_another_folder():
    files = {
        "src/main.c": '#include "m.h"\nint main() { return ZERO; }',
        "include/m.h": "#define ZERO 0",
    }
    write_all("class/ann", files)
    tests = write_all("t", {"1.in": "1", "1.ans": ""})
    assert candycorn("grade", "class", "-p", tests).status == 0
