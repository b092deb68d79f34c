"""Loads LOCOMO (Maharana et al., 2024, arXiv:2402.17753). The first three conversations are for development."""

import re
from collections.abc import Iterator
from typing import Any

from cortex_reports.engine.model import Document, Filters, Query
from cortex_reports.harness.datasets.model import DEVELOPMENT, HELD_OUT, Dataset, Question, relevance
from cortex_reports.results.known_benchmarks import LOCOMO_CATEGORIES

_DEVELOPMENT_CONVERSATIONS = 3
_ADVERSARIAL = 5


def add(dataset: Dataset, position: int, sample: dict[str, Any]) -> None:
    name = str(sample["sample_id"])
    turns = list(_turns(name, sample["conversation"]))
    dataset.documents += turns
    known = {turn.id for turn in turns}
    split = DEVELOPMENT if position < _DEVELOPMENT_CONVERSATIONS else HELD_OUT
    for number, item in enumerate(sample["qa"], 1):
        category = int(item["category"])
        if category == _ADVERSARIAL:
            dataset.changes["Adversarial questions dropped, as they have no answer to find"] += 1
            continue
        cited = [f"{name}/{turn}" for text in item.get("evidence") or () for turn in _evidence(dataset, str(text))]
        evidence = [turn for turn in cited if turn in known]
        dataset.changes["Evidence IDs dropped, as they name no turn"] += len(cited) - len(evidence)
        query_class = LOCOMO_CATEGORIES.get(category, f"category-{category}")
        query, labels = Query(str(item["question"]), Filters(name)), relevance(evidence) if evidence else None
        dataset.questions.append(
            Question(f"locomo/{name}/qa-{number:04d}", query, query_class, split, labels, str(item.get("answer", "")))
        )


def _turns(name: str, conversation: dict[str, Any]) -> Iterator[Document]:
    numbers = sorted(int(key[8:]) for key in conversation if re.fullmatch(r"session_\d+", key))
    for session in (f"session_{number}" for number in numbers):
        for turn in conversation[session]:
            yield Document(
                f"{name}/{turn['dia_id']}",
                str(turn["text"]),
                name,
                session=session,
                speaker=str(turn["speaker"]),
                date=str(conversation.get(f"{session}_date_time") or ""),
                caption=str(turn.get("blip_caption") or ""),
            )


def _evidence(dataset: Dataset, text: str) -> list[str]:
    turns = [f"D{int(session)}:{int(turn)}" for session, turn in re.findall(r"D:?(\d+):(\d+)", text)]
    if turns != [text]:
        dataset.changes["Malformed evidence strings " + ("repaired" if turns else "dropped")] += 1
    return turns
