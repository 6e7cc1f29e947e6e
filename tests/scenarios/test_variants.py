import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from gridcast.incident.reader import Incident
from gridcast.scenarios import catalogue, experiments, noise
from gridcast.scenarios.commits import Commit, Release
from gridcast.scenarios.freezing import freeze
from gridcast.scenarios.protocol import play
from gridcast.scenarios.variants import Variant
from gridcast.scoring.truth import Truth
from gridcast.sources.errors import Unavailable
from gridcast.sources.stores import Stores


def variant(name, seed=0, salt=""):
    return Variant(catalogue.select(names=[name])[0], seed, salt)


def variants(name, count):
    scenario = variant(name).scenario
    return [Variant(scenario, seed) for seed in range(1, count + 1)]


def test_seed_zero_is_the_scenario_as_written():
    plain = variant("K")
    assert plain.script == plain.scenario.script()


def test_seeds_differ_in_date_hour_history_and_phase():
    drawn = variants("G", 12)
    setups = [each.setup() for each in drawn]
    assert len({each.start.date() for each in setups}) > 9
    assert len({each.start.hour for each in setups}) > 5
    assert len({each.repository.commits[-1].message for each in setups}) > 2

    def phase(script):
        cause = next(at for at, step in enumerate(script.steps) if step.cause)
        return sum(step.after for step in script.steps[: cause + 1]) % 300

    assert len({phase(each.script) for each in drawn}) > 8


def test_a_salt_changes_even_seed_zero_and_gives_the_same_variant_again():
    public, private = variant("K"), variant("K", salt="pepper")
    assert private.setup().start != public.setup().start
    assert private.incident_id("embedded") != public.incident_id("embedded")
    assert private.script == variant("K", salt="pepper").script != variant("K", salt="paprika").script


def test_noise_comes_before_and_after_the_cause_and_spares_its_service_afterwards():
    for each in variants("C", 15):
        steps = each.script.steps
        cause = next(at for at, step in enumerate(steps) if step.cause)
        assert sum(isinstance(step.change, Commit) for step in steps[:cause]) >= 2
        later = set().union(*(step.change.touches() for step in steps[cause + 1 :]))
        assert later and not later & {"feature-service", "forecast-service"}


def test_the_cause_is_worded_as_the_noise_is():
    subjects, authors = {True: set(), False: set()}, {True: set(), False: set()}
    for each in variants("A", 40):
        for step in each.script.steps:
            if isinstance(step.change, Release):
                subjects[step.cause].add(re.sub(r".*: | \(OPS.*", "", step.change.message))
                authors[step.cause].add(step.change.author)
    assert len(subjects[True]) > 8 and subjects[True] <= subjects[False]
    assert authors[True] == authors[False]


def test_no_version_is_released_twice():
    for each in variants("F", 20):
        tags = Counter(
            (step.release.service, step.release.version) for step in each.script.steps if step.release
        )
        assert max(tags.values()) == 1


def test_a_message_that_the_scenario_gives_is_kept():
    [cause] = [step for step in variant("alibi-commit", 3).script.steps if step.cause]
    assert "verified safe" in cause.release.message


def test_all_the_noise_at_once_raises_no_alert_but_leaves_warnings(monkeypatch):
    monkeypatch.setattr(noise, "_CHANCE_A_MINUTE", 1)
    busy = variant("healthy", 5)
    outcome = busy.stage(lambda stage: play(busy.script, stage))
    assert len(outcome.steps) > 30
    assert [alert.name for alert in outcome.alerts] == ["ManualPage"]
    assert {"warning", "error"} <= {line.level for line in outcome.snapshot.logs}


def test_a_noisy_variant_has_the_same_bytes_in_another_process(frozen, tmp_path):
    command = [sys.executable, "-m", "gridcast", "freeze", "hoarder", "--seed", "2"]
    subprocess.run(
        [*command, "--out", tmp_path / "again"], check=True, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert (tmp_path / "again/incident.json").read_text() == (
        frozen("hoarder", 2) / "incident.json"
    ).read_text()


def test_what_a_release_retains_grows_until_the_container_is_killed(frozen):
    incident = Incident(frozen("hoarder", 2))
    [cause] = Truth.beside(incident.folder).causes
    memory = max(
        (
            each.values[each.values > 0]
            for each in incident.series
            if each.labels["__name__"] == "container_memory_working_set_bytes"
            and each.labels["container"] == cause.component
        ),
        key=max,
    )
    assert len({round(each / 2**20) for each in memory}) > 5 and memory.max() > 2 * memory.min()
    assert "OOMKilled" in json.dumps(incident.objects)


def test_a_log_store_that_is_down_refuses_queries_while_the_kubelet_keeps_the_lines(frozen):
    stores = Stores(Incident(frozen("blind-spot")))
    with pytest.raises(Unavailable, match="503"):
        _ = stores.logql
    assert any("password authentication failed" in line.line for line in stores.incident.logs)


def test_a_log_store_that_came_back_lacks_the_lines_in_between(tmp_path):
    path = tmp_path / "gap.yaml"
    path.write_text(
        "id: gap\ntitle: A gap\nsteps:\n- log_store: {down: true}\n- {after: 5m, log_store: {down: false}}\n"
        "- {cause: true, replicas: {service: planning-api, count: 0}}\n"
        "truth: {component: planning-api, mechanism: scaled-to-zero}\n"
    )
    incident = freeze(variant(str(path)).scenario, 0, tmp_path / "incident")
    [(start, end)] = incident.log_gaps
    ended = int(incident.ended_at.timestamp() * 1000)
    found = Stores(incident).logql.range('{service_name="ingestion"}', ended - 3_600_000, ended, limit=1000)
    assert {(entry.time >= start) + (entry.time >= end) for entry in found} == {0, 2}


def test_a_new_token_ends_an_expiry(tmp_path):
    path = tmp_path / "renewed.yaml"
    path.write_text(
        "id: renewed\ntitle: Renewed\nsteps:\n- vendor: {name: grid-telemetry, expire_token: true}\n"
        "- {after: 90s, rotate_secret: {secret: vendor-api, restart: ingestion}}\n"
    )
    renewed = variant(str(path))
    outcome = experiments.replay(renewed, lambda _: True, renewed.setup().start + 2 * experiments.GRACE)
    assert not outcome.alerts
    assert sum("HTTP 401" in line.line for line in outcome.snapshot.logs) == 2
