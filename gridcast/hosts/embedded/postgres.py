"""What PostgreSQL has and SQLite lacks: roles, sessions, locks, timeouts, a log and statement statistics."""

import asyncio
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from gridcast.estate.platform.runtime import DatabaseError, Row
from gridcast.hosts.catalogs import insertion
from gridcast.hosts.embedded import costs
from gridcast.hosts.embedded.clock import VirtualClock
from gridcast.hosts.embedded.container import Container
from gridcast.hosts.embedded.network import Network
from gridcast.hosts.embedded.storage import Plan, Storage

PORT = 5432
DATABASE = "gridcast"
ADMINISTRATOR = "postgres"


@dataclass
class Role:
    password: str | None = None
    can_login: bool = True
    connection_limit: int = -1
    grants: set[tuple[str, str]] = field(default_factory=set)  # privilege and table


@dataclass
class Statistics:
    calls: int = 0
    seconds: float = 0
    longest: float = 0
    rows: int = 0

    def add(self, seconds: float, rows: int) -> None:
        self.calls, self.seconds, self.rows = self.calls + 1, self.seconds + seconds, self.rows + rows
        self.longest = max(self.longest, seconds)


@dataclass
class Backend:
    """A row of pg_stat_activity. Times are Unix microseconds."""

    pid: int
    role: str
    application: str
    started: int
    state: str = "idle"
    query: str = ""
    query_started: int | None = None
    waiting_for: str | None = None  # a table


class Postgres:
    """The data outlives the server's container, as it would on a volume."""

    def __init__(self, clock: VirtualClock) -> None:
        self.clock, self.storage = clock, Storage()
        self.container: Container | None = None
        self.roles = {ADMINISTRATOR: Role()}
        self.backends: dict[int, Backend] = {}
        self.locks: dict[str, tuple[Backend, asyncio.Event]] = {}  # exclusive ones, by table
        self.statements = defaultdict[tuple[str, str], Statistics](Statistics)  # by role and text
        self.scans: Counter[tuple[str, str]] = Counter()  # by table and pg_stat_user_tables' column
        self._pids = count(100, 3)

    async def run(self, container: Container) -> None:
        container.hold("process", costs.POSTGRES_MEMORY)
        await container.cpu.spend(costs.POSTGRES_START)
        self.container, container.port = container, PORT
        self.backends.clear()
        self.log(None, "LOG", "database system is ready to accept connections")

    async def connect(self, client: Container, network: Network) -> "Session":
        host, name = client.env.get("PGHOST", "localhost"), client.env["PGUSER"]
        failed = f'connection failed: connection to server at "{host}", port {PORT} failed: '
        try:
            server = network.reach(host, int(client.env.get("PGPORT", PORT)))
        except OSError as error:
            raise DatabaseError(f"{failed}{error.strerror}") from None
        await server.cpu.spend(costs.CONNECTION_OPENED, then_wait=3 * costs.ROUND_TRIP)
        backend = self.backend(name, client.name)
        if refusal := self._refusal(name, client.env):
            self.log(backend, "FATAL", refusal)
            raise DatabaseError(f"{failed}FATAL:  {refusal}")
        self.backends[backend.pid] = backend
        server.hold("connections", len(self.backends) * costs.CONNECTION_MEMORY)
        client.exit.add_done_callback(lambda _: self.backends.pop(backend.pid, None))
        return Session(self, backend, client, server)

    def backend(self, role: str, application: str) -> Backend:
        return Backend(next(self._pids), role, application, self.clock.nanoseconds() // 1000)

    def log(self, backend: Backend | None, severity: str, message: str) -> None:
        who = f"[{backend.pid}] {backend.role}@{DATABASE}" if backend else "[1]"
        time = self.clock.now().strftime("%Y-%m-%d %H:%M:%S.%f")[:-3]
        if self.container and self.container.port:
            level = "error" if severity in ("ERROR", "FATAL") else "info"
            self.container.write_log(level, f"{time} UTC {who} {severity}:  {message}")

    def _refusal(self, name: str, env: Mapping[str, str]) -> str | None:
        role = self.roles.get(name)
        if not role or role.password != env.get("PGPASSWORD"):
            return f'password authentication failed for user "{name}"'
        if not role.can_login:
            return f'role "{name}" is not permitted to log in'
        if env.get("PGDATABASE") != DATABASE:
            return f'database "{env.get("PGDATABASE", name)}" does not exist'
        if 0 <= role.connection_limit <= sum(each.role == name for each in self.backends.values()):
            return f'too many connections for role "{name}"'
        return None


class Session:
    """One connection, as the service's pool sees it."""

    def __init__(self, postgres: Postgres, backend: Backend, client: Container, server: Container) -> None:
        self._postgres, self._backend, self._client, self._server = postgres, backend, client, server
        timeout = re.search(r"statement_timeout=(\d+)", client.env.get("PGOPTIONS", ""))
        self._timeout = int(timeout[1]) / 1000 if timeout and int(timeout[1]) else float("inf")

    async def execute(self, statement: str, parameters: Mapping[str, Any]) -> list[Row]:
        storage = self._postgres.storage
        return await self._perform(
            statement, lambda: storage.plan(statement), lambda plan: storage.run(plan, parameters)
        )

    async def insert(self, table: str, rows: Sequence[Row]) -> None:
        plan, storage = Plan("", [table], []), self._postgres.storage
        await self._perform(insertion(table), lambda: plan, lambda _: storage.insert(table, rows), len(rows))

    async def close(self) -> None:
        self._postgres.backends.pop(self._backend.pid, None)

    async def _perform(
        self,
        statement: str,
        planned: Callable[[], Plan],
        run: Callable[[Plan], list[Row] | None],
        written: int = 0,
    ) -> list[Row]:
        postgres, backend = self._postgres, self._backend
        await self._client.cpu.spend(costs.STATEMENT_SENT, then_wait=costs.ROUND_TRIP)
        if self._server.exit.done():
            raise DatabaseError("server closed the connection unexpectedly")
        started = postgres.clock.monotonic()
        backend.state, backend.query = "active", statement
        backend.query_started = postgres.clock.nanoseconds() // 1000
        try:
            plan = planned()
            self._check_privileges(statement, plan)
            await self._await_locks(plan)
            rows = run(plan) or []
            work = costs.ROW_SCANNED * self._count_scans(plan) + costs.ROW_SERVED * len(rows)
            seconds = self._server.cpu.book(costs.STATEMENT_SERVED + work + costs.ROW_WRITTEN * written)
            await asyncio.sleep(min(seconds, self._timeout))
            if seconds > self._timeout:
                raise TimeoutError
        except (sqlite3.Error, PermissionError, TimeoutError) as error:
            message = _in_postgres_words(error)
            postgres.log(backend, "ERROR", message)
            raise DatabaseError(message) from None
        finally:
            backend.state, backend.waiting_for = "idle", None
        postgres.statements[backend.role, statement].add(
            postgres.clock.monotonic() - started, len(rows) + written
        )
        if len(rows) > 10:
            await self._client.cpu.spend(costs.ROW_RECEIVED * len(rows))
        return rows

    def _check_privileges(self, statement: str, plan: Plan) -> None:
        verb, grants = statement.split(None, 1)[0].upper(), self._postgres.roles[self._backend.role].grants
        for at, table in enumerate(plan.tables):
            privilege = verb if at == 0 and verb in ("INSERT", "UPDATE", "DELETE") else "SELECT"
            if (privilege, table) not in grants and self._backend.role != ADMINISTRATOR:
                raise PermissionError(f"permission denied for table {table.partition('.')[2]}")

    async def _await_locks(self, plan: Plan) -> None:
        for table in plan.tables:
            if table in self._postgres.locks:
                self._backend.waiting_for = table
                await asyncio.wait_for(self._postgres.locks[table][1].wait(), self._timeout)

    def _count_scans(self, plan: Plan) -> int:
        scans, sizes = self._postgres.scans, self._postgres.storage.sizes
        for table in plan.scanned:
            scans[table, "seq_scan"] += 1
            scans[table, "seq_tup_read"] += sizes[table]
        for table in plan.tables:
            scans[table, "idx_scan"] += bool(plan.sqlite) and table not in plan.scanned
        return sum(sizes[table] for table in plan.scanned)


def _in_postgres_words(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "canceling statement due to statement timeout"
    message = re.sub(r"no such table: (\S+)", r'relation "\1" does not exist', str(error))
    message = re.sub(
        r"(?:no such column:|table \S+ has no column named) (\S+)", r'column "\1" does not exist', message
    )
    message = re.sub(
        r"NOT NULL constraint failed: \S+\.(\w+)",
        r'null value in column "\1" violates not-null constraint',
        message,
    )
    return re.sub(r"UNIQUE constraint failed.*", "duplicate key value violates unique constraint", message)
