"""Light curves of eclipsing binaries: read them as astronomers have them, find the period, fold and judge them.

>>> import lightcurves
>>> (curve,) = lightcurves.read("v523cas.csv")
>>> curve.fold().plot()
>>> lightcurves.analyse([curve]).ephemeris
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lightcurves.curve import LightCurve
from lightcurves.joining import join
from lightcurves.notices import LightCurveError, Notice, Question, ReadError
from lightcurves.readers import read, read_bytes
from lightcurves.readers.options import ReadOptions

if TYPE_CHECKING:
    from lightcurves.analysis import Analysis, analyse
    from lightcurves.ephemeris import Ephemeris
    from lightcurves.folding import Folded
    from lightcurves.quality import Quality
    from lightcurves.rendering import render

__all__ = [
    "Analysis",
    "Ephemeris",
    "Folded",
    "LightCurve",
    "LightCurveError",
    "Notice",
    "Quality",
    "Question",
    "ReadError",
    "ReadOptions",
    "analyse",
    "join",
    "read",
    "read_bytes",
    "render",
]

# Loaded on first use, so that a program that only reads does not pay for them.
_MODULES = {
    "Analysis": "analysis",
    "analyse": "analysis",
    "Ephemeris": "ephemeris",
    "Folded": "folding",
    "Quality": "quality",
    "render": "rendering",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'lightcurves' has no attribute {name!r}")
    return getattr(import_module(f"lightcurves.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
