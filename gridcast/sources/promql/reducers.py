"""Statistics of consecutive runs of values. A run is a group at one step, or one window of a series."""

from collections.abc import Callable

import numpy as np

from gridcast.sources.promql.vectors import Floats, Ints

# Takes the values of all runs end to end, and the length of each run, which is never zero.
Reducer = Callable[[Floats, Ints], Floats]


def starts(counts: Ints) -> Ints:
    ends: Ints = np.add.accumulate(counts)
    return ends - counts


def total(values: Floats, counts: Ints) -> Floats:
    first = starts(counts)
    sums = np.add.reduceat(values, first)
    if np.count_nonzero(values < 0.0):
        # Prometheus compensates its sums, which shows only where large terms cancel.
        sizes = np.add.reduceat(np.abs(values), first)
        for run in np.flatnonzero((np.abs(sums) < sizes * 1e-6) & np.isfinite(sizes)).tolist():
            sums[run] = _compensated_sum(values[first[run] : first[run] + counts[run]].tolist())
    return sums


def _compensated_sum(terms: list[float]) -> float:
    """Neumaier's, not `math.fsum`, so that the last digits are Prometheus's."""
    running = lost = 0.0
    for term in terms:
        new = running + term
        lost += (running - new) + term if abs(running) >= abs(term) else (term - new) + running
        running = new
    return running + lost


def mean(values: Floats, counts: Ints) -> Floats:
    means = total(values, counts) / counts
    if np.isfinite(means).all():
        return means
    # The sum may overflow where the mean does not.
    return np.where(np.isfinite(means), means, total(values / counts.repeat(counts), counts))


def deviations(values: Floats, counts: Ints) -> Floats:
    # Measured from each run's first value, so that a constant run deviates by exactly zero.
    shifted = values - values[starts(counts)].repeat(counts)
    return shifted - (np.add.reduceat(shifted, starts(counts)) / counts).repeat(counts)


def variance(values: Floats, counts: Ints) -> Floats:
    return mean(deviations(values, counts) ** 2, counts)


def quantile(values: Floats, counts: Ints, q: Floats) -> Floats:
    """`q` has an entry a run. NaN sorts lowest, as in Prometheus."""
    ordered = values[np.lexsort((values, ~np.isnan(values), np.arange(len(counts)).repeat(counts)))]
    rank = np.nan_to_num(q).clip(0, 1) * (counts - 1)
    below, first = rank.astype(np.int64), starts(counts)
    above, weight = np.minimum(below + 1, counts - 1), rank - below
    return within_unit(q, ordered[first + below] * (1 - weight) + ordered[first + above] * weight)


def within_unit(q: Floats, quantiles: Floats) -> Floats:
    """A quantile below 0 is -Inf, and one above 1 is +Inf."""
    return np.where((q >= 0) & (q <= 1), quantiles, q * np.inf)


REDUCERS: dict[str, Reducer] = {
    "sum": total,
    "avg": mean,
    "min": lambda values, counts: np.fmin.reduceat(values, starts(counts)),
    "max": lambda values, counts: np.fmax.reduceat(values, starts(counts)),
    "stdvar": variance,
    "stddev": lambda values, counts: np.sqrt(variance(values, counts)),
}
