"""Reconciles Deployments into ReplicaSets and pods, and Services into endpoints, as Kubernetes would."""

from copy import deepcopy
from dataclasses import dataclass, field

from gridcast.hosts.embedded import defaults
from gridcast.hosts.embedded.kubelet import Pod, Program
from gridcast.hosts.embedded.objects import NODE, Objects, reference
from gridcast.hosts.host import RESTARTED_AT
from gridcast.incident.records import NAMESPACE, Json, LogLine

REVISION = "deployment.kubernetes.io/revision"


@dataclass
class ReplicaSet:
    body: Json
    template: Json
    pods: list[Pod] = field(default_factory=list)

    @property
    def ready(self) -> int:
        return sum(pod.ready for pod in self.pods)


class Cluster:
    def __init__(self, objects: Objects, program: Program, logs: list[LogLine]) -> None:
        self._objects, self._program, self._logs = objects, program, logs
        self._replica_sets: dict[str, list[ReplicaSet]] = {}  # by Deployment, the current one last
        ready = {
            "conditions": [{"type": "Ready", "status": "True"}],
            "allocatable": {"cpu": "4", "memory": "8Gi"},
        }
        objects.create({"apiVersion": "v1", "kind": "Node", "metadata": {"name": NODE}, "status": ready})
        objects.create(
            {
                "apiVersion": "v1",
                "kind": "Namespace",
                "metadata": {"name": NAMESPACE},
                "status": {"phase": "Active"},
            }
        )

    def pods(self) -> list[Pod]:
        return [pod for sets in self._replica_sets.values() for each in sets for pod in each.pods]

    def selected_by(self, service: Json) -> list[Pod]:
        selector = service["spec"].get("selector", {}).items()
        return [pod for pod in self.pods() if selector and selector <= pod.body["metadata"]["labels"].items()]

    def apply(self, manifests: list[Json]) -> None:
        for manifest in manifests:
            defaults.fill_in(manifest)
            live = self._objects.get(manifest["kind"], manifest["metadata"]["name"])
            if live is None:
                live = self._objects.create(manifest)
            elif "spec" in manifest:
                self._update(live, manifest["spec"])
            if live["kind"] == "Service" and "clusterIP" not in live["spec"]:
                live["spec"]["clusterIP"] = self._objects.address("10.96.0")
        self.reconcile()

    def restart(self, name: str) -> None:
        deployment = self._objects.get("Deployment", name)
        assert deployment, name
        metadata = deployment["spec"]["template"]["metadata"]
        metadata["annotations"] = metadata.get("annotations", {}) | {RESTARTED_AT: self._objects.stamp()}
        self.reconcile()

    def reconcile(self) -> None:
        for deployment in self._objects.all("Deployment"):
            self._roll_out(deployment)
        for service in self._objects.all("Service"):
            self._publish_endpoints(service)

    def _update(self, live: Json, spec: Json) -> None:
        if live["kind"] == "Deployment":  # An apply leaves alone what it did not set, such as a restart.
            kept = live["spec"]["template"]["metadata"].get("annotations", {})
            if RESTARTED_AT in kept:
                spec["template"]["metadata"].setdefault("annotations", {})[RESTARTED_AT] = kept[RESTARTED_AT]
        live["spec"] |= spec

    def _roll_out(self, deployment: Json) -> None:
        wanted = deployment["spec"]["replicas"]
        *old, new = self._revisions(deployment)
        # A rolling update keeps old pods serving until new ones are ready.
        rolling = deployment["spec"]["strategy"]["type"] == "RollingUpdate"
        keep = max(0, wanted - new.ready) if rolling else 0
        for each in reversed(old):
            self._scale(deployment, each, min(keep, each.ready))
            keep -= len(each.pods)
        self._scale(deployment, new, wanted)
        total, ready = sum(len(each.pods) for each in (*old, new)), sum(each.ready for each in (*old, new))
        counts = {
            "replicas": total,
            "updatedReplicas": wanted,
            "readyReplicas": ready,
            "availableReplicas": ready,
        }
        available = (
            ("True", "MinimumReplicasAvailable")
            if ready >= wanted
            else ("False", "MinimumReplicasUnavailable")
        )
        progress = "NewReplicaSetAvailable" if new.ready == total else "ReplicaSetUpdated"
        deployment["status"] = _nonzero(counts | {"unavailableReplicas": total - ready}) | {
            "conditions": [
                {"type": "Available", "status": available[0], "reason": available[1]},
                {"type": "Progressing", "status": "True", "reason": progress},
            ]
        }

    def _revisions(self, deployment: Json) -> list[ReplicaSet]:
        """The Deployment's ReplicaSets, ending with the one for its template, which may be an old one."""
        sets = self._replica_sets.setdefault(deployment["metadata"]["name"], [])
        template = deployment["spec"]["template"]
        if not sets or sets[-1].template != template:
            revision = str(int(sets[-1].body["metadata"]["annotations"][REVISION]) + 1 if sets else 1)
            earlier = next((each for each in sets if each.template == template), None)
            current = earlier or self._new_set(deployment)
            sets[:] = [*(each for each in sets if each is not current), current]
            for body in (deployment, current.body):
                body["metadata"].setdefault("annotations", {})[REVISION] = revision
        return sets

    def _new_set(self, deployment: Json) -> ReplicaSet:
        suffix, spec = self._objects.suffix(10), deepcopy(deployment["spec"])
        for labels in (spec["template"]["metadata"]["labels"], spec["selector"]["matchLabels"]):
            labels["pod-template-hash"] = suffix
        name, labels = f"{deployment['metadata']['name']}-{suffix}", spec["template"]["metadata"]["labels"]
        body = {
            "apiVersion": "apps/v1",
            "kind": "ReplicaSet",
            "metadata": {"name": name, "labels": labels},
            "spec": {"replicas": 0, "selector": spec["selector"], "template": spec["template"]},
        }
        return ReplicaSet(self._objects.create(body, deployment), deepcopy(deployment["spec"]["template"]))

    def _scale(self, deployment: Json, replica_set: ReplicaSet, count: int) -> None:
        body, pods = replica_set.body, replica_set.pods
        if count != len(pods):
            direction = "up" if count > len(pods) else "down"
            name = body["metadata"]["name"]
            message = f"Scaled {direction} replica set {name} from {len(pods)} to {count}"
            self._objects.event(deployment, "ScalingReplicaSet", message)
        while len(pods) > count:
            pods.remove(pod := min(pods, key=lambda pod: pod.ready))
            pod.delete()
            self._objects.delete(pod.body)
            self._objects.event(body, "SuccessfulDelete", f"Deleted pod: {pod.name}")
        while len(pods) < count:
            template = deepcopy(body["spec"]["template"])
            template["metadata"]["name"] = f"{body['metadata']['name']}-{self._objects.suffix(5)}"
            created = self._objects.create({"apiVersion": "v1", "kind": "Pod", **template}, body)
            self._objects.event(body, "SuccessfulCreate", f"Created pod: {created['metadata']['name']}")
            pods.append(Pod(created, self._objects, self._program, self._logs, self.reconcile))
        body["spec"]["replicas"] = count
        ready = {"readyReplicas": replica_set.ready, "availableReplicas": replica_set.ready}
        body["status"] = {"replicas": count} | _nonzero(ready)

    def _publish_endpoints(self, service: Json) -> None:
        metadata = {"name": service["metadata"]["name"], "labels": service["metadata"].get("labels", {})}
        body = self._objects.get("Endpoints", metadata["name"]) or self._objects.create(
            {"apiVersion": "v1", "kind": "Endpoints", "metadata": metadata}
        )
        subset: Json = {}
        for pod in self.selected_by(service):
            listed = subset.setdefault("addresses" if pod.ready else "notReadyAddresses", [])
            listed.append({"ip": pod.ip, "targetRef": reference(pod.body)})
        ports = [{"port": port["targetPort"], "protocol": "TCP"} for port in service["spec"]["ports"]]
        body["subsets"] = [subset | {"ports": ports}] if subset else []


def _nonzero(counts: dict[str, int]) -> Json:
    """The API leaves zeros out."""
    return {name: count for name, count in counts.items() if count}
