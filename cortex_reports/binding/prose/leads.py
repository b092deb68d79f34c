"""A possible source of a number, with what speaks for it and against it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cortex_reports.binding.facts import Fact


class Feature(NamedTuple):
    bits: float
    reason: str = ""
    """Empty where it is too slight to tell a user of."""
    is_veto: bool = False
    """Whether it stops a marker, whatever else speaks for the source."""


@dataclass(eq=False)
class Lead:
    expression: str
    facts: tuple[Fact, ...]
    """One that is stored; or the baseline and the other side of a change; or none, for a table's own expression."""
    rounds_to_it: bool
    features: list[Feature] = field(default_factory=list)
    distance: float = 1
    """As a factor, between its value and the number."""
    has_kin: bool = False
    """Whether another number of the sentence or list is most likely of the same record."""

    @property
    def score(self) -> float:
        return sum(feature.bits for feature in self.features)

    @property
    def is_vetoed(self) -> bool:
        return any(feature.is_veto for feature in self.features)

    @property
    def may_be_typed(self) -> bool:
        """Notes that a person wrote are offered, and prove nothing."""
        return any(fact.origin.may_be_typed for fact in self.facts)

    @property
    def reasons(self) -> tuple[str, ...]:
        by_weight = sorted(self.features, key=lambda feature: -feature.bits)
        return tuple(dict.fromkeys(feature.reason for feature in by_weight if feature.reason))


def ranked(leads: Iterable[Lead]) -> list[Lead]:
    return sorted(leads, key=lambda lead: (not lead.rounds_to_it, -lead.score, len(lead.expression), lead.expression))
