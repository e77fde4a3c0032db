"""Find and measure the two minima of a folded curve.

Each is first located with a sliding box, then fitted with `level - drop * (1 - |x / half_width| ** shape) ** 2`, which
runs from a pointed partial eclipse (shape near 1) through a contact binary's wave (2) to a flat total eclipse.
"""

from dataclasses import dataclass

import numpy as np

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray
from lightcurves.ephemeris import centred
from lightcurves.outliers import running_median

MOST_POINTS = 6000  # denser curves are averaged down to this
EXPECTED_SIGMAS = 3.0  # for a second dip half a cycle from the first
ECCENTRIC_SIGMAS = 5.0  # for one anywhere else


@dataclass(frozen=True, slots=True)
class Eclipse:
    phase: float
    half_width: float  # cycles from the centre to the last contact
    shape: float
    drop: float  # flux below its own shoulders
    bottom: float  # flux at the centre
    bottom_error: float
    significance: float  # the drop in sigmas
    points: int  # between the contacts

    def outline(self, phase: FloatArray) -> FloatArray:
        """The fitted profile: 1 at the centre, and 0 beyond the contacts."""
        outline: FloatArray = (
            1 - np.minimum(np.abs(centred(phase - self.phase)) / self.half_width, 1) ** self.shape
        ) ** 2
        return outline

    def slope(self, phase: FloatArray) -> FloatArray:
        """The fitted profile's change of flux per cycle."""
        offset = centred(phase - self.phase) / self.half_width
        inside = np.abs(offset) < 1
        rise = np.abs(offset[inside]) ** (self.shape - 1)
        slope = np.zeros(len(phase))
        slope[inside] = np.copysign(rise * (1 - rise * np.abs(offset[inside])), offset[inside])
        return slope * (2 * self.drop * self.shape / self.half_width)


def find_eclipses(phase: FloatArray, flux: FloatArray, sigma: float) -> tuple[Eclipse, Eclipse]:
    """The deeper minimum and the other one, for points in order of phase.

    Where no second dip stands out, the other is measured half a cycle on, with the first one's outline.
    """
    block = -(-len(phase) // MOST_POINTS)
    if block > 1:
        whole = len(phase) // block * block
        phase, flux = (values[:whole].reshape(-1, block).mean(axis=1) for values in (phase, flux))
        sigma /= block**0.5
    smooth = running_median(flux, 1)
    # Two or three wild points side by side must not outweigh a shallow eclipse of many.
    floor = min(np.partition(smooth, 4)[4], smooth.mean() - 6 * sigma)
    centre, width = _strongest_dip(phase, np.maximum(smooth, floor))
    first = _measure(phase, flux, sigma, block, centre, 0.8 * width, 2.0, free=True)

    onward = (phase - first.phase) % 1
    start = int(onward.argmin())
    onward, rest = np.roll(onward, -start), np.roll(flux, -start)
    outside = np.abs(onward - 0.5) < 0.5 - min(first.half_width, 0.2)
    opposite, anywhere = _second_dips(onward[outside], rest[outside], first.half_width)
    best = anywhere if anywhere[0] > max(ECCENTRIC_SIGMAS * sigma, 1.5 * opposite[0]) else opposite
    free = bool(best[0] > EXPECTED_SIGMAS * sigma)
    centre, half_width = (best[1], 0.8 * best[2]) if free else (0.5, first.half_width)
    if free and best is opposite:
        half_width = (half_width * first.half_width) ** 0.5
    second = _measure(onward[outside] + first.phase, rest[outside], sigma, block, first.phase + centre, half_width,
                      first.shape, free=free)  # fmt: skip
    return (second, first) if second.bottom < first.bottom and second.points else (first, second)


def _measure(
    phase: FloatArray,
    flux: FloatArray,
    sigma: float,
    block: int,
    centre: float,
    half_width: float,
    shape: float,
    *,
    free: bool,
) -> Eclipse:
    offset = centred(phase - centre)
    half_width = min(max(half_width, 2e-4), 0.3)
    near = np.abs(offset) < min(max(2.2 * half_width, 8 / len(phase)), 0.25)
    if near.sum() < 3:
        level = float(np.median(flux)) if len(flux) else 1.0
        return Eclipse(centre % 1, half_width, shape, 0.0, level, 1.0, 0.0, 0)
    (level, drop, shift, log_width, log_shape), covariance = _fit(
        offset[near], flux[near], sigma, half_width, shape, free
    )
    half_width = float(np.exp(log_width))
    return Eclipse(
        phase=float((centre + shift) % 1),
        half_width=half_width,
        shape=float(np.exp(log_shape)),
        drop=float(drop),
        # Where the bottom was not observed, claim no more than was seen.
        bottom=float(max(level - drop, flux[near].min() - sigma)),
        bottom_error=float(max(covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1], 1e-14) ** 0.5),
        significance=float(drop / max(covariance[1, 1], 1e-14) ** 0.5),
        points=block * int(np.count_nonzero(np.abs(offset - shift) < half_width)),
    )


@compiled
def _strongest_dip(phase: FloatArray, flux: FloatArray) -> tuple[float, float]:
    """The centre and width of the run of points that lies most significantly below the mean."""
    count = len(flux)
    sums = np.zeros(2 * count + 1)
    mean = flux.mean()
    for i in range(2 * count):
        sums[i + 1] = sums[i] + mean - flux[i - count if i >= count else i]
    best, first, last, size = -np.inf, 0, 0, 1
    while size <= max(count // 4, 1):
        for i in range(count):
            score = (sums[i + size] - sums[i]) / np.sqrt(size)
            if score > best and (phase[(i + size - 1) % count] - phase[i]) % 1 < 0.3:
                best, first, last = score, i, i + size - 1
        size += 1 + size // 4
    width = (phase[last % count] - phase[first]) % 1
    return phase[first] + width / 2, width * (1 + 1 / max(last - first, 1)) if width else 1 / count


@compiled
def _second_dips(phase: FloatArray, flux: FloatArray, half_width: float) -> tuple[FloatArray, FloatArray]:
    """(strength, centre, width) of the best dip at phase 0.5 and of the best anywhere; strength is sigmas x noise.

    A dip must lie below both of its shoulders, so that the first eclipse's flank is not taken for one.
    """
    count = len(flux)
    sums = np.zeros(count + 1)
    sums[1:] = np.cumsum(flux)
    opposite, anywhere = np.zeros(3), np.zeros(3)
    size = 2
    while size <= count // 2:
        for i in range(1, count - size):
            width = (phase[i + size - 1] - phase[i]) * size / (size - 1)
            if not half_width / 4 < width < half_width * 5:
                continue
            left, right = min(i, 2 * size), min(count - i - size, 2 * size)
            before = (sums[i] - sums[i - left]) / left
            after = (sums[i + size + right] - sums[i + size]) / right
            shoulder = min(before, after)
            drop = shoulder - (sums[i + size] - sums[i]) / size
            strength = drop / np.sqrt(1 / size + 1 / (left + right))
            centre = (phase[i] + phase[i + size - 1]) / 2
            if strength > opposite[0] and abs(centre - 0.5) < 0.01 + 0.25 * half_width:
                opposite[0], opposite[1], opposite[2] = strength, centre, width
            if strength > anywhere[0] and size > 3 and np.median(flux[i : i + size]) < shoulder - drop / 2:
                anywhere[0], anywhere[1], anywhere[2] = strength, centre, width
        size += 1 + size // 3
    return opposite, anywhere


@compiled
def _fit(
    offset: FloatArray, flux: FloatArray, sigma: float, half_width: float, shape: float, free: bool
) -> tuple[FloatArray, FloatArray]:
    """(level, drop, shift, log half width, log shape) and their covariance, by Levenberg-Marquardt.

    Weak priors about the starting outline keep a sparse eclipse from running away; unless `free`, they fix it.
    """
    start = np.array([flux.max(), flux.max() - flux.min(), 0.0, np.log(half_width), np.log(shape)])
    slack = 1.0 if free else 1e-3
    spread = max(start[1], sigma)
    prior = 1 / np.array([3 * spread, 3 * spread, 0.3 * half_width * slack, 0.4 * slack, 0.4 * slack]) ** 2
    best, trial, row = start.copy(), start.copy(), np.ones(5)
    curvature, gradient = np.eye(5), np.zeros(5)
    least, damping, variance = np.inf, 1e-3, sigma**2
    for _ in range(25):
        normal, pull, squares = np.zeros((5, 5)), np.zeros(5), 0.0
        width, power = np.exp(trial[3]), np.exp(trial[4])
        for i in range(len(flux)):
            x = offset[i] - trial[2]
            row[1:] = 0
            if abs(x) < width:
                log_x = np.log(max(abs(x) / width, 1e-9))
                rise = np.exp(power * log_x)
                change = 2 * trial[1] * (1 - rise) * rise * power
                row[1], row[2], row[3], row[4] = -((1 - rise) ** 2), -change / x if x else 0.0, -change, change * log_x
            residual = flux[i] - trial[0] - trial[1] * row[1]
            squares += residual**2
            for j in range(5):
                pull[j] += row[j] * residual
                for k in range(5):
                    normal[j, k] += row[j] * row[k]
        # The noise is fitted too, so that an outline which the profile cannot follow widens the errors.
        scatter = (squares + 5 * sigma**2) / (len(flux) + 2)
        cost = (len(flux) + 2) * np.log(scatter) + (prior * (trial - start) ** 2).sum()
        if cost < least:
            settled = least - cost < 0.02
            best, least, damping, variance = trial, cost, damping / 5, scatter
            curvature = normal / variance + np.diag(prior)
            gradient = pull / variance - prior * (trial - start)
            if settled:
                break
        else:
            damping = max(damping * 10, 0.05)
        trial = best + np.linalg.inv(curvature + damping * np.diag(np.diag(curvature))) @ gradient
        trial[2] = min(max(trial[2], -half_width), half_width)
        trial[3] = min(max(trial[3], -9.0), np.log(0.35))
        trial[4] = min(max(trial[4], 0.15), 2.7)
    return best, np.linalg.inv(curvature)
