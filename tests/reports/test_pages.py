import csv
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.classes import write_zip
from tests.support.command import candycorn, contents, write
from tests.support.mazes import SAMPLE, SOLUTIONS

MARKUP = "<img src=x onerror=document.title='hacked'>"
FORMULA = "=1+1;@SUM(A1)"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    swapped = SOLUTIONS["swapped_hands"].read_text()
    programs = {
        MARKUP: f"print('</pre>{MARKUP}'.replace(' ', '/'))".replace("'hacked'", "1"),
        "王 伟": swapped,
        "Ann": swapped + "\n",
        "Bob": SOLUTIONS["padded_string"].read_text(),
        FORMULA: f"</pre>{MARKUP}",
    }
    files = {
        f"{name}_{number}_assignsubmission_file/maze.py": text
        for number, (name, text) in enumerate(programs.items(), 1)
    }
    tests = write(folder / "tests/sample/a.in", SAMPLE).parents[1]
    zipped = write_zip(folder / "class.zip", files)
    assert candycorn("grade", zipped, "--tests", tests, "--report", folder / "out").status == 1
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A phone, on which any error or any request but for a page fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: asked.url.endswith(".html") or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []


@pytest.mark.needs("chromium")
def test_every_page_fits_a_phone_and_shows_markup_as_text(page, report):
    with_markup = 0
    for path in report.rglob("*.html"):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("img").count() == 0
        with_markup += MARKUP in page.inner_text("body")
    assert with_markup == 3


@pytest.mark.needs("chromium")
def test_the_class_is_summed_up_and_sorts_by_keyboard(page, report):
    page.goto((report / "index.html").as_uri())
    assert "1 of 5 accepted" in page.inner_text(".lead")
    assert "2 students. The hint: your left and right" in page.inner_text("summary")
    for first in "0", "100":
        page.get_by_role("button", name="Score").press("Enter")
        assert page.inner_text("#students tbody tr td:nth-child(4)") == first
    page.locator("#students").get_by_role("link", name="王 伟").press("Enter")
    page.wait_for_url("**/students/*")
    assert page.inner_text("h1") == "王 伟 (2)"


@pytest.mark.needs("chromium")
def test_a_slider_steps_a_walker_from_s_to_e(page, report):
    page.goto((report / "students/Ann-3.html").as_uri())
    rows = page.text_content("details pre").splitlines()[2:]

    def under_the_walker(figure):
        x, y = (int(float(figure.locator("circle").get_attribute(axis))) for axis in ("cx", "cy"))
        return rows[y][x]

    assert page.locator("figure").count() == 3
    for figure in page.locator("figure").all():
        seen = [under_the_walker(figure)]
        for key in "ArrowRight", "End":
            figure.get_by_role("slider").press(key)
            seen.append(under_the_walker(figure))
        assert seen == ["S", ".", "E"]


def test_a_students_page_tells_nothing_of_the_others(report):
    text = (report / "students/Ann-3.html").read_text()
    assert not any(other in text for other in ("Bob", "王", "index.html", str(report.parent)))


def test_the_spreadsheet_opens_in_excel_and_runs_no_formula(report):
    data = (report / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    rows = {row["id"]: row for row in csv.DictReader(data.decode("utf-8-sig").splitlines())}
    assert (rows["2"]["name"], rows["4"]["score"]) == ("王 伟", "100")
    assert rows["5"]["name"] == "'=1+1;'@SUM(A1)"


def test_hidden_tests_do_not_reach_a_page_even_through_what_a_program_prints():
    write("tests/1.in", "top-secret-input\n")
    write("tests/1.ans", "top-secret-answer\n")
    write("class/echo.py", "print(input())")
    write("class/crash.py", "raise ValueError(input())")
    arguments = "grade", "class", "--problem", "tests", "--report", "out"
    candycorn(*arguments)
    assert all(b"top-secret" in page for page in contents("out/students").values())
    candycorn(*arguments, "--hide-tests")
    assert [b"top-secret" in page for page in contents("out/students").values()] == [False] * 2
    assert "top-secret" in Path("out/results.json").read_text()
