"""A release's light curves: each as an ECSV file, which Astropy opens and another portal reads without loss."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lightcurves import LightCurve as Curve
from lightcurves.storage import unpack
from submissions.models import LightCurve
from submissions.privacy import without_addresses

POINTS_AT_ONCE = 200_000
FACTS = ("axis", "kind", "band", "time_offset", "time_system", "exposure", "crowding", "baseline")
FORMULA_START = re.compile(r'(?:^|(?<=[,;]))[\s"]*[=+@-][\s"=+@-]*+(?![\d.]+$)')


def with_arrays(curves: Sequence[LightCurve]) -> Iterator[LightCurve]:
    """The same curves with their points and images: many small ones to a query, or a large one alone."""
    loaded = LightCurve.objects.defer(None).defer("fold").order_by("submission", "index")
    group, points = [], 0
    for curve in curves:
        group.append(curve.pk)
        points += curve.summary.get("points", 0)
        if points >= POINTS_AT_ONCE or curve is curves[-1]:
            yield from loaded.filter(pk__in=group)
            group, points = [], 0


def published(stored: LightCurve) -> Curve:
    """The points and what they mean, without the notes on the original file, which may quote anything from it."""
    curve = unpack(bytes(stored.points))
    segment = curve.segment
    if segment is not None:
        names, index = np.unique(segment, return_inverse=True)
        # Segments must stay apart, so one that cannot keep its name is numbered.
        kept = [name if _plain(name) == name else f"segment {n} {_plain(name)}" for n, name in enumerate(names, 1)]
        segment = np.array(kept)[index]
    facts = {fact: getattr(curve, fact) for fact in FACTS}
    facts["band"] = curve.band and _plain(curve.band)
    return Curve(curve.time, curve.value, curve.error, segment=segment, **facts)


def ecsv(curve: Curve) -> bytes:
    """Astropy writes the header. Arrow writes the rows, as exactly and many times faster."""
    columns = [column for column in (curve.time, curve.value, curve.error, curve.segment) if column is not None]
    rows = io.BytesIO()
    table = pa.table(columns, names=list(map(str, range(len(columns)))))
    pyarrow.csv.write_csv(table, rows, pyarrow.csv.WriteOptions(include_header=False))
    facts = tuple(getattr(curve, fact) for fact in FACTS)
    return _header(facts, curve.error is not None, curve.segment is not None) + rows.getvalue()


@lru_cache(maxsize=256)
def _header(facts: tuple[object, ...], errors: bool, segments: bool) -> bytes:
    none = np.empty(0)
    empty = Curve(none, none, none if errors else None, segment=np.empty(0, str) if segments else None)
    text = io.StringIO()
    replace(empty, **dict(zip(FACTS, facts, strict=True))).to_table().write(text, format="ascii.ecsv", delimiter=",")  # type: ignore[arg-type]
    return text.getvalue().encode()


def _plain(name: str) -> str:
    """A spreadsheet would split a header's line at any separator, so no part of a name may begin like a formula."""
    return FORMULA_START.sub("", without_addresses(str(name)))
