"""Whether a number stands under another model, data set or setting than its source has.

No list holds every name, so a name is known by its place: beside one that does name the source.
"""

import re
from collections.abc import Sequence

from cortex_reports.binding.mentions import Heading, Mention
from cortex_reports.binding.sources import Source
from cortex_reports.binding.subjects import (
    heads_other_figures,
    unexplained_in_heading,
    unexplained_in_label,
    without_asides,
)
from cortex_reports.binding.words import spoken, words
from cortex_reports.model.text import name_key

_LONGEST_NAME = 3
_NAME_LIKE = re.compile(r"[A-Za-z][ -]?\d|\d[A-Za-z]|[A-Z]{3}|[a-z][A-Z]")
_SPLITS = re.compile(
    r"(?i)\b(?:(?P<dev>dev|val|valid|validation|development)|(?P<test>test|held.out)|(?P<train>train))\b"
)
_VARIANT = re.compile(r"(?i)\((?:no|w/o|without|sin|only|[-−+]) \w|\bonly\)")
_SHOTS = re.compile(r"(?i)\b(\d+|zero)[ -]shot")


def is_elsewhere(mention: Mention, source: Source, product: frozenset[str]) -> bool:
    if _is_under_other_setting(mention, source):
        return True
    if any(_heads_another(heading, mention, source, product) for heading in mention.headings):
        return True
    cell = mention.passage.cell
    if cell is None:
        return False
    columns, rows = [other.text for other in cell.table.rows[0]], [row[0].text for row in cell.table.rows[1:]]
    return _labels_another(cell.column_header, columns, source, product) or _labels_another(
        cell.row_header, rows, source, product
    )


def _is_under_other_setting(mention: Mention, source: Source) -> bool:
    # A heading that is only "Development" or "Validation" names no split.
    plain_headings = {heading.text for heading in mention.headings if len(heading.text.split()) == 1}
    said = " ; ".join(layer.text for layer in mention.layers if layer.is_own and layer.text not in plain_headings)
    split, stated_split = _SPLITS.search(said), _SPLITS.search(source.stated.get("split", ""))
    if split and stated_split and split.lastgroup != stated_split.lastgroup:
        return True
    shots, stated_shots = _SHOTS.search(said), source.stated.get("shots")
    return bool(shots and stated_shots and shots[1].lower().replace("zero", "0") != stated_shots)


def _names(text: str, value: str, product: frozenset[str]) -> bool:
    return bool(spoken(text) & words(value) - product) or name_key(value) in name_key(text)


def _heads_another(heading: Heading, mention: Mention, source: Source, product: frozenset[str]) -> bool:
    subjects = [source.stated[key] for key in ("benchmark", "model") if key in source.stated]
    known = source.words.union(product, *map(words, source.stated.values()))

    def is_explained(text: str) -> bool:
        return not unexplained_in_heading(text, known) or name_key(text) in map(name_key, subjects)

    if heads_other_figures(heading.text, known):
        return True
    name = without_asides(heading.text)
    if len(name.split()) > _LONGEST_NAME or is_explained(name):
        return False
    rest = " ; ".join(layer.text for layer in mention.layers if layer.text != heading.text)
    unnamed = [subject for subject in subjects if not _names(rest, subject, product)]
    if unnamed and _NAME_LIKE.search(name):
        return True
    unsaid = (source.origin | source.part) - product - spoken(rest)
    return any(
        is_explained(sibling) and (spoken(sibling) & unsaid or any(_names(sibling, s, product) for s in unnamed))
        for sibling in heading.siblings
    )


def _labels_another(label: str, parallel: Sequence[str], source: Source, product: frozenset[str]) -> bool:
    known = source.words | product
    if not unexplained_in_label(label, known):
        return False
    if _VARIANT.search(label) and not known & {"no", "without", "sin", "only"}:
        return True
    bare, named = name_key(without_asides(label)), spoken(label) & source.origin - source.benchmark
    return any(
        other != label
        and (name_key(other) == bare or named < spoken(other) & source.origin - source.benchmark)
        and not unexplained_in_label(other, known)
        for other in parallel
    )
