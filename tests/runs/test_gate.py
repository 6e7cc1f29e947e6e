import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks.error_rates import DISAGREEMENT, gate_outcomes
from gridcast.scoring.statistics import incidents_needed
from tests.report.made_runs import HOSTILE, gridcast, make_run


@pytest.fixture
def judge(tmp_path):
    """Gates one made run against another, through a saved baseline file."""

    def judge(before, after, *options, **settings):
        old = make_run(tmp_path / "old", before)
        assert gridcast("gate", old.folder, "--save", tmp_path / "baseline.json")[0] == 0
        shutil.rmtree(old.folder)
        new = make_run(tmp_path / "new", after, **settings)
        return gridcast("gate", new.folder, "--baseline", tmp_path / "baseline.json", *options)

    return judge


def test_an_unchanged_deterministic_investigator_passes(judge, tmp_path):
    assert judge({"rules": "GaW"}, {"rules": "GaW/GaW"})[0] == 0
    assert ElementTree.parse(tmp_path / "new/gate.xml").getroot().attrib == {
        "tests": "3",
        "failures": "0",
        "errors": "0",
    }


@pytest.mark.parametrize(
    ("after", "said"),
    [("aa", "was correct; now insufficient evidence"), ("ga", "now a right guess"), ("GW", "now wrong")],
)
def test_one_worse_answer_fails_a_deterministic_investigator(judge, after, said):
    status, output = judge({"rules": "Ga"}, {"rules": after})
    assert status == 1 and said in output


def test_a_gain_elsewhere_does_not_hide_a_lost_answer(judge, tmp_path):
    assert judge({"loop@mock": "ga"}, {"loop@mock": "ag"})[0] == 1
    for name in ("gate.md", "gate.xml"):
        text = (tmp_path / "new" / name).read_text()
        assert "A seed 0" in text and "B seed 0" not in text and "not a real model" in text


def test_changed_evidence_fails_and_names_the_receipt(judge):
    status, output = judge({"rules": "G"}, {"rules": "G"}, output="replicas: [redacted]")
    assert status == 1 and "changed: query api-logs" in output


def test_a_deterministic_investigator_that_begins_to_vary_fails(judge):
    assert judge({"rules": "GG/GG"}, {"rules": "GG/Ga"})[0] == 1


def test_an_investigator_whose_repeats_differ_is_judged_by_its_rates(judge):
    status, output = judge({"mine": "Ga/GG"}, {"mine": "aG/GG"})
    assert status == 2 and "too few trials" in output and "incidents (more --seeds)" in output


def test_stochastic_can_be_declared(judge):
    assert judge({"mine": "Ga"}, {"mine": "aG"}, "--stochastic", "mine")[0] == 2


def test_a_model_passes_only_when_a_drop_of_the_margin_is_ruled_out(judge, tmp_path):
    assert judge({"loop@m": "G" * 15}, {"loop@m": "G" * 15})[0] == 2
    assert ElementTree.parse(tmp_path / "new/gate.xml").find(".//error") is not None
    assert (
        gridcast("gate", tmp_path / "new", "--baseline", tmp_path / "baseline.json", "--margin", 0.2)[0] == 0
    )


@pytest.mark.parametrize(
    ("before", "after", "said"), [("G", "a", "correct answers"), ("a", "W", "wrong conclusions")]
)
def test_a_demonstrated_worsening_fails_a_model(judge, before, after, said):
    status, output = judge({"loop@m": before * 7}, {"loop@next": after * 7})
    assert status == 1 and f"regression: loop (next), {said}" in output


@pytest.mark.parametrize(("cost", "status"), [(0.1, 0), (0.6, 1), (None, 2)])
def test_cost_is_held_to_its_bound_and_must_be_known(judge, cost, status):
    assert judge({"loop@mock": "GG"}, {"loop@mock": "GG"}, "--max-cost", 1, cost=cost)[0] == status


@pytest.mark.parametrize(
    ("after", "settings", "said"),
    [
        ({"rules": "GE", "more": "GG"}, {}, "1 trials failed"),
        ({"rules": "G", "more": "G"}, {}, "only in the baseline"),
        ({"rules": "GGG", "more": "GGG"}, {}, "only in the run"),
        ({"rules": "GG"}, {}, "missing its trials"),
        ({"rules": "GG", "more": "GG"}, {"leaked": "B"}, "README.md names the scenario"),
    ],
)
def test_what_cannot_be_judged_exits_2_and_says_why(judge, after, settings, said):
    status, output = judge({"rules": "GG", "more": "GG"}, after, **settings)
    assert status == 2 and said in output


def test_rows_missing_from_the_results_are_noticed(tmp_path):
    old, new = (make_run(tmp_path / name, {"rules": "GG/GG"}) for name in "ab")
    new.results.iloc[1:].to_parquet(new.folder / "results.parquet")
    status, output = gridcast("gate", new.folder, "--baseline", old.folder)
    assert status == 2 and "missing 1 of its 4 trials" in output
    assert gridcast("gate", new.folder, "--save", tmp_path / "b.json")[0] == 2


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"format_version": 99}, "format 99"),
        ({"rubrics": "other"}, "other rubrics"),
        ({"records": []}, "records"),
        ({"records": [{"investigator": "rules", "deterministic": True, "trials": []}]}, "missing trials"),
    ],
)
def test_an_unfit_baseline_never_passes(tmp_path, change, said):
    run, path = make_run(tmp_path / "run", {"rules": "G"}), tmp_path / "baseline.json"
    gridcast("gate", run.folder, "--save", path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    status, output = gridcast("gate", run.folder, "--baseline", path)
    assert status == 2 and said in output
    assert said in (run.folder / "gate.xml").read_text()
    assert gridcast("gate", run.folder)[0] == 2


def test_saving_replaces_nothing_but_a_baseline(tmp_path):
    run = make_run(tmp_path / "run", {"rules": "G"})
    before = (run.folder / "run.json").read_bytes()
    assert gridcast("gate", run.folder, "--save", run.folder / "run.json")[0] == 2
    assert (run.folder / "run.json").read_bytes() == before


def test_the_summary_says_who_was_not_sandboxed(tmp_path):
    run = make_run(tmp_path, {"rules": "G", "mine": "G"})
    run.manifest.design = run.manifest.design.model_copy(update={"outside": ("mine",)})
    run.save()
    assert gridcast("gate", tmp_path, "--baseline", tmp_path)[0] == 0
    summary = (tmp_path / "gate.md").read_text()
    assert "mine was not sandboxed" in summary and summary.count("not sandboxed") == 1


def test_hostile_text_stays_text(judge, tmp_path):
    _, output = judge({"rules": "G"}, {"rules": "E"}, output=HOSTILE)
    assert "\x1b" not in output and "[red]" in output
    assert "<img src=x" in ElementTree.parse(tmp_path / "new/gate.xml").find(".//error").text


def test_by_simulation_the_gate_neither_flakes_nor_misses_a_drop():
    incidents = incidents_needed(0.2, DISAGREEMENT, tails=2)
    unchanged, dropped = (gate_outcomes(incidents, drop, margin=0.2, times=400) for drop in (0, 0.2))
    assert unchanged["fail"] <= 0.05 and unchanged["pass"] >= 0.8
    assert dropped["fail"] >= 0.8 and dropped["pass"] <= 0.05


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_are_valid():
    workflows = list(Path(__file__).parents[2].glob(".github/workflows/*.yml"))
    assert workflows and subprocess.run(["actionlint", *workflows]).returncode == 0
