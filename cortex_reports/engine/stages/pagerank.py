"""Personalised PageRank over a graph of terms, entities and documents (HippoRAG; Gutiérrez et al., 2024,
arXiv:2405.14831).

Simplified: no language model extracts triples. An entity is a run of capitalised words, edges join a document
to what it contains, and there are no synonym edges.
"""

import re

import numpy as np
from pydantic import Field

from cortex_reports.engine.postings import Scores
from cortex_reports.engine.search import Collection, Search, Stage, Step, scaled_to_one

# Capitalised words that do not begin a sentence, as in "we flew to New York".
_ENTITY = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class PageRank(Stage):
    weight: float = Field(0.3, ge=0)
    damping: float = Field(0.5, gt=0, lt=1)
    steps: int = Field(4, ge=1, le=100)

    def prepare(self, collection: Collection) -> Step:
        graph = _Graph(collection)

        def step(search: Search) -> None:
            seeds = graph.seeds(search)
            if not seeds.any():
                return
            mass = seeds
            for _ in range(self.steps):
                reached = graph.to_documents(mass)
                if search.allowed is not None:
                    reached = reached * search.allowed
                returned = graph.to_nodes(reached)
                mass = (1 - self.damping) * seeds + self.damping * returned
            search.blend(scaled_to_one(reached), self.weight)

        return step


class _Graph:
    """A node is a term or an entity. Edge i joins `_edge_documents[i]` to `_edge_nodes[i]`."""

    def __init__(self, collection: Collection) -> None:
        self._numbers: dict[str, int] = {}
        documents = []
        nodes = []
        for index, document in enumerate(collection.documents):
            names = collection.terms[index] + _ENTITY.findall(document.text)
            for name in dict.fromkeys(names):
                documents.append(index)
                nodes.append(self._numbers.setdefault(name, len(self._numbers)))
        self._edge_documents = np.array(documents, dtype=np.intp)
        self._edge_nodes = np.array(nodes, dtype=np.intp)
        self._size = len(collection.documents)
        self._node_degree = np.bincount(self._edge_nodes)
        self._document_degree = np.bincount(self._edge_documents, minlength=self._size).clip(min=1)

    def seeds(self, search: Search) -> Scores:
        """HippoRAG's node specificity: a rare node is a stronger seed."""
        seeds = np.zeros(len(self._numbers))
        for name in search.terms + _ENTITY.findall(search.query.text):
            if name in self._numbers:
                seeds[self._numbers[name]] += 1
        return seeds / self._node_degree

    def to_documents(self, node_mass: Scores) -> Scores:
        shares = node_mass / self._node_degree
        reached = np.bincount(self._edge_documents, shares[self._edge_nodes], self._size)
        return np.asarray(reached, dtype=float)

    def to_nodes(self, document_mass: Scores) -> Scores:
        shares = document_mass / self._document_degree
        reached = np.bincount(self._edge_nodes, shares[self._edge_documents], len(self._numbers))
        return np.asarray(reached, dtype=float)
