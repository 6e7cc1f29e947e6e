"""A model's guess from the alerts and the service graph around them."""

from gridcast.investigators import briefing
from gridcast.investigators.answer import Answer
from gridcast.investigators.case import Case
from gridcast.investigators.project.scope import prepare
from gridcast.investigators.prompts import instructions
from gridcast.investigators.unchecked import ask


async def investigate(case: Case) -> Answer:
    scope = prepare(case.project, case.tools.stores, case.alerts)
    opening = f"{briefing.alerts(case)}\n\n{briefing.service_graph(case, scope)}"
    return await ask(case, instructions("no-tools", "free-text"), opening)
