"""How well a curve repeats at a trial period: each point is predicted from the other cycles alone.

The usual measures of a fold's smoothness also reward points for agreeing with those of the same night, which makes any
long period look good, and a single eclipse look periodic. This one does not.
"""

from collections.abc import Sequence

import numpy as np

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray
from lightcurves.photometry import Series

COARSEST = 16  # bins in a cycle
DISCOUNT = 0.97  # for each halving of the bins: fine enough bins also fit multiples of the period, and its aliases
SHRINKAGE = 2.0  # the coarser prediction counts for this many points


def repetition(bands: Sequence[Series], frequencies: FloatArray, bins: int) -> tuple[FloatArray, FloatArray]:
    """For each frequency: the gain in log likelihood over a constant, and the share of the variance explained."""
    gain, explained = np.zeros((2, len(frequencies)))
    for band in bands:
        if band.signal.any():
            _add_repetition(gain, explained, band.time, band.signal, band.weight, band.cadence, frequencies, bins)
    return gain, explained / sum(map(len, bands))


@compiled
def _add_repetition(
    gains: FloatArray,
    shares: FloatArray,
    time: FloatArray,
    signal: FloatArray,
    weight: FloatArray,
    cadence: float,
    frequencies: FloatArray,
    bins: int,
) -> None:
    """The prediction is the mean of three adjacent bins, refined as the bins halve for as long as that helps."""
    count, unexplained = len(time), 0.0
    root, predicted, fine = np.empty(count), np.empty(count), np.empty(count, np.int64)
    sums, weights, earlier_sum, earlier_weight = (
        np.empty(bins),
        np.empty(bins),
        np.empty(count + 1),
        np.empty(count + 1),
    )
    earlier_sum[0] = earlier_weight[0] = 0
    for i in range(count):
        root[i] = np.sqrt(weight[i])
        unexplained += root[i] * abs(signal[i])
        earlier_sum[i + 1], earlier_weight[i + 1] = (
            earlier_sum[i] + weight[i] * signal[i],
            earlier_weight[i] + weight[i],
        )
    for trial in range(len(frequencies)):
        frequency, gain, share = frequencies[trial], 0.0, 0.0
        for i in range(count):
            fine[i], predicted[i] = int((time[i] - time[0]) * frequency * bins), 0
        size, credit = COARSEST, 1.0
        # Bins much finer than a regular cadence would sort the points by their place in it, and so fit any period
        # that is commensurate with it.
        while size <= bins and (size == COARSEST or size * frequency * cadence < 4):
            shift, mask = int(np.log2(bins / size) + 0.5), size - 1
            for j in range(size):
                sums[j] = weights[j] = 0
            for i in range(count):
                home = np.uint64((fine[i] >> shift) & mask)
                sums[home] += weight[i] * signal[i]
                weights[home] += weight[i]
            first = last = 0
            missed = squares = 0.0
            for i in range(count):
                place = fine[i] >> shift
                while fine[first] >> shift < place - 1:
                    first += 1
                while last < count and fine[last] >> shift <= place + 1:
                    last += 1
                left, middle, right = (place - 1) & mask, place & mask, (place + 1) & mask
                total = sums[left] + sums[middle] + sums[right] - earlier_sum[last] + earlier_sum[first]
                held = weights[left] + weights[middle] + weights[right] - earlier_weight[last] + earlier_weight[first]
                predicted[i] = (total + SHRINKAGE * predicted[i]) / (held + SHRINKAGE)
                miss = root[i] * abs(signal[i] - predicted[i])
                missed, squares = missed + miss, squares + miss * miss
            # Absolute misses (a Laplace likelihood), so that a few bad nights do not choose the period.
            gain = max(gain, credit * count * np.log(unexplained / (missed + 1e-9)))
            share = max(share, credit * (count - squares))
            size, credit = 2 * size, credit * DISCOUNT
        gains[trial] += gain
        shares[trial] += share
