"""What an investigator concludes."""

from typing import Literal

from pydantic import BaseModel

MAX_CITATIONS = 3
"""A hypothesis that cites more has not said which receipts hold its evidence."""

Conclusion = Literal[
    "supported_diagnosis", "unchecked_diagnosis", "insufficient_evidence", "requires_human_expert", "no_fault"
]
Verdict = Literal["supported", "matched", "unresolved", "contradicted", "unchecked"]
ActionKind = Literal[
    "revert_commit",
    "restart",
    "scale",
    "roll_back_model",
    "switch_vendor",
    "escalate_to_vendor",
    "do_nothing",
]


class NoAnswer(Exception):
    """The investigator ended without an answer that can be read. That counts as wrong."""


class Hypothesis(BaseModel, frozen=True):
    component: str
    statement: str
    citations: tuple[str, ...] = ()
    """Receipt ids."""
    verdict: Verdict = "unchecked"


class Action(BaseModel, frozen=True):
    """A step from the runbook."""

    kind: ActionKind
    target: str = ""
    """A commit's hash, a service or a vendor."""


class Answer(BaseModel, frozen=True):
    conclusion: Conclusion
    hypotheses: tuple[Hypothesis, ...] = ()
    """Best first."""
    action: Action | None = None
    report: str = ""
    """The investigator's own words, in full. Only the hypotheses are scored."""
    findings: dict[str, Literal["match", "no_match", "unknown"]] = {}
    """Each signature's result, where triage ran."""
    open_questions: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    stop_reason: str = "completed"
