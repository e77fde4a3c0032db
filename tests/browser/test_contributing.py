"""The contributor's paths, and the whole loop."""

import pytest
from playwright.sync_api import expect

from submissions.models import Submission
from submissions.review.decisions import decide
from submissions.unpacking import unpack_waiting
from tests.sending import curve, star, zipped

PHONE = {"width": 390, "height": 800}


@pytest.fixture(autouse=True)
def patient(page):
    """The first page of a run imports the whole portal."""
    page.set_default_timeout(120_000)


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_round_the_loop(page, contributor, curator, sign_in, work, assert_accessible):
    contributor.set_password("a long phrase")
    contributor.vouched = True
    contributor.save()
    page.goto("/contribute/")
    page.locator("[name=login]").fill("ada")
    page.locator("[name=password]").fill("a long phrase")
    press(page, "Sign in")
    for name, seed in [("b.csv", 0), ("wrong.csv", 1)]:
        page.locator("[name=file]").set_input_files(file(name, curve(seed)))
    page.locator("[name=file]").set_input_files(file("v.csv", curve() + b"\n"))
    press(page, "Remove wrong.csv")
    typed = {"Band of b.csv": "B", "Band of v.csv": "V", "Name": "V523 Cas", "RA": "00:40:06.3", "Dec": "+50 14 16"}
    for label, text in (typed | {"Period": str(star().period)}).items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_label("Morphology").select_option("C")
    page.get_by_label("Evidence").select_option("modelled")
    assert_accessible(page)
    press(page, "Send for review")

    expect(page.get_by_role("alert").first).to_contain_text("needs a reference")
    for label, text in typed.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(text)
    assert_accessible(page)
    page.get_by_label("Reference", exact=True).fill("2004A&A...417..263B")
    press(page, "Send for review")

    expect(page.get_by_text("Your files are stored")).to_be_visible()
    work()
    expect(page.locator(".prediction h2")).to_be_visible()
    expect(page.locator("[data-legend] button")).to_have_text(["B", "V"])
    assert_accessible(page)

    sign_in(curator)
    page.goto("/review/desk/")
    press(page, "Accept as contact")
    expect(page.get_by_role("button", name="Accept as contact")).to_have_count(0)
    page.context.clear_cookies()
    page.goto("/stars/")
    expect(page.get_by_role("link", name="V523 Cas")).to_be_visible()


def test_a_known_star_is_suggested_and_a_failure_mended_on_a_phone(
    page, contributor, curator, sign_in, submitted, work, assert_accessible
):
    decide(submitted(name="V523 Cas", ra=10.026, dec=50.238), by=curator, decision="accept")
    sign_in(contributor)
    page.set_viewport_size(PHONE)
    page.goto("/contribute/")
    page.locator("[name=file]").set_input_files(file("letter.txt", b"The data will follow."))
    page.get_by_label("Name", exact=True).fill("v52")
    press(page, "V523 Cas")
    expect(page.get_by_label("Dec", exact=True)).to_have_value("50.238000")
    expect(page.get_by_label("Morphology")).to_have_value("")
    press(page, "Send for review")
    expect(page.get_by_text("Your files are stored")).to_be_visible()
    work()
    expect(page.get_by_role("heading", name="That could not be read")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="My submissions").click()
    expect(page.locator("tbody .badge")).to_have_text(["failed", "accepted", "contact", "contact"])
    assert_accessible(page)
    page.get_by_role("link", name="V523 Cas").first.click()
    page.get_by_role("link", name="Mend it").click()
    page.get_by_label("Remove letter.txt").check()
    page.locator("[name=file]").set_input_files(file("star.csv", curve()))
    press(page, "Send it again")
    expect(page.get_by_text("Your files are stored")).to_be_visible()
    work()
    expect(page.get_by_text("You have sent the same file before")).to_be_visible()
    assert_accessible(page)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Withdraw")
    expect(page.locator("h1 .badge")).to_have_text("withdrawn")
    assert Submission.objects.count() == 2


def test_a_batch_is_followed_mended_and_withdrawn(page, contributor, sign_in, work, assert_accessible):
    def finish():
        expect(page.get_by_text("Reading the manifest")).to_be_visible()
        while unpack_waiting():
            pass
        work()

    sign_in(contributor)
    page.goto("/batches/")
    page.locator("[name=file]").set_input_files(file("thesis.zip", zipped({"a.csv": curve()})))
    press(page, "Send the batch")
    expect(page.get_by_text("The archive has no manifest.csv")).to_be_visible()
    assert_accessible(page)
    manifest = f"file,name,period,morphology\na.csv,A,{star(0).period},C\nb.csv,B,{star(1).period},W UMa"
    members = {"manifest.csv": manifest, "a.csv": curve(0), "b.csv": curve(1)}
    page.locator("[name=file]").set_input_files(file("thesis.zip", zipped(members)))
    press(page, "Send the batch")
    finish()
    expect(page.get_by_text("1 needs mending")).to_be_visible()
    assert_accessible(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    mended = download.value.path().read_bytes().replace(b"W UMa", b"C")
    page.locator("[name=file]").set_input_files(file("manifest.csv", mended))
    press(page, "Send again")
    finish()
    expect(page.get_by_text("None needs mending")).to_be_visible()
    assert Submission.objects.count() == 2
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Withdraw the batch")
    expect(page.locator("tbody .badge")).to_have_text(["in review", "withdrawn"])
