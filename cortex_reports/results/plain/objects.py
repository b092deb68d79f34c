"""Decides what the members of an object are: results side by side, per-item records, or unrelated parts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from cortex_reports.model.run import Pointer
from cortex_reports.results.plain import axes, vocabulary
from cortex_reports.results.plain.axes import axis_of_keys
from cortex_reports.results.plain.columns import Record, Records, holds_verdict
from cortex_reports.results.plain.keys import Keys
from cortex_reports.results.plain.tables import MOST_GROUPS
from cortex_reports.results.plain.vocabulary import are_serial
from cortex_reports.results.plain.word_lists import KeyKind


def _fields_of(section: Any) -> set[str]:
    if isinstance(section, Records):
        return set(section.rows[0])
    first = section[0] if isinstance(section, list) else section
    return set(first) if isinstance(first, dict) else set()


def alike_keys(sections: Mapping[str, Any], heading: str, keys: Keys) -> list[str]:
    """The keys of the sections that are versions of one thing: half of their fields are another's too."""
    configured = {*keys.roles.system, *keys.roles.slice}
    fields = {key: _fields_of(section) for key, section in sections.items() if not vocabulary.is_wrapper(key)}
    if heading in configured or vocabulary.system_weight_of_heading(heading) >= axes.HOLDS_SYSTEM_NAMES:
        return [key for key in fields if fields[key]]
    uses = Counter(field for own in fields.values() for field in own)
    alike = []
    for key, own in fields.items():
        shared = sum(uses[field] > 1 for field in own)
        if key in configured or (shared and 2 * shared >= len(own)):
            alike.append(key)
    return alike


def sizes_differ(sections: Sequence[Any], keys: Keys) -> bool:
    """Whether the sections are over clearly different numbers of items. A system may have lost a few."""
    sizes = []
    for section in sections:
        if not isinstance(section, dict):
            sizes.append(len(section.rows if isinstance(section, Records) else section))
            continue
        for key, size in section.items():
            if isinstance(size, int) and keys.kind_of(key) is KeyKind.TOTAL:
                sizes.append(size)
                break
    return bool(sizes) and min(sizes) < 0.9 * max(sizes)


def as_records(node: Record, at: Pointer, heading: str, keys: Keys) -> Records | None:
    """The per-item records of an object that keeps them by ID, or in an array for each group."""
    if len(node) < 2:
        return None
    if all(isinstance(member, dict) for member in node.values()):
        records = _keyed_by_id(node, at, heading, keys)
    elif all(map(is_array_of_records, node.values())):
        records = _kept_by_group(node, at, keys)
    else:
        return None
    if records is None or axis_of_keys(heading, list(node), keys).system_weight >= axes.HOLDS_SYSTEM_NAMES:
        return None
    return records


def is_array_of_records(node: object) -> bool:
    return isinstance(node, list) and bool(node) and all(issubclass(kind, dict) for kind in set(map(type, node)))


def _keyed_by_id(node: Record, at: Pointer, heading: str, keys: Keys) -> Records | None:
    if heading in keys.roles.slice:
        return None
    first = next(iter(node.values()))
    has_question = any(map(vocabulary.is_item_text, first))
    is_graded = holds_verdict(first) and (has_question or are_serial(list(node)))
    is_long_series = len(node) > MOST_GROUPS and are_serial(list(node))
    if not (heading in keys.roles.id or is_graded or is_long_series):
        return None
    rows = [{"item_id": key, **record} for key, record in node.items()]
    return Records(rows, [(*at, key) for key in node])


def _kept_by_group(node: Record, at: Pointer, keys: Keys) -> Records | None:
    """Groups hold different items. Systems would hold the same ones."""
    fields = _fields_of(next(iter(node.values())))
    for members in node.values():
        shared = fields & _fields_of(members)
        if 2 * len(shared) < len(fields):
            return None
    rows: list[Record] = []
    pointers = []
    # Numbered shards or conversations are no slices.
    are_named = not are_serial(list(node)) or all(group.isdigit() for group in node)
    for group, members in node.items():
        rows += [{"group": group, **record} for record in members] if are_named else members
        pointers += [(*at, group, index) for index in range(len(members))]
    for key in fields:
        if key in keys.roles.id or vocabulary.is_item_id(key) or vocabulary.is_item_text(key):
            ids = {str(row.get(key)) for row in rows}
            if len(ids) > 0.9 * len(rows):
                return Records(rows, pointers)
    return None
