"""Reads a JSON file that carries a `format_version`."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gridcast.errors import InputError

Stored = TypeVar("Stored", bound=BaseModel)


def read_versioned(path: Path, kind: type[Stored], newest: int) -> Stored:
    """The version is checked first, so that a newer file is not called damaged."""
    try:
        data = json.loads(path.read_bytes())
        if (version := data["format_version"]) > newest:
            raise InputError(
                f"{path} is in format {version}, newer than this GridCast reads ({newest}); upgrade GridCast"
            )
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        problem = f"{type(error).__name__}: {error}"
    raise InputError(f"{path} is damaged, or is not a {kind.__name__.lower()} ({problem})")
