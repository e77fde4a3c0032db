"""What all pages share, and the pages that belong to no one's path."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_public_pages_are_accessible_on_a_phone(page, assert_accessible, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    for address in ("/", "/api/", "/accounts/login/", "/accounts/signup/", "/nowhere/"):
        page.goto(address)
        assert_accessible(page)


def test_the_chosen_theme_outlasts_the_page(page):
    page.goto("/")
    page.get_by_label("Switch between light and dark").press("Enter")
    page.goto("/accounts/login/")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
