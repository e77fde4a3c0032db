"""From a PNG or JPEG file to a bounded array of colours."""

import warnings
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from lightcurves.notices import ReadError

Colours = NDArray[np.int16]  # (rows, columns, 3), from 0 to 255

MAX_PICTURE_BYTES = 32 * 2**20
MAX_PIXELS = 40_000_000  # a page at 600 dots an inch
MAX_SCANS = 200  # of a progressive JPEG, each of which is a pass over all its pixels
LEAST_SIDE = 48
WORKING_SIDE = 1200  # Larger pictures are reduced to this.


def decode(data: bytes) -> Colours:
    """Upright and opaque. The limits are checked from the header, before any pixel is unpacked."""
    if len(data) > MAX_PICTURE_BYTES:
        raise ReadError(f"it is larger than the limit of {MAX_PICTURE_BYTES // 2**20} MB for a picture. Reduce it.")
    too_large = ReadError(f"it has more pixels than the limit of {MAX_PIXELS // 10**6} million. Crop or reduce it.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=["PNG", "JPEG"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if min(image.size) < max(LEAST_SIDE, max(image.size) / 20):
                raise ReadError(f"at {image.width} by {image.height} pixels it is too small or narrow to show a curve.")
            if image.info.get("progressive") and data.count(b"\xff\xda") > MAX_SCANS:
                raise ReadError(f"it is a JPEG with more scans than the limit of {MAX_SCANS}. Save it as PNG.")
            image.draft(None, (WORKING_SIDE, WORKING_SIDE))
            ImageOps.exif_transpose(image, in_place=True)
            return _opaque(image)
    except ReadError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        raise ReadError("it is a damaged or incomplete picture. Save it again as PNG or JPEG.") from error


def _opaque(image: Image.Image) -> Colours:
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image.convert("RGBA")
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BILINEAR)
    pixels = np.asarray(image)
    solid = pixels[..., 3] > 128
    # Light ink on nothing was made for a dark slide.
    light = 0 < solid.mean() < 0.3 and pixels[solid, :3].mean() > 200
    sheet = Image.new("RGBA", image.size, "black" if light else "white")
    return np.asarray(Image.alpha_composite(sheet, image))[..., :3].astype(np.int16)
