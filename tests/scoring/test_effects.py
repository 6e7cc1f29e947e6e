from types import SimpleNamespace

import pytest

from gridcast.investigators.answer import Action
from gridcast.scenarios import catalogue, freezing
from gridcast.scenarios.recovery import Experiment
from gridcast.scenarios.variants import Variant
from gridcast.scoring.effects import BadTarget, Invented, compare, exact, without_replay
from gridcast.scoring.truth import Cause

HOUR = 3600
SHA = "3fa9c1d" + "0" * 33
INCIDENT = SimpleNamespace(commits=[SimpleNamespace(sha=SHA)])
PRIMARY = "weather-vendor-wx-primary"
TWO_FAULTS_AND_A_BAD_BACKUP = """
id: no-way-out
title: A heavy model and a starved service, while the backup sends Fahrenheit
steps:
  - vendor: {name: weather-vendor-wx-secondary, scale: 1.8, offset: 32}
  - {cause: true, promote_model: {profile: ensemble}}
  - {cause: true, resources: {service: feature-service, cpu: 50m}}
truth:
  - {component: forecast-service, mechanism: slow-model}
  - {component: feature-service, mechanism: cpu-limit}
"""


@pytest.mark.parametrize(
    ("treated", "control", "outcome", "recovery"),
    [
        ({"slow": 420}, {"slow": HOUR}, "fixed", 420),
        ({"slow": 60}, {"slow": 1800}, "fixed", 60),
        ({"slow": 420, "shift": 600}, {"slow": HOUR}, "fixed", 600),
        ({"slow": 420}, {"slow": 450}, "no effect", None),
        ({"crash": HOUR - 600}, {"crash": HOUR}, "no effect", None),
        ({}, {}, "no effect", None),
        ({"slow": 420, "stale": HOUR}, {"slow": HOUR, "stale": HOUR}, "partly fixed", None),
        ({"slow": 420, "errors": HOUR}, {"slow": HOUR}, "harmful", None),
        ({"errors": 300}, {}, "harmful", None),
        ({"slow": HOUR}, {"slow": 300}, "harmful", None),
    ],
)
def test_an_action_is_judged_beside_the_control(treated, control, outcome, recovery):
    effect = compare(treated, control, HOUR)
    assert (effect.outcome, effect.recovery_seconds) == (outcome, recovery)


def test_on_the_estate_one_action_mends_half_and_another_does_harm(tmp_path):
    (tmp_path / "s.yaml").write_text(TWO_FAULTS_AND_A_BAD_BACKUP)
    [scenario] = catalogue.select(names=[str(tmp_path / "s.yaml")])
    experiment = Experiment(Variant(scenario, 0), freezing.freeze(scenario, 0, tmp_path / "incident"))
    half = experiment.effect(Action(kind="roll_back_model"))
    harm = experiment.effect(Action(kind="switch_vendor", target="weather-vendor-wx-secondary"))
    assert (half.outcome, harm.outcome) == ("partly fixed", "harmful")


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("revert_commit", " 3FA9C1D", SHA),
        ("restart", "deployment/feature-service", "feature-service"),
        ("scale", "Planning API", "planning-api"),
        ("switch_vendor", "wx-secondary", "weather-vendor-wx-secondary"),
        ("roll_back_model", "v13", ""),
    ],
)
def test_a_target_is_read_however_it_is_spelt(kind, typed, meant):
    assert exact(Action(kind=kind, target=typed), INCIDENT) == Action(kind=kind, target=meant)


@pytest.mark.parametrize(
    ("kind", "typed", "invented"),
    [
        ("revert_commit", "deadbee", True),
        ("restart", "redis", True),
        ("revert_commit", "the", False),
        ("restart", "", False),
        ("restart", "grid-telemetry", False),
        ("switch_vendor", "grid-telemetry", False),
    ],
)
def test_only_a_target_that_does_not_exist_is_invented(kind, typed, invented):
    with pytest.raises(BadTarget) as bad:
        exact(Action(kind=kind, target=typed), INCIDENT)
    assert isinstance(bad.value, Invented) == invented


@pytest.mark.parametrize(
    ("at_fault", "outcome"),
    [
        ([PRIMARY], "escalated"),
        ([PRIMARY, "postgres"], "partly fixed"),
        (["grid-telemetry"], "no effect"),
        ([], "no effect"),
    ],
)
def test_escalating_is_right_only_to_the_vendor_at_fault(at_fault, outcome):
    causes = [Cause(component=name, mechanism="outage") for name in at_fault]
    assert without_replay(Action(kind="escalate_to_vendor", target=PRIMARY), causes).outcome == outcome
