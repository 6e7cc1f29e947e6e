"""Wires the embedded host together, and offers it through the Host protocol."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from datetime import datetime
from functools import partial
from random import Random

import httpx

from gridcast.estate.platform.runtime import Row, Runtime
from gridcast.estate.platform.service import PORT
from gridcast.hosts import catalogs, kube_state, program
from gridcast.hosts.embedded import container as cadvisor
from gridcast.hosts.embedded import costs, heap, views
from gridcast.hosts.embedded.administration import administer
from gridcast.hosts.embedded.clock import VirtualClock, VirtualLoop
from gridcast.hosts.embedded.cluster import Cluster
from gridcast.hosts.embedded.compute import CountedCompute
from gridcast.hosts.embedded.container import Container, Exit
from gridcast.hosts.embedded.flows import FlowRecorder
from gridcast.hosts.embedded.network import Network, Transport
from gridcast.hosts.embedded.objects import Objects
from gridcast.hosts.embedded.postgres import Postgres
from gridcast.hosts.embedded.prometheus import INTERVAL_MS, Prometheus
from gridcast.hosts.embedded.tracing import tracer
from gridcast.hosts.host import HOST_METRICS, SECRETS, WARM_UP, Host, Result, Setup
from gridcast.hosts.repository import source_path
from gridcast.hosts.retention import without_start
from gridcast.incident.records import NAMESPACE, Alert, Json, LogLine, MetricInfo, Snapshot, Span, Table
from gridcast.world.backfill import backfill
from gridcast.world.feeds import VENDORS
from gridcast.world.vendors import Vendor

# Seconds past each half minute.
SCRAPE_OFFSET, EVALUATION_OFFSET = 7, 10


def run(setup: Setup, play: Callable[[Host], Awaitable[Result]]) -> Result:
    async def start_and_play() -> Result:
        host = EmbeddedHost(setup)
        await host.start()
        return await play(host)

    with asyncio.Runner(debug=False, loop_factory=VirtualLoop) as runner:
        result = runner.run(start_and_play())
    gc.collect(1)  # The estate is one large cycle, and cheap to free while it is young.
    return result


class EmbeddedHost:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._clock = setup, VirtualClock(setup.start)
        self._random = Random(setup.nature.seed)
        self._logs: list[LogLine] = []
        self._spans: list[Span] = []
        self._info = HOST_METRICS | kube_state.INFO | cadvisor.INFO | catalogs.INFO
        self._objects = Objects(self._clock, self._random)
        self._cluster = Cluster(self._objects, self._run_container, self._logs)
        self._postgres = Postgres(self._clock)
        self._flows = FlowRecorder(self._clock, self._random)
        self._prometheus = Prometheus(int((setup.start + WARM_UP).timestamp() + EVALUATION_OFFSET) * 1000)
        self._admin_token = self._objects.suffix(32)
        vendors = {name: Vendor(name, setup.nature, self._clock, self._admin_token) for name in VENDORS}
        self._network = Network(
            self._cluster, self._objects, {name: each.app for name, each in vendors.items()}
        )

    async def start(self) -> None:
        await self.sql(self._setup.repository.files["db/schema.sql"])
        for table, columns in backfill(self._setup.nature, self.now()).items():
            self._postgres.storage.load(table, list(columns), zip(*columns.values(), strict=True))
        self._postgres.storage.index_times()
        for name, (_, role) in SECRETS.items():
            await self.set_secret(name, value := self._objects.suffix(24))
            if role:
                await self.sql(f"ALTER ROLE {role} PASSWORD '{value}'")
        # The database first, as it has long been up.
        self._cluster.apply(
            [each for each in self._setup.repository.objects() if each["metadata"]["name"] == "postgres"]
        )
        await self.wait(SCRAPE_OFFSET)
        self._scraping = asyncio.create_task(self._scrape_for_ever())
        await self.sync()
        await self.wait(WARM_UP.total_seconds() - SCRAPE_OFFSET)

    def now(self) -> datetime:
        return self._clock.now()

    async def wait(self, seconds: float) -> None:
        await self._clock.sleep(seconds)

    async def sync(self) -> None:
        self._cluster.apply(self._setup.repository.objects())

    async def restart(self, service: str) -> None:
        self._cluster.restart(service)

    async def set_secret(self, name: str, value: str) -> None:
        self._objects.set_secret(name, SECRETS[name][0], value)

    async def sql(self, script: str, hold: float = 0) -> None:
        administer(self._postgres, script, hold)

    async def insert(self, table: str, rows: Sequence[Row]) -> None:
        self._postgres.storage.insert(table, rows)

    async def tell_vendor(self, name: str, behaviour: Json) -> None:
        transport = httpx.ASGITransport(self._network.vendors[name])
        async with httpx.AsyncClient(transport=transport, trust_env=False) as client:
            headers = {"authorization": f"Bearer {self._admin_token}"}
            reply = await client.patch(f"http://{name}/admin/behaviour", json=behaviour, headers=headers)
            reply.raise_for_status()

    async def alerts(self) -> list[Alert]:
        if self._scraping.done():
            self._scraping.result()
        self._prometheus.evaluate(self._setup.repository.rules(), self._clock.nanoseconds() // 10**6)
        return list(self._prometheus.alerts)

    async def freeze(self) -> Snapshot:
        await self.alerts()
        storage = self._postgres.storage
        tables = {name: storage.dump(name) for name in storage.sizes}
        tables |= {
            name: Table(columns, views.rows(self._postgres, name)) for name, columns in catalogs.VIEWS.items()
        }
        snapshot = Snapshot(
            series=self._prometheus.series(),
            metric_info=self._info,
            logs=self._logs,
            spans=self._spans,
            tables=tables,
            objects=self._objects.all(),
            flow_runs=deepcopy(self._flows.flow_runs),
            task_runs=deepcopy(self._flows.task_runs),
            commits=list(self._setup.repository.commits),
        )
        return without_start(snapshot, self._setup)

    async def _run_container(self, container: Container) -> None:
        if container.name == "postgres":
            await self._postgres.run(container)
            return
        await container.cpu.spend(costs.PROCESS_START / 2)
        container.hold("process", costs.PROCESS_MEMORY)
        await container.cpu.spend(costs.PROCESS_START / 2)
        if started := await program.boot(
            self._setup.repository.images[container.image],
            source_path(container.name),
            self._runtime(container),
        ):
            container.app, container.port = started[1], PORT
            await heap.watch(started[0], container)
        else:
            container.end(Exit("Error", 1))

    def _runtime(self, container: Container) -> Runtime:
        version = container.image.rpartition(":")[2]
        resource = {
            "service.name": container.name,
            "service.version": version,
            "k8s.namespace.name": NAMESPACE,
            "k8s.pod.name": container.pod,
        }
        return Runtime(
            service=container.name,
            version=version,
            env=container.env,
            clock=self._clock,
            random=container.random,
            http=httpx.AsyncClient(transport=Transport(self._network, container), trust_env=False),
            connect=partial(self._postgres.connect, container, self._network),
            compute=CountedCompute(container),
            flows=self._flows,
            metrics=container.metrics,
            tracer=tracer(resource, self._clock, container.random, self._spans),
            write_log=container.write_log,
            spawn=container.spawn,
        )

    async def _scrape_for_ever(self) -> None:
        while True:
            self._scrape(self._clock.nanoseconds() // 10**6)
            await self.wait(INTERVAL_MS / 1000)

    def _scrape(self, time: int) -> None:
        scrape, pods = self._prometheus.scrape, self._cluster.pods()
        state = kube_state.samples(self._objects.all("Deployment", "Pod", "Endpoints"))
        usage = [sample for pod in pods if pod.container for sample in pod.container.samples()]
        scrape(time, "kube-state-metrics", {"job": "kube-state-metrics"}, state)
        scrape(time, "kubelet", {"job": "kubelet"}, usage)
        for pod in pods:
            service = pod.spec["name"]
            labels = {"job": service, "service": service, "namespace": NAMESPACE, "pod": pod.name}
            samples = self._exposed(pod.container) if pod.container and pod.container.port else []
            scrape(
                time,
                pod.name,
                labels | {"instance": f"{pod.ip}:{PORT}"},
                [*samples, ("up", {}, bool(samples))],
            )
        self._prometheus.keep_only(time, ["kube-state-metrics", "kubelet", *(pod.name for pod in pods)])

    def _exposed(self, container: Container) -> Sequence[tuple[object, ...]]:
        container.cpu.book(costs.SCRAPE)
        if container.name == "postgres":
            return list(catalogs.samples(partial(views.rows, self._postgres)))
        samples = []
        for family in container.metrics.collect():
            name = f"{family.name}_total" if family.type == "counter" else family.name
            if name not in self._info:
                self._info[name] = MetricInfo(family.type, family.documentation)
            samples += family.samples
        return samples
