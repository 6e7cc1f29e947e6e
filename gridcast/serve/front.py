"""The one HTTP port: hands each request to the store whose path it has."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import compile_path
from starlette.types import Receive, Scope, Send

from gridcast.incident.records import Json
from gridcast.serve.api import Api, Call, Reply, Route
from gridcast.serve.apis import kubernetes, loki, prefect, prometheus, tempo
from gridcast.serve.clock import Clock
from gridcast.serve.desk import Desk, Refused, Sent
from gridcast.serve.listening import foreign, read_body
from gridcast.serve.offer import Offer
from gridcast.sources.errors import Garbled, LimitExceeded, NotFound, Unavailable, Unsupported
from gridcast.tools.redaction import redact_json
from gridcast.tools.toolbox import Denied

MAX_BODY_BYTES = 2**20
RECEIPT_HEADER = "X-Receipt-Id"
APIS = (prometheus.API, loki.API, tempo.API, prefect.API, kubernetes.API)
"""The first with a route to a path gets it. Kubernetes is last, because its paths have few fixed words."""

_NO_STORE = Api("http", lambda _, message: {"status": "error", "errorType": "bad_data", "error": message})
_ROUTES = [(compile_path(route.path)[0], api, route) for api in APIS for route in api.routes]


class Front:
    def __init__(self, desk: Desk, offer: Offer) -> None:
        self._desk = desk
        self._offer = offer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        path = scope["path"].rstrip("/") or "/"
        if why := foreign(request):
            response = _error(_NO_STORE, self._desk.refuse("http", {"path": path[:200]}, Denied(why)))
        elif path == "/mcp":
            from gridcast.serve.mcp_server import answer_http

            return await answer_http(self._desk, self._offer, scope, receive, send)
        elif path == "/receipts":
            response = JSONResponse(
                [each.model_dump(exclude={"output", "origins"}) for each in self._desk.receipts]
            )
        else:
            try:
                response = self._store(request, path, await read_body(request, MAX_BODY_BYTES))
            except ClientDisconnect:
                return None
        return await response(scope, receive, send)

    def _store(self, request: Request, path: str, body: bytes | None) -> Response:
        api, route, named = _find(request.method, path)
        if body is None:
            too_long = LimitExceeded(f"the body is longer than the limit of {MAX_BODY_BYTES:,} bytes")
            return _error(api, self._desk.refuse(api.name, {"path": path[:200]}, too_long), 413)
        pairs = request.query_params.multi_items()
        if "x-www-form-urlencoded" in request.headers.get("content-type", "") and not body.startswith(b"{"):
            pairs, body = pairs + parse_qsl(body.decode(errors="replace")), b""
        arguments = _arguments(path, pairs, body)
        if route is None:
            missing = Unsupported(f"{request.method} {path[:200]} is not served for a frozen incident")
            return _error(api, self._desk.refuse(api.name, arguments, missing), 404)
        stores = self._desk.stores
        call = Call(stores, Clock(stores.incident.ended_at), ImmutableMultiDict(pairs), request.headers, body)
        try:
            reply, receipt = self._desk.answer(
                api.name, arguments, lambda: _sent(route.handler(call, **named))
            )
        except Refused as refusal:
            return _error(api, refusal)
        warning = {"Warning": f'299 - "receipt {receipt.id}"'} if reply.for_reading else {}
        return Response(
            receipt.output,
            200,
            _headers(receipt.id) | warning,
            "text/plain" if reply.plain else "application/json",
        )


def _find(method: str, path: str) -> tuple[Api, Route | None, dict[str, str]]:
    for pattern, api, route in _ROUTES:
        if method.replace("HEAD", "GET") in route.methods and (match := pattern.match(path)):
            return api, route, match.groupdict()
    return _NO_STORE, None, {}


def _sent(reply: Reply) -> tuple[Reply, Sent]:
    body = reply.body if reply.redacted else redact_json(reply.body)
    return reply, Sent(body if reply.plain else json.dumps(body, separators=(",", ":")), reply.origins)


def _arguments(path: str, pairs: Sequence[tuple[str, str]], body: bytes) -> Json:
    """What a receipt says was asked."""
    given: dict[str, Any] = {}
    for name, value in pairs:
        given.setdefault(name, []).append(value)
    arguments = {name: " ".join(values)[:20_000] for name, values in given.items()} | {"path": path[:200]}
    return arguments | {"body": body[:20_000].decode(errors="replace")} if body else arguments


def _error(api: Api, refusal: Refused, status: int = 0) -> Response:
    if isinstance(refusal.error, Garbled):
        return Response(refusal.receipt.output, 200, _headers(refusal.receipt.id), "application/json")
    if refusal.receipt.status == "denied":
        status = 403
    statuses = {NotFound: 404, Unavailable: 503, Unsupported: api.unsupported}
    status = status or statuses.get(type(refusal.error), 400)
    body = api.error(status, str(refusal))
    return (PlainTextResponse if isinstance(body, str) else JSONResponse)(
        body, status, _headers(refusal.receipt.id)
    )


def _headers(receipt: str) -> dict[str, str]:
    # A browser must not take a log line for a page.
    return {RECEIPT_HEADER: receipt, "X-Content-Type-Options": "nosniff"}
