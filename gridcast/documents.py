"""YAML files that people type, read into pydantic models with errors that give the line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from gridcast.errors import InputError, unknown

MAX_BYTES = 1_000_000
MAX_NODES = 50_000
MAX_DEPTH = 30

_NO_BREAK_SPACE = re.compile(rb"^[ -]*(?:\w+:)?\xc2\xa0", re.MULTILINE)

Location = Sequence[str | int]
Model = TypeVar("Model", bound=BaseModel)


class Misplaced(ValueError):
    """Raised by a validator to point at a place below the value that it was checking."""

    def __init__(self, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.location = location


class Strict(BaseModel):
    """A frozen model that answers a misspelt key with the key that was meant."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in keys:
                    raise Misplaced(unknown("key", str(key), keys), str(key))
        return data


@dataclass(frozen=True)
class Document:
    """A parsed file that remembers where each value stood."""

    path: Path
    data: Any
    root: yaml.Node

    def parse(self, model: type[Model], data: Any = None) -> Model:
        """Validate the file, or `data` of the same shape, such as the file with its variables filled in."""
        try:
            return model.model_validate(self.data if data is None else data)
        except ValidationError as failure:
            error = failure.errors()[0]
            location, cause = error["loc"], error.get("ctx", {}).get("error")
            if cause is not None:
                raise self.error(str(cause), *location, *getattr(cause, "location", ())) from None
            field = next((part for part in reversed(location) if isinstance(part, str)), "the file")
            if error["type"] == "missing":
                raise self.error(f'"{field}" is missing', *location) from None
            problem = "expected keys and values" if error["type"] == "model_type" else error["msg"]
            raise self.error(f"{field}: {problem}, not {error['input']!r:.60}", *location) from None

    def error(self, message: str, *location: str | int) -> InputError:
        return InputError(f"{self.path}:{self._line(location)}: {message}")

    def _line(self, location: Location) -> int:
        node, line = self.root, self.root.start_mark.line
        for part in location:
            for key, marked, child in _children(node):
                if key == part:
                    node, line = child, marked.start_mark.line
                    break
        return line + 1


class AsTyped(yaml.CSafeLoader):
    """Keeps as text what a number or date would not give back, such as version 3.10, `010` and `off`."""


def _as_typed(_: AsTyped, node: yaml.ScalarNode) -> Any:
    with suppress(ValueError):
        if json.dumps(value := json.loads(node.value)) == node.value:
            return value
    return node.value


for _tag in ("int", "float", "bool", "timestamp"):
    AsTyped.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_typed)


def read(path: Path, reader: type[yaml.CSafeLoader] = yaml.CSafeLoader) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_bytes()
        if pasted := _NO_BREAK_SPACE.search(text):
            line = text.count(b"\n", 0, pasted.start()) + 1
            raise InputError(f"{path}:{line}: a no-break space, as pasted text can have; use a plain one")
        _refuse_deep(path, text)
        loader = reader(text)
        root = loader.get_single_node()
        if root is None:
            raise InputError(f"{path}: the file is empty")
        _refuse_bombs_and_repeats(path, root)
        return Document(path, loader.construct_document(root), root)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(filter(None, (error.context, error.problem)))
        if any(b"\t" in each for each in text.splitlines()[line - 1 : line]):
            problem = "this line has a tab; indent with spaces"
        elif text.startswith(b"```"):
            problem = "remove the ``` lines that came with the pasted text"
        raise InputError(f"{path}:{line}: broken YAML: {problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise InputError(f"{path}: broken YAML: {error}") from None


def load(path: Path, model: type[Model]) -> Model:
    return read(path).parse(model)


def _children(node: yaml.Node) -> Iterator[tuple[Any, yaml.Node, yaml.Node]]:
    """Each child's key or index, the node that marks its line, and the child."""
    if isinstance(node, yaml.MappingNode):
        yield from ((key.value, key, child) for key, child in node.value)
    elif isinstance(node, yaml.SequenceNode):
        yield from ((index, child, child) for index, child in enumerate(node.value))


def _refuse_deep(path: Path, text: bytes) -> None:
    # Counted on the event stream, because building a very deep tree overflows the C parser's stack.
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels")


def _refuse_bombs_and_repeats(path: Path, root: yaml.Node) -> None:
    pending, count = [root], 0
    while pending:
        seen = set()
        for key, marked, child in _children(pending.pop()):
            where = f"{path}:{marked.start_mark.line + 1}"
            if isinstance(key, list):
                raise InputError(f"{where}: a key must be plain text")
            if key in seen:
                raise InputError(f'{where}: "{key}" is given twice')
            if (count := count + 1) > MAX_NODES:
                raise InputError(f"{path}: more than the limit of {MAX_NODES:,} values, counting aliases")
            seen.add(key)
            pending.append(child)
