"""Answers PromQL, and Prometheus's questions about labels and series, over series held in memory."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from gridcast.incident.records import Series
from gridcast.sources.errors import QueryError
from gridcast.sources.promql.answering import answer
from gridcast.sources.promql.discovery import Discovery
from gridcast.sources.promql.evaluation import steps
from gridcast.sources.promql.labels import NAME, Labels, Matcher, matching, rows_by_key
from gridcast.sources.promql.parser import parse
from gridcast.sources.promql.result import Result
from gridcast.sources.promql.samples import Samples
from gridcast.sources.promql.selection import SeriesEvaluation
from gridcast.sources.promql.syntax import Selector

_SELECTIONS_KEPT = 64
_LARGEST_KEPT = 50_000  # samples


class Engine(Discovery):
    """All times are Unix milliseconds. Indexes are built on first use, so making one costs nothing."""

    def __init__(self, series: Sequence[Series]) -> None:
        self._series = series
        self._selections: dict[tuple[Matcher, ...], Samples] = {}

    def instant(self, query: str, at_ms: int) -> Result:
        evaluation = SeriesEvaluation(self._series, self._select, steps(at_ms, at_ms, 1), at_ms)
        return answer(parse(query), evaluation, instant=True)

    def range(self, query: str, start_ms: int, end_ms: int, step_ms: int) -> Result:
        evaluation = SeriesEvaluation(self._series, self._select, steps(start_ms, end_ms, step_ms), end_ms)
        return answer(parse(query), evaluation, instant=False)

    def _spanning(self, selector: str) -> Iterable[tuple[Labels, int, int]]:
        chosen = [self._series[row] for row in self._rows(matchers(selector))] if selector else self._series
        return ((labels, times[0], times[-1]) for labels, times, _ in chosen if len(times))

    @cached_property
    def _labels(self) -> list[Labels]:
        return [series.labels for series in self._series]

    @cached_property
    def _by_name(self) -> dict[Hashable, list[int]]:
        return rows_by_key([labels.get(NAME) for labels in self._labels])

    def _rows(self, wanted: tuple[Matcher, ...]) -> list[int]:
        if wanted[0][:2] == (NAME, "=") and wanted[0].value:
            return matching(self._labels, self._by_name.get(wanted[0].value, ()), wanted[1:])
        return matching(self._labels, range(len(self._labels)), wanted)

    def _select(self, selector: Selector) -> Samples:
        if (samples := self._selections.get(selector.matchers)) is None:
            rows = self._rows(selector.matchers)
            samples = Samples.of_series([self._series[row] for row in rows], [(row,) for row in rows])
            if len(self._selections) >= _SELECTIONS_KEPT:
                self._selections.clear()
            if len(samples.times) <= _LARGEST_KEPT:
                self._selections[selector.matchers] = samples
        return samples


def matchers(selector: str) -> tuple[Matcher, ...]:
    """The matchers of a bare selector such as `up{job="api"}`."""
    node = parse(selector)
    if not isinstance(node, Selector):
        raise QueryError(f'{selector} is not a series selector; write one such as up{{service="ingestion"}}')
    return node.matchers
