"""A light curve against phase: cleaned, normalised, and with its deeper minimum at 0."""

import json
import struct
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray
from lightcurves.eclipses import Eclipse, find_eclipses
from lightcurves.ephemeris import centred, wrapped
from lightcurves.notices import LightCurveError, Notice
from lightcurves.outliers import in_runs, noise, running_median, strays
from lightcurves.quality import Quality, assess

if TYPE_CHECKING:
    from astropy.table import Table
    from matplotlib.axes import Axes

FEWEST_POINTS = 5
NEXT_EXPOSURE = 0.025  # days: a little over the long cadences of Kepler and TESS
MOST_FAINT_STRAYS = 0.03  # more than this share are eclipses that the period fails to line up


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Folded:
    phase: FloatArray  # sorted, 0 to 1, with the deeper minimum at 0
    flux: FloatArray  # the curve's maximum is 1
    error: FloatArray | None
    kept: NDArray[np.int64]  # each point's index in the curve
    quality: Quality
    minima_alike: bool  # their depths differ by less than 3 sigma
    other_minimum: float  # its phase
    period: float | None = None  # days
    band: str | None = None
    display_shift: float = 0.0  # (phase + display_shift) % 1 is the phase by the star's ephemeris
    segment_factors: Mapping[str, float] = field(default_factory=dict)  # what each segment's flux was multiplied by

    def __repr__(self) -> str:
        band, period = f" in {self.band}" if self.band else "", f" on {self.period:.8g} d" if self.period else ""
        depths = f"{self.quality.primary_depth:.3g} and {self.quality.secondary_depth:.3g}"
        return f"<Folded: {len(self.flux)} points{band}{period}, with depths of {depths}>"

    def swapped(self) -> Folded:
        """The same curve with the other minimum at phase 0."""
        phase = wrapped(self.phase - self.other_minimum)
        order = np.argsort(phase, kind="stable")
        was = self.quality
        quality = replace(
            was,
            primary_depth=was.secondary_depth,
            secondary_depth=was.primary_depth,
            primary_depth_error=was.secondary_depth_error,
            secondary_depth_error=was.primary_depth_error,
            primary_width=was.secondary_width,
            secondary_width=was.primary_width,
            secondary_phase=1 - was.secondary_phase,
            maxima_difference=-was.maxima_difference,
        )
        return replace(
            self,
            phase=phase[order],
            flux=self.flux[order],
            error=None if self.error is None else self.error[order],
            kept=self.kept[order],
            quality=quality,
            other_minimum=1 - self.other_minimum,
            display_shift=(self.display_shift + self.other_minimum) % 1,
        )

    def to_table(self) -> Table:
        """Phase by the star's ephemeris, flux and any error, as an Astropy table."""
        from astropy.table import Table

        columns = {"phase": wrapped(self.phase + self.display_shift), "flux": self.flux, "error": self.error}
        meta = {name: value for name, value in (("PERIOD", self.period), ("BAND", self.band)) if value}
        table = Table({name: column for name, column in columns.items() if column is not None}, meta=meta)
        return table[np.argsort(table["phase"], kind="stable")]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the curve from phase 0.25 to 1.25 with Matplotlib."""
        from matplotlib import pyplot

        ax = ax or pyplot.subplots()[1]
        ax.plot((self.phase + self.display_shift - 0.25) % 1 + 0.25, self.flux, ".", markersize=3, label=self.band)
        ax.set(xlabel="Phase", ylabel="Flux / maximum", xlim=(0.25, 1.25))
        return ax


def fold_phases(
    phase: FloatArray, flux: FloatArray, error: FloatArray | None = None, period: float | None = None
) -> Folded:
    """Fold linear fluxes whose phases are known, whatever their zero."""
    return fold_cycles(np.asarray(phase, float), np.asarray(flux, float), error, period)[0]


def fold_cycles(
    cycles: FloatArray, flux: FloatArray, error: FloatArray | None, period: float | None
) -> tuple[Folded, tuple[Eclipse, Eclipse]]:
    """The fold, and its two minima at the phases that they have in `cycles`, with fluxes like the fold's."""
    if len(flux) < FEWEST_POINTS:
        raise LightCurveError(f"Only {len(flux)} points: folding needs at least {FEWEST_POINTS}.")
    unit = float(np.partition(flux, len(flux) * 3 // 4)[len(flux) * 3 // 4])
    if not unit > 0:
        raise LightCurveError("Most fluxes are not positive, so depths cannot be measured. Add the star's mean flux.")
    phase = wrapped(cycles)
    order = np.argsort(phase)
    phase, flux = phase[order], flux[order] / unit
    sigma = noise(flux)
    good = _good_points(cycles[order], phase, flux, sigma, max(0.05, NEXT_EXPOSURE / (period or 1)))
    phase, flux, kept = phase[good], flux[good], order[good]
    primary, secondary = find_eclipses(phase, flux, sigma)

    top = max(_maximum(flux), 0.5)
    phase = wrapped(phase - primary.phase)
    turn = np.argsort(phase, kind="stable")
    phase, flux, kept = phase[turn], flux[turn], kept[turn]
    quality = assess(phase, flux, sigma, (primary, secondary), top, len(cycles) - len(kept))
    fold = Folded(
        phase=phase,
        flux=flux / top,
        error=None if error is None else error[kept] / (unit * top),
        kept=kept,
        quality=quality,
        minima_alike=bool(
            secondary.bottom - primary.bottom < 3 * np.hypot(primary.bottom_error, secondary.bottom_error)
        ),
        other_minimum=quality.secondary_phase,
        period=period,
    )
    return fold, (replace(primary, drop=primary.drop / top), replace(secondary, drop=secondary.drop / top))


def _good_points(
    cycles: FloatArray, phase: FloatArray, flux: FloatArray, sigma: float, run: float
) -> NDArray[np.bool_]:
    """Leave out stray points, but no faint one that may belong to an eclipse. `run` is the cycles that link two."""
    side = strays(flux, sigma)
    faint = side < 0
    if faint.sum() > max(4, MOST_FAINT_STRAYS * len(flux)):
        faint[:] = False
    if faint.any():
        smooth = running_median(flux)
        for eclipse in find_eclipses(phase, smooth, sigma):
            # The fewer its points, the further an eclipse's true bottom may lie below the smoothed one.
            deepest = eclipse.bottom - 4 * sigma - max(eclipse.drop, 0) * (0.1 + 15 / max(eclipse.points, 1))
            faint &= (np.abs(centred(phase - eclipse.phase)) > eclipse.half_width) | (flux < deepest)
    if faint.sum() > 2:
        faint &= ~in_runs(cycles, faint, within=run)
    good: NDArray[np.bool_] = (side <= 0) & ~faint
    return good


def _maximum(flux: FloatArray) -> float:
    """The highest mean over a twelfth of the points: the curve's maximum, not the noise's."""
    size = max(len(flux) // 12, 2)
    sums = np.cumsum(np.concatenate([flux[-size:], flux]))
    return float((sums[size:] - sums[:-size]).max() / size)


_ARRAYS = {"phase": "<f4", "flux": "<f4", "kept": "<u4", "error": "<f4"}
_LENGTH = struct.Struct("<I")


def pack_fold(fold: Folded) -> bytes:
    """The length of a JSON header, the header, and then the arrays that it names, in single precision."""
    arrays = {name: kind for name, kind in _ARRAYS.items() if getattr(fold, name) is not None}
    header = {each.name: getattr(fold, each.name) for each in fields(fold) if each.name not in _ARRAYS}
    header |= {"quality": asdict(fold.quality), "segment_factors": dict(fold.segment_factors), "arrays": arrays}
    text = json.dumps(header).encode()
    columns = (getattr(fold, name).astype(kind).tobytes() for name, kind in arrays.items())
    return b"".join([_LENGTH.pack(len(text)), text, *columns])


def unpack_fold(data: bytes) -> Folded:
    start = _LENGTH.size + _LENGTH.unpack_from(data)[0]
    header = json.loads(data[_LENGTH.size : start]) | {"error": None}
    kinds, quality = header.pop("arrays"), header.pop("quality")
    count = (len(data) - start) // (4 * len(kinds))
    for place, (name, kind) in enumerate(kinds.items()):
        column = np.frombuffer(data, kind, count, start + 4 * count * place)
        header[name] = column.astype(np.int64 if name == "kept" else np.float64)
    header["phase"] = np.minimum(header["phase"], 1 - 1e-9)  # single precision may round up to 1
    quality["warnings"] = tuple(Notice(**notice) for notice in quality["warnings"])
    return Folded(quality=Quality(**quality), **header)
