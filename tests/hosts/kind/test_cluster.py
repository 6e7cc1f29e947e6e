"""Against the cluster that `gridcast estate up` made."""

import json
import os
import signal
import subprocess
import sys
import time
from base64 import b64decode

import pytest

from gridcast.errors import InputError
from gridcast.hosts.kind import lifecycle
from gridcast.hosts.kind.cluster import Cluster, polling
from gridcast.hosts.kind.estate import Estate
from gridcast.hosts.kind.monitoring import Voided
from gridcast.hosts.repository import container_of
from gridcast.report import agreement
from gridcast.scenarios import catalogue, freezing
from gridcast.scenarios.commits import Replicas
from gridcast.scenarios.variants import Variant
from gridcast.world.recording import Recording

pytestmark = pytest.mark.kind

[HEALTHY] = catalogue.select(names=["healthy"])


def on_kind(play):
    return Variant(HEALTHY).stage(lambda stage: play(stage.host), "kind")


def assert_at_baseline():
    assert lifecycle.status().problems == []
    live = {each["metadata"]["name"]: each for each in Cluster().objects("Deployment")}
    for wanted in Variant(HEALTHY).setup().repository.objects():
        if wanted["kind"] == "Deployment":
            found = live[wanted["metadata"]["name"]]
            assert found["metadata"]["generation"] == 1
            assert container_of(found)["image"] == container_of(wanted)["image"]


def test_a_real_oom_kill_gives_the_incident_that_the_embedded_host_gives(tmp_path):
    [scenario] = catalogue.select(names=["D"])
    incident = freezing.freeze(scenario, 0, tmp_path / "D", estate="kind")
    assert "OOMKilled" in json.dumps(incident.objects)
    assert any(line.restart and "loading model" in line.line for line in incident.logs)
    assert max(span.end for span in incident.spans) <= incident.ended_at.timestamp() * 1e9
    [pair] = agreement.pairs([tmp_path / "D"])
    assert pair.differences["alerts"] == pair.differences["findings"] == []
    assert_at_baseline()


def test_nothing_carries_over_and_no_secret_is_frozen():
    secrets = []

    async def disturb(stage):
        host = stage.host
        for name in ("N", "E", "G", "C"):
            [step] = catalogue.select(names=[name])[0].script(0, "").steps
            await step.change.apply(stage)
        await host.sql("LOCK TABLE planning.plans", hold=3600)
        await host.wait(120)
        for namespace in ("gridcast", "vendors"):
            held = [each["data"] for each in Cluster().objects("Secret", namespace)]
            secrets.extend(b64decode(text).decode() for data in held for text in data.values())
        return await host.freeze()

    async def look(host):
        await host.wait(120)
        return await host.freeze()

    disturbed = repr(vars(Variant(HEALTHY).stage(disturb, "kind")))
    after = repr(vars(on_kind(look)))
    for trace in (
        "feature-service:1.8.0",
        "ensemble",
        "demand_kw",
        "restartedAt",
        "LOCK TABLE",
        "ALTER ROLE",
    ):
        assert trace in disturbed and trace not in after, trace
    assert secrets and not [secret for secret in secrets if secret in disturbed]


def test_a_database_that_is_down_is_frozen_with_its_tables():
    async def play(stage):
        await Replicas(service="postgres", count=0).apply(stage)
        await stage.host.wait(120)
        return await stage.host.freeze()

    snapshot = Variant(HEALTHY).stage(play, "kind")
    pods = [each["metadata"]["name"] for each in snapshot.objects if each["kind"] == "Pod"]
    assert len(pods) == 6 and not [name for name in pods if name.startswith("postgres")]
    assert any("database_error" in line.line for line in snapshot.logs)
    assert snapshot.tables["raw.demand_readings"].rows and snapshot.tables["planning.plans"].rows
    assert_at_baseline()


def test_the_vendors_report_real_weather():
    async def play(stage):
        await stage.host.wait(120)
        return await stage.host.freeze()

    def every_hour(value):
        return ((value,) * 24 * 12,) * 4

    heat_wave = Recording(1_750_032_000, temperature=every_hour(41.0), humidity=every_hour(30.0))
    snapshot = Variant(HEALTHY, weather=heat_wave).stage(play, "kind")
    assert any('"dataset": "weather_observations"' in line.line for line in snapshot.logs)
    table = snapshot.tables["raw.weather_observations"]
    column = [each.name for each in table.columns].index("temperature_c")
    assert {round(row[column]) for row in table.rows} == {41}


def test_a_statement_that_fails_is_explained_and_leaves_the_baseline():
    async def play(host):
        await host.sql("DROP TABLE raw.nothing")

    with pytest.raises(InputError, match='table "nothing" does not exist'):
        on_kind(play)
    assert_at_baseline()


def test_a_suspended_cluster_voids_the_incident():
    cluster = Cluster()
    node = cluster.docker.containers.get(cluster.nodes()[0])

    async def play(host):
        node.pause()
        try:
            await host.wait(150)
        finally:
            node.unpause()
        await host.alerts()

    with pytest.raises(Voided, match="suspended"):
        on_kind(play)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_baseline_returns_after_an_interruption(ending, tmp_path):
    main = (
        "import signal; signal.signal(2, signal.default_int_handler); from gridcast.cli import main; main()"
    )
    arguments = ["freeze", "J", "--estate", "kind", "--out", tmp_path / "J"]
    with subprocess.Popen([sys.executable, "-c", main, *arguments]) as process:
        for _ in polling("the scenario has not started"):
            if Estate(Cluster()).state.disturbed:
                break
        time.sleep(2)
        with pytest.raises(InputError, match="another gridcast command"):
            on_kind(lambda host: host.alerts())
        os.kill(process.pid, ending)
    assert not (tmp_path / "J").exists()
    if ending == signal.SIGKILL:
        assert lifecycle.status().problems[0] == "a scenario is in progress, or was killed"
        on_kind(lambda host: host.alerts())
    assert_at_baseline()
