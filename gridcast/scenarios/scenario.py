"""A scenario file, and the script that a seed draws from it."""

import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from gridcast import documents
from gridcast.documents import Document
from gridcast.errors import unknown
from gridcast.scenarios.script import Script
from gridcast.scoring.truth import Cause

_VARIABLE = re.compile(r"\$(?:\{([a-zA-Z_][\w.]*)\}|([a-zA-Z_]\w*(?:\.[a-zA-Z_]\w*)?))")


@dataclass(frozen=True)
class Scenario:
    document: Document
    id: str
    title: str
    family: str

    @classmethod
    def load(cls, path: Path) -> "Scenario":
        """Every value of every variable is tried, so that no seed meets an error later."""
        document = documents.read(path, documents.AsTyped)
        vary = _vary(document)
        first = {name: values[0] for name, values in vary.items()}
        script = _script(document, first)
        for name, values in vary.items():
            for value in values[1:]:
                _script(document, first | {name: value})
        family = script.family or "+".join(cause.mechanism for cause in script.truth) or "no-fault"
        return cls(document, script.id, script.title, family)

    @property
    def digest(self) -> str:
        return sha256(json.dumps(self.document.data, default=str).encode()).hexdigest()[:16]

    def random(self, seed: int, salt: str, purpose: str) -> Random:
        return Random(f"{salt}/{self.id}/{seed}/{purpose}")

    def script(self, seed: int = 0, salt: str = "") -> Script:
        random, drawn = self.random(seed, salt, "vary"), bool(seed or salt)
        values = {
            name: random.choice(each) if drawn else each[0] for name, each in _vary(self.document).items()
        }
        return _script(self.document, values)

    def causes(self, seed: int = 0, salt: str = "") -> tuple[Cause, ...]:
        """What grading needs. The hashes of causal commits are known only once the incident is made."""
        return tuple(each.cause(commits=[]) for each in self.script(seed, salt).truth)


def _vary(document: Document) -> dict[str, list[Any]]:
    vary = document.data.get("vary") or {} if isinstance(document.data, dict) else {}
    if not isinstance(vary, dict):
        raise document.error("vary: expected names with lists of values, as in `latency: [4, 6]`", "vary")
    for name, values in vary.items():
        if not isinstance(values, list) or not 0 < len(values) <= 100:
            raise document.error(f"vary: give {name} a list of 1 to 100 values, as in [4, 6]", "vary", name)
    return vary


def _script(document: Document, values: dict[str, Any]) -> Script:
    # A value with fields, used as `$name.field`, keeps together what must vary together.
    fields = {
        f"{name}.{key}": each
        for name, value in values.items()
        if isinstance(value, dict)
        for key, each in value.items()
    }
    variables = values | fields

    def within_text(match: re.Match[str]) -> str:
        if (name := match[1] or match[2]) in variables:
            return str(variables[name])
        # In `deploy/$service.yaml` the dot starts no field.
        head, _, rest = name.partition(".")
        return match[0] if isinstance(values.get(head, {}), dict) else f"{values[head]}.{rest}"

    def fill(value: Any, *location: str | int) -> Any:
        if isinstance(value, dict):
            return {fill(key, *location, key): fill(each, *location, key) for key, each in value.items()}
        if isinstance(value, list):
            return [fill(each, *location, at) for at, each in enumerate(value)]
        if not isinstance(value, str):
            return value
        whole = _VARIABLE.fullmatch(value)
        if whole and (name := whole[1] or whole[2]) in variables:
            return variables[name]
        filled = _VARIABLE.sub(within_text, value)
        if whole and filled == value:
            problem = (
                unknown("variable", name, variables) if variables else f"${name} needs values under `vary`"
            )
            raise document.error(problem, *location)
        return filled

    return document.parse(Script, fill(document.data))
