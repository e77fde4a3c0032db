"""Writing all that a release holds into one zip, a few submissions at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from operator import attrgetter
from typing import IO, Any

import pyarrow as pa

from catalogue.models import Entry, Release, ReleaseStatus
from catalogue.records import CHUNK, OWN_FIELDS, records
from catalogue.releases import curves, manifest
from catalogue.releases.archive import Archive
from catalogue.releases.changes import changes
from catalogue.releases.columns import CATALOGUE_COLUMNS, CHANGE_COLUMNS, MANIFEST_COLUMNS, POINT_COLUMNS
from catalogue.releases.documents import documents
from catalogue.releases.parquet import ParquetFile
from catalogue.releases.tally import Tally
from catalogue.tables import as_csv, as_votable, csv_lines
from submissions.models import Evidence, LightCurve, Star, Submission

SUBMISSIONS_AT_ONCE = 200


def write_contents(release: Release, file: IO[bytes], report: Callable[[int], None]) -> dict[str, Any]:
    """Returns the release's summary. `report` hears how many submissions are written, and may raise to stop."""
    earlier = Release.objects.filter(status=ReleaseStatus.PUBLISHED, number__lt=release.number)
    previous, tally = earlier.order_by("number").last(), Tally()
    with Archive(file, release.created) as archive:
        checksums = _write_curves(release, archive, tally, report)
        stars = as_votable(CATALOGUE_COLUMNS, _catalogue(release, tally), description=release.title)
        checksums["catalogue.vot"] = archive.add_stream("catalogue.vot", stars)
        changed: Counter[str] = Counter()
        archive.add_stream("changes.csv", as_csv(CHANGE_COLUMNS, changes(release, previous, changed)))
        summary = tally.summary() | {"changes": {kind: changed[kind] for kind in ("added", "removed", "changed")}}
        for name, text in documents(release, previous, summary, tally.contributors(), checksums).items():
            archive.add(name, text.encode())
        archive.seal()
    return summary


def _write_curves(release: Release, archive: Archive, tally: Tally, report: Callable[[int], None]) -> dict[str, str]:
    """Each curve's file and image, and the three tables that list them. Returns the checksums of those."""
    text, seen = archive.scratch(), manifest.ShippedStars()
    text.write(csv_lines([[column.name for column in MANIFEST_COLUMNS]]))
    with (
        closing(ParquetFile(archive.scratch(), MANIFEST_COLUMNS)) as listing,
        closing(ParquetFile(archive.scratch(), POINT_COLUMNS)) as points,
    ):
        waiting, last, written = release.entries.order_by("submission"), 0, 0
        while entries := list(waiting.filter(submission__gt=last)[:SUBMISSIONS_AT_ONCE]):
            shared = _shared_cells(entries, seen)
            rows = []
            for stored in curves.with_arrays(list(LightCurve.objects.filter(submission__in=list(shared)))):
                row = manifest.row_of(stored, shared[stored.submission_id])
                if stored.drawn:
                    archive.add(row["image"], bytes(stored.image))
                if stored.points:
                    curve = curves.published(stored)
                    archive.add(row["file"], curves.ecsv(curve))
                    key = pa.repeat(row["curve"], len(curve))
                    points.add_columns(key, curve.time, curve.value, curve.error, curve.segment)
                tally.add_curve(row)
                rows.append(row)
            text.write(csv_lines(row.values() for row in rows))
            listing.add_rows(rows)
            last, written = entries[-1].submission, written + len(entries)
            report(written)
    tables = {"manifest.csv": text, "manifest.parquet": listing.file, "points.parquet": points.file}
    return {name: archive.add_file(name, file) for name, file in tables.items()}


def _shared_cells(entries: list[Entry], seen: manifest.ShippedStars) -> dict[int, dict[str, Any]]:
    """By submission. One that was deleted a moment ago is left out; the release is then written again anyway."""
    submissions = Submission.objects.select_related("contributor").defer("search", "signature")
    found, stars = submissions.in_bulk([entry.submission for entry in entries]), _stars(entries)
    return {
        entry.submission: manifest.about_submission(entry, found[entry.submission], stars[entry.star_id], seen)
        for entry in entries
        if entry.submission in found and entry.star_id in stars
    }


def _stars(entries: list[Entry]) -> dict[Any, dict[str, Any]]:
    stars = Star.objects.filter(uid__in={entry.star_id for entry in entries})
    return {star["uid"]: star for star in records(stars.values(*OWN_FIELDS))}


def _catalogue(release: Release, tally: Tally) -> Iterator[dict[str, Any]]:
    """A row for each star, with the label and the split that were frozen."""
    entries = release.entries.order_by("star_id", "submission")
    waiting = entries
    while ids := list(waiting.values_list("star_id", flat=True)[:CHUNK]):
        chunk = list(entries.filter(star_id__range=(ids[0], ids[-1])))
        stars = _stars(chunk)
        for star_id, own in groupby(chunk, attrgetter("star_id")):
            best = min(own, key=lambda entry: Evidence.values.index(entry.evidence))
            if star_id in stars:
                row = stars[star_id] | {field: getattr(best, field) for field in ("morphology", "evidence", "split")}
                tally.add_star(row)
                yield row
        waiting = entries.filter(star_id__gt=ids[-1])
