"""What a set of runs allows a reader to say, and what it does not."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cortex_reports.blocks.figures import Figures
from cortex_reports.blocks.groups import Group, by_protocol
from cortex_reports.blocks.views import verdict
from cortex_reports.evidence.classes import Assessment
from cortex_reports.model.run import OVERALL, EvidenceClass, Measurement, Run
from cortex_reports.model.text import Phrase
from cortex_reports.project.selectors import headline_of

_MOST_NAMED = 3
_MOST_CHANGES = 4


class Line(NamedTuple):
    group: Group
    run: Run
    measurement: Measurement
    evidence_class: EvidenceClass


class Overview(NamedTuple):
    lines: list[Line]
    may: list[Phrase]
    may_not: list[Phrase]


def main_measurement(run: Run) -> Measurement:
    by_metric = (m for m in run.measurements if m.metric == run.headline)
    return headline_of(run) or next(by_metric, run.measurements[0])


def overview(runs: Sequence[Run], assess: Callable[[Run], Assessment], fmt: Figures) -> Overview:
    lines = []
    for group in by_protocol(run for run in runs if not run.incomplete):
        latest = group.runs[-1]
        lines.append(Line(group, latest, main_measurement(latest), assess(latest).evidence_class))
    lines.sort(key=lambda line: -line.evidence_class)
    result = Overview(lines, list(_allowed(lines)), list(_refused(lines)))
    for is_allowed, phrase in islice((found for line in lines for found in _changes(line, fmt)), _MOST_CHANGES):
        (result.may if is_allowed else result.may_not).append(phrase)
    if incomplete := [run.name for run in runs if run.incomplete]:
        result.may_not.append(Phrase("Any score of {names}: the run is incomplete.", names=_some(incomplete)))
    return result


def _some(names: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    if len(distinct) <= _MOST_NAMED:
        return distinct
    return [Phrase("{names} and {count} more", names=distinct[:2], count=len(distinct) - 2)]


def _names(lines: Sequence[Line], test: Callable[[Line], bool]) -> list[str]:
    return _some([line.run.name for line in lines if test(line)])


def _allowed(lines: Sequence[Line]) -> Iterator[Phrase]:
    def of(evidence_class: EvidenceClass) -> list[str]:
        return _names(lines, lambda line: line.evidence_class == evidence_class)

    if names := of(EvidenceClass.RELEASE):
        yield Phrase("That {names} passed a gate registered beforehand.", names=names)
    if names := of(EvidenceClass.REPRODUCED):
        yield Phrase("That a second run reproduced {names}.", names=names)
    if names := of(EvidenceClass.MEASURED):
        yield Phrase("The scores of {names}, as measured under that protocol.", names=names)
    if names := of(EvidenceClass.EXTERNAL):
        yield Phrase("The figures of {names}, quoted as external.", names=names)
    if names := of(EvidenceClass.HISTORICAL):
        yield Phrase("The figures of {names}, quoted as historical.", names=names)


def _refused(lines: Sequence[Line]) -> Iterator[Phrase]:
    if all(line.evidence_class < EvidenceClass.RELEASE for line in lines):
        yield Phrase("That any result is release-grade: none has passed an approved gate.")
    elif names := _names(lines, lambda line: line.evidence_class < EvidenceClass.RELEASE):
        yield Phrase("Release-grade wording for {names}.", names=names)
    if names := _names(lines, lambda line: line.evidence_class < EvidenceClass.REPRODUCED):
        yield Phrase("“Verified” or “reproduced” for {names}.", names=names)
    if names := _names(lines, lambda line: line.run.evaluator in ("answer-judge", "answer-overlap")):
        yield Phrase("Retrieval performance from {names}, where answers were scored.", names=names)
    if len(lines) > 1:
        yield Phrase("A ranking of these rows: each has its own protocol or source.")


def _changes(line: Line, fmt: Figures) -> Iterator[tuple[bool, Phrase]]:
    for comparison in line.group.comparisons[:1] if line.group.is_in_order else ():
        row = next((row for row in comparison.rows if row.after is line.measurement), None)
        if row is None or row.estimate.significant is None or row.after.slice != OVERALL:
            continue
        values = {"run": line.run.name, "before": comparison.before.name, "delta": fmt.delta(row)}
        if not row.estimate.significant:
            yield False, Phrase("A change from {before} to {run}: {delta} is within chance.", **values)
            continue
        if line.evidence_class >= EvidenceClass.MEASURED:
            yield (
                True,
                Phrase("That {run} is {reading} than {before}, by {delta}.", reading=Phrase(verdict(row)), **values),
            )
        if comparison.confounded:
            yield False, Phrase("One cause for the change in {run}: more than one thing may differ.", **values)
