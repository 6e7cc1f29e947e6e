"""The record of one thing that reached an investigator."""

from typing import Any, Literal

from pydantic import BaseModel

Status = Literal["ok", "error", "unsupported", "denied"]


class Receipt(BaseModel, frozen=True):
    id: str
    """`r1`, `r2` and so on, in the order of the calls. Answers cite these."""
    tool: str
    arguments: dict[str, Any]
    status: Status
    output: str
    """Exactly the text that the investigator got, after redaction and any cut."""
    truncated: bool = False
    origins: tuple[str, ...] = ()
    """What the output was computed from, where its text may not say: `series:NAME{label="value",...}`,
    `table:SCHEMA.NAME`, `logs:SERVICE`, `spans:SERVICE`, `commit:SHA`. Only for the part that was shown."""
    in_prompt: bool = False
    """Handed over in a prompt, not asked for by the investigator."""
