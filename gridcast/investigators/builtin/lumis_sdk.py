"""The real lumis-sdk: its triage, and then its agent if the run has a model."""

from gridcast.investigators.answer import Answer
from gridcast.investigators.case import Case
from gridcast.investigators.sdk.program import prepare
from gridcast.models.meter import Meter


async def investigate(case: Case) -> Answer:
    """With the default release. A run prepares the release that it names before any work starts."""
    return await prepare(None, uses_model=isinstance(case.model, Meter)).investigate(case)
