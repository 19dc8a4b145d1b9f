"""A real Chromium that notes everything a page does wrong, and a static server to point it at."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.support import REPOSITORY, missing_tool


@contextmanager
def chromium():
    names = [os.environ.get("LADDER_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if program is None:
        missing_tool("Chromium is not on PATH; install it, or set LADDER_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, url, width=1280, height=800, **options):
    """Open `url`. The block fails on a console error, a dialog, or a failed or outside request."""
    problems = []

    def block(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note_failure(request):
        if request.failure != "net::ERR_ABORTED":  # Leaving a page aborts its requests.
            problems.append(f"{request.failure}: {request.url}")

    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        context.set_default_timeout(15_000)
        context.route(lambda wanted: urlsplit(wanted).netloc != urlsplit(url).netloc, block)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("requestfailed", note_failure)
        page.on("response", lambda reply: reply.status >= 400 and problems.append(f"{reply.status} {reply.url}"))
        page.goto(url)
        yield page
    assert not problems, problems


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def static_server(folder):
    """Serve a folder as `python -m http.server` does, and give its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def board_on(page):
    """The Reversi discs that the page shows, top row first."""
    return page.locator(".square").evaluate_all(
        "squares => squares.map(s => s.querySelector('.disc')?.classList[1] ?? '.').join('')"
    )


def serious_violations(page, only=None):
    """What axe-core finds on the page as it is now."""
    axe = REPOSITORY / ".venv" / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.is_file():
        missing_tool("axe-core is not installed; `make test` installs it")
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe.read_text(encoding="utf-8"))
    found = page.evaluate(
        "options => axe.run(options)", {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    )["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["target"], node["failureSummary"]) for each in serious for node in each["nodes"][:3]]


def overflows(page):
    """Whether the page as a whole scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
