"""The modeller's path: from the home page to an answer, a download and a contribution."""

import numpy as np
import pytest
from playwright.sync_api import expect

from lightcurves.folding import fold_phases
from lightcurves.rendering import png, render
from submissions.models import Submission
from tests.conftest import synthetic, table

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def settle(page, work):
    """Lets the workers answer what the page is waiting for."""

    def run():
        expect(page.locator("#progress.busy")).to_be_visible()
        work()
        expect(page.locator("#progress.busy")).to_have_count(0)

    return run


def choose(page, data, name="star.csv"):
    page.goto("/")
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def deepest_phases(page):
    """Where the lowest tenth of the drawn dots lie, read back from the canvas."""
    page.locator("[data-ready]").wait_for()
    return np.array(
        page.locator("[data-panel=folded]").evaluate("""panel => {
            const canvas = panel.querySelector("canvas"), area = panel.querySelector(".u-over");
            const [width, height] = [area.clientWidth, area.clientHeight];
            const {data} = canvas.getContext("2d").getImageData(area.offsetLeft, area.offsetTop, width, height);
            const phases = [];
            for (let pixel = Math.floor(0.85 * height) * width; pixel < width * height; pixel++)
                if (data[4 * pixel + 2] > data[4 * pixel] + 100) phases.push(0.25 + (pixel % width) / width);
            return phases;
        }""")
    )


def test_one_click_gives_an_answer_whose_fold_follows_the_period(page, settle, assert_accessible):
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("button", name="Semi-detached binary").click()
    settle()
    expect(page.locator(".prediction h2")).to_contain_text("Semi-detached")
    assert deepest_phases(page) == pytest.approx(1, abs=0.05)
    assert_accessible(page)

    period = float(page.get_by_label("Period (days)").input_value())
    page.get_by_role("button", name="Double").click()
    expect(page.locator("[data-note]")).to_contain_text("Folded on")
    assert set(np.round(2 * deepest_phases(page)) / 2) == {0.5, 1}  # before any worker has run
    settle()
    assert Submission.with_trials.get().used_period == pytest.approx(2 * period, rel=1e-3)
    expect(page.get_by_role("button", name="Double")).to_be_focused()

    page.get_by_label("Period (days)").fill("-1")
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("positive number")
    page.get_by_label("Period (days)").fill(str(period))
    page.keyboard.press("Enter")
    settle()
    with page.expect_download() as download:
        page.get_by_label("PHOEBE, cleaned").click()
    assert np.loadtxt(download.value.path()).shape[1] == 3

    page.set_viewport_size(PHONE)
    page.get_by_label("Switch between light and dark").click()
    assert_accessible(page)


def test_an_answer_does_not_replace_what_is_being_typed(page, settle, work):
    choose(page, table(synthetic()))
    settle()
    page.get_by_role("button", name="Halve").click()
    expect(page.locator("#progress.busy")).to_be_visible()
    page.get_by_label("Period (days)").fill("0.4")
    with page.expect_response(lambda reply: reply.url == page.url and reply.status == 200):
        work()
    page.wait_for_timeout(300)
    expect(page.get_by_label("Period (days)")).to_have_value("0.4")


def test_a_question_is_answered_and_a_reading_changed(page, settle, assert_accessible):
    rows = [f"{name},{row}" for name in ("<i>A</i>", "B") for row in table(synthetic()).decode().splitlines()[1:]]
    choose(page, "\n".join(["star,time,mag,error", *rows]).encode())
    settle()
    assert_accessible(page)
    page.get_by_role("button", name="<i>A</i>").click()
    settle()
    page.get_by_label("Brightness is").select_option("flux")
    settle()
    expect(page.get_by_text("400 fluxes against time")).to_be_visible()


def test_dropped_files_are_told_apart_by_band_and_go_on_to_a_contribution(page, settle, sign_in, contributor):
    sign_in(contributor)
    star = synthetic()
    files = {band: table(star).decode().replace("mag", f"{band}mag") for band in "BV"}
    page.goto("/")
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name + ".csv"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        files,
    )
    settle()
    expect(page.locator("[data-legend] button")).to_have_text(["B", "V"])
    page.get_by_role("link", name="Contribute this star").click()
    assert float(page.locator("[name=period]").input_value()) == pytest.approx(star.period, rel=1e-4)
    expect(page.get_by_text("V.csv")).to_be_visible()


def test_pasting_is_enough_and_the_result_can_be_deleted(page, settle):
    page.goto("/")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", table(synthetic()).decode().replace(",", "\t"))
    page.get_by_label("Or paste columns").press("ControlOrMeta+v")
    settle()
    expect(page.get_by_text("400 magnitudes against time")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete now").click()
    expect(page.get_by_text("The result and its files are deleted.")).to_be_visible()
    assert not Submission.with_trials.exists()


def test_a_picture_is_classified_and_an_unreadable_file_is_explained(page, settle, assert_accessible):
    star = synthetic()
    fold = fold_phases((star.curve.time - star.epoch) / star.period, star.curve.flux()[0])
    choose(page, png(render(fold)), "figure.png")
    settle()
    expect(page.locator(".prediction h2")).to_be_visible()
    expect(page.locator("img.picture")).to_have_js_property("naturalWidth", 256)
    choose(page, b"Dear colleague,\nthe data will follow.", "letter.txt")
    settle()
    expect(page.locator(".notice.failed")).to_contain_text("letter.txt")
    assert_accessible(page)
