"""Whether an investigator could get at a piece of evidence, shown by getting it with the same tools."""

from collections.abc import Iterator, Sequence

from gridcast.investigators import checked
from gridcast.investigators.case import open_case
from gridcast.investigators.guarded import GuardedTools
from gridcast.investigators.project.evidence import Evidence as Facts
from gridcast.scoring.evidence import Evidence, holds
from gridcast.scoring.patterns import compiled
from gridcast.scoring.presence import records
from gridcast.scoring.truth import Cause
from gridcast.sources.stores import Stores
from gridcast.tools.receipt import Receipt
from gridcast.tools.toolbox import Budget, Toolbox

# Each reply is cut as usual, but there may be any number of them.
_PATIENT = Budget(calls=10_000, total_characters=10**9)
_ALL_OF_IT = "12h"
_PROVIDERS = {"series": "prometheus", "logs": "loki", "spans": "tempo", "table": "sql"}


def by_raw_tools(stores: Stores, evidence: Evidence) -> bool:
    tools = Toolbox(stores, budget=_PATIENT)
    return any(holds(tools.call(*call), evidence) for call in _calls(stores, evidence))


def by_registry(stores: Stores, causes: Sequence[Cause]) -> bool | None:
    """Through the operator's registered queries, change records and readable commits, for every cause."""
    if not (wanted := [cause.evidence for cause in causes if cause.evidence]):
        return None
    facts = checked.open_evidence(open_case(Toolbox(stores, budget=_PATIENT)))
    return all(
        any(holds(receipt, piece) for piece in _cheap_first(pieces) for receipt in _registered(facts, piece))
        for pieces in wanted
    )


def _cheap_first(pieces: Sequence[Evidence]) -> list[Evidence]:
    """A commit or a table takes another process to read."""
    return sorted(pieces, key=lambda piece: (bool(piece.table), bool(piece.commit)))


def _registered(facts: Facts, evidence: Evidence) -> Iterator[Receipt]:
    """The replies of everything in the registry that could hold evidence of this kind."""
    if evidence.commit or evidence.object:
        tools = GuardedTools(facts).tools
        yield (changes := facts.tools.call(tools["changes"], {"hours": 12}))
        if f"commit:{evidence.commit}" in changes.origins:
            yield facts.tools.call(tools["show_commit"], {"commit": evidence.commit})
        return
    provider = next(name for kind, name in _PROVIDERS.items() if getattr(evidence, kind))
    for id, query in facts.scope.queries.items():
        if query.provider == provider:
            yield from facts.collect([id])


def _calls(stores: Stores, evidence: Evidence) -> Iterator[tuple[str, dict[str, str]]]:
    """What someone who knew where to look would ask."""
    incident, pattern = stores.incident, compiled(evidence.match or "")
    found = [at for at, record in enumerate(records(evidence, incident)) if pattern.search(record)]
    if evidence.commit:
        yield "git", {"command": f"show {evidence.commit}"}
    elif evidence.series:
        yield "promql", {"query": evidence.series, "start": _ALL_OF_IT, "step": "30s"}
    elif evidence.table:
        yield "sql", {"query": f"SELECT * FROM {evidence.table} LIMIT 5 OFFSET {found[-1] if found else 0}"}
        if evidence.shows:
            yield "sql", {"query": f"SELECT * FROM {evidence.table} OFFSET {max(0, len(found) - 40)}"}
    elif evidence.logs:
        words = f" |~ `(?i){evidence.match}`" if evidence.match else ""
        yield "logql", {"query": f'{{service_name="{evidence.logs}"}}{words}', "start": _ALL_OF_IT}
        yield "kubectl", {"command": f"logs deployment/{evidence.logs} --tail 20"}
    elif evidence.spans:
        spans = [span for span in incident.spans if span.resource["service.name"] == evidence.spans]
        yield from (("traceql", {"query": spans[at].trace_id}) for at in found[-3:])
    else:
        for each in incident.objects:
            name = f"{each['kind']}/{each['metadata']['name']}".lower()
            if name.startswith(str(evidence.object).lower()):
                yield "kubectl", {"command": f"describe {name}"}
                yield "kubectl", {"command": f"get {name} -o yaml"}
        yield "kubectl", {"command": "get events"}
