"""Masks credentials, and nothing else: numbers, times, versions and the names of Secrets are evidence."""

import re
from typing import Any

MASK = "[redacted]"

_KEY = r"(?:password|passwd|secret|token|api[_-]?key|(?:access|private|secret)[_-]?key)"
_NAMED = re.compile(f"{_KEY}$", re.IGNORECASE)
# Every repeat is bounded or cannot be re-entered, which keeps matching linear.
_CREDENTIALS = re.compile(
    rf"""
      ://[^\s:/@]{{0,100}}:(?P<url>[^\s/@]{{1,200}})@
    | \b(?:bearer|authorization["']?[:=][ ]?["']?(?:basic|token))[ ](?P<header>[\w.~+/=-]{{8,}})
    | {_KEY}\\?["']?[ ]?[:=][ ]?\\?["'](?P<quoted>[^"'\\\n]{{1,500}})\\?["']
    | {_KEY}(?:=|:[ ]{{1,30}})(?P<bare>[^\s"'\\,;&()\[\]{{}}<>]{{1,500}}+)(?![(\[])
    | {_KEY}["']?,?\s{{1,40}}["']?value["']?:[ ]?["']?(?P<variable>[^\s"',}}]{{1,500}})
    | \bpassword[ ]'(?P<sql>[^'\n]{{1,500}})'
    | (?-i:\b(?P<known>eyJ[\w-]{{8,500}}\.[\w-]{{8,4000}}\.[\w-]+
        | AKIA[A-Z0-9]{{16}} | gh[pousr]_\w{{30,}} | sk-[\w-]{{20,}}))
    | PRIVATE[ ]KEY-----(?P<pem>[\w\s+/=\\]{{40,}})
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HINTS = (
    "://",
    "bearer",
    "authoriz",
    "passw",
    "secret",
    "token",
    "key",
    "eyj",
    "akia",
    "sk-",
    *(f"gh{c}_" for c in "pousr"),
)
# What follows `password:` or `token=` without being one: a placeholder, a number, a name in code, a word.
_PLACEHOLDER = re.compile(r"[$<{%*].*|\[redacted\]")
_NAME_OR_NUMBER = re.compile(r"[\d.:TZ+-]+|[a-z_]+(?:[./-][a-z_]+)*\.?|[A-Z][a-z]+|[A-Z]+(?:_[A-Z]+)+")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def redact(text: str) -> str:
    lowered = text.lower()
    return _CREDENTIALS.sub(_mask, text) if any(hint in lowered for hint in _HINTS) else text


def redact_json(value: Any) -> Any:
    """The same shape, with credentials masked inside its strings and under keys that name one."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [redact_json(item) for item in value]
    if isinstance(value, dict):
        return {
            key: MASK
            if _names_credential(value.get("name") if key == "value" else key, item)
            else redact_json(item)
            for key, item in value.items()
        }
    return value


def printable(text: str) -> str:
    """Control characters spelt out, so that a log line cannot drive a terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def _names_credential(key: object, value: object) -> bool:
    return isinstance(value, str) and bool(
        value and _NAMED.search(str(key)) and not _PLACEHOLDER.fullmatch(value)
    )


def _mask(match: re.Match[str]) -> str:
    kind = match.lastgroup or 0
    value = match[kind]
    if _PLACEHOLDER.fullmatch(value) or (kind in ("bare", "header") and _is_prose(match, value)):
        return match[0]
    start, end = (at - match.start() for at in match.span(kind))
    return f"{match[0][:start]}{MASK}{match[0][end:]}"


def _is_prose(match: re.Match[str], value: str) -> bool:
    """`token: expired` and `password=settings.password` are; `password=swordfish` is not."""
    if match[0].lower().startswith("password=") and value.isalnum() and value not in ("password", "None"):
        return False
    return bool(_NAME_OR_NUMBER.fullmatch(value))
