"""Faults that no scenario file describes give sensible symptoms, with no code of their own."""

import asyncio
from random import Random

import pytest
import yaml

from gridcast.hosts.embedded.clock import VirtualLoop
from gridcast.hosts.embedded.container import Cpu
from gridcast.hosts.repository import container_of
from gridcast.incident.reader import Incident
from gridcast.scenarios import catalogue, freezing
from gridcast.scenarios.protocol import NoAlert, StrayAlert
from gridcast.scenarios.variants import Variant


def freeze(tmp_path, step):
    truth = {"component": "ingestion", "mechanism": "outage"}
    path = tmp_path / "my.yaml"
    path.write_text(
        yaml.dump({"id": "mine", "title": "Mine", "steps": [yaml.safe_load(step)], "truth": truth})
    )
    return freezing.freeze(catalogue.select(names=[str(path)])[0], 0, tmp_path / "incident")


def release(find, replace):
    edit = {"file": "services/planning_api.py", "find": find, "replace": replace}
    return yaml.dump({"release": {"service": "planning-api", "edits": [edit]}})


@pytest.mark.parametrize(
    ("step", "alert", "component", "logged"),
    [
        ("resources: {service: ingestion, memory: 32Mi}", "PodCrashLooping", "ingestion", ""),
        ("resources: {service: postgres, memory: 16Mi}", "PodCrashLooping", "postgres", "Connection refused"),
        (
            "replicas: {service: feature-service, count: 0}",
            "ForecastPipelineNotPublishing",
            "forecast-pipeline",
            "refused",
        ),
        ("replicas: {service: forecast-pipeline, count: 0}", "DispatchPlanStale", "grid-operator", ""),
        ("replicas: {service: grid-operator, count: 0}", "DispatchPlanUnwatched", "grid-operator", ""),
        ("vendor: {name: grid-telemetry, status: 503}", "IngestionErrors", "ingestion", "HTTP 503"),
        ("vendor: {name: wx-primary, delay_seconds: 20}", "IngestionErrors", "ingestion", "ReadTimeout"),
        (
            "rotate_secret: {secret: db-planning}",
            "HighErrorRate",
            "planning-api",
            "password authentication failed",
        ),
        (release("plans[0] |", "plans[1] |"), "HighErrorRate", "planning-api", "IndexError"),
        (release("async def current", "def current"), "PodCrashLooping", "planning-api", "SyntaxError"),
    ],
)
def test_an_unplanned_fault_raises_a_fitting_alert(tmp_path, step, alert, component, logged):
    incident = freeze(tmp_path, step)
    assert (alert, component) in [(each.name, each.component) for each in incident.alerts]
    assert any(logged in line.line for line in incident.logs)


def test_objects_have_the_defaults_and_unready_addresses_that_the_api_server_gives(frozen):
    objects = {(each["kind"], each["metadata"]["name"]): each for each in Incident(frozen("D")).objects}
    container = container_of(objects["Deployment", "forecast-service"])
    assert container["ports"] == [{"containerPort": 8080, "protocol": "TCP"}]
    assert container["readinessProbe"] == {
        "httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"},
        **{"periodSeconds": 5, "timeoutSeconds": 3, "successThreshold": 1, "failureThreshold": 3},
    }
    [subset] = objects["Endpoints", "forecast-service"]["subsets"]
    assert len(subset["addresses"]) == len(subset["notReadyAddresses"]) == 1


def test_a_harmless_change_gives_no_incident(tmp_path):
    with pytest.raises(NoAlert, match="no alert fired"):
        freeze(tmp_path, "resources: {service: ingestion, memory: 200Mi, cpu: 250m}")
    assert [path.name for path in tmp_path.iterdir()] == ["my.yaml"]


def test_a_well_estate_stays_silent_across_midnight():
    async def watch(stage):
        await stage.host.wait(2 * 3600)
        return await stage.host.alerts()

    [scenario] = catalogue.select(names=["healthy"])
    late = next(each for seed in range(200) if (each := Variant(scenario, seed)).setup().start.hour == 23)
    assert late.stage(watch) == []


def on_the_virtual_clock(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work())


@pytest.mark.parametrize(("limit", "seconds"), [(2, 0.3), (0.5, 0.55), (0.05, 6)])
def test_work_is_throttled_to_the_cpu_limit(limit, seconds):
    async def work():
        cpu = Cpu(limit, Random(0))
        for _ in range(100):
            await cpu.spend(0.003)
        return asyncio.get_running_loop().time(), cpu.throttled_periods

    elapsed, throttled = on_the_virtual_clock(work)
    assert elapsed == pytest.approx(seconds, rel=0.12)
    assert bool(throttled) == (limit < 1)


def test_a_thread_is_refused_because_it_would_break_the_clock():
    with pytest.raises(RuntimeError, match="no threads"):
        on_the_virtual_clock(lambda: asyncio.to_thread(print))


def test_an_alert_that_was_pending_before_the_steps_voids_the_incident(tmp_path, monkeypatch):
    rule = {"alert": "Creeping", "expr": "max(up) > 0", "for": "22m", "labels": {"component": "ingestion"}}
    (tmp_path / "monitoring").mkdir()
    (tmp_path / "monitoring" / "mine.yaml").write_text(
        yaml.dump({"groups": [{"name": "mine", "rules": [rule]}]})
    )
    monkeypatch.setenv("GRIDCAST_CONTENT", str(tmp_path))
    with pytest.raises(StrayAlert, match="Creeping was already pending"):
        freeze(tmp_path, "config: {service: ingestion, set: {LOG_LEVEL: debug}}")
