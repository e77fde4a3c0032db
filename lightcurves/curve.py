"""One band of photometry, as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lightcurves.notices import Notice

FloatArray = NDArray[np.float64]
Axis = Literal["time", "phase"]
Kind = Literal["mag", "flux"]


@dataclass(frozen=True, slots=True, eq=False)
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

    def __len__(self) -> int:
        return len(self.time)

    @property
    def first_jd(self) -> float | None:
        """The earliest time as a full Julian date, where the file tells."""
        return None if self.time_offset is None else float(self.time[0] + self.time_offset)
