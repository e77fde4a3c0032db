"""Files and archives as contributors send them."""

import io
import zipfile
from functools import cache

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.synthetic import synthetic, table

star = cache(lambda seed=0: synthetic("C", seed))


def curve(seed=0):
    return table(star(seed))


def upload(data, name="star.csv"):
    return SimpleUploadedFile(name, data)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """`members` maps names, or `ZipInfo`s, to contents."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()
