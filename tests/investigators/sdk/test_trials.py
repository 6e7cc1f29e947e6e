import json
import shutil

import pytest

from gridcast.errors import InputError
from gridcast.incident.reader import Incident
from gridcast.runs import api, gate
from tests.models.endpoint import Endpoint, completion
from tests.runs.running import CALL_COST, paid

slow = pytest.mark.sdk


def answers(run, investigator):
    return {each.incident: each.answer for each in run.trials() if each.investigator == investigator}


def test_triage_runs_with_no_model_and_its_receipts_show_that_it_looked(frozen, tmp_path):
    run = api.run(out=tmp_path, incidents=[frozen("J")], investigators="lumis-sdk", workers=0)
    [trial], row = run.trials(), run.results.iloc[0]
    assert (trial.error, trial.model, trial.usage.cost_usd) == (None, None, 0)
    assert trial.answer.conclusion == "supported_diagnosis"
    assert row.correct and row.looked and row.grounded
    assert run.manifest.versions["lumis-sdk"] == "0.1.0"
    replicas = next(each for each in trial.receipts if "planning-desired-replicas" in each.arguments.values())
    [fact] = json.loads(replicas.output)
    assert (fact["value"], fact["retrieval_method"]) == (0, "GET /api/v1/query")


@slow
def test_its_findings_and_verdicts_equal_those_of_rules_on_all_fifteen(tmp_path):
    run = api.run(out=tmp_path, investigators="rules,lumis-sdk")
    ours, theirs = answers(run, "rules"), answers(run, "lumis-sdk")
    assert len(ours) == 15 and all(each.findings for each in ours.values())
    for incident, answer in ours.items():
        assert theirs[incident].findings == answer.findings, run.truth(incident).scenario
        assert theirs[incident].conclusion == answer.conclusion
    rows = run.results.set_index(["investigator", "scenario"])[["component", "correct", "grounded"]]
    assert rows.loc["rules"].sort_index().equals(rows.loc["lumis-sdk"].sort_index())


@slow
def test_its_agent_is_metered_and_a_diff_that_it_reads_counts_as_looking(frozen, tmp_path, monkeypatch):
    commits = Incident(frozen("K")).commits
    ends = {"base_commit": commits[-2].sha, "head_commit": commits[-1].sha}
    looks = [{"operation": "code.read", "path": "README.md"}, {"operation": "git.diff", **ends}]
    script = [
        completion(None, calls=[("inspect", json.dumps(each | {"target": "gridcast"})) for each in looks]),
        completion(None, calls=[("final_result", "{}")]),
    ]
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    with Endpoint(*script) as endpoint:
        run = api.run(out=tmp_path, incidents=[frozen("K")], sdk="0.1.0", workers=0, **paid(endpoint))
    [trial], row = run.trials(), run.results.iloc[0]
    read, diff = trial.receipts[-2:]
    assert (read.tool, read.origins[0]) == ("code.read", "file:README.md")
    assert (row.outcome, row.evidence_receipts) == ("wrong after looking", diff.id)
    assert row.cost_usd == pytest.approx(2 * CALL_COST)


@slow
def test_a_request_that_cannot_be_served_is_an_error_that_no_baseline_hides(frozen, tmp_path, monkeypatch):
    query = {"id": "odd", "provider": "prometheus", "entity_id": "service:gridcast:planning-api"}
    query |= {"key": "odd", "description": "Odd", "parameters": {"promql": "sum(up"}}
    (tmp_path / "investigators").mkdir()
    (tmp_path / "investigators/mine.yaml").write_text(
        json.dumps({"queries": [query], "initial_query_ids": ["odd"]})
    )
    monkeypatch.setenv("GRIDCAST_CONTENT", str(tmp_path))
    run = api.run(out=tmp_path / "run", incidents=[frozen("J")], investigators="lumis-sdk", workers=0)
    [trial] = run.trials()
    assert (trial.status, trial.answer) == ("error", None)
    assert "could not be served" in trial.error and "sum(up" in trial.error
    with pytest.raises(InputError, match="not fit to be a baseline"):
        gate.save_baseline(run, tmp_path / "baseline.json")


@slow
def test_a_source_that_is_down_on_purpose_is_the_sdks_to_cope_with(frozen, tmp_path):
    conditions = "source-down,garbage,blackout"
    run = api.run(out=tmp_path, incidents=[frozen("I")], sdk="0.1.0", conditions=conditions, workers=0)
    trials = {each.condition: each for each in run.trials()}
    assert {each.status for each in trials.values()} == {"ok"}
    assert trials["blackout"].answer is None and "no report" in trials["blackout"].error


@slow
def test_it_reads_the_same_with_or_without_a_kubectl_on_the_machine(frozen, tmp_path, monkeypatch):
    if not shutil.which("kubectl"):
        pytest.skip("kubectl is not installed")
    settings = {"incidents": [frozen("K")], "sdk": "0.1.0", "model": "mock", "workers": 0}
    [real] = api.run(out=tmp_path / "real", **settings).trials()
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    [stood_in] = api.run(out=tmp_path / "stood-in", **settings).trials()
    assert any("rollout" in each.output for each in real.receipts if each.tool == "changes")
    assert stood_in.receipts == real.receipts
