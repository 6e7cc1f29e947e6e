"""How a vendor can be told to behave."""

from pydantic import Field

from gridcast.documents import Strict


class Behaviour(Strict):
    """The defaults are a vendor that is well."""

    status: int = Field(200, ge=200, le=599, description="Answer every request with this HTTP status.")
    message: str | None = Field(None, description="The text that comes with an error status.")
    flap_seconds: float = Field(
        0, ge=0, le=3600, description="Answer with `status` for this long, then well for as long, and so on."
    )
    quota: int | None = Field(
        None, ge=0, description="Answer 429 past this many requests in five minutes, refused ones included."
    )
    expire_token: bool = Field(False, description="Answer 401 to the token in use. A new one works.")
    delay_seconds: float = Field(0, ge=0, le=3600, description="Wait this long before answering.")
    freeze: bool = Field(False, description="Repeat the last readings under fresh timestamps.")
    stop: bool = Field(False, description="Answer as usual, but export nothing new.")
    rename: dict[str, str] = Field({}, description="Send these fields under other names.")
    scale: dict[str, float] = Field({}, description="Multiply these fields.")
    offset: dict[str, float] = Field({}, description="Add to these fields.")
    zones: list[str] = Field([], description="Confine `freeze`, `scale` and `offset` to these zones.")
    drop_zones: list[str] = Field([], description="Leave these zones out.")
    shift_hours: int = Field(
        0, ge=-12, le=14, description="Keep the readings' times in a zone this far from UTC, labelled as UTC."
    )
    copies: int = Field(1, ge=1, le=10, description="Send each record this many times.")
