"""Selects objects and container logs as the API server would."""

from functools import cached_property

from gridcast.errors import unknown
from gridcast.incident.reader import Incident
from gridcast.incident.records import NAMESPACE, Json, LogLine
from gridcast.sources.errors import NotFound, QueryError, Unsupported
from gridcast.sources.kubernetes.kinds import kind_of
from gridcast.sources.kubernetes.selectors import at, field_tests, label_tests, pairs

REVISION = "deployment.kubernetes.io/revision"
# In place of each of a Secret's values. An empty one would read as a credential that was lost.
NOT_RECORDED = "<not recorded>"


class Cluster:
    def __init__(self, incident: Incident) -> None:
        self.incident = incident
        self.now = incident.ended_at

    @cached_property
    def objects(self) -> list[Json]:
        return sorted(map(_without_values, self.incident.objects), key=name_of)

    def select(
        self, resource: str, labels: str = "", fields: str = "", namespace: str | None = NAMESPACE
    ) -> list[Json]:
        """By name. A namespace of None means all of them."""
        kind = kind_of(resource)
        tests = [*label_tests(labels), *field_tests(fields, kind.kind)]
        if kind.namespaced and namespace not in (None, NAMESPACE):
            raise Unsupported(f'the incident records only the namespace "{NAMESPACE}", not "{namespace}"')
        return [
            item for item in self.objects if item["kind"] == kind.kind and all(test(item) for test in tests)
        ]

    def get(self, resource: str, name: str, namespace: str | None = NAMESPACE) -> Json:
        items = {name_of(item): item for item in self.select(resource, namespace=namespace)}
        if name in items:
            return items[name]
        missing = f'{kind_of(resource).plural} "{name}" not found'
        if longer := [each for each in items if each.startswith(f"{name}-")]:
            raise NotFound(f"{missing}; did you mean {' or '.join(longer[:5])}?")
        raise NotFound(f"{missing}: {unknown('name', name, items)}" if items else missing)

    def pods_of(self, item: Json) -> list[Json]:
        """The pods that a Deployment, ReplicaSet or Service selects."""
        if item["kind"] == "Pod":
            return [item]
        return self.select("pods", selector) if (selector := selector_of(item)) else []

    def revisions(self, deployment: Json) -> dict[int, Json]:
        """A Deployment's ReplicaSets, oldest revision first."""
        owned = {
            int(at(each, "metadata.annotations", {}).get(REVISION, 0)): each
            for each in self.select("replicasets")
            if any(owner["name"] == name_of(deployment) for owner in at(each, "metadata.ownerReferences", []))
        }
        return dict(sorted(owned.items()))

    def events_of(self, item: Json) -> list[Json]:
        """Oldest first."""
        about = f"involvedObject.kind={item['kind']},involvedObject.name={name_of(item)}"
        return sorted(self.select("events", fields=about), key=last_seen)

    def logs(self, pod: Json, container: str = "", *, previous: bool = False) -> list[LogLine]:
        """One run of one container, oldest first."""
        name, names = name_of(pod), [each["name"] for each in at(pod, "spec.containers", [])]
        container = container or next(iter(names), "")
        if container not in names:
            raise QueryError(f"container {container} is not valid for pod {name}; it has {', '.join(names)}")
        status: Json = next(
            (each for each in at(pod, "status.containerStatuses", []) if each["name"] == container), {}
        )
        run, waiting, ended = (
            status.get("restartCount", 0),
            at(status, "state.waiting"),
            at(status, "lastState.terminated"),
        )
        if previous and not ended:
            raise QueryError(f'previous terminated container "{container}" in pod "{name}" not found')
        if waiting and not ended:
            raise QueryError(
                f'container "{container}" in pod "{name}" is waiting to start: {waiting.get("reason")}'
            )
        # While a container waits to restart, its last run is both the current one and the previous.
        if previous and not waiting:
            run = max(run - 1, 0)
        return [
            line
            for line in self.incident.logs
            if (line.pod, line.container, line.restart) == (name, container, run)
        ]


def name_of(item: Json) -> str:
    return str(item["metadata"]["name"])


def selector_of(item: Json) -> str:
    return pairs(at(item, "spec.selector" if item["kind"] == "Service" else "spec.selector.matchLabels"))


def last_seen(event: Json) -> str:
    return str(
        event.get("lastTimestamp") or event.get("eventTime") or at(event, "metadata.creationTimestamp", "")
    )


def _without_values(item: Json) -> Json:
    """Hosts never record a Secret's values. Nor are they shown from an incident that was made elsewhere."""
    if item["kind"] != "Secret":
        return item
    annotations = {
        key: value for key, value in at(item, "metadata.annotations", {}).items() if "last-applied" not in key
    }
    metadata = item["metadata"] | ({"annotations": annotations} if "annotations" in item["metadata"] else {})
    keys = [*at(item, "data", {}), *at(item, "stringData", {})]
    return {key: item[key] for key in item if key != "stringData"} | {
        "metadata": metadata,
        "data": dict.fromkeys(keys, NOT_RECORDED),
    }
