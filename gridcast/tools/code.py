"""The tools for the repository: its history, its files, and a search of them."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from gridcast.incident.records import Commit
from gridcast.sources.command_line import split
from gridcast.sources.errors import QueryError
from gridcast.sources.files import normal
from gridcast.sources.stores import Stores
from gridcast.tools.result import Result, Row
from gridcast.tools.tool import tool

Changes = dict[tuple[str, str], str]

# A line of `git grep`: a revision perhaps, a path, a line number perhaps, and the text.
_GREPPED = re.compile(r"(?:[^\s:.]+:)?([^\s:]+?\.\w+)[:-](?:\d+[:-])?(.*)")


@tool
def git(
    stores: Stores, command: Annotated[str, 'Such as "log -5 --stat" or "show HEAD". No pipes.']
) -> Result:
    """Run a read-only git command (log, show, diff, blame, grep, ls-files) in the repository that holds the
    services' source and their deployment manifests."""
    words = split(command, "git", "narrow it with -n, --grep or a path")
    output = stores.git.run(words)
    return Result(
        list(_attributed(words, output, stores.incident.commits)),
        "" if output else "(no output)",
        advice="Use -n, --stat, --oneline or a path.",
        reply=lambda: {"output": output},
    )


@tool
def file(
    stores: Stores,
    path: Annotated[str, 'From the repository\'s root. A folder, or ".", lists its files.'],
    start: Annotated[int, "The first line. Default: 1."] = 1,
    end: Annotated[int, "The last line. Default: the end."] = 0,
) -> Result:
    """Read a file of the repository as it is now, with line numbers."""
    if (name := normal(path)) not in stores.files.texts:
        paths = stores.files.under(path)
        rows = [Row(f"{each} ({len(stores.files.read(each).splitlines())} lines)") for each in paths]
        return Result(
            rows, "" if rows else "No files.", "files", advice="Name a folder.", reply=lambda: paths
        )
    lines, start = stores.files.read(name).splitlines(keepends=True), max(start, 1)
    if start > max(len(lines), 1) or 0 < end < start:
        raise QueryError(f"{name} has lines 1 to {len(lines)}; start must be among them, and not after end")
    chosen, changes = lines[start - 1 : end or None], last_changes(stores.incident.commits)
    return Result(
        [
            Row(f"{number} {line}".rstrip(), _origins(name, line, changes))
            for number, line in enumerate(chosen, start)
        ],
        "" if lines else "(empty file)",
        advice="Set `start` to read on.",
        reply=lambda: {"path": name, "content": "".join(chosen)},
    )


@tool
def search(
    stores: Stores,
    pattern: Annotated[str, "A regular expression (RE2). Begin it with (?i) to ignore case."],
    path: Annotated[str, "Only this folder, file or pattern such as *.yaml."] = "",
) -> Result:
    """Find lines in the repository's files as they are now."""
    hits, changes = stores.files.search(pattern, path), last_changes(stores.incident.commits)
    return Result(
        [
            Row(f"{hit.path}:{hit.number}: {hit.line.strip()}", _origins(hit.path, hit.line, changes))
            for hit in hits
        ],
        "" if hits else "No lines match.",
        "matches",
        advice="Narrow the pattern or the path.",
        reply=lambda: [hit._asdict() for hit in hits],
    )


def _origins(path: str, line: str, changes: Changes) -> tuple[str, ...]:
    """A file's line also comes from the commit that wrote it."""
    sha = changes.get((path, "+" + line.rstrip("\r\n")))
    return (f"file:{path}", f"commit:{sha}") if sha else (f"file:{path}",)


def _attributed(words: Sequence[str], output: str, commits: Sequence[Commit]) -> Iterator[Row]:
    """A line comes from a commit if it gives its hash or subject, or is one that the commit changed."""
    by_hash = {commit.sha[:7]: commit.sha for commit in commits}
    by_subject = {commit.message.partition("\n")[0]: commit.sha for commit in commits}
    # A log's patch follows its commit's hash, and may be an older commit's change of the same line.
    changes = {} if output.startswith("commit ") or "log" in words[:1] else last_changes(commits)
    path, whole_file = "", words[-1].partition(":")[2]  # as in `show HEAD:README.md`
    for line in output.splitlines():
        if line.startswith("diff --git"):
            path = line.rpartition(" ")[2].removeprefix("b/")
        shas = [by_hash.get(start) for start in re.findall(r"\b([0-9a-f]{7})[0-9a-f]*\b", line)]
        shas += [by_subject.get(line.strip()), changes.get((path, line))]
        shas += [changes.get((whole_file, f"+{line}"))]
        if found := _GREPPED.fullmatch(line):
            shas += [changes.get((found[1], f"+{found[2]}"))]
        yield Row(line, tuple(f"commit:{sha}" for sha in shas if sha))


def last_changes(commits: Sequence[Commit]) -> Changes:
    """For each file and line of a diff, the last commit to make that change."""
    changes, lines = Changes(), dict[str, set[str]]()
    for commit in commits:
        for path, text in commit.files.items():
            before, after = lines.get(path, set()), set((text or "").splitlines())
            changes |= {
                (path, f"{'+' if line in after else '-'}{line}"): commit.sha for line in before ^ after
            }
            lines[path] = after
    return changes
