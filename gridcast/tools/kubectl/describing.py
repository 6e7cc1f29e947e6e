"""`kubectl describe`: its usual headings, without the fields that are not set."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gridcast.incident.records import Json
from gridcast.sources.kubernetes import tables
from gridcast.sources.kubernetes.cluster import Cluster, name_of, selector_of
from gridcast.sources.kubernetes.selectors import at, pairs
from gridcast.sources.stores import Stores
from gridcast.tools.kubectl.listing import NOTHING, aligned, as_list
from gridcast.tools.kubectl.request import Request, origins
from gridcast.tools.redaction import redact_json
from gridcast.tools.result import Result, Row


def describe(stores: Stores, request: Request) -> Result:
    cluster, rows = stores.kubernetes, list[Row]()
    items = redact_json(request.objects(cluster, by_prefix=True))
    for item in items:
        rows += [Row(line, origins(item)) for line in outline(_metadata(item) | _body(item, cluster))]
        rows += [*_events(item, cluster), Row("")]
    return Result(rows[:-1], "" if rows else NOTHING, advice="Name one object.", reply=lambda: as_list(items))


def outline(fields: Json, indent: str = "") -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict) and value:
            yield f"{indent}{name}:  {value.get('', '')}".rstrip()
            yield from outline({key: each for key, each in value.items() if key}, f"{indent}  ")
        elif isinstance(value, list) and value:
            yield f"{indent}{name}:"
            yield from (f"{indent}  {each if isinstance(each, str) else json.dumps(each)}" for each in value)
        elif value not in (None, "", [], {}):
            yield f"{indent}{name}:  {value}"


def pod_template(item: Json) -> Json:
    template = at(item, "spec.template", {})
    return {
        "Labels": pairs(at(template, "metadata.labels")),
        "Annotations": at(template, "metadata.annotations"),
        "Containers": {each["name"]: _container(each, {}) for each in at(template, "spec.containers", [])},
        "Volumes": at(template, "spec.volumes"),
    }


def _metadata(item: Json) -> Json:
    return {
        "Name": name_of(item),
        "Namespace": at(item, "metadata.namespace"),
        "CreationTimestamp": at(item, "metadata.creationTimestamp"),
        "Labels": pairs(at(item, "metadata.labels")),
        "Annotations": {
            key: value
            for key, value in at(item, "metadata.annotations", {}).items()
            if "last-applied" not in key
        },
        "Controlled By": ", ".join(
            f"{each['kind']}/{each['name']}" for each in at(item, "metadata.ownerReferences", [])
        ),
    }


def _body(item: Json, cluster: Cluster) -> Json:
    match item["kind"]:
        case "Pod":
            return _pod(item)
        case "Deployment" | "ReplicaSet":
            return _workload(item, cluster)
        case "Service":
            endpoints = cluster.select("endpoints", fields=f"metadata.name={name_of(item)}")
            return {
                "Selector": selector_of(item),
                "Type": at(item, "spec.type"),
                "IP": at(item, "spec.clusterIP"),
                "Ports": [
                    f"{port['port']} -> {port.get('targetPort', port['port'])}"
                    for port in at(item, "spec.ports", [])
                ],
                "Endpoints": ",".join(map(tables.addresses, endpoints)) or tables.NONE,
            }
        case "Secret":
            return {"Type": item.get("type"), "Data": item["data"]}
    return _titled(
        {key: value for key, value in item.items() if key not in ("apiVersion", "kind", "metadata")}
    )


def _pod(pod: Json) -> Json:
    statuses = {each["name"]: each for each in at(pod, "status.containerStatuses", [])}
    return {
        "Node": at(pod, "spec.nodeName"),
        "Start Time": at(pod, "status.startTime"),
        "Status": "Terminating" if at(pod, "metadata.deletionTimestamp") else at(pod, "status.phase"),
        "Reason": at(pod, "status.reason"),
        "Message": at(pod, "status.message"),
        "IP": at(pod, "status.podIP"),
        "Containers": {
            each["name"]: _container(each, statuses.get(each["name"], {}))
            for each in at(pod, "spec.containers", [])
        },
        "Conditions": _conditions(pod),
        "Volumes": at(pod, "spec.volumes"),
        "QoS Class": at(pod, "status.qosClass"),
    }


def _workload(item: Json, cluster: Cluster) -> Json:
    counts = {"replicas": "total", "availableReplicas": "available"}
    sets = []
    if item["kind"] == "Deployment":
        counts = {"updatedReplicas": "updated", **counts, "unavailableReplicas": "unavailable"}
        sets = [
            f"{name_of(each)} ({at(each, 'status.replicas', 0)}/{at(each, 'spec.replicas', 0)} replicas)"
            for each in cluster.revisions(item).values()
        ]
    replicas = (f"{at(item, f'status.{key}', 0)} {word}" for key, word in counts.items())
    return {
        "Selector": selector_of(item),
        "Replicas": " | ".join([f"{at(item, 'spec.replicas', 1)} desired", *replicas]),
        "StrategyType": at(item, "spec.strategy.type"),
        "Pod Template": pod_template(item),
        "Conditions": _conditions(item),
        "OldReplicaSets": ", ".join(sets[:-1]),
        "NewReplicaSet": ", ".join(sets[-1:]),
    }


def _container(spec: Json, status: Json) -> Json:
    return {
        "Image": spec.get("image"),
        "Port": ", ".join(
            f"{port['containerPort']}/{port.get('protocol', 'TCP')}" for port in spec.get("ports", [])
        ),
        "Command": " ".join([*spec.get("command", []), *spec.get("args", [])]),
        "State": _state(at(status, "state", {})),
        "Last State": _state(at(status, "lastState", {})),
        "Ready": status.get("ready"),
        "Restart Count": status.get("restartCount"),
        "Limits": at(spec, "resources.limits"),
        "Requests": at(spec, "resources.requests"),
        **{name.title(): _probe(spec.get(f"{name}Probe")) for name in ("liveness", "readiness", "startup")},
        "Environment Variables from": spec.get("envFrom"),
        "Environment": {each["name"]: _variable(each) for each in spec.get("env", [])},
        "Mounts": [f"{each['mountPath']} from {each['name']}" for each in spec.get("volumeMounts", [])],
    }


def _state(state: Json) -> Json:
    return next(({"": name.title(), **_titled(details)} for name, details in state.items()), {})


def _probe(probe: Json | None) -> str:
    if not probe:
        return ""
    action = (
        f"exec {at(probe, 'exec.command')}"
        if "exec" in probe
        else f"tcp-socket :{at(probe, 'tcpSocket.port')}"
    )
    if "httpGet" in probe:
        action = f"http-get http://:{at(probe, 'httpGet.port')}{at(probe, 'httpGet.path', '')}"
    return (
        f"{action} delay={probe.get('initialDelaySeconds', 0)}s timeout={probe.get('timeoutSeconds', 1)}s "
        f"period={probe.get('periodSeconds', 10)}s #failure={probe.get('failureThreshold', 3)}"
    )


def _variable(variable: Json) -> Any:
    for source, words in (("secretKeyRef", "in secret"), ("configMapKeyRef", "of config map")):
        if reference := at(variable, f"valueFrom.{source}"):
            return f"<set to the key '{reference['key']}' {words} '{reference['name']}'>"
    return variable.get("value") or at(variable, "valueFrom.fieldRef.fieldPath", '""')


def _conditions(item: Json) -> Json:
    return {
        each["type"]: " ".join(filter(None, map(each.get, ("status", "reason", "message"))))
        for each in at(item, "status.conditions", [])
    }


def _titled(fields: Json) -> Json:
    return {re.sub("(?=[A-Z])", " ", key.removesuffix("At")).title(): value for key, value in fields.items()}


def _events(item: Json, cluster: Cluster) -> list[Row]:
    lines = [
        (
            [
                each.get("type"),
                each.get("reason"),
                tables.event_age(each, cluster.now),
                at(each, "source.component", ""),
                each.get("message"),
            ],
            origins(each),
        )
        for each in cluster.events_of(item)
    ]
    if not lines:
        return [Row(f"Events:  {tables.NONE}")]
    table = aligned([(["Type", "Reason", "Age", "From", "Message"], ()), *lines])
    return [Row("Events:"), *(Row(f"  {row.text}", row.origins) for row in table)]
