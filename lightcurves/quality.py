"""What a folded curve shows, and whether it shows enough."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lightcurves.curve import FloatArray
from lightcurves.eclipses import Eclipse
from lightcurves.ephemeris import centred
from lightcurves.notices import Notice

ENOUGH_POINTS = 30
REACH = 0.02  # cycles of phase that one point covers
LARGEST_GAP = 0.35  # cycles; more, and a whole minimum or maximum may be missing
SEEN_SIGMAS = 3.0


@dataclass(frozen=True, slots=True)
class Quality:
    """Depths and scatter are fractions of the maximum flux; widths, gaps and phases are in cycles."""

    points: int
    outliers: int
    coverage: float  # the share of the cycle within 0.01 of a point
    largest_gap: float
    scatter: float
    primary_depth: float
    secondary_depth: float
    primary_depth_error: float
    secondary_depth_error: float
    primary_width: float  # first to last contact
    secondary_width: float
    secondary_phase: float
    secondary_seen: bool
    maxima_difference: float  # the maximum after the primary minus the one before it: the O'Connell effect
    depth_change: float | None = None  # the primary's range of depths among the segments, as a share of its depth
    smearing: float | None = None  # one exposure, as a share of the primary's duration
    usable: bool = True
    warnings: tuple[Notice, ...] = ()

    @property
    def unequal_minima(self) -> bool:
        """Whether a second minimum lies half a cycle on, and is plainly shallower than the first."""
        error = math.hypot(self.primary_depth_error, self.secondary_depth_error)
        differ = self.primary_depth - self.secondary_depth > max(4 * error, 0.1 * self.primary_depth)
        clear = self.secondary_seen and self.secondary_depth > 5 * self.secondary_depth_error
        return differ and clear and abs(self.secondary_phase - 0.5) < 0.03

    def warned(self, code: str, message: str, *, usable: bool = True) -> Quality:
        return replace(self, usable=self.usable and usable, warnings=(*self.warnings, Notice(code, message)))


def assess(
    phase: FloatArray, flux: FloatArray, sigma: float, eclipses: tuple[Eclipse, Eclipse], top: float, outliers: int
) -> Quality:
    """`phase` is sorted and has the primary at 0; `top` is the maximum flux, in the unit of the other arguments."""
    primary, secondary = eclipses
    gaps = np.diff(phase, append=phase[0] + 1)
    other = (secondary.phase - primary.phase) % 1
    maxima = [flux[np.abs(phase - middle) < 0.06] for middle in (other / 2, (1 + other) / 2)]
    quality = Quality(
        points=len(phase),
        outliers=outliers,
        coverage=float(np.minimum(gaps, REACH).sum()),
        largest_gap=float(gaps.max()),
        scatter=sigma / top,
        primary_depth=max(1 - primary.bottom / top, 0.0),
        secondary_depth=max(1 - secondary.bottom / top, 0.0),
        primary_depth_error=primary.bottom_error / top,
        secondary_depth_error=secondary.bottom_error / top,
        primary_width=min(2 * primary.half_width, 0.5),
        secondary_width=min(2 * secondary.half_width, 0.5),
        secondary_phase=other,
        secondary_seen=secondary.significance > SEEN_SIGMAS,
        maxima_difference=float(maxima[0].mean() - maxima[1].mean()) / top if all(map(len, maxima)) else 0.0,
    )
    return _judged(quality, phase, flux / top, primary)


def _judged(quality: Quality, phase: FloatArray, flux: FloatArray, primary: Eclipse) -> Quality:
    if quality.points < ENOUGH_POINTS:
        message = f"Only {quality.points} points: the shape of the curve needs at least {ENOUGH_POINTS}."
        return quality.warned("few_points", message, usable=False)
    if quality.largest_gap > LARGEST_GAP:
        message = f"{quality.largest_gap:.0%} of the orbit has no points. Observe the missing phases."
        quality = quality.warned("phase_gap", message, usable=False)
    elif quality.coverage < 0.75:
        quality = quality.warned("low_coverage", f"The points cover only {quality.coverage:.0%} of the orbit.")
    if not (_varies(flux) or _eclipsed(quality, phase, flux, primary)):
        message = "At this period the brightness varies no more than its noise: no eclipse is seen."
        return quality.warned("no_signal", message, usable=False)
    if quality.primary_depth < 4 * quality.scatter:
        ratio = quality.primary_depth / quality.scatter
        quality = quality.warned("noisy", f"The primary eclipse is only {ratio:.1f} times as deep as the scatter.")
    minima = (("primary", 0.0, quality.primary_width), ("secondary", quality.secondary_phase, quality.secondary_width))
    for name, centre, width in minima:
        if np.abs(centred(phase - centre)).min() > max(width / 4, 0.01):
            message = f"No point lies near the middle of the {name} eclipse, so its depth is unknown."
            return quality.warned("eclipse_not_covered", message, usable=False)
    if not quality.secondary_seen:
        message = "No secondary eclipse is seen: it is lost in the noise, or the period is twice as long."
        quality = quality.warned("no_secondary", message)
    return quality


def _eclipsed(quality: Quality, phase: FloatArray, flux: FloatArray, primary: Eclipse) -> bool:
    """Whether a narrow eclipse stands out, though it holds too few points to move the statistics of the whole."""
    faint = flux < np.median(flux) - 4 * quality.scatter
    inside = np.abs(centred(phase)) < primary.half_width
    return bool(np.count_nonzero(faint & inside) >= max(3, np.count_nonzero(faint) / 2))


def _varies(flux: FloatArray) -> bool:
    """Whether neighbours in phase agree better than chance, at any scale (after von Neumann 1941)."""
    flux = flux - flux.mean()
    sums, variance, size = np.cumsum(flux), float(flux.var()), 2
    while variance > 1e-16 and size <= len(flux) // 8:
        excess = np.mean((sums[size:] - sums[:-size]) ** 2) / (size * variance) - 1
        if excess > 4.5 * np.sqrt(4 * (size - 1) / (3 * len(flux))):
            return True
        size *= 2
    return False
