import pytest

from gridcast.errors import InputError
from gridcast.scenarios import catalogue

EXAMPLE = """\
id: tight-timeout
title: The ingestion timeout is cut below the historian's latency
vary:
  latency: [4, 6, 9]
  timeout: [2, 1, 3]
steps:
  - vendor: {name: grid-telemetry, delay_seconds: $latency}
  - after: 3m
    cause: true
    config: {service: ingestion, set: {INGEST_HTTP_TIMEOUT_SECONDS: $timeout}}
truth:
  component: ingestion
  mechanism: timeout-too-low
"""
CONFIG = "config: {service: ingestion, set: {INGEST_HTTP_TIMEOUT_SECONDS: $timeout}}"


def load(tmp_path, old="", new=""):
    assert old in EXAMPLE
    (tmp_path / "my.yaml").write_text(EXAMPLE.replace(old, new))
    return catalogue.select(names=[str(tmp_path / "my.yaml")])[0]


def test_seed_zero_takes_each_first_value_and_other_seeds_draw(tmp_path):
    scenario = load(tmp_path)
    delays = [scenario.script(seed).steps[0].vendor.delay_seconds for seed in range(12)]
    assert delays[0] == 4
    assert set(delays) == {4, 6, 9}


@pytest.mark.parametrize("typed", ["180s", "3M", "3 min", "3 minutes", "2m60s", "0.05h"])
def test_a_duration_is_read_as_people_type_it(tmp_path, typed):
    assert load(tmp_path, "3m", typed).script().steps[1].after == 180


@pytest.mark.parametrize(
    ("typed", "limits"),
    [("cpu: 0.05", ("50m", None)), ("cpu: 2", ("2", None)), ("memory: 160 MiB", (None, "160Mi"))],
)
def test_a_quantity_is_read_as_people_type_it(tmp_path, typed, limits):
    change = load(tmp_path, CONFIG, f"resources: {{service: Ingestion, {typed}}}").script().steps[1].resources
    assert (change.cpu, change.memory) == limits


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "service: ingestion",
            "service: ingestoin",
            ':10: unknown service "ingestoin"; did you mean "ingestion"?',
        ),
        ("service: ingestion", "service: grid-telemetry", ":10: grid-telemetry is run by another company"),
        ("config:", "confg:", ':10: unknown key "confg"; did you mean "config"?'),
        ("$timeout", "$timeuot", ':10: unknown variable "timeuot"; did you mean "timeout"?'),
        ("[4, 6, 9]", "[4, -1]", ":7: delay_seconds: "),
        ("after: 3m", "after: 3", ':8: the duration "3" needs a unit'),
        ("    cause: true\n", "", ":6: mark the step that is the cause"),
        ("timeout-too-low", "timeout-to-low", ':13: unknown mechanism "timeout-to-low"; did you mean'),
        (CONFIG, "resources: {service: ingestion, memory: 160m}", "too few to start a container"),
        (CONFIG, "resources: {service: ingestion, cpu: 50M}", "write thousandths as 50m"),
        (
            CONFIG,
            "release: {service: ingestion, edits: {file: services/ingestion.py, find: self, replace: x}}",
            "exactly once",
        ),
        ("too-low\n", "too-low\n  evidence: {logs: ingest}", ':14: unknown service "ingest"; did you mean'),
        ("too-low\n", "too-low\n  evidence: {table: plans}", ':14: give the table "plans" with its schema'),
        (
            f"{CONFIG}\ntruth:",
            "restart: {service: ingestion}\ntruth:\n  evidence: {commit: cause}",
            ":12: the cause makes no commit",
        ),
        ("title: ", "title:\N{NO-BREAK SPACE}", ":2: a no-break space"),
        ("id: ", "```yaml\nid: ", ":1: broken YAML: remove the ``` lines"),
        ("delay_seconds: $latency", "drop_zones: [Tamal]", 'unknown zone "Tamal"; did you mean "tamale"?'),
    ],
)
def test_a_mistake_is_named_with_its_line_before_any_work(tmp_path, old, new, message):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, old, new)
    assert message in str(refusal.value)


@pytest.mark.parametrize("typed", ["3.10", "010", "off", "2026-01-31", "1:30", "0.00001", "2", "true"])
def test_a_setting_keeps_the_spelling_that_yaml_would_change(tmp_path, typed):
    assert list(load(tmp_path, "$timeout", typed).script().steps[1].config.set.values()) == [typed]


def test_a_vendors_numbers_are_read_as_people_type_them(tmp_path):
    typed = "delay_seconds: 1m, scale: 1e3, offset: 0.50, freeze: Yes"
    vendor = load(tmp_path, "delay_seconds: $latency", typed).script().steps[0].vendor
    assert (vendor.delay_seconds, vendor.freeze) == (60, True)
    assert (vendor.scale, vendor.offset) == ({"load_mw": 1000}, {"load_mw": 0.5})


def test_evidence_is_named_in_any_letter_case(tmp_path):
    typed = "[{logs: Ingestion}, {table: ML.Models, columns: version, shows: Recent}, {commit: Cause}]"
    [cause] = load(tmp_path, "truth:", f"truth:\n  evidence: {typed}").script().truth
    logs, table, commit = cause.evidence
    assert (logs.logs, commit.commit) == ("ingestion", "cause")
    assert (table.table, table.columns, table.shows) == ("ml.models", ("version",), "recent")


def test_scenarios_are_found_by_suite_and_by_id_in_any_case():
    assert "".join(each.id for each in catalogue.select()) == "ABCDEFGHIJKLMNO"
    assert [each.id for each in catalogue.select(names=["k", "Healthy", "K"])] == ["K", "healthy"]
    with pytest.raises(InputError, match='did you mean "published"'):
        catalogue.select("publshed")
