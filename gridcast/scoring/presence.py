"""Whether an incident holds a piece of evidence at all, whatever anyone asked of it."""

import json
from collections.abc import Iterable

from gridcast.incident.history import checkout
from gridcast.incident.reader import Incident
from gridcast.incident.records import Json
from gridcast.scoring.evidence import Evidence, selector
from gridcast.scoring.patterns import compiled


def present(evidence: Evidence, incident: Incident) -> bool:
    pattern = compiled(evidence.match or "")
    found = [record for record in records(evidence, incident) if pattern.search(record)]
    return bool(found) and evidence.in_rows(found)


def records(evidence: Evidence, incident: Incident) -> Iterable[str]:
    """Each record of the kind and source that the evidence names, as text."""
    if evidence.commit:
        commits = enumerate(incident.commits)
        return (_commit(incident, at) for at, each in commits if each.sha.startswith(evidence.commit))
    if evidence.logs:
        return (line.line for line in incident.logs if line.service_name == evidence.logs)
    if evidence.series:
        chosen = selector(evidence.series)
        return (json.dumps(series.labels) for series in incident.series if chosen(series.labels))
    if evidence.table:
        rows = incident.table(evidence.table).to_pylist() if evidence.table in incident.table_names else []
        return (" | ".join(map(str, row.values())) for row in rows)
    if evidence.object:
        start = evidence.object.lower()
        return (
            json.dumps(each) for each in incident.objects if any(n.startswith(start) for n in _names(each))
        )
    return (
        f"{span.name} {span.status} {span.status_message} {json.dumps(span.attributes)}"
        for span in incident.spans
        if span.resource.get("service.name") == evidence.spans
    )


def _commit(incident: Incident, at: int) -> str:
    """With its files as they were before, since the fault may be a line that it removed."""
    commit, before = incident.commits[at], checkout(incident.commits[:at])
    files = (f"{path}\n{before.get(path, '')}\n{text or ''}" for path, text in commit.files.items())
    return "\n".join([commit.message, *files])


def _names(item: Json) -> list[str]:
    """An event also goes by the name of the object that it is about."""
    about = item.get("involvedObject", {})
    return [
        f"{item['kind']}/{item['metadata']['name']}".lower(),
        f"{about.get('kind')}/{about.get('name')}".lower(),
    ]
