"""Quantiles and fractions of classic histograms, whose buckets are series with an `le` label."""

from collections.abc import Hashable
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from gridcast.sources.promql.allowance import Allowance
from gridcast.sources.promql.labels import Labels, with_label
from gridcast.sources.promql.reducers import within_unit
from gridcast.sources.promql.vectors import Floats, Ints, Mask, Vector


class Buckets(NamedTuple):
    """A row for each histogram at each step, with the buckets that are present packed to the left."""

    histograms: Vector  # its values are yet to be computed
    steps: Ints
    bounds: Floats
    counts: Floats
    last: Ints  # the column of each row's highest bucket

    def at(self, table: Floats, columns: Ints) -> Floats:
        return table[np.arange(len(table)), columns]

    def vector(self, values: Floats) -> Vector:
        self.histograms.values[self.histograms.present] = values
        return self.histograms.computed(self.histograms.values)

    @property
    def complete(self) -> Mask:
        return np.equal(self.at(self.bounds, self.last), np.inf)


def upper_bound(labels: Labels) -> float:
    try:
        return float(labels.get("le", ""))
    except ValueError:
        return nan


def buckets(vector: Vector, allowance: Allowance) -> Buckets:
    """Series without a usable `le` are left out."""
    groups: dict[Hashable, list[int]] = {}
    bounds = [upper_bound(labels) for labels in vector.labels]
    for row, labels in enumerate(vector.labels):
        if not isnan(bounds[row]):
            groups.setdefault(frozenset((labels | {"le": ""}).items()), []).append(row)
    members = list(groups.values())
    rows = [row for each in members for row in each]
    edges = sorted({bounds[row] for row in rows}) or [nan]
    column = {edge: index for index, edge in enumerate(edges)}
    shape = len(members), len(edges), vector.values.shape[1]
    allowance.spend(shape[0] * shape[1] * shape[2])
    counts, present = np.zeros(shape), np.zeros(shape, bool)
    # Added, because "1" and "1.0" are the same bucket.
    where = [index for index, each in enumerate(members) for _ in each], [column[bounds[row]] for row in rows]
    np.add.at(counts, where, np.where(vector.present, vector.values, 0).take(rows, 0))
    np.logical_or.at(present, where, vector.present.take(rows, 0))
    filled = np.asarray(present.any(axis=1))
    counts, present = counts.transpose(0, 2, 1)[filled], present.transpose(0, 2, 1)[filled]
    packed = (~present).argsort(axis=1, kind="stable")
    names = [with_label(vector.labels[each[0]], "le", "") for each in members]
    histograms = Vector(names, np.zeros(filled.shape), filled, vector.lineage_of(members))
    counts = counts[np.arange(len(counts))[:, None], packed]
    return Buckets(histograms, filled.nonzero()[1], np.array(edges)[packed], counts, present.sum(axis=1) - 1)


def histogram_quantile(q: Floats, b: Buckets) -> Vector:
    q, counts = q[b.steps], _monotonic(b.counts)
    observations = b.at(counts, b.last)
    rank = q * observations
    index = np.minimum((~(counts >= rank[:, None])).sum(axis=1), b.last)
    upper, previous = b.at(b.bounds, index), np.maximum(index - 1, 0)
    lower, below = (np.where(index > 0, b.at(table, previous), 0) for table in (b.bounds, counts))
    value = lower + (upper - lower) * ((rank - below) / (b.at(counts, index) - below))
    value = np.where(index == b.last, lower, np.where((index == 0) & (upper <= 0), upper, value))
    return b.vector(within_unit(q, np.where(b.complete & (b.last > 0) & (observations != 0), value, nan)))


def histogram_fraction(lower: Floats, upper: Floats, b: Buckets) -> Vector:
    lower, upper, observations = lower[b.steps], upper[b.steps], b.at(b.counts, b.last)
    fraction = np.where(lower >= upper, 0, (_rank(b, upper) - _rank(b, lower)) / observations)
    undefined = ~b.complete | (observations == 0) | np.isnan(lower) | np.isnan(upper)
    return b.vector(np.where(undefined, nan, fraction))


def _rank(b: Buckets, value: Floats) -> Floats:
    """The estimated number of observations up to a value."""
    real = np.arange(b.bounds.shape[1]) < b.last[:, None]
    index = ((b.bounds <= value[:, None]) & real).sum(axis=1)
    upper, count, observations = b.at(b.bounds, index), b.at(b.counts, index), b.at(b.counts, b.last)
    lower = np.where(index > 0, b.at(b.bounds, index - 1), np.where(upper > 0, 0, -np.inf))
    below = np.where(index > 0, b.at(b.counts, index - 1), 0)
    inside = np.where(np.isneginf(lower), count, below + (count - below) * (value - lower) / (upper - lower))
    rank = np.where(value <= lower, below, np.minimum(inside, observations))
    return np.where(np.isposinf(value), observations, rank)


def _monotonic(counts: Floats) -> Floats:
    """Buckets never fall, and a rise as small as a rounding error is no rise."""
    counts = np.where(np.isnan(counts), counts, np.fmax.accumulate(counts, axis=1))
    rises = counts[:, 1:] - counts[:, :-1]
    noise = (rises > 0) & (rises < np.abs(counts[:, 1:]) * 2e-12)
    if noise.any():
        flat = noise | (rises == 0)
        for column in range(1, counts.shape[1]):
            np.copyto(counts[:, column], counts[:, column - 1], where=flat[:, column - 1])
    return counts
