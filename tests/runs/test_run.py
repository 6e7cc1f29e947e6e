import asyncio
import json

import pandas as pd
import pytest

import gridcast
from gridcast.errors import InputError
from gridcast.investigators.registry import LADDER
from gridcast.models.response import Response
from gridcast.runs import api, outcome
from gridcast.runs.folder import locked
from gridcast.scoring.leaks import CANARY
from tests.models.endpoint import Endpoint, Status, completion
from tests.runs.running import CALL_COST, OWN, paid, slowly, stored_incidents, timeless

COLUMNS = """scenario seed incident investigator model repeat status conclusion component statement
component_ok mechanism_ok correct looked grounded tool_calls model_requests input_tokens output_tokens
cost_usd seconds"""

HARMLESS = """
id: harmless
title: The backup weather vendor takes a second longer
steps: [{vendor: {name: weather-vendor-wx-secondary, delay_seconds: 1}}]
truth: {component: weather-vendor-wx-secondary, mechanism: slow-vendor}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs in this process on stored incidents, without drawing the report."""
    monkeypatch.setattr("gridcast.report.html.write_report", lambda run: None)

    def run(out="run", count=2, **settings):
        if not (tmp_path / "stored").exists():
            stored_incidents(tmp_path / "stored", count)
        source = {} if "replay" in settings else {"incidents": tmp_path / "stored"}
        return gridcast.run(out=tmp_path / out, workers=0, **source | settings)

    return run


def test_by_default_the_mock_climbs_the_ladder_once(run):
    results = gridcast.open_run(run().folder).results
    assert set(COLUMNS.split()) <= set(results.columns)
    assert list(results.investigator) == [*LADDER, *LADDER]
    assert set(results.status) == {"ok"} and results.error.isna().all()
    assert list(results.model.fillna("none")[:7]) == ["mock"] * 4 + ["none"] + ["mock"] * 2


def test_it_runs_inside_a_notebooks_event_loop(run):
    async def cell():
        return run(investigators=f"{OWN}:shrugs")

    assert len(asyncio.run(cell()).results) == 2


@pytest.mark.parametrize(
    ("names", "billed"),
    [
        ("single-pass,verified", "single-pass"),
        ("verified,single-pass", "single-pass"),
        ("verified", "verified"),
    ],
)
def test_verified_and_single_pass_pay_once_between_them(run, names, billed):
    with Endpoint(completion('{"hypotheses": []}')) as endpoint:
        alone = run("alone", investigators="single-pass", repeats=2, **paid(endpoint)).results
        calls = len(endpoint.requests)
        results = run(investigators=names, repeats=2, **paid(endpoint)).results
    assert len(endpoint.requests) == 2 * calls
    assert set(results[results.cost_usd > 0].investigator) == {billed}
    assert results.cost_usd.sum() == alone.cost_usd.sum() == pytest.approx(calls * CALL_COST)


def test_repeats_and_repeated_questions_are_new_samples(run):
    with Endpoint() as endpoint:
        done = run(investigators=f"{OWN}:thrice", repeats=2, **paid(endpoint))
    assert len(endpoint.requests) == done.results.model_requests.sum() == 2 * 2 * 3
    assert done.results.correct.all()
    assert done.manifest.served == {"openai/some-model": ["openai/served-7"]}
    assert done.manifest.spent_usd == pytest.approx(12 * CALL_COST)


def test_each_model_has_its_own_settings_and_limit(run):
    with Endpoint(slowly(0.05)) as narrow, Endpoint() as other:
        models = [
            {
                "name": "openai/m",
                "label": "narrow",
                "api_base": narrow.url,
                "concurrency": 2,
                "price": "1,10",
            },
            {"name": "openai/m", "label": "deep", "api_base": other.url, "reasoning_effort": "high"},
        ]
        results = run(investigators=f"alert-only,{OWN}:shrugs", repeats=3, models=models).results
    assert narrow.most_in_flight == 2
    assert [each.requests[0].get("reasoning_effort") for each in (narrow, other)] == [None, "high"]
    assert results.model.fillna("none").value_counts().to_dict() == {"narrow": 6, "deep": 6, "none": 6}
    assert results[results.model == "deep"].cost_usd.isna().all()


def test_a_cost_cap_leaves_whole_incidents_and_a_higher_one_resumes(run):
    with Endpoint() as endpoint:
        settings = paid(endpoint, count=4, investigators=f"{OWN}:thrice,{OWN}:shrugs")
        first = run(max_cost=1.5 * CALL_COST, **settings)
        assert (len(endpoint.requests), len(first.results)) == (1, 0)
        second = run(max_cost=7 * CALL_COST, **settings)
        assert (len(endpoint.requests), second.manifest.state) == (6, "stopped")
        assert list(second.results.groupby("incident").size()) == [2, 2]
        assert "2 of 4 incidents" in "".join(outcome.remarks(second))
        last = run(**settings)
    assert (len(endpoint.requests), last.manifest.state) == (12, "complete")
    assert last.results.cost_usd.sum() == pytest.approx(12 * CALL_COST)


def test_a_cap_on_a_model_with_no_price_is_refused(run, tmp_path):
    with Endpoint() as endpoint, pytest.raises(InputError, match="--price"):
        run(max_cost=1, **paid(endpoint, price=None))
    assert not (tmp_path / "run").exists()


def test_a_providers_failure_is_an_error_with_no_verdict_and_is_tried_again(run):
    with Endpoint(Status(500, "on fire")) as endpoint:
        settings = paid(endpoint, investigators=f"{OWN}:swallows", retries=0)
        failed = run(**settings).results
        endpoint.script = [completion()]
        mended = run(**settings)
    assert set(failed.status) == {"error"} and failed.correct.isna().all()
    assert failed.error.str.contains("on fire").all()
    assert [trial.status for trial in mended.trials()] == ["ok", "ok"]


@pytest.mark.parametrize(
    ("name", "words"), [("crashes", "ZeroDivisionError"), ("chats", "not an Answer"), ("dawdles", "limit")]
)
def test_an_investigator_that_gives_no_answer_is_wrong(run, name, words):
    results = run(investigators=f"{OWN}:{name}", time_limit=0.05).results
    assert set(results.status) == {"ok"} and not results.correct.any()
    assert results.error.str.contains(words).all()


def test_time_spent_queueing_for_the_provider_is_not_held_against_a_trial(run, monkeypatch):
    async def queue(*_):
        await asyncio.sleep(1.2)
        return Response(body=completion())

    monkeypatch.setattr("gridcast.models.client.send", queue)
    assert run(investigators="alert-only", time_limit=1).results.correct.all()


def test_a_provider_that_stays_down_stops_the_run(run):
    with Endpoint(Status(503, "down")) as endpoint, pytest.raises(InputError, match="calls in a row"):
        run(**paid(endpoint, investigators="alert-only", repeats=100, retries=0, concurrency=1))
    assert len(endpoint.requests) == 20


def test_scenarios_are_frozen_and_one_that_raises_no_alert_is_reported(tmp_path):
    (tmp_path / "harmless.yaml").write_text(HARMLESS)
    scenarios = ["J", tmp_path / "harmless.yaml"]
    done = gridcast.run(out=tmp_path / "run", scenarios=scenarios, investigators="rules", salt="pepper")
    (row,) = done.results.itertuples()
    assert (row.scenario, row.correct, row.covered, row.leaked) == ("J", True, True, False)
    assert "harmless" in next(outcome.findings(done))
    assert "pepper" not in (done.folder / "run.json").read_text() and done.manifest.design.salt_sha256
    assert (done.folder / "report.html").exists()


def test_a_bad_key_stops_the_run_and_is_written_nowhere(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    with Endpoint(completion(), Status(401, "bad key sk-very-secret")) as endpoint:
        with pytest.raises(InputError, match="bad key"):
            run(**paid(endpoint, concurrency=1))
        assert len(endpoint.requests) == 2
    assert not any(b"very-secret" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_finished_run_replays_offline_to_the_same_results(run):
    with Endpoint(Status(400, "maximum context length exceeded"), completion()) as endpoint:
        settings = paid(endpoint, investigators=f"tool-agent,{OWN}:thrice")
        original = run(**settings)
    pd.testing.assert_frame_equal(timeless(run("again", replay=original.folder)), timeless(original))
    pd.testing.assert_frame_equal(run(**settings).results, original.results)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"repeats": 2}, "repeats: 1 there, 2 now"),
        ({"temperature": 1}, "temperature of mock"),
        ({"seeds": 0}, "seeds"),
    ],
)
def test_a_changed_setting_is_refused(run, change, words):
    before = (run(investigators="alert-only").folder / "run.json").read_bytes()
    with pytest.raises(InputError, match=words):
        run(investigators="alert-only", **change)
    assert (run(investigators="alert-only", concurrency=8).folder / "run.json").read_bytes() == before


def test_a_folder_that_is_in_use_or_not_a_run_is_left_alone(run):
    folder = run(investigators="alert-only").folder
    with locked(folder), pytest.raises(InputError, match="another process"):
        run(investigators="alert-only")
    with pytest.raises(InputError, match="not a run"):
        run("stored")


def test_a_run_in_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="format 99"):
        gridcast.open_run(tmp_path)


def test_a_leak_marks_every_trial_on_its_incident(run, tmp_path):
    stored_incidents(tmp_path / "leaky", 1, line=CANARY)
    done = run(incidents=tmp_path / "leaky", investigators="alert-only,graph")
    assert done.results.leaked.all()
    assert "logs" in next(outcome.findings(done))


def test_incidents_come_from_runs_and_can_be_narrowed(run):
    earlier = run(investigators="alert-only").folder
    assert list(run("next", incidents=earlier, seeds=1, investigators="graph").results.incident) == ["inc-1"]


def test_a_dry_run_calls_and_writes_nothing(tmp_path):
    with Endpoint() as endpoint:
        models = [{"name": "openai/m", "label": "priced", "price": "100,100"}, "openai/unheard-of"]
        settings = {"investigators": "alert-only", "repeats": 5, "models": models, "api_base": endpoint.url}
        table = api.estimate(
            incidents=stored_incidents(tmp_path / "stored"), out=tmp_path / "run", **settings
        )
    priced, unpriced, total = table.rows
    assert not endpoint.requests and not (tmp_path / "run").exists()
    assert (priced[3], total[3], unpriced[-1], total[-1]) == ("10", "20", "unknown", "unknown")
    assert float(priced[-1].lstrip("$")) > 0


def test_a_dry_run_counts_every_condition(tmp_path):
    settings = {"incidents": stored_incidents(tmp_path), "investigators": "alert-only"}
    [one, _], [two, _] = (
        api.estimate(conditions=each, **settings).rows for each in ("clean", "clean,blackout")
    )
    assert (one[2:4], two[2:4]) == (["2", "2"], ["4", "4"])
