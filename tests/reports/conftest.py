import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ON_LOOPBACK = "--host-resolver-rules=MAP plain.test 127.0.0.1"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, ON_LOOPBACK])


@pytest.fixture
def page(browser):
    """A phone, on which any error or any request but for a page fails the test."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: ".html" in asked.url or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []
