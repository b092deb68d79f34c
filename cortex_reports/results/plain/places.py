"""Where the walk through a file stands, and what it finds there."""

from collections.abc import Mapping
from typing import NamedTuple

from cortex_reports.model.run import Pointer
from cortex_reports.results.plain.amounts import Amount
from cortex_reports.results.plain.axes import Step
from cortex_reports.results.plain.keys import Keys


class Candidate(NamedTuple):
    """A number that may be a result."""

    steps: tuple[Step, ...]
    """The last is the number's own key."""
    amount: Amount
    pointer: Pointer | None = None
    higher_is_better: bool | None = None
    """As the file states it."""

    @property
    def key(self) -> str:
        return self.steps[-1].text


class Place(NamedTuple):
    steps: tuple[Step, ...] = ()
    pointer: Pointer | None = ()
    """None within means, which stand nowhere in the file."""
    totals: Mapping[str, int] = {}
    """The numbers of items that an object further out gives for all below it."""

    @property
    def heading(self) -> str:
        """The key just above, unless it is one of several alike."""
        if not self.steps or self.steps[-1].axis:
            return ""
        return self.steps[-1].text

    def below(self, *steps: Step, pointer: Pointer | None = None) -> "Place":
        return Place((*self.steps, *steps), pointer)

    def pointer_to(self, *keys: str | int) -> Pointer | None:
        if self.pointer is None:
            return None
        return (*self.pointer, *keys)

    def metric_above(self, keys: Keys) -> str | None:
        for step in reversed(self.steps):
            if step.names_the_metric(keys):
                return step.text
        return None
