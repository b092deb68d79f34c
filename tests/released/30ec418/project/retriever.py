"""A retriever class, written against the engine's model."""

from collections.abc import Sequence
from datetime import datetime

from cortex_reports.engine.model import Document, Filters, Hit, Query, System


class Retriever(System):
    def index(self, documents: Sequence[Document]) -> None:
        assert all(isinstance(document, Document) for document in documents)
        assert all(isinstance(document.recorded_at, datetime) for document in documents)
        self.documents = documents

    def search(self, query: Query) -> Sequence[Hit]:
        assert isinstance(query.filters, Filters)
        admitted = filter(query.filters.admits, self.documents)
        return [Hit(document.id, 1.0) for document in admitted if document.text == query.text][: query.limit]
