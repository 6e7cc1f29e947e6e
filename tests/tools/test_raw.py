import numpy as np
import pytest

from gridcast.incident.records import Series
from gridcast.sources.promql import Engine
from gridcast.tools.series import series_result


@pytest.mark.parametrize(
    ("tool", "arguments", "words", "origin"),
    [
        ("promql", {"query": "sum(up)"}, "1 series at", "series:up{"),
        (
            "promql",
            {"query": "kube_pod_container_status_restarts_total", "start": "now-10m"},
            "=1 ",
            "series:kube_",
        ),
        ("logql", {"query": '{service_name="ingestion"}', "limit": "2"}, "limit of 2", "logs:ingestion"),
        (
            "logql",
            {"query": 'sum(count_over_time({service_name="ingestion"}[5m]))'},
            "1 series",
            "logs:ingestion",
        ),
        ("traceql", {"query": '{ resource.service.name = "planning-api" }'}, "spans", "spans:planning-api"),
        (
            "sql",
            {"query": "select count(*) from pg_stat_activity"},
            "count\n",
            "table:pg_catalog.pg_stat_activity",
        ),
        ("sql", {"query": "select * from ml.models where version < 0"}, "(0 rows)", "table:ml.models"),
        ("file", {"path": "./README.md", "start": 1, "end": 1}, "1 #", "file:README.md"),
        (
            "search",
            {"pattern": "160Mi", "path": "*.yaml"},
            "deploy/forecast-service.yaml:",
            "file:deploy/forecast-s",
        ),
        ("flows", {"state": "completed"}, "COMPLETED", "flow:"),
    ],
)
def test_answers_with_origins(call, tool, arguments, words, origin):
    receipt = call(tool, **arguments)
    assert words in receipt.output
    assert all(each.startswith((origin, "commit:")) for each in receipt.origins)
    assert receipt.origins[0].startswith(origin)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("promql", {"query": "rate(http_requests_total[5m])"}, 'did you mean "http_server_requests_total"'),
        ("logql", {"query": '{app="ingestion"}'}, "service_name"),
        ("logql", {"query": '{service_name="ingest"}'}, "ingestion"),
        ("discover", {}, "raw.demand_readings"),
        ("discover", {"what": "metrics", "match": "THROTTLED"}, "counter: "),
        ("discover", {"what": "labels", "match": "up"}, "service: feature-service"),
        ("discover", {"what": "logs"}, 'service_name="ingestion"'),
        ("discover", {"what": "traces"}, "span.db.system: postgresql"),
        ("discover", {"what": "tables"}, "load_mw double precision"),
    ],
)
def test_empty_results_and_discovery_guide_but_are_no_evidence(call, tool, arguments, words):
    receipt = call(tool, **arguments)
    assert (receipt.status, receipt.origins) == ("ok", ())
    assert words in receipt.output


@pytest.mark.parametrize("command", ["git show", "log -1 --oneline", "diff HEAD~1"])
def test_git_names_the_commit_that_was_shown(call, incident, command):
    assert call("git", command=command).origins == (f"commit:{incident.commits[-1].sha}",)


def test_no_time_is_past_the_freeze(call):
    assert (
        call("promql", query="time()", time="2999-01-01T00:00:00Z").output
        == call("promql", query="time()").output
    )


def test_a_trace_is_a_tree(call, incident):
    root = next(span for span in incident.spans if span.name == "forecast-pipeline")
    lines = call("traceql", query=root.trace_id).output.splitlines()
    assert lines[1].startswith("+0ms forecast-pipeline")
    assert all(line.startswith("  ") for line in lines[2:])


def test_a_gap_is_not_shown_as_a_held_value():
    engine = Engine([Series({"__name__": "x"}, np.array([1, 2, 5, 6]) * 1000, np.ones(4))])
    text = series_result(engine.instant("x[1m]", 9000), "", "").show(1000).text
    assert text.endswith("x 00:00:01..00:00:02=1 00:00:05..00:00:06=1")


def test_sql_comes_as_a_frame(incident):
    assert incident.frame("select g from generate_series(1, 20000) g where g > $1", 5)["g"].size == 19_995
