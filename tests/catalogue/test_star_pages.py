"""A star's page and its twin in the API."""

import pytest
from astropy.coordinates import SkyCoord
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st

from catalogue import lookalikes
from catalogue.models import LookalikeRound
from catalogue.templatetags.stars import coordinates
from submissions import lookalikes as comparing
from submissions.review.decisions import decide, undo
from submissions.review.disputes import settle
from submissions.review.merging import merge
from submissions.withdrawal import withdraw
from tests.catalogue.stars import waiting
from tests.conftest import api


def both(client, star_id):
    return client.get(f"/stars/{star_id}/"), api().get(f"/api/v1/stars/{star_id}/")


def test_it_shows_the_source_and_the_history_but_no_comment_or_address(accepted, client, curator):
    claim = {"evidence": "modelled", "reference": "10.1000/xyz", "notes": "<b>Ask</b> ada@example.org"}
    submission = accepted("D", ra=10.5, dec=-3, mass_ratio=0.31, comment="a private word", **claim)
    second_look = {"by": curator, "decision": "accept", "comment": "a private word", "replaces": submission.review_id}
    undo(decide(submission, morphology="C", **second_look), by=curator)
    decide(submission, morphology="SD", **second_look)
    page, answer = both(client, submission.star_id)
    history = [(step["morphology"], step["evidence"], step["credit"]) for step in answer.json()["history"]]
    assert history == [("SD", "inspected", "ada"), ("D", "modelled", "ada")]
    for shown in ("https://doi.org/10.1000/xyz", "0.31", "&lt;b&gt;Ask", "00:42:00.00 -03:00:00.0", "cleaned.ecsv"):
        assert shown in page.text
    assert "Coord=10.50000+-3.00000" in answer.json()["links"]["SIMBAD"]
    assert api().get(answer.json()["image_url"])["Content-Type"] == "image/png"
    for hidden in ("private word", "example.org", "cecilia"):
        assert hidden not in page.text + answer.text


def test_a_dispute_shows_and_then_the_reason_that_settled_it(accepted, client, curator):
    accepted("D", 4, ra=1, dec=1)
    star = accepted("D", 4, ra=1, dec=1, morphology="SD").star
    assert "labels of this star conflict" in client.get(f"/stars/{star.pk}/").text
    settle(star, by=curator, morphology="SD", reason="The secondary fills its lobe.")
    for page in both(client, star.pk):
        assert "The secondary fills its lobe." in page.text


def test_nothing_unaccepted_shows(accepted, client, contributor):
    public = accepted("C", 0, ra=1, dec=1)
    private = waiting(contributor, "C", 0, ra=1, dec=1, name="Secret", notes="Secret")
    assert private.star == public.star
    pages = [client.get(f"/stars/{public.star_id}/?submission={private.pk}"), *both(client, public.star_id)]
    assert not [page for page in pages if "Secret" in page.text or f"/submissions/{private.pk}/" in page.text]
    assert api().get("/api/v1/stars/?q=Secret").json()["results"] == []
    withdraw(public, by=contributor)
    for gone, never in zip(both(client, public.star_id), both(client, 10**17), strict=True):
        assert (gone.status_code, gone.text) == (404, never.text)
    assert api().get(f"/api/v1/submissions/{public.pk}/curves/0/image.png").status_code == 404


def test_a_merged_star_leads_to_the_one_that_took_it_in(accepted, client, curator):
    old, kept = accepted("C", 0, name="Old").star, accepted("C", 1, name="Kept").star
    merge(old, into=kept, by=curator)
    assert [answer.url for answer in both(client, old.pk)] == [f"/stars/{kept.pk}/", f"/api/v1/stars/{kept.pk}/"]
    for known_as in ("Old", old.uid):
        assert [star["id"] for star in api().get(f"/api/v1/stars/?q={known_as}").json()["results"]] == [kept.pk]


def test_the_worker_gives_an_old_star_its_newer_lookalikes(
    accepted, contributor, monkeypatch, django_assert_num_queries
):
    def similar():
        return [star["name"] for star in api().get(f"/api/v1/stars/{first.star_id}/").json()["lookalikes"]]

    monkeypatch.setattr(lookalikes, "STARS_AT_ONCE", 2)
    first, _, twin = accepted("C", 0), accepted("D", 1, name="Unlike"), accepted("C", 0, name="Alike")
    comparing.forget_confirmed()
    lookalikes.renew_lookalikes()
    assert similar() == []
    lookalikes.renew_lookalikes()
    assert similar() == ["Alike", "Unlike"]
    with django_assert_num_queries(1):
        lookalikes.renew_lookalikes()
    LookalikeRound.objects.update(due=timezone.now())
    with django_assert_num_queries(3):  # no review since, so no star is read
        lookalikes.renew_lookalikes()
    withdraw(twin, by=contributor)
    assert similar() == ["Unlike"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(0, 360, exclude_max=True), st.floats(-90, 90))
@example(359.9999999, -0.49999999)
@pytest.mark.filterwarnings("error")
def test_astropy_reads_the_coordinates_back(ra, dec):
    written = SkyCoord(coordinates({"ra": ra, "dec": dec}), unit=("hourangle", "deg"))
    assert written.separation(SkyCoord(ra, dec, unit="deg")).arcsec < 0.1
