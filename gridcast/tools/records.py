"""The tools for the database's rows and the pipeline's runs."""

from typing import Annotated, Any

from gridcast.errors import unknown
from gridcast.incident.records import Json
from gridcast.sources.errors import QueryError
from gridcast.sources.sql.values import as_json, as_text
from gridcast.sources.stores import Stores
from gridcast.tools.redaction import redact_json
from gridcast.tools.result import Result, Row
from gridcast.tools.tool import tool

_CELL_CHARACTERS = 1_500
_STATES = ("COMPLETED", "FAILED", "CRASHED", "RUNNING", "PENDING", "SCHEDULED", "CANCELLED", "PAUSED")


@tool
def sql(stores: Stores, query: Annotated[str, "One SELECT in PostgreSQL's dialect."]) -> Result:
    """Query PostgreSQL, read-only. Name tables as schema.table; information_schema.columns describes them,
    and pg_stat_statements and pg_stat_activity are there too."""
    found = stores.sql.query(query)
    names = [column.name for column in found.columns]
    origins = tuple(f"table:{name}" for name in found.tables)
    lines = (" | ".join(map(_cell, names, row)) for row in found.rows)
    return Result(
        # That a table has no such rows is a finding about that table.
        (Row(line, origins) for line in (lines if found.rows else ["(0 rows)"])),
        " | ".join(names),
        "rows",
        len(found.rows),
        advice="Aggregate, select fewer columns, or use ORDER BY with LIMIT and OFFSET.",
        limited=f"the query has more rows than the limit of {len(found.rows):,}" if found.more else "",
        reply=lambda: {
            "columns": [column._asdict() for column in found.columns],
            "rows": [
                [masked(name, as_json(value)) for name, value in zip(names, row, strict=True)]
                for row in found.rows
            ],
            "truncated": found.more,
        },
    )


@tool
def flows(
    stores: Stores,
    run: Annotated[str, "A flow run's name or id, to see its tasks."] = "",
    state: Annotated[str, "Only runs in this state, such as FAILED."] = "",
    limit: Annotated[int, "How many of the newest runs. Default: 20."] = 20,
) -> Result:
    """List Prefect's flow runs, newest first, or the task runs of one."""
    if run:
        return _tasks(stores, run.strip())
    body: Json = {"sort": "START_TIME_DESC", "limit": limit}
    if state:
        names = {each["state"]["name"].upper(): each["state"]["name"] for each in stores.flows.all_flow_runs}
        if (state := state.strip().upper()) not in (known := [*_STATES, *names]):
            raise QueryError(unknown("state", state, known))
        either = {"operator": "or_", "type": {"any_": [state]}, "name": {"any_": [names.get(state)]}}
        body["flow_runs"] = {"state": either}
    runs, count = stores.flows.flow_runs(body), len(stores.flows.matching(body)[0])
    return Result(
        [Row(f"{each['id'][:8]} {_run(each)}", (f"flow:{each['id']}",)) for each in runs],
        "ID NAME STARTED DURATION STATE MESSAGE" if runs else "No flow runs match.",
        "runs",
        advice="Name a state, or change the limit.",
        limited=f"{count} runs match, and the limit is {limit}" if count > len(runs) else "",
        reply=lambda: runs,
    )


def masked(column: str, value: Any) -> Any:
    return redact_json({column: value})[column]


def _cell(column: str, value: Any) -> str:
    text = "NULL" if value is None else masked(column, as_text(value)).replace("\n", " ")
    if len(text) > _CELL_CHARACTERS:
        return f"{text[:_CELL_CHARACTERS]}[cut: {len(text):,} characters in all; use substring]"
    return text


def _tasks(stores: Stores, wanted: str) -> Result:
    runs = stores.flows.all_flow_runs
    named = [each for each in runs if each["name"] == wanted or each["id"].startswith(wanted)]
    if not named:
        raise QueryError(f'no flow run has the name or id "{wanted}"; call flows with no run to list them')
    run = named[-1]
    tasks = stores.flows.task_runs({"flow_runs": {"id": {"any_": [run["id"]]}}, "sort": "START_TIME_ASC"})
    origins = (f"flow:{run['id']}",)
    rows = [Row(f"{run['id']} {_run(run)}", origins), *(Row(f"  {_run(task)}", origins) for task in tasks)]
    return Result(rows, reply=lambda: tasks)


def _run(run: Json) -> str:
    state, started = run["state"], f"{run['start_time'][:19]}Z" if run.get("start_time") else "-"
    named = state["type"] if state["name"].upper() == state["type"] else f"{state['type']}({state['name']})"
    seconds, message = run.get("total_run_time", 0), state.get("message") or ""
    return f"{run['name']} {started} {seconds:.2f}s {named} {message}".strip()
