"""A real browser on a live server."""

import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parent / "vendor/axe-core/axe.min.js"

expect.set_options(timeout=30_000)  # for a busy machine; a page that is right never waits for it


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, which Django takes for async code; so it ends with the module."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, live_server, transactional_db):
    """Fails the test on a script error, a breach of the content security policy, or a request to another host."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1440, "height": 900})
    page, faults = context.new_page(), []

    def on_console(message):
        refusal = "responded with a status of 4" in message.text and "/static/" not in message.location["url"]
        overtaken = message.text.startswith(
            ("htmx:sendAbort", "htmx:afterRequest")
        )  # a poll, by the user's own request
        if message.type == "error" and not refusal and not overtaken:
            faults.append(f"{message.text} ({message.location['url']})")

    def on_request(request):
        if not request.url.startswith((live_server.url, "data:", "blob:")):
            faults.append(f"A request to {request.url}")

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", on_request)
    yield page
    context.close()
    assert not faults


@pytest.fixture
def sign_in(page, live_server):
    def as_user(user):
        client, name = Client(), settings.SESSION_COOKIE_NAME
        client.force_login(user)
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])

    return as_user


@pytest.fixture
def assert_accessible():
    """Fails on what axe-core calls serious or critical, and on a page that is wider than its window."""

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert not [(found["id"], node["html"], node["failureSummary"]) for found in serious for node in found["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0

    return check
