"""What can be checked without a cluster: manifests, images and Prometheus's files."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from datetime import UTC, datetime
from hashlib import sha256

import pytest
import yaml

from gridcast.hosts.host import Setup
from gridcast.hosts.kind import images, monitoring
from gridcast.hosts.kind.estate import REMADE, surroundings
from gridcast.hosts.kind.lifecycle import KIND_CONFIG
from gridcast.hosts.repository import Repository, container_of
from gridcast.world.feeds import VENDORS
from gridcast.world.nature import Nature

START = datetime(2026, 10, 6, 13, 40, tzinfo=UTC)
REPOSITORY = Repository(START)
MANIFESTS = [*REPOSITORY.objects(), *surroundings()]
DEPLOYMENTS = [each for each in MANIFESTS if each["kind"] == "Deployment"]
LAYERS = images.layers(Setup(Nature(0), START, REPOSITORY))

needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")


def name_of(manifest):
    return manifest["metadata"]["name"]


def unknown_fields(given, parsed):
    if isinstance(given, dict):
        return [
            field
            for key, value in given.items()
            for field in (unknown_fields(value, parsed[key]) if key in parsed else [key])
        ]
    if isinstance(given, list):
        return [field for pair in zip(given, parsed, strict=True) for field in unknown_fields(*pair)]
    return []


def test_manifests_fit_the_schema_of_the_kubernetes_api():
    from kubernetes import client

    def problems(manifest):
        parsed = getattr(client, f"V1{manifest['kind']}").from_dict(manifest)
        return unknown_fields(manifest, client.ApiClient().sanitize_for_serialization(parsed))

    assert [problems(each) for each in MANIFESTS] == [[]] * len(MANIFESTS)
    assert problems(DEPLOYMENTS[0] | {"spec": DEPLOYMENTS[0]["spec"] | {"replica": 2}}) == ["replica"]


@pytest.mark.parametrize("deployment", DEPLOYMENTS, ids=name_of)
def test_pods_are_unprivileged_and_run_an_image_that_we_build(deployment):
    container = container_of(deployment)
    context = container["securityContext"]
    assert context["runAsNonRoot"] and not context["allowPrivilegeEscalation"]
    assert context["capabilities"] == {"drop": ["ALL"]}
    assert container["image"] in LAYERS
    assert deployment["metadata"]["namespace"] in (*REMADE, "prefect")


def test_each_service_selects_one_deployment_and_opens_no_port_on_the_node():
    services = [each for each in MANIFESTS if each["kind"] == "Service"]
    assert {name_of(each) for each in services if each["metadata"]["namespace"] == "vendors"} == set(VENDORS)
    for service in services:
        selected = [
            each
            for each in DEPLOYMENTS
            if each["metadata"]["namespace"] == service["metadata"]["namespace"]
            and service["spec"]["selector"].items() <= each["spec"]["template"]["metadata"]["labels"].items()
        ]
        assert len(selected) == 1, name_of(service)
        assert "type" not in service["spec"]


def test_the_cluster_publishes_only_its_api_and_only_on_loopback():
    config = yaml.safe_load(KIND_CONFIG.read_text())
    assert config["networking"] == {"apiServerAddress": "127.0.0.1"}
    assert config["nodes"] == [{"role": "control-plane"}]


def test_a_workload_holds_its_own_source_and_nothing_of_the_answer():
    for tag in REPOSITORY.images:
        packages = {path.split("/")[2] for path in LAYERS[tag] if path.startswith("app/gridcast/")}
        assert packages == {"__init__.py", "estate", "hosts", "incident"}
        [source] = [text for path, text in LAYERS[tag].items() if path.startswith("app/services/")]
        assert source == REPOSITORY.images[tag]


@pytest.mark.parametrize(
    ("tag", "programs"),
    [
        (next(iter(REPOSITORY.images)), "service, postgres"),
        (images.SURROUNDINGS, "observer"),
        (images.VENDORS, "vendors"),
    ],
)
def test_an_image_holds_every_module_that_its_programs_import(tag, programs, tmp_path):
    for path, text in LAYERS[tag].items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    script = f"from gridcast.hosts.kind.pods import {programs}; import gridcast; print(gridcast.__file__)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "app", capture_output=True, text=True
    )
    assert done.stdout.startswith(str(tmp_path)), done.stderr


def test_a_release_is_one_layer_on_the_base():
    base, config = (
        {"layers": [{"digest": "sha256:base"}]},
        {"config": {"Env": []}, "rootfs": {"diff_ids": ["b"]}},
    )
    built = images.archive(base, config, {"gridcast/ingestion:9.1": {"app/x.py": "patched"}})
    with tarfile.open(fileobj=io.BytesIO(built)) as tar:
        files = {each.name: tar.extractfile(each).read() for each in tar}

    def blob(descriptor):
        data = files["blobs/" + descriptor["digest"].replace(":", "/")]
        assert (f"sha256:{sha256(data).hexdigest()}", len(data)) == (descriptor["digest"], descriptor["size"])
        return data

    [entry] = json.loads(files["index.json"])["manifests"]
    manifest = json.loads(blob(entry))
    assert entry["annotations"] == {"io.containerd.image.name": "docker.io/gridcast/ingestion:9.1"}
    assert manifest["layers"][0] == base["layers"][0] and b"patched" in blob(manifest["layers"][1])
    assert json.loads(blob(manifest["config"]))["config"]["Env"] == [
        "SERVICE_NAME=ingestion",
        "SERVICE_VERSION=9.1",
    ]


@needs_promtool
@pytest.mark.parametrize("pace", [1, 6, 7.5])
def test_prometheus_accepts_the_rules_and_its_configuration(pace, tmp_path):
    (tmp_path / "rules.yaml").write_text(REPOSITORY.files["monitoring/rules.yaml"])
    (tmp_path / "paced.yaml").write_text(monitoring.rules_file(REPOSITORY, pace))
    (tmp_path / "config.yaml").write_text(monitoring.configuration(pace))
    for check in (["rules", "rules.yaml", "paced.yaml"], ["config", "--syntax-only", "config.yaml"]):
        done = subprocess.run(["promtool", "check", *check], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
