"""Does a statement name a mechanism, and mean it?"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import re2

from gridcast.scoring import cues, patterns, rubrics
from gridcast.scoring.rubrics import Rubric, Rulebook
from gridcast.scoring.wording import Span, Wording, overlap, tidy

NEAR = 90
"""The most characters between the parts of a pattern. A hint for the true mechanism has no such limit."""
_MAX_MATCHES = 12


class Verdict(NamedTuple):
    ok: bool
    words: str
    """What decided it."""


class _Rule(NamedTuple):
    mechanism: str
    names_it: bool  # as opposed to a hint
    parts: tuple[str, ...]


class _Mention(NamedTuple):
    mechanism: str
    names_it: bool
    spans: tuple[Span, ...]
    denial: Span | None

    def touches(self, spans: Sequence[Span]) -> bool:
        return any(overlap(mine, other) for mine in self.spans for other in spans)

    def stands_in(self, item: Span) -> bool:
        return (any if self.names_it else all)(overlap(mine, item) for mine in self.spans)


def judge(statement: str, mechanism: str, extra: Sequence[str] = (), echoes: Sequence[str] = ()) -> Verdict:
    """`extra` are the scenario's own patterns. `echoes` are texts, such as alerts, that earn nothing."""
    rubrics.rubric(mechanism)
    return _judge(rubrics.rulebook(), statement, mechanism, tuple(extra), tuple(echoes))


@lru_cache(maxsize=4096)
def _judge(
    book: Rulebook, statement: str, mechanism: str, extra: tuple[str, ...], echoes: tuple[str, ...]
) -> Verdict:
    text = tidy(statement)
    for echo in echoes:
        text = text.replace(_echo(echo), "alert")
    wording = Wording(text)
    rules = _index(book).candidates(text)
    own = [rule for rule in rules if rule.mechanism == mechanism]
    own += [_Rule(mechanism, True, patterns.parts(pattern, book.words)) for pattern in extra]
    mentions = [mention for rule in own for mention in _mentions(rule, wording, near=rule.names_it)]
    if not mentions:
        return Verdict(False, f"nothing names {mechanism}")
    affirmed = sorted((each for each in mentions if not each.denial), key=lambda each: not each.names_it)
    if not affirmed:
        return Verdict(False, f'denied: "{wording.quote([mentions[0].denial or (0, 0)])}"')
    rubric = book.mechanisms[mechanism]
    others = [
        mention
        for rule in rules
        if rule.mechanism != mechanism
        for mention in _mentions(rule, wording)
        if not mention.denial
    ]
    # A bare hint does not stand against a denial of the mechanism itself.
    denied = next((each.denial for each in mentions if each.denial and each.names_it), None)
    if denied and not affirmed[0].names_it:
        return Verdict(False, f'denied: "{wording.quote([denied])}"')
    return _weigh(wording, affirmed, others, rubric)


def _weigh(wording: Wording, affirmed: list[_Mention], others: list[_Mention], rubric: Rubric) -> Verdict:
    """Set what the statement says of the true mechanism against what it says of others."""
    for other in others:
        if (
            other.names_it
            and other.mechanism in rubric.unless
            and not wording.alternatives(other.spans[0][0])
        ):
            return Verdict(False, f'names {other.mechanism}: "{wording.quote(other.spans)}"')
    taken = [span for each in affirmed if each.names_it for span in each.spans]
    others = [other for other in others if not other.touches(taken)]
    origins = [_origin(wording, each, others, rubric) for each in affirmed]
    if all(origins) and (origin := origins[0]):
        return Verdict(False, f'put down to {origin.mechanism}: "{wording.quote(origin.spans)}"')
    others = [other for other in others if other.mechanism not in rubric.alike]
    firm = [each for each in affirmed if not _guess(wording, each, affirmed, others)]
    if not firm:
        return Verdict(False, f'one of several guesses: "{_guess(wording, affirmed[0], affirmed, others)}"')
    best = firm[0]
    effects = [other for other in others if wording.explains(best.spans[0], other.spans[0])]
    rivals = _distinct([other for other in others if other.mechanism not in rubric.allows])
    named = [rival for rival in rivals if rival.names_it]
    if not best.names_it and (rival := next((each for each in named if each not in effects), None)):
        return Verdict(False, f'names {rival.mechanism}: "{wording.quote(rival.spans)}"')
    if _is_a_list(wording.text, len(named), len(rivals)):
        return Verdict(False, f"a list of guesses, with {', '.join(rival.mechanism for rival in rivals)}")
    return Verdict(True, f'"{wording.quote(best.spans)}"')


def _origin(wording: Wording, mention: _Mention, others: list[_Mention], rubric: Rubric) -> _Mention | None:
    """Another mechanism of which this one is said to be the effect. Kin displace only a hint."""
    kin = (*rubric.allows, *rubric.alike) if mention.names_it else ()
    named = (other for other in others if other.names_it and other.mechanism not in kin)
    return next((other for other in named if wording.explains(other.spans[0], mention.spans[0])), None)


def _guess(wording: Wording, mention: _Mention, affirmed: list[_Mention], others: list[_Mention]) -> str:
    """The "A or B" in which this mention stands beside another explanation, if it does."""
    for start, _ in mention.spans:
        items = wording.alternatives(start)
        rest = [item for item in items if not any(each.stands_in(item) for each in affirmed)]
        rival = any(other.stands_in(item) for item in rest for other in others)
        if rival or _among_troubles(wording.text, start, items, rest):
            return wording.quote([(items[0][0], items[-1][1])])
    return ""


def _among_troubles(text: str, start: int, items: list[Span], rest: list[Span]) -> bool:
    """In a long list, or an unsure one, a guess that no rubric knows is a rival too."""
    if len(rest) < 2 and not (rest and cues.UNSURE.search(text, items[0][0], items[-1][1])):
        return False
    # "A deploy, a bug or a config change made it do X" guesses at the origin, and is sure of X.
    if start >= items[-1][0] and text.count(" ", items[-1][0], start) > 3:
        return False
    return any(cues.TROUBLE.search(text, *item) for item in rest)


def _distinct(mentions: list[_Mention]) -> list[_Mention]:
    """One mention for each mechanism, counting a phrase that fits several once."""
    kept: list[_Mention] = []
    for mention in sorted(mentions, key=lambda each: not each.names_it):
        if not any(each.mechanism == mention.mechanism or each.touches(mention.spans) for each in kept):
            kept.append(mention)
    return kept


def _is_a_list(text: str, named: int, mentioned: int) -> bool:
    """An explanation may pass other mechanisms on its way. A list piles them up and links none."""
    if named >= 3 or (named and cues.LISTING.search(text)):
        return True
    crowded = mentioned >= 2 and text.count(" ") < 5 * (mentioned + 1)
    return (named >= 2 or crowded) and not cues.CAUSAL.search(text)


def _mentions(rule: _Rule, wording: Wording, near: bool = True) -> Iterator[_Mention]:
    first, *rest = (
        [match.span() for match in islice(patterns.compiled(part).finditer(wording.text), _MAX_MATCHES)]
        for part in rule.parts
    )
    for anchor in first:
        spans = [anchor]
        for places in rest:
            distance, nearest = min(
                ((max(span[0] - anchor[1], anchor[0] - span[1]), span) for span in places),
                default=(NEAR, anchor),
            )
            if near and (distance >= NEAR or not wording.same_sentence(anchor[0], nearest[0])):
                break
            spans.append(nearest)
        else:
            yield _Mention(rule.mechanism, rule.names_it, tuple(spans), wording.denial(spans))


class _Index:
    """Every pattern of every rubric in one automaton, so that one pass says which are worth locating."""

    def __init__(self, book: Rulebook) -> None:
        self._set = re2.Set.SearchSet(patterns.OPTIONS)
        self._rules: dict[int, list[tuple[_Rule, set[int]]]] = {}
        numbers: dict[str, int] = {}
        for name, rubric in book.mechanisms.items():
            for pattern in (*rubric.says, *rubric.hints):
                rule = _Rule(name, pattern in rubric.says, patterns.parts(pattern, book.words))
                numbers |= {part: self._set.Add(part) for part in rule.parts if part not in numbers}
                needed = {numbers[part] for part in rule.parts}
                self._rules.setdefault(numbers[rule.parts[0]], []).append((rule, needed))
        self._set.Compile()

    def candidates(self, text: str) -> list[_Rule]:
        found = set(self._set.Match(text) or ())
        return [
            rule for first in sorted(found) for rule, needed in self._rules.get(first, ()) if needed <= found
        ]


_index = cache(_Index)


@lru_cache(maxsize=1024)
def _echo(text: str) -> str:
    return tidy(text).rstrip(".")
