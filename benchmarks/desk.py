"""How long a person waits in the browser: for an answer, for a new fold, and for the next item to review.

    python -m benchmarks.desk   (about two minutes; needs Chromium)

It starts the demo portal, whose stars are synthetic. Each time runs from the key or click to the first frame that is
painted after the points are drawn.
"""

import re
import shutil
import statistics
import time

import numpy as np
from playwright.sync_api import sync_playwright

from lightcurves.synthetic import binary
from tests.portal import running_portal, wait
from tests.synthetic import table

DECISIONS, ANSWERS, REFOLDS = 60, 8, 10
LONG_CURVE = 500_000

# The stopwatch is in the page, so that Playwright's own round trips do not count.
STOPWATCH = """fresh => {
    const before = document.querySelector("[data-plots]");
    window.waited = new Promise((done) => addEventListener("keydown", ({timeStamp}) => {
        const look = () => {
            const card = document.querySelector("[data-plots][data-ready]");
            if (!card || (fresh && card === before)) return requestAnimationFrame(look);
            setTimeout(() => done(performance.now() - timeStamp));
        };
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""


def after_key(page, key, *, fresh):
    """Milliseconds until the plot is painted: a `fresh` one, or the same one again."""
    page.evaluate(STOPWATCH, fresh)
    page.keyboard.press(key)
    return page.evaluate("window.waited")


def until_answered(page, act):
    page.goto("/")
    start = time.perf_counter()
    act()
    page.locator(".result:has(.prediction) [data-ready]").wait_for()
    return 1000 * (time.perf_counter() - start)


def say(what, times):
    spread = f" (95th percentile {np.percentile(times, 95):.0f}, of {len(times)})" if len(times) > 1 else ""
    print(f"{what}: {statistics.median(times):.0f} ms{spread}", flush=True)


def review(page, password):
    page.goto("/accounts/login/?next=/review/desk/")
    page.fill("[name=login]", "curator")
    page.fill("[name=password]", password)
    page.keyboard.press("Enter")
    page.locator("[data-ready]").wait_for()
    say("From a decision to the next item", [after_key(page, "a", fresh=True) for _ in range(DECISIONS)])


def classify(page):
    example = page.get_by_role("button", name="Contact binary")
    until_answered(page, example.click)  # the workers warm up
    say("From an example to its answer", [until_answered(page, example.click) for _ in range(ANSWERS)])

    data = table(binary(np.random.default_rng(0), "SD", points=LONG_CURVE))
    file = {"name": "long.csv", "mimeType": "text/csv", "buffer": data}
    waited = until_answered(page, lambda: page.set_input_files("[type=file]", file))
    say(f"From a file of {LONG_CURVE:,} points to its answer", [waited])
    page.get_by_label("Period (days)").focus()
    page.keyboard.press("End")
    keys = ["1", "Backspace"] * (REFOLDS // 2)
    say("From a typed digit to its new fold", [after_key(page, key, fresh=False) for key in keys])


def main():
    with running_portal("--demo") as portal, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(base_url=portal.url, viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        classify(page)
        review(page, wait(lambda: re.search(r"the password (\w+)", portal.log.read_text()), 60)[1])


if __name__ == "__main__":
    main()
