"""The kubectl tool, and its verbs for logs, usage and rollouts."""

import math
from collections.abc import Callable
from typing import Annotated

from gridcast.incident.records import NAMESPACE, Json, LogLine
from gridcast.sources.errors import NotFound, QueryError, Unavailable, Unsupported
from gridcast.sources.kubernetes.cluster import name_of
from gridcast.sources.kubernetes.kinds import KINDS, kind_of
from gridcast.sources.kubernetes.selectors import at
from gridcast.sources.kubernetes.usage import Usage, usage, usage_of
from gridcast.sources.stores import Stores
from gridcast.tools.kubectl.describing import describe, outline, pod_template
from gridcast.tools.kubectl.listing import NOTHING, aligned, events, get
from gridcast.tools.kubectl.request import Request, origins
from gridcast.tools.result import Result, Row
from gridcast.tools.times import freeze_ms, moment_ms, stamp
from gridcast.tools.tool import tool


@tool
def kubectl(
    stores: Stores, command: Annotated[str, 'Such as "get pods" or "logs deploy/NAME --previous". No pipes.']
) -> Result:
    """Run a read-only kubectl command: get, describe, logs, events, top, rollout history or rollout status.
    The namespace is gridcast."""
    request = Request.read(command)
    if request.verb not in _VERBS:
        raise Unsupported(
            f'kubectl "{request.verb}" is not available; the cluster is read-only: use {", ".join(_VERBS)}'
        )
    return _VERBS[request.verb](stores, request)


def _logs(stores: Stores, request: Request) -> Result:
    pods, notes = _pods(stores, request)
    since = request.value("since-time") or request.value("since")
    first = moment_ms(stores, since) * 10**6 if since else 0
    tail = request.number("tail", 10 if request.value("selector") else -1)
    runs, problems = _runs(stores, request, pods)
    if problems and not runs:
        raise QueryError("\n".join([*notes, *problems]))
    lines: list[LogLine] = []
    for run in runs:
        recent = [line for line in run if line.time >= first]
        lines += recent if tail < 0 else recent[max(len(recent) - tail, 0) :]

    def row(line: LogLine) -> Row:
        prefix = (
            f"[pod/{line.pod}/{line.container}] "
            if request.flag("prefix") or request.flag("all-pods")
            else ""
        )
        time = f"{stamp(line.time / 1e6, 'microseconds')} " if request.flag("timestamps") else ""
        return Row(f"{prefix}{time}{line.line}", (f"logs:{line.service_name}",))

    header = "\n".join([*notes, *problems] + ([] if lines else ["(no log lines)"]))
    advice = "Use --since or --tail, or filter with logql."
    return Result(map(row, reversed(lines)), header, count=len(lines), keep_last=True, advice=advice)


def _runs(stores: Stores, request: Request, pods: list[Json]) -> tuple[list[list[LogLine]], list[str]]:
    """Each container's log, and why some have none: a pod that never crashed must not hide one that did."""
    runs, problems = [], []
    for pod in pods:
        containers = [request.value("container") or "".join(request.operands[1:2])]
        if request.flag("all-containers"):
            containers = [each["name"] for each in at(pod, "spec.containers", [])]
        for container in containers:
            try:
                runs.append(stores.kubernetes.logs(pod, container, previous=request.flag("previous")))
            except Unavailable:
                raise
            except QueryError as problem:
                problems.append(str(problem))
    return runs, problems


def _pods(stores: Stores, request: Request) -> tuple[list[Json], list[str]]:
    """The pods whose logs are wanted, and what kubectl says when it has chosen among several."""
    cluster = stores.kubernetes
    if request.value("selector"):
        return (pods := request.select(cluster, "pods")), [] if pods else [NOTHING]
    if not request.operands:
        raise QueryError('name a pod, as in "logs POD", "logs deploy/NAME" or "logs -l app=NAME"')
    resource, _, name = request.operands[0].rpartition("/")
    if not (pods := cluster.pods_of(cluster.get(resource or "pods", name, request.namespace))):
        raise NotFound(f"{request.operands[0]} has no pods; logql still has the logs of those that are gone")
    if len(pods) == 1 or request.flag("all-pods"):
        return pods, []
    chosen = max(
        pods, key=lambda pod: all(each.get("ready") for each in at(pod, "status.containerStatuses", [{}]))
    )
    others = ", ".join(name_of(pod) for pod in pods if pod is not chosen)
    return [chosen], [f"Found {len(pods)} pods, using pod/{name_of(chosen)} (not {others})"]


def _top(stores: Stores, request: Request) -> Result:
    if (kind := kind_of(request.names[0][0]).kind) not in ("Pod", "Node"):
        raise QueryError('top takes "pods" or "nodes"')
    cluster, measured = stores.kubernetes, usage(stores.promql, freeze_ms(stores))
    groups: dict[str, list[Usage]] = {}
    for item in request.objects(cluster):
        for each in usage_of(item, cluster, measured):
            name = f"{each.pod}/{each.container}" if request.flag("containers") else name_of(item)
            groups.setdefault(name, []).append(each)
    totals = [
        (name, sum(each.cores for each in group), sum(each.memory for each in group))
        for name, group in groups.items()
    ]
    if order := request.value("sort-by"):
        if order not in ("cpu", "memory"):
            raise QueryError("--sort-by accepts only cpu or memory")
        totals.sort(key=lambda total: -(total[1] if order == "cpu" else total[2]))
    if not totals:
        raise QueryError("metrics not available: no running container was measured")
    lines = [
        (
            [name, f"{math.ceil(cores * 1000)}m", f"{int(memory) >> 20}Mi"],
            sum((each.origins for each in groups[name]), ()),
        )
        for name, cores, memory in totals
    ]
    rows = aligned([(["NAME", "CPU(cores)", "MEMORY(bytes)"], ()), *lines])
    return Result(rows[request.flag("no-headers") :], f"(pods of {NAMESPACE} only)" if kind == "Node" else "")


def _deployments(stores: Stores, request: Request) -> list[Json]:
    if any(kind_of(resource).kind != "Deployment" for resource, _ in request.names):
        raise QueryError(f'{request.verb} takes a Deployment, as in "{request.verb} deploy/NAME"')
    return request.objects(stores.kubernetes)


def _history(stores: Stores, request: Request) -> Result:
    rows = []
    for deployment in _deployments(stores, request):
        revisions, title = stores.kubernetes.revisions(deployment), f"deployment.apps/{name_of(deployment)}"
        if wanted := request.number("revision", 0):
            if wanted not in revisions:
                raise NotFound(
                    f"unable to find revision {wanted}; {title} has {', '.join(map(str, revisions))}"
                )
            lines = [
                f"{title} with revision #{wanted}",
                *outline({"Pod Template": pod_template(revisions[wanted])}),
            ]
            rows += [Row(line, origins(revisions[wanted])) for line in lines]
            continue
        causes = [
            (
                [number, at(each, "metadata.annotations", {}).get("kubernetes.io/change-cause", "<none>")],
                origins(each),
            )
            for number, each in revisions.items()
        ]
        rows += [Row(title), *aligned([(["REVISION", "CHANGE-CAUSE"], ()), *causes])]
    return Result(rows, "" if rows else NOTHING, advice="Name one Deployment.")


def _status(stores: Stores, request: Request) -> Result:
    rows = [Row(_progress(each), origins(each)) for each in _deployments(stores, request)]
    return Result(rows, "" if rows else NOTHING)


def _progress(deployment: Json) -> str:
    if any(
        each.get("reason") == "ProgressDeadlineExceeded" for each in at(deployment, "status.conditions", [])
    ):
        return f'error: deployment "{name_of(deployment)}" exceeded its progress deadline'
    wanted = at(deployment, "spec.replicas", 1)
    total, updated, available = (
        at(deployment, f"status.{key}", 0) for key in ("replicas", "updatedReplicas", "availableReplicas")
    )
    waiting = f'Waiting for deployment "{name_of(deployment)}" rollout to finish:'
    if updated < wanted:
        return f"{waiting} {updated} out of {wanted} new replicas have been updated..."
    if total > updated:
        return f"{waiting} {total - updated} old replicas are pending termination..."
    if available < updated:
        return f"{waiting} {available} of {updated} updated replicas are available..."
    return f'deployment "{name_of(deployment)}" successfully rolled out'


def _resources(_stores: Stores, _request: Request) -> Result:
    lines = [([kind.plural, kind.short, kind.api_version, kind.kind], ()) for kind in KINDS]
    return Result(aligned([(["NAME", "SHORTNAMES", "APIVERSION", "KIND"], ()), *lines]))


_VERBS: dict[str, Callable[[Stores, Request], Result]] = {
    "get": get,
    "describe": describe,
    "logs": _logs,
    "events": events,
    "top": _top,
    "rollout history": _history,
    "rollout status": _status,
    "api-resources": _resources,
}
