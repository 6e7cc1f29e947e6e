"""The estate in the cluster, offered through the Host protocol."""

import asyncio
import signal
import sys
import threading
import time
from base64 import b64decode
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC, datetime

from gridcast.errors import InputError
from gridcast.estate.platform.runtime import Row
from gridcast.hosts.host import RESTARTED_AT, WARM_UP, Host, Result, Setup
from gridcast.hosts.kind.capture import capture
from gridcast.hosts.kind.cluster import Cluster
from gridcast.hosts.kind.estate import VENDORS, Estate
from gridcast.hosts.kind.monitoring import LONGEST_GAP, Prometheus, Voided
from gridcast.hosts.retention import KUBERNETES_TIME, without_start
from gridcast.incident.records import Alert, Json, Snapshot

LARGEST_SKEW_SECONDS = 3


def run(setup: Setup, play: Callable[[Host], Awaitable[Result]]) -> Result:
    async def start_and_play() -> Result:
        host = KindHost(estate, setup, disturbed=True)
        await host.warm_up()
        return await play(host)

    cluster, baseline = Cluster(), deepcopy(setup)
    with cluster.exclusive(), _terminable():
        estate = Estate(cluster)
        estate.reset(setup)
        try:
            return asyncio.run(start_and_play())
        except KeyboardInterrupt:
            print("Restoring the baseline. Ctrl-C again leaves that to the next command", file=sys.stderr)
            raise
        finally:
            estate.database.release_all()
            try:
                estate.reset(baseline)
            except InputError as error:  # It must not cost the incident, or hide why there is none.
                print(f"The baseline is not restored; the next command tries again: {error}", file=sys.stderr)


@contextmanager
def _terminable() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, so that it too leaves the estate at its baseline."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


class KindHost:
    """Its calls block. Nothing else runs on its loop, and the estate goes on meanwhile."""

    def __init__(self, estate: Estate, setup: Setup, *, disturbed: bool) -> None:
        self._estate, self._cluster, self._setup = estate, estate.cluster, setup
        self._calendar = estate.start(disturbed=disturbed)
        self._prometheus = Prometheus(self._cluster, self._calendar)
        self._frozen: float | None = None
        if abs(skew := (self._calendar.epoch or 0) - 1 - time.time()) > LARGEST_SKEW_SECONDS:
            raise Voided(f"the cluster's clock is {skew:+.0f} s from this machine's; restart Docker")

    async def warm_up(self) -> None:
        await self.wait(WARM_UP.total_seconds())
        self._prometheus.load_rules(self._setup.repository)

    def now(self) -> datetime:
        return datetime.fromtimestamp(self._calendar.at(self._frozen or time.time()), UTC)

    async def wait(self, seconds: float) -> None:
        began = self.now()
        await self._calendar.sleep(seconds)
        if (late := (self.now() - began).total_seconds() - seconds) > LONGEST_GAP:
            raise Voided(
                f"the incident is void: this process was suspended, and woke {late:.0f} s late by the "
                "estate's calendar. Keep the machine awake"
            )

    async def sync(self) -> None:
        self._estate.sync(self._setup)
        self._prometheus.load_rules(self._setup.repository)

    async def restart(self, service: str) -> None:
        annotations = {RESTARTED_AT: datetime.now(UTC).strftime(KUBERNETES_TIME)}
        self._cluster.patch(
            "Deployment", service, {"spec": {"template": {"metadata": {"annotations": annotations}}}}
        )

    async def set_secret(self, name: str, value: str) -> None:
        self._estate.set_secret(name, value)

    async def sql(self, script: str, hold: float = 0) -> None:
        database = self._estate.database
        if hold:
            asyncio.get_running_loop().call_later(
                hold / self._calendar.pace, database.release, database.hold(script)
            )
        else:
            database.run(script)

    async def insert(self, table: str, rows: Sequence[Row]) -> None:
        self._estate.database.insert(table, rows)

    async def tell_vendor(self, name: str, behaviour: Json) -> None:
        [secret] = self._cluster.objects("Secret", "vendors")
        headers = {
            "host": f"{name}.vendors",
            "authorization": f"Bearer {b64decode(secret['data']['ADMIN_TOKEN']).decode()}",
        }
        self._cluster.request(VENDORS, "PATCH", "/admin/behaviour", behaviour, **headers)

    async def alerts(self) -> list[Alert]:
        return self._prometheus.alerts()

    async def freeze(self) -> Snapshot:
        snapshot, self._frozen = capture(self._estate, self._prometheus, self._calendar)
        snapshot.commits = list(self._setup.repository.commits)
        return without_start(snapshot, self._setup)
