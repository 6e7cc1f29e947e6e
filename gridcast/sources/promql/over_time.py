"""The functions of a range vector. Each keeps its series' labels; the caller drops the name."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gridcast.sources.promql import reducers
from gridcast.sources.promql.samples import Windows, positions
from gridcast.sources.promql.vectors import Floats, Ints, Vector


def growth(windows: Windows, *, counter: bool) -> Floats:
    """The last value less the first, with a counter's resets added back."""
    values = windows.samples.values
    change = values[windows.last] - values[windows.first]
    if not counter:
        return change
    drops = values[1:] < values[:-1]
    if np.count_nonzero(drops) and np.count_nonzero(resets := windows.count(drops)):
        windows.allowance.spend(int(resets.sum()))
        peaks, affected = drops.nonzero()[0], resets.nonzero()[0]
        inside = positions(peaks.searchsorted(windows.first[affected]), resets[affected])
        change[affected] += reducers.total(values[peaks[inside]], resets[affected])
    return change


def _extrapolated(windows: Windows, *, counter: bool, per_second: bool = False) -> Vector:
    times, first, last = windows.samples.times, windows.first, windows.last
    change, opened, closed = growth(windows, counter=counter), times[first], times[last]
    ends = windows.each(windows.ends)
    spans = np.array((closed - opened, opened - ends + windows.width, ends - closed), np.float64) / 1000.0
    sampled, before, after = spans[0], spans[1], spans[2]
    interval = sampled / (last - first).astype(np.float64)
    # A series that stops well short of an edge is taken to start or end half an interval out.
    gaps = spans[1:]
    if np.count_nonzero(short := gaps >= interval * 1.1):
        np.copyto(gaps, interval / 2.0, where=short)
    if counter:
        # Nor is a counter extrapolated to below zero.
        initial = windows.samples.values[first]
        to_zero = sampled * (initial / change)
        if np.count_nonzero(sooner := to_zero < before):
            np.copyto(before, to_zero, where=sooner & (change > 0.0) & (initial >= 0.0))
    factor = (sampled + before + after) / sampled
    return windows.vector(change * (factor / (windows.width / 1000) if per_second else factor), last > first)


def _last_two(windows: Windows, *, rate: bool) -> Vector:
    times, values, last = windows.samples.times, windows.samples.values, windows.last
    change = values[last] - values[last - 1]
    if rate:
        change = np.where(change < 0, values[last], change) / ((times[last] - times[last - 1]) / 1000)
    return windows.vector(change, last > windows.first)


def _slopes(windows: Windows) -> Floats:
    """By least squares, per second."""

    def slope(at: Ints, counts: Ints, _: slice) -> Floats:
        x = reducers.deviations(windows.samples.times[at].astype(np.float64), counts) / 1000
        y = reducers.deviations(windows.samples.values[at], counts)
        first = reducers.starts(counts)
        return np.divide(np.add.reduceat(x * y, first), np.add.reduceat(x * x, first))

    return windows.reduce(slope)


def predict_linear(windows: Windows, target: Floats, since: int) -> Vector:
    """The fitted line's value `target` seconds after the time `since`. Unix times would lose digits."""
    centre = _statistic(windows, reducers.mean, (windows.samples.times - since) / 1000)
    level = _statistic(windows, reducers.mean, windows.samples.values)
    predicted = level + _slopes(windows) * (windows.each(target) - centre)
    return windows.vector(predicted, windows.last > windows.first)


def quantile_over_time(q: Floats, windows: Windows) -> Vector:
    values, each = windows.samples.values, windows.each(q)
    return windows.vector(windows.reduce(lambda at, n, batch: reducers.quantile(values[at], n, each[batch])))


def _statistic(windows: Windows, reducer: reducers.Reducer, of: Floats) -> Floats:
    return windows.reduce(lambda at, counts, _: reducer(of[at], counts))


def _reduced(reducer: reducers.Reducer, windows: Windows) -> Vector:
    return windows.vector(_statistic(windows, reducer, windows.samples.values))


def _changes(windows: Windows) -> Vector:
    old, new = windows.samples.values[:-1], windows.samples.values[1:]
    return windows.vector(windows.count((old != new) & ~(np.isnan(old) & np.isnan(new))).astype(np.float64))


def _resets(windows: Windows) -> Vector:
    values = windows.samples.values
    return windows.vector(windows.count(values[1:] < values[:-1]).astype(np.float64))


KEEP_THE_NAME = ("last_over_time", "first_over_time")
OVER_TIME: dict[str, Callable[..., Vector]] = {
    **{f"{name}_over_time": partial(_reduced, reducer) for name, reducer in reducers.REDUCERS.items()},
    "count_over_time": lambda w: w.vector(w.sizes.astype(np.float64)),
    "present_over_time": lambda w: w.vector(np.ones(len(w.first))),
    "first_over_time": lambda w: w.vector(w.samples.values[w.first]),
    "last_over_time": lambda w: w.vector(w.samples.values[w.last]),
    "quantile_over_time": quantile_over_time,
    "rate": partial(_extrapolated, counter=True, per_second=True),
    "increase": partial(_extrapolated, counter=True),
    "delta": partial(_extrapolated, counter=False),
    "irate": partial(_last_two, rate=True),
    "idelta": partial(_last_two, rate=False),
    "deriv": lambda w: w.vector(_slopes(w), w.last > w.first),
    "changes": _changes,
    "resets": _resets,
}
