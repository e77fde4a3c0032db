"""Numbers as people and spreadsheets write them."""

import math
import re

from lightcurves.notices import LightCurveError

_ASCII = str.maketrans("−–－＋．，０１２３４５６７８９", "---+.,0123456789")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ,.'’\u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_PLAIN = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eEdD][+-]?\d+)?")
_PYTHON = str.maketrans(",dD", ".ee")


def to_number(text: str, *, decimal: str | None = None) -> float | None:
    """The number in `text`, or None. One comma or point is the decimal mark, unless `decimal` names the other."""
    text = text.strip().translate(_ASCII)
    plain, grouped = _PLAIN.fullmatch(text), _GROUPED.fullmatch(text)
    if grouped and (not plain or decimal not in (None, grouped[1])):
        return float(text.replace(grouped[1], "").translate(_PYTHON))
    return float(text.translate(_PYTHON)) if plain else None


def parse_number(text: str) -> float:
    """A finite number, with a decimal point or comma."""
    number = to_number(text)
    if number is None or not math.isfinite(number):
        raise LightCurveError(f'"{text[:40]}" is not a number.')
    return number
