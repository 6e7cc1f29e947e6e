"""The estate's tables in SQLite, and what PostgreSQL would have had to read for each statement.

Statements run on a copy with an index on every time column, so that a slow one takes no real time.
Their cost comes from the plan on an empty copy that has only the indexes which the estate declares.
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from gridcast.estate.platform.runtime import Row
from gridcast.incident.records import Column, Table

_TABLE = re.compile(r"(?<![\w.'])([a-z_]+\.[a-z_]+)\b(?:\s+(?:AS\s+)?(\w+))?", re.IGNORECASE)
_ANY = re.compile(r"=\s*ANY\s*\((%\(\w+\)s)\)", re.IGNORECASE)
PARAMETER = re.compile(r"%\((\w+)\)s")
_BATCH_ROWS = 200


class Plan(NamedTuple):
    sqlite: str
    tables: list[str]
    scanned: list[str]
    """The tables that are read from end to end."""


class Storage:
    def __init__(self) -> None:
        self.schemas: set[str] = set()
        self.sizes: dict[str, int] = {}
        self._data = sqlite3.connect(":memory:", isolation_level=None)
        self._declared = sqlite3.connect(":memory:", cached_statements=0)
        self._plans: dict[str, Plan] = {}

    def define(self, statement: str) -> None:
        """Create, alter or drop a table or an index."""
        statement = re.sub(
            r"(?i)(INDEX\s+)(?:CONCURRENTLY\s+)?(IF\s+EXISTS\s+)?(?:\w+\.(?=\w+\s*$))?", r"\1\2", statement
        )
        self._declared.execute(self._translated(statement))
        if not re.match(r"(?i)DROP\s+INDEX", statement):
            self._data.execute(
                re.sub(r"(?i)INDEX (?!IF)", "INDEX IF NOT EXISTS ", self._translated(statement))
            )
        self._plans.clear()
        names = [name for [name] in self._data.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        self.sizes = {name: self._count(name) for name in names}

    def index_times(self) -> None:
        for table in self.sizes:
            for name in (column.name for column in self.columns(table) if column.type == "timestamptz"):
                self._data.execute(f'CREATE INDEX "{table}.{name}" ON "{table}" ({name})')

    def plan(self, statement: str) -> Plan:
        if statement not in self._plans:
            sqlite = self._translated(statement)
            named = [match for match in _TABLE.findall(statement) if self._is_table(match[0])]
            tables = {alias: table for table, alias in named} | {table: table for table, _ in named}
            blanks = dict.fromkeys(PARAMETER.findall(statement))
            steps = [
                step.split() for *_, step in self._declared.execute(f"EXPLAIN QUERY PLAN {sqlite}", blanks)
            ]
            # SQLite calls min() and max() a search even where no index serves them.
            scans = [
                step[1] for step in steps if step[0] == "SCAN" or (step[0] == "SEARCH" and len(step) == 2)
            ]
            scanned = [tables[name] for name in scans if name in tables]
            self._plans[statement] = Plan(sqlite, list(dict.fromkeys(table for table, _ in named)), scanned)
        return self._plans[statement]

    def run(self, plan: Plan, parameters: Mapping[str, Any]) -> list[Row]:
        cursor = self._data.execute(plan.sqlite, {name: _stored(value) for name, value in parameters.items()})
        if cursor.description is None:
            self.sizes |= {table: self._count(table) for table in plan.tables}
            return []
        names = [column[0] for column in cursor.description]
        rows = list(map(dict, map(zip, repeat(names), cursor)))  # Twice as fast as a comprehension.
        for name in names:
            if name.endswith("_at"):
                for row in rows:
                    row[name] = _time(row[name])
        return rows

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self.load(table, list(rows[0]), ([_stored(value) for value in row.values()] for row in rows))

    def load(self, table: str, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Many rows to a statement, which is nearly twice as fast as `executemany`."""
        head = f'INSERT INTO "{table}" ({", ".join(names)}) VALUES'
        blanks = f"({', '.join('?' * len(names))})"
        left, count = iter(rows), 0
        with self._data:
            self._data.execute("BEGIN")
            while batch := list(islice(left, _BATCH_ROWS)):
                statement = f"{head} {', '.join([blanks] * len(batch))}"
                count += self._data.execute(statement, list(chain.from_iterable(batch))).rowcount
        self.sizes[table] += count

    def columns(self, table: str) -> list[Column]:
        return [Column(row[1], row[2].lower()) for row in self._data.execute(f'PRAGMA table_info("{table}")')]

    def indexes(self) -> list[tuple[str, str, str]]:
        """The table, name and definition of each declared index."""
        rows = self._declared.execute("SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index'")
        return [(table, name, sql.replace('"', "")) for table, name, sql in rows if sql]

    def dump(self, table: str) -> Table:
        columns = self.columns(table)
        fields = (
            f"CAST({name} * 1e6 + 0.5 AS INTEGER)" if kind == "timestamptz" else name
            for name, kind in columns
        )
        return Table(
            columns,
            self._data.execute(f'SELECT {", ".join(fields)} FROM "{table}" ORDER BY rowid').fetchall(),
        )

    def _count(self, table: str) -> int:
        return int(self._data.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0])

    def _is_table(self, name: str) -> bool:
        return name.partition(".")[0] in self.schemas

    def _translated(self, statement: str) -> str:
        statement = _ANY.sub(r"IN (SELECT value FROM json_each(\1))", statement)
        quoted = re.sub(
            r"(?<![\w.'])\w+\.\w+",
            lambda name: f'"{name[0]}"' if self._is_table(name[0]) else name[0],
            statement,
        )
        return PARAMETER.sub(r":\1", quoted)


def _stored(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.timestamp()
    return json.dumps([_stored(each) for each in value]) if isinstance(value, list) else value


@lru_cache(maxsize=4096)
def _time(seconds: float | None) -> datetime | None:
    """Times are stored as Unix seconds, in columns whose names end in `_at`."""
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
