"""IVOA Simple Cone Search 1.03."""

from importlib.resources import files

import numpy as np
import pytest
import pyvo
from astropy.coordinates import SkyCoord
from lxml import etree

from tests.catalogue.stars import listed

ADDRESS = "/api/v1/cone-search"
SCHEMA = etree.XMLSchema(file=str(files("astropy.io.votable") / "data/VOTable.v1.1.xsd"))

pytestmark = pytest.mark.django_db


def ask(client, query):
    """The answer, once it has passed the schema of VOTable 1.1."""
    response = client.get(f"{ADDRESS}?{query}", headers={"Accept": "text/xml"})
    assert (response.status_code, response["Content-Type"]) == (200, "text/xml;content=x-votable")
    document = etree.fromstring(b"".join(response.streaming_content))
    SCHEMA.assertValid(document)
    return document


@pytest.mark.filterwarnings("error::astropy.io.votable.exceptions.VOWarning", "error::pyvo.dal.DALOverflowWarning")
def test_pyvo_finds_the_stars_and_understands_an_error(live_server, transactional_db):
    star, *_ = listed({"name": "β Lyr", "ra": 282.52, "dec": 33.36}, {"ra": 282.52, "dec": 33.36, "public": False})
    service = pyvo.dal.SCSService(f"{live_server.url}{ADDRESS}?")
    (found,) = service.search((282.5, 33.4), radius=0.1)
    assert (found.id, found["name"], found.pos.ra.deg, found.pos.dec.deg) == (str(star.uid), "β Lyr", 282.52, 33.36)
    with pytest.raises(pyvo.dal.DALQueryError, match="SR is missing"):
        pyvo.dal.SCSQuery(service.baseurl, RA=1, DEC=2).execute()


def test_cones_hold_the_stars_that_astropy_puts_in_them(client):
    rng = np.random.default_rng(0)
    ra, dec = rng.uniform(0, 360, 300), rng.uniform(-90, 90, 300)
    stars = listed(*({"ra": a, "dec": d} for a, d in zip(ra.tolist(), dec.tolist(), strict=True)))
    for centre, radius in [
        ((0, 0), 25),
        ((360, -10), 25),
        ((77, 90), 9),
        ((200, -86), 9),
        ((5, 60), 29),
        ((9, 9), 400),
    ]:
        inside = SkyCoord(ra, dec, unit="deg").separation(SkyCoord(*centre, unit="deg")).deg <= radius
        rows = ask(client, f"RA={centre[0]}&DEC={centre[1]}&SR={radius}").findall(".//{*}TR")
        assert inside.any()
        assert [row[0].text for row in rows] == [str(stars[i].uid) for i in np.flatnonzero(inside)]


def test_a_radius_of_zero_gives_the_fields_and_more_of_them_with_verb(client):
    counts = []
    for extra in ("&VERB=1", "&unknown=1", "&VERB=3"):
        (resource,) = ask(client, f"RA=0&DEC=90&SR=0{extra}")
        (table,) = resource.findall("{*}TABLE")
        fields = [(field.get("ucd"), field.get("datatype")) for field in table.findall("{*}FIELD")]
        for required in [("ID_MAIN", "char"), ("POS_EQ_RA_MAIN", "double"), ("POS_EQ_DEC_MAIN", "double")]:
            assert fields.count(required) == 1
        counts.append(len(fields))
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize(
    ("query", "blamed"),
    [
        ("", "RA"),
        ("RA=1&DEC=91&SR=1", "DEC"),
        ("RA=<%00&DEC=1&SR=1", "RA"),
        ("RA=1&DEC=1&SR=-1", "SR"),
        ("ra=1&dec=nan", "DEC"),
    ],
)
def test_a_wrong_query_gets_one_info_named_error(client, query, blamed):
    (info,) = ask(client, query).findall("{*}INFO")
    assert (info.get("name"), info.get("value").split()[0]) == ("Error", blamed)
