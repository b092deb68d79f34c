"""A data set, whatever its layout on disk."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from cortex_reports.engine.model import Document, Query
from cortex_reports.model.corpus import Labels

DEVELOPMENT = "development"
HELD_OUT = "held-out"

AsText = Annotated[str, BeforeValidator(lambda value: str(value))]
"""Any value of a public data set, as text: LOCOMO stores the answer "2022" as a number."""


class Question(NamedTuple):
    id: str
    query: Query
    query_class: str
    split: str
    labels: Labels | None = None
    answer: str | None = None


def relevance(ids: list[str], no_answer: bool = False) -> Labels:
    return Labels(frozenset(ids), frozenset(ids), no_answer=no_answer)


@dataclass
class Dataset:
    benchmark: str | None
    version: str
    documents: list[Document] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    changes: Counter[str] = field(default_factory=Counter)
    """What the loader repaired or dropped, and how often."""
    file: Path | None = None
    digest: str | None = None
    """Of a native corpus's content."""

    @property
    def notes(self) -> list[str]:
        changes = sorted(self.changes.items())
        return [f"{what}: {count}." for what, count in changes if count]
