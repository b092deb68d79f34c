"""Puts a data set's questions to a system, and measures what that costs."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from cortex_reports.engine.model import Hit
from cortex_reports.harness.datasets.model import Dataset, Question
from cortex_reports.harness.environment import peak_rss_bytes, size_in_memory
from cortex_reports.harness.profile import Profile
from cortex_reports.model.errors import UsageError

ItemT = TypeVar("ItemT")
_PREDICTION_DEPTH = 5


class Answer(NamedTuple):
    question: Question
    hits: list[Hit]
    seconds: float
    prediction: str
    """The text of the top five results: what answer metrics and the judge see."""


class Execution(NamedTuple):
    answers: list[Answer]
    resources: dict[str, float | None]
    """None where it could not be measured."""


def with_progress(items: Sequence[ItemT], description: str, shown: bool = True) -> Iterable[ItemT]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, description, console=console, transient=True) if shown and console.is_terminal else items


def execute(dataset: Dataset, profile: Profile, progress: bool = False) -> Execution:
    texts = {document.id: document.text for document in dataset.documents}
    answers = []
    cpu_before = time.process_time()
    with profile.start() as system:
        for documents in with_progress([dataset.documents], "Indexing", progress):
            system.index(documents)
        for question in with_progress(dataset.questions, "Searching", progress):
            started = time.perf_counter()
            hits = list(system.search(question.query))[: question.query.limit]
            seconds = time.perf_counter() - started
            _check_hits(profile, question, hits, texts)
            answers.append(
                Answer(question, hits, seconds, "\n".join(texts[hit.id] for hit in hits[:_PREDICTION_DEPTH]))
            )
        cpu_seconds = time.process_time() - cpu_before
        # A command runs in a process of its own, whose costs cannot be told from here.
        is_local = not profile.settings.command
        peak = peak_rss_bytes() if is_local else None
        index = (
            size_in_memory((system, dataset.documents)) - size_in_memory(dataset.documents) if profile.stages else None
        )
    storage = sum(len(text.encode(errors="replace")) for text in texts.values())
    return Execution(
        answers, {"cpu": cpu_seconds if is_local else None, "peak_rss": peak, "storage": storage, "index": index}
    )


def _check_hits(profile: Profile, question: Question, hits: list[Hit], known: dict[str, str]) -> None:
    ids = [hit.id for hit in hits]
    for found in (found for found in ids if found not in known or ids.count(found) > 1):
        fault = "twice" if found in known else "which is not the ID of a document"
        raise UsageError(f"for {question.id}, the profile `{profile.name}` returned {found!r} {fault}")
