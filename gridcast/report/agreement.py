"""Whether the two hosts agree: the alerts, each signature's finding, and the decisive figures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gridcast.errors import Finding, InputError
from gridcast.incident.reader import Incident
from gridcast.investigators import checked
from gridcast.investigators.case import open_case
from gridcast.investigators.project import providers
from gridcast.investigators.project.triage import collect, triage
from gridcast.report.table import Table
from gridcast.runs.intake import folders
from gridcast.scenarios import catalogue, experiments, freezing
from gridcast.scenarios.protocol import play
from gridcast.scenarios.variants import Variant
from gridcast.scoring.truth import Truth
from gridcast.sources.errors import QueryError
from gridcast.sources.stores import Stores
from gridcast.tools.toolbox import Toolbox
from gridcast.world.recording import Recording

FACTOR = 2


@dataclass(frozen=True)
class Reading:
    """What the operator's project file sees in one incident."""

    alerts: frozenset[str]
    findings: dict[str, str]
    figures: dict[str, float]
    """By query id, for each registered query that gives one number."""


class Figure(NamedTuple):
    query: str
    embedded: float
    kind: float | None

    def __str__(self) -> str:
        return f"{self.query} {_written(self.embedded)} / {_written(self.kind)}"


@dataclass(frozen=True)
class Pair:
    scenario: str
    embedded: Reading
    kind: Reading
    control: Reading
    """The embedded host at the same moment, without the cause."""

    @property
    def figures(self) -> list[Figure]:
        """The decisive ones: those that the cause moves."""
        return [
            Figure(query, value, self.kind.figures.get(query))
            for query, value in self.embedded.figures.items()
            if not close(value, self.control.figures.get(query, 0))
        ]

    @property
    def differences(self) -> dict[str, list[str]]:
        embedded, kind = self.embedded, self.kind
        return {
            "alerts": [f"{name} only embedded" for name in sorted(embedded.alerts - kind.alerts)]
            + [f"{name} only on kind" for name in sorted(kind.alerts - embedded.alerts)],
            "findings": [
                f"{id} {embedded.findings.get(id, 'out of scope')} / {kind.findings.get(id, 'out of scope')}"
                for id in embedded.findings | kind.findings
                if embedded.findings.get(id) != kind.findings.get(id)
            ],
            "figures": [str(each) for each in self.figures if not close(each.embedded, each.kind)],
        }


def close(one: float, other: float | None) -> bool:
    if other is None:
        return False
    return one * other >= 0 and max(abs(one), abs(other)) <= FACTOR * min(abs(one), abs(other))


def read(incident: Incident) -> Reading:
    with Stores(incident) as stores:
        case = open_case(Toolbox(stores))
        evidence = checked.open_evidence(case)
        collect(evidence, in_prompt=False)
        facts = {}
        for query in (each for each in case.project.queries if each.provider != "tempo"):
            with suppress(QueryError):  # The scenario may have taken its store down.
                facts[query.id] = providers.run(query, stores, case.project.sources).values
    return Reading(
        frozenset(f"{each.name}@{each.component}" for each in incident.alerts),
        dict(triage(evidence).findings),
        {id: float(each[0]) for id, each in facts.items() if len(each) == 1 and not isinstance(each[0], str)},
    )


def pairs(
    paths: Sequence[Path], scenarios: Sequence[str] = (), salt: str = "", weather: Recording | None = None
) -> Iterator[Pair]:
    """Each incident from kind at these paths, with the same variant frozen afresh on the embedded host."""
    incidents = [Incident(folder) for path in paths for folder in folders(path)]
    if other := next((each for each in incidents if each.host != "kind"), None):
        raise InputError(
            f"{other.folder} is from the {other.host} host; give incidents frozen with --estate kind"
        )
    own = {each.id: each for each in catalogue.select(names=scenarios)} if scenarios else {}
    for incident in incidents:
        truth = Truth.beside(incident.folder)
        scenario = own.get(truth.scenario) or catalogue.select(names=[truth.scenario])[0]
        variant = Variant(scenario, truth.seed, salt, weather)
        if variant.setup().repository.commits[0].time != incident.commits[0].time:
            raise InputError(
                f"{incident.folder} is another variant of {truth.scenario}; "
                "was it frozen with a --salt or --weather?"
            )
        embedded, control = _on_embedded(variant)
        name = truth.scenario + (f" (seed {truth.seed})" if truth.seed else "")
        yield Pair(name, embedded, read(incident), control)


def _on_embedded(variant: Variant) -> tuple[Reading, Reading]:
    """The variant, and its control under the same alerts and window."""
    outcome = variant.stage(partial(play, variant.script))
    control = replace(outcome, snapshot=experiments.control(variant, outcome.ended_at).snapshot)
    with TemporaryDirectory() as scratch:
        return (
            read(freezing.save(variant, outcome, Path(scratch, "incident"))),
            read(freezing.save(variant, control, Path(scratch, "control"))),
        )


def table(compared: Sequence[Pair]) -> Table:
    rows = []
    for pair in compared:
        differences = pair.differences
        matches = [id for id, finding in pair.kind.findings.items() if finding == "match"]
        agreed = {
            "alerts": sorted(name.partition("@")[0] for name in pair.kind.alerts),
            "findings": matches or ["no match"],
            "figures": [str(each) for each in pair.figures if str(each) not in differences["figures"]],
        }
        rows.append([pair.scenario, *(_cell(agreed[part], differences[part], part) for part in agreed)])
    counts = [
        f"{part} on {sum(not pair.differences[part] for pair in compared)} of {len(compared)}"
        for part in ("alerts", "findings", "figures")
    ]
    columns = ["Scenario", "Alerts", "Signatures that match", "Decisive figures, embedded / kind"]
    return Table("Embedded and kind", columns, rows, [f"The hosts agree: {', '.join(counts)}."])


def require_agreement(compared: Sequence[Pair]) -> None:
    if differing := [pair.scenario for pair in compared if any(pair.differences.values())]:
        raise Finding(f"the hosts differ on {', '.join(differing)}")


def _cell(agreed: list[str], differing: list[str], part: str) -> str:
    shown = agreed if part == "figures" or not differing else []
    return "; ".join([*shown, *(f"DIFFERS: {each}" for each in differing)]) or "none"


def _written(value: float | None) -> str:
    return "none" if value is None else f"{value:.0f}" if abs(value) >= 100 else f"{value:.2g}"
