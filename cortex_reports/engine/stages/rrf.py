"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009): each ranking gives 1 / (k + rank).

Nothing is simplified.
"""

import numpy as np
from pydantic import Field

from cortex_reports.engine.search import Collection, Search, Stage, Step


class ReciprocalRankFusion(Stage):
    role = "fusion"

    k: int = Field(60, ge=0)

    def prepare(self, collection: Collection) -> Step:
        def step(search: Search) -> None:
            fused = np.zeros(len(collection.documents))
            while search.signals:
                ranked, _ = collection.best(search.take())
                ranks = np.arange(1, len(ranked) + 1)
                fused[ranked] += 1 / (self.k + ranks)
            search.add(fused)

        return step
