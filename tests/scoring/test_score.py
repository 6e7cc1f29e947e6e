import pytest

from gridcast.incident.reader import Incident
from gridcast.investigators.answer import Answer, Hypothesis
from gridcast.scoring.evidence import Evidence, holds
from gridcast.scoring.presence import present
from gridcast.scoring.score import score
from gridcast.scoring.truth import Cause, Truth
from gridcast.sources.stores import Stores
from gridcast.tools.receipt import Receipt
from gridcast.tools.toolbox import Budget, Toolbox

REFUSED = Evidence(logs="feature-service", match="password authentication failed")
PASSWORD = Cause(component="feature-service", mechanism="stale-credential", evidence=(REFUSED,))
OUTAGE = Cause(component="grid-telemetry", mechanism="outage")
RIGHT = ("feature-service", "It uses the old password.")
DOWN = ("the historian", "It is down.")
WRONG = ("postgres", "It is slow.")
LOGS = '{service_name="feature-service"}'


def truth(*causes):
    return Truth(scenario="s", title="t", family="f", seed=0, estate_version="1", causes=causes)


def answer(*said, cites=(), conclusion="unchecked_diagnosis"):
    ranked = [Hypothesis(component=component, statement=text, citations=cites) for component, text in said]
    return Answer(conclusion=conclusion, hypotheses=ranked)


def receipt(id, output="password authentication failed", **more):
    origins = ("logs:feature-service",)
    return Receipt(id=id, tool="logql", arguments={}, status="ok", output=output, origins=origins, **more)


@pytest.fixture(scope="module")
def stores(frozen):
    with Stores(Incident(frozen("C"))) as opened:
        yield opened


@pytest.mark.parametrize(
    ("said", "cites", "outcome"),
    [
        (RIGHT, ("r1",), "grounded"),
        (RIGHT, ("r1", "r2", "r3"), "grounded"),
        (RIGHT, ("r1", "r2", "r3", "r4"), "right guess"),
        (RIGHT, ("r2",), "right guess"),
        (RIGHT, (), "right guess"),
        (WRONG, ("r1",), "wrong after looking"),
    ],
)
def test_grounded_needs_the_evidence_among_three_citations(said, cites, outcome):
    receipts = [receipt("r1"), *(receipt(f"r{n}", "all well") for n in (2, 3, 4))]
    result = score(answer(said, cites=cites), receipts, truth(PASSWORD))
    assert (result.outcome, result.looked, result.evidence_receipts) == (outcome, True, "r1")


def test_no_answer_is_wrong_and_blind():
    assert score(None, [], truth(PASSWORD)).outcome == "wrong and blind"


def test_evidence_in_a_prompt_is_marked():
    handed = [receipt("r1", in_prompt=True)]
    assert score(answer(RIGHT), handed, truth(PASSWORD)).evidence_in_prompt
    assert not score(answer(RIGHT), [*handed, receipt("r2")], truth(PASSWORD)).evidence_in_prompt


def test_with_no_evidence_named_looking_is_unknown():
    result = score(answer(DOWN), [], truth(OUTAGE))
    assert (result.correct, result.looked, result.grounded) == (True, None, None)


def test_only_no_fault_is_right_when_there_is_no_cause():
    assert score(answer(conclusion="no_fault"), [], truth()).correct
    assert not score(answer(conclusion="insufficient_evidence"), [], truth()).correct
    assert not score(answer(DOWN, conclusion="no_fault"), [], truth(OUTAGE)).top3


@pytest.mark.parametrize(
    ("said", "correct", "top3"),
    [
        ((RIGHT, DOWN), True, True),
        ((DOWN, RIGHT), True, True),
        ((RIGHT,), False, False),
        ((RIGHT, RIGHT), False, False),
        ((RIGHT, WRONG, DOWN), False, True),
        ((RIGHT, WRONG, WRONG, DOWN), False, False),
    ],
)
def test_two_causes_need_the_top_two_in_any_order(said, correct, top3):
    result = score(answer(*said), [], truth(PASSWORD, OUTAGE))
    assert (result.correct, result.top3) == (correct, top3)


def test_conclusions_abstentions_and_invented_citations_are_counted():
    sure = score(
        answer(RIGHT, cites=("r1", "r9"), conclusion="supported_diagnosis"), [receipt("r1")], truth()
    )
    assert (sure.concluded, sure.abstained, sure.invented_citations) == (True, False, 1)
    assert score(answer(conclusion="requires_human_expert"), [], truth()).abstained


@pytest.mark.parametrize(
    ("query", "held"),
    [
        (LOGS, True),
        ('{namespace="gridcast"} |= "password authentication failed"', True),
        (f'count_over_time({LOGS} |= "password authentication failed" [30m])', True),
        (f"count_over_time({LOGS}[30m])", False),
        ('{service_name="ingestion"} |= "password authentication failed"', False),
        (f'{LOGS} != "password" | line_format "password authentication failed"', False),
        ("password authentication failed", False),
    ],
)
def test_any_query_that_returns_the_lines_counts_and_an_echo_does_not(stores, query, held):
    assert holds(Toolbox(stores).call("logql", {"query": query}), REFUSED) == held


def test_evidence_that_was_cut_off_does_not_count(stores):
    cut = Toolbox(stores, budget=Budget(characters=120)).call("logql", {"query": LOGS})
    assert cut.truncated
    assert not holds(cut, REFUSED)


@pytest.mark.parametrize(
    ("query", "held"),
    [
        ("sum(rate(db_statements_total[5m]))", True),
        ('db_statements_total{service="ingestion"}', False),
        ('count({__name__=~".+"})', False),
    ],
)
def test_a_series_counts_through_a_sum_but_not_through_a_dump(stores, query, held):
    evidence = Evidence(series='db_statements_total{service=~"feature.*"}')
    assert holds(Toolbox(stores).call("promql", {"query": query}), evidence) == held


@pytest.mark.parametrize(
    ("query", "held"),
    [
        ("SELECT * FROM raw.demand_readings WHERE zone ILIKE 'accra' LIMIT 1", True),
        ("SELECT 'accra' FROM raw.demand_readings LIMIT 1", False),
    ],
)
def test_rows_count_unless_the_query_wrote_them(stores, query, held):
    result = Toolbox(stores).call("sql", {"query": query})
    assert result.status == "ok"
    assert holds(result, Evidence(table="raw.demand_readings", match="accra")) == held


@pytest.mark.parametrize(
    ("query", "held"),
    [
        ("SELECT * FROM raw.demand_readings LIMIT 3", True),
        ("SELECT count(DISTINCT zone) AS n FROM raw.demand_readings", True),
        ("SELECT count(*) FROM raw.demand_readings", False),
        ("SELECT 1 FROM raw.demand_readings LIMIT 1", False),
    ],
)
def test_merely_touching_a_table_is_not_looking_at_its_column(stores, query, held):
    result = Toolbox(stores).call("sql", {"query": query})
    assert holds(result, Evidence(table="raw.demand_readings", columns=("zone",))) == held


@pytest.mark.parametrize(
    ("tool", "arguments", "held"),
    [
        ("file", {"path": "deploy/planning-api.yaml"}, True),
        ("search", {"pattern": "replicas"}, True),
        ("git", {"command": "grep -n replicas"}, True),
        ("git", {"command": "show HEAD:deploy/planning-api.yaml"}, True),
        ("file", {"path": "deploy/planning-api.yaml", "end": 3}, False),
        ("git", {"command": "show HEAD~1:deploy/planning-api.yaml"}, False),
    ],
)
def test_reading_the_line_that_the_cause_wrote_is_looking(frozen, tool, arguments, held):
    with Stores(Incident(frozen("J"))) as stores:
        result = Toolbox(stores).call(tool, arguments)
    assert result.status == "ok"
    assert score(None, [result], Truth.beside(frozen("J"))).looked == held


def test_presence_is_judged_from_the_incident_itself(frozen):
    assert present(REFUSED, Incident(frozen("C")))
    assert not present(REFUSED, Incident(frozen("healthy")))


@pytest.mark.parametrize(
    "fields", [{}, {"logs": "a", "table": "b"}, {"logs": "a", "match": "("}, {"series": "rate(x[5m])"}]
)
def test_unusable_evidence_is_refused(fields):
    with pytest.raises(ValueError, match=r"exactly one|regular expression|plain selector"):
        Evidence(**fields)
