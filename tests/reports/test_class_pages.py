"""What a teacher and a student can find on the pages of an ordinary problem, in a browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.command import candycorn, write_all

pytestmark = pytest.mark.needs("chromium")

DOUBLES = {
    f"{'big' if n > 5 else 'tiny'}/{n}.{e}": f"{v}\n"
    for n in (0, 3, 9)
    for e, v in (("in", n), ("ans", 2 * n))
}
PLAIN_HOST = "plain.test"
"""The browser of these tests takes it for 127.0.0.1."""
N = "n = int(input())\n"


def graded(programs, problem, *options):
    arguments = write_all("class", programs), "-p", write_all("p", problem), "--report", "out"
    assert candycorn("grade", *arguments, *options).status in (0, 1)


def visit(page, name):
    page.goto(Path(f"out/{name}.html").resolve().as_uri())
    return page.inner_text("main")


def test_groups_settings_and_shared_mistakes_name_their_students(page):
    long = "print('x' * 300_000, %s)"
    programs = {
        "ann.py": N + "print(n * n)",
        "bob.py": N + "print(n ** 2)",
        "cy.py": N + "print(9 if n == 3 else 2 * n)",
        "dee.py": N + "print([0, 2, 4, 6][n])",
        "eve.py": N + "print({0: 0, 3: 6}[n])",
        "fay.py": N + "print([0, 0, 0, 6][n])",
        "gus.py": long % 1,
        "hal.py": long % 2,
        "ida.py": "print(2 * int(input('n? ')))",
        "jo.py": "print(2 * int(input('Number: ')))",
    }
    graded(programs, DOUBLES)
    visit(page, "index")
    groups = [each.locator("a").all_inner_texts() for each in page.locator(".mistake").all()]
    assert sorted(groups) == [["ann.py", "bob.py"], ["dee.py", "fay.py"]]
    squares, crashes = (page.locator(".mistake", has_text=name) for name in ("ann", "dee"))
    assert [each.strip() for each in squares.locator("pre").all_inner_texts()] == ["3", "6", "9"]
    assert "IndexError" in crashes.inner_text()
    forgiven = page.inner_text(".forgiven")
    assert "2 students fail only because of their prompts" in forgiven
    assert "ignore-prompts = true" in forgiven
    tiny = page.locator(".failed", has_text="tiny")
    tiny.locator("summary").click()
    assert len(tiny.get_by_role("link").all()) == int(tiny.locator("b").inner_text()) == 7
    tiny.get_by_role("link", name="cy.py").click()
    assert page.inner_text("h1") == "cy.py"


@pytest.mark.needs("rustc")
def test_the_line_of_the_first_error_is_marked(page):
    sorts = "#include <algorithm>\nstruct P { int x; };\n\n\n\nint main() {\n  P p[2];\n"
    sorts += "  std::sort(p, p + 2);\n}"
    rust = 'fn other() {\n    if (true) {}\n}\nfn main() {\n    other();\n    let n: i32 = "";\n}'
    graded({"a.cpp": sorts, "b.rs": rust}, DOUBLES, "--no-legacy")
    for name, line in ("a-cpp", "std::sort"), ("b-rs", "let n"):
        visit(page, f"students/{name}")
        assert line in page.inner_text(".marked")


def test_a_hidden_failure_tells_the_student_its_kind_and_the_teacher_its_input(page):
    problem = {"sample/1.in": "1", "sample/1.ans": "1", "secret/1.in": "4711", "secret/1.ans": "1"}
    in_c = '#include <stdio.h>\nint main() {\n  int n; scanf("%%d", &n);\n  printf("%%d", %s);\n}'
    programs = {
        "slow.py": N + "while n > 1: pass\nprint(1)",
        "index.py": N + "print([0, 1][n])",
        "sly.py": N + "if n > 1: raise type(f'E{n}Error', (Exception,), {})(n)\nprint(1)",
        "zero.c": in_c % "4710 / (4711 - n)",
        "early.c": in_c % "n / (n - 1)",
    }
    graded(programs, problem, "--hide-tests", "--time-limit", 0.2)
    told = {
        "slow-py": "more than 0.4 s",
        "index-py": "IndexError, at line 2",
        "sly-py": "at line 2",
        "zero-c": "a division by zero, at line 4",
        "early-c": "line 4: division by zero",
    }
    for name, words in told.items():
        assert words in visit(page, f"students/{name}")
        assert "4711" not in page.content() or name == "zero-c"
    assert "n / (n - 1)" in page.inner_text(".marked")
    visit(page, "index")
    page.locator("#students").get_by_role("link", name="index.py").click()
    assert page.inner_text("pre >> nth=1").strip() == "4711"
    graded({}, {}, "--show-tests", "--time-limit", 0.2)
    assert not Path("out/teacher").exists()


def test_under_a_checker_no_right_line_is_marked(page):
    checker = """import sys
lines = sys.stdin.read().split()
wrong = [n for n in range(300) if lines[n : n + 1] not in (["a"], ["b"])]
if wrong: open(sys.argv[3] + "/teammessage.txt", "w").write(f"Case {wrong[0] + 1} is wrong.")
exit(43 if wrong else 42)"""
    problem = {"1.in": "300", "1.ans": "a\n" * 300, "checker.py": checker}
    graded({"a.py": "for n in range(300): print('c' if n == 200 else 'b')"}, problem)
    assert "Case 201 is wrong." in visit(page, "students/a-py")
    assert page.locator("mark").count() == 0


def test_a_large_test_can_be_downloaded_whole_unless_it_is_secret(page):
    given = "12345 " * 147_200 + "\n"
    graded({"a.py": "print(0)"}, {"1.in": given, "1.ans": "1"})
    assert "[cut short]" in visit(page, "students/a-py")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert Path(download.value.path()).read_text() == given
    graded({}, {}, "--hide-tests")
    assert "12345" not in Path("out/students/a-py.html").read_text()


def test_an_empty_file_for_one_of_three_problems_is_incomplete(page):
    problem = {f"{name}/sample/1.{ending}": "1" for name in "xyz" for ending in ("in", "ans")}
    graded({"ann/x.py": "print(1)", "ann/y.py": "print(input())", "ann/z.py": ""}, problem)
    visit(page, "students/ann")
    assert page.inner_text(".lead .verdict") == "Incomplete"
    results = page.locator("#problems .verdict")
    assert results.all_inner_texts() == ["Accepted", "Accepted", "Nothing to run"]
    assert results.last.bounding_box()["y"] < page.viewport_size["height"]
    assert "Incomplete" in visit(page, "index")


@pytest.mark.parametrize("width", [844, 1280])
def test_ids_stay_whole_beside_a_long_name(page, width):
    name = "Maria " * 30
    graded(
        {
            f"{name}Lee_1234567_assignsubmission_file/a.py": "",
            "A_8_assignsubmission_file/a.py": "1",
        },
        DOUBLES,
    )
    page.set_viewport_size({"width": width, "height": 600})
    visit(page, "index")
    lines = """cell => { const range = new Range(); range.selectNodeContents(cell);
        return range.getClientRects().length }"""
    assert [cell.evaluate(lines) for cell in page.locator(".id").all()] == [1, 1]


def test_the_input_can_be_copied_from_a_page_served_over_plain_http(browser):
    graded({"a.py": "print(1)"}, {"1.in": "7 <b>\n8\n", "1.ans": "2"})
    handler = partial(SimpleHTTPRequestHandler, directory="out")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        # A browser trusts 127.0.0.1 as it does https, and this name as it does any other host.
        page.goto(f"http://{PLAIN_HOST}:{server.server_port}/students/a-py.html")
        server.shutdown()
        assert page.evaluate("navigator.clipboard") is None
        page.get_by_role("button", name="Copy").click()
        page.evaluate("document.body.append(document.createElement('textarea'))")
        page.locator("textarea").press("Control+V")
        assert page.locator("textarea").input_value() == "7 <b>\n8\n"


def test_a_page_explains_each_kind_of_failure_and_a_groups_link_lands_on_its_own(page):
    program = N + "while n == 9: pass\nprint(n * n // n + 1)"
    graded({"ann.py": program}, DOUBLES, "--time-limit", 0.2)
    text = visit(page, "students/ann-py")
    assert all(each in text for each in ("more than 0.4 s", "at line 3 of ann.py", "Wrong answer"))
    for group, heading in ("big", "Time limit"), ("tiny", "Run-time error"):
        visit(page, "index")
        page.locator(".failed", has_text=group).locator("summary").click()
        page.locator(".failed[open] a").click()
        assert page.inner_text(":target h3").startswith(heading)


def test_shared_mistakes_count_calls_and_a_misnamed_function_is_one(page):
    calls = ["median([1, 2, 3, 4])", *(f"median([{n}])" for n in range(59))]
    problem = {"1.in": "\n".join(calls), "1.ans": "\n".join(["2.5", *map(str, range(59))])}
    upper = "def median(a): return -1 if a == [%d] else a[len(a) // 2]"
    programs = {f"s{n}.py": upper % n for n in range(6)}
    programs |= {f"m{n}.py": f"def middle{n}(a): pass" for n in range(4)}
    graded(programs, problem, "--calls")
    visit(page, "index")
    assert page.locator(".mistake h3").all_inner_texts() == [
        "6 students get the same call wrong, in the same way",
        "4 students have nothing named median",
    ]
    assert page.locator(".mistake td").all_inner_texts()[:3] == [calls[0], "2.5", "3"]
    page.locator(".mistake a").first.click()
    assert calls[0] in page.inner_text(":target .calls")


def test_weights_and_the_ids_of_namesakes_are_shown_and_a_long_name_fits_a_phone(page):
    long = "a_very_long_name_of_a_problem_" * 3
    for name, weight in (long, 3), ("short", 1):
        write_all(f"p/{name}", DOUBLES | {"candycorn.toml": f"weight = {weight}"})
    folders = (f"Ann Lee_{n}_assignsubmission_file" for n in (1, 2))
    graded({f"{each}/short.py": N + "print(0)" for each in folders}, {})
    for name in "index", "students/Ann-Lee-1":
        assert "75%" in visit(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("#problems .number").last.bounding_box()["x"] < 340
    visit(page, "index")
    assert page.locator(".failed a").all_text_contents()[:2] == ["Ann Lee (1)", "Ann Lee (2)"]


def test_the_input_can_be_copied_from_a_file_without_the_clipboard_api(page):
    graded({"ann.py": "print(1)"}, {"1.in": "4711", "1.ans": "0"})
    page.add_init_script("delete Navigator.prototype.clipboard")
    visit(page, "students/ann-py")
    page.click(".copy")
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    assert page.input_value("textarea") == "4711"
