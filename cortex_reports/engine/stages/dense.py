"""Cosine search over embeddings, as in Sentence-BERT (Reimers and Gurevych, 2019).

Simplified: an exact scan, with no approximate index.
"""

import re

import numpy as np

from cortex_reports.engine.embedders import EmbeddingStage, cosines
from cortex_reports.engine.search import Collection, Search, Step
from cortex_reports.engine.terms import joined


class Dense(EmbeddingStage):
    role = "retriever"

    drop_speakers: bool = False
    """Whether to take speakers' names out of the query: they pull it towards greetings."""

    def prepare(self, collection: Collection) -> Step:
        embed = self.load_embedder()
        texts = [joined(document.title, document.text, document.caption) for document in collection.documents]
        vectors = embed(texts)
        lengths = np.linalg.norm(vectors, axis=1)
        names = _speakers_names(collection) if self.drop_speakers else None

        def step(search: Search) -> None:
            text = search.query.text
            if names:
                text = names.sub("", text)
            similarities = cosines(vectors, lengths, embed([text])[0])
            search.add(similarities.clip(min=0))

        return step


def _speakers_names(collection: Collection) -> re.Pattern[str] | None:
    """Matches "Ana" and "Ana's"."""
    speakers = {document.speaker for document in collection.documents if document.speaker}
    if not speakers:
        return None
    names = "|".join(re.escape(speaker) for speaker in sorted(speakers))
    return re.compile(rf"\b(?:{names})(?:['’]s)?\b")
