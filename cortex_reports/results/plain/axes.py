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
HOLDS_A_BASELINE = 5
HOLDS_SYSTEM_NAMES = 3
NOTHING_AGAINST = 1
NOT_SYSTEMS = 0

_SAMPLE_SIZE = 12
# A longer axis lists items, and its first names show that as well as all.
_MOST_MEMBERS_HEARD = 1_000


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
    is_heading: bool = False
    """Whether it only names the array or the axis that follows."""

    def names_the_metric(self, keys: Keys) -> bool:
        return self.axis.lists_metrics if self.axis else keys.names_a_metric(self.text)


def axis_of(name: str, members: Sequence[str], name_weight: int, keys: Keys, sizes_differ: bool = False) -> Axis:
    """`name_weight` is how surely the name itself announces systems.

    `sizes_differ` says that the members were measured on different numbers of items, as slices are.
    """
    members = tuple(members)
    named = (name, *members)
    if any(key in named for key in keys.roles.system):
        return Axis(name, members, CONFIGURED)
    if any(key in named for key in keys.roles.slice):
        return Axis(name, members)
    is_announced = name_weight > 0 or vocabulary.lists_slices(name)
    if not is_announced and _most(members, keys.names_a_metric):
        return Axis(name, members, lists_metrics=True)
    if keys.roles.system:
        return Axis(name, members)
    heard = members[:_MOST_MEMBERS_HEARD]
    weight = max(name_weight, _weight_of_members(heard, keys))
    if weight == NOT_SYSTEMS and not vocabulary.lists_slices(name):
        weight = _weight_of_sounds(heard, sizes_differ)
    return Axis(name, members, weight)


def axis_of_keys(heading: str, members: Sequence[str], keys: Keys, sizes_differ: bool = False) -> Axis:
    return axis_of(heading, members, vocabulary.system_weight_of_heading(heading), keys, sizes_differ)


def _most(members: Sequence[str], fits: Callable[[str], bool]) -> bool:
    sample = members[:_SAMPLE_SIZE]
    return 2 * sum(map(fits, sample)) >= len(sample)


def _weight_of_members(members: Sequence[str], keys: Keys) -> int:
    if any(map(keys.is_product, members)):
        return HOLDS_THE_PRODUCT
    if any(map(vocabulary.is_baseline, members)):
        return HOLDS_A_BASELINE
    return NOT_SYSTEMS


def _weight_of_sounds(members: Sequence[str], sizes_differ: bool) -> int:
    """For an axis that nothing announces."""
    if any(map(vocabulary.is_whole, members)) or all(map(vocabulary.holds_a_size, members)):
        return NOT_SYSTEMS
    if _most(members, vocabulary.sounds_like_system):
        return HOLDS_SYSTEM_NAMES
    if sizes_differ or vocabulary.are_serial(members) or _most(members, vocabulary.sounds_like_slice):
        return NOT_SYSTEMS
    return NOTHING_AGAINST
