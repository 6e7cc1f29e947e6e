"""One trial's access to an incident: every call is redacted, cut, counted and given a receipt."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gridcast.errors import unknown
from gridcast.incident.records import Json
from gridcast.sources.errors import Garbled, QueryError, Unsupported
from gridcast.sources.stores import Stores
from gridcast.tools.raw import RAW_TOOLS
from gridcast.tools.receipt import Receipt, Status
from gridcast.tools.redaction import redact_json
from gridcast.tools.result import Result
from gridcast.tools.tool import Tool


class Denied(QueryError):
    """The call is outside what this investigator may do."""


@dataclass(frozen=True)
class Budget:
    """What is handed over in a prompt does not count against `calls` or `total_characters`."""

    calls: int = 100
    characters: int = 8_000
    """Of one call's output."""
    total_characters: int = 400_000


class Toolbox:
    def __init__(
        self, stores: Stores, tools: Iterable[Tool] = RAW_TOOLS, budget: Budget | None = None
    ) -> None:
        self.stores = stores
        self.tools = {tool.name: tool for tool in tools}
        self.budget = budget or Budget()
        self.receipts: list[Receipt] = []
        self.calls = 0
        self.characters = 0

    @property
    def definitions(self) -> list[Json]:
        """The tools on offer, in OpenAI's format."""
        return [tool.definition for tool in self.tools.values()]

    @property
    def exhausted(self) -> bool:
        return self.calls >= self.budget.calls or self.characters >= self.budget.total_characters

    def call(self, tool: str | Tool, arguments: Mapping[str, Any], *, in_prompt: bool = False) -> Receipt:
        """Run a tool on offer by name, or any Tool. A refusal is a receipt too, never an exception."""
        name = tool if isinstance(tool, str) else tool.name

        def run() -> Result:
            if isinstance(tool, str) and tool not in self.tools:
                raise QueryError(unknown("tool", tool[:100], self.tools))
            return (self.tools[tool] if isinstance(tool, str) else tool)(self.stores, arguments)

        return self.attempt(name, arguments, run, in_prompt=in_prompt)

    def attempt(
        self, name: str, arguments: Mapping[str, Any], work: Callable[[], Result], *, in_prompt: bool = False
    ) -> Receipt:
        """Give a receipt for work that is not a Tool's, such as a request to a served API."""
        status: Status = "ok"
        room = self.budget.characters
        try:
            if not in_prompt:
                room = self._admit()
            shown = work().show(room)
        except Garbled as garbage:
            shown = Result.of(str(garbage)).show(room)
        except QueryError as error:
            status = _status(error)
            shown = Result.of(f"{status}: {error}").show(room)
        self.characters += 0 if in_prompt else len(shown.text)
        receipt = Receipt(
            id=f"r{len(self.receipts) + 1}",
            tool=name,
            arguments=redact_json(dict(arguments)),
            status=status,
            output=shown.text,
            truncated=shown.truncated,
            origins=shown.origins,
            in_prompt=in_prompt,
        )
        self.receipts.append(receipt)
        return receipt

    def _admit(self) -> int:
        """Count a call, and return how many characters it may show."""
        if self.exhausted:
            spent = f"{self.budget.calls} tool calls"
            if self.calls < self.budget.calls:
                spent = f"{self.budget.total_characters:,} characters of tool output"
            raise Denied(f"the budget of {spent} is spent; answer from what you have")
        self.calls += 1
        return min(self.budget.characters, self.budget.total_characters - self.characters)


def _status(error: QueryError) -> Status:
    if isinstance(error, Denied):
        return "denied"
    return "unsupported" if isinstance(error, Unsupported) else "error"
