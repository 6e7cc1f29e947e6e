"""Which lumis-sdk is under test, and the cached environment that holds it and nothing of ours."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from filelock import FileLock
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gridcast.errors import InputError
from gridcast.machine import cache_folder

NAME = "lumis-sdk"
DEFAULT = "0.1.0"

# Without `sql`, the SDK fails every SQL query and does not say why.
_WITH_EXTRAS = f"{NAME}[agent,http,sql]"
_PROBE = "import lumis_sdk.runtime, importlib.metadata as m; print(m.version('lumis-sdk'))"
_OTHER_API = f"this {NAME} lacks the API of {DEFAULT}, or is broken"
_FORMS = f'give a version such as {DEFAULT}, a requirement such as "{NAME}>=0.1", a wheel or a checkout'


@dataclass(frozen=True)
class Release:
    pin: str
    """What follows the name in a requirement that only this release meets."""
    digest: str

    @property
    def python(self) -> Path:
        return _folder(self.digest) / sys.implementation.cache_tag / "bin" / "python"

    def install(self) -> str:
        """Unless that is done already. Returns its version, with a digest where no index vouches for it."""
        environment = self.python.parents[1]
        done = environment / "installed"
        with FileLock(f"{environment}.lock"):
            if not (done.exists() and self.python.exists()):
                shutil.rmtree(environment, ignore_errors=True)
                _uv(
                    "make an environment for", "venv", "--no-project", "--python", sys.executable, environment
                )
                _uv("install", "pip", "install", "--python", self.python, _WITH_EXTRAS + self.pin)
                done.write_text(_output(_OTHER_API, self.python, "-I", "-c", _PROBE))
            version = done.read_text()
        return version if self.pin.startswith("==") else f"{version} (sha256 {self.digest[:12]})"


def find(wanted: str | None) -> Release:
    """From a version, a requirement, or the path of a wheel, a source archive or a checkout."""
    wanted = DEFAULT if wanted is None else wanted.strip()
    if wanted and os.path.exists(path := os.path.expanduser(wanted)):  # noqa: PTH110, PTH111 (these never raise)
        return _from_path(Path(path).resolve())
    try:
        requirement = Requirement(f"{NAME}=={wanted}" if re.match(r"v?\d", wanted) else wanted)
    except InvalidRequirement:
        requirement = None
    if not requirement or canonicalize_name(requirement.name) != NAME:
        raise InputError(f'sdk: "{wanted}" is not a file, a folder or a requirement of {NAME}; {_FORMS}')
    if requirement.url and requirement.url.startswith("file:"):
        raise InputError("sdk: give a wheel or a checkout by its path, so that a change to it is noticed")
    pin = f" @ {requirement.url}" if requirement.url else str(requirement.specifier)
    if not re.fullmatch(r"==[\w.!+]+", pin):
        # A range or a branch moves on, and yesterday's release must not be gated in place of today's.
        options = ("--no-deps", "--no-header", "--no-annotate", "--refresh", "--python", sys.executable)
        pin = _uv("find", "pip", "compile", *options, "-", stdin=NAME + pin).removeprefix(NAME)
    return Release(pin, sha256(pin.encode()).hexdigest())


def _from_path(path: Path) -> Release:
    if path.suffix == ".whl":
        return _from_wheel(path)
    if path.is_dir() and not any((path / name).exists() for name in ("pyproject.toml", "setup.py")):
        raise InputError(f"sdk: {path} has no pyproject.toml; {_FORMS}")
    with TemporaryDirectory() as built:
        _uv("build", "build", "--wheel", "--python", sys.executable, "--out-dir", built, path)
        return _from_wheel(next(Path(built).glob("*.whl")))


def _from_wheel(wheel: Path) -> Release:
    """Known by its contents, since a patched copy has the name and the version of the original."""
    if canonicalize_name(wheel.name.partition("-")[0]) != NAME:
        raise InputError(f"sdk: {wheel.name} is not a wheel of {NAME}")
    contents = sha256()
    try:
        with ZipFile(wheel) as archive:
            for name in sorted(archive.namelist()):
                contents.update(name.encode() + sha256(archive.read(name)).digest())
    except (BadZipFile, OSError) as error:
        raise InputError(f"sdk: {wheel} cannot be read as a wheel: {error}") from None
    kept = _folder(contents.hexdigest()) / wheel.name
    with FileLock(f"{kept}.lock"):
        if not kept.exists():
            Path(shutil.copyfile(wheel, f"{kept}.draft")).replace(kept)
    return Release(f" @ {kept.as_uri()}", contents.hexdigest())


def _folder(digest: str) -> Path:
    return cache_folder() / NAME / digest[:16]


def _uv(doing: str, *arguments: str | Path, stdin: str = "") -> str:
    from uv import find_uv_bin

    command = (find_uv_bin(), "--quiet", "--color=never", *arguments)
    return _output(f"cannot {doing} {NAME}", *command, stdin=stdin)


def _output(failure: str, *command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        last = " ".join(" ".join(done.stderr.splitlines()[-1 if "Traceback" in done.stderr else 0 :]).split())
        raise InputError(f"{failure}: {last[:600]}")
    return done.stdout.strip()
