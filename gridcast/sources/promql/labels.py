"""Label sets: how they are matched, grouped and written."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from gridcast.sources.regexes import regex

NAME = "__name__"

# Shared between vectors, so never changed in place. An empty value is the same as no label.
Labels = dict[str, str]

_WORDS = re.compile(r"[\w|-]*")


class Matcher(NamedTuple):
    name: str
    operator: str  # =, !=, =~ or !~
    value: str

    def accepts(self, value: str) -> bool:
        if self.operator in ("=", "!="):
            return (value == self.value) == (self.operator == "=")
        if _WORDS.fullmatch(self.value):  # as most are, and they need no compiling
            return (value in self.value.split("|")) == (self.operator == "=~")
        return bool(regex(self.value, dot_all=True).fullmatch(value.encode())) == (self.operator == "=~")


class Grouping(NamedTuple):
    """`by` and `on` keep the names; `without` and `ignoring` drop them, and the metric's name too."""

    names: frozenset[str] = frozenset()
    keep: bool = True

    def of(self, labels: Labels) -> Labels:
        if self.keep:
            return {name: labels[name] for name in sorted(self.names) if name in labels}
        return {name: value for name, value in labels.items() if name not in self.names and name != NAME}

    def keys(self, sets: Sequence[Labels]) -> list[Hashable]:
        if self.keep and not self.names:
            return [()] * len(sets)
        if self.keep:
            return [tuple(map(labels.get, self.names)) for labels in sets]
        return [frozenset(self.of(labels).items()) for labels in sets]


def matching(sets: Sequence[Labels], rows: Iterable[int], matchers: Iterable[Matcher]) -> list[int]:
    """Those of the rows whose labels satisfy every matcher. Each distinct value is tested once."""
    kept = list(rows)
    for matcher in matchers:
        if matcher.operator == "=":
            name, _, wanted = matcher
            kept = [row for row in kept if sets[row].get(name, "") == wanted]
            continue
        values = [sets[row].get(matcher.name, "") for row in kept]
        accepted = set(filter(matcher.accepts, set(values)))
        kept = [row for row, value in zip(kept, values, strict=True) if value in accepted]
    return kept


def rows_by_key(keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key].append(row)
    return dict(groups)


def with_label(labels: Labels, name: str, value: str) -> Labels:
    changed = labels.copy()
    if value:
        changed[name] = value
    else:
        changed.pop(name, None)
    return changed


def series_name(labels: Labels) -> str:
    """As in `up{job="api"}`."""
    pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in sorted(labels.items()) if k != NAME)
    return f"{labels.get(NAME, '')}{{{','.join(pairs)}}}"
