"""A synthetic binary, and small files of it in the layouts that archives use."""

import io

import numpy as np
from astropy.io import fits
from astropy.table import Table
from openpyxl import Workbook

from lightcurves import ReadOptions, read_bytes

TIME = np.round(2455000 + np.sort(np.random.default_rng(1).uniform(0, 40, 60)), 5)
MAG = np.round(12 + 0.6 * np.cos(2 * np.pi * TIME / 0.7) ** 8, 3)
FLUX = np.round(10 ** (-0.4 * (MAG - 12)), 4)


def rows(pattern, time=TIME):
    """One line for each point, from a format with the fields t, m, f and i."""
    points = enumerate(zip(time, MAG, FLUX, strict=True))
    return "".join(pattern.format(t=t, m=m, f=f, i=i) + "\n" for i, (t, m, f) in points)


PLAIN = "time,mag,error\n" + rows("{t:.5f},{m:.3f},0.012")


def curves(content, name="star.txt", **options):
    return read_bytes(content.encode() if isinstance(content, str) else content, name, ReadOptions(**options))


def one(content, name="star.txt", **options):
    (curve,) = curves(content, name, **options)
    return curve


def codes(curve):
    return [notice.code for notice in curve.warnings]


def as_fits(columns, **keywords):
    out = io.BytesIO()
    table = fits.table_to_hdu(Table(columns))
    table.header.update(keywords)
    fits.HDUList([fits.PrimaryHDU(), table]).writeto(out)
    return out.getvalue()


def as_votable(columns, **options):
    out = io.BytesIO()
    Table(columns).write(out, format="votable", **options)
    return out.getvalue()


def as_text(table, format):
    out = io.StringIO()
    table.write(out, format=format)
    return out.getvalue()


def as_workbook(**sheets):
    book, out = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, content in sheets.items():
        page = book.create_sheet(title)
        for row in content:
            page.append(row)
    book.save(out)
    return out.getvalue()
