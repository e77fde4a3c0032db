"""An admin schedules, cancels, follows a run to its promotion, and rolls it back."""

from playwright.sync_api import expect

from classifier import candidates
from classifier.networks.answers import CLASSES
from classifier.versions import active_version
from submissions.tasks import retrain
from tests.classifier.conftest import small_rows, start_from  # noqa: F401
from tests.curated import curate

POLLED = 60_000  # milliseconds, on a busy machine


def test_an_admin_directs_training(page, sign_in, assert_accessible, admin, start_from, monkeypatch):  # noqa: F811
    base = start_from("timid")
    for split in ("train", "train", "test"):
        for shape in CLASSES * 6:
            curate(shape, split=split)
    sign_in(admin)
    page.goto("/models/")
    page.get_by_role("main").get_by_role("link", name="Training runs").click()
    page.get_by_label("Hours between runs").fill("6")
    page.get_by_role("button", name="Save the schedule").click()
    expect(page.get_by_text("Every 6 hours")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Retrain now").click()
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.get_by_text("An admin cancelled it.")).to_be_visible()

    def finetune_and_look(*arguments, **options):
        finetune(*arguments, **options)
        expect(page.locator(".lines canvas")).to_be_visible(timeout=POLLED)
        expect(page.get_by_role("heading", level=1)).to_contain_text("running")

    finetune = candidates.finetune
    monkeypatch.setattr(candidates, "finetune", finetune_and_look)
    page.goto("/training-runs/")
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("Waiting for the training worker.")).to_be_visible()
    retrain()
    expect(page.get_by_text("Promoted. On 18 held-out modelled stars")).to_be_visible(timeout=POLLED)
    assert_accessible(page)

    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.get_by_role("link", name="Open model").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("active")
    assert_accessible(page)
    page.get_by_role("link", name="Versions").click()
    expect(page.locator(".lines canvas")).to_have_count(2)
    page.get_by_role("button", name=f"Roll back to {base}").click()
    expect(page.get_by_text(f"Model {base.pk} is active.")).to_be_visible()
    assert active_version() == base
    assert_accessible(page)
    page.get_by_role("main").get_by_role("link", name="Wanted stars").click()
    assert_accessible(page)
