"""What this machine offers a command, and how our own processes use it."""

import gc
import os
from pathlib import Path


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cache_folder() -> Path:
    """For what can be made again, and is slow to."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "gridcast"


def collect_seldom() -> None:
    """Imports, freezes and calls make many objects and few cycles. Looking for them takes a tenth longer."""
    gc.set_threshold(50_000)
