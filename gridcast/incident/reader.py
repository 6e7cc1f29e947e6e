"""Opens an incident's folder. Each part is read, and checked against its hash, on first use."""

import json
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gridcast.errors import InputError
from gridcast.incident.history import checkout
from gridcast.incident.records import Alert, Commit, Gap, Json, LogLine, MetricInfo, Series, Span

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
MANIFEST = "incident.json"


class Incident:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if not (self.folder / MANIFEST).is_file():
            raise InputError(f"{folder} is not an incident: it has no {MANIFEST}")
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            if manifest["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{folder} is in format {manifest['format_version']}, newer than this GridCast "
                    f"reads ({FORMAT_VERSION}); upgrade GridCast"
                )
            self.id: str = manifest["id"]
            self.host: str = manifest["host"]
            self.started_at = datetime.fromisoformat(manifest["started_at"])
            self.ended_at = datetime.fromisoformat(manifest["ended_at"])
            self.alerts = tuple(
                Alert(**alert | {"fired_at": datetime.fromisoformat(alert["fired_at"])})
                for alert in manifest["alerts"]
            )
            self.hashes: dict[str, str] = dict(manifest["files"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder} is truncated or damaged: {MANIFEST} has {error!r}") from None

    def read(self, name: str) -> bytes:
        """One file's bytes, exactly as they were frozen."""
        path = (self.folder / name).resolve()
        if not path.is_relative_to(self.folder.resolve()):
            raise InputError(f"{self.folder} is damaged: {name} leads outside the incident")
        if not path.is_file() or name not in self.hashes:
            raise InputError(f"{self.folder} is truncated: {name} is missing")
        data = path.read_bytes()
        if sha256(data).hexdigest() != self.hashes[name]:
            raise InputError(f"{self.folder} is truncated or was edited: {name} does not match its hash")
        return data

    def verify(self) -> None:
        for name in self.hashes:
            self.read(name)

    @cached_property
    def series(self) -> list[Series]:
        table = self._parquet("metrics.parquet")
        if not table.num_rows:
            return []
        lists = [table[name].chunk(0) for name in ("times", "values")]
        # Through DLPack, because pyarrow's to_numpy imports pandas.
        times = np.asarray(np.from_dlpack(lists[0].values), np.int64)
        values = np.asarray(np.from_dlpack(lists[1].values), np.float64)
        bounds = pairwise(lists[0].offsets.to_pylist())
        return [
            Series(json.loads(labels), times[start:end], values[start:end])
            for labels, (start, end) in zip(table["labels"].to_pylist(), bounds, strict=True)
        ]

    @cached_property
    def metric_info(self) -> dict[str, MetricInfo]:
        return {name: MetricInfo(**info) for name, info in self._json("metrics.json").items()}

    @cached_property
    def logs(self) -> list[LogLine]:
        """Oldest first."""
        return [LogLine(*row) for row in self._rows("logs.parquet")]

    @cached_property
    def log_gaps(self) -> list[Gap]:
        return [Gap(*gap) for gap in self._json("logs.json")["gaps"]]

    @cached_property
    def spans(self) -> list[Span]:
        """In order of their start."""
        return [
            Span._make([*head, json.loads(attributes), json.loads(resource)])
            for *head, attributes, resource in self._rows("spans.parquet")
        ]

    @property
    def table_names(self) -> list[str]:
        """As `schema.table`."""
        return [Path(name).stem for name in self.hashes if name.startswith("tables/")]

    def table(self, name: str) -> "pa.Table":
        return self._parquet(f"tables/{name}.parquet")

    @cached_property
    def objects(self) -> list[Json]:
        return list(self._json("kubernetes.json"))

    @cached_property
    def flow_runs(self) -> list[Json]:
        return list(self._json("flows.json")["flow_runs"])

    @cached_property
    def task_runs(self) -> list[Json]:
        return list(self._json("flows.json")["task_runs"])

    @cached_property
    def commits(self) -> list[Commit]:
        """Oldest first."""
        return [Commit(**commit) for commit in self._json("git.json")]

    @cached_property
    def files(self) -> dict[str, str]:
        """The repository's working tree at the freeze."""
        return checkout(self.commits)

    def _json(self, name: str) -> Any:
        return json.loads(self.read(name))

    def _rows(self, name: str) -> "zip[tuple[Any, ...]]":
        return zip(*self._parquet(name).to_pydict().values(), strict=True)

    def _parquet(self, name: str) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        return pq.ParquetFile(pa.BufferReader(self.read(name))).read(use_threads=False).combine_chunks()
