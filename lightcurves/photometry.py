"""A band's points as the period search wants them: on one level, weighted, and with wild values tamed."""

from dataclasses import dataclass

import numpy as np

from lightcurves.curve import FloatArray


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    time: FloatArray  # days from the middle of the star's observations, sorted
    signal: FloatArray  # flux with a weighted mean of 0 and variance of 1
    weight: FloatArray  # mean 1

    def __len__(self) -> int:
        return len(self.time)

    def sample(self, most: int) -> "Series":
        """At most so many points, drawn at random, since a regular stride would add aliases of its own."""
        if len(self) <= most:
            return self
        chosen = np.sort(np.random.default_rng(0).choice(len(self), most, replace=False))
        return standardised(self.time[chosen], self.signal[chosen], self.weight[chosen])


def series(time: FloatArray, flux: FloatArray, error: FloatArray | None) -> Series:
    ranked = np.sort(flux)
    lowest, low, middle, high = ranked[[min(2, len(flux) // 40), len(flux) // 20, len(flux) // 2, -1 - len(flux) // 20]]
    # Binaries have deep minima but no spikes, so the bright side is cut much closer than the faint one.
    tamed = np.clip(flux, lowest, high + max(high - middle, 0.1 * (middle - low)))
    if error is None:
        return standardised(time, tamed, np.ones(len(flux)))
    # Quoted errors are often too small, and smallest in eclipse; the added floor keeps a few points from ruling.
    return standardised(time, tamed, 1 / (1 + (error / np.median(error)).clip(1, 1e6) ** 2))


def standardised(time: FloatArray, flux: FloatArray, weight: FloatArray) -> Series:
    weight = weight / weight.mean()
    signal = flux - np.mean(weight * flux)
    spread = np.sqrt(np.mean(weight * signal**2))
    return Series(time, signal / spread if spread > 1e-12 else np.zeros(len(time)), weight)
