"""Recognises a data set's layout, and loads it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from cortex_reports.files.source import Source, parse_source
from cortex_reports.files.text import Text, read_text
from cortex_reports.formats.corpus import RetrievalCorpus
from cortex_reports.harness.datasets import dmr, locomo, longmemeval, native
from cortex_reports.harness.datasets.model import Dataset
from cortex_reports.model.corpus import Corpus
from cortex_reports.model.errors import UnreadableError, UsageError
from cortex_reports.model.run import Pointer
from cortex_reports.results.registry import read

# LongMemEval's larger haystack is about 3 GB.
_LARGEST = 4 * 2**30


class _EntryLayout(NamedTuple):
    """A data set that is a list of entries."""

    telltale_key: str
    benchmark: str
    add: Callable[[Dataset, int, object], None]
    """Adds an entry, given its position. Raises ValueError if it is malformed."""


_LAYOUTS = (
    _EntryLayout("conversation", "LOCOMO", locomo.add),
    _EntryLayout("haystack_sessions", "LongMemEval", longmemeval.add_published),
    _EntryLayout("chat_history", "LongMemEval", longmemeval.add_converted),
)


def load_dataset(path: Path) -> Dataset:
    try:
        dataset = _load(read_text(path, _LARGEST))
    except UnreadableError as error:
        raise error.as_usage_error(path) from None
    _refuse_repeats(path, "record", (document.id for document in dataset.documents))
    _refuse_repeats(path, "question", (question.id for question in dataset.questions))
    dataset.file = path
    return dataset


def _refuse_repeats(path: Path, kind: str, ids: Iterable[str]) -> None:
    for name, count in Counter(ids).items():
        if count > 1:
            raise UsageError(f"{path}: the {kind} ID {name!r} appears twice")


def _load(text: Text) -> Dataset:
    digest = _digest(text.content)
    if '"self_instruct"' in text.content[:1_000_000]:
        dataset = Dataset("DMR", f"dmr/{digest}")
        dmr.load_lines(dataset, text.content)
        return dataset
    source = parse_source(text, ".json")
    found = _load_native(source) or _load_entries(source, digest)
    if found is None:
        raise UnreadableError("this is not a native corpus, LOCOMO, LongMemEval or DMR")
    return found


def _digest(content: str) -> str:
    """The same whichever line ends git gave the file."""
    encoded = content.replace("\r\n", "\n").encode(errors="replace")
    return hashlib.sha256(encoded).hexdigest()[:12]


def _load_native(source: Source) -> Dataset | None:
    if not isinstance(source.data, dict) or "records" not in source.data:
        return None
    reading = read(source)
    if reading.problems:
        problem = reading.problems[0]
        raise UnreadableError(problem.message, *source.locate(problem.pointer))
    if not isinstance(reading.content, Corpus):
        return None
    dataset = native.load(RetrievalCorpus.model_validate(source.data), reading.content.labels)
    dataset.digest = reading.content.digest
    return dataset


def _load_entries(source: Source, digest: str) -> Dataset | None:
    entries = source.data
    pointer: Pointer = ()
    if isinstance(entries, dict):
        entries = entries.get("questions")
        pointer = ("questions",)
    if not isinstance(entries, list) or not entries:
        return None
    layout = _layout_of(entries[0])
    if layout is None:
        return None

    dataset = Dataset(layout.benchmark, f"{layout.benchmark.lower()}/{digest}")
    for position, entry in enumerate(entries):
        try:
            layout.add(dataset, position, entry)
        except ValueError as error:
            message = f"this {layout.benchmark} entry is malformed: {_fault(error)}"
            raise UnreadableError(message, *source.locate((*pointer, position))) from None
    return dataset


def _layout_of(entry: object) -> _EntryLayout | None:
    for layout in _LAYOUTS:
        if isinstance(entry, dict) and layout.telltale_key in entry:
            return layout
    return None


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"it has no {place!r}"
    if problem["type"] == "model_type":
        return f"{place or 'it'} is not an object"
    return f"{place}: {problem['msg']}"
