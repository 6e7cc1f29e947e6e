"""Records flow runs and task runs in the shape that Prefect's API gives them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import ContextVar
from datetime import datetime
from random import Random
from uuid import UUID

from gridcast.estate.platform.telemetry import describe
from gridcast.hosts.embedded.clock import VirtualClock
from gridcast.incident.records import Json

_FLOW_RUN: ContextVar[str] = ContextVar("flow_run")


class FlowRecorder:
    def __init__(self, clock: VirtualClock, random: Random) -> None:
        self._clock, self._random = clock, random
        self._flow_ids: dict[str, str] = {}
        self.flow_runs: list[Json] = []
        self.task_runs: list[Json] = []

    @asynccontextmanager
    async def flow(self, name: str) -> AsyncIterator[None]:
        fields = {"flow_name": name, "flow_id": self._flow_ids.setdefault(name, self._uuid())}
        async with self._record(self.flow_runs, f"{name}-{self._clock.now():%H%M}", fields):
            _FLOW_RUN.set(self.flow_runs[-1]["id"])
            yield

    def task(self, name: str) -> AbstractAsyncContextManager[None]:
        return self._record(self.task_runs, name, {"task_key": name, "flow_run_id": _FLOW_RUN.get()})

    @asynccontextmanager
    async def _record(self, runs: list[Json], name: str, fields: Json) -> AsyncIterator[None]:
        started = self._clock.now()
        times = dict.fromkeys(("created", "expected_start_time", "start_time"), started.isoformat())
        run = {"id": self._uuid(), "name": name, **fields, **times, "end_time": None, "total_run_time": 0.0}
        runs.append(run | {"run_count": 1} | self._state("RUNNING"))
        run = runs[-1]
        try:
            yield
        except asyncio.CancelledError:
            run |= self._ended(started, "CRASHED", "Execution was aborted by a termination signal.")
            raise
        except Exception as error:
            run |= self._ended(started, "FAILED", f"Run encountered an exception: {describe(error)}")
            raise
        run |= self._ended(started, "COMPLETED")

    def _ended(self, started: datetime, kind: str, message: str | None = None) -> Json:
        now = self._clock.now()
        times = {"end_time": now.isoformat(), "total_run_time": (now - started).total_seconds()}
        return times | self._state(kind, message)

    def _state(self, kind: str, message: str | None = None) -> Json:
        state = {
            "type": kind,
            "name": kind.title(),
            "timestamp": self._clock.now().isoformat(),
            "message": message,
        }
        return {"state_type": kind, "state_name": kind.title(), "state": state}

    def _uuid(self) -> str:
        return str(UUID(int=self._random.getrandbits(128), version=4))
