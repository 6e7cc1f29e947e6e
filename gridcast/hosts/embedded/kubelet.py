"""Keeps a pod's container running: environment, readiness probe, restarts and back-off."""

import asyncio
from collections.abc import Callable, Coroutine
from itertools import count
from random import Random
from typing import Any

import httpx

from gridcast.hosts.embedded import costs
from gridcast.hosts.embedded.container import Container, Exit
from gridcast.hosts.embedded.objects import NODE, Objects
from gridcast.hosts.repository import container_of
from gridcast.incident.records import NAMESPACE, Json, LogLine

LONGEST_BACK_OFF = 300
BACK_OFF_RESET = 600
GRACE_SECONDS = 2

Program = Callable[[Container], Coroutine[Any, Any, None]]


class Pod:
    """Runs from its creation until `delete`. `body` is its Kubernetes object, kept up to date."""

    def __init__(
        self, body: Json, objects: Objects, program: Program, logs: list[LogLine], changed: Callable[[], None]
    ) -> None:
        self.body, self.name, self.spec = body, body["metadata"]["name"], container_of(body)
        self.container: Container | None = None
        self._objects, self._program, self._logs, self._changed = objects, program, logs, changed
        self._status: Json = {
            "name": self.spec["name"],
            "image": self.spec["image"],
            "imageID": self.spec["image"],  # the API requires it, and typed clients check
            "restartCount": 0,
            "lastState": {},
        }
        self.ip = objects.address("10.244.0")
        body["spec"]["nodeName"] = NODE
        body["status"] = {
            "phase": "Pending",
            "podIP": self.ip,
            "qosClass": "Burstable",
            "startTime": objects.stamp(),
        }
        body["status"]["containerStatuses"] = [self._status]
        self._set({"waiting": {"reason": "ContainerCreating"}})
        self._event("Scheduled", f"Successfully assigned {NAMESPACE}/{self.name} to {NODE}")
        self._task = asyncio.create_task(self._keep_running())

    @property
    def ready(self) -> bool:
        return bool(self._status["ready"])

    def delete(self) -> None:
        self._task.cancel()
        if self.container:
            self._event("Killing", f"Stopping container {self.spec['name']}")
            asyncio.get_running_loop().call_later(GRACE_SECONDS, self.container.end, Exit("Completed", 0))

    async def _keep_running(self) -> None:
        back_off = 0
        for restarts in count():
            await asyncio.sleep(costs.CONTAINER_CREATED)
            env = await self._environment()
            self._status["restartCount"] = restarts
            started = self._objects.clock.monotonic()
            await self._run_once(env, restarts)
            if self._objects.clock.monotonic() - started > BACK_OFF_RESET:
                back_off = 0
            if back_off:
                where = f"container={self.spec['name']} pod={self.name}_{NAMESPACE}"
                message = f"back-off {back_off}s restarting failed {where}"
                self._set({"waiting": {"reason": "CrashLoopBackOff", "message": message}})
                self._event("BackOff", f"Back-off restarting failed container {self.spec['name']}", "Warning")
                await asyncio.sleep(back_off)
            back_off = min(2 * back_off or 10, LONGEST_BACK_OFF)

    async def _run_once(self, env: dict[str, str], restarts: int) -> None:
        name, clock = self.spec["name"], self._objects.clock

        def write_log(level: str, line: str) -> None:
            self._logs.append(LogLine(clock.nanoseconds(), name, self.name, name, level, restarts, line))

        random = Random(self._objects.random.getrandbits(64))
        container = self.container = Container(self.name, self.spec, env, random, write_log)
        running = {"startedAt": self._objects.stamp()}
        self.body["status"]["phase"] = "Running"
        self._set({"running": running})
        self._event("Pulled", f'Container image "{self.spec["image"]}" already present on machine')
        self._event("Started", f"Started container {name}")
        container.spawn(self._program(container))
        container.spawn(self._await_ready(container))
        if probe := self.spec.get("livenessProbe"):
            container.spawn(self._keep_alive(container, probe))
        reason, code = await asyncio.shield(container.exit)
        self.container = None
        ended = {
            "terminated": running | {"exitCode": code, "reason": reason, "finishedAt": self._objects.stamp()}
        }
        self._status["lastState"] = ended
        self._set(ended)
        self._changed()

    async def _environment(self) -> dict[str, str]:
        while True:
            try:
                return {each["name"]: self._value(each) for each in self.spec.get("env", ())}
            except LookupError as missing:
                self._set({"waiting": {"reason": "CreateContainerConfigError", "message": str(missing)}})
                self._event("Failed", f"Error: {missing}", "Warning")
                await asyncio.sleep(15)

    def _value(self, variable: Json) -> str:
        if "valueFrom" not in variable:
            return str(variable.get("value", ""))
        reference = variable["valueFrom"]["secretKeyRef"]
        return self._objects.secret(reference["name"], reference["key"])

    async def _await_ready(self, container: Container) -> None:
        probe = self.spec.get("readinessProbe")
        while probe:
            await asyncio.sleep(probe["periodSeconds"])
            if not (problem := await self._probe(container, probe)):
                break
            self._event("Unhealthy", f"Readiness probe failed: {problem}", "Warning")
        self._set(self._status["state"], ready=True)
        self._changed()

    async def _keep_alive(self, container: Container, probe: Json) -> None:
        await asyncio.sleep(probe.get("initialDelaySeconds", 0))
        failures = 0
        while failures < probe["failureThreshold"]:
            await asyncio.sleep(probe["periodSeconds"])
            problem = await self._probe(container, probe)
            failures = failures + 1 if problem else 0
            if problem:
                self._event("Unhealthy", f"Liveness probe failed: {problem}", "Warning")
        self._event("Killing", f"Container {self.spec['name']} failed liveness probe, will be restarted")
        container.end(Exit("Error", 143))

    async def _probe(self, container: Container, probe: Json) -> str | None:
        target = probe.get("httpGet") or probe["tcpSocket"]
        if container.port != target["port"]:
            return f"dial tcp {self.ip}:{target['port']}: connect: connection refused"
        if "httpGet" in probe and container.app:
            request = httpx.Request("GET", f"http://{self.ip}{target['path']}")
            status = (await httpx.ASGITransport(container.app).handle_async_request(request)).status_code
            if status >= 400:
                return f"HTTP probe failed with statuscode: {status}"
        return None

    def _set(self, state: Json, ready: bool = False) -> None:
        self._status |= {"state": state, "ready": ready, "started": "running" in state}
        self.body["status"]["conditions"] = [
            {"type": kind, "status": str(holds), "lastTransitionTime": self._objects.stamp()}
            for kind, holds in (("PodScheduled", True), ("ContainersReady", ready), ("Ready", ready))
        ]

    def _event(self, reason: str, message: str, kind: str = "Normal") -> None:
        self._objects.event(self.body, reason, message, kind)
