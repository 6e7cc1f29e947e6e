"""A model's guess from the alerts alone."""

from gridcast.investigators import briefing
from gridcast.investigators.answer import Answer
from gridcast.investigators.case import Case
from gridcast.investigators.prompts import instructions
from gridcast.investigators.unchecked import ask


async def investigate(case: Case) -> Answer:
    return await ask(case, instructions("no-tools", "free-text"), briefing.alerts(case))
