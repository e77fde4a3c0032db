"""A cleaned curve as a file for another program. A short one is written at once, and a long one by a worker."""

import io
from datetime import timedelta
from typing import IO, Literal, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.text import slugify

from jobs import leases
from jobs.nudges import nudge
from lightcurves import LightCurveError
from lightcurves.ephemeris import Ephemeris
from lightcurves.folding import unpack_fold
from lightcurves.storage import unpack
from submissions.models import Download, LightCurve

AT_ONCE_POINTS = 20_000
KEPT = timedelta(hours=1)
TIME_LIMIT = timedelta(minutes=10)


class Form(NamedTuple):
    code: Literal["wd", "phoebe", "ecsv", "fits"]
    binned: bool = False


FORMS = {
    "wd.dat": Form("wd"),
    "wd-binned.dat": Form("wd", binned=True),
    "phoebe.dat": Form("phoebe"),
    "phoebe-binned.dat": Form("phoebe", binned=True),
    "cleaned.ecsv": Form("ecsv"),
    "cleaned.fits": Form("fits"),
}


def file_name(curve: LightCurve, form: str) -> str:
    star = slugify(curve.submission.name)[:80] or "curve"
    return "_".join(filter(None, [star, slugify(curve.band), form]))


def open_download(curve: LightCurve, form: str) -> IO[bytes] | None:
    """The file in one of `FORMS`, or None while a worker is writing it."""
    if curve.summary["points"] <= AT_ONCE_POINTS:
        try:
            return _written(curve, form)
        except LightCurveError as error:
            raise ValidationError(str(error)) from error
    download, new = Download.objects.get_or_create(curve=curve, form=form)
    if new:
        nudge("submissions.downloads")
    if leases.exhausted(download):
        raise ValidationError("This file could not be written. Try another format, or this one again in an hour.")
    return download.file.open("rb") if download.file else None


def _written(stored: LightCurve, form: str) -> IO[bytes]:
    curve, fold, summary = unpack(bytes(stored.points)), unpack_fold(bytes(stored.fold)), stored.summary
    ephemeris = None
    if summary["epoch"] is not None:
        ephemeris = Ephemeris(summary["period"], summary["epoch"], summary["period_error"], summary["epoch_error"])
    code, binned = FORMS[form]
    if code == "ecsv" or code == "fits":
        from submissions.cleaned_tables import write_table

        return io.BytesIO(write_table(curve, fold, ephemeris, code=code, submission=stored.submission))
    from lightcurves.export import write

    return io.BytesIO(write(curve, fold, ephemeris, code=code, binned=binned).encode())


def write_waiting() -> bool:
    """Write the first download that was asked for. False if there was none."""
    remove_outdated()
    waiting = Download.objects.filter(file="").order_by("id")
    for download in leases.claim(waiting):
        if leases.exhausted(download):
            continue
        with leases.working_on([download], at_most=TIME_LIMIT):
            download.file.save(download.form, File(_written(download.curve, download.form)), save=False)
            if not leases.release(download, file=download.file.name):
                download.file.delete(save=False)
        return True
    return False


def remove_outdated() -> None:
    curve = LightCurve.objects.filter(pk=OuterRef("curve_id"))
    for download in Download.objects.filter(Q(created__lt=timezone.now() - KEPT) | ~Exists(curve)):
        download.file.delete(save=False)
        download.delete()
