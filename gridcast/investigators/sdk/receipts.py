"""The SDK's receipts as the trial's: its own text, with the origins of the replies that it was served."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from gridcast.incident.records import Commit, Json
from gridcast.investigators.case import Case
from gridcast.investigators.project.schema import PARAMETERS, Query
from gridcast.serve.serving import BUDGET
from gridcast.sources.errors import QueryError, Unavailable
from gridcast.tools.code import last_changes
from gridcast.tools.receipt import Receipt
from gridcast.tools.redaction import redact
from gridcast.tools.result import Result
from gridcast.tools.toolbox import Budget, Denied

_FACT_OF = re.compile(r'"query_id": ?"([^"]+)"')
_PARAMETER = re.compile(r"%\(\w+\)s|\$\d+|%+")
_UNCUT = Budget(BUDGET.calls, BUDGET.total_characters, BUDGET.total_characters)


def keep(case: Case, report: Json, calls: Mapping[str, Json], requests: Sequence[Receipt]) -> dict[str, str]:
    """Issue a receipt for each of the report's. Returns the id of each registered query's first."""
    case.tools.budget = _UNCUT
    queries = {query.id: query for query in case.project.queries}
    by_query: dict[str, str] = {}
    for theirs in report["receipts"]:
        operation, output = theirs["operation"], theirs["output"]
        asked = {name: value for name, value in calls.get(theirs["id"], {}).items() if value is not None}
        asked.pop("operation", None)
        if operation != "evidence":
            origins = _of_repository(case, operation, asked, output)
        elif query := queries.get(asked.get("query_id") or _query_id(theirs, report, by_query)):
            asked = {"query_id": query.id, "query": query.text}
            origins = _of_query(query, requests) if _FACT_OF.search(output) else []
        else:
            origins = []
        receipt = case.tools.attempt(operation, asked, partial(_result, theirs, origins))
        if operation == "evidence":
            by_query.setdefault(asked.get("query_id", ""), receipt.id)
    return by_query


def _result(theirs: Json, origins: Sequence[str]) -> Result:
    if theirs["status"] != "ok":
        raise (Denied if theirs["status"] == "denied" else QueryError)(theirs["output"])
    return Result.of(theirs["output"], origins)


def _query_id(theirs: Json, report: Json, seen: Mapping[str, str]) -> str:
    """A receipt without facts names its query only by the description."""
    if found := _FACT_OF.search(theirs["output"]):
        return found[1]
    alike = (each["id"] for each in report["context"]["queries"] if each["description"] == theirs["purpose"])
    return next((id for id in alike if id not in seen), "")


def _of_query(query: Query, requests: Sequence[Receipt]) -> list[str]:
    text = query.parameters.get(next(iter(PARAMETERS[query.provider])), "")

    def asks(request: Receipt) -> bool:
        if query.provider == "prefect":
            return request.tool == "prefect" and text in str(request.arguments)
        sent = request.arguments.get("query") or request.arguments.get("q")
        return bool(sent) and _plain(str(sent)) == _plain(redact(text))

    return [origin for request in filter(asks, requests) for origin in request.origins]


def _plain(text: str) -> list[str]:
    """The same for a statement as written and as psycopg sends it."""
    return _PARAMETER.sub("?", text).rstrip("; \n").split()


def _of_repository(case: Case, operation: str, asked: Json, output: str) -> list[str]:
    """The SDK reads git and the files by itself, so these go by what its output shows."""
    if operation not in ("changes", "git.log", "git.diff", "code.read", "code.search"):
        return []
    try:
        commits = case.tools.stores.incident.commits
    except Unavailable:
        return []
    if operation == "code.read":
        return _of_files([str(asked.get("path"))], commits, output)
    if operation == "code.search":
        return _of_files(re.findall(r"^(\S+?):\d+: ", output, re.MULTILINE), commits, output)
    if operation == "git.diff":
        return [f"commit:{each.sha}" for each in _in_diff(commits, asked, output)]
    return [f"commit:{each.sha}" for each in commits if each.sha in output]


def _of_files(paths: Sequence[str], commits: Sequence[Commit], output: str) -> list[str]:
    """The files, and the commits that wrote the lines on show."""
    shown = (
        sha
        for (path, change), sha in last_changes(commits).items()
        if path in paths and change[0] == "+" and (text := change[1:].strip()) and text in output
    )
    return [*(f"file:{path}" for path in paths), *(f"commit:{sha}" for sha in sorted(set(shown)))]


def _in_diff(commits: Sequence[Commit], asked: Json, diff: str) -> Iterator[Commit]:
    ends = [at for at, each in enumerate(commits) if each.sha in asked.values()]
    for commit in commits[ends[0] + 1 : ends[-1] + 1] if ends else ():
        if any(f"diff --git a/{path} " in diff for path in commit.files):
            yield commit
