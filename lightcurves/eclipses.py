"""Find and measure the two minima of a folded curve.

Each is first located with a sliding box, then fitted with `level - drop * (1 - |x / half_width| ** shape) ** 2`, which
runs from a pointed partial eclipse (shape near 1) through a contact binary's wave (2) to a flat total eclipse.
"""

import math
from dataclasses import dataclass

import numpy as np

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray
from lightcurves.ephemeris import centred
from lightcurves.outliers import running_median

MOST_POINTS = 6000  # denser curves are averaged down to this
EXPECTED_SIGMAS = 3.0  # for a second dip half a cycle from the first
ECCENTRIC_SIGMAS = 5.0  # for one anywhere else

Dip = tuple[float, float, float]  # strength (sigmas x noise), centre, width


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
    smooth = running_median(flux)
    # Two or three wild points side by side must not outweigh a shallow eclipse of many.
    floor = min(np.partition(smooth, 4)[4], smooth.mean() - 6 * sigma)
    smooth = np.maximum(smooth, floor)
    centre, width = _strongest_dip(phase, smooth.mean() - smooth)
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
    near = np.abs(offset) < min(max(2.2 * half_width, 8 / max(len(phase), 1)), 0.25)
    if np.count_nonzero(near) < 3:
        level = float(np.median(flux)) if len(flux) else 1.0
        return Eclipse(centre % 1, half_width, shape, 0.0, level, 1.0, 0.0, 0)
    offset_near, flux = offset[near], flux[near]
    lowest, highest = float(flux.min()), float(flux.max())
    # Weak priors about the starting outline keep a sparse eclipse from running away; unless `free`, they fix it.
    slack, spread = 1.0 if free else 1e-3, max(highest - lowest, sigma)
    start = np.array([highest, highest - lowest, 0.0, math.log(half_width), math.log(shape)])
    prior = np.array([3 * spread, 3 * spread, 0.3 * half_width * slack, 0.4 * slack, 0.4 * slack]) ** -2
    best, curvature = start.copy(), np.eye(5)
    _fit(best, curvature, offset_near, flux, sigma, start, prior)
    (level, drop, shift, log_width, log_shape), covariance = best.tolist(), np.linalg.inv(curvature)
    half_width = float(np.exp(log_width))
    return Eclipse(
        phase=float((centre + shift) % 1),
        half_width=half_width,
        shape=float(np.exp(log_shape)),
        drop=float(drop),
        # Where the bottom was not observed, claim no more than was seen.
        bottom=float(max(level - drop, lowest - sigma)),
        bottom_error=float(max(covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1], 1e-14) ** 0.5),
        significance=float(drop / max(covariance[1, 1], 1e-14) ** 0.5),
        points=block * int(np.count_nonzero(np.abs(offset - shift) < half_width)),
    )


@compiled
def _strongest_dip(phase: FloatArray, deficit: FloatArray) -> tuple[float, float]:
    """The centre and width of the run of points that lies most significantly below the mean."""
    count = len(deficit)
    sums = np.empty(2 * count + 1)
    sums[0] = 0
    for i in range(2 * count):
        sums[i + 1] = sums[i] + deficit[i - count if i >= count else i]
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
def _second_dips(phase: FloatArray, flux: FloatArray, half_width: float) -> tuple[Dip, Dip]:
    """The best dip at phase 0.5, and the best anywhere.

    A dip must lie below both of its shoulders, so that the first eclipse's flank is not taken for one.
    """
    count = len(flux)
    sums = np.empty(count + 1)
    sums[0] = 0
    for i in range(count):
        sums[i + 1] = sums[i] + flux[i]
    opposite = anywhere = (0.0, 0.0, 0.0)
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
                opposite = strength, centre, width
            if strength > anywhere[0] and size > 3:
                deep = 0
                for j in range(i, i + size):
                    deep += flux[j] < shoulder - drop / 2
                if 2 * deep > size:
                    anywhere = strength, centre, width
        size += 1 + size // 3
    return opposite, anywhere


@compiled
def _fit(
    best: FloatArray,
    curvature: FloatArray,
    offset: FloatArray,
    flux: FloatArray,
    sigma: float,
    start: FloatArray,
    prior: FloatArray,
) -> None:
    """Improve (level, drop, shift, log half width, log shape) by Levenberg-Marquardt, and give their curvature."""
    trial, row, pull, gradient, system = np.empty(5), np.empty(5), np.empty(5), np.empty(5), np.empty(25)
    for j in range(5):
        trial[j], gradient[j] = start[j], 0
    least, damping, reach = np.inf, 1e-3, np.exp(start[3])
    for _ in range(25):
        width, power, squares, cost = np.exp(trial[3]), np.exp(trial[4]), 0.0, 0.0
        for j in range(25):
            system[j] = pull[j // 5] = 0
        for i in range(len(flux)):
            x, residual, terms, row[0] = offset[i] - trial[2], flux[i] - trial[0], 1, 1
            if abs(x) < width:
                log_x = np.log(max(abs(x) / width, 1e-9))
                rise = np.exp(power * log_x)
                change = 2 * trial[1] * (1 - rise) * rise * power
                row[1], row[2] = -(1 - rise) * (1 - rise), -change / x if x else 0.0
                row[3], row[4] = -change, change * log_x
                residual, terms = residual - trial[1] * row[1], 5
            squares += residual * residual
            for j in range(terms):
                pull[j] += row[j] * residual
                for k in range(terms):
                    system[5 * j + k] += row[j] * row[k]
        # The noise is fitted too, so that an outline which the profile cannot follow widens the errors.
        variance = (squares + 5 * sigma * sigma) / (len(flux) + 2)
        for j in range(5):
            cost += prior[j] * (trial[j] - start[j]) * (trial[j] - start[j])
        cost += (len(flux) + 2) * np.log(variance)
        if cost < least:
            for j in range(5):
                best[j], gradient[j] = trial[j], pull[j] / variance - prior[j] * (trial[j] - start[j])
                for k in range(5):
                    curvature[j, k] = system[5 * j + k] / variance + prior[j] * (j == k)
            if least - cost < 0.02:
                break
            least, damping = cost, damping / 5
        else:
            damping = max(damping * 10, 0.05)
        # Gauss-Jordan elimination: np.linalg would take numba longer to compile than all else together.
        for j in range(5):
            pull[j] = gradient[j]
            for k in range(5):
                system[5 * j + k] = curvature[j, k] * (1 + damping * (j == k))
        for pivot in range(5):
            for j in range(5):
                factor = system[5 * j + pivot] / system[6 * pivot] * (j != pivot)
                pull[j] -= factor * pull[pivot]
                for k in range(5):
                    system[5 * j + k] -= factor * system[5 * pivot + k]
        for j in range(5):
            trial[j] = best[j] + pull[j] / system[6 * j]
        trial[2] = min(max(trial[2], -reach), reach)
        trial[3] = min(max(trial[3], -9.0), np.log(0.35))
        trial[4] = min(max(trial[4], 0.15), 2.7)
