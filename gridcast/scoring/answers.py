"""A file of answers from outside a run, one JSON object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from gridcast.errors import InputError
from gridcast.investigators.answer import Answer, Conclusion, Hypothesis

MAX_BYTES = 200_000_000


class _Said(BaseModel, coerce_numbers_to_str=True):
    component: str | None = None
    statement: str | None = None


class Line(_Said):
    scenario: str
    seed: int = Field(0, ge=0)
    conclusion: str | None = None
    hypotheses: tuple[_Said, ...] = ()
    """In place of `component` and `statement`, for a scenario with several causes."""

    @field_validator("seed", mode="before")
    @classmethod
    def _blank_is_zero(cls, seed: Any) -> Any:
        return seed or 0

    @property
    def answer(self) -> Answer:
        no_fault = any(_says_no_fault(text) for text in (self.conclusion, self.component))
        conclusion: Conclusion = "no_fault" if no_fault else "unchecked_diagnosis"
        ranked = (
            Hypothesis(component=each.component or "", statement=each.statement or "")
            for each in self.hypotheses or (self,)
        )
        return Answer(conclusion=conclusion, hypotheses=tuple(ranked))


def _says_no_fault(text: str | None) -> bool:
    return (text or "").strip().lower() in ("no_fault", "no fault", "no-fault", "none")


def read_answers(path: Path) -> Iterator[tuple[str, dict[str, Any], Line]]:
    """Each line's place, its fields as they were given, and what they mean."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    for number, row in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        if row.strip():
            yield f"{path}:{number}", *_parse(f"{path}:{number}", row)


def _parse(place: str, row: str) -> tuple[dict[str, Any], Line]:
    try:
        fields = json.loads(row)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place}: expected one JSON object a line ({getattr(error, 'msg', error)})"
        ) from None
    if not isinstance(fields, dict):
        raise InputError(f"{place}: expected one JSON object a line, with scenario, component and statement")
    try:
        line = Line.model_validate({key.strip().lower(): value for key, value in fields.items()})
    except ValidationError as failure:
        first = failure.errors()[0]
        problem = "is missing" if first["type"] == "missing" else f"is wrong: {first['msg']}"
        raise InputError(f'{place}: "{first["loc"][0]}" {problem}') from None
    missing = {"component", "statement"} - line.model_fields_set
    if missing and not line.hypotheses and line.answer.conclusion != "no_fault":
        raise InputError(f'{place}: "{min(missing)}" is missing')
    return fields, line
