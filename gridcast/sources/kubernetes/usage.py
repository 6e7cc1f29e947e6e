"""What the metrics API would say of each container, from the kubelet's series."""

from typing import TYPE_CHECKING, NamedTuple

from gridcast.incident.records import Json
from gridcast.sources.kubernetes.cluster import Cluster, name_of

if TYPE_CHECKING:
    from gridcast.sources.promql import Engine

_QUERIES = (
    'sum by (pod, container) (irate(container_cpu_usage_seconds_total{container!=""}[2m]))',
    'sum by (pod, container) (container_memory_working_set_bytes{container!=""})',
)


class Usage(NamedTuple):
    pod: str
    container: str
    cores: float
    memory: float  # bytes
    origins: tuple[str, ...]


def usage_of(item: Json, cluster: Cluster, measured: list[Usage]) -> list[Usage]:
    """The containers of a pod, or of the pods on a node."""
    pods = (
        [item] if item["kind"] == "Pod" else cluster.select("pods", fields=f"spec.nodeName={name_of(item)}")
    )
    return [each for each in measured if each.pod in map(name_of, pods)]


def usage(engine: "Engine", at_ms: int) -> list[Usage]:
    """A container that has not been measured twice is left out, as by the metrics server."""
    cpu, memory = (
        {
            (series.labels.get("pod", ""), series.labels["container"]): (
                series.values[0],
                found.origins_of(index),
            )
            for index, series in enumerate(found)
        }
        for found in (engine.instant(query, at_ms) for query in _QUERIES)
    )
    return [
        Usage(*key, cpu[key][0], memory[key][0], cpu[key][1] + memory[key][1])
        for key in sorted(cpu.keys() & memory)
    ]
