"""Runs a registered query against its source, by lumis-sdk's rules.

An empty result is no fact, never a zero. A result that reaches its source's cap is degraded.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from math import isfinite
from typing import NamedTuple

from gridcast.investigators.project import changes
from gridcast.investigators.project.schema import Query, Sources, Value
from gridcast.sources.errors import QueryError
from gridcast.sources.logql import Lines
from gridcast.sources.stores import Stores
from gridcast.tools.result import Row
from gridcast.tools.times import freeze_ms

LONGEST_EXAMPLE = 400

_EXAMPLES = 6
_VARYING = re.compile(r"[0-9a-f]{8,}|\d+")
_WINDOW_PARAMETER = re.compile(r"%\((started_at|ended_at)\)s|%%")


class Facts(NamedTuple):
    values: tuple[Value, ...] = ()
    degraded: bool = False
    origins: tuple[str, ...] = ()
    examples: Sequence[Row] = ()
    """Some of the records behind the values."""


def run(query: Query, stores: Stores, sources: Sources) -> Facts:
    return _PROVIDERS[query.provider](query, stores, sources)


def window_ms(stores: Stores) -> tuple[int, int]:
    return round(stores.incident.started_at.timestamp() * 1000), freeze_ms(stores)


def likeness(line: str) -> str:
    """Equal for lines that differ only in their numbers and ids."""
    return _VARYING.sub("", line)


def _prometheus(query: Query, stores: Stores, _: Sources) -> Facts:
    result = stores.promql.instant(query.parameters["promql"], freeze_ms(stores))
    if len(result) > 1 or result.kind not in ("vector", "scalar"):
        raise QueryError(
            f"a registered query must return one number, not a {result.kind} of {len(result)} series"
        )
    values = tuple(value for series in result for value in series.values.tolist() if isfinite(value))
    return Facts(values, origins=result.origins()) if values else Facts()


def _loki(query: Query, stores: Stores, sources: Sources) -> Facts:
    text, cap = query.parameters["logql"], sources.loki.max_results
    entries = stores.logql.range(text, *window_ms(stores), limit=cap, forward=True)
    if not isinstance(entries, Lines):
        raise QueryError("a registered query must return log lines; to count them, set output: count")
    rows = [Row(entry.line, (entry.origin,)) for entry in entries]
    counted = query.choice("output") == "count"
    values = [len(rows)] if counted else [row.text for row in rows]
    return _listed(rows, values, cap, examples=1 if counted else _EXAMPLES)


def _tempo(query: Query, stores: Stores, sources: Sources) -> Facts:
    (start, end), cap = window_ms(stores), sources.tempo.max_results
    matches = stores.traceql.search(query.parameters["traceql"], start_ms=start, end_ms=end, limit=cap)[::-1]
    durations = [(match.trace.end - match.trace.start) // 1_000_000 for match in matches]
    rows = []
    for match, duration in zip(matches, durations, strict=True):
        span = match.spansets[0].spans[0]
        service = span.resource["service.name"]
        text = f"trace of {duration} ms: {service} {span.name} took {(span.end - span.start) // 1_000_000} ms"
        rows.append(Row(f"{text} {span.status_message}".strip(), (f"spans:{service}",)))
    return _listed(
        rows, durations if query.choice("output") == "duration_ms" else [row.text for row in rows], cap
    )


def _prefect(query: Query, stores: Stores, sources: Sources) -> Facts:
    incident, cap = stores.incident, sources.prefect.max_results
    window = {"after_": incident.started_at.isoformat(), "before_": incident.ended_at.isoformat()}
    flow = {"name": {"any_": [query.parameters["flow_name"]]}}
    runs = stores.flows.flow_runs(
        {"flows": flow, "flow_runs": {"start_time": window}, "sort": "START_TIME_ASC", "limit": cap}
    )
    rows = [
        Row(
            f"{run['start_time']} {run['state']['type']} in {run['total_run_time']:.1f} s",
            (f"flow:{run['id']}",),
        )
        for run in runs
    ]
    if query.choice("output") == "entries":
        return _listed(rows, [row.text for row in rows], cap)
    failed = sum(run["state"]["type"] in ("FAILED", "CRASHED") for run in runs)
    longest = max((run["total_run_time"] * 1000 for run in runs), default=0)
    return _listed(rows, [failed if query.choice("output") == "failed_count" else longest], cap, examples=0)


def _sql(query: Query, stores: Stores, _: Sources) -> Facts:
    parameters: list[datetime] = []

    def bind(found: re.Match[str]) -> str:
        if not found[1]:
            return "%"
        parameters.append(getattr(stores.incident, found[1]))
        return f"${len(parameters)}"

    result = stores.sql.query(_WINDOW_PARAMETER.sub(bind, query.parameters["sql"]), parameters)
    if len(result.rows) != 1 or len(result.columns) != 1:
        raise QueryError("a registered query must return one row of one column")
    if (value := result.rows[0][0]) is None:
        return Facts()
    value = float(value) if isinstance(value, Decimal) else value
    if not isinstance(value, bool | int | float | str) or (isinstance(value, float) and not isfinite(value)):
        raise QueryError(f"a registered query must return a number, a boolean or text, not {value}")
    return Facts((value,), origins=tuple(f"table:{name}" for name in result.tables))


def _changes(query: Query, stores: Stores, sources: Sources) -> Facts:
    found = [
        change
        for change in changes.recent(
            stores, sources.changes, int(query.parameters.get("lookback_seconds", 0))
        )
        if query.entity_id in change.entities and query.choice("kind") in ("any", change.kind)
    ]
    cap = sources.changes.max_records
    if query.choice("output") == "count":
        # The history is complete, so here alone an empty result is a true zero.
        return Facts((min(len(found), cap),), len(found) > cap)
    return Facts(
        tuple((stores.incident.ended_at - each.at).total_seconds() for each in found[:1]), len(found) > cap
    )


def _listed(rows: list[Row], values: Iterable[Value], cap: int, examples: int = _EXAMPLES) -> Facts:
    """From records, oldest first. The examples are the latest of each sort, to save a model's tokens."""
    if not rows:
        return Facts()
    latest: dict[str, Row] = {}
    for row in reversed(rows):
        latest.setdefault(likeness(row.text), Row(row.text[:LONGEST_EXAMPLE], row.origins))
    return Facts(tuple(values), len(rows) == cap, examples=list(latest.values())[:examples])


_PROVIDERS: dict[str, Callable[[Query, Stores, Sources], Facts]] = {
    "prometheus": _prometheus,
    "loki": _loki,
    "tempo": _tempo,
    "prefect": _prefect,
    "sql": _sql,
    "changes": _changes,
}
