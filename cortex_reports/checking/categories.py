"""A doc may not give one LOCOMO category's score under another's name."""

import re
from collections.abc import Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.claims.claims import Claim
from cortex_reports.model.findings import Finding
from cortex_reports.model.run import name_key
from cortex_reports.results.known_benchmarks import LOCOMO_CATEGORIES, locomo_category_of_size

_NAMES = {name_key(name): name for name in LOCOMO_CATEGORIES.values()}
_NAME = re.compile("|".join(name.replace("-", r"[\s_-]?") for name in _NAMES.values()), re.IGNORECASE)


def misnamed_categories(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    for claim in analysis.claims:
        true = _cited_category(claim)
        written = {_NAMES.get(name_key(name)) for name in _NAME.findall(_naming_text(claim))} if true else ()
        if len(written) == 1 and true not in written:
            message = f"the doc calls this {next(iter(written))}, but it is LOCOMO's {true} category"
            hint = "LOCOMO's categories are " + ", ".join(f"{n} {name}" for n, name in LOCOMO_CATEGORIES.items()) + "."
            yield analysis.document.finding("slice-labels", claim.span, message, hint, tuple(claim.outcome.paths))


def _cited_category(claim: Claim) -> str | None:
    """Where the file numbers its categories. One that names them wrongly has a finding of its own."""
    value = claim.outcome.value
    measurement = value and (value.contrast.after if value.contrast else value).measurement
    if not measurement or not claim.numbers:
        return None
    if measurement.label in _NAMES.values():
        return measurement.label
    number = re.search(r"(?i)category\W{1,8}([1-5])\b", claim.marker.body)
    by_size = locomo_category_of_size(measurement.n)
    return by_size if number and by_size == LOCOMO_CATEGORIES[int(number[1])] else None


def _naming_text(claim: Claim) -> str:
    if cell := claim.passage.cell:
        return f"{cell.row_header} {cell.column_header}"
    number, text = claim.numbers[0], claim.passage.text
    breaks = r"[,;.(](?!\d)|\b(?:and|but|than|while|against|vs|y|pero|que)\b"
    return (
        re.split(breaks, text[max(0, number.start - 80) : number.start])[-1]
        + re.split(breaks, text[number.end : number.end + 40])[0]
    )
