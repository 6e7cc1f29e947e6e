"""Aggregation across series."""

from itertools import accumulate, chain

import numpy as np

from gridcast.sources.errors import QueryError
from gridcast.sources.promql import reducers
from gridcast.sources.promql.allowance import Allowance
from gridcast.sources.promql.labels import Grouping, rows_by_key
from gridcast.sources.promql.result import format_value
from gridcast.sources.promql.vectors import Floats, Vector

OPERATORS = frozenset({*reducers.REDUCERS, "count", "group", "quantile", "topk", "bottomk", "count_values"})


def aggregate(operator: str, vector: Vector, grouping: Grouping, parameter: Floats | None = None) -> Vector:
    if operator in ("topk", "bottomk") and parameter is not None:
        return _extremes(vector, grouping, parameter, -1 if operator == "topk" else 1)
    if not vector.labels:
        return vector
    if len(vector.labels) == 1 and operator in ("sum", "avg", "min", "max"):
        return Vector([grouping.of(vector.labels[0])], vector.values, vector.present, vector.lineage)
    groups = list(rows_by_key(grouping.keys(vector.labels)).values())
    labels = [grouping.of(vector.labels[rows[0]]) for rows in groups]
    if len(groups) == 1 and operator in reducers.REDUCERS and vector.complete:
        series, steps = vector.values.shape
        values = reducers.REDUCERS[operator](vector.values.ravel("F"), np.full(steps, series))
        return Vector(labels, values[None], vector.present[:1], vector.lineage_of(groups))
    members = vector.take(list(chain.from_iterable(groups)))
    present, firsts = members.present.T, [0, *accumulate(map(len, groups[:-1]))]
    counts = np.add.reduceat(present.astype(np.int64), firsts, axis=1)
    filled = counts > 0
    values = (filled if operator == "group" else counts).astype(np.float64)
    if operator not in ("count", "group"):
        runs = members.values.T[present], counts[filled]
        if parameter is None:
            values[filled] = reducers.REDUCERS[operator](*runs)
        else:
            values[filled] = reducers.quantile(*runs, parameter[filled.nonzero()[0]])
    return Vector(labels, values.T, filled.T, vector.lineage_of(groups))


def count_values(label: str, vector: Vector, grouping: Grouping, allowance: Allowance) -> Vector:
    check_label_name(label)
    distinct = [
        (row, value)
        for row, (values, present) in enumerate(zip(vector.values, vector.present, strict=True))
        for value in np.unique(values[present]).tolist()
    ]
    allowance.spend(len(distinct) * vector.values.shape[1])
    split = vector.take([row for row, _ in distinct])
    wanted = np.array([value for _, value in distinct])[:, None]
    equal = (split.values == wanted) | (np.isnan(split.values) & np.isnan(wanted))
    labels = [vector.labels[row] | {label: format_value(value, exponent=False)} for row, value in distinct]
    if grouping.keep:
        grouping = Grouping(grouping.names | {label})
    return aggregate("count", split._replace(labels=labels, present=split.present & equal), grouping)


def check_label_name(name: str) -> None:
    if not name or not name.isascii() or not name.isprintable():
        raise QueryError(f"invalid label name {name!r}; use letters, digits and underscores")


def _extremes(vector: Vector, grouping: Grouping, k: Floats, sign: int) -> Vector:
    """Keep each group's first k at each step. The rows come in the order of the first step."""
    if np.isnan(k).any():
        raise QueryError("Parameter value is NaN; the first argument must be a count, as in topk(5, x)")
    kept = np.zeros_like(vector.present)
    order: list[int] = []
    for members in rows_by_key(grouping.keys(vector.labels)).values():
        rows = np.array(members)
        ranked = np.lexsort((sign * vector.values[rows], ~vector.present[rows]), axis=0)
        kept[rows] = ranked.argsort(axis=0) + 1 <= k
        order += rows[ranked[:, 0]].tolist()
    return vector.take(order).where((kept & vector.present).take(order, 0))
