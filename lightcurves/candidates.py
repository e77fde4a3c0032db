"""From a spectrum's peaks to the frequencies at which a curve really repeats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lightcurves.curve import FloatArray
from lightcurves.ephemeris import centred, wrapped
from lightcurves.photometry import DENSE, Series, finest, redundancy
from lightcurves.polishing import sharpness
from lightcurves.repetition import repetition
from lightcurves.spectrum import HIGHEST_FREQUENCY, Spectrum, spectrum

SCREENED = 12  # of each harmonic sum's peaks, those that fold most smoothly
FINALISTS = 10
RATIOS = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 3 / 2, 2, 3, 4, 5, 7, 11, 13])
NEARLY = 0.88  # of the variance that the best of them explains
DAILY = 0.008  # cycles a day about a whole number
SIGNIFICANT = 14.0  # gain in log likelihood, for independent points


@dataclass(frozen=True, slots=True)
class Trial:
    frequency: float  # cycles a day
    gain: float  # in log likelihood, over a constant
    explained: float  # the share of the variance


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    bands: Sequence[Series]  # as searched: perhaps without a drift or a pulsation
    spectrum: Spectrum
    trials: list[Trial]  # best first, each at its shortest repeat; may be empty


def rank(bands: Sequence[Series], span: float) -> Ranking:
    """Search the curve as it is. If drifts, spots or pulsation may have outshone the eclipses, search without them."""
    ranking = _rank(bands, span)
    if ranking.trials and ranking.trials[0].explained < 0.9:
        ranking = _beneath_drift(ranking, span)
    if ranking.trials and (sum(map(len, bands)) > DENSE or any(band.unbroken for band in bands)):
        ranking = _beneath_wave(ranking, span)
    return ranking


def _beneath_drift(plain: Ranking, span: float) -> Ranking:
    bands, best = plain.bands, plain.trials[0]
    flat = [band.flattened() for band in bands]
    drift_gain = sum(len(b) * np.log(_roughness(b) / _roughness(f)) for b, f in zip(bands, flat, strict=True))
    if drift_gain < 0.02 * sum(map(len, bands)):
        return plain
    steady = _rank(flat, span)
    news = _is_news(steady, best, span) and steady.trials[0].gain + drift_gain > best.gain
    if news or (steady.trials and _is_clearer(steady.trials[0], best, span)):
        return steady
    if is_daily(bands, best.frequency, span) and drift_gain > best.gain:
        return replace(plain, trials=[])  # a slow change, seen at about the same hour each night
    return plain


def _beneath_wave(plain: Ranking, span: float) -> Ranking:
    """If the best fold is a mere wave, and what it leaves over has dips, their period is the orbit."""
    best = plain.trials[0]
    models = [_mean_fold(band, best.frequency) for band in plain.bands]
    rest = [band.less(model) for band, model in zip(plain.bands, models, strict=True)]
    if _skewness(np.concatenate([band.signal for band in rest])) < -1.5 < 1.5 * _skewness(np.concatenate(models)):
        dips = _rank(rest, span)
        if _is_news(dips, best, span) and dips.trials[0].explained > 0.3:
            return dips
    return plain


def _is_news(ranking: Ranking, old: Trial, span: float) -> bool:
    """Whether a second search found a real period, and not what the first one or a drift left behind."""
    if not ranking.trials:
        return False
    new = ranking.trials[0]
    leftover = span > 100 and abs(centred(new.frequency)) < DAILY
    # Flattening bends the curve, and may move its best period a little.
    related = harmonic(new.frequency, old.frequency, min(span, 100 / max(new.frequency, old.frequency)))
    return is_significant(ranking.bands, new) and not leftover and not related


def _is_clearer(new: Trial, old: Trial, span: float) -> bool:
    """Whether the same period, or a fraction of it, stands out much better once the drift is gone."""
    shorter = new.frequency > 0.99 * old.frequency and harmonic(new.frequency, old.frequency, span)
    return shorter and new.explained > old.explained + 0.2


def is_daily(bands: Sequence[Series], frequency: float, span: float) -> bool:
    """Whether nightly points could not tell a frequency from a slow change."""
    near = frequency > 0.5 and abs(centred(frequency)) < DAILY * round(frequency) ** 0.5
    return near and span > 30 and not any(band.unbroken for band in bands)


def is_significant(bands: Sequence[Series], trial: Trial) -> bool:
    # A narrow eclipse holds much of the variance in few points, which absolute misses undervalue.
    gain = max(trial.gain, 0.2 * trial.explained * sum(map(len, bands)))
    # The longer the span, the more frequencies there are for noise to fit.
    frequencies = 1 + HIGHEST_FREQUENCY * max(band.time[-1] - band.time[0] for band in bands)
    needed = max(SIGNIFICANT * min(redundancy(bands), 3), 10 + math.log(frequencies))
    return gain > needed and trial.explained > 0


def harmonic(one: float, other: float, span: float) -> bool:
    """Whether one frequency is a small multiple, or a small multiple and a half, of the other."""
    low, high = sorted((one, other))
    return high < 8.2 * low and abs(high - low * round(2 * high / low) / 2) * span < 0.5


def _rank(bands: Sequence[Series], span: float) -> Ranking:
    power = spectrum(bands, span)
    frequencies, gains = [], []
    for harmonics, peaks in power.peaks():
        bins = int(np.clip(8 * harmonics, 64, 2048))
        peaks = np.union1d(peaks[np.argsort(-sharpness(bands, peaks, bins))[:SCREENED]], peaks[: SCREENED // 2])
        frequencies.append(peaks)
        gains.append(repetition(bands, peaks, bins)[0])
    finalists: list[float] = []
    for frequency in np.concatenate(frequencies)[np.argsort(-np.concatenate(gains))]:
        if len(finalists) < FINALISTS and all(abs(frequency - other) * span > 0.1 for other in finalists):
            finalists.append(frequency)
    trials: list[Trial] = []
    for trial in sorted(sharpened(bands, np.array(finalists), span, 0.15), key=lambda trial: -trial.gain):
        if not any(harmonic(trial.frequency, other.frequency, span) for other in trials):
            repeat = shortest_repeat(bands, trial, span)
            if not any(harmonic(repeat.frequency, other.frequency, span) for other in trials):
                trials.append(repeat)
    return Ranking(bands, power, sorted(trials, key=lambda trial: _implausibility(trial.frequency) - trial.gain))


def _implausibility(frequency: float) -> float:
    """Minus the log of a mild prior, which settles ties between aliases. Few binaries orbit in under 0.22 d."""
    return 4.0 * (frequency > 2 / 0.22) + 0.01 * frequency


def sharpened(bands: Sequence[Series], frequencies: FloatArray, span: float, reach: float) -> list[Trial]:
    """Each frequency moved to where it folds best within `reach` cycles of drift over the span, and then judged."""
    bins, steps = finest(bands), np.linspace(-1, 1, 11)
    for _ in range(2 if bins < 1000 else 3):
        grid = frequencies[:, None] + steps * reach / span
        scores = sharpness(bands, grid.ravel(), bins).reshape(grid.shape) - 1e-6 * np.abs(steps)
        frequencies, reach = grid[np.arange(len(grid)), scores.argmax(axis=1)], reach / 6
    return [Trial(*map(float, row)) for row in zip(frequencies, *repetition(bands, frequencies, bins), strict=True)]


def shortest_repeat(bands: Sequence[Series], trial: Trial, span: float) -> Trial:
    """The highest simple multiple or fraction of a frequency that predicts nearly as much as any of them.

    It is credited with the best gain among them, so that a curve with unequal minima loses nothing by being halved.
    """
    for _ in range(3):
        tried = RATIOS * trial.frequency
        tried = tried[(tried * span > 1) & (tried < 1.01 * HIGHEST_FREQUENCY) | (RATIOS == 1)]
        gain, explained = repetition(bands, tried, finest(bands))
        best = Trial(trial.frequency, max(trial.gain, float(gain.max())), max(trial.explained, float(explained.max())))
        chosen = tried[explained >= NEARLY * explained.max()][-1:]
        if not explained.max() or chosen[0] == trial.frequency:
            return best
        trial = Trial(sharpened(bands, chosen, span, 0.1)[0].frequency, best.gain, best.explained)
    return trial


def _mean_fold(band: Series, frequency: float) -> FloatArray:
    """The median signal at each point's phase."""
    phase = wrapped(band.time * frequency)
    groups = np.array_split(np.argsort(phase), min(40, len(band)))
    return np.interp(phase, [phase[g].mean() for g in groups], [np.median(band.signal[g]) for g in groups], period=1)


def _roughness(band: Series) -> float:
    return band.amplitude * float(np.mean(np.abs(band.signal - np.median(band.signal)))) + 1e-12


def _skewness(values: FloatArray) -> float:
    return float(np.mean((values - values.mean()) ** 3) / (values.std() ** 3 + 1e-30))
