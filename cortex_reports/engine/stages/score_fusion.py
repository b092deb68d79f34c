"""Score fusion: a weighted sum of standardised scores (CombSUM; Fox and Shaw, 1994).

Simplified: each signal is divided by its standard deviation and not centred. That ranks as z-scores do, and
keeps a document that nothing matched at zero.
"""

import numpy as np
from pydantic import Field

from cortex_reports.engine.search import Collection, Search, Stage, Step


class ScoreFusion(Stage):
    role = "fusion"

    weight: float = Field(1.0, ge=0)
    """Of each signal after the first."""

    def prepare(self, collection: Collection) -> Step:
        def step(search: Search) -> None:
            fused = np.zeros(len(collection.documents))
            while search.signals:
                scores = search.take()
                spread = float(scores.std()) or 1.0
                is_first = not search.signals
                weight = 1.0 if is_first else self.weight
                fused += scores / spread * weight
            search.add(fused)

        return step
