"""The real things behind a service's Runtime: PostgreSQL, sockets, the CPU and Prefect."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import uuid4

import httpx
import numpy as np
import psycopg
from psycopg.rows import dict_row

from gridcast.estate.platform.forecaster import Forecaster, Matrix
from gridcast.estate.platform.runtime import Clock, DatabaseError, Row
from gridcast.estate.platform.telemetry import describe
from gridcast.hosts.catalogs import insertion

PREFECT = "http://prefect.prefect:4200/api"

_RESAMPLES_AT_ONCE = 100

Reply = asyncio.Task[Any]

_FLOW_RUN: ContextVar[Reply] = ContextVar("flow_run")


class Session:
    def __init__(self, connection: psycopg.AsyncConnection[Row]) -> None:
        self._connection = connection

    @classmethod
    async def open(cls, application: str) -> "Session":
        """libpq reads the host, role and password from the environment."""
        with _database_errors():
            return cls(
                await psycopg.AsyncConnection.connect(
                    application_name=application, autocommit=True, row_factory=dict_row, connect_timeout=10
                )
            )

    async def execute(self, statement: str, parameters: Mapping[str, Any]) -> list[Row]:
        with _database_errors():
            cursor = await self._connection.execute(" ".join(statement.split()).encode(), parameters)
            return await cursor.fetchall() if cursor.description else []

    async def insert(self, table: str, rows: Sequence[Row]) -> None:
        await self.execute(insertion(table), {"rows": json.dumps(rows, default=str)})

    async def close(self) -> None:
        await self._connection.close()


@contextmanager
def _database_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise DatabaseError(error.diag.message_primary or str(error).partition("\n")[0]) from None


class Transport(httpx.AsyncHTTPTransport):
    """A connection a request, and errors that say why it could not be made."""

    def __init__(self) -> None:
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return await super().handle_async_request(request)
        except httpx.ConnectError as error:
            # httpx says "All connection attempts failed", and keeps the reason among the causes.
            cause: BaseException | None = error
            while cause and not isinstance(cause, ConnectionError):
                cause = cause.__cause__ or cause.__context__
            if isinstance(cause, ConnectionError) and cause.errno:
                raise httpx.ConnectError(str(OSError(cause.errno, os.strerror(cause.errno)))) from None
            raise


class ThreadedCompute:
    async def load(self, artifact: str) -> Forecaster:
        model = Forecaster(artifact)
        await asyncio.to_thread(model.warm)
        return model

    async def predict(self, model: Forecaster, features: Matrix) -> Matrix:
        return await asyncio.to_thread(model.predict, features)

    async def standard_error(self, values: Sequence[float], resamples: int) -> float:
        return await asyncio.to_thread(_bootstrap, np.array(values), resamples)


def _bootstrap(values: Matrix, resamples: int) -> float:
    random, shape = np.random.default_rng(0), (_RESAMPLES_AT_ONCE, len(values))
    batches = range(0, resamples, _RESAMPLES_AT_ONCE)
    return float(np.std([values[random.integers(len(values), size=shape)].mean(axis=1) for _ in batches]))


class PrefectFlows:
    """Reports through the server's REST API: Prefect's own client would not fit the pipeline's memory limit.

    States are sent in order behind the flow's back, so that a slow server does not slow the flow.
    """

    def __init__(self, http: httpx.AsyncClient, clock: Clock) -> None:
        self._http, self._clock = http, clock
        self._last: Reply | None = None

    @asynccontextmanager
    async def flow(self, name: str) -> AsyncIterator[None]:
        flow = self._send(lambda: ("/flows/", {"name": name}))
        fields = {"name": f"{name}-{self._clock.now():%H%M}"}
        async with self._record("flow_runs", lambda: fields | {"flow_id": flow.result()["id"]}) as run:
            _FLOW_RUN.set(run)
            yield

    @asynccontextmanager
    async def task(self, name: str) -> AsyncIterator[None]:
        flow_run, fields = _FLOW_RUN.get(), {"name": name, "task_key": name, "dynamic_key": str(uuid4())}
        async with self._record("task_runs", lambda: fields | {"flow_run_id": flow_run.result()["id"]}):
            yield

    @asynccontextmanager
    async def _record(self, kind: str, fields: Callable[[], Row]) -> AsyncIterator[Reply]:
        run = self._send(lambda: (f"/{kind}/", fields() | {"state": {"type": "RUNNING"}}))
        state = {"type": "CRASHED", "message": "Execution was aborted by a termination signal."}
        try:
            yield run
            state = {"type": "COMPLETED"}
        except Exception as error:
            state = {"type": "FAILED", "message": f"Run encountered an exception: {describe(error)}"}
            raise
        finally:
            self._send(lambda: (f"/{kind}/{run.result()['id']}/set_state", {"state": state, "force": True}))

    def _send(self, request: Callable[[], tuple[str, Row]]) -> Reply:
        """The path and body are asked for once the earlier replies, whose ids they hold, are in."""

        async def post(after: Reply | None) -> Any:
            if after:
                await asyncio.wait([after])
            path, body = request()
            return (await self._http.post(PREFECT + path, json=body, timeout=30)).raise_for_status().json()

        self._last = asyncio.create_task(post(self._last))
        return self._last
