"""Starts and stops all the servers for one toolbox."""

import json
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from gridcast.incident.records import NAMESPACE, Json
from gridcast.serve.desk import Desk
from gridcast.serve.front import Front
from gridcast.serve.listening import HOST, listen_http
from gridcast.serve.offer import Offer
from gridcast.serve.postgres.listener import listen_postgres
from gridcast.tools.receipt import Receipt
from gridcast.tools.toolbox import Budget, Toolbox

CONTEXT = "gridcast"
BUDGET = Budget(calls=2_000, total_characters=64_000_000)
"""Programs ask more often than models do, and a store's reply is never cut."""


@dataclass(frozen=True)
class Served:
    url: str
    """Of Prometheus, Loki, Tempo and the Kubernetes API."""
    dsn: str
    kubeconfig: Path
    desk: Desk

    @property
    def prefect_url(self) -> str:
        return f"{self.url}/api"

    @property
    def mcp_url(self) -> str:
        return f"{self.url}/mcp"

    @property
    def environment(self) -> dict[str, str]:
        """Under the names that each store's clients usually read."""
        return {
            "MCP_URL": self.mcp_url,
            "MCP_CONFIG": json.dumps({"mcpServers": {CONTEXT: {"type": "http", "url": self.mcp_url}}}),
            "PROMETHEUS_URL": self.url,
            "LOKI_URL": self.url,
            "LOKI_ADDR": self.url,
            "TEMPO_URL": self.url,
            "PREFECT_API_URL": self.prefect_url,
            "DATABASE_URL": self.dsn,
            "KUBECONFIG": str(self.kubeconfig),
        }

    @property
    def requests(self) -> list[Receipt]:
        return self.desk.receipts

    @property
    def unserved(self) -> list[Receipt]:
        """The requests that got an error: malformed, unsupported, denied, or made of a store that is down."""
        return [receipt for receipt in self.requests if receipt.status != "ok"]


def serving(
    toolbox: Toolbox, offer: Offer | None = None, *, budget: Budget = BUDGET
) -> AbstractAsyncContextManager[Served]:
    """Serve on the running event loop, so a client that blocks must be in another thread or process.

    The toolbox takes `budget`.
    """
    toolbox.budget = budget
    return open_ports(Desk(toolbox), offer or Offer())


@asynccontextmanager
async def open_ports(
    desk: Desk, offer: Offer, port: int = 0, postgres_port: int = 0
) -> AsyncIterator[Served]:
    async with (
        listen_http(Front(desk, offer), port) as url,
        listen_postgres(desk, postgres_port) as bound,
    ):
        with TemporaryDirectory(prefix="kube-") as folder:
            kubeconfig = Path(folder, "config")
            kubeconfig.write_text(json.dumps(_kubeconfig(url), indent=2))
            dsn = f"postgresql://readonly@{HOST}:{bound}/gridcast?sslmode=disable"
            yield Served(url, dsn, kubeconfig, desk)


def _kubeconfig(url: str) -> Json:
    context = {"cluster": CONTEXT, "user": CONTEXT, "namespace": NAMESPACE}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": CONTEXT, "cluster": {"server": url}}],
        "users": [{"name": CONTEXT, "user": {}}],
        "contexts": [{"name": CONTEXT, "context": context}],
        "current-context": CONTEXT,
    }
