"""Headless Chromium through Playwright, and axe-core's check of a page.

A test module imports the fixtures `chromium` and `new_page`, and then:

    def test_something(new_page):
        page = new_page(PHONE)
        page.goto(address)
        assert violations(page) == []
"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Page, sync_playwright

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 900}
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
# Preloading fetches style sheets again, which a strict Content-Security-Policy refuses and logs.
_AXE_OPTIONS = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "preload": False}


@pytest.fixture(scope="module")
def chromium():
    """One for each module, since a thread can hold only one Playwright at a time."""
    if not CHROMIUM:
        pytest.skip("This needs Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Each page has its own cookies. Options go to Playwright's `new_context`. An error in a script fails the test."""
    contexts, errors = [], []

    def opened(viewport=DESKTOP, **options):
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def violations(page: Page) -> list[str]:
    """What the page, as it stands, breaks of WCAG 2.1 A and AA. It needs JavaScript to be on."""
    path = os.environ.get("AXE_CORE")
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("This needs AXE_CORE, the path of axe.min.js from the npm package axe-core.")
    if not page.evaluate("'axe' in window"):
        # Evaluated, since the page's policy would refuse a script element.
        page.evaluate(f"() => {{ {Path(path).read_text('utf-8')} }}")
    found = page.evaluate("async options => (await axe.run(document, options)).violations", _AXE_OPTIONS)
    return [
        f"{rule['id']} at {node['target']}: {' '.join(node['failureSummary'].split())}"
        for rule in found
        for node in rule["nodes"]
    ]
