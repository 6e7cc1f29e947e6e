"""The one way to a model, real or mock."""

import json
from collections.abc import Sequence

from gridcast.models import mock
from gridcast.models.response import Request, Response, estimate_tokens
from gridcast.models.settings import MOCK, ModelSettings, Price


def modules(models: Sequence[ModelSettings]) -> list[str]:
    """The slow imports that calling these models will take."""
    return ["gridcast.models.provider"] if any(model.name != MOCK for model in models) else []


def prepare(model: ModelSettings, check_key: bool) -> Price | None:
    """Load what the model needs, refuse what cannot work, and give its price if that is known."""
    if model.name == MOCK:
        return model.price or Price(input=0, output=0)
    from gridcast.models import provider

    if check_key:
        provider.check(model)
    return provider.price(model)


async def send(model: ModelSettings, request: Request) -> Response:
    if model.name == MOCK:
        return _ask_mock(model, request)
    from gridcast.models import provider

    return await provider.send(model, request)


def _ask_mock(model: ModelSettings, request: Request) -> Response:
    schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
    message = mock.respond(request["messages"], request.get("tools", ()), schema)
    read, written = estimate_tokens(json.dumps(request)), estimate_tokens(json.dumps(message))
    finish_reason = "tool_calls" if message.get("tool_calls") else "stop"
    body = {
        "object": "chat.completion",
        "model": MOCK,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }
    return Response(
        body=body,
        served_by=MOCK,
        input_tokens=read,
        output_tokens=written,
        tokens_estimated=True,
        cost_usd=model.price.of(read, written) if model.price else 0.0,
    )
