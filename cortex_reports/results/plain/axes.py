"""An axis is one way in which a file's numbers vary: the keys of an object, or the values of a column.

This module weighs the evidence that an axis lists systems.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cortex_reports.results.plain import vocabulary
from cortex_reports.results.plain.keys import Keys

# The weights of evidence that an axis lists systems. Its own name weighs from 2 to 5.
CONFIGURED = 9
HOLDS_THE_PRODUCT = 6
HOLDS_SYSTEM_NAMES = 3
NOTHING_AGAINST = 1
NOT_SYSTEMS = 0


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    """The column, or the key above the object. Empty at the top of a file."""
    members: tuple[str, ...]
    system_weight: int = NOT_SYSTEMS
    lists_metrics: bool = False


class Step(NamedTuple):
    """A key or a label on the way to a number."""

    text: str
    axis: Axis | None = None
    """None for a key that stands alone."""

    def names_the_metric(self, keys: Keys) -> bool:
        return self.axis.lists_metrics if self.axis else keys.names_a_metric(self.text)


def axis_of(name: str, members: Sequence[str], keys: Keys, sizes_differ: bool = False) -> Axis:
    """`sizes_differ` says that the members were measured on different numbers of items, as slices are."""
    members = tuple(members)
    named = {name, *members}
    if not named.isdisjoint(keys.roles.system):
        return Axis(name, members, CONFIGURED)
    if not named.isdisjoint(keys.roles.slice):
        return Axis(name, members)
    if _lists_metrics(name, members, keys):
        return Axis(name, members, lists_metrics=True)
    if keys.roles.system:
        return Axis(name, members)
    return Axis(name, members, _system_weight(name, members, keys, sizes_differ))


def _most(members: Sequence[str], fits: Callable[[str], bool]) -> bool:
    return 2 * sum(map(fits, members)) >= len(members)


def _lists_metrics(name: str, members: Sequence[str], keys: Keys) -> bool:
    if vocabulary.system_weight(name) or vocabulary.lists_slices(name):
        return False
    return _most(members, keys.names_a_metric)


def _system_weight(name: str, members: Sequence[str], keys: Keys, sizes_differ: bool) -> int:
    if any(map(keys.is_product, members)):
        return HOLDS_THE_PRODUCT
    if weight := vocabulary.system_weight(name):
        return weight
    if vocabulary.lists_slices(name) or any(map(vocabulary.is_whole, members)):
        return NOT_SYSTEMS
    if _most(members, vocabulary.sounds_like_system):
        return HOLDS_SYSTEM_NAMES
    if sizes_differ or _most(members, vocabulary.sounds_like_slice):
        return NOT_SYSTEMS
    return NOTHING_AGAINST
