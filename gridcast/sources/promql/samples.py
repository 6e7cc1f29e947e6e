"""The samples of many series laid end to end, so that one operation covers every window of every series."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from gridcast.incident.records import STALE_BITS, Series
from gridcast.sources.promql.allowance import Allowance
from gridcast.sources.promql.labels import Labels
from gridcast.sources.promql.reducers import starts
from gridcast.sources.promql.vectors import Floats, Ints, Lineage, Mask, Vector

_WINDOW_COST = 4  # in samples, for the arrays that describe one window
_BATCH = 500_000  # samples copied out of overlapping windows at a time

ByStep = TypeVar("ByStep", Floats, Ints)


@dataclass(slots=True)
class Samples:
    labels: list[Labels]
    lineage: list[Lineage]
    bounds: list[int]  # where each series begins, and where the last one ends
    times: Ints  # ascending within a series
    values: Floats

    @classmethod
    def of_series(cls, series: Sequence[Series], lineage: list[Lineage]) -> "Samples":
        if not series:
            return cls([], [], [0], np.empty(0, np.int64), np.empty(0))
        if len(series) == 1:
            [(labels, times, values)] = series
            return cls([labels], lineage, [0, len(times)], times, values)
        sets, all_times, all_values = zip(*series, strict=True)
        bounds = [0, *accumulate(map(len, all_times))]
        return cls(list(sets), lineage, bounds, np.concatenate(all_times), np.concatenate(all_values))

    @classmethod
    def of_events(cls, events: Iterable[tuple[Labels, int, int, float]]) -> "Samples":
        """From log lines or spans, oldest first: each one's labels, origin, Unix nanoseconds and value."""
        found: dict[frozenset[tuple[str, str]], tuple[int, Labels, set[int]]] = {}
        rows, times, values = [], [], []
        for labels, origin, time, value in events:
            key = frozenset(labels.items())
            row, _, origins = found.get(key) or found.setdefault(key, (len(found), labels, set()))
            origins.add(origin)
            rows.append(row)
            times.append(-(-time // 1_000_000))  # rounded up, which keeps it in the same windows
            values.append(value)
        order = np.argsort(rows, kind="stable")
        return cls(
            [labels for _, labels, _ in found.values()],
            [tuple(origins) for _, _, origins in found.values()],
            [0, *np.bincount(np.array(rows, np.int64)).cumsum().tolist()],
            np.array(times, np.int64)[order],
            np.array(values, np.float64)[order],
        )

    def fresh(self) -> "Samples":
        """Without the staleness markers, which ranges ignore."""
        kept = is_fresh(self.values).nonzero()[0]
        if len(kept) == len(self.values):
            return self
        bounds = kept.searchsorted(self.bounds).tolist()
        return Samples(self.labels, self.lineage, bounds, self.times[kept], self.values[kept])

    def windows(self, ends: Ints, width: int, allowance: Allowance) -> "Windows":
        """A window is open on the left and closed on the right."""
        allowance.spend(len(self.labels) * len(ends) * _WINDOW_COST)
        edges, shape = np.array((ends - width, ends)), (len(self.labels), len(ends))
        found = [self.times[a:b].searchsorted(edges, "right") for a, b in pairwise(self.bounds)]
        if len(found) == 1:
            [both] = found
        else:
            both = np.concatenate([edges[:, :0], *found], axis=1)
            both += np.array(self.bounds[:-1], np.int64).repeat(len(ends))
        first, last = both[0], both[1] - 1
        filled = last >= first
        if np.count_nonzero(filled) < len(filled):
            first, last = first[filled], last[filled]
        return Windows(self, ends, width, filled.reshape(shape), first, last, allowance)


@dataclass(slots=True)
class Windows:
    """A range vector at every step. `first`, `last` and all results have an entry a non-empty window."""

    samples: Samples
    ends: Ints
    width: int
    filled: Mask  # a row a series and a column a step
    first: Ints
    last: Ints
    allowance: Allowance

    @property
    def sizes(self) -> Ints:
        return self.last - self.first + 1

    def each(self, by_step: ByStep) -> ByStep:
        """Spread what has an entry a step over the windows."""
        return by_step[self.filled.nonzero()[1]]

    def vector(self, values: Floats, defined: Mask | None = None) -> Vector:
        labels, lineage, shape = self.samples.labels, self.samples.lineage, self.filled.shape
        if (len(values) if defined is None else np.count_nonzero(defined)) == self.filled.size:
            return Vector(labels, values.reshape(shape), self.filled, lineage)
        grid, present = np.zeros(shape), np.zeros(shape, bool)
        grid[self.filled], present[self.filled] = values, True if defined is None else defined
        return Vector(labels, grid, present, lineage).where(present)

    def count(self, changes: Mask) -> Ints:
        """How many neighbouring pairs in each window are marked. Mark i is for samples i and i + 1."""
        marked = changes.nonzero()[0]
        return marked.searchsorted(self.last) - marked.searchsorted(self.first)

    def reduce(self, function: Callable[[Ints, Ints, slice], Floats]) -> Floats:
        """Call with the positions of some windows' samples, their counts, and which windows they are."""
        counts = self.sizes
        total = int(counts.sum())
        self.allowance.spend(total)
        batches = _batches(counts) if total > _BATCH else [slice(None)]
        return np.concatenate([function(positions(self.first[b], counts[b]), counts[b], b) for b in batches])


def is_fresh(values: Floats) -> Mask:
    fresh: Mask = values.view(np.int64) != STALE_BITS
    return fresh


def positions(first: Ints, counts: Ints) -> Ints:
    """The runs of consecutive numbers that begin at `first`, end to end."""
    moves = (first - starts(counts)).repeat(counts)
    return np.arange(len(moves)) + moves


def _batches(counts: Ints) -> Iterator[slice]:
    batch = starts(counts) // _BATCH
    cuts = (batch[1:] != batch[:-1]).nonzero()[0] + 1
    return (slice(*bounds) for bounds in pairwise([0, *cuts.tolist(), len(counts)]))
