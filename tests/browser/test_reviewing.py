"""The curator's path: the desk by keyboard, the grid, a batch's sample, a dispute and a merge."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from submissions.models import Batch, Review, Star, Submission
from submissions.review import decide, sampling
from submissions.review.figures import count_if_due
from tests.synthetic import synthetic

PHONE = {"width": 390, "height": 800}


@pytest.fixture(autouse=True)
def _as_curator(sign_in, curator):
    sign_in(curator)


def shows(page, submission):
    expect(page.get_by_role("heading", level=1)).to_have_text(submission.name)
    page.locator("[data-ready]").wait_for()


def press(page, key):
    """Presses a key that sends a form, and waits until its answer has replaced the desk."""
    page.locator("#desk").evaluate("desk => desk.dataset.old = ''")
    page.keyboard.press(key)
    page.locator("#desk:not([data-old])").wait_for()


def test_the_queue_is_cleared_by_keyboard(page, submitted, assert_accessible):
    wrong = submitted("D", 2, morphology="C", evidence="modelled")
    held_out, last = submitted("C", 1), submitted("C", 2)
    Star.objects.filter(pk=held_out.star_id).update(split="test")
    for place, submission in enumerate([wrong, held_out, last]):
        Submission.objects.filter(pk=submission.pk).update(rank=f"2020-01-0{place + 1}T00:00Z")
    count_if_due()
    page.goto("/review/")
    assert_accessible(page)
    page.keyboard.press("r")
    shows(page, wrong)
    expect(page.get_by_text("model against claim")).to_be_visible()
    assert_accessible(page)

    page.keyboard.press("d")
    expect(page.get_by_placeholder("Why is the modelled claim wrong?")).to_be_focused()
    page.keyboard.type("Flat between eclipses")
    press(page, "Enter")
    shows(page, held_out)
    expect(page.get_by_text("The pre-label is hidden")).to_be_visible()
    expect(page.locator(".prediction, .similar")).to_have_count(0)
    press(page, "x")
    expect(page.locator(".last")).to_contain_text("The model said")
    press(page, "u")
    shows(page, held_out)
    press(page, "a")
    shows(page, last)

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)
    page.keyboard.press("f")
    page.keyboard.type("Ask for more points")
    press(page, "Enter")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert_accessible(page)
    assert list(Review.objects.order_by("id").values_list("submission", "decision", "morphology", "comment")) == [
        (wrong.pk, "accept", "D", "Flat between eclipses"),
        (held_out.pk, "reject", "", ""),
        (held_out.pk, "undo", "", ""),
        (held_out.pk, "accept", "C", ""),
        (last.pk, "defer", "", "Ask for more points"),
    ]


def test_a_tried_period_is_kept_or_dropped_before_the_star_is_accepted(page, submitted, work):
    period = synthetic("C", 1).period
    submission = submitted("C", 1, period=period / 2)
    page.goto("/review/desk/")
    shows(page, submission)
    page.keyboard.press("h")
    expect(page.locator("[data-note]")).to_contain_text("Folded on")
    page.keyboard.press("a")
    expect(page.get_by_text("only being tried")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("[data-note]")).not_to_contain_text("Folded on")

    page.keyboard.press("t")
    press(page, "k")
    expect(page.get_by_text("It is being folded")).to_be_visible()
    work()
    expect(page.get_by_role("button", name="Reject")).to_be_visible()
    press(page, "a")
    submission.refresh_from_db()
    assert (submission.status, submission.used_period) == ("accepted", pytest.approx(period, rel=1e-3))
    assert [review.decision for review in submission.reviews.order_by("id")] == ["refold", "accept"]


def test_a_decision_after_the_session_has_ended_leads_to_signing_in(page, submitted):
    submission = submitted()
    page.goto("/review/desk/")
    shows(page, submission)
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    page.keyboard.press("a")
    page.wait_for_url("**/accounts/login/**")
    assert not Review.objects.exists()


def test_a_batch_goes_through_the_grid_and_a_sample(page, submitted, contributor, assert_accessible, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 1)
    batch = Batch.objects.create(name="survey.zip", contributor=contributor, state="unpacked")
    for seed in range(4):
        submitted("C", seed, batch=batch)
    Submission.objects.update(clear=True)
    count_if_due()
    page.goto("/review/queue/")
    assert_accessible(page)
    page.keyboard.press("g")
    page.wait_for_url("**/grid/*")
    for key in ("ArrowRight", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Accept 3 as contact")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("a")
    expect(page.get_by_text("Accepted 3.")).to_be_visible()
    assert Review.objects.filter(way="grid", decision="accept").count() == 3
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Accept 3 as contact")).to_be_visible()

    page.set_viewport_size(PHONE)
    page.goto("/review/queue/by-batch/")
    assert_accessible(page)
    page.get_by_role("link", name="Sample").click()
    page.get_by_role("button", name="Draw the sample").click()
    page.get_by_role("link", name="Check them").click()
    page.get_by_role("button", name="Accept as contact").click()
    page.get_by_role("link", name="See the sample's result").click()
    expect(page.get_by_text("The sample passed")).to_be_visible()
    assert_accessible(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Accept the rest").click()
    expect(page.get_by_text("You may leave this page")).to_be_visible()
    while sampling.accept_waiting():
        pass
    expect(page.get_by_text("2 more were accepted")).to_be_visible()


def test_a_merge_brings_a_dispute_to_light_and_it_is_settled(page, submitted, curator, assert_accessible):
    one, other = submitted("D", 2, name="V1 Tst"), submitted("D", 3, name="NSV 2", morphology="SD")
    for submission in (one, other):
        decide(submission, by=curator, decision="accept")
    page.goto(f"/review/stars/{one.star_id}/")
    page.get_by_label("Name or star number").fill("nsv2")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="NSV 2").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("NSV 2 is now part of V1 Tst.")).to_be_visible()
    page.get_by_role("link", name="Disputes").click()
    page.wait_for_url("**/disputes/")
    assert_accessible(page)
    page.get_by_role("link", name="V1 Tst").click()
    page.get_by_role("radio", name="detached", exact=True).check()
    page.get_by_label("Reason").fill("Both stars are well inside their lobes.")
    assert_accessible(page)
    page.get_by_role("button", name="Settle").click()
    expect(page.get_by_text("V1 Tst is settled as detached.")).to_be_visible()
