"""Gives each turn a share of its neighbours' scores: an answer often follows the turn that names its topic.

After positional language models (Lv and Zhai, 2009). Simplified: whole turns, and a geometric kernel.
"""

from pydantic import Field

from cortex_reports.engine.search import Collection, Search, Stage, Step


class Neighbours(Stage):
    previous: float = Field(0.5, ge=0)
    following: float = Field(0.3, ge=0)
    reach: int = Field(2, ge=1, le=50)
    decay: float = Field(0.7, ge=0, le=1)

    def prepare(self, collection: Collection) -> Step:
        sessions = collection.sessions
        links = {}
        for gap in range(1, self.reach + 1):
            in_one_session = sessions[gap:] == sessions[:-gap]
            links[gap] = self.decay ** (gap - 1) * in_one_session

        def step(search: Search) -> None:
            scores = search.take()
            spread = scores.copy()
            for gap, link in links.items():
                spread[gap:] += self.previous * link * scores[:-gap]
                spread[:-gap] += self.following * link * scores[gap:]
            search.add(spread)

        return step
