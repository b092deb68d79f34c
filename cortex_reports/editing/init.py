"""`init`: a configuration from what a repository holds, and the lines that add the check to its tools."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from cortex_reports.files.atomic import write_atomically
from cortex_reports.files.git import git
from cortex_reports.files.resources import resource_folder
from cortex_reports.files.source import DATA_SUFFIXES, read_source, walk
from cortex_reports.files.text import read_text
from cortex_reports.model.errors import UnreadableError
from cortex_reports.project import discovery
from cortex_reports.project.config import FILE_NAME, find_config
from cortex_reports.results.reading import finite
from cortex_reports.results.registry import read

_ABOUT_RESULTS = re.compile(r"(?i)result|bench|eval|report|score|metric|grade|(?<![a-z])(?:runs?|perf|out)(?![a-z])")
_NOT_RESULTS = re.compile(
    r"(?i)(?:^|/)(?:venv|env|vendor|dist|target|fixtures?|testdata|tests?|artifacts/raw)/"
    r"|(?:^|/)(?:package(?:-lock)?\.json|tsconfig[^/]*|pyproject\.toml|Cargo\.toml|[^/]*(?:config|schema)\.[a-z]+)$"
)
_MAY_BE_TEXT_RESULTS = ("", ".txt", ".out", ".log", ".run", ".trec", ".qrels")
_NOT_DOCS = re.compile(r"(?i)change(?:log|s)|history|licen[cs]e|contributing|code_of_conduct|security|agents|claude")


def initialise(root: Path) -> str:
    """What to tell the user."""
    steps = (resource_folder("templates") / "init.txt").read_text(encoding="utf-8").rstrip()
    existing = find_config(root)
    if (existing.name and existing.root == root) or (root / FILE_NAME).is_symlink():
        return f"{existing.name or FILE_NAME} already configures this project, and was left as it is.\n\n{steps}"
    files = [path for path in _files(root) if not _NOT_RESULTS.search(path)]
    results = {path: kind for path in files if (kind := _kind_of(root, path))}
    docs = [path for path in files if _is_doc(path)]
    lines = [
        f"product = {_quoted(_product(root))}",
        _array("docs", _globs(docs, files) or ["README*.md"]),
        _array("reports", _globs(list(results), files) or ["reports"]),
        "",
        "# Give a file a short name, and say what it does not record:",
        "# [artifacts.latest]",
        f"# path = {_quoted(next(iter(results), 'reports/run.json'))}",
        '# commit = "0123abc"',
        '# records = { id = "question_id", score = "correct", slice = "category" }',
    ]
    write_atomically(root / FILE_NAME, ("\n".join(lines) + "\n").encode(errors="replace"))
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(results.values()).most_common())
    found = f"Result files: {kinds}." if results else "No result file was found: list yours under `reports`."
    return f"Wrote {FILE_NAME}. Docs: {len(docs)}. {found}\n\n{steps}"


def _files(root: Path) -> Iterator[str]:
    """Without what git ignores, since a claim must cite a file that others will have."""
    listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None:
        paths = [Path(file).relative_to(root).as_posix() for file in discovery.expand(root, [".", ".benchmarks"])]
    else:
        paths = listed.decode(errors="replace").split("\0")[:-1]
    return (
        path
        for path in sorted(paths)
        if not re.search(r"(?:^|/)(?:\.(?!benchmarks/)|node_modules/)", path) and (root / path).is_file()
    )


def _is_doc(path: str) -> bool:
    is_read = "/" not in path or re.match(r"(?:docs?|site)/", path) or _ABOUT_RESULTS.search(path)
    return discovery.is_doc(path) and bool(is_read) and not _NOT_DOCS.search(path.rpartition("/")[2])


def _kind_of(root: Path, path: str) -> str | None:
    suffix, is_likely = PurePosixPath(path).suffix.lower(), _ABOUT_RESULTS.search(path)
    if not discovery.may_be_data(path) or not (is_likely or suffix in (*DATA_SUFFIXES, *_MAY_BE_TEXT_RESULTS)):
        return None
    try:
        source = read_source(root / path)
        content = read(source).content
    except UnreadableError:
        return "unreadable" if is_likely and suffix in DATA_SUFFIXES else None
    kind = getattr(content, "format", "broken" if content is None else "supporting")
    if kind != source.syntax:
        return kind
    return f"plain {kind}" if is_likely and any(finite(value) is not None for _, value in walk(source.data)) else None


def _globs(chosen: list[str], files: list[str]) -> list[str]:
    """A folder's files of one kind as a glob, so that later ones are checked too, unless it would take in others."""

    def glob(path: str) -> str:
        folder, suffix = PurePosixPath(path).parent, PurePosixPath(path).suffix
        return f"{folder}/*{suffix}" if suffix and folder.name else path

    spoiled = {glob(path) for path in set(files).difference(chosen)}
    return list(dict.fromkeys(path if glob(path) in spoiled else glob(path) for path in chosen))


def _product(root: Path) -> str:
    for name, table in (("pyproject.toml", "project"), ("package.json", None), ("Cargo.toml", "package")):
        try:
            data = read_source(root / name).data
            return str((data[table] if table else data)["name"]).rpartition("/")[2]
        except (UnreadableError, KeyError, TypeError):
            continue
    with suppress(UnreadableError):
        if title := re.match(r"\s*# +([\w.-]+) *(?:[:—–\r\n]|- )", read_text(root / "README.md").content):
            return title[1]
    return root.name


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _array(key: str, items: list[str]) -> str:
    line = f"{key} = [{', '.join(map(_quoted, items))}]"
    return line if len(line) <= 100 else f"{key} = [\n" + "".join(f"  {_quoted(item)},\n" for item in items) + "]"
