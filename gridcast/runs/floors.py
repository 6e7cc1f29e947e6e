"""What can be scored without investigating. An investigator no better than these has shown nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from pathlib import PurePosixPath
from typing import TypeVar

from gridcast.incident.reader import Incident
from gridcast.runs.entrants import headline, incident_names
from gridcast.runs.folder import Run
from gridcast.scoring.statistics import Rate, rate
from gridcast.scoring.truth import Truth

T = TypeVar("T")

_PROMOTIONS, _SERVES_THE_MODEL = "ml.alias_history", "forecast-service"

# A guess or a truth: each cause's component and mechanism. It is empty for no fault.
Causes = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Glance:
    """What shows of an incident before anyone looks, and what was true."""

    seed: int
    alerts: frozenset[tuple[str, str]]
    alerting: str | None
    changed: str | None
    causes: Causes

    @classmethod
    def at(cls, incident: Incident, truth: Truth) -> "Glance":
        first = min(incident.alerts, key=lambda alert: alert.fired_at, default=None)
        return cls(
            seed=truth.seed,
            alerts=frozenset((alert.name, alert.component) for alert in incident.alerts),
            alerting=first.component if first else None,
            changed=_last_changed(incident),
            causes=frozenset((cause.component, cause.mechanism) for cause in truth.causes),
        )


@dataclass(frozen=True)
class Floor:
    name: str
    method: str
    correct: Rate | None
    """None for a floor that names no mechanism, or that cannot be worked out on these incidents."""
    component: Rate | None


def floors_of(run: Run) -> list[Floor]:
    """On the incidents of the headline."""
    glances = _glances(run, tuple(incident_names(headline(run.results))))
    return floors(glances) if glances else []


# The page, the figures and the terminal each ask, and reading every incident's history is the slow part.
@lru_cache(maxsize=1)
def _glances(run: Run, incidents: tuple[str, ...]) -> list[Glance]:
    return [Glance.at(run.incident(id), run.truth(id)) for id in incidents]


def floors(glances: Sequence[Glance]) -> list[Floor]:
    def hits(test: Callable[[Glance], bool]) -> Rate:
        return rate([test(each) for each in glances], range(len(glances)))

    cause = _commonest(each.causes for each in glances)
    component = _commonest(_components(each.causes) for each in glances)
    lookup = _lookup(glances)
    return [
        Floor(
            "constant guess",
            "the commonest cause here, always",
            hits(lambda each: each.causes == cause),
            hits(lambda each: _components(each.causes) == component),
        ),
        Floor(
            "alerting service",
            "blame the first alert's component",
            None,
            hits(lambda each: _components(each.causes) == {each.alerting}),
        ),
        Floor(
            "latest change",
            "blame the service whose manifest or model changed last",
            None,
            hits(lambda each: _components(each.causes) == {each.changed}),
        ),
        Floor(
            "alert lookup",
            "the alerts' usual cause on other seeds" if lookup else "needs a run with two seeds or more",
            hits(lambda each: each.causes == lookup[each]) if lookup else None,
            hits(lambda each: _components(each.causes) == _components(lookup[each])) if lookup else None,
        ),
    ]


def _lookup(glances: Sequence[Glance]) -> dict[Glance, Causes]:
    """Each incident's guess: the commonest cause of the likest set of alerts, on every seed but its own."""
    by_seed = defaultdict(list)
    for each in glances:
        by_seed[each.seed].append(each)
    everything = Counter((each.alerts, each.causes) for each in glances)
    guesses = {}
    for held_out in by_seed.values() if len(by_seed) > 1 else ():
        learnt = everything - Counter((each.alerts, each.causes) for each in held_out)
        for each in held_out:
            # Ties go by name: the order of the incidents would give away the one that is held out.
            _, guesses[each] = max(
                learnt, key=lambda known: (_likeness(known[0], each.alerts), learnt[known], sorted(known[1]))
            )
    return guesses


def _likeness(these: frozenset[T], those: frozenset[T]) -> float:
    return len(these & those) / (len(these | those) or 1)


def _last_changed(incident: Incident) -> str | None:
    changes = [
        (commit.time, path.stem)
        for commit in reversed(incident.commits)
        for path in map(PurePosixPath, commit.files)
        if path.parent.name == "deploy"
    ]
    if _PROMOTIONS in incident.table_names:
        moves = incident.table(_PROMOTIONS)["changed_at"].to_pylist()
        changes += [(moved.timestamp(), _SERVES_THE_MODEL) for moved in moves]
    return max(changes, key=itemgetter(0))[1] if changes else None


def _components(causes: Causes) -> frozenset[str]:
    return frozenset(component for component, _ in causes)


def _commonest(items: Iterable[frozenset[T]]) -> frozenset[T]:
    return Counter(items).most_common(1)[0][0]
