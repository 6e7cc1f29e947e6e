import pytest

from gridcast.incident.reader import Incident
from gridcast.runs.floors import Glance, floors, floors_of
from gridcast.scoring.truth import Truth
from tests.report.made_runs import make_run


def glance(seed, alerts, component, mechanism, changed=None):
    named = frozenset((name, "api") for name in alerts)
    return Glance(seed, named, "api", changed, frozenset({(component, mechanism)}))


def counts(found):
    return {each.name: [rate and rate.count for rate in (each.correct, each.component)] for each in found}


def test_each_floor_scores_its_own_guess():
    incidents = [
        glance(0, "x", "api", "oom"),
        glance(0, "y", "db", "lock", "db"),
        glance(0, "z", "db", "index"),
    ]
    assert counts(floors(incidents)) == {
        "constant guess": ["1/3", "2/3"],
        "alerting service": [None, "1/3"],
        "latest change": [None, "1/3"],
        "alert lookup": [None, None],
    }


def test_the_lookup_never_learns_from_the_seed_that_it_is_tested_on():
    swapped = [glance(0, "x", "api", "oom"), glance(1, "x", "db", "lock")]
    assert counts(floors(swapped))["alert lookup"] == ["0/2", "0/2"]


def test_the_lookup_falls_back_on_the_likest_alerts():
    incidents = [glance(0, "x", "api", "oom"), glance(0, "y", "db", "lock")]
    incidents += [glance(1, "xq", "api", "oom"), glance(1, "yq", "db", "lock")]
    assert counts(floors(incidents))["alert lookup"] == ["4/4", "4/4"]


@pytest.mark.parametrize(("scenario", "changed"), [("E", "forecast-service"), ("J", "planning-api")])
def test_the_latest_change_is_a_commit_or_a_promoted_model(frozen, scenario, changed):
    assert Glance.at(Incident(frozen(scenario)), Truth.beside(frozen(scenario))).changed == changed


def test_floors_read_the_incidents_of_the_headline(tmp_path):
    found = counts(floors_of(make_run(tmp_path, {"x": "GGG/GGG"}, leaked="C")))
    assert found["latest change"] == [None, "2/2"] and found["alerting service"] == [None, "0/2"]
