"""The Kubernetes API, for reading."""

from base64 import b64encode
from collections.abc import Callable

from gridcast.incident.records import Json, LogLine
from gridcast.serve.api import Api, Call, Reply
from gridcast.serve.apis import kubernetes_derived as derived
from gridcast.serve.clock import as_datetime
from gridcast.sources.errors import NotFound, Unsupported
from gridcast.sources.kubernetes.kinds import ALL, KINDS, Kind, kind_of
from gridcast.sources.kubernetes.selectors import label_tests
from gridcast.sources.kubernetes.usage import usage, usage_of
from gridcast.tools.kubectl.request import origins
from gridcast.tools.redaction import redact_json
from gridcast.tools.toolbox import Denied

_GET = ("GET",)
_WRITES = ("POST", "PUT", "PATCH", "DELETE")
_REASONS = {403: "Forbidden", 404: "NotFound", 503: "ServiceUnavailable"}
_VERSIONS = ("/api/v1", "/apis/{group}/{version}")
_SCOPES = ("/namespaces/{namespace}", "")
_LISTS = [f"{version}{scope}/{{resource}}" for scope in _SCOPES for version in _VERSIONS]
_METRICS = [f"/apis/{derived.POD_METRICS.api_version}{scope}/{{resource}}" for scope in _SCOPES]
_KINDS = (*KINDS, derived.SLICES, derived.POD_METRICS, derived.NODE_METRICS)
_OBJECTS = [f"{path}/{{name}}" for path in _LISTS]
# These count an event's age by their own clock, and would make the incident's events look weeks old.
_PRINT_AGES = ("kubectl describe", "kubectl events")
_EVENT_TIMES = ("firstTimestamp", "lastTimestamp", "eventTime")


def _status(code: int, message: str) -> Json:
    status = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure"}
    return status | {"message": message, "reason": _REASONS.get(code, "BadRequest"), "code": code}


API = Api("kubernetes", _status, unsupported=404)


@API.route("/version", methods=_GET)
def version(_: Call) -> Reply:
    unknown = ("gitCommit", "gitTreeState", "buildDate", "goVersion", "compiler", "platform")
    return Reply({"major": "1", "minor": "32", "gitVersion": "v1.32.0+gridcast"} | dict.fromkeys(unknown, ""))


@API.route("/api", methods=_GET)
def core_versions(_: Call) -> Reply:
    return Reply({"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": []})


@API.route("/apis", methods=_GET)
def groups(_: Call) -> Reply:
    versions = {
        kind.group: {"groupVersion": kind.api_version, "version": kind.api_version.partition("/")[2]}
        for kind in _KINDS
        if kind.group
    }
    listed = [{"name": name, "versions": [each], "preferredVersion": each} for name, each in versions.items()]
    return Reply({"kind": "APIGroupList", "apiVersion": "v1", "groups": listed})


@API.route(*_VERSIONS, methods=_GET)
def resources(_: Call, group: str = "", version: str = "v1") -> Reply:
    api_version = f"{group}/{version}".lstrip("/")
    if not (listed := [_resource(kind) for kind in _KINDS if kind.api_version == api_version]):
        raise Unsupported(f"an incident records nothing of {api_version}")
    return Reply(
        {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api_version, "resources": listed}
    )


def _resource(kind: Kind) -> Json:
    return {
        "name": kind.plural,
        "singularName": kind.kind.lower(),
        "kind": kind.kind,
        "namespaced": kind.namespaced,
        "verbs": ["get", "list"],
        "shortNames": [kind.short] if kind.short else [],
        "categories": ["all"] if kind in ALL else [],
    }


@API.route(*(f"/apis/{derived.SLICES.api_version}{scope}/endpointslices" for scope in _SCOPES), methods=_GET)
def slices(call: Call, namespace: str | None = None) -> Reply:
    tests = label_tests(call.parameters.get("labelSelector", ""))
    every = (
        (item, derived.endpoint_slice(item))
        for item in call.stores.kubernetes.select("endpoints", namespace=namespace)
    )
    chosen = [(item, made) for item, made in every if all(test(made) for test in tests)]
    return Reply(
        _listing(derived.SLICES, [made for _, made in chosen]), [origins(item)[0] for item, _ in chosen]
    )


@API.route(*_METRICS, *(f"{path}/{{name}}" for path in _METRICS), methods=_GET)
def metrics(call: Call, resource: str, namespace: str | None = None, name: str = "") -> Reply:
    cluster, measured = call.stores.kubernetes, usage(call.stores.promql, round(call.clock.freeze))
    if not (
        kind := {each.plural: each for each in (derived.POD_METRICS, derived.NODE_METRICS)}.get(resource)
    ):
        raise NotFound(f"there are metrics of pods and nodes, not of {resource}")
    items, shown = [], list[str]()
    for item in [cluster.get(resource, name, namespace)] if name else _selected(call, resource, namespace):
        if own := usage_of(item, cluster, measured):
            items.append(derived.metrics(item, own, cluster.now))
            shown += [origin for each in own for origin in each.origins]
    if name and not items:
        raise NotFound(f"{name} has no running container that was measured")
    return Reply(items[0] if name else _listing(kind, items), shown)


@API.route(*_LISTS, methods=_GET)
def select(call: Call, resource: str, namespace: str | None = None, **api: str) -> Reply:
    kind, items = _kind(resource, **api), _selected(call, resource, namespace)
    return _shown(call, kind, items, lambda sent: _listing(kind, sent))


@API.route(*_OBJECTS, methods=_GET)
def get(call: Call, resource: str, name: str, namespace: str | None = None, **api: str) -> Reply:
    kind, item = _kind(resource, **api), call.stores.kubernetes.get(resource, name, namespace)
    return _shown(call, kind, [item], lambda sent: sent[0])


@API.route("/api/v1/namespaces/{namespace}/pods/{name}/log", methods=_GET)
def log(call: Call, namespace: str, name: str) -> Reply:
    cluster, given = call.stores.kubernetes, call.parameters
    pod = cluster.get("pods", name, namespace)
    lines = cluster.logs(pod, given.get("container", ""), previous=_flag(call, "previous"))
    if since := call.number("sinceSeconds"):
        lines = [line for line in lines if line.time / 1e6 >= call.clock.freeze - since * 1000]
    elif "sinceTime" in given:
        start, _ = call.clock.span(given["sinceTime"], None)
        lines = [line for line in lines if line.time / 1e6 >= start]
    lines = lines[max(len(lines) - call.number("tailLines", len(lines)), 0) :]
    text = "".join(f"{_stamp(line) if _flag(call, 'timestamps') else ''}{line.line}\n" for line in lines)
    shown = [f"logs:{line.service_name}" for line in lines[:1]]
    return Reply(text[: call.number("limitBytes") or None], shown, plain=True, for_reading=True)


@API.route(*(f"{path}/{{part}}" for path in _OBJECTS[:2]), methods=_GET)
def subresource(call: Call, part: str, **path: str) -> Reply:
    if part != "status":
        raise Unsupported(f"a frozen incident has objects and logs, and no {part}")
    return get(call, **path)


@API.route(*_LISTS, *_OBJECTS, *(f"{path}/{{part}}" for path in _OBJECTS), methods=_WRITES)
def write(_call: Call, **_: str) -> Reply:
    raise Denied("a frozen incident is read-only")


def _kind(resource: str, group: str = "", version: str = "v1") -> Kind:
    if (kind := kind_of(resource)).api_version != f"{group}/{version}".lstrip("/"):
        raise Unsupported(f"an incident records {kind.plural} only in {kind.api_version}")
    return kind


def _listing(kind: Kind, items: list[Json]) -> Json:
    return {"kind": f"{kind.kind}List", "apiVersion": kind.api_version, "metadata": {}, "items": items}


def _shown(call: Call, kind: Kind, items: list[Json], plain: Callable[[list[Json]], Json]) -> Reply:
    """As a table, when the client asks for one."""
    shown = [origin for item in items for origin in origins(item)]
    if "as=Table" not in call.headers.get("accept", ""):
        return Reply(plain([_for_client(call, redact_json(item)) for item in items]), shown, redacted=True)
    whole = call.parameters.get("includeObject") == "Object"
    return Reply(
        derived.table(kind.kind, items, call.stores.kubernetes.now, whole=whole), shown, for_reading=True
    )


def _for_client(call: Call, item: Json) -> Json:
    if item["kind"] == "Secret":
        return item | {"data": {key: b64encode(text.encode()).decode() for key, text in item["data"].items()}}
    if item["kind"] == "Event" and call.headers.get("kubectl-command") in _PRINT_AGES:
        return item | {key: call.clock.for_client(item[key]) for key in _EVENT_TIMES if item.get(key)}
    return item


def _selected(call: Call, resource: str, namespace: str | None) -> list[Json]:
    if _flag(call, "watch"):
        raise Unsupported("nothing changes in a frozen incident, so it cannot be watched")
    labels, fields = (call.parameters.get(name, "") for name in ("labelSelector", "fieldSelector"))
    return call.stores.kubernetes.select(resource, labels, fields, namespace)


def _stamp(line: LogLine) -> str:
    seconds, nanoseconds = divmod(line.time, 10**9)
    return f"{as_datetime(seconds * 1000):%FT%T}.{nanoseconds:09}Z "


def _flag(call: Call, name: str) -> bool:
    return call.parameters.get(name, "").lower() in ("true", "1")
