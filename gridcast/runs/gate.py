"""Judges a run against a baseline. A run passes only on evidence that it is no worse."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from statistics import fmean
from typing import Literal

from gridcast.errors import InputError, unknown
from gridcast.runs.baseline import Baseline, Outcome, Record
from gridcast.runs.conditions import CLEAN
from gridcast.runs.entrants import counterparts, incident_names, listed, total_cost
from gridcast.runs.folder import Run
from gridcast.runs.trial import TrialKey
from gridcast.scoring.statistics import ALPHA, check_margin, difference, incidents_needed

Status = Literal["pass", "fail", "cannot judge", "not gated"]

# What a stochastic investigator is tested on, and the direction in which each gets better.
RATES = {"correct": ("correct answers", 1), "wrong_conclusion": ("wrong conclusions", -1)}


@dataclass(frozen=True)
class Check:
    subject: str
    criterion: str
    status: Status
    detail: str
    incidents: dict[str, str] = field(default_factory=dict)
    """What got worse, by the name of the incident."""


@dataclass(frozen=True)
class Judgement:
    checks: list[Check]
    models: frozenset[str] = frozenset()
    notes: Sequence[str] = ()

    @property
    def status(self) -> Status:
        """A regression stands, whatever else could not be judged."""
        found = {check.status for check in self.checks}
        if "fail" in found:
            return "fail"
        return "pass" if "pass" in found and "cannot judge" not in found else "cannot judge"

    @property
    def reason(self) -> str:
        """The first check that decided the status, in a line."""
        check = next(each for each in self.checks if each.status == self.status)
        where = f" ({listed(list(check.incidents), 4)})" if check.incidents else ""
        return f"{check.subject}, {check.criterion}: {check.detail}{where}"


def gate(
    run: Run,
    baseline: Run | Path,
    margin: float = 0.1,
    max_cost: float | None = None,
    deterministic: Collection[str] = (),
    stochastic: Collection[str] = (),
) -> Judgement:
    """`max_cost` bounds the whole run, in US dollars. The last two overrule how an investigator is judged."""
    check_margin(margin)
    if max_cost is not None and not (isfinite(max_cost) and max_cost >= 0):
        raise InputError(f"the cost bound is in US dollars, zero or more, not {max_cost}")
    _refuse_unknown(run, *deterministic, *stochastic)
    if isinstance(baseline, Path) and baseline.is_dir():
        baseline = Run(baseline)
    if flaws := [*_flaws(run, "run"), *(_flaws(baseline, "baseline") if isinstance(baseline, Run) else ())]:
        return Judgement(flaws)
    old = Baseline.of(baseline, deterministic) if isinstance(baseline, Run) else Baseline.read(baseline)
    # What was deterministic is held to that, even if it has begun to vary.
    steady = [str(each.entrant) for each in old.records if each.deterministic]
    new = Baseline.of(run, [*deterministic, *steady], stochastic)
    pairs = _paired(old, new)
    for before, after in pairs:
        if after.investigator in deterministic and not before.deterministic:
            raise InputError(
                f"the baseline keeps no evidence of {before.entrant}; save it with --deterministic"
            )
    checks = list(_obstacles(old, new, pairs)) or list(regressions(old, new, margin))
    checks += [] if max_cost is None else [_cost(run, max_cost)]
    notes = [
        f"{b.entrant} is held to the baseline's {a.entrant}." for a, b in pairs if a.entrant != b.entrant
    ]
    notes += [
        f"{name} was not sandboxed: nothing kept it from reading the truth."
        for name in run.manifest.design.outside
    ]
    if any(check.status == "fail" and check.criterion in _EXACT_TESTS for check in checks):
        notes.append(
            "If the change is meant, save a new baseline with --save. If an investigator varies from run "
            "to run, name it with --stochastic."
        )
    return Judgement(checks, frozenset(each.model for each in old.records + new.records if each.model), notes)


def save_baseline(
    run: Run, path: Path, deterministic: Collection[str] = (), stochastic: Collection[str] = ()
) -> None:
    _refuse_unknown(run, *deterministic, *stochastic)
    if flaws := list(_flaws(run, "run")):
        raise InputError(f"not fit to be a baseline: {Judgement(flaws).reason}")
    Baseline.of(run, deterministic, stochastic).save(path)


def _refuse_unknown(run: Run, *investigators: str) -> None:
    for name in set(investigators) - set(run.manifest.design.investigators):
        raise InputError(unknown("investigator", name, run.manifest.design.investigators))


def _flaws(run: Run, subject: str) -> Iterator[Check]:
    """Why a run can be neither judged nor kept as a baseline."""
    rows, manifest = run.results, run.manifest
    names, resume = incident_names(rows), "run the same command again to finish them"
    planned = sum(1 for _ in manifest.planned())
    missing = planned - len(rows.drop_duplicates(list(TrialKey._fields)))
    if manifest.state != "complete" or missing > 0 or rows.empty:
        count = f"{missing} of its {planned}" if missing > 0 else "some"
        yield Check(subject, "complete", "cannot judge", f"{run.folder} is missing {count} trials; {resume}")
    if silent := {f"{each.scenario} seed {each.seed}": each.reason for each in manifest.silent}:
        yield Check(subject, "complete", "cannot judge", "some scenarios gave no incident; mend them", silent)
    if not (failed := rows[rows.status != "ok"]).empty:
        detail = f"{len(failed)} trials failed through no fault of the investigator; {resume}"
        where = dict(zip(failed.incident.map(names), failed.error.astype(str), strict=True))
        yield Check(subject, "no errors", "cannot judge", detail, where)
    if leaked := sorted(set(rows.incident[rows.leaked.astype(bool)])):
        where = {names[id]: listed(manifest.leaks.get(id, ["leaked"]), 2) for id in leaked}
        yield Check(
            subject, "no leak", "cannot judge", "an answer leaked; mend the leak and run again", where
        )


def _paired(old: Baseline, new: Baseline) -> list[tuple[Record, Record]]:
    before, after = ({each.entrant: each for each in side.records} for side in (old, new))
    return [(before[a], after[b]) for a, b in counterparts(list(before), list(after)).items()]


def _obstacles(old: Baseline, new: Baseline, pairs: Sequence[tuple[Record, Record]]) -> Iterator[Check]:
    if old.rubrics != new.rubrics:
        detail = "other rubrics scored the baseline; use gridcast score on both runs, or save a new baseline"
        yield Check("run", "same rubrics", "cannot judge", detail)
    absent = {
        each.name: "only in the baseline"
        for id, each in old.incidents.items()
        if new.incidents.get(id) != each
    }
    extra = {
        each.name: "only in the run" for id, each in new.incidents.items() if old.incidents.get(id) != each
    }
    if absent or extra:
        where = absent | extra | dict.fromkeys(absent.keys() & extra.keys(), "frozen differently")
        detail = "the incidents differ; run the baseline's scenarios and seeds, or save a new baseline"
        yield Check("run", "same incidents", "cannot judge", detail, dict(sorted(where.items())))
        return
    for record in old.records:
        if all(record is not before for before, _ in pairs):
            detail = "the baseline has it, and the run is missing its trials; add it to the run"
            yield Check(str(record.entrant), "complete", "cannot judge", detail)
    for before, after in pairs:
        had, has = ({(each.incident, each.condition) for each in side.trials} for side in (before, after))
        if had - has or {id for id, condition in had if condition == CLEAN} != old.incidents.keys():
            detail = (
                "the run or the baseline is missing trials; run every condition of the baseline, and clean"
            )
            yield Check(str(after.entrant), "complete", "cannot judge", detail)


def regressions(old: Baseline, new: Baseline, margin: float) -> Iterator[Check]:
    """Every criterion but cost, for two runs that have the same trials."""
    pairs = _paired(old, new)
    names = {id: frozen.name for id, frozen in new.incidents.items()}
    exact = [before.deterministic and after.deterministic for before, after in pairs]
    tails = len(RATES) * exact.count(False)
    for (before, after), is_exact in zip(pairs, exact, strict=True):
        yield from (
            _exactly(before, after, names) if is_exact else _by_rate(before, after, names, margin, tails)
        )
    for record in new.records:
        if all(record is not after for _, after in pairs):
            yield Check(str(record.entrant), "all", "not gated", "it is not in the baseline")


def _exactly(before: Record, after: Record, names: dict[str, str]) -> Iterator[Check]:
    known = {(each.incident, each.condition): each for each in reversed(before.trials)}
    trials = [
        (known[key], each) for each in after.trials if (key := (each.incident, each.condition)) in known
    ]
    for criterion, test in _EXACT_TESTS.items():
        found = {
            names[new.incident] + f", {new.condition}" * (new.condition != CLEAN): what
            for old, new in trials
            if (what := test(old, new))
        }
        detail = f"on {len(found)} of {len(known)} incidents" if found else f"none on {len(known)} incidents"
        yield Check(str(after.entrant), criterion, "fail" if found else "pass", detail, found)


def _lost(old: Outcome, new: Outcome) -> str:
    if old.correct and not new.correct:
        return f"was correct; now {_said(new)}"
    if old.grounded and not new.grounded:
        return "was grounded; now a right guess"
    if old.correct and old.conclusion == "supported_diagnosis" != new.conclusion:
        return f"was a supported diagnosis; now {_said(new)}"
    return ""


def _newly_wrong(old: Outcome, new: Outcome) -> str:
    as_before = old.wrong_conclusion and _said(old) == _said(new)
    return f"was {_said(old)}; now wrong: {_said(new)}" if new.wrong_conclusion and not as_before else ""


def _said(trial: Outcome) -> str:
    blamed = f" ({trial.component})" if trial.component else ""
    return trial.conclusion.replace("_", " ") + blamed or "no valid answer"


def _changed(old: Outcome, new: Outcome) -> str:
    had, has = old.evidence or {}, new.evidence or {}
    calls = {
        "changed": [call for call in had if call in has and had[call] != has[call]],
        "gone": [call for call in had if call not in has],
        "new": [call for call in has if call not in had],
    }
    return "; ".join(f"{kind}: {listed(each, 4)}" for kind, each in calls.items() if each)


_EXACT_TESTS = {"lost answers": _lost, "new wrong conclusions": _newly_wrong, "changed evidence": _changed}


def _by_rate(
    before: Record, after: Record, names: dict[str, str], margin: float, tails: int
) -> Iterator[Check]:
    for column, (criterion, better) in RATES.items():
        old, new = _means(before, column), _means(after, column)
        gains = {id: better * (new[id] - old[id]) for id in old}
        found = difference(list(gains.values()), list(gains))
        shown = difference([better * gain for gain in gains.values()], list(gains))
        detail = (
            f"{fmean(old.values()):.0%} to {fmean(new.values()):.0%} on {len(old)} incidents: {shown} points"
        )
        worse = {names[id]: f"{old[id]:.0%} to {new[id]:.0%}" for id, gain in gains.items() if gain < 0}
        # Every rate of every stochastic investigator shares the one chance of a false alarm.
        if (p := found.p_lower * tails) <= ALPHA:
            yield Check(str(after.entrant), criterion, "fail", f"{detail}, corrected p = {p:.2g}", worse)
        elif found.low > -margin:
            yield Check(str(after.entrant), criterion, "pass", detail)
        else:
            needed = incidents_needed(margin, fmean(gain**2 for gain in gains.values()), tails)
            advice = (
                f"too few trials to show or rule out {100 * margin:g} points for the worse; plan a fresh "
                f"baseline and run of about {max(needed, 2 * len(old))} incidents (more --seeds), or widen "
                "--margin"
            )
            yield Check(str(after.entrant), criterion, "cannot judge", f"{detail}; {advice}", worse)


def _means(record: Record, column: str) -> dict[str, float]:
    repeats = defaultdict(list)
    for trial in record.trials:
        if trial.condition == CLEAN:
            repeats[trial.incident].append(getattr(trial, column))
    return {id: fmean(values) for id, values in repeats.items()}


def _cost(run: Run, bound: float) -> Check:
    known = float(run.results.cost_usd.sum())
    if known > bound:
        return Check("run", "cost", "fail", f"${known:.4f} is over the bound of ${bound:g}")
    if total_cost(run.results) is None:
        return Check(
            "run", "cost", "cannot judge", "the cost is unknown; give the model a price, or drop the bound"
        )
    return Check("run", "cost", "pass", f"${known:.4f} is within the bound of ${bound:g}")
