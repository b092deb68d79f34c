"""Reports slices that are one but for how their name was typed."""

from collections.abc import Iterator

from cortex_reports.model.findings import Problem
from cortex_reports.model.run import OVERALL, Run
from cortex_reports.model.text import without_case

SPELL_ALIKE = "Spell them alike. If they do differ, waive `slice-labels` and say so."


def split_slices(run: Run) -> Iterator[Problem]:
    first_spellings: dict[str, str] = {}
    for name, measurement in {each.slice: each for each in run.measurements}.items():
        first = first_spellings.setdefault(without_case(name), name)
        if first == name or OVERALL in (first, name):
            continue
        pointer = measurement.pointer or next(iter(measurement.item_pointers), ())
        message = f"the slices `{first}` and `{name}` differ only in letter case or space, and are counted apart"
        yield Problem("slice-labels", pointer, message, SPELL_ALIKE)
