"""Misbehaving providers, through litellm and over real HTTP."""

import asyncio
import json
import time
import uuid
from contextlib import contextmanager

import pytest

from gridcast.errors import InputError
from gridcast.models import client
from gridcast.models.chat import ContextOverflow
from gridcast.models.meter import Meter
from gridcast.models.response import ProviderError, Refusal
from gridcast.models.settings import ModelSettings
from tests.models.endpoint import ANSWER, DROP, Endpoint, Status, anthropic_message, completion

OPENAI, ANTHROPIC = "openai/some-model", "anthropic/claude-sonnet-4-5"
GOOD = {OPENAI: completion(), ANTHROPIC: anthropic_message()}
QUESTION = [{"role": "system", "content": "Investigate."}, {"role": "user", "content": "What broke?"}]
TOOLS = [
    {"type": "function", "function": {"name": "sql", "parameters": {"type": "object", "properties": {}}}}
]
SCHEMA = {"type": "object", "properties": {"component": {"type": "string"}}}

both_formats = pytest.mark.parametrize("name", [OPENAI, ANTHROPIC])


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between retries, which are noted and not waited for."""
    from gridcast.models import provider

    taken = []

    async def note(seconds):
        taken.append(seconds)

    monkeypatch.setattr(provider, "sleep", note)
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(variable, raising=False)
    return taken


@contextmanager
def talking_to(*script, name=OPENAI, **settings):
    """A function that takes one turn, the meter that counts it, and the requests that went over the wire."""
    with Endpoint(*script) as endpoint, asyncio.Runner() as runner:
        model = ModelSettings(name=name, label=uuid.uuid4().hex, api_base=endpoint.url, **settings)

        async def ask(_, request):
            return await client.send(model, request), True

        def turn(messages=QUESTION, **more):
            return runner.run(meter.complete(messages, **more))

        meter = Meter(ask)
        yield turn, meter, endpoint.requests


def after(reply, result="3 rows"):
    results = [{"role": "tool", "tool_call_id": call.id, "content": result} for call in reply.tool_calls]
    return [*QUESTION, reply.message, *results]


@both_formats
def test_a_rate_limit_is_waited_out_for_as_long_as_the_provider_asks(name, pauses):
    with talking_to(Status(429, "slow down", {"Retry-After": 17}), GOOD[name], name=name) as (
        turn,
        meter,
        sent,
    ):
        assert turn().text == ANSWER
    assert (pauses, len(sent), len(meter.billed)) == ([17], 2, 1)
    assert "429" in meter.billed[0].notes[0]


@both_formats
@pytest.mark.parametrize(
    "trouble",
    [Status(500, "oops"), Status(503, "busy"), Status(529, "overloaded"), DROP, "<html>", {"choices": []}],
    ids=["500", "503", "529", "dropped", "html", "no-choices"],
)
def test_transient_trouble_is_retried(name, trouble):
    with talking_to(trouble, GOOD[name], name=name) as (turn, _, sent):
        assert turn().text == ANSWER
    assert len(sent) == 2


@both_formats
def test_a_provider_that_hangs_is_given_up_on(name):
    def hang(_):
        time.sleep(1)
        return GOOD[name]

    with (
        talking_to(hang, name=name, timeout=0.1, retries=1) as (turn, _, _),
        pytest.raises(ProviderError) as error,
    ):
        turn()
    assert error.match(r"Timeout.*after 1 retries")


def test_lasting_trouble_backs_off_and_then_records_its_cause(pauses):
    with (
        talking_to(Status(502, "bad gateway"), retries=3) as (turn, meter, sent),
        pytest.raises(ProviderError),
    ):
        turn()
    assert len(sent) == 4
    assert pauses == sorted(pauses) and pauses[-1] > 2 * pauses[0]
    assert "bad gateway" in str(meter.failure)


@both_formats
@pytest.mark.parametrize(
    "refusal",
    [
        Status(401, "Incorrect API key provided: sk-very-secret"),
        Status(404, "The model `x` does not exist"),
        Status(400, "x is not a valid model ID"),
        Status(429, "You exceeded your current quota"),
    ],
    ids=lambda status: str(status.code),
)
def test_a_bad_key_or_model_stops_at_once_without_quoting_the_key(name, refusal, monkeypatch):
    monkeypatch.setenv("MINE", "sk-very-secret")
    with (
        talking_to(refusal, name=name, api_key_env="MINE") as (turn, _, sent),
        pytest.raises(Refusal) as error,
    ):
        turn()
    assert len(sent) == 1
    assert refusal.message[:20] in str(error.value) and "very-secret" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (OPENAI, "This model's maximum context length is 8192 tokens"),
        (OPENAI, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
        (ANTHROPIC, "prompt is too long: 210000 tokens > 200000 maximum"),
    ],
)
def test_an_overflow_is_the_investigators_doing(name, words):
    with talking_to(Status(400, words), name=name) as (turn, meter, sent), pytest.raises(ContextOverflow):
        turn()
    assert (len(sent), meter.failure) == (1, None)


def test_reasoning_that_used_up_the_tokens_is_billed_and_reported():
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 500,
        "prompt_tokens_details": {"cached_tokens": 800},
        "completion_tokens_details": {"reasoning_tokens": 500},
    }
    with talking_to(completion(None, finish="length", usage=usage), price="2,10,0.5") as (turn, meter, _):
        reply = turn()
    (bill,) = meter.billed
    assert (reply.text, reply.cut_short, bool(reply.message["content"])) == ("", True, True)
    assert (bill.cached_tokens, bill.reasoning_tokens, bill.served_by) == (800, 500, "openai/served-7")
    assert bill.cost_usd == pytest.approx((200 * 2 + 800 * 0.5 + 500 * 10) / 1e6)


def test_an_unknown_price_or_count_is_unknown_and_not_zero():
    with talking_to(completion()) as (turn, unpriced, _):
        turn()
    with talking_to(completion(usage=None), price="1,1") as (turn, uncounted, _):
        turn()
    assert unpriced.billed[0].cost_usd is None and uncounted.billed[0].cost_usd is None
    assert uncounted.billed[0].tokens_estimated and uncounted.billed[0].input_tokens > 0


def test_a_listed_model_is_priced_with_its_cache_and_asked_to_use_it():
    with talking_to(anthropic_message(cache_read_input_tokens=4000), name=ANTHROPIC) as (turn, meter, sent):
        turn()
    (bill,) = meter.billed
    assert (bill.input_tokens, bill.cached_tokens) == (5000, 4000)
    assert bill.cost_usd == pytest.approx((1000 * 3 + 4000 * 0.3 + 100 * 15) / 1e6)
    assert "cache_control" in json.dumps(sent[0]["messages"][-1])


def test_writing_to_the_cache_is_billed_at_its_own_listed_price():
    with talking_to(anthropic_message(cache_creation_input_tokens=4000), name=ANTHROPIC) as (turn, meter, _):
        turn()
    assert meter.billed[0].cost_usd == pytest.approx((1000 * 3 + 4000 * 3.75 + 100 * 15) / 1e6)


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"component": "postgres"}\n```',
        'With {a} and {"up": 1} seen, I say {"component": "postgres"}. Thanks!',
        '<think>maybe {"component": "ingestion"}</think>{"component": "postgres"}',
    ],
)
def test_json_is_found_in_fences_and_prose(text):
    with talking_to(completion(text)) as (turn, _, _):
        assert json.loads(turn(schema=SCHEMA).text) == {"component": "postgres"}


def test_parallel_concatenated_malformed_and_unknown_calls_all_come_through():
    calls = [("sql", '{"query": "a"}{"query": "b"}'), ("sql", '{"query": "c'), ("nope", "")]
    with talking_to(completion(None, calls=calls), completion()) as (turn, _, sent):
        reply = turn(tools=TOOLS)
        turn(after(reply), tools=TOOLS)
    assert [(call.name, call.arguments, bool(call.problem)) for call in reply.tool_calls] == [
        ("sql", {"query": "a"}, False),
        ("sql", {"query": "b"}, False),
        ("sql", {}, True),
        ("nope", {}, False),
    ]
    echoed = sent[1]["messages"][2]["tool_calls"]
    assert [json.loads(call["function"]["arguments"]) for call in echoed] == [
        {"query": "a"},
        {"query": "b"},
        {},
        {},
    ]
    assert len({call["id"] for call in echoed}) == 4


def test_a_model_without_tools_is_told_of_them_in_words():
    def no_tools(request):
        if "tools" in request:
            return Status(400, "registry.ollama.ai/library/gemma does not support tools")
        asked = len(request["messages"]) > 2
        return completion(ANSWER if asked else '{"tool": "sql", "arguments": {"query": "a"}}')

    with talking_to(no_tools) as (turn, meter, sent):
        reply = turn(tools=TOOLS)
        assert turn(after(reply), tools=TOOLS).text == ANSWER
    assert reply.tool_calls[0].arguments == {"query": "a"}
    assert len(sent) == 3, "it is refused only once"
    assert [message["role"] for message in sent[2]["messages"]] == ["system", "user", "assistant", "user"]
    assert "no tools" in meter.billed[0].notes[0]


def test_a_model_without_structured_output_is_given_the_schema_in_words():
    script = Status(400, "This response_format type is unavailable now"), completion('{"component": "x"}')
    with talking_to(*script) as (turn, _, sent):
        assert json.loads(turn(schema=SCHEMA).text) == {"component": "x"}
    assert "response_format" not in sent[1] and json.dumps(SCHEMA) in sent[1]["messages"][0]["content"]


@pytest.mark.parametrize("name", [OPENAI, "deepseek/deepseek-reasoner", "openrouter/vendor/thinker"])
def test_reasoning_is_sent_back_on_the_next_turn(name, monkeypatch):
    monkeypatch.setenv("MINE", "anything")
    details = [{"type": "reasoning.encrypted", "data": "opaque"}]
    first = completion(None, calls=[("sql", "{}")], reasoning_content="hmm", reasoning_details=details)
    with talking_to(first, completion(), name=name, reasoning_effort="high", api_key_env="MINE") as (
        turn,
        _,
        sent,
    ):
        turn(after(turn(tools=TOOLS)), tools=TOOLS)
    assert "high" in json.dumps(sent[0])
    assert sent[1]["messages"][2]["reasoning_content"] == "hmm"
    assert sent[1]["messages"][2]["reasoning_details"] == details


def test_signed_thinking_is_sent_back_to_anthropic_with_parallel_calls():
    thinking = {"type": "thinking", "thinking": "hmm", "signature": "signed"}
    uses = [
        {"type": "tool_use", "id": f"toolu_{at}", "name": "sql", "input": {"query": "a"}} for at in (1, 2)
    ]
    script = anthropic_message(thinking, *uses, stop="tool_use"), anthropic_message()
    with talking_to(*script, name=ANTHROPIC, reasoning_effort="low") as (turn, _, sent):
        turn(after(turn(tools=TOOLS)), tools=TOOLS)
    _, said, results = sent[1]["messages"]
    assert said["content"] == [thinking, *uses]
    assert [block["tool_use_id"] for block in results["content"]] == ["toolu_1", "toolu_2"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("openai/gpt-4o", "OPENAI_API_KEY"),
        (ANTHROPIC, "ANTHROPIC_API_KEY"),
        ("mokc", '"mock"'),
        ("z/z", "PROVIDER"),
    ],
)
def test_a_missing_key_or_unknown_name_is_refused_without_a_call(name, words):
    with pytest.raises(InputError, match=words):
        client.prepare(ModelSettings(name=name), check_key=True)
