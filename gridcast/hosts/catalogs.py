"""The PostgreSQL views and exporter metrics that an incident keeps, whichever host it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from gridcast.hosts.kube_state import Sample
from gridcast.incident.records import Column, MetricInfo


def _columns(**types: str) -> list[Column]:
    return [Column(*each) for each in types.items()]


TEXT, INTEGER, FLOAT, BOOLEAN, TIME = "text", "bigint", "double precision", "boolean", "timestamptz"

VIEWS = {
    "public.pg_stat_statements": _columns(
        userid=INTEGER,
        queryid=INTEGER,
        query=TEXT,
        calls=INTEGER,
        total_exec_time=FLOAT,
        mean_exec_time=FLOAT,
        max_exec_time=FLOAT,
        rows=INTEGER,
    ),
    "pg_catalog.pg_stat_activity": _columns(
        pid=INTEGER,
        datname=TEXT,
        usename=TEXT,
        application_name=TEXT,
        backend_start=TIME,
        xact_start=TIME,
        query_start=TIME,
        state=TEXT,
        wait_event_type=TEXT,
        wait_event=TEXT,
        query=TEXT,
    ),
    "pg_catalog.pg_stat_user_tables": _columns(
        schemaname=TEXT,
        relname=TEXT,
        seq_scan=INTEGER,
        seq_tup_read=INTEGER,
        idx_scan=INTEGER,
        n_live_tup=INTEGER,
    ),
    "pg_catalog.pg_roles": _columns(oid=INTEGER, rolname=TEXT, rolcanlogin=BOOLEAN, rolconnlimit=INTEGER),
    "pg_catalog.pg_indexes": _columns(schemaname=TEXT, tablename=TEXT, indexname=TEXT, indexdef=TEXT),
    "pg_catalog.pg_locks": _columns(locktype=TEXT, relation=TEXT, pid=INTEGER, mode=TEXT, granted=BOOLEAN),
}

INFO = {
    "pg_up": MetricInfo("gauge", "Whether PostgreSQL answers."),
    "pg_stat_activity_count": MetricInfo("gauge", "Connections, by role and state."),
    "pg_locks_count": MetricInfo("gauge", "Table locks held or awaited, by mode."),
    "pg_stat_user_tables_seq_scan": MetricInfo("counter", "Sequential scans of a table."),
    "pg_stat_user_tables_seq_tup_read": MetricInfo("counter", "Rows read by sequential scans."),
    "pg_stat_user_tables_idx_scan": MetricInfo("counter", "Index scans of a table."),
    "pg_stat_user_tables_n_live_tup": MetricInfo("gauge", "Rows in a table."),
}

STATES = ("active", "idle", "idle in transaction")
LOCK_MODES = ("AccessShareLock", "RowExclusiveLock", "AccessExclusiveLock")


def samples(view: Callable[[str], list[tuple[Any, ...]]]) -> Iterator[Sample]:
    """The metrics in INFO, from a function that gives the rows of one of VIEWS."""
    yield Sample("pg_up", {}, 1)
    for schema, table, *counts in view("pg_catalog.pg_stat_user_tables"):
        for column, count in zip(VIEWS["pg_catalog.pg_stat_user_tables"][2:], counts, strict=True):
            yield Sample(
                f"pg_stat_user_tables_{column.name}", {"schemaname": schema, "relname": table}, count or 0
            )
    sessions = Counter((row[2], row[7]) for row in view("pg_catalog.pg_stat_activity"))
    for (_, role, *_), state in product(view("pg_catalog.pg_roles"), STATES):
        yield Sample("pg_stat_activity_count", {"usename": role, "state": state}, sessions[role, state])
    locks = Counter(row[3] for row in view("pg_catalog.pg_locks"))
    for mode in LOCK_MODES:
        yield Sample("pg_locks_count", {"mode": mode.lower()}, locks[mode])


def insertion(table: str, rows: str = "%(rows)s") -> str:
    """The statement that stores a JSON array of rows."""
    return f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, {rows})"


def masked(statement: str) -> str:
    return re.sub(r"(?i)(PASSWORD\s+)'.*'", r"\1'********'", statement)
