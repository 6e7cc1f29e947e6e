import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridcast.errors import InputError
from gridcast.scoring.components import components, resolve
from gridcast.scoring.mechanism import judge
from gridcast.scoring.rubrics import check_pattern, mechanisms, rubric_hash
from gridcast.scoring.score import grade, rubric_problems
from gridcast.scoring.truth import Cause
from tests.scoring.awkward import answers


@pytest.fixture
def own_rubrics(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "scoring").mkdir()
        (tmp_path / "scoring" / "mine.yaml").write_text(text)
        monkeypatch.setenv("GRIDCAST_CONTENT", str(tmp_path))

    return write


def test_awkward_answers_get_their_labels():
    graded = [(said.statement, label, grade(said, cause)) for cause, said, label in answers()]
    assert len(graded) > 500
    assert [each for each in graded if each[1] != each[2].correct] == []


def test_the_studys_answers_get_their_labels(gridcast):
    if not (folder := os.environ.get("GRIDCAST_TEST_DATA")):
        pytest.skip("GRIDCAST_TEST_DATA does not name the folder with the study's answers")
    status, out, _ = gridcast("grade", Path(folder, "study-answers.jsonl"))
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, len(lines)) == (0, 65)
    assert sum(line["correct"] == line["label"] for line in lines) >= 64


@pytest.mark.parametrize("name", mechanisms())
def test_a_rubric_accepts_its_meaning_and_no_other(name):
    rubric = mechanisms()[name]
    for pattern in (*rubric.says, *rubric.hints):
        check_pattern(pattern)
    assert {*rubric.unless, *rubric.allows, *rubric.alike} <= set(mechanisms())
    assert rubric_problems(Cause(component="ingestion", mechanism=name), []) == []


@pytest.mark.parametrize("name", mechanisms())
def test_stuffing_every_mechanism_in_earns_nothing(name):
    assert not judge(" ".join(rubric.means for rubric in mechanisms().values()), name).ok
    assert not judge(" ".join(mechanisms()), name).ok


def test_a_pattern_that_is_too_wide_is_reported():
    cause = Cause(component="ingestion", mechanism="outage", rubric=("supplier",))
    assert any("schema-change" in problem for problem in rubric_problems(cause, []))


def test_a_verdict_shows_the_words_that_decided_it():
    assert judge("It was OOMKilled.", "memory-limit") == (True, '"oomkilled"')
    assert judge("It was not OOMKilled.", "memory-limit") == (False, 'denied: "not oomkilled"')


@pytest.mark.parametrize(
    "sentence", ["{cause}, so {effect}.", "{effect} because {cause}.", "{effect} as a result of {cause}."]
)
def test_of_two_mechanisms_in_a_chain_the_first_is_the_answer(sentence):
    statement = sentence.format(cause="an N+1 pattern", effect="CPU throttling")
    assert judge(statement, "query-amplification").ok
    assert judge(statement, "cpu-limit") == (False, 'put down to query-amplification: "n+1"')


def test_a_scenarios_own_pattern_counts_and_can_be_denied():
    extra = ["build_minute.*enabled"]
    assert judge("build_minute is enabled", "query-amplification", extra).ok
    assert not judge("build_minute is not enabled", "query-amplification", extra).ok


def test_repeating_the_alert_earns_nothing():
    alert = "The vendor is down"
    assert judge(f"{alert}.", "outage").ok
    assert not judge(f"{alert}.", "outage", echoes=[alert]).ok


@pytest.mark.parametrize("name", components())
def test_a_component_resolves_from_its_ids(name):
    spellings = (f"service:gridcast:{name}", f"deployment/{name}", f"{name}-5c7d9-x2x4z", name.upper())
    assert {resolve(text).component for text in spellings} == {name}


@given(
    st.lists(st.sampled_from([*",.?();-\n\ud800 ", "not", "or", "and", "no", "but it", "OOM", "ruled out"]))
)
def test_any_text_gets_a_verdict(words):
    text = " ".join(words)
    assert judge(text, "memory-limit").words
    assert resolve(f"ingestion {text} postgres", text).words


def test_a_user_adds_mechanisms_patterns_and_aliases(own_rubrics):
    before = rubric_hash()
    own_rubrics(
        "mechanisms: {gremlins: {says: ['gremlins? & {lowered}']}, outage: {says: [kaput]}}\n"
        "components: {grid-telemetry: [old faithful]}\n"
    )
    assert judge("A gremlin cut the cable", "gremlins").ok
    assert judge("It is kaput", "outage").ok
    assert judge("It is down", "outage").ok
    assert resolve("Old Faithful").component == "grid-telemetry"
    assert rubric_hash() != before


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("(open", "not a regular expression"), ("{lowerd}", 'did you mean "lowered"'), ("x*", "every answer")],
)
def test_a_bad_pattern_is_refused_with_its_line(own_rubrics, pattern, message):
    own_rubrics(f"mechanisms:\n  mine:\n    says:\n      - '{pattern}'\n")
    with pytest.raises(InputError, match=f"mine.yaml:4: .*{message}"):
        mechanisms()
