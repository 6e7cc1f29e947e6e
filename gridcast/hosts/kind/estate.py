"""The estate in the cluster: its settings, its baseline, and the way back to that."""

import secrets
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel

from gridcast.errors import InputError
from gridcast.hosts.host import SECRETS, UPDATED_AT, Setup
from gridcast.hosts.kind import images, monitoring, pacing
from gridcast.hosts.kind.cluster import Cluster, polling
from gridcast.hosts.kind.database import Database, insertion, rows_of
from gridcast.hosts.kind.pods import views
from gridcast.hosts.kind.pods.calendar import Calendar
from gridcast.hosts.repository import WORKLOADS, Repository, container_of, documents
from gridcast.hosts.retention import KUBERNETES_TIME
from gridcast.incident.records import NAMESPACE, Json
from gridcast.world.backfill import backfill

OBSERVER = ("monitoring", "observer", 4318)
PREFECT = ("prefect", "prefect", 4200)
VENDORS = ("vendors", "vendors", 8080)
REMADE = (NAMESPACE, "vendors", "monitoring")

VOLUME = "/var/lib/gridcast"
STATE_VERSION = 1


class Settings(BaseModel):
    base: str
    """The base image, by its name on the nodes."""
    pace: float
    forward_logs: str = ""
    forward_traces: str = ""


class State(BaseModel):
    """Kept in the cluster, so that it goes when the cluster does."""

    format_version: int = STATE_VERSION
    settings: Settings
    images: dict[str, str] = {}
    """The digest of the source of each image that the nodes hold."""
    waiting: str = ""
    """The digest of the baseline that stands ready, with its calendar not yet started."""
    disturbed: bool = False
    """A scenario is in progress, or its process was killed."""


class Estate:
    def __init__(self, cluster: Cluster, settings: Settings | None = None) -> None:
        self.cluster, self.database = cluster, Database(cluster)
        stored = [
            each for each in cluster.objects("ConfigMap", "default") if each["metadata"]["name"] == "gridcast"
        ]
        if stored:
            self.state = State.model_validate_json(stored[0]["data"]["state"])
        elif settings:
            self.state = State(settings=settings)
        else:
            raise InputError(f'the cluster "{cluster.name}" holds no estate; run `gridcast estate up`')
        if self.state.format_version > STATE_VERSION:
            raise InputError(
                f"the cluster's estate is in format {self.state.format_version}; upgrade GridCast"
            )
        self.state.settings = settings or self.state.settings

    def reset(self, setup: Setup, report: Callable[[str], None] = lambda _: None) -> None:
        """Make the baseline afresh, with the calendar standing at its start."""
        report("Building and loading the workloads' images")
        built = self._load_images(setup)
        wanted = images.digest(built | setup.repository.files | {"": f"{setup.start} {self.state.settings}"})
        if self.state.waiting == wanted:
            return
        self._save(waiting="", disturbed=True)
        report("Removing what was there")
        self.cluster.remove_namespaces(REMADE)
        self.cluster.on_nodes(f"rm -rf {VOLUME}; install -d -o 10001 {VOLUME}")
        self.cluster.apply(_object("Namespace", name) for name in (*REMADE, "prefect"))
        report("Starting PostgreSQL, Prometheus, Prefect and the vendors")
        passwords = self._deploy_surroundings(setup)
        self._start_database(setup.repository)
        report("Backfilling history")
        self._fill_database(setup, passwords)
        report("Starting the services")
        self.cluster.apply(_admitted(setup.repository))
        for namespace in ("prefect", *REMADE):
            self.cluster.await_ready(namespace)
        self._empty_prefect()
        self._await_scrapes()
        self._save(waiting=wanted, disturbed=False)

    def start(self, *, disturbed: bool) -> Calendar:
        self._save(waiting="", disturbed=disturbed)
        return Calendar(**self.cluster.request(OBSERVER, "PUT", "/calendar/running"))

    def sync(self, setup: Setup) -> None:
        self._load_images(setup)
        self.cluster.apply(_admitted(setup.repository))

    def set_secret(self, name: str, value: str) -> None:
        secret = _secret(name, NAMESPACE, {SECRETS[name][0]: value})
        secret["metadata"]["annotations"] = {UPDATED_AT: datetime.now(UTC).strftime(KUBERNETES_TIME)}
        self.cluster.apply([secret])

    def revive_database(self) -> None:
        """Start the database as at the baseline, with no service left to write to it."""
        self.cluster.remove_namespaces([NAMESPACE])
        self.cluster.apply([_object("Namespace", NAMESPACE)])
        self.set_secret("db-admin", secrets.token_hex(12))
        self._start_database(Repository(datetime.now(UTC)))

    def _load_images(self, setup: Setup) -> dict[str, str]:
        """Load those that the nodes lack, and return the digest of each that the estate needs."""
        base, layers = self.state.settings.base, images.layers(setup)
        digests = {tag: images.digest(files | {"": base}) for tag, files in layers.items()}
        stale = {tag: files for tag, files in layers.items() if self.state.images.get(tag) != digests[tag]}
        if stale:
            # Forgotten first, in case the load is interrupted.
            self._save(images={tag: each for tag, each in self.state.images.items() if tag not in stale})
            images.load(self.cluster, base, stale)
            self._save(images=self.state.images | digests)
        return digests

    def _start_database(self, repository: Repository) -> None:
        self.cluster.apply(each for each in _admitted(repository) if each["metadata"]["name"] == "postgres")
        self.cluster.await_ready(NAMESPACE)

    def _deploy_surroundings(self, setup: Setup) -> dict[str, str]:
        """Returns each database role's password."""
        settings, exporter = self.state.settings, secrets.token_hex(12)
        passwords = {views.EXPORTER: exporter}
        for name, (_, role) in SECRETS.items():
            self.set_secret(name, value := secrets.token_hex(12))
            passwords |= {role: value} if role else {}
        observer = {
            "START": setup.start.timestamp(),
            "PACE": settings.pace,
            "FORWARD_LOGS": settings.forward_logs,
            "FORWARD_TRACES": settings.forward_traces,
            "PGDATABASE": "gridcast",
            "PGPASSWORD": exporter,
        }
        configuration = {"prometheus.yaml": monitoring.configuration(settings.pace)}
        self.cluster.apply(
            [
                _secret("observer", "monitoring", observer),
                _secret("prometheus", "monitoring", {"LOOKBACK": pacing.duration("5m", settings.pace)}),
                _secret("vendors", "vendors", {"ADMIN_TOKEN": secrets.token_hex()}),
                _object("ConfigMap", "prometheus", "monitoring") | {"data": configuration},
                *surroundings(),
            ]
        )
        return passwords

    def _fill_database(self, setup: Setup, passwords: dict[str, str]) -> None:
        script = [
            "SET log_statement = none;",
            f"CREATE EXTENSION pg_stat_statements; CREATE ROLE {views.EXPORTER} LOGIN IN ROLE pg_monitor;",
            setup.repository.files["db/schema.sql"],
            *(f"ALTER ROLE {role} PASSWORD '{password}';" for role, password in passwords.items()),
            *(
                insertion(table, rows_of(columns))
                for table, columns in backfill(setup.nature, setup.start).items()
            ),
            "SELECT pg_stat_force_next_flush();",
            "VACUUM ANALYZE;",
        ]
        self.database.run("\n".join(script))

    def _empty_prefect(self) -> None:
        for flow in self.cluster.request(PREFECT, "POST", "/api/flows/filter", {}):
            self.cluster.request(PREFECT, "DELETE", f"/api/flows/{flow['id']}")

    def _await_scrapes(self) -> None:
        for _ in polling("Prometheus cannot scrape every workload, the kubelet and the observer"):
            found = self.cluster.request(monitoring.PROMETHEUS, "GET", "/api/v1/query?query=up%3D%3D1")
            if {each["metric"]["job"] for each in found["data"]["result"]} >= {
                *WORKLOADS,
                "kubelet",
                "kube-state-metrics",
            }:
                return

    def _save(self, **changes: object) -> None:
        self.state = self.state.model_copy(update=changes)
        data = {"state": self.state.model_dump_json()}
        self.cluster.apply([_object("ConfigMap", "gridcast", "default") | {"data": data}])


def surroundings() -> list[Json]:
    paths = sorted(Path(__file__).with_name("manifests").glob("*.yaml"))
    return [each for path in paths for each in documents(path.read_text("utf-8"))]


def _admitted(repository: Repository) -> list[Json]:
    """The repository's manifests. The database also gets a folder on the node, to outlive its pod."""
    manifests = repository.objects()
    for each in manifests:
        if (each["kind"], each["metadata"]["name"]) == ("Deployment", "postgres"):
            each["spec"]["template"]["spec"]["volumes"] = [{"name": "data", "hostPath": {"path": VOLUME}}]
            container_of(each)["volumeMounts"] = [{"name": "data", "mountPath": VOLUME}]
    return manifests


def _object(kind: str, name: str, namespace: str | None = None) -> Json:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata}


def _secret(name: str, namespace: str, values: Json) -> Json:
    data = {key: b64encode(str(value).encode()).decode() for key, value in values.items()}
    return _object("Secret", name, namespace) | {"data": data}
