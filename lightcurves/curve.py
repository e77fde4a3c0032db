"""One band of photometry, as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from lightcurves.notices import LightCurveError, Notice

if TYPE_CHECKING:
    from astropy.table import Table
    from matplotlib.axes import Axes

    from lightcurves.folding import Folded

FloatArray = NDArray[np.float64]
Axis = Literal["time", "phase"]
Kind = Literal["mag", "flux"]

MAG_PER_FLUX = 2.5 / float(np.log(10))  # magnitudes for a small relative change of flux


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class LightCurve:
    """The kept points of one band: finite, sorted by time, and with the values that the file gave."""

    time: FloatArray  # days on the file's own axis; cycles where `axis` is "phase"
    value: FloatArray
    error: FloatArray | None = None  # one sigma, in the unit of `value`; all positive
    axis: Axis = "time"
    kind: Kind = "mag"
    band: str | None = None
    time_offset: float | None = None  # days; `time` plus this is the full Julian date
    time_system: str | None = None  # "BJD_TDB", "HJD", "JD", ...
    segment: NDArray[np.str_] | None = None  # each point's quarter, sector or camera: its zero point is arbitrary
    exposure: float | None = None  # days
    crowding: float | None = None  # the share of the aperture's light that is the star's
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's column for "time", "value", "error", ...
    alternatives: tuple[str, ...] = ()  # the file's other columns of brightness
    dropped: Mapping[str, int] = field(default_factory=dict)  # rows left out, by reason
    warnings: tuple[Notice, ...] = ()
    all_columns: tuple[str, ...] = ()  # each column of the file that the user could name
    baseline: float = 0.0  # what was subtracted from a flux about zero: 1e6 for parts per million
    format: str | None = None  # what the file was recognised as: "TESS FITS", "text table", ...
    source: str | None = None  # the survey or mission that took it, where the file's layout tells
    target: str | None = None  # the mission's number for the star, as "KIC 757076"; typed names vary too much

    def __repr__(self) -> str:
        band = f" in {self.band}" if self.band else ""
        return f"<LightCurve: {len(self)} points of {self.kind} against {self.time_system or self.axis}{band}>"

    def __len__(self) -> int:
        return len(self.time)

    @property
    def first_jd(self) -> float | None:
        """The earliest time as a full Julian date, where the file tells."""
        return None if self.time_offset is None else float(self.time[0] + self.time_offset)

    def flux(self) -> tuple[FloatArray, FloatArray | None]:
        """Linear flux and its error, relative to the median. The zero points of segments are not yet matched."""
        if self.kind == "mag":
            # The clip keeps a wild value from overflowing; it stays an outlier.
            flux = 10 ** (-0.4 * np.clip(self.value - np.median(self.value), -50, 50))
            return flux, None if self.error is None else flux * self.error / MAG_PER_FLUX
        total = self.value + self.baseline
        level = abs(float(np.median(total))) or 1.0
        return total / level, None if self.error is None else self.error / level

    def fold(self, period: float | None = None, epoch: float | None = None) -> Folded:
        """Fold on `period` (days), polished, or on the period that a search finds. `analyse` tells more."""
        from lightcurves.analysis import analyse

        analysis = analyse([self], period=period, epoch=epoch)
        if analysis.folds[0] is None:
            raise LightCurveError(" ".join(notice.message for notice in analysis.warnings_of(0)))
        return analysis.folds[0]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the points as they were read, bright upwards, on `ax` or on a new Matplotlib figure."""
        from lightcurves.raw_plot import plot

        return plot(self, ax)

    def to_table(self) -> Table:
        """The points as an Astropy table, with everything else in its `meta`."""
        from lightcurves.tables import to_table

        return to_table(self)

    @staticmethod
    def from_table(table: Table, **options: str | None) -> LightCurve:
        """The curve in an Astropy table, a time series or a Lightkurve object. The options are those of `read`."""
        from lightcurves.tables import from_table

        return from_table(table, **options)
