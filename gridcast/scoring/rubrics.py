"""The rubrics and component aliases in `scoring/`: ours, with the user's added to them."""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from os import environ

from gridcast import content, documents
from gridcast.documents import Document, Strict
from gridcast.errors import InputError, unknown
from gridcast.scoring import patterns

READING_VERSION = 2
"""Part of the rubric's hash. Raise it when a change to the code can change a verdict."""


class Rubric(Strict):
    means: str = ""
    """The mechanism in one sentence, which its patterns must accept."""
    says: tuple[str, ...] = ()
    """Patterns that name the mechanism."""
    hints: tuple[str, ...] = ()
    """Patterns for its telltale effects. They count only when the answer names no other mechanism."""
    unless: tuple[str, ...] = ()
    """More particular mechanisms. An answer that names one of them means that one."""
    allows: tuple[str, ...] = ()
    """Mechanisms that a right answer may also name, as effect or origin, but not as an alternative."""
    alike: tuple[str, ...] = ()
    """Near kin, which a right answer may even offer as an alternative: "stalled or down"."""


class _File(Strict):
    words: dict[str, str] = {}  # noqa: RUF012
    mechanisms: dict[str, Rubric] = {}  # noqa: RUF012
    components: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


@dataclass(frozen=True, eq=False)
class Rulebook:
    words: dict[str, str]
    mechanisms: dict[str, Rubric]
    aliases: dict[str, tuple[str, ...]]
    hash: str


def rulebook() -> Rulebook:
    return _read(environ.get(content.USER_FOLDER))


def mechanisms() -> dict[str, Rubric]:
    return rulebook().mechanisms


def rubric_hash() -> str:
    return rulebook().hash


def check_pattern(pattern: str) -> None:
    """Raise ValueError if a scenario's own pattern cannot be used."""
    patterns.check(pattern, rulebook().words)


@cache
def _read(_user_folder: str | None) -> Rulebook:
    paths = [path for path in content.files("scoring/**/*.y*ml") if path.stem != "published"]
    files = [(document, document.parse(_File)) for document in map(documents.read, paths)]
    words: dict[str, str] = {}
    rubrics: dict[str, Rubric] = {}
    aliases: dict[str, tuple[str, ...]] = {}
    for _, file in files:
        for name, choices in file.words.items():
            words[name] = f"{words[name]}|{choices}" if name in words else choices
        for name, rubric in file.mechanisms.items():
            rubrics[name] = _extended(rubrics.get(name, Rubric()), rubric)
        for name, names in file.components.items():
            aliases[name] = (*aliases.get(name, ()), *names)
    dumped = {name: rubric.model_dump() for name, rubric in rubrics.items()}
    digest = sha256(json.dumps([READING_VERSION, words, dumped, aliases], sort_keys=True).encode())
    book = Rulebook(words, rubrics, aliases, digest.hexdigest()[:16])
    # Compiling each pattern singly is slow, and our own are covered by tests.
    for document, file in files:
        if _user_folder and document.path.is_relative_to(_user_folder):
            _check(document, file, book)
    return book


def _extended(rubric: Rubric, more: Rubric) -> Rubric:
    lists = {
        key: getattr(rubric, key) + getattr(more, key)
        for key in ("says", "hints", "unless", "allows", "alike")
    }
    return Rubric(means=more.means or rubric.means, **lists)


def _check(document: Document, file: _File, book: Rulebook) -> None:
    def check(texts: tuple[str, ...], *location: str) -> None:
        for index, text in enumerate(texts):
            try:
                patterns.check(text, book.words)
            except ValueError as error:
                raise document.error(str(error), *location, index) from None

    for name, choices in file.words.items():
        check((choices,), "words", name)
    for name, aliases in file.components.items():
        check(aliases, "components", name)
    for name, rubric in file.mechanisms.items():
        if not book.mechanisms[name].says:
            raise document.error(f'"{name}" needs at least one pattern under "says"', "mechanisms", name)
        check(rubric.says, "mechanisms", name, "says")
        check(rubric.hints, "mechanisms", name, "hints")
        for other in (*rubric.unless, *rubric.allows, *rubric.alike):
            if other not in book.mechanisms:
                raise document.error(unknown("mechanism", other, book.mechanisms), "mechanisms", name)


def rubric(name: str) -> Rubric:
    if name not in (known := mechanisms()):
        raise InputError(f"{unknown('mechanism', name, known)} Name your own rubrics' folder with --content.")
    return known[name]
