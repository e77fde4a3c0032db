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
    totals = np.sum([_repetition(b.time, b.signal, b.weight, frequencies, bins) for b in bands], axis=0)
    return totals[0], totals[1] / sum(map(len, bands))


@compiled
def _repetition(
    time: FloatArray, signal: FloatArray, weight: FloatArray, frequencies: FloatArray, bins: int
) -> FloatArray:
    """The prediction is the mean of three adjacent bins, refined as the bins halve for as long as that helps."""
    count = len(time)
    results = np.zeros((2, len(frequencies)))
    weighted, root = weight * signal, np.sqrt(weight)
    unexplained = (root * np.abs(signal)).sum()
    if not unexplained:
        return results
    earlier_sum, earlier_weight = np.zeros(count + 1), np.zeros(count + 1)
    earlier_sum[1:], earlier_weight[1:] = np.cumsum(weighted), np.cumsum(weight)
    sums, weights = np.empty(bins), np.empty(bins)
    fine, predicted = np.empty(count, np.int64), np.empty(count)
    for trial, frequency in enumerate(frequencies):
        for i in range(count):
            fine[i] = int((time[i] - time[0]) * frequency * bins)
        predicted[:] = 0
        size, credit = COARSEST, 1.0
        while size <= bins:
            shift, mask = int(np.log2(bins // size) + 0.5), size - 1
            sums[:size], weights[:size] = 0, 0
            for i in range(count):
                sums[(fine[i] >> shift) & mask] += weighted[i]
                weights[(fine[i] >> shift) & mask] += weight[i]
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
                missed, squares = missed + miss, squares + miss**2
            # Absolute misses (a Laplace likelihood), so that a few bad nights do not choose the period.
            results[0, trial] = max(results[0, trial], credit * count * np.log(unexplained / (missed + 1e-9)))
            results[1, trial] = max(results[1, trial], credit * (count - squares))
            size, credit = 2 * size, credit * DISCOUNT
    return results
