import json
import re
from base64 import b64decode

import pytest

from gridcast.tools.toolbox import Toolbox


def words(text):
    return [line.split() for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    "command",
    [
        "get pods",
        "get deploy ingestion -o wide",
        "top pods",
        "logs deploy/feature-service --since=4m --tail=5",
    ],
)
def test_kubectl_prints_what_our_own_tool_does(program, served, stores, command):
    result = program("kubectl", *command.split())
    ours = Toolbox(stores).call("kubectl", {"command": command})
    assert words(result.stdout) == words(ours.output)
    assert set(ours.origins) <= {origin for receipt in served.requests for origin in receipt.origins}
    assert not served.unserved


def test_kubectl_shows_a_receipts_id_beside_a_table_and_keeps_json_clean(program, served):
    assert program("kubectl", "get", "svc").stderr == f"Warning: receipt {served.requests[-1].id}\n"
    result = program(
        "kubectl",
        "--context",
        "gridcast",
        "get",
        "events",
        "--field-selector",
        "reason=ScalingReplicaSet",
        "-o",
        "json",
    )
    assert {each["reason"] for each in json.loads(result.stdout)["items"]} == {"ScalingReplicaSet"}
    assert not result.stderr


def test_kubectl_describes_a_service_with_its_endpoints(program, stores):
    address = stores.kubernetes.get("endpoints", "planning-api")["subsets"][0]["addresses"][0]["ip"]
    assert address in program("kubectl", "describe", "service", "planning-api").stdout


@pytest.mark.parametrize("command", ["events", "describe deploy feature-service"])
def test_kubectl_counts_the_ages_of_events_from_the_freeze(program, stores, command):
    def minutes(text):
        line = next(line for line in text.splitlines() if "Scaled up" in line)
        return int(re.search(r"\b(\d+)m(\d+s)?\b", line)[1])

    ours = Toolbox(stores).call("kubectl", {"command": command}).output
    assert minutes(program("kubectl", *command.split()).stdout) == pytest.approx(minutes(ours), abs=1)


def test_kubectl_cannot_change_anything(program):
    result = program("kubectl", "scale", "deploy/ingestion", "--replicas=0")
    assert result.returncode and "read-only" in result.stderr


def test_the_kubernetes_client_reads_objects_and_logs(served, stores):
    kubernetes = pytest.importorskip("kubernetes")
    with kubernetes.config.new_client_from_config(str(served.kubeconfig)) as api:
        core, apps = kubernetes.client.CoreV1Api(api), kubernetes.client.AppsV1Api(api)
        [pod] = core.list_namespaced_pod("gridcast", label_selector="app.kubernetes.io/name=ingestion").items
        assert (
            len(
                core.read_namespaced_pod_log(
                    pod.metadata.name, "gridcast", tail_lines=3, timestamps=True
                ).splitlines()
            )
            == 3
        )
        assert apps.read_namespaced_deployment("ingestion", "gridcast").status.ready_replicas == 1
        for kind, listing in {
            "replicasets": apps.list_replica_set_for_all_namespaces,
            "events": core.list_event_for_all_namespaces,
            "services": core.list_service_for_all_namespaces,
            "nodes": core.list_node,
            "namespaces": core.list_namespace,
        }.items():
            assert len(listing().items) == len(stores.kubernetes.select(kind))
        assert {
            b64decode(value)
            for each in core.list_namespaced_secret("gridcast").items
            for value in each.data.values()
        } == {b"<not recorded>"}
        with pytest.raises(kubernetes.client.ApiException) as missing:
            core.read_namespaced_pod("absent", "gridcast")
    assert missing.value.status == 404
