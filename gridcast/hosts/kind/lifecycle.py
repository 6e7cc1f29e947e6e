"""`gridcast estate up`, `status` and `down`."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from gridcast import content
from gridcast.errors import InputError
from gridcast.hosts.host import Setup
from gridcast.hosts.kind import images
from gridcast.hosts.kind.cluster import Cluster, rolled_out
from gridcast.hosts.kind.estate import OBSERVER, REMADE, Estate, Settings
from gridcast.hosts.kind.host import KindHost
from gridcast.hosts.kind.monitoring import PROMETHEUS
from gridcast.hosts.kind.pods.calendar import Calendar
from gridcast.hosts.repository import Repository
from gridcast.incident.records import NAMESPACE
from gridcast.world.nature import Nature

KIND_CONFIG = content.BUNDLED / "kind-config.yaml"
DOCKERFILE_FOLDER = Path(__file__).with_name("image")


class Status(NamedTuple):
    lines: list[str]
    problems: list[str]


def up(
    kind_config: Path | None, image: str | None, report: Callable[[str], None], **settings: float | str
) -> None:
    """Builds the base image unless one is given."""
    cluster = Cluster()
    with cluster.exclusive():
        if image:
            cluster.image(image)
        else:
            report("Building the base image, which takes a few minutes the first time")
            cluster.build(images.BASE, DOCKERFILE_FOLDER)
        if cluster.exists():
            report(f'Reusing the cluster "{cluster.name}"')
        else:
            report(f'Creating the cluster "{cluster.name}"')
            cluster.create(kind_config or KIND_CONFIG)
        report("Loading the base image")
        chosen = Settings.model_validate(settings | {"base": images.load_base(cluster, image or images.BASE)})
        start = datetime.fromtimestamp(datetime.now(UTC).timestamp() // 300 * 300, UTC)
        estate, setup = Estate(cluster, chosen), Setup(Nature(0), start, Repository(start))
        estate.reset(setup, report)
        report("Waiting for the first plan")
        asyncio.run(KindHost(estate, setup, disturbed=False).warm_up())
        if estate.database.run("SELECT count(*) FROM planning.plans").strip() == "0":
            logs = f"{' '.join(cluster.kubectl(NAMESPACE))} logs deployment/forecast-pipeline"
            raise InputError(f"the pipeline has published no plan; try a lower --pace, or see `{logs}`")


def status() -> Status:
    cluster = Cluster()
    estate = Estate(cluster)
    lines = [f'Cluster "{cluster.name}", at pace {estate.state.settings.pace:g}']
    problems = ["a scenario is in progress, or was killed"] * estate.state.disturbed
    for namespace in (*REMADE, "prefect"):
        for each in cluster.objects("Deployment", namespace):
            name = f"{namespace}/{each['metadata']['name']}"
            ready = each.get("status", {}).get("readyReplicas", 0)
            lines.append(f"  {name:28} {ready}/{each['spec']['replicas']} ready")
            problems += [] if ready and rolled_out(each) else [f"{name} is not ready"]
    if not problems:
        calendar = Calendar(**cluster.request(OBSERVER, "GET", "/calendar"))
        state = "running" if calendar.epoch else "stopped until the next scenario"
        lines.append(f"Calendar: {calendar.now():%Y-%m-%d %H:%M} UTC, {state}")
        alerts = cluster.request(PROMETHEUS, "GET", "/api/v1/alerts")["data"]["alerts"]
        problems += [
            f"{each['labels']['alertname']} is firing" for each in alerts if each["state"] == "firing"
        ]
    return Status([*lines, f"To look around: {' '.join(cluster.kubectl(NAMESPACE))} get pods"], problems)


def down() -> str:
    cluster = Cluster()
    with cluster.exclusive():
        if not cluster.exists():
            return f'There is no cluster "{cluster.name}"'
        cluster.delete()
        return f'Deleted the cluster "{cluster.name}"'
