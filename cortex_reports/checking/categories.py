"""A doc may not give one LOCOMO category's score under another's name."""

import re
from collections.abc import Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.claims.doc_prose import DocProse
from cortex_reports.language.word_sets import WordRange
from cortex_reports.model.findings import Finding
from cortex_reports.model.text import name_key
from cortex_reports.results.known_benchmarks import LOCOMO_CATEGORIES, locomo_category_of_size

_CATEGORY_IN_REFERENCE = re.compile(r"(?i)category\W{1,8}([1-5])\b")  # [?@.category==2]
_LISTED = ", ".join(f"{number} {name}" for number, name in LOCOMO_CATEGORIES.items())


def misnamed_categories(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    for claim in analysis.claims:
        true = _cited_category(claim)
        if true is None:
            continue
        label = name_key(_label_of(claim, analysis.prose))
        written = [name for name in LOCOMO_CATEGORIES.values() if name_key(name) in label]
        if len(written) == 1 and true not in written:
            message = f"the doc calls this {written[0]}, but it is LOCOMO's {true} category"
            hint = f"LOCOMO's categories are {_LISTED}."
            yield analysis.document.finding("slice-labels", claim.span, message, hint, tuple(claim.outcome.paths))


def _cited_category(claim: Claim) -> str | None:
    """Where the file numbers its categories. One that names them wrongly has a finding of its own."""
    value = claim.outcome.value
    if value is None or not claim.numbers:
        return None
    measurement = value.contrast.after.measurement if value.contrast else value.measurement
    if measurement is None:
        return None
    if measurement.label in LOCOMO_CATEGORIES.values():
        return measurement.label
    number = _CATEGORY_IN_REFERENCE.search(claim.marker.body)
    by_size = locomo_category_of_size(measurement.n)
    return by_size if number and by_size == LOCOMO_CATEGORIES[int(number[1])] else None


def _label_of(claim: Claim, prose: DocProse) -> str:
    """A cell's headers, or the words of a number's own side of its sentence."""
    if cell := claim.passage.cell:
        return f"{cell.row_header} {cell.column_header}"
    passage = prose.of(claim.passage)
    sentence, words = passage.place_of(claim.numbers[0])
    side = WordRange(sentence.side_at(words.start).start, sentence.side_at(words.end - 1).end)
    return passage.text_of(sentence, side)
