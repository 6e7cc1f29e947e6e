"""Our kind cluster, reached with credentials that kind hands us. The user's kubeconfig is never opened."""

import http.client
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock
import yaml

from gridcast.errors import InputError
from gridcast.incident.records import NAMESPACE, Json
from gridcast.machine import cache_folder

try:
    import docker
    import kubernetes
    import urllib3
    from kubernetes.dynamic.exceptions import DynamicApiError, NotFoundError
except ModuleNotFoundError:
    raise InputError(
        "the kind host needs the docker and kubernetes clients: install gridcast[kind]"
    ) from None

CLUSTER_NAME = "GRIDCAST_CLUSTER"
PROGRAMS = {"docker": "Docker", "kind": "kind", "kubectl": "kubectl"}
READY_SECONDS = 300

_LISTED = {"Deployment": "apps/v1", "ReplicaSet": "apps/v1"}


class Cluster:
    def __init__(self) -> None:
        self.name = os.environ.get(CLUSTER_NAME) or "gridcast"
        if missing := [name for program, name in PROGRAMS.items() if not shutil.which(program)]:
            raise InputError(f"the kind host needs {' and '.join(missing)}, not found on PATH")
        try:
            self.docker = _docker_client()
        except docker.errors.DockerException as error:
            raise InputError(f"Docker is installed but does not answer; is it running? ({error})") from None
        self.folder = cache_folder() / "kind" / self.name
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.kubeconfig = self.folder / "kubeconfig"

    def exists(self) -> bool:
        return self.name in command("kind", "get", "clusters").split()

    def create(self, config: Path) -> None:
        self.kind("create", "cluster", f"--config={config}", f"--kubeconfig={self.kubeconfig}", "--wait=3m")

    def delete(self) -> None:
        self.kind("delete", "cluster", f"--kubeconfig={self.kubeconfig}")

    def kind(self, *arguments: str) -> str:
        return command("kind", *arguments, f"--name={self.name}")

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """The lock ends with the process, however that ends."""
        try:
            lock = filelock.FileLock(self.folder / "lock").acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f'another gridcast command is using the cluster "{self.name}"') from None
        with lock:
            yield

    def build(self, tag: str, folder: Path) -> None:
        try:
            self.docker.images.build(tag=tag, path=str(folder), rm=True, forcerm=True)
        except (docker.errors.BuildError, docker.errors.APIError) as error:
            output = "".join(each.get("stream", "") for each in getattr(error, "build_log", ()))
            advice = "Behind a mirror, build it yourself and give it with --image"
            raise InputError(
                f"could not build {folder}/Dockerfile: {error}\n{output[-1500:]}{advice}"
            ) from None

    def image(self, name: str) -> Any:
        try:
            return self.docker.images.get(name)
        except docker.errors.APIError:
            raise InputError(f'Docker has no image "{name}"; build or pull it first') from None

    def nodes(self) -> list[str]:
        return self.kind("get", "nodes").split()

    def on_nodes(self, script: str) -> None:
        for node in self.nodes():
            status, output = self.docker.containers.get(node).exec_run(["sh", "-ec", script])
            if status:
                raise InputError(f"{node}: {output.decode(errors='replace')}")

    def apply(self, manifests: Iterable[Json]) -> None:
        for each in manifests:
            try:
                resource = self._api.resources.get(api_version=each["apiVersion"], kind=each["kind"])
                resource.server_side_apply(body=each, field_manager="gitops", force_conflicts=True)
            except DynamicApiError as error:
                name = f"{each['kind']} {each['metadata']['name']}"
                raise InputError(
                    f"Kubernetes refused {name}: {json.loads(error.body or '')['message']}"
                ) from None

    def objects(self, kind: str, namespace: str | None = NAMESPACE) -> list[Json]:
        try:
            listed = json.loads(self._resource(kind).get(namespace=namespace, serialize=False).data)
        except urllib3.exceptions.HTTPError:
            raise InputError(
                f'the cluster "{self.name}" does not answer; run `gridcast estate down`, then `up`'
            ) from None
        return [{"apiVersion": listed["apiVersion"], "kind": kind} | each for each in listed["items"]]

    def patch(self, kind: str, name: str, changes: Json) -> None:
        self._resource(kind).patch(name=name, namespace=NAMESPACE, body=changes)

    def remove_namespaces(self, names: Iterable[str]) -> None:
        doomed = set(names)
        for name in doomed:
            try:
                self._resource("Namespace").delete(name=name)
            except NotFoundError:
                continue
            self._resource("Pod").delete(namespace=name, label_selector="app", grace_period_seconds=1)
        for _ in polling(f"the namespaces {', '.join(sorted(doomed))} are still being deleted"):
            if not doomed & {each["metadata"]["name"] for each in self.objects("Namespace", None)}:
                return

    def await_ready(self, namespace: str) -> None:
        for _ in polling(f"pods are not ready; see `{' '.join(self.kubectl(namespace))} get pods`"):
            if all(map(rolled_out, self.objects("Deployment", namespace))):
                return
            for pod in self.objects("Pod", namespace):
                if any(
                    each["restartCount"] > 1 and not each["ready"]
                    for each in pod["status"].get("containerStatuses", ())
                ):
                    name = pod["metadata"]["name"]
                    log = command(*self.kubectl(namespace), "logs", "--tail=5", name)
                    raise InputError(f"{namespace}/{name} keeps crashing:\n{log}")

    def kubectl(self, namespace: str) -> list[str]:
        assert self._credentials
        return ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--namespace={namespace}"]

    def request(
        self, app: tuple[str, str, int], method: str, path: str, body: Any = None, **headers: str
    ) -> Any:
        """JSON to and from a pod, given by namespace, label and port. It is tunnelled: no port is opened."""
        namespace, name, port = app
        pods = [each for each in self.objects("Pod", namespace) if each["metadata"]["labels"]["app"] == name]
        if not pods:
            raise InputError(f"{name} is not running; run `gridcast estate up`")
        # A client of its own, because the tunnel patches the one that it is given.
        core = kubernetes.client.CoreV1Api(kubernetes.client.ApiClient(self._api.client.configuration))
        tunnel = kubernetes.stream.portforward(
            core.connect_get_namespaced_pod_portforward,
            pods[0]["metadata"]["name"],
            namespace,
            ports=str(port),
        )
        connection = http.client.HTTPConnection(name)
        connection.sock = tunnel.socket(port)
        connection.sock.settimeout(60)
        try:
            payload = None if body is None else json.dumps(body)
            connection.request(method, path, payload, {"content-type": "application/json", **headers})
            reply = connection.getresponse()
            text = reply.read().decode()
        finally:
            connection.close()
        if reply.status >= 400:
            raise InputError(f"{name} answered {reply.status} to {method} {path}: {text[:500]}")
        return json.loads(text or "null")

    def _resource(self, kind: str) -> Any:
        return self._api.resources.get(api_version=_LISTED.get(kind, "v1"), kind=kind)

    @cached_property
    def _credentials(self) -> Json:
        if not self.exists():
            raise InputError(f'there is no kind cluster "{self.name}"; run `gridcast estate up`')
        self.kubeconfig.write_text(text := self.kind("get", "kubeconfig"))
        credentials: Json = yaml.safe_load(text)
        return credentials

    @cached_property
    def _api(self) -> Any:
        library: Any = kubernetes  # Only parts of it are typed.
        client = library.config.new_client_from_config_dict(self._credentials, persist_config=False)
        return library.dynamic.DynamicClient(client, cache_file=str(self.folder / "discovery.json"))


def rolled_out(deployment: Json) -> bool:
    status, wanted = deployment.get("status", {}), deployment["spec"]["replicas"]
    counts = {status.get(name, 0) for name in ("replicas", "updatedReplicas", "readyReplicas")}
    return bool(
        status.get("observedGeneration") == deployment["metadata"]["generation"] and counts == {wanted}
    )


def polling(problem: str) -> Iterator[None]:
    """Yields twice a second, until patience runs out."""
    deadline = time.monotonic() + READY_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(0.5)
    raise InputError(f"after {READY_SECONDS} s, {problem}")


def command(*arguments: str, stdin: bytes = b"") -> str:
    done = subprocess.run(arguments, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise InputError(f"{arguments[0]} failed: {done.stderr.decode(errors='replace').strip()[-1500:]}")
    return done.stdout.decode()


def _docker_client() -> Any:
    """The engine that the docker command, and so kind, would use. The client library ignores contexts."""
    host = command("docker", "context", "inspect", "--format={{.Endpoints.docker.Host}}").strip()
    return docker.from_env(timeout=600, environment={"DOCKER_HOST": host, **os.environ})
