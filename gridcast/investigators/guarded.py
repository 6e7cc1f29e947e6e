"""The full loop's tools: evidence by query id, the graph, change records, and allowlisted code."""

import re
import shlex
from collections.abc import Sequence
from typing import Annotated

from gridcast.errors import unknown
from gridcast.investigators.project import changes as records
from gridcast.investigators.project.evidence import TOOL, Evidence
from gridcast.models.chat import ToolCall
from gridcast.sources.errors import QueryError
from gridcast.sources.stores import Stores
from gridcast.tools import raw
from gridcast.tools.receipt import Receipt
from gridcast.tools.result import Result, Row
from gridcast.tools.tool import Tool, tool
from gridcast.tools.toolbox import Denied


class GuardedTools:
    """Each method marked as a tool is offered under its name, with its docstring."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._scope = evidence.scope
        self._project = evidence.project
        self.files = sorted({path for each in self._project.investigator.repositories for path in each.files})
        offered = (
            self.evidence,
            self.changes,
            self.show_commit,
            self.read_file,
            self.search_code,
            self.neighbours,
        )
        self.tools: dict[str, Tool] = {each.__name__: tool(each) for each in offered}

    def run(self, call: ToolCall) -> Sequence[Receipt]:
        """A call for several queries gets a receipt for each, so that each can be cited alone."""
        ids = call.arguments.get("query_ids")
        ids = re.findall(r"[\w.:-]+", ids) if isinstance(ids, str) else ids
        if call.name == TOOL and isinstance(ids, list) and ids:
            return self._evidence.collect(map(str, ids[: len(self._scope.queries) + 1]))
        return [self._evidence.tools.call(call.name, call.arguments)]

    def evidence(self, _: Stores, query_ids: Annotated[list[str], "Ids of registered queries"]) -> Result:
        """Run registered queries. Each counts as one call."""
        raise QueryError("give at least one query id")  # `run` answers every call that does

    def changes(
        self,
        stores: Stores,
        component: Annotated[str, "Only this component's"] = "",
        hours: Annotated[int, "How far back to look"] = 0,
    ) -> Result:
        """List recent commits and rollouts, newest first."""
        source = self._project.sources.changes
        wanted = {self._entity(component)} if component else self._scope.names.keys()
        seconds = hours * 3600 or source.lookback_seconds
        rows = [
            Row(f"{each.at:%Y-%m-%dT%H:%M:%SZ} {each.summary}", (each.origin,))
            for each in records.recent(stores, source, seconds)
            if each.entities & wanted
        ]
        header = (
            f"{len(rows)} changes to {component or 'components in scope'} in the last {seconds // 60} minutes"
        )
        return Result(rows, header, unit="changes", advice="Name a component, or fewer hours.")

    def show_commit(self, stores: Stores, commit: Annotated[str, "Its hash, or the start of it"]) -> Result:
        """Show a commit's message, and its diff of the readable files."""
        # git would also show a blob by its hash, whatever file it is of.
        if len(commit) < 4 or not any(each.sha.startswith(commit) for each in stores.incident.commits):
            raise QueryError(f'"{commit[:60]}" is not a commit\'s hash; the changes tool lists them')
        if not self.files:
            raise Denied("no file is readable")
        return raw.git(stores, {"command": shlex.join(["show", commit, "--", *self.files])})

    def read_file(
        self,
        stores: Stores,
        path: Annotated[str, "One of the readable files"],
        start: Annotated[int, "First line"] = 0,
        end: Annotated[int, "Last line"] = 0,
    ) -> Result:
        """Read a file as it stands now."""
        if path.removeprefix("./") not in self.files:
            raise Denied(unknown("readable file", path[:100], self.files))
        return raw.file(stores, {"path": path, "start": start or None, "end": end or None})

    def search_code(self, stores: Stores, pattern: Annotated[str, "A regular expression"]) -> Result:
        """Find matching lines in the readable files."""
        readable = {f"file:{path}" for path in self.files}
        rows = [row for row in raw.search(stores, {"pattern": pattern}).rows if row.origins[0] in readable]
        return Result(rows, f"{len(rows)} matching lines", advice="Use a narrower pattern.")

    def neighbours(self, _: Stores, component: Annotated[str, "Its name"]) -> Result:
        """Show a component's edges in the graph, and those of its Kubernetes objects."""
        scope, entity = self._scope, self._entity(component)
        near = {entity} | {
            edge.source for edge in scope.edges if edge.kind == "hosts" and edge.target == entity
        }
        return Result.of(
            "\n".join(scope.describe(edge) for edge in scope.edges if near & {edge.source, edge.target})
        )

    def _entity(self, name: str) -> str:
        if entity := self._scope.find(name):
            return entity
        raise QueryError(unknown("component", name[:100], self._scope.components()))
