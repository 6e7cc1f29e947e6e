import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridcast.investigators.answer import Action, Hypothesis
from gridcast.investigators.freetext import parse

EXPECTED = Hypothesis(component="ingestion", statement="load_mw is late.", citations=("r2", "r10"))
PLAIN = "Component: ingestion\nCause: load_mw is late.\nEvidence: r2, r10"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("\n", " | "),
        "So:\r\n**Component:** `ingestion`\r\n**Cause**: `load_mw` is\r\nlate.\r\n**Evidence:** [r2] [R10]",
        "- component: ingestion\n- root cause: load_mw is late.\n- evidence:\n  - r2 shows it\n  - r10 too",
        "## Component\ningestion\n\n## Cause\n\nload_mw is late.\n\n## Evidence\nr2 and r10",
        "```\n1. Component: ingestion.\n2. Cause: load_mw is late.\n3. Evidence: r2, r10, r2\n```",
        "| Component | ingestion |\n|---|---|\n| Cause | load_mw is late. |\n| Evidence | r2, r10 |",
        "Cause: load_mw is late.\nComponent: ingestion\nEvidence: r2, r10\n\nI also read r4.",
        f"Component: postgres\nAlert: slow\n\n{PLAIN}",
        f"Component: db\nCause: a guess\n## Final answer\n{PLAIN}",
        f"Component: db\nCause: a guess</think>{PLAIN}",
        f"Component: db\nCause: ruled out\n\n## Conclusion\n{PLAIN}",
        f"{PLAIN}\nRuled out: the database (r4, r5)",
        PLAIN.replace("\nEvidence", "\nConfidence: high\nEvidence").replace("load_", "load\\_"),
        PLAIN.replace(" r2, r10", "\nLogs: r2\nMetrics: r10"),
        f"Evidence: r7 shows timeouts.\n\nCause: unclear at first.\n\n{PLAIN}",
    ],
)
def test_the_closing_lines_are_read_however_they_are_dressed(text):
    answer = parse(text)
    assert (answer.conclusion, answer.hypotheses, answer.report) == ("unchecked_diagnosis", (EXPECTED,), text)


def test_several_blocks_are_ranked_in_order():
    answer = parse(
        "Component: a\nCause: one\nEvidence: r1\n\nLess likely:\n\nComponent: b\nCause: two\nEvidence: r2"
    )
    assert [(each.component, each.citations) for each in answer.hypotheses] == [
        ("a", ("r1",)),
        ("b", ("r2",)),
    ]


def test_citations_in_the_cause_count_when_the_evidence_line_has_none():
    assert parse("Component: a\nCause: b [r3]\nEvidence: see above").hypotheses[0].citations == ("r3",)
    assert parse("Component: a\nCause: b [r3]\nEvidence: r4").hypotheses[0].citations == ("r4",)


def test_a_range_cites_every_receipt_in_it():
    assert parse("Component: a\nCause: b\nEvidence: r2-r5").hypotheses[0].citations == (
        "r2",
        "r3",
        "r4",
        "r5",
    )


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("revert_commit `3fa9c21`", Action(kind="revert_commit", target="3fa9c21")),
        ("Restart feature-service.", Action(kind="restart", target="feature-service")),
        ("escalate to vendor (grid-telemetry)", Action(kind="escalate_to_vendor", target="grid-telemetry")),
        ("Revert [3fa9c21]", Action(kind="revert_commit", target="3fa9c21")),
        ("restart the feature-service pods", Action(kind="restart", target="feature-service")),
        ("scale back up planning-api", Action(kind="scale", target="planning-api")),
        ("switch_vendor to wx-secondary", Action(kind="switch_vendor", target="wx-secondary")),
        ("do nothing for now", Action(kind="do_nothing")),
        ("roll_back_model to the previous one", Action(kind="roll_back_model")),
        ("pray", None),
    ],
)
def test_an_action_from_the_runbook_is_read(line, action):
    assert parse(f"Component: a\nCause: b\nEvidence: r1\nAction: {line}").action == action


@pytest.mark.parametrize(
    ("text", "conclusion", "stop_reason"),
    [
        ("Component: None (all healthy)\nCause: nothing is wrong", "no_fault", "completed"),
        ("**Component:** no fault", "no_fault", "completed"),
        ('Component: "none"\nCause: all is well', "no_fault", "completed"),
        ("Component: unknown", "insufficient_evidence", "completed"),
        ("It is probably the database.", "insufficient_evidence", "invalid_output"),
        ("Component: postgres", "insufficient_evidence", "invalid_output"),
    ],
)
def test_an_answer_may_blame_nothing(text, conclusion, stop_reason):
    answer = parse(text)
    assert (answer.conclusion, answer.stop_reason, answer.hypotheses) == (conclusion, stop_reason, ())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["Component:", "Cause:", "Evidence:", "Action:", "\n", "**", "# ", "r1", " ", "x"])
    )
)
def test_any_text_gives_an_answer_whose_hypotheses_are_whole(parts):
    assert all(each.component and each.statement for each in parse("".join(parts)).hypotheses)
