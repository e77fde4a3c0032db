"""Self-contained HTML pages: no script, and nothing fetched."""

import base64
import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import NDArray

from classifier.networks.answers import CLASSES, NAMES
from lightcurves.manifest import text_cell
from lightcurves.rendering import png


def _embedded(image: NDArray[np.uint8]) -> str:
    return "data:image/png;base64," + base64.b64encode(png(image)).decode()


_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.globals |= {"CLASSES": CLASSES, "NAMES": NAMES}
_TEMPLATES.filters |= {"embedded": _embedded, "count": "{:,}".format, "percent": "{:.1%}".format}


def page(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no cell is a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *(map(text_cell, row) for row in rows)])
    return text.getvalue()
