"""Calls a real model through litellm, which takes seconds to import: import this module only when needed."""

import json
import os
import time
import warnings
from asyncio import sleep, timeout
from collections import defaultdict
from datetime import datetime
from typing import Any
from uuid import uuid4

from gridcast.errors import InputError, unknown
from gridcast.models import failures, prompted
from gridcast.models.response import ProviderError, Refusal, Request, Response, estimate_tokens
from gridcast.models.settings import MOCK, ModelSettings, Price

# Left to itself, litellm fetches these lists from the internet and reads any .env file that it finds.
for _list in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "POLICY_TEMPLATES"):
    os.environ[f"LITELLM_LOCAL_{_list}"] = "True"
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
os.environ.setdefault("LITELLM_LOG", "CRITICAL")

import litellm  # noqa: E402
from litellm.litellm_core_utils.litellm_logging import Logging  # noqa: E402

warnings.filterwarnings("ignore", module="pydantic")  # about litellm's own types
litellm.suppress_debug_info = True
litellm.disable_hf_tokenizer_download = True

# These need no key, or can find credentials outside the environment.
_KEYLESS = ("ollama", "bedrock", "sagemaker", "vertex_ai")

_lacking: dict[tuple[str, str | None], set[failures.Kind]] = defaultdict(set)
"""What each model, by label and server, has turned out not to support."""


class _Unlogged(Logging):
    """litellm's record of one call, less the work that nothing here reads, which is half of its time."""

    def __init__(self, model: ModelSettings) -> None:
        super().__init__(model.name, None, False, "acompletion", datetime.now(), str(uuid4()), "")  # noqa: DTZ005
        self._at_list_price = not model.price and bool(price(model))

    def response_cost_calculator(self, *arguments: Any, **named: Any) -> float | None:
        return super().response_cost_calculator(*arguments, **named) if self._at_list_price else None

    async def async_success_handler(self, *_: Any, **__: Any) -> None:
        """It prepares a report for callbacks, and there are none."""


def check(model: ModelSettings) -> None:
    """Refuse a name that litellm cannot route, or a missing key, without calling anyone."""
    _provider(model)
    if model.api_key_env:
        missing = [] if os.environ.get(model.api_key_env) else [model.api_key_env]
    elif model.api_base or _provider(model).startswith(_KEYLESS):
        missing = []
    else:
        needed = litellm.validate_environment(model.name)["missing_keys"]
        usual = f"{_provider(model).upper()}_API_KEY"
        missing = needed or ([usual] if os.environ.get(usual) == "" else [])
    if missing:
        raise InputError(f"{model.name} needs an API key; missing from the environment: {', '.join(missing)}")


def price(model: ModelSettings) -> Price | None:
    """The price that the user gave, or else the one in litellm's own list."""
    provider = _provider(model)
    bare = model.name.removeprefix(f"{provider}/")
    listed = litellm.model_cost.get(f"{provider}/{bare}") or litellm.model_cost.get(bare, {})
    if model.price or not listed.get("input_cost_per_token") or provider not in listed["litellm_provider"]:
        return model.price
    return Price(
        input=listed["input_cost_per_token"] * 1e6,
        output=listed.get("output_cost_per_token", 0) * 1e6,
        cached=(listed.get("cache_read_input_token_cost") or listed["input_cost_per_token"]) * 1e6,
    )


async def send(model: ModelSettings, request: Request) -> Response:
    """One response, after retrying what is transient and working around what the model lacks."""
    notes: list[str] = []
    while True:
        lacking = frozenset(_lacking[model.label, model.api_base])
        try:
            return await _attempt(model, request, lacking, notes)
        except Exception as error:
            kind, cause = failures.kind(error), failures.cause(error, model.api_key_env)
            pause = failures.pause(error, len(notes))
        if kind == "overflow":
            return Response(overflow=cause)
        if kind == "refusal":
            raise Refusal(f"{model.label}: {cause}")
        if kind in ("no tools", "no structured output") and kind not in lacking:
            _lacking[model.label, model.api_base].add(kind)
            continue
        if kind != "transient" or len(notes) >= model.retries:
            raise ProviderError(f"{cause} (after {len(notes)} retries)" if notes else cause)
        notes.append(f"retried: {cause}")
        await sleep(pause)


async def _attempt(
    model: ModelSettings, request: Request, lacking: frozenset[failures.Kind], notes: list[str]
) -> Response:
    if "no structured output" in lacking:
        request = prompted.without_schema(request)
    has_tools = bool(request.get("tools"))
    if "no tools" in lacking:
        request = prompted.without_tools(request)
    started = time.perf_counter()
    # litellm's own timeout is between two reads, which a provider that trickles whitespace never trips.
    try:
        async with timeout(model.timeout):
            completion = await litellm.acompletion(**request | _options(model))
    except TimeoutError:
        raise TimeoutError(f"no response in {model.timeout:g} s") from None
    body = completion.model_dump(exclude_none=True, warnings=False)
    if not body.get("choices") or _reports_failure(body["choices"][0]):
        raise ConnectionError("the response has no choices, or one that failed")
    choice = body["choices"][0]
    choice["message"] = _as_sent(choice["message"])
    if has_tools and "no tools" in lacking:
        choice["message"] = prompted.with_tool_calls(choice["message"], len(request["messages"]))
    return Response(
        body=body,
        served_by=f"{body.get('provider') or _provider(model)}/{body.get('model', 'unnamed')}",
        seconds=time.perf_counter() - started,
        notes=(*notes, *(f"{kind}: put into the prompt instead" for kind in sorted(lacking))),
        **_bill(model, request, body, completion._hidden_params.get("response_cost")),
    )


def _as_sent(message: dict[str, Any]) -> dict[str, Any]:
    """litellm sets aside fields that it does not know, but OpenRouter wants its reasoning back in place."""
    aside = {name: value for name, value in message.pop("provider_specific_fields", {}).items() if value}
    if "reasoning_details" in aside:
        message["reasoning_details"] = aside.pop("reasoning_details")
    return message | {"provider_specific_fields": aside} if aside else message


def _reports_failure(choice: dict[str, Any]) -> bool:
    extra = choice.get("provider_specific_fields", {})
    return "error" in extra or extra.get("native_finish_reason") == "error"


def _options(model: ModelSettings) -> dict[str, Any]:
    provider = _provider(model)
    key = os.environ.get(model.api_key_env or f"{provider.upper()}_API_KEY", "").strip()
    options: dict[str, Any] = {
        "model": model.name,
        "api_base": model.api_base,
        # A server of one's own often wants no key, but the client libraries insist on one.
        "api_key": key or ("no-key" if model.api_base and provider in ("openai", "anthropic") else None),
        "reasoning_effort": model.reasoning_effort,
        "temperature": model.temperature,
        "max_tokens": model.max_tokens,
        "extra_body": dict(model.extra_body) or None,
        "timeout": model.timeout,
        "max_retries": 0,
        "litellm_logging_obj": _Unlogged(model),
    }
    if model.reasoning_effort and provider in ("openai", "openrouter", "hosted_vllm"):
        # litellm refuses the parameter for models that it has not heard of; let the provider judge.
        options["allowed_openai_params"] = ["reasoning_effort"]
    if "claude" in model.name:
        # Claude caches only a prefix that is marked.
        options["cache_control_injection_points"] = [{"location": "message", "index": -1}]
    return {name: value for name, value in options.items() if value is not None}


def _bill(
    model: ModelSettings, request: Request, body: dict[str, Any], listed: float | None
) -> dict[str, Any]:
    usage = body.get("usage", {})
    if not usage.get("prompt_tokens"):
        return {
            "input_tokens": estimate_tokens(json.dumps(request)),
            "output_tokens": estimate_tokens(json.dumps(body["choices"][0]["message"])),
            "tokens_estimated": True,
            "cost_usd": None,
        }
    tokens = {
        "input_tokens": usage["prompt_tokens"],
        "output_tokens": usage.get("completion_tokens", 0),
        "cached_tokens": usage.get("prompt_tokens_details", {}).get("cached_tokens", 0),
    }
    known = price(model)
    cost = known.of(**tokens) if known else None
    if not model.price:
        # Where they have one, the provider's own bill and then litellm's know tiers and cache writes.
        cost = usage.get("cost", listed or cost)
    reasoning = usage.get("completion_tokens_details", {}).get("reasoning_tokens", 0)
    return tokens | {"reasoning_tokens": reasoning, "cost_usd": cost}


def _provider(model: ModelSettings) -> str:
    prefix, slash, _ = model.name.partition("/")
    if slash and prefix in litellm.provider_list:
        return prefix
    try:
        return str(litellm.get_llm_provider(model.name)[1])
    except litellm.exceptions.BadRequestError:
        if model.api_base:
            hint = f'for a server that speaks OpenAI\'s protocol, name it "openai/{model.name}"'
        elif "did you mean" not in (hint := unknown("name", model.name, [MOCK, *litellm.model_cost])):
            hint = "name it as litellm does, PROVIDER/MODEL, such as openai/gpt-5 or ollama_chat/qwen3"
        raise InputError(f'unknown model "{model.name}"; {hint.rpartition("; ")[2]}') from None
