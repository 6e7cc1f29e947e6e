"""What the API server fills in where a manifest is silent, as far as it bears on how the estate behaves."""

from gridcast.hosts.repository import container_of
from gridcast.incident.records import Json

_PROBE = {"periodSeconds": 10, "timeoutSeconds": 1, "successThreshold": 1, "failureThreshold": 3}
_POD = {"restartPolicy": "Always", "dnsPolicy": "ClusterFirst", "terminationGracePeriodSeconds": 30}


def fill_in(manifest: Json) -> None:
    if manifest["kind"] == "Service":
        _add(manifest["spec"], {"type": "ClusterIP", "sessionAffinity": "None"})
        for port in manifest["spec"]["ports"]:
            _add(port, {"protocol": "TCP", "targetPort": port["port"]})
    elif manifest["kind"] == "Deployment":
        spec = _add(manifest["spec"], {"replicas": 1, "strategy": {}})
        if _add(spec["strategy"], {"type": "RollingUpdate"})["type"] == "RollingUpdate":
            _add(spec["strategy"], {"rollingUpdate": {"maxUnavailable": "25%", "maxSurge": "25%"}})
        _add(spec["template"]["spec"], _POD)
        _fill_in_container(container_of(manifest))


def _fill_in_container(container: Json) -> None:
    for port in container.get("ports", ()):
        _add(port, {"protocol": "TCP"})
    for probe in (container[name] for name in ("readinessProbe", "livenessProbe") if name in container):
        if "httpGet" in _add(probe, _PROBE):
            _add(probe["httpGet"], {"path": "/", "scheme": "HTTP"})


def _add(given: Json, defaults: Json) -> Json:
    given |= {key: value for key, value in defaults.items() if key not in given}
    return given
