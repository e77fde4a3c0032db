"""A cleaned curve as an ECSV or FITS table, in the shape that Astropy and Lightkurve expect. Imports Astropy."""

import io
from typing import Literal

import numpy as np
from astropy.io import fits
from astropy.table import Table
from astropy.time import Time

from lightcurves import LightCurve as Curve
from lightcurves.ephemeris import Ephemeris, wrapped
from lightcurves.folding import Folded
from submissions.models import Submission
from submissions.privacy import without_addresses
from submissions.terms import photometry_terms

FRAMES = {"BJD": "SOLARSYSTEM", "HJD": "HELIOCENTRIC"}


def write_table(
    curve: Curve, fold: Folded, ephemeris: Ephemeris | None, *, code: Literal["ecsv", "fits"], submission: Submission
) -> bytes:
    """The folded points in the order of their times: `time`, `flux` over its maximum, `flux_err` and `phase`."""
    order = np.argsort(fold.kept)
    table, offset = Table(), curve.time_offset or 0.0
    if curve.axis == "time":
        table["time"] = curve.time[fold.kept[order]] + offset
        table["time"].unit = "d"
    table["flux"] = fold.flux[order]
    if fold.error is not None:
        table["flux_err"] = fold.error[order]
    table["phase"] = wrapped(fold.phase + fold.display_shift)[order]

    system = curve.time_system or ""
    scale = next((name for name in ("TDB", "TT", "TCB") if system.endswith(name)), "UTC")
    dated = curve.axis == "time" and curve.time_offset is not None
    keys = {
        "OBJECT": submission.name,
        "FILTER": curve.band,
        "PERIOD": fold.period,
        "T0": ephemeris.epoch + offset if ephemeris else None,
        "TIMESYS": scale if dated else "local" if curve.axis == "time" else None,
        "TIMEREF": FRAMES.get(system[:3]),
        "JDREF": 0.0 if dated else None,
        "CREDIT": without_addresses(submission.data_source or submission.credited_to),
        "LICENCE": None if submission.trial_key else photometry_terms(submission),
        "SYNTHET": submission.synthetic or None,
    }
    keys = {key: value for key, value in keys.items() if value not in (None, "")}
    if code == "ecsv":
        if dated:
            table["time"] = Time(table["time"].data, format="jd", scale=scale.lower())
            table["time"].info.description = system
        table.meta, text = keys, io.StringIO()
        table.write(text, format="ascii.ecsv")
        return text.getvalue().encode()
    # A FITS header holds printable ASCII alone.
    table.meta = {key: v.encode("unicode_escape").decode() if isinstance(v, str) else v for key, v in keys.items()}
    primary, data = fits.PrimaryHDU(), io.BytesIO()
    primary.header["ORIGIN"] = "ebportal"  # with CREATOR and TELESCOP too, Lightkurve would refuse the file
    fits.HDUList([primary, fits.table_to_hdu(table, name="LIGHTCURVE")]).writeto(data)
    return data.getvalue()
