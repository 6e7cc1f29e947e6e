import asyncio
import sys
from datetime import UTC, datetime, timedelta

import pytest
from mcp import Client, StdioServerParameters

from gridcast.serve.offer import Offer
from gridcast.tools.raw import RAW_TOOLS
from gridcast.tools.result import Result
from gridcast.tools.tool import Tool
from gridcast.tools.toolbox import Toolbox


async def converse(server, *calls, **options):
    async with Client(server, **options) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(*call) for call in calls]
    return names, [(result.is_error, result.content[0].text) for result in results]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_answer_over_http_as_they_do_in_process(served, stores, mode):
    calls = [("git", {"command": "log -n 1"}), ("promql", {"query": "rate(up)"})]
    names, results = asyncio.run(converse(served.mcp_url, *calls, mode=mode))
    toolbox = Toolbox(stores)
    receipts = [toolbox.call(*call) for call in calls]
    assert names == [tool.name for tool in RAW_TOOLS]
    assert results == [(each.status != "ok", f"[{each.id}] {each.output}") for each in receipts]
    assert served.requests == receipts


def test_a_time_from_the_agents_own_clock_counts_back_from_the_freeze(served):
    start = (datetime.now(UTC) - timedelta(minutes=10)).isoformat()
    asyncio.run(
        converse(
            served.mcp_url,
            *(("logql", {"query": '{level="info"}', "start": each}) for each in (start, "10m")),
        )
    )
    assert served.requests[0].origins and served.requests[0].origins == served.requests[1].origins


def test_a_control_is_offered_beside_the_tools_and_leaves_no_receipt(serve, stores):
    advance = Tool("advance", "", {"type": "object"}, lambda _: Result.of("advanced"))
    served = serve(stores, offer=Offer(controls=[advance]))
    names, results = asyncio.run(converse(served.mcp_url, ("advance", {})))
    assert (names[-1], results, served.requests) == ("advance", [(False, "advanced")], [])


def test_the_command_speaks_mcp_over_stdio(frozen, tmp_path):
    arguments = [
        "-m",
        "gridcast",
        "serve",
        str(frozen("A")),
        "--stdio",
        "--receipts",
        str(tmp_path / "receipts"),
    ]
    server = StdioServerParameters(command=sys.executable, args=arguments)
    _, [(failed, text)] = asyncio.run(converse(server, ("kubectl", {"command": "get pods"})))
    assert not failed and text.startswith("[r1] NAME")
    assert "object:pod/feature-service" in (tmp_path / "receipts").read_text()
