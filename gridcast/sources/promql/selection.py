"""Evaluates the nodes that read stored series: selectors, ranges and subqueries."""

from collections.abc import Callable, Sequence

import numpy as np

from gridcast.incident.records import Series
from gridcast.sources.promql.evaluation import Evaluation
from gridcast.sources.promql.labels import series_name
from gridcast.sources.promql.samples import Samples, Windows, is_fresh
from gridcast.sources.promql.syntax import Node, Range, Selector, Shift, Subquery, Timestamps
from gridcast.sources.promql.vectors import Ints, Vector

LOOKBACK = 300_000


class SeriesEvaluation(Evaluation):
    def __init__(
        self, series: Sequence[Series], select: Callable[[Selector], Samples], times: Ints, end: int
    ) -> None:
        super().__init__(times)
        self._series = series
        self._select = select
        self._end = end  # which need not be on a step

    def origin(self, position: int) -> str:
        return f"series:{series_name(self._series[position].labels)}"

    def stored(self, node: Node, times: Ints) -> Vector | Windows:
        match node:
            case Range(selector, width):
                ends = self._shifted(selector.shift, times)
                return self._select(selector).fresh().windows(ends, width, self.allowance)
            case Timestamps(selector):
                stamps = self._latest(selector, times, timestamps=True)
                return stamps.computed(stamps.values)
            case Subquery():
                return self._subquery(node, times)
        assert isinstance(node, Selector)
        return self._latest(node, times)

    def _shifted(self, shift: Shift, times: Ints) -> Ints:
        if isinstance(shift.at, str):
            times = np.full_like(times, self._end if shift.at == "end" else self.times[0])
        elif shift.at is not None:
            times = np.full_like(times, shift.at)
        return times - shift.offset if shift.offset else times

    def _latest(self, node: Selector, times: Ints, *, timestamps: bool = False) -> Vector:
        samples = self._select(node)
        windows = samples.windows(self._shifted(node.shift, times), LOOKBACK, self.allowance)
        values = samples.values[windows.last]
        return windows.vector(samples.times[windows.last] / 1000 if timestamps else values, is_fresh(values))

    def _subquery(self, node: Subquery, times: Ints) -> Windows:
        ends = self._shifted(node.shift, times)
        first, last = (int(ends[0]) - node.width) // node.step + 1, int(ends[-1]) // node.step
        self.allowance.spend(last - first + 1)
        # At least one step is evaluated; if it is not inside the range, no window takes it.
        inner = np.arange(min(first, last), last + 1) * node.step
        vector: Vector = self.value(node.inner, inner)
        rows, columns = vector.present.nonzero()
        bounds = rows.searchsorted(np.arange(len(vector.labels) + 1)).tolist()
        samples = Samples(vector.labels, vector.lineage, bounds, inner[columns], vector.values[rows, columns])
        return samples.windows(ends, node.width, self.allowance)
