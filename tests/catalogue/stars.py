"""Public stars and releases for the catalogue's tests."""

import csv
import io
import zipfile

from django.core.files.base import ContentFile

from catalogue.releases.building import build_waiting
from catalogue.releases.freezing import freeze
from submissions.ingest import ingest_waiting
from submissions.intake import store, submit
from submissions.models import Alias, Stage, Star, Status, Submission
from submissions.review.decisions import decide
from submissions.stars import name_key
from tests.synthetic import synthetic, table


def read_all():
    """Read what waits, and put it in the queue without a pre-label: nothing here depends on one."""
    while ingest_waiting(Stage.INGEST) or ingest_waiting(Stage.INGEST_LARGE):
        pass
    Submission.objects.filter(stage=Stage.PREDICT).update(stage="", status=Status.IN_REVIEW)


def waiting(by, shape="C", seed=0, files=None, **claim):
    star = synthetic(shape, seed)
    usual = {"name": f"Star {shape} {seed}", "period": star.period, "morphology": shape, "evidence": "inspected"}
    submission = Submission(contributor=by, **usual | claim)
    submit(submission, [store(ContentFile(data, name=name)) for name, data in (files or {"a": table(star)}).items()])
    read_all()
    submission.refresh_from_db()
    assert submission.status == Status.IN_REVIEW, submission.error
    return submission


def accepted(by, curator, *args, comment="", label="", **claim):
    submission = waiting(by, *args, **claim)
    decide(submission, by=curator, decision="accept", comment=comment, morphology=label)
    return Submission.objects.get(pk=submission.pk)


def listed(*rows):
    """Bare rows of the catalogue, for what needs many stars and no curves."""
    usual = {"name": "Star", "public": True, "morphology": "C", "evidence": "catalogue", "split": "train"}
    stars = Star.objects.bulk_create(Star(**usual | row) for row in rows)
    Alias.objects.bulk_create(Alias(star=star, name=star.name, key=name_key(star.name)) for star in stars)
    return stars


def published(admin):
    release = freeze(by=admin)
    build_waiting()
    release.refresh_from_db()
    assert release.status == "published", release.error
    return release


def contents(release):
    with release.archive.open("rb") as file:
        return zipfile.ZipFile(io.BytesIO(file.read()))


def rows_of(archive, name="manifest.csv"):
    return list(csv.DictReader(io.StringIO(archive.read(name).decode(), newline="")))
