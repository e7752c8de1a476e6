"""Runs each test of the page on both engines. `cargo build` and `cargo xtask site` must have run.

Set ARENA2048_SCREENSHOTS to a folder to keep pictures.
"""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import FIRST_BOARD, Server, Site, expect_board

DESKTOP = {"width": 940, "height": 680}


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))


@pytest.fixture(scope="session")
def firefox(playwright):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("cache")) as server:
        yield server


@pytest.fixture(scope="session")
def site():
    with Site() as site:
        yield site


@pytest.fixture(params=["server", "site"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def context(browser):
    """A new browser profile. No page of it may throw, or ask another host for anything."""
    context = browser.new_context(viewport=DESKTOP, has_touch=True)
    problems = []
    context.on("weberror", lambda error: problems.append(error.error))
    own = ("http://127.0.0.1:", "blob:", "file:")
    context.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    yield context
    context.close()
    assert problems == []


@pytest.fixture
def page(context, engine):
    page = context.new_page()
    page.goto(engine.address)
    expect_board(page, "play", FIRST_BOARD)
    return page
