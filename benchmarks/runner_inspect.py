"""200 agent trials of 11 calls against an instant provider, beside Inspect AI doing the same.

Inspect is no dependency of ours, so the first run installs it into a cached environment of its own. To use
another, give its Python: `python benchmarks/runner_inspect.py PYTHON`.
GridCast's tools query a real incident, and it scores and reports. Inspect's return a fixed text.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from _measuring import CALLS, Agent, gridcast, measure
from uv import find_uv_bin

from gridcast.machine import cache_folder

TRIALS, CONCURRENCY = 200, 20
PEER = ("inspect-ai==0.3.299", "openai==3.77.0")

INSPECT = """
import sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

TEXT = "a line of a result\\n" * 60
async def query(query: str, limit: int = 10): return TEXT
async def kubectl(command: str): return TEXT
async def file(path: str): return TEXT

url, logs, trials, concurrency = sys.argv[1:]
described = {"query": "The query.", "limit": "How many."}
tools = [
    ToolDef(query, "promql", "Metrics.", described),
    ToolDef(query, "logql", "Logs.", described),
    ToolDef(kubectl, "kubectl", "Objects.", {"command": "The command."}),
    ToolDef(file, "file", "Files.", {"path": "The path."}),
]
samples = [Sample(input=f"What broke in incident {at}?", target="planning-api") for at in range(int(trials))]
task = Task(samples, solver=[use_tools([tool.as_tool() for tool in tools]), generate()], scorer=includes())
eval(task, model="openai-api/local/instant", model_base_url=url, max_connections=int(concurrency),
     log_dir=logs, display="none")
"""


def installed_peer() -> Path:
    """Compiled now, as pip compiled ours, so that the timed run does not pay for it."""
    environment, uv = cache_folder() / "inspect-ai", (find_uv_bin(), "--quiet")
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([*uv, "venv", "--no-project", "--python", sys.executable, environment], check=True)
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *PEER], check=True)
    return python


peer = sys.argv[1] if sys.argv[1:] else installed_peer()
with TemporaryDirectory() as scratch:
    gridcast("freeze", "J", "--out", incident := Path(scratch, "incident"))
    with Agent() as agent:
        ours = gridcast(
            *("run", "--incidents", incident, "--investigators", "tool-agent", "--repeats", TRIALS),
            *("--model", "openai/instant", "--api-base", agent.url, "--concurrency", CONCURRENCY),
            *("--out", Path(scratch, "run")),
        )
    assert len(agent.times) == TRIALS * CALLS, len(agent.times)
    print(f"GridCast, {TRIALS} trials of {CALLS} calls: {ours}")
    os.environ["LOCAL_API_KEY"] = "no-key"
    with Agent() as agent:
        theirs = measure(peer, "-c", INSPECT, agent.url, Path(scratch, "logs"), TRIALS, CONCURRENCY)
    assert len(agent.times) == TRIALS * CALLS, len(agent.times)
    print(f"Inspect AI: {theirs}")
    print(f"GridCast takes {ours.seconds / theirs.seconds:.2f} of its time (target 0.5)")
