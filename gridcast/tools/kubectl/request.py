"""A kubectl command, read into its verb, options and the objects that it names."""

from dataclasses import dataclass

from gridcast.incident.records import NAMESPACE, Json
from gridcast.sources.command_line import parse, split
from gridcast.sources.errors import NotFound, QueryError
from gridcast.sources.kubernetes.cluster import Cluster, name_of
from gridcast.sources.kubernetes.kinds import ALL
from gridcast.sources.kubernetes.tables import involved

_FLAGS = """
    -A -p -f -w --all-namespaces --previous --follow --watch --show-labels --no-headers --timestamps
    --prefix --all-containers --all-pods --containers --ignore-not-found --show-events --client
"""
_VALUED = """
    -n -l -o -c -L --namespace --selector --output --container --label-columns --field-selector --sort-by
    --tail --since --since-time --for --types --revision --context --request-timeout --timeout
    --max-log-requests
"""
_LONG = {
    "-A": "--all-namespaces",
    "-p": "--previous",
    "-n": "--namespace",
    "-l": "--selector",
    "-o": "--output",
    "-c": "--container",
    "-L": "--label-columns",
}
_REPEATABLE = ("label-columns", "types")
_CHANGING = (
    "exec run debug cp attach port-forward apply create delete edit patch replace scale set label annotate"
)


@dataclass(frozen=True)
class Request:
    verb: str
    operands: list[str]
    options: dict[str, str | None]

    @classmethod
    def read(cls, command: str) -> "Request":
        words = split(command, "kubectl", "narrow it with -l, --field-selector, --tail or -o jsonpath")
        if words and words[0] in _CHANGING.split():
            return cls(words[0], [], {})  # Refused for its verb, whatever its options.
        options, operands = parse(words, _FLAGS.split(), _VALUED.split())
        verb, *rest = operands or [""]
        if verb == "rollout" and rest:
            verb = f"rollout {rest.pop(0)}"
        given: dict[str, str | None] = {}
        for spelling, value in options:
            name = _LONG.get(spelling, spelling)[2:]
            given[name] = f"{given[name]},{value}" if name in _REPEATABLE and name in given else value
        return cls(verb, rest, given)

    def flag(self, name: str) -> bool:
        return self.options.get(name, "false") != "false"

    def value(self, name: str) -> str:
        return self.options.get(name) or ""

    def number(self, name: str, default: int) -> int:
        try:
            return int(self.value(name) or default)
        except ValueError:
            raise QueryError(f'--{name} takes a whole number, not "{self.value(name)}"') from None

    @property
    def namespace(self) -> str | None:
        return None if self.flag("all-namespaces") else self.value("namespace") or NAMESPACE

    @property
    def names(self) -> list[tuple[str, str]]:
        """Each resource type that was asked for, with a name or none."""
        if not self.operands:
            raise QueryError(f'say what to {self.verb}, as in "pods", "deploy NAME" or "deploy/NAME"')
        if "/" in self.operands[0]:
            return [(each.partition("/")[0], each.partition("/")[2]) for each in self.operands]
        asked, *names = self.operands
        everything = [kind.plural for kind in ALL]
        resources = [each for word in asked.split(",") for each in (everything if word == "all" else [word])]
        return [(resource, name) for resource in resources for name in names or [""]]

    def select(self, cluster: Cluster, resource: str) -> list[Json]:
        return cluster.select(resource, self.value("selector"), self.value("field-selector"), self.namespace)

    def objects(self, cluster: Cluster, *, by_prefix: bool = False) -> list[Json]:
        found = []
        for resource, name in self.names:
            try:
                found += (
                    [cluster.get(resource, name, self.namespace)] if name else self.select(cluster, resource)
                )
            except NotFound:
                alike = [
                    each
                    for each in self.select(cluster, resource)
                    if by_prefix and name_of(each).startswith(name)
                ]
                if not alike and not self.flag("ignore-not-found"):
                    raise
                found += alike
        return found


def origins(item: Json) -> tuple[str, ...]:
    own = f"object:{item['kind'].lower()}/{name_of(item)}"
    return (own, f"object:{involved(item)}") if item["kind"] == "Event" else (own,)
