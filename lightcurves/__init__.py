"""Light curves of eclipsing binaries: read them as astronomers have them, find the period, fold and judge them.

>>> import lightcurves
>>> (curve,) = lightcurves.read("v523cas.csv")
>>> curve.fold().plot()
"""

from lightcurves.curve import LightCurve
from lightcurves.joining import join
from lightcurves.notices import LightCurveError, Notice, Question, ReadError
from lightcurves.readers import read, read_bytes
from lightcurves.readers.options import ReadOptions

__all__ = [
    "LightCurve",
    "LightCurveError",
    "Notice",
    "Question",
    "ReadError",
    "ReadOptions",
    "join",
    "read",
    "read_bytes",
]
