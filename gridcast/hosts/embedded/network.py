"""Finds the container behind a Service, and carries HTTP requests to it or to a vendor."""

import asyncio

import httpx
from starlette.types import ASGIApp

from gridcast.estate.platform.service import PORT
from gridcast.hosts.embedded import costs
from gridcast.hosts.embedded.cluster import Cluster
from gridcast.hosts.embedded.container import Container
from gridcast.hosts.embedded.objects import Objects
from gridcast.incident.records import NAMESPACE


class Network:
    def __init__(self, cluster: Cluster, objects: Objects, vendors: dict[str, ASGIApp]) -> None:
        self._cluster, self._objects, self.vendors = cluster, objects, vendors

    def reach(self, host: str, port: int) -> Container:
        name, namespace = _split(host)
        service = self._objects.get("Service", name) if namespace == NAMESPACE else None
        if not service:
            raise OSError(-2, "Name or service not known")
        targets = [each["targetPort"] for each in service["spec"]["ports"] if each["port"] == port]
        containers = [pod.container for pod in self._cluster.selected_by(service) if pod.ready]
        listening = [each for each in containers if each and each.port in targets]
        if not listening:
            raise OSError(111, "Connection refused")
        return self._objects.random.choice(listening)


class Transport(httpx.AsyncBaseTransport):
    """httpx's own ASGI transport has no timeouts, and would run the handler in the caller's task."""

    def __init__(self, network: Network, caller: Container) -> None:
        self._network, self._caller = network, caller

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await self._caller.cpu.spend(costs.REQUEST_SENT, then_wait=costs.ROUND_TRIP)
        try:
            served = self._deliver(request)
        except OSError as error:
            raise httpx.ConnectError(str(error)) from None
        # The server works on after a client gives up, as a real one does.
        await asyncio.wait([served], timeout=request.extensions["timeout"]["read"])
        if not served.done():
            raise httpx.ReadTimeout("")
        if served.cancelled():
            raise httpx.RemoteProtocolError("Server disconnected without sending a response.")
        return served.result()

    def _deliver(self, request: httpx.Request) -> asyncio.Task[httpx.Response]:
        (name, namespace), port = _split(request.url.host), request.url.port or 80
        if namespace == "vendors" and port == PORT and (vendor := self._network.vendors.get(name)):
            return asyncio.create_task(_serve(vendor, request, costs.VENDOR_ROUND_TRIP))
        server = self._network.reach(request.url.host, port)
        if not server.app:
            raise OSError(104, "Connection reset by peer")
        return server.spawn(_serve(server.app, request, server.cpu.book(costs.REQUEST_SERVED)))


async def _serve(app: ASGIApp, request: httpx.Request, after: float) -> httpx.Response:
    await asyncio.sleep(after)
    return await httpx.ASGITransport(app, raise_app_exceptions=False).handle_async_request(request)


def _split(host: str) -> tuple[str, str]:
    name, _, rest = host.removesuffix(".cluster.local").removesuffix(".svc").partition(".")
    return name, rest or NAMESPACE
