"""What one release holds that the one before it did not."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from catalogue.models import Entry, Release
from catalogue.records import CHUNK

COMPARED = ("star_id", "morphology", "evidence", "split", "period", "epoch")


def changes(release: Release, previous: Release | None, counts: Counter[str]) -> Iterator[dict[str, Any]]:
    """Rows of `CHANGE_COLUMNS`. `counts` gets how many submissions were added, removed and changed."""
    by_submission = itemgetter("submission")
    entries = heapq.merge(_entries(previous), _entries(release), key=by_submission)
    for submission, versions in groupby(entries, by_submission):
        old, *later = versions
        new = later[0] if later else old
        differences = [(name, old[name], new[name]) for name in COMPARED if old[name] != new[name]]
        if not later:
            differences = [("added" if new["release_id"] == release.pk else "removed", None, None)]
        if differences:
            counts["changed" if later else differences[0][0]] += 1
        for change, before, after in differences:
            yield dict(submission=submission, star_id=new["star_id"], change=change, before=before, after=after)  # noqa: C408


def _entries(release: Release | None) -> Iterator[Any]:
    entries, last = Entry.objects.filter(release=release).order_by("submission").values(), 0
    while chunk := list(entries.filter(submission__gt=last)[:CHUNK]):
        yield from chunk
        last = chunk[-1]["submission"]
