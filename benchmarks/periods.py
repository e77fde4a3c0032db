"""Measure the period search: how often it is right, and how long it takes beside Lomb-Scargle periodograms.

    python benchmarks/periods.py CORPUS [speed] [million] [surveys] [instruments] [given]

Without a part's name, all of them run. Only `dev` stars are used, except for Kepler and TESS, which have too few.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from cadences import INSTRUMENTS, simulated
from survey import Star, stars
from threadpoolctl import threadpool_limits

from lightcurves import analyse
from lightcurves.spectrum import HIGHEST_FREQUENCY

CLASSES = ("C", "SD", "D")
MISTAKES: dict[str, Callable[[float], float]] = {
    "half": lambda period: period / 2,
    "double": lambda period: period * 2,
    "frequency": lambda period: 1 / period,
    "7% too long": lambda period: period * 1.07,
}


def asas(corpus: Path, count: int) -> list[Star]:
    sample = [star for star in stars(corpus, "source == 'asas3' and split == 'dev'") if star.morphology in CLASSES]
    return [sample[index] for index in np.random.default_rng(0).permutation(len(sample))[:count]]


def outcome(star: Star, period: float | None) -> str:
    """A period is right if it drifts less than one cycle from the true one over the data."""
    if not period:
        return "none"
    drifts = {"right": 1 / period, "half": 0.5 / period, "double": 2 / period}
    return next((name for name, f in drifts.items() if abs(f - 1 / star.period) * np.ptp(star.curve.time) < 1), "other")


def print_outcomes(name: str, outcomes: Iterable[str]) -> None:
    counts = Counter(outcomes)
    print(
        f"{name}: {counts['right'] / counts.total():.1%} of {counts.total()}, {dict(counts.most_common())}", flush=True
    )


def searched(star: Star) -> str:
    ephemeris = analyse([star.curve]).ephemeris
    return outcome(star, ephemeris and ephemeris.period)


def speed(corpus: Path) -> None:
    """CPU time on one thread. The peers only make a spectrum, on their default grids up to our highest frequency."""
    import nifty_ls
    from astropy.timeseries import LombScargle

    def points(star: Star) -> tuple[object, ...]:
        return star.curve.time, star.curve.value, star.curve.error

    ways: dict[str, Callable[[Star], object]] = {
        "search, fold and quality": lambda star: analyse([star.curve]),
        "nifty-ls": lambda star: nifty_ls.lombscargle(*points(star), fmax=HIGHEST_FREQUENCY, nthreads=1),
        "Astropy": lambda star: LombScargle(*points(star)).autopower(maximum_frequency=HIGHEST_FREQUENCY),
    }
    sample = asas(corpus, 21)
    seconds = np.zeros((len(sample), len(ways)))
    for row, star in zip(seconds, sample, strict=True):
        for column, way in enumerate(ways.values()):
            start = time.process_time()
            way(star)
            row[column] = time.process_time() - start
    means = seconds[1:].mean(axis=0)  # The first star warms up.
    for name, mean in zip(ways, means, strict=True):
        print(f"{name}: {mean * 1e3:.1f} ms a star; ours takes {means[0] / mean:.3f} times that")
    sample, start = asas(corpus, 200), time.process_time()
    for star in sample:
        analyse([star.curve], period=star.period)
    print(f"with the period given: {(time.process_time() - start) / len(sample) * 1e3:.1f} ms a star")


def million(_: Path) -> None:
    """A new process reads a CSV file of four years at two-minute cadence, searches it and folds it."""
    days = np.arange(1_000_000) / 720
    phase = days / 3.71234 % 1
    flux = 1 - 0.3 * np.exp(-(((phase - 0.2) / 0.01) ** 2)) - 0.1 * np.exp(-(((phase - 0.6) / 0.01) ** 2))
    flux += np.random.default_rng(0).normal(0, 0.002, len(days))
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        pd.DataFrame({"time": 2459000 + days, "flux": flux, "error": 0.002}).round(6).to_csv(file.name, index=False)
        start = time.perf_counter()
        code = "import sys, lightcurves; print(lightcurves.read(sys.argv[1])[0].fold())"
        subprocess.run([sys.executable, "-c", code, file.name], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB")


def survey(corpus: Path, source: str) -> None:
    if source in ("kepler", "tess"):
        sample = list(stars(corpus, f"source == '{source}'"))
    else:
        sample = [s for s in stars(corpus, f"source == '{source}' and split == 'dev'") if s.morphology in CLASSES]
    outcomes = pd.Series(map(searched, sample))
    print_outcomes(source, outcomes)
    for morphology, part in outcomes.groupby(np.array([star.morphology for star in sample])):
        print_outcomes(f"  {morphology}", part)


def surveys(corpus: Path) -> None:
    for source in ("asas3", "catalina", "linear", "debosscher", "kepler", "tess"):
        survey(corpus, source)


def instruments(_: Path) -> None:
    for seed, instrument in enumerate(INSTRUMENTS, 100):
        print_outcomes(f"synthetic, {instrument}", map(searched, simulated(instrument, 50, seed)))


def given(corpus: Path) -> None:
    """Whether a mistaken period gets the catalogue's suggested, and the catalogue's is left in peace."""
    sample = asas(corpus, 500)
    doubted = sum(analyse([star.curve], period=star.period).suggested_period is not None for star in sample)
    print(f"the catalogue's period: another is suggested for {doubted} of {len(sample)}")
    for name, mistake in MISTAKES.items():
        analyses = ((star, analyse([star.curve], period=mistake(star.period))) for star in sample[:150])
        print_outcomes(name, (outcome(star, analysis.suggested_period) for star, analysis in analyses))


def main() -> None:
    parts = {part.__name__: part for part in (million, speed, surveys, instruments, given)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_args()
    analyse([asas(arguments.corpus, 1)[0].curve])  # compiles, after an install
    with threadpool_limits(1):
        for name in arguments.parts or parts:
            parts[name](arguments.corpus)


if __name__ == "__main__":
    main()
