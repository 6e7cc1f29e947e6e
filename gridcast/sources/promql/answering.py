"""Runs a parsed query and lays its value out as a result. LogQL's metric queries end here too."""

import numpy as np

from gridcast.incident.records import Series
from gridcast.sources.errors import LimitExceeded, QueryError
from gridcast.sources.promql.evaluation import Evaluation
from gridcast.sources.promql.result import Kind, Result
from gridcast.sources.promql.samples import Windows
from gridcast.sources.promql.syntax import Node
from gridcast.sources.promql.vectors import Ints, Lineage, Vector, single

MAX_POINTS = 1_000_000

Rows = list[tuple[Series, Lineage]]


def answer(node: Node, evaluation: Evaluation, *, instant: bool) -> Result:
    value, times = evaluation.run(node), evaluation.times
    if not instant and isinstance(value, str | Windows):
        raise QueryError(
            f'invalid expression type "{"string" if isinstance(value, str) else "range vector"}" for range '
            "query, must be Scalar or instant Vector; drop the [range] or wrap it, as in rate(x[5m])"
        )
    kind: Kind = "matrix"
    if isinstance(value, Windows):
        rows = _raw(value)
    else:
        if instant:
            kind = "vector" if isinstance(value, Vector) else "string" if isinstance(value, str) else "scalar"
        vector = (
            value if isinstance(value, Vector) else single(np.zeros(1) if isinstance(value, str) else value)
        )
        rows = _evaluated(vector, times)
    if kind == "matrix":
        if sum(len(series.times) for series, _ in rows) > MAX_POINTS:
            raise LimitExceeded(
                f"the result has more than {MAX_POINTS:,} points; aggregate or lengthen the step"
            )
        rows.sort(key=lambda row: sorted(row[0].labels.items()))
    lineages = [(*lineage, *evaluation.scalars) for _, lineage in rows]
    text = value if isinstance(value, str) else ""
    return Result(
        kind, [series for series, _ in rows], lineages, evaluation.origin, evaluation.warnings, text
    )


def _evaluated(vector: Vector, times: Ints) -> Rows:
    rows = []
    for row, labels in enumerate(vector.labels):
        present = vector.present[row]
        rows.append((Series(labels, times[present], vector.values[row][present]), vector.lineage[row]))
    return rows


def _raw(windows: Windows) -> Rows:
    samples = windows.samples
    bounds = zip(windows.filled.nonzero()[0].tolist(), windows.first, windows.last + 1, strict=True)
    return [
        (Series(samples.labels[row], samples.times[a:b], samples.values[a:b]), samples.lineage[row])
        for row, a, b in bounds
    ]
