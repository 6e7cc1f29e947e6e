"""Where the benchmark's content lives: ours, then the user's own folder."""

import os
from pathlib import Path

from gridcast.errors import InputError

# An environment variable, so that worker processes see the same content.
USER_FOLDER = "GRIDCAST_CONTENT"

_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def user_folder() -> Path | None:
    """The folder named by `--content` or GRIDCAST_CONTENT, laid out like ours."""
    if not (name := os.environ.get(USER_FOLDER)):
        return None
    if not Path(name).is_dir():
        raise InputError(f"{name}: the content folder does not exist")
    return Path(name)


def files(pattern: str) -> list[Path]:
    """Our files that match a pattern such as `scenarios/*.yaml`, followed by the user's."""
    return [path for root in (BUNDLED, user_folder()) if root for path in sorted(root.glob(pattern))]
