"""How answers are written: their clauses, what they deny, and what they offer as alternatives."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from gridcast.scoring import cues

MAX_CHARACTERS = 4000
"""Only this much of a statement is read, which bounds the time of every cue."""

Span = tuple[int, int]

_PLAIN = str.maketrans(
    {"\u2019": "'", "\u2018": "'", "\u00d7": "x", "\u2011": "-", "\u2010": "-", "\u2013": " - ", "_": " "}
    | {"\u2014": " - ", "\u2192": " -> ", "\n": " ; "}
    | dict.fromkeys('\\`*"\u201c\u201d', "")
)
_TIDY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:service|k8s):gridcast:(?:\w+:)?", ""),
        (r"\bcan(?:'t| not)\b", "cannot"),
        (r"\?\s+(?=[^.?]{1,60}\?)", " or "),  # a run of questions is a list of guesses
        (r"\bone or more\b", "some"),
        (r"\bwon't\b", "will not"),
        (r"n't\b|(?<=\bis|as|id|es)nt\b", " not"),
        (r"\be\.g\.|\bi\.e\.", "eg"),
        (r"\b(vs|approx|etc)\.(?=.)", r"\1"),
        (r"(?<=\w)-(?=\w)|(?<!\w)'|'(?!\w)", " "),
        (r"\s{2,}|[^\S ]", " "),
    )
]
_NEGATION = re.compile(r"\b(?:no|not|never|neither|nor|none|nothing|nobody|without|cannot)\b")


class Clause(NamedTuple):
    start: int
    end: int
    link: str
    """What joins it to the clause before: sentence, turn, conjunction, comma or alternative."""


class Denial(NamedTuple):
    cue: Span
    scope: Span


def tidy(text: str) -> str:
    """Lower case, without hyphens or markup, and with negations in capitals so that no pattern skips one."""
    text = text[:MAX_CHARACTERS].lower().encode(errors="replace").decode().translate(_PLAIN)
    for pattern, replacement in _TIDY:
        text = pattern.sub(replacement, text)
    return _NEGATION.sub(lambda match: match[0].upper(), text).strip()


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Wording:
    """A tidied statement."""

    def __init__(self, text: str) -> None:
        self.text = text

    def quote(self, spans: Sequence[Span]) -> str:
        """The words at these places, each completed to its end."""
        ends = ((start, re.compile(r"\w*").match(self.text, end)) for start, end in sorted(set(spans)))
        return " ... ".join(self.text[start : rest.end()].strip().lower() for start, rest in ends if rest)

    def denial(self, spans: Sequence[Span]) -> Span | None:
        """The words that deny these. A phrase that holds the negation, as "no replicas" does, stands."""
        for cue, scope in self._denials:
            within = any(scope[0] <= start < scope[1] for start, _ in spans)
            if within and not any(overlap(cue, span) for span in spans):
                return min(cue[0], scope[0]), max(cue[1], scope[1])
        return None

    def same_sentence(self, one: int, other: int) -> bool:
        first, last = sorted((self._at(one), self._at(other)))
        return all(clause.link != "sentence" for clause in self._clauses[first + 1 : last + 1])

    def explains(self, cause: Span, effect: Span) -> bool:
        """Whether one sentence gives the first phrase as the reason for the second."""
        (_, start), (end, _) = sorted((cause, effect))
        forward, backward = (
            bool(cue.search(self.text, start, end)) for cue in (cues.LEADS_TO, cues.COMES_FROM)
        )
        return forward != backward and forward == (cause < effect) and self.same_sentence(start - 1, end)

    def alternatives(self, position: int) -> list[Span]:
        """The items of the "A, B or C" in which this place lies, if it lies in one."""
        clauses = self._clauses
        first = last = here = self._at(position)
        while clauses[first].link in ("comma", "alternative"):
            first -= 1
        for index in range(here + 1, len(clauses)):
            if clauses[index].link not in ("comma", "alternative"):
                break
            if clauses[index].link == "alternative":
                last = index
        return (
            [clause[:2] for clause in clauses[first : last + 1]]
            if clauses[last].link == "alternative"
            else []
        )

    @cached_property
    def _clauses(self) -> list[Clause]:
        clauses, start, link = [], 0, "sentence"
        for match in cues.BREAK.finditer(self.text):
            if self.text[start : match.start()].strip():
                clauses.append(Clause(start, match.start(), link))
                link = match.lastgroup or link
            elif clauses and match.lastgroup in ("sentence", "alternative"):
                link = match.lastgroup
            start = match.end()
        return [*clauses, Clause(start, len(self.text), link)]

    def _at(self, position: int) -> int:
        return max(bisect_right(self._clauses, position, key=lambda clause: clause.start) - 1, 0)

    def _is_item(self, clause: Clause) -> bool:
        """A short phrase with no verb, as the items of a list are."""
        words = self.text[clause.start : clause.end]
        return len(words.split()) <= 5 and not cues.VERB.search(words)

    def _is_aside(self, index: int) -> bool:
        before, clause = self._clauses[index - 1 : index + 1]
        opener = self.text[before.end : clause.start]
        return self.text[clause.end] in ",)" and clause.link == "turn" and opener.strip() not in (";", ":")

    @cached_property
    def _denials(self) -> list[Denial]:
        return [*self._denials_of_next(), *self._denials_of_last()]

    def _denials_of_next(self) -> Iterator[Denial]:
        for cue in cues.DENIES_NEXT.finditer(self.text):
            index = self._at(cue.end() + 1)
            if cue[0] == "WITHOUT" and "CANNOT" in self.text[self._clauses[index].start : cue.start()]:
                continue  # a double negative
            if cue[0][-1] != ":" and not cue[0].endswith(("because", "due to", "NOR")):
                index = self._at(cue.end() - 1)
            end = self._clauses[index].end
            if (
                cue["short"]
                and len(words := self.text[cue.end() : end].split(" ")) > 5
                and "that" not in words
            ):
                yield Denial(cue.span(), (cue.end(), cue.end() + len(" ".join(words[:5]))))
                continue
            for clause in self._clauses[index + 1 :]:
                listed = clause.link in ("comma", "conjunction") and self._is_item(clause)
                if clause.link == "alternative" or (listed and cue["firm"]):
                    end = clause.end
                elif not listed:
                    break
            yield Denial(cue.span(), (cue.end(), end))

    def _denials_of_last(self) -> Iterator[Denial]:
        clauses = self._clauses
        for cue in cues.DENIES_LAST.finditer(self.text):
            index = self._at(cue.start())
            if cue["firm"]:
                if index and cues.PRONOUN.fullmatch(self.text, clauses[index].start, cue.start()):
                    index -= 1
                    # "X, which I checked, is not the cause" and "X (slow builds) was ruled out".
                    if index and self._is_aside(index):
                        index -= 1
                listed = False
                while index and self._is_item(clauses[index - 1]):
                    listed |= clauses[index].link in ("conjunction", "alternative")
                    if not listed or clauses[index].link in ("sentence", "turn"):
                        break
                    index -= 1
            yield Denial(cue.span(), (clauses[index].start, cue.start()))
