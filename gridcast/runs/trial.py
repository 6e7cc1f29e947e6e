"""One investigator's attempt at one incident: the record that scoring, resuming and the report all read."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel

from gridcast.investigators.answer import Answer
from gridcast.models.response import Response
from gridcast.tools.receipt import Receipt

BORROWS = {"verified": "single-pass"}
"""An investigator that re-examines another's answer shares its responses. All others sample their own."""


class Usage(BaseModel, frozen=True):
    model_requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    tokens_estimated: bool = False
    cost_usd: float | None = 0.0
    """None when the price is unknown."""

    @classmethod
    def of(cls, responses: Sequence[Response]) -> Self:
        costs = [each.cost_usd for each in responses if each.cost_usd is not None]
        return cls(
            model_requests=len(responses),
            input_tokens=sum(each.input_tokens for each in responses),
            output_tokens=sum(each.output_tokens for each in responses),
            cached_tokens=sum(each.cached_tokens for each in responses),
            reasoning_tokens=sum(each.reasoning_tokens for each in responses),
            tokens_estimated=any(each.tokens_estimated for each in responses),
            cost_usd=sum(costs) if len(costs) == len(responses) else None,
        )


class TrialKey(NamedTuple):
    """What tells one trial of a run from the others."""

    incident: str
    investigator: str
    model: str | None
    repeat: int
    condition: str = "clean"

    def __str__(self) -> str:
        model = f" with {self.model}" if self.model else ""
        condition = "" if self.condition == "clean" else f" ({self.condition})"
        return f"{self.investigator}{model} on {self.incident}{condition}, repeat {self.repeat}"


class Trial(BaseModel, frozen=True):
    incident: str
    investigator: str
    model: str | None
    repeat: int
    condition: str = "clean"
    status: Literal["ok", "error"]
    """`error` is a failure that was not the investigator's doing. It is counted apart, never as wrong."""
    error: str | None = None
    """Why there is no answer, under either status."""
    answer: Answer | None
    """None with status `ok` means no valid answer, which is wrong."""
    receipts: tuple[Receipt, ...] = ()
    usage: Usage = Usage()
    seconds: float
    outside: bool = False
    """The investigator is not ours, and was not sandboxed."""

    @property
    def key(self) -> TrialKey:
        return TrialKey(self.incident, self.investigator, self.model, self.repeat, self.condition)
