"""The ledger's answers about a published figure, put in words."""

from collections.abc import Sequence
from dataclasses import replace

from cortex_reports.blocks.figures import Figures
from cortex_reports.evidence.ledger import LedgerEntry
from cortex_reports.model.run import Run
from cortex_reports.model.text import Phrase, name_key


def one_system_each(runs: Sequence[Run]) -> list[Run]:
    """The ledger's questions are about one system, so a file of several is taken system by system."""
    separate = []
    for run in runs:
        if not run.systems:
            separate.append(run)
        for system in run.systems:
            part = run.of_system(system)
            # The file's stake is in its own system. Whoever makes that one is a rival of the others.
            if run.stake == "vendor" and name_key(system) != name_key(run.system):
                part = replace(part, stake="rival")
            separate.append(part)
    return separate


def describe_gain(entry: LedgerEntry, fmt: Figures) -> Phrase:
    if entry.figure.gain is None:
        return _unstated_gain(entry, fmt)

    kind = _kind_of_gain(entry)
    stated = _with_bound(entry, _amount(entry, entry.figure.gain, fmt))
    if entry.recomputed is None:
        return Phrase("{kind}, stated as {stated}; its operands are not given", kind=kind, stated=stated)

    recomputed = entry.recomputed
    if entry.figure.gain_kind != "absolute":
        recomputed = round(recomputed, 1)
    values = {
        "kind": kind,
        "stated": stated,
        "computed": _amount(entry, recomputed, fmt, least_places=1),
    }
    if entry.gain_differs:
        return Phrase("{kind}, stated as {stated}, but its operands give {computed}", **values)
    return Phrase("{kind}, stated as {stated}; its operands give {computed}", **values)


def _unstated_gain(entry: LedgerEntry, fmt: Figures) -> Phrase:
    if entry.recomputed is None:
        return Phrase("An absolute score; no gain is stated")
    computed = _amount(entry, entry.recomputed, fmt)
    return Phrase("Absolute: {computed} over the baseline", computed=computed)


def _kind_of_gain(entry: LedgerEntry) -> Phrase:
    if entry.figure.gain_kind == "relative":
        return Phrase("Relative gain")
    if entry.figure.gain_kind == "reduction":
        return Phrase("Relative reduction")
    return Phrase("Absolute gain")


def _amount(entry: LedgerEntry, gain: float, fmt: Figures, least_places: int = 0) -> str:
    if entry.figure.gain_kind in (None, "absolute"):
        return fmt.difference(entry.measurement, gain)
    return fmt.stated_percent(gain, least_places)


def _with_bound(entry: LedgerEntry, amount: str) -> str:
    if entry.figure.gain_bound == "about":
        return Phrase("about {amount}", amount=amount)
    if entry.figure.gain_bound == "over":
        return Phrase("over {amount}", amount=amount)
    return amount


def describe_author(run: Run) -> Phrase:
    author = run.publication.benchmark_author if run.publication else None
    if author is None:
        return Phrase("not recorded")
    # A system may be named with its maker, as in `Zep/Graphiti`.
    own_names = (run.ran_by, *str(run.system).split("/"))
    if any(name_key(name) == name_key(author) for name in own_names):
        return Phrase("{author}: its own", author=author)
    return Phrase("{author}: another party's", author=author)
