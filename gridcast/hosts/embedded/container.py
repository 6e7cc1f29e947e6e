"""One run of a container: its tasks, and its CPU and memory under the pod's limits."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Iterator
from contextvars import Context
from random import Random
from typing import Any, NamedTuple, TypeVar

from prometheus_client import CollectorRegistry
from starlette.types import ASGIApp

from gridcast.hosts.embedded import costs
from gridcast.hosts.kube_state import Sample
from gridcast.hosts.quantities import quantity
from gridcast.incident.records import NAMESPACE, Json, MetricInfo

PERIOD = 0.1  # The kernel gives a container its CPU quota afresh this often.

INFO = {
    "container_cpu_usage_seconds_total": MetricInfo("counter", "CPU time used."),
    "container_cpu_cfs_periods_total": MetricInfo("counter", "Scheduler periods in which the container ran."),
    "container_cpu_cfs_throttled_periods_total": MetricInfo("counter", "Periods in which it was throttled."),
    "container_cpu_cfs_throttled_seconds_total": MetricInfo("counter", "Time for which it was throttled."),
    "container_memory_working_set_bytes": MetricInfo("gauge", "Memory in use."),
}

Result = TypeVar("Result")


class Exit(NamedTuple):
    reason: str
    code: int


class Cpu:
    """One core, shared first come first served, and throttled as the kernel's CFS quota would."""

    def __init__(self, limit: float, random: Random) -> None:
        self._quota, self._random = min(limit, 1) * PERIOD, random
        self._free_at, self._period, self._used = 0.0, -1, 0.0
        self.seconds, self.periods, self.throttled_periods, self.throttled_seconds = 0.0, 0, 0, 0.0

    async def spend(self, seconds: float, then_wait: float = 0) -> None:
        await asyncio.sleep(self.book(seconds) + then_wait)

    def book(self, seconds: float) -> float:
        """Queue this much work, and return how long from now it will be done."""
        now = asyncio.get_running_loop().time()
        seconds *= 1 + costs.JITTER * (2 * self._random.random() - 1)
        start = max(now, self._free_at)
        period = int(start / PERIOD)
        if period != self._period:
            self._period, self._used, self.periods = period, 0.0, self.periods + 1
        left = (period + 1) * PERIOD - start
        room = min(self._quota - self._used, left)
        if seconds <= room:
            self._used, self._free_at = self._used + seconds, start + seconds
        else:
            whole, self._used = divmod(seconds - room, self._quota)
            self._period += int(whole) + 1
            self._free_at = self._period * PERIOD + self._used
            self.periods += int(whole) + 1
            if self._quota < PERIOD:
                self.throttled_periods += int(whole) + (room < left)
                self.throttled_seconds += self._free_at - start - seconds
        self.seconds += seconds
        return self._free_at - now


class Container:
    def __init__(
        self, pod: str, spec: Json, env: dict[str, str], random: Random, write_log: Callable[[str, str], None]
    ) -> None:
        limits = spec.get("resources", {}).get("limits", {})
        self.pod, self.name, self.image, self.env = pod, spec["name"], spec["image"], env
        self.random, self.write_log = random, write_log
        self.cpu = Cpu(quantity(limits.get("cpu", 1)), random)
        self.metrics = CollectorRegistry()
        self.app: ASGIApp | None = None
        self.port: int | None = None
        """Set once the process listens."""
        self.exit: asyncio.Future[Exit] = asyncio.get_running_loop().create_future()
        self._memory_limit = quantity(limits["memory"]) if "memory" in limits else math.inf
        self._memory: dict[str, float] = {}
        # Ordered, so that they end in the same order every time.
        self._tasks: dict[asyncio.Task[Any], None] = {}

    def spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(work, context=Context())
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop)
        if self.exit.done():
            task.cancel()
        return task

    def hold(self, purpose: str, size: float) -> None:
        """Set how much memory is held for a purpose. Past the limit, the kernel kills the process."""
        self._memory[purpose] = size
        if sum(self._memory.values()) > self._memory_limit:
            self.end(Exit("OOMKilled", 137))

    def end(self, how: Exit) -> None:
        if not self.exit.done():
            self.app = self.port = None
            self.exit.set_result(how)
            for task in self._tasks:
                task.cancel()

    def samples(self) -> Iterator[Sample]:
        """What the kubelet's cAdvisor reports."""
        cpu, labels = self.cpu, {"namespace": NAMESPACE, "pod": self.pod, "container": self.name}
        values = (
            cpu.seconds,
            cpu.periods,
            cpu.throttled_periods,
            cpu.throttled_seconds,
            sum(self._memory.values()),
        )
        return (Sample(name, labels, round(value, 6)) for name, value in zip(INFO, values, strict=True))
