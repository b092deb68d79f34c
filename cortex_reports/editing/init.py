"""`init`: a configuration from what a repository holds, and the lines that add the check to its tools."""

import json
import os
import re
from collections import Counter
from pathlib import Path, PurePosixPath

from cortex_reports.editing.doc_patterns import choose_docs, doc_patterns
from cortex_reports.files.atomic import Destination, Write, write_files
from cortex_reports.files.resources import resource_folder
from cortex_reports.files.source import DATA_SUFFIXES, read_source
from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.progress import tracked, working
from cortex_reports.model.run import Run
from cortex_reports.project import discovery
from cortex_reports.project.config import FILE_NAME, find_config
from cortex_reports.project.repository import Repository
from cortex_reports.results.registry import read

_ABOUT_RESULTS = re.compile(
    r"""
    result | bench | eval | report | score | metric | grade | leaderboard
    | (?<![a-z]) (?:runs?|perf|out) (?![a-z])  # runs/, but not runtime/
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NOT_RESULTS = re.compile(
    r"""
    (?:^|/) (?: venv | env | vendor | dist | target | fixtures? | testdata | tests? | artifacts/raw ) /
    | (?:^|/) (?:
        package\.json | pyproject\.toml | Cargo\.toml
        | (?: tsconfig | docker-compose | openapi ) [^/]*
        | [^/]* (?: config | schema | -lock ) \. [a-z]+  # package-lock.json
    ) $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HIDDEN = re.compile(r"(?:^|/)\.(?!benchmarks/)")  # pytest-benchmark writes to .benchmarks/
_TITLE = re.compile(r"\s*# +([\w.-]+) *(?:[:—–\r\n]|- )")  # "# Acme: a tag line"
_MAY_BE_TEXT_RESULTS = ("", ".txt", ".out", ".log", ".run", ".trec", ".qrels")
_MOSTLY_SETTINGS = (".yaml", ".yml", ".toml")
_NAME_IN_MANIFEST = {
    "pyproject.toml": ("project", "name"),
    "package.json": ("name",),
    "Cargo.toml": ("package", "name"),
}
_LONGEST_LINE = 100


@working("Listing files")
def initialise(root: Path) -> str:
    """What to tell the user."""
    steps = (resource_folder("templates") / "init.txt").read_text(encoding="utf-8").rstrip()
    existing = find_config(root)
    is_configured = bool(existing.name) and existing.root == root
    if is_configured or (root / FILE_NAME).is_symlink():
        return f"{existing.name or FILE_NAME} already configures this project, and was left as it is.\n\n{steps}"

    files = [path for path in _files(root) if not _NOT_RESULTS.search(path)]
    docs = doc_patterns(root, choose_docs(root, files, _is_named_for_results))
    doc_count = len(discovery.Folders().expand(root, docs))
    files = [path for path in files if not _HIDDEN.search(path)]
    kinds = {}
    for path in tracked(files, "Looking for results"):
        if kind := _kind_of(root, path):
            kinds[path] = kind
    text = _configuration(_product(root), docs, list(kinds), files)
    write_files([Write(Destination(root / FILE_NAME, held=None), text.encode(errors="replace"))])
    return f"Wrote {FILE_NAME}. Docs: {doc_count}. {_summary(kinds)}\n\n{steps}"


def _configuration(product: str, docs: list[str], results: list[str], files: list[str]) -> str:
    example = results[0] if results else "reports/run.json"
    lines = [
        f"product = {_quoted(product)}",
        "# A marker in a doc that is not listed is reported, unless a `!` entry excludes the doc.",
        _array("docs", docs),
        _array("reports", _globs(results, files) or ["reports"]),
        "",
        "# Give a file a short name, say what it does not record, or correct what `show` says was inferred:",
        "# [artifacts.latest]",
        f"# path = {_quoted(example)}",
        '# commit = "0123abc"',
        '# keys = { system = "library", slice = "task", ignore = ["pages"] }',
    ]
    return "\n".join(lines) + "\n"


def _summary(kinds: dict[str, str]) -> str:
    if not kinds:
        return "No result file was found: list yours under `reports`."
    counted = [f"{count} {kind}" for kind, count in Counter(kinds.values()).most_common()]
    return f"Result files: {', '.join(counted)}."


def _files(root: Path) -> list[str]:
    """Without what git ignores, since a claim must cite a file that others will have."""
    paths = Repository(root, discovery.Folders()).files(discovery.Exclusions(()))
    return [path for path in paths if os.path.isfile(root / path)]  # noqa: PTH113 (never raises)


def _is_named_for_results(path: str) -> bool:
    return _ABOUT_RESULTS.search(path) is not None and not _HIDDEN.search(path)


def _kind_of(root: Path, path: str) -> str | None:
    """What to call a result file. None for any other."""
    suffix = PurePosixPath(path).suffix.lower()
    is_named_for_results = _is_named_for_results(path)
    is_worth_opening = is_named_for_results or suffix in (*DATA_SUFFIXES, *_MAY_BE_TEXT_RESULTS)
    if not is_worth_opening or not discovery.may_be_data(path):
        return None
    try:
        content = read(read_source(root / path)).content
    except UnreadableError:
        return "unreadable" if is_named_for_results and suffix in DATA_SUFFIXES else None
    if content is None:
        return "broken"
    if not isinstance(content, Run):
        return "supporting"
    if not content.is_plain:
        return content.format
    if is_named_for_results:
        holds_results = bool(content.measurements)
    else:
        holds_results = suffix not in _MOSTLY_SETTINGS and _mostly_known_metrics(content)
    return f"plain {content.format}" if holds_results else None


def _mostly_known_metrics(run: Run) -> bool:
    known = [measurement for measurement in run.measurements if measurement.measures.higher_is_better is not None]
    return 2 * len(known) > len(run.measurements)


def _globs(chosen: list[str], files: list[str]) -> list[str]:
    """A folder's files of one kind as a glob, so that later ones are checked too, unless it would take in others."""
    too_wide = {_glob_for(path) for path in set(files).difference(chosen)}
    patterns = []
    for path in chosen:
        glob = _glob_for(path)
        patterns.append(path if glob in too_wide else glob)
    return list(dict.fromkeys(patterns))


def _glob_for(path: str) -> str:
    file = PurePosixPath(path)
    if file.suffix and file.parent.name:
        return f"{file.parent}/*{file.suffix}"
    return path


def _product(root: Path) -> str:
    for manifest, keys in _NAME_IN_MANIFEST.items():
        try:
            name = read_source(root / manifest).data
            for key in keys:
                name = name[key]
        except (UnreadableError, KeyError, TypeError):
            continue
        # Without its scope: `@acme/recall` is `recall`.
        return str(name).rpartition("/")[2]
    try:
        title = _TITLE.match(read_text(root / "README.md").content)
    except UnreadableError:
        title = None
    return title[1] if title else root.name


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _array(key: str, items: list[str]) -> str:
    quoted = [_quoted(item) for item in items]
    line = f"{key} = [{', '.join(quoted)}]"
    if len(line) <= _LONGEST_LINE:
        return line
    return "\n".join([f"{key} = [", *(f"  {item}," for item in quoted), "]"])
