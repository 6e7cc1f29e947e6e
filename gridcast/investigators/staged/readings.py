"""The four things that are always read. Each gives the signals that stand out in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from math import isfinite
from typing import NamedTuple

from gridcast.incident.records import NAMESPACE
from gridcast.investigators.case import Case
from gridcast.investigators.project import changes as records
from gridcast.investigators.project.providers import LONGEST_EXAMPLE, likeness, window_ms
from gridcast.sources.logql import Entry, Lines

# A value has moved when the smaller of before and after is under this share of the larger.
_MOVED = 0.5
_MOST_LINES = 5_000
_PROBLEMS = f'{{namespace="{NAMESPACE}", level=~"warning|error"}}'
_PLANS = "SELECT published_at, model_version FROM planning.plans ORDER BY published_at DESC LIMIT 1"


class Signal(NamedTuple):
    component: str
    text: str
    origins: tuple[str, ...]
    since: datetime | None = None


def metrics(case: Case) -> Iterator[Signal]:
    """The operator's metrics that have moved since some minutes before the window opened."""
    start, end = window_ms(case.tools.stores)
    for query in (each for each in case.project.queries if each.provider == "prometheus"):
        results = [
            case.tools.stores.promql.instant(query.parameters["promql"], at)
            for at in (start - (end - start) // 2, end)
        ]
        before, now = (float(each[0].values[0]) if len(each) == 1 else float("nan") for each in results)
        low, high = sorted((abs(before), abs(now)))
        if isfinite(now) and (low < _MOVED * high if isfinite(before) else now):
            was = f"{before:.4g}" if isfinite(before) else "absent"
            text = f"{query.description.rstrip('.')}: was {was}, is {now:.4g}"
            yield Signal(_name(query.entity_id), text, results[1].origins())


def logs(case: Case) -> Iterator[Signal]:
    """Warnings and errors, with lines that differ only in their numbers counted as one."""
    stores = case.tools.stores
    newest_first = stores.logql.range(_PROBLEMS, *window_ms(stores), limit=_MOST_LINES)
    assert isinstance(newest_first, Lines)
    alike: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in newest_first:
        alike[entry.source.service_name, likeness(entry.line)].append(entry)
    for (service, _), entries in alike.items():
        text = f"{len(entries)} lines like: {entries[0].line[:LONGEST_EXAMPLE]}"
        yield Signal(service, text, (entries[0].origin,), datetime.fromtimestamp(entries[-1].time / 1e9, UTC))


def consumer(case: Case) -> Iterator[Signal]:
    """What the control room has to work with: the newest plan, and the runs that should have followed it."""
    stores, (start, end) = case.tools.stores, case.window
    for published_at, version in stores.sql.query(_PLANS).rows:
        age = (end - published_at) // timedelta(seconds=1)
        yield Signal(
            "grid-operator",
            f"the newest plan is {age} s old, from model {version}",
            ("table:planning.plans",),
        )
    for run in stores.flows.flow_runs(
        {"flow_runs": {"start_time": {"after_": start.isoformat()}}, "sort": "START_TIME_DESC"}
    )[:2]:
        state = run["state"]
        text = f"flow run {state['type']} after {run['total_run_time']:.1f} s {state.get('message') or ''}"
        yield Signal(
            run["flow_name"], text.strip(), (f"flow:{run['id']}",), datetime.fromisoformat(run["start_time"])
        )


def changes(case: Case) -> Iterator[Signal]:
    for change in records.recent(case.tools.stores, case.project.sources.changes):
        yield Signal(
            ", ".join(sorted(map(_name, change.entities))), change.summary, (change.origin,), change.at
        )


READINGS: dict[str, Callable[[Case], Iterator[Signal]]] = {
    "metrics": metrics,
    "logs": logs,
    "consumer": consumer,
    "changes": changes,
}


def _name(entity: str) -> str:
    return entity.rpartition(":")[2]
