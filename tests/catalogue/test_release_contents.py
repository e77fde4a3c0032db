"""What a release holds, read with the tools that its users have."""

import csv
import hashlib
import io
import json
import logging

import mlcroissant
import numpy as np
import pyarrow.parquet as pq
import pytest
import yaml
from astropy.io import votable
from astropy.table import Table
from datacite import schema45
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from classifier.networks.folder import SHIPPED, trained_stars
from submissions.models import Star
from submissions.privacy import without_addresses
from submissions.review.decisions import decide
from submissions.withdrawal import withdraw
from tests.catalogue.stars import contents, published, rows_of, waiting
from tests.synthetic import synthetic, table


@pytest.fixture
def release(accepted, admin):
    accepted("C", 0, name="α Ulaş", aliases="HD 1; TYC 2-3-1", ra=10.5, dec=-30.25, mass_ratio=0.4, marginal=True)
    accepted("D", 1, synthetic=True, data_source="A survey", data_licence="CC BY-NC 4.0")
    accepted("SD", 2, morphology="OTHER", data_reference="2020Test..123..456A")
    return published(admin)


def test_each_file_has_a_true_checksum(release):
    archive = contents(release)
    listed = dict(reversed(line.split("  ")) for line in archive.read("SHA256SUMS").decode().splitlines())
    others = set(archive.namelist()) - {"SHA256SUMS"}
    assert listed == {name: hashlib.sha256(archive.read(name)).hexdigest() for name in others}
    assert {"README.md", "LICENSE.txt", "CHANGES.md", "CITATION.cff", "manifest.parquet"} <= others


def test_points_are_the_contributed_ones_in_ecsv_and_in_parquet(release):
    archive = contents(release)
    row = rows_of(archive)[0]
    sent = np.loadtxt(io.BytesIO(table(synthetic("C", 0))), delimiter=",", skiprows=1)
    curve = Table.read(archive.read(row["file"]).decode(), format="ascii.ecsv")
    points = pq.read_table(io.BytesIO(archive.read("points.parquet")), filters=[("curve", "=", row["curve"])])
    assert np.array_equal(np.column_stack([curve["time"], curve["mag"], curve["error"]]), sent)
    assert np.array_equal(np.column_stack([points["time"], points["value"], points["error"]]), sent)


def test_images_lie_in_a_folder_for_each_split_and_class(release):
    archive = contents(release)
    contact, detached, other = rows_of(archive)
    assert contact["image"].startswith(f"images/{contact['split']}/C/")
    assert detached["image"].startswith("images/train/D/")  # it has no position
    assert other["image"].startswith("images/other/")
    assert Image.open(archive.open(contact["image"])).size == (256, 256)


def test_the_catalogue_is_a_valid_votable_with_a_row_for_each_star(release):
    stars = votable.parse_single_table(io.BytesIO(contents(release).read("catalogue.vot")), verify="exception").array
    assert sorted(stars["star_id"]) == sorted(str(star.uid) for star in Star.objects.all())
    (star,) = stars[stars["name"] == "α Ulaş"]
    assert (star["ra"], star["dec"], star["morphology"], star["aliases"]) == (10.5, -30.25, "C", "HD 1; TYC 2-3-1")


def test_other_peoples_photometry_keeps_its_terms_and_synthetic_stars_are_marked(release):
    archive = contents(release)
    own, surveyed, unstated = rows_of(archive)
    assert (own["data_licence"], surveyed["data_licence"]) == ("CC BY 4.0", "CC BY-NC 4.0")
    assert "CC" not in unstated["data_licence"]
    assert "A survey (1 curve): CC BY-NC 4.0" in archive.read("LICENSE.txt").decode()
    assert [row["synthetic"] for row in (own, surveyed)] == ["False", "True"]
    assert "1 of the stars are synthetic" in archive.read("README.md").decode()


def test_mlcroissant_loads_it_without_complaint(release, tmp_path, caplog):
    contents(release).extractall(tmp_path)
    with caplog.at_level(logging.WARNING):
        dataset = mlcroissant.Dataset(tmp_path / "croissant.json")
        curves = list(dataset.records("curves"))
        point = next(iter(dataset.records("points")))
    assert not caplog.records
    assert not dataset.metadata.issues.warnings
    assert [curve["curves/morphology"] for curve in curves] == [b"C", b"D", b"OTHER"]
    assert curves[0]["curves/mass_ratio"] == 0.4
    assert point["points/time"] == pytest.approx(synthetic("C", 0).curve.time[0], abs=1e-6)


def test_the_metadata_for_a_doi_meets_datacites_schema(release):
    archive = contents(release)
    deposit, citation = json.loads(archive.read("datacite.json")), yaml.safe_load(archive.read("CITATION.cff"))
    schema45.validator.validate(deposit)
    assert deposit["creators"] == citation["authors"] == [{"name": "ada"}]
    assert any("CC BY-NC 4.0" in rights["rights"] for rights in deposit["rightsList"])


def test_it_tells_which_stars_the_shipped_model_has_learnt(accepted, admin):
    ra, dec, period = next(star for star in trained_stars(SHIPPED) if star[2] and star[2] < 1 and abs(star[1]) < 80)
    star = synthetic("C", 0)
    stretched = np.column_stack([(star.curve.time - 2459000) * period / star.period + 2459000, star.curve.value])
    data = "time,mag\n" + "\n".join(f"{time},{mag}" for time, mag in stretched)
    accepted(files={"a": data.encode()}, ra=ra, dec=dec + 10 / 3600, period=period)
    accepted("D", 1, ra=ra, dec=dec + 0.05)
    accepted("D", 2)
    assert [row["shipped_model_trained"] for row in rows_of(contents(published(admin)))] == ["True", "False", ""]


def test_no_address_and_no_formula_is_published(accepted, admin, contributor):
    contributor.credit_name = "=Ada <ada@example.org>"
    contributor.save()
    star = synthetic().curve
    rows = (
        f'{t},{m},"=x,=y ada@example.org",{"=A1" if t % 2 < 1 else "b@example.org"},0'
        for t, m in zip(star.time, star.value, strict=True)
    )
    data = "\n".join(["# by ada@example.org", "time,mag,band,segment,ada@example.org", *rows]).encode()
    texts = dict.fromkeys(("name", "reference", "method", "data_source"), "@SUM(1) ada@example.org")
    accepted(
        files={"ada@example.org.csv": data}, aliases="-2+3; b@example.org", notes="+1\nada [at] example.org", **texts
    )
    archive = contents(published(admin))
    for name in archive.namelist():
        text = archive.read(name).decode(errors="replace")
        if name.endswith(".parquet"):
            text = str(pq.read_table(io.BytesIO(archive.read(name))).to_pylist())
        assert "example.org" not in name + text
        if name.endswith("csv"):
            cells = [cell.strip() for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
            assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert rows_of(archive)[0]["name"] == "'@SUM(1) [mail]"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(*(st.text(letters, min_size=1, max_size=20) for letters in ("a1 @.,(β", "az09._+", "az09-")))
def test_any_address_goes_and_the_text_never_grows(before, user, host):
    address = f"{user}@{host}.ac.uk"
    cleared = without_addresses(f"{before} {address}.")
    assert address not in cleared
    assert len(cleared) <= len(f"{before} {address}.")


@pytest.mark.parametrize("text", ["V = 12.3 @ 2459000.5", "T@2450000.25", "10.1051/0004-6361:2003", "Smith et al."])
def test_what_is_no_address_stays(text):
    assert without_addresses(text) == text


def test_only_curated_submissions_are_in_it(accepted, admin, contributor, curator):
    kept = accepted("C", 0)
    waiting(contributor, "C", 1)
    decide(waiting(contributor, "C", 2), by=curator, decision="reject")
    withdraw(accepted("C", 3), by=contributor)
    accepted("D", 4, ra=1, dec=1)
    assert accepted("D", 4, ra=1, dec=1, morphology="SD").star.morphology == "disputed"
    assert [row["submission"] for row in rows_of(contents(published(admin)))] == [str(kept.pk)]


def test_the_next_release_says_what_changed_and_the_earlier_one_stays(accepted, admin, contributor, curator):
    _, leaving, relabelled = accepted("C", 0), accepted("C", 1), accepted("D", 2)
    first = published(admin)
    withdraw(leaving, by=contributor)
    decide(relabelled, by=curator, decision="accept", morphology="SD", replaces=relabelled.review_id)
    new = accepted("D", 3)
    second = published(admin)
    changes = [
        (int(r["submission"]), r["change"], r["before"], r["after"]) for r in rows_of(contents(second), "changes.csv")
    ]
    assert changes == [
        (leaving.pk, "removed", "", ""),
        (relabelled.pk, "morphology", "D", "SD"),
        (new.pk, "added", "", ""),
    ]
    assert (second.number, second.summary["changes"]) == (2, {"added": 1, "removed": 1, "changed": 1})
    assert [row["morphology"] for row in rows_of(contents(first))] == ["C", "C", "D"]
    assert rows_of(contents(first))[0]["star_id"] == rows_of(contents(second))[0]["star_id"]
