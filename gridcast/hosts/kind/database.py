"""The administrator's way into PostgreSQL: psql inside its pod."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from gridcast.errors import InputError
from gridcast.estate.platform.runtime import Row
from gridcast.hosts import catalogs
from gridcast.hosts.kind.cluster import Cluster, command
from gridcast.hosts.kind.pods import views
from gridcast.incident.records import NAMESPACE, Column, Table
from gridcast.world.backfill import Columns

_TABLES = """
    SELECT json_object_agg(name, columns) FROM (
        SELECT schemaname || '.' || relname AS name,
            json_agg(json_build_array(attname, atttypid::regtype) ORDER BY attnum) AS columns
        FROM pg_stat_user_tables JOIN pg_attribute ON attrelid = relid
        WHERE attnum > 0 AND NOT attisdropped GROUP BY 1) AS tables
"""
_SHUT_OUT = """
    SELECT extract(epoch FROM clock_timestamp());
    ALTER DATABASE gridcast CONNECTION LIMIT 0;
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = 'gridcast' AND pid <> pg_backend_pid();
"""
_TYPES = {
    "timestamp with time zone": catalogs.TIME,
    **dict.fromkeys(("bigint", "integer", "smallint"), catalogs.INTEGER),
    **dict.fromkeys(("double precision", "real", "numeric"), catalogs.FLOAT),
    "boolean": catalogs.BOOLEAN,
}
# The one view that waits for a table's lock, and so is read with the tables.
_INDEXES = "pg_catalog.pg_indexes"


class Database:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._held: list[subprocess.Popen[str]] = []

    def run(self, script: str) -> str:
        try:
            return command(*self._psql(views.HOST_APPLICATION), stdin=script.encode())
        except InputError as error:
            raise InputError(f"PostgreSQL refused a statement: {catalogs.masked(str(error))}") from None

    def hold(self, script: str) -> subprocess.Popen[str]:
        """Run a script in a transaction that stays open until `release`."""
        pipe = subprocess.PIPE
        session = subprocess.Popen(self._psql("psql"), stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        self._held.append(session)
        assert session.stdin and session.stdout
        print(f"BEGIN;\n{script.rstrip().rstrip(';')};\n\\echo held", file=session.stdin, flush=True)
        if "held\n" not in session.stdout:
            raise InputError(f"PostgreSQL refused a statement: {self.release(session)}")
        return session

    def release(self, session: subprocess.Popen[str]) -> str:
        """Roll the transaction back, and return what psql complained of."""
        if session not in self._held:
            return ""
        self._held.remove(session)
        return catalogs.masked(session.communicate()[1].strip())

    def release_all(self) -> None:
        for session in list(self._held):
            self.release(session)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self.run(insertion(table, rows))

    def views(self) -> dict[str, Table]:
        """The server's state at this moment."""
        return self._dump(_views(name for name in catalogs.VIEWS if name != _INDEXES))

    def shut_out(self) -> float:
        """End every other session and refuse new ones, so that no table changes again. Returns when."""
        return float(self.run(_SHUT_OUT).split()[0])

    def tables(self) -> dict[str, Table]:
        sources = {
            name: ([Column(column, _TYPES.get(kind, catalogs.TEXT)) for column, kind in columns], name)
            for name, columns in json.loads(self.run(_TABLES)).items()
        }
        return self._dump(sources | _views([_INDEXES]))

    def _dump(self, sources: dict[str, tuple[list[Column], str]]) -> dict[str, Table]:
        script = "".join(
            f"SELECT coalesce(json_agg(json_build_array({_fields(columns)})), '[]') FROM {source} AS source;"
            for columns, source in sources.values()
        )
        return {
            name: Table(columns, [tuple(row) for row in json.loads(line)])
            for (name, (columns, _)), line in zip(
                sources.items(), self.run(script)[:-1].split("\n"), strict=True
            )
        }

    def _psql(self, application: str) -> list[str]:
        target = f"host=/tmp user=postgres dbname=gridcast application_name={application}"
        options = ["--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
        pod = ["exec", "--stdin", "deployment/postgres", "--"]
        return [*self._cluster.kubectl(NAMESPACE), *pod, "psql", *options, target]


def insertion(table: str, rows: Iterable[Row]) -> str:
    literal = json.dumps(list(rows), default=str).replace("'", "''")
    return catalogs.insertion(table, f"'{literal}'") + ";\n"


def rows_of(columns: Columns) -> list[Row]:
    values = [
        [datetime.fromtimestamp(each, UTC) for each in column] if name.endswith("_at") else column
        for name, column in columns.items()
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _views(names: Iterable[str]) -> dict[str, tuple[list[Column], str]]:
    return {name: (catalogs.VIEWS[name], f"({views.query(name)})") for name in names}


def _fields(columns: list[Column]) -> str:
    return ", ".join(
        f'(extract(epoch FROM "{name}") * 1e6)::bigint' if kind == catalogs.TIME else f'"{name}"::{kind}'
        for name, kind in columns
    )
