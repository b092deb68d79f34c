"""BM25 (Robertson and Zaragoza, 2009), over stemmed words without stop words.

Simplified: a turn's speaker, date and caption are joined to its text, not weighted as separate fields.
"""

from pydantic import Field

from cortex_reports.engine.postings import Postings
from cortex_reports.engine.search import Collection, Stage, Step
from cortex_reports.engine.terms import joined, terms


class Bm25(Stage):
    role = "retriever"

    k1: float = Field(1.2, ge=0)
    b: float = Field(0.75, ge=0, le=1)
    metadata: bool = False
    """Whether to index each turn's speaker, session date and photo caption too."""

    def prepare(self, collection: Collection) -> Step:
        corpus = collection.terms
        if self.metadata:
            corpus = []
            for document, own in zip(collection.documents, collection.terms, strict=True):
                metadata = joined(document.speaker, document.date, document.caption)
                corpus.append(own + terms(metadata))
        postings = Postings(corpus, self.k1, self.b)
        return lambda search: search.add(postings.scores(search.terms))
