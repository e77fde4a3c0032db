"""Finding stars in the catalogue, and taking the result away."""

import csv
import io

import numpy as np
import pytest
from astropy.io import votable

from catalogue import records, sample
from submissions.models import Alias
from tests.catalogue.stars import listed
from tests.conftest import api

pytestmark = pytest.mark.django_db


def names(**query):
    """Through all pages."""
    page = api().get("/api/v1/stars/", query).json()
    found = page["results"]
    while page["next"]:
        page = api().get(page["next"]).json()
        found += page["results"]
    return [star["name"] for star in found]


@pytest.mark.parametrize("typed", ["V523 Cas", "v0523cas", "V* V523 Cas", " v523 ", "tyc 3257"])
def test_a_star_is_found_by_any_spelling_of_any_of_its_names(typed):
    star, _ = listed({"name": "V0523 Cas"}, {"name": "W UMa"})
    Alias.objects.create(star=star, name="TYC 3257-167-1", key="tyc3257-167-1")
    assert names(q=typed) == ["V0523 Cas"]
    assert names(q=str(star.uid)) == ["V0523 Cas"]


@pytest.mark.parametrize("others", [5, 600])
def test_the_exact_name_comes_before_those_that_begin_with_it(others):
    listed({"name": "KIC 1"}, {"name": "TIC 1"}, *({"name": f"KIC 1{number}"} for number in range(others)))
    found = names(q="kic 1", page_size=400 if others > 5 else 1)
    assert (found[0], len(found), len(set(found))) == ("KIC 1", others + 1, others + 1)


def test_a_star_with_several_matching_names_is_listed_once():
    star, _ = listed({"name": "β Lyr C"}, {"name": "β Lyr B"})
    Alias.objects.create(star=star, name="β Lyr A", key="βlyra")
    assert names(q="β lyr", page_size=1) == ["β Lyr C", "β Lyr B"]
    assert len(names(q="β lyr", order="period")) == 2


def test_wildcards_in_a_name_are_only_text():
    listed({"name": "W UMa"})
    assert names(q="%") == names(q="_") == names(q="W%a") == []


@pytest.mark.parametrize(
    "typed",
    ["10.025 -0.5", "10.025, -0.5", "10,025 −0,5", "00:40:06 -00:30:00", "00 40 06 -00 30 00", "0h40m06s -0d30m00s"],
)
def test_a_position_is_found_however_it_is_written(typed):
    listed({"name": "south", "ra": 10.025, "dec": -0.5}, {"name": "north", "ra": 10.025, "dec": 0.5})
    assert names(q=typed) == ["south"]


def test_a_cone_lists_the_nearest_first_across_ra_0_and_the_pole():
    places = {"west": (359.99, 0), "east": (0.005, 0), "out": (0.04, 0), "over": (180, 89.99), "near": (1, 89.995)}
    listed(*({"name": name, "ra": ra, "dec": dec} for name, (ra, dec) in places.items()))
    assert names(q="0 0", page_size=1) == ["east", "west"]
    assert names(ra=0, dec=89.99, page_size=1) == ["near", "over"]
    assert len(names(q="0 0", radius=10_800)) == 5


def test_filters_narrow_the_list_and_hide_what_is_not_public():
    listed(
        {"name": "a", "morphology": "SD", "evidence": "modelled", "period": 1.5, "depth": 0.5},
        {"name": "b", "morphology": "SD", "period": 3.0, "depth": 0.1, "synthetic": True},
        {"name": "c", "morphology": "disputed", "period": 0.3, "depth": 0.0},
        {"name": "hidden", "morphology": "SD", "period": 1.5, "public": False},
    )
    assert names(morphology="sd") == ["b", "a"]
    assert names(evidence="modelled") == names(period_min="1,2", period_max=2) == names(depth_min=0.2) == ["a"]
    assert names(morphology="disputed") == names(depth_max=0) == ["c"]
    assert names(synthetic="no") == ["c", "a"]
    assert names(q="hidden") == []


@pytest.mark.parametrize(("order", "expected"), [("period", "bdeacf"), ("-period", "aedbcf")])
def test_paging_loses_no_star_that_ties_or_lacks_the_value(order, expected):
    periods = {"f": None, "a": 2.0, "b": 0.1 + 0.2, "c": None, "d": 0.1 + 0.2, "e": 0.1 + 0.2}
    listed(*({"name": name, "period": period} for name, period in periods.items()))
    for size in (1, 2, 4, 6):
        assert "".join(names(order=order, page_size=size)) == expected


@pytest.mark.parametrize(
    "query",
    [
        *({"q": text} for text in ("400 20", "10 95", "a\0")),
        *({"radius": text} for text in ("-1", "nan", "1e999")),
        *({"after": text} for text in ("x", "0_nan_1", "-1_1_1", "0_1_1_1", f"0_1_{10**30}")),
        *({"ra": "10"}, {"morphology": "EW"}, {"order": "uid"}, {"period_min": 2, "period_max": 1}),
    ],
)
def test_a_senseless_query_gets_a_message(client, query):
    assert api().get("/api/v1/stars/", query).status_code == client.get("/stars/", query).status_code == 400


def test_a_cursor_past_any_id_is_an_empty_page():
    listed({})
    assert names(after="0_1_0") == names(after="7_1_1") == []


def test_a_page_takes_as_many_queries_for_many_stars_as_for_one(client, accepted, django_assert_num_queries):
    accepted()
    for _ in range(2):
        with django_assert_num_queries(3):
            assert b"image.png" in client.get("/stars/").content
        listed(*[{}] * 30)


def test_exports_hold_every_match_and_keep_text_as_text(monkeypatch):
    monkeypatch.setattr(records, "CHUNK", 2)
    odd = '=HYPERLINK("x") <&> β\x0b'
    listed({"name": odd, "ra": 1.0, "dec": -2.0}, *({"name": str(n)} for n in range(4)), {"morphology": "D"})
    text, xml = (b"".join(api().get(f"/api/v1/stars.{kind}?morphology=C").streaming_content) for kind in ("csv", "vot"))
    rows = list(csv.DictReader(io.StringIO(text.decode(), newline="")))
    table = votable.parse_single_table(io.BytesIO(xml), verify="exception").to_table()
    assert [row["name"] for row in rows] == [f"'{odd}", *"0123"]
    assert list(table["name"]) == [odd[:-1], *"0123"]
    assert (rows[0]["dec"], table["dec"][0], str(table["dec"].unit), table["dec"].mask[1]) == ("-2.0", -2, "deg", True)


def test_the_charts_get_all_of_a_few_stars_and_a_fair_sample_of_many(monkeypatch):
    rng = np.random.default_rng(0)
    listed(*({"uid": rng.bytes(16).hex(), "morphology": "C" if n < 2700 else "D"} for n in range(3000)))
    monkeypatch.setattr(sample, "DRAWN", 400)
    some, few = (api().get("/api/v1/stars/sample/", query).json() for query in ({}, {"morphology": "D"}))
    assert (few["complete"], few["count"], len(few["results"])) == (True, 300, 300)
    assert (some["complete"], some["count"]) == (False, pytest.approx(3000, rel=0.15))
    assert sum(star["morphology"] == "D" for star in some["results"]) == pytest.approx(40, abs=18)
    named = api().get("/api/v1/stars/sample/", {"q": "star"}).json()
    assert (named["complete"], named["count"], len(named["results"])) == (False, None, 400)
