"""A hundred questions that were each asked five times are not five hundred questions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from cortex_reports.results.plain import vocabulary


def repeats_per_item(records: Sequence[Mapping[str, Any]]) -> float:
    """How many of the records are of the same item as an average one, by their IDs and questions. At least 1."""
    keys: set[str] = set().union(*records)
    naming = [key for key in keys if vocabulary.is_item_id(key) or vocabulary.is_item_text(key)]
    sizes: Counter[object] = Counter()
    for position, record in enumerate(records):
        name = tuple((key, str(record[key])) for key in naming if record.get(key) is not None)
        sizes[name or position] += 1
    # Kish's design effect, if the repeats of an item always agree.
    return sum(size * size for size in sizes.values()) / len(records) if records else 1
