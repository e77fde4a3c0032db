"""A data user's path: from the catalogue to a star and its files, and to a release."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from catalogue.releases.building import build_waiting
from tests.catalogue.stars import accepted, listed, waiting

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def star(page, contributor, curator):
    waiting(contributor, "C", 2, name="Not accepted")
    listed({"name": "Wide", "period": 300.0, "depth": 0.9, "ra": 200.0, "dec": -40.0, "morphology": "D"})
    claim = {"aliases": "TYC 1-2-3", "ra": 10.5, "dec": 50.25, "reference": "10.1000/xyz", "mass_ratio": 0.4}
    return accepted(contributor, curator, "C", 0, name="V1 Syn", **claim).star


def test_a_visitor_finds_a_star_and_takes_its_curve(page, star, assert_accessible):
    page.goto("/stars/")
    expect(page.get_by_role("heading", name="2 stars")).to_be_visible()
    expect(page.get_by_text("Not accepted")).to_have_count(0)
    assert_accessible(page)
    page.get_by_label("Name or position").fill("tyc 1-2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="1 star")).to_be_visible()
    with page.expect_download() as export:
        page.get_by_role("link", name="Export CSV").click()
    assert [line.split(",")[1] for line in export.value.path().read_text().splitlines()] == ["name", "V1 Syn"]

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(PHONE)
    page.get_by_role("link", name="V1 Syn").click()
    expect(page.locator("[data-panel=folded] canvas")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as curve:
        page.get_by_role("link", name="ECSV").click()
    assert curve.value.path().read_text().startswith("# %ECSV")


def test_the_diagram_filters_and_the_map_opens_a_star(page, star):
    page.goto("/stars/")
    box = page.locator("[data-diagram] .mark.C")
    expect(box).to_be_visible()
    x, y = box.bounding_box()["x"], box.bounding_box()["y"]
    page.mouse.move(x - 15, y - 15)
    page.mouse.down()
    page.mouse.move(x + 30, y + 30, steps=2)
    page.mouse.up()
    expect(page.get_by_role("heading", name="1 star")).to_be_visible()
    assert float(page.get_by_label("Period from").input_value()) < star.period
    page.locator("[data-sky] .mark.C").click()
    expect(page).to_have_url(re.compile(f"/stars/{star.pk}/$"))


def test_an_admin_publishes_a_release_and_a_visitor_downloads_it(page, star, admin, sign_in, assert_accessible):
    page.set_viewport_size(PHONE)
    sign_in(admin)
    page.goto("/releases/")
    expect(page.get_by_text("No release yet")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Make a release").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    build_waiting()
    expect(page.get_by_role("link", name="Download")).to_be_visible(timeout=30_000)
    assert_accessible(page)

    page.context.clear_cookies()
    page.goto("/releases/")
    assert_accessible(page)
    with page.expect_download() as release:
        page.get_by_role("link", name="zip").click()
    assert "manifest.csv" in zipfile.ZipFile(release.value.path()).namelist()
