"""Which component an answer blames, however it is spelt and whoever is named beside it."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

import re2

from gridcast.scoring import cues, patterns
from gridcast.scoring.rubrics import Rulebook, rulebook
from gridcast.scoring.wording import Span, Wording, tidy

_BARE_LIST = re.compile(r" ?(?:[,;/&+|]|and) ?(?:and )?(?:the )?")
_HEDGED = re.compile(r"\b(?:or|either|maybe|possibly|perhaps|vs)\b")


class Blame(NamedTuple):
    component: str | None
    words: str
    """What decided it."""


class _Name(NamedTuple):
    component: str
    span: Span


def components() -> list[str]:
    return list(rulebook().aliases)


def resolve(text: str, statement: str = "") -> Blame:
    """The one component that `text` blames. The statement settles a bare pair, such as "a, b"."""
    return _resolve(rulebook(), text, statement)


@lru_cache(maxsize=4096)
def _resolve(book: Rulebook, field: str, statement: str) -> Blame:
    if field in book.aliases:
        return Blame(field, f'"{field}"')
    wording = Wording(tidy(field))
    names = _blamed(book, wording)
    if not names:
        return Blame(None, "no component is blamed")
    first = names[0]
    blamed = {name.component for name in names}
    if rival := next((name for name in names if name.component != first.component), None):
        between = wording.text[first.span[1] : rival.span[0]]
        several = Blame(None, f"several are named: {', '.join(sorted(blamed))}")
        # What stands in brackets after a name describes it.
        if (len(blamed) > 2 and "(" not in between) or _HEDGED.search(between):
            return several
        if _BARE_LIST.fullmatch(between):
            told = _blamed(book, Wording(tidy(statement)))
            if not told or told[0].component not in blamed:
                return several
            first = next(name for name in names if name.component == told[0].component)
    return Blame(first.component, f'"{wording.quote([first.span])}"')


def _blamed(book: Rulebook, wording: Wording) -> list[_Name]:
    """The names marked as the cause or, failing that, all that are not marked as victims."""
    text = wording.text
    causes: list[_Name] = []
    unmarked: list[_Name] = []
    names, victims_end = _names(book, text), None
    for name in names:
        start, end = name.span
        before = text[max(start - 60, 0) : start]
        if wording.denial([name.span]) and not before.endswith(("reach ", "connect to ")):
            continue
        if cues.CAUSE_BEFORE.search(before):
            causes.append(name)
        elif cues.VICTIM_AFTER.match(text, end):
            continue
        elif len(names) > 1 and cues.VICTIM_BEFORE.search(before):
            victims_end = end
        elif cues.CAUSE_AFTER.match(text, end):
            causes.append(name)
        elif victims_end and (causes or unmarked) and _BARE_LIST.fullmatch(text, victims_end, start):
            victims_end = end  # "a, affecting b and c"
        else:
            unmarked.append(name)
    return causes or unmarked


def _names(book: Rulebook, text: str) -> list[_Name]:
    """Each alias in the text. Of two that overlap, the longer is meant."""
    found = [
        _Name(component, match.span())
        for component, pattern in _aliases(book).items()
        for match in pattern.finditer(text)
    ]
    names: list[_Name] = []
    for name in sorted(found, key=lambda name: (name.span[0], -name.span[1])):
        if not names or name.span[0] >= names[-1].span[1]:
            names.append(name)
    return names


@cache
def _aliases(book: Rulebook) -> dict[str, Any]:
    options = re2.Options()
    options.case_sensitive, options.longest_match, options.never_capture = False, True, True
    return {
        component: re2.compile(
            "|".join(rf"{patterns.parts(alias, book.words)[0]}\b" for alias in (component, *aliases)), options
        )
        for component, aliases in book.aliases.items()
    }
