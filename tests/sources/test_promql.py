"""What Prometheus's own cases do not cover: lineage, discovery, replies, limits and advice."""

import numpy as np
import pytest

from gridcast.incident.records import Series
from gridcast.sources.errors import LimitExceeded, QueryError, Unsupported
from gridcast.sources.promql import Engine, allowance

END = 600_000


def counter(name, per_scrape, until=END, **labels):
    times = np.arange(0, until + 1, 30_000)
    return Series({"__name__": name, **labels}, times, np.arange(len(times)) * float(per_scrape))


ENGINE = Engine(
    [
        counter("errors", 3, service="api", pod="api-1"),
        counter("errors", 3, until=60_000, service="api", pod="api-0"),
        counter("errors", 0, service="etl", pod="etl-1"),
        counter("requests", 30, service="api"),
        counter("requests", 60, service="etl"),
    ]
)
API_ERRORS, ETL_ERRORS = (
    'series:errors{pod="api-1",service="api"}',
    'series:errors{pod="etl-1",service="etl"}',
)
API_REQUESTS, ETL_REQUESTS = 'series:requests{service="api"}', 'series:requests{service="etl"}'


@pytest.mark.parametrize(
    ("query", "origins"),
    [
        ("sum(rate(errors[2m]))", [(API_ERRORS, ETL_ERRORS)]),
        ("sum by (service) (errors) / requests", [(API_ERRORS, API_REQUESTS), (ETL_ERRORS, ETL_REQUESTS)]),
        ("sum(errors offset 0m > 0)", [(API_ERRORS,)]),
        ("max(topk(1, requests))", [(ETL_REQUESTS,)]),
        ('label_replace(requests{service="api"}, "service", "etl", "", "")', [(API_REQUESTS,)]),
        ('scalar(requests{service="etl"}) * 2', [(ETL_REQUESTS,)]),
        ("requests and on (service) errors > 0", [(API_ERRORS, API_REQUESTS)]),
        ("missing or vector(0)", [()]),
    ],
)
def test_each_element_knows_the_series_it_was_computed_from(query, origins):
    result = ENGINE.instant(query, END)
    assert [result.origins_of(index) for index in range(len(result))] == origins


def test_origins_can_be_limited_to_what_was_shown():
    assert ENGINE.instant("sort_desc(requests)", END).origins(shown=1) == (ETL_REQUESTS,)


def test_series_and_labels_can_be_discovered():
    assert ENGINE.label_values("__name__") == ["errors", "requests"]
    assert ENGINE.label_names(["requests"]) == ["__name__", "service"]
    assert ENGINE.label_values("pod", ['{service="api"}'], start_ms=90_000) == ["api-1"]
    assert len(ENGINE.series(["requests", '{service="etl"}'])) == 3


@pytest.mark.parametrize(
    "query", ["requests offset -1h", "requests @ 4000000000", "rate(requests[5m] offset 99y)"]
)
def test_times_beyond_the_data_hold_nothing(query):
    assert ENGINE.range(query, 0, END, 30_000) == []


def test_an_engine_without_series_answers():
    assert Engine([]).instant("histogram_quantile(0.9, sum by (le) (rate(x[5m])))", END).to_json() == {
        "status": "success",
        "data": {"resultType": "vector", "result": []},
    }


def test_backticks_keep_their_backslashes():
    assert len(ENGINE.instant(r"errors{pod=~`\w+\Q-\E\d`}", END)) == 2


@pytest.mark.parametrize("pattern", ["api-1|etl-1", "api|etl-1", "api-1|", "", "|"])
@pytest.mark.parametrize("sign", ["=~", "!~"])
def test_a_choice_of_words_matches_as_the_same_regex_in_brackets_does(pattern, sign):
    plain, compiled = (
        ENGINE.series([f'{{service=~".+", pod{sign}"{each}"}}']) for each in (pattern, f"({pattern})")
    )
    assert plain == compiled and 0 < len(plain) < 5


def test_a_regex_that_would_backtrack_for_ever_is_answered():
    engine = Engine([counter("x", 1, path="a" * 200)])
    assert engine.instant('x{path=~"(a+)+b"}', END) == []


def test_a_query_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(allowance, "MAX_SECONDS", -1)
    with pytest.raises(LimitExceeded, match="seconds"):
        ENGINE.instant("errors", END)


def test_a_result_too_large_to_send_is_refused():
    engine = Engine([counter("x", 1, pod=str(number)) for number in range(101)])
    with pytest.raises(LimitExceeded, match="1,000,000 points"):
        engine.range("x", 0, END, 60)


def test_a_quantile_without_buckets_warns_why_it_is_empty():
    reply = ENGINE.instant("histogram_quantile(0.9, sum(rate(requests[5m])))", END).to_json()
    assert "sum by (le)" in reply["warnings"][0]


@pytest.mark.parametrize(
    ("query", "error", "advice"),
    [
        ("rate(errors)", QueryError, "rate(x[5m])"),
        ("sum(errors[5m])", QueryError, "inside a function"),
        ("errors[5m]", QueryError, "drop the [range]"),
        ("max_over_time(sum(errors)[5m])", QueryError, "subquery"),
        ("rate(errors[5m]) by (pod)", QueryError, "only an aggregation"),
        ("rate(errors[5m]) offset 1h", QueryError, "straight after the selector"),
        ("incraese(errors[5m])", QueryError, 'did you mean "increase"'),
        ("errors{status=500}", QueryError, "in quotes"),
        ('errors{a="1" or a="2"}', QueryError, "one|other"),
        ('errors{pod=~"*api"}', QueryError, "`.*`"),
        (r'errors{pod=~"\d"}', QueryError, "backticks"),
        ("rate(errors[$__rate_interval])", QueryError, "dashboard variable"),
        ("errors / on (service) requests", QueryError, "group_left"),
        ("requests / on (service) errors", QueryError, "aggregate that side"),
        ("errors @ -5", Unsupported, "offset 5m"),
        ("limitk(1, errors)", Unsupported, "limitk"),
        ("errors + fill(0) requests", Unsupported, "fill"),
        ("x" * 10_001, LimitExceeded, "10,000"),
        ("(" * 101 + "x" + ")" * 101, LimitExceeded, "100 operations"),
        ("x" + "+x" * 4000, LimitExceeded, "100 operations"),
        ("-" * 9000 + "x", LimitExceeded, "100 operations"),
        ("max_over_time(errors[10y:1ms])", LimitExceeded, "20,000,000 samples"),
        ("rate(errors[1e30])", LimitExceeded, "out of range"),
        ("errors offset -NaN", LimitExceeded, "out of range"),
        ('{pod=~".*", service!~"api"}', QueryError, "name a metric"),
        ("errors @ 1750000000000", QueryError, "Unix seconds"),
        ("label_join(" * 9 + "errors" + ', "pod", "", "pod", "pod", "pod")' * 9, LimitExceeded, "label"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_refusal_says_how_to_mend_the_query(query, error, advice):
    with pytest.raises(error) as refusal:
        ENGINE.range(query, 0, END, 30_000)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ((0, END, 1), "11,000 points"),
        ((END, 0, 1000), "before start"),
        ((0, END, 0), "step"),
        ((0, 10**20, 10**19), "range"),
    ],
)
def test_impossible_times_are_refused(times, cause):
    with pytest.raises(QueryError, match=cause):
        ENGINE.range("errors", *times)
