"""Fixtures: a server of our own on loopback, and a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from oddsmith.web.server import application, listening

# In milliseconds. It only guards against a hang.
PATIENCE = 1000 * int(os.environ.get("ODDSMITH_BROWSER_SECONDS", "120"))
PHONE = {"width": 360, "height": 740}


@contextmanager
def serving(folder, *flags, port=0):
    command = [sys.executable, "-m", "oddsmith", "serve", "--port", str(port), "--no-browser"]
    environment = {**os.environ, "ODDSMITH_HOME": str(folder)}
    with subprocess.Popen(
        [*command, *flags], env=environment, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            line = server.stdout.readline()
            yield line if "--json" in flags else line.split()[-1]
        finally:
            server.kill()


@contextmanager
def sharing(folder, *flags, port=0):
    """A shared table on loopback. It gives the game master's link and the players'."""
    with serving(folder, "--share", "--host", "127.0.0.1", "--json", *flags, port=port) as line:
        yield SimpleNamespace(**json.loads(line))


def client_at(link):
    """A device that has followed a link, and keeps its cookies."""
    client = httpx.Client(base_url=link.partition("?")[0], timeout=120, trust_env=False)
    client.get(link)
    return client


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with sharing(folder) as links:
        yield SimpleNamespace(**vars(links), folder=folder)


@pytest.fixture
def master(shared):
    with closing(client_at(shared.master)) as client:
        yield client
        for file in (shared.folder / "fights").glob("*"):
            file.unlink()


@pytest.fixture
def join(shared):
    """Each call is another player's device."""
    with ExitStack() as clients:
        yield lambda: clients.enter_context(closing(client_at(shared.players)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def address(folder):
    with serving(folder) as address:
        yield address


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        yield client
        for fight in client.get("/api/fights").json()["fights"]:
            client.delete(f"/api/fights/{fight['name'].replace('/', '')}")


@contextmanager
def serving_in_this_process(links=None):
    """So that a test can patch it. It gives the address."""
    server = uvicorn.Server(uvicorn.Config(application(links), log_config=None, ws="none"))
    with listening("127.0.0.1", [0]) as listener, ThreadPoolExecutor(1) as thread:
        thread.submit(server.run, [listener])
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True


@pytest.fixture
def client_of_this_process():
    with (
        serving_in_this_process() as address,
        httpx.Client(base_url=address, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def browser():
    found = (
        os.environ.get("ODDSMITH_CHROMIUM")
        # The full browser builds its own address bar for every visit, which takes seconds.
        or shutil.which("chromium-headless-shell")
        or shutil.which("chromium")
        or shutil.which("google-chrome")
    )
    if not found:
        stop = pytest.fail if os.environ.get("ODDSMITH_NEEDS_BROWSER") else pytest.skip
        stop("NO BROWSER, so the pages are untested: install chromium or set ODDSMITH_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=Path(found), args=["--disable-gpu"])


@pytest.fixture
def visit(browser, address, client):
    """Opens a page in a browser of its own, which must log no error and ask no other host."""
    problems, contexts = [], []
    expect.set_options(timeout=PATIENCE)

    def visit(path, root=address):
        if path.startswith("http"):
            root, path = re.fullmatch(r"(http://[^/]+/)(.*)", path).groups()
        contexts.append(browser.new_context(viewport=PHONE, has_touch=True))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda sent: sent.url.startswith((root, "data:")) or problems.append(sent.url),
        )
        page.goto(root + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []
