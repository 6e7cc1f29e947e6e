"""The operator's signatures of known faults, and no model."""

from gridcast.investigators import checked
from gridcast.investigators.answer import Answer
from gridcast.investigators.case import Case
from gridcast.investigators.project.triage import collect, triage
from gridcast.investigators.registry import without_model


@without_model
async def investigate(case: Case) -> Answer:
    evidence = checked.open_evidence(case)
    collect(evidence, in_prompt=False)
    return checked.from_triage(case, evidence.scope, triage(evidence))
