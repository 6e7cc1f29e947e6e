"""The images: one base with everything that is downloaded, and a thin layer of source for each workload.

Docker builds the base, and kind loads it once. The thin images go straight to the nodes' containerd:
`kind load` would copy the base again for each release, while the calendar runs.
"""

import io
import json
import tarfile
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

import gridcast
from gridcast.errors import InputError
from gridcast.hosts.host import Setup
from gridcast.hosts.kind.cluster import Cluster, command
from gridcast.hosts.repository import container_of, source_path
from gridcast.incident.records import Json
from gridcast.world.nature import Nature

BASE = "gridcast/base:local"
SURROUNDINGS = "gridcast/surroundings:local"
VENDORS = "gridcast/vendors:local"

_PACKAGE = Path(gridcast.__file__).parent
_OCI = "application/vnd.oci.image"
# What a workload needs to start. It holds no scenario, no scoring and nothing of the world.
_WORKLOAD_SOURCE = (
    "__init__.py",
    "estate/__init__.py",
    "estate/platform/*.py",
    "estate/services/__init__.py",
    *(f"hosts/{name}.py" for name in ("__init__", "catalogs", "kube_state", "program", "quantities")),
    "hosts/kind/__init__.py",
    "hosts/kind/pods/*.py",
    "incident/__init__.py",
    "incident/records.py",
)
_WORLD_SOURCE = ("documents.py", "errors.py", "world/*.py")

Files = dict[str, str]


def layers(setup: Setup) -> dict[str, Files]:
    """By tag, the files that each image adds to the base. A workload's image runs /app/__main__.py."""
    shared = _source(*_WORKLOAD_SOURCE)
    # In the image, because years of real weather would not fit a ConfigMap.
    nature = {"app/nature.json": TypeAdapter(Nature).dump_json(setup.nature).decode()}
    images = {
        SURROUNDINGS: shared,
        VENDORS: shared | _source(*_WORLD_SOURCE) | nature | _main("vendors"),
        container_of(setup.repository.deployment("postgres"))["image"]: shared | _main("postgres"),
    }
    for tag, source in setup.repository.images.items():
        images[tag] = shared | _main("service") | {f"app/{source_path(_named(tag)[0])}": source}
    return images


def digest(files: Files) -> str:
    return sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:16]


def load_base(cluster: Cluster, image: str) -> str:
    """Returns the name that the nodes know it by, which changes when its content does."""
    base = cluster.image(image)
    tag = f"docker.io/gridcast/base:{base.id.removeprefix('sha256:')[:12]}"
    if not all(_digest_on(node, tag) for node in cluster.nodes()):
        base.tag(tag)
        cluster.kind("load", "docker-image", tag)
    return tag


def load(cluster: Cluster, base: str, wanted: dict[str, Files]) -> None:
    for node in cluster.nodes():
        if not (top := _digest_on(node, base)):
            raise InputError(f"{node} has lost the image {base}; run `gridcast estate up`")
        manifest = json.loads(_ctr(node, "content", "get", top))
        while "manifests" in manifest:  # Docker's containerd store wraps an image in an index.
            manifest = json.loads(_ctr(node, "content", "get", manifest["manifests"][0]["digest"]))
        config = json.loads(_ctr(node, "content", "get", manifest["config"]["digest"]))
        _ctr(node, "images", "import", "-", stdin=archive(manifest, config, wanted))


def archive(base: Json, base_config: Json, wanted: dict[str, Files]) -> bytes:
    """The images in OCI layout, without the base's layers, which containerd already has."""
    entries = {"oci-layout": b'{"imageLayoutVersion": "1.0.0"}'}

    def blob(kind: str, content: bytes | Json) -> Json:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        entries[f"blobs/sha256/{sha256(data).hexdigest()}"] = data
        return {
            "mediaType": f"{_OCI}.{kind}",
            "digest": f"sha256:{sha256(data).hexdigest()}",
            "size": len(data),
        }

    manifests = []
    for tag, files in wanted.items():
        layer = blob("layer.v1.tar", _tar({path: text.encode() for path, text in files.items()}))
        name, version = _named(tag)
        env = [*base_config["config"]["Env"], f"SERVICE_NAME={name}", f"SERVICE_VERSION={version}"]
        config: Json = base_config | {
            "config": base_config["config"] | {"Env": env, "Cmd": ["python", "/app"]},
            "rootfs": {"type": "layers", "diff_ids": [*base_config["rootfs"]["diff_ids"], layer["digest"]]},
            "history": [],
        }
        manifest = {
            "schemaVersion": 2,
            "mediaType": f"{_OCI}.manifest.v1+json",
            "config": blob("config.v1+json", config),
            "layers": [*base["layers"], layer],
        }
        annotations = {"io.containerd.image.name": f"docker.io/{tag}"}
        manifests.append(blob("manifest.v1+json", manifest) | {"annotations": annotations})
    return _tar(entries | {"index.json": json.dumps({"schemaVersion": 2, "manifests": manifests}).encode()})


def _ctr(node: str, *arguments: str, stdin: bytes = b"") -> str:
    return command(
        "docker", "exec", "--interactive", node, "ctr", "--namespace=k8s.io", *arguments, stdin=stdin
    )


def _digest_on(node: str, image: str) -> str | None:
    rows = _ctr(node, "images", "list", f"name=={image}").splitlines()[1:]
    return rows[0].split()[2] if rows else None


def _named(tag: str) -> tuple[str, str]:
    name, _, version = tag.rpartition("/")[2].partition(":")
    return name, version


def _main(program: str) -> Files:
    imports = f"from gridcast.hosts.kind.pods import {program}, serving"
    return {"app/__main__.py": f"{imports}\n\nserving.run({program}.main())\n"}


def _source(*patterns: str) -> Files:
    paths = [path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))]
    return {
        f"app/gridcast/{path.relative_to(_PACKAGE).as_posix()}": path.read_text("utf-8") for path in paths
    }


def _tar(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for path, data in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()
