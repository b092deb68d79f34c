"""What templates are told about runs and comparisons, beyond their own fields."""

from collections.abc import Callable, Sequence
from itertools import combinations

from cortex_reports.blocks.figures import Figures
from cortex_reports.evidence.change import Change
from cortex_reports.evidence.classes import Assessment
from cortex_reports.evidence.comparison import Comparison, compare_identities
from cortex_reports.evidence.ledger import Entry
from cortex_reports.model.run import OVERALL, PROTOCOL_FIELDS, SYSTEM_FIELDS, Measurement, Run, name_key
from cortex_reports.model.text import Phrase
from cortex_reports.results.known_benchmarks import slice_renames as slice_renames

EVALUATORS = {
    "retrieval": "retrieved IDs scored against relevance labels",
    "answer-judge": "answers accepted by a judge model; this is not retrieval relevance",
    "answer-overlap": "word overlap with reference answers; this is not retrieval relevance",
    "timing": "elapsed times and costs, which hold only on the hardware that was used",
    "other": "neither retrieval, a judged answer nor a timing",
    None: "not recorded",
}
CLASSES = {
    "release": "reproduced, and past a gate registered beforehand",
    "reproduced": "two runs of one clean commit agree",
    "measured": "this project's own run, not reproduced",
    "external": "not a run that this project has reproduced",
    "historical": "a published figure that names no run",
}
STAKES = {"vendor": "who makes the system", "rival": "who makes a rival", "none": "who has no stake"}
METHODS = {
    "newcombe": "Newcombe's interval for unpaired proportions",
    "mcnemar": "exact McNemar test, with Newcombe's paired interval",
    "paired-bootstrap": "seeded paired bootstrap",
    "mann-whitney": "medians, Mann-Whitney U test and Hodges-Lehmann interval",
    "normal": "normal interval from the stored standard errors",
}


def verdict(change: Change) -> str:
    if change.delta is None:
        return "not measured"
    if change.estimate.significant is None:
        return "no interval"
    if not change.estimate.significant:
        return "no clear change"
    if change.improved is None:
        return "higher" if change.delta > 0 else "lower"
    return "better" if change.improved else "worse"


def row_label(measurement: Measurement, among: Sequence[Measurement]) -> str:
    """A measurement's name in a table: the parts that tell it from the others."""
    if any(other.metric != measurement.metric for other in among):
        return full_label(measurement)
    return Phrase(OVERALL) if measurement.slice == OVERALL else _slice_label(measurement)


def full_label(measurement: Measurement) -> str:
    is_whole = measurement.slice == OVERALL
    return measurement.metric if is_whole else f"{measurement.metric} / {_slice_label(measurement)}"


def _slice_label(measurement: Measurement) -> str:
    name = measurement.slice
    return f"{name} ({measurement.label})" if measurement.label and name.isdigit() else name


def shown(field: str, value: object) -> str:
    if isinstance(value, bool):
        return Phrase("yes" if value else "no")
    if field == "commit" and len(str(value)) == 40:
        return str(value)[:8]
    return Phrase("none") if value == "none" else str(value)


def comparison_notes(comparison: Comparison) -> list[Phrase]:
    notes = []
    for field, _, before, after in comparison.differences:
        if field == "embeddings" and "none" in (before, after):
            run, model = (comparison.after, after) if before == "none" else (comparison.before, before)
            notes.append(Phrase("Only one side had embeddings: {run} used {model}.", run=run.name, model=model))
        else:
            values = {"field": Phrase(field), "before": shown(field, before), "after": shown(field, after)}
            notes.append(Phrase("Changed: {field}, from {before} to {after}.", **values))
    if comparison.unknown:
        notes.append(Phrase("Unknown on one side or both: {fields}.", fields=list(map(Phrase, comparison.unknown))))
    if comparison.confounded and comparison.comparable:
        fields = list(map(Phrase, comparison.changes))
        notes.append(
            Phrase("More than one thing may differ ({fields}), so no delta has a single cause.", fields=fields)
        )
    if any(row.estimate.significant is False and row.estimate.excludes_zero for row in comparison.rows):
        notes.append(Phrase("A change is clear only where its interval and its test agree."))
    if comparison.left_out:
        names = [*comparison.left_out[:6], *["…"] * (len(comparison.left_out) > 6)]
        notes.append(Phrase("Not compared, for lack of a comparable counterpart: {names}.", names=names))
    return notes


def comparability(runs: Sequence[Run]) -> Phrase:
    comparisons = [compare_identities(one, other) for one, other in combinations(runs, 2)]
    if not comparisons:
        return Phrase("only with runs under the same protocol.")
    if differing := dict.fromkeys(Phrase(d.field) for comparison in comparisons for d in comparison.obstacles):
        return Phrase("these runs differ in {fields}, so not all can be compared.", fields=list(differing))
    if unknown := dict.fromkeys(Phrase(field) for comparison in comparisons for field in comparison.unknown):
        return Phrase("no known difference in protocol; unknown: {fields}.", fields=list(unknown))
    return Phrase("these runs share one protocol.")


def why_blank(run: Run, measurement: Measurement) -> str:
    figures = run.publication.figures if run.publication else ()
    figure = next((f for f in figures if (f.metric, f.slice) == (measurement.metric, measurement.slice)), None)
    return "not measured" if figure is None else "pending" if figure.pending else "not given"


def protocol_rows(runs: Sequence[Run]) -> list[tuple[str, list[str]]]:
    rows = []
    for field in ("system", "evaluator", *PROTOCOL_FIELDS, *SYSTEM_FIELDS, "dirty"):
        values = [getattr(run, field) if field in ("system", "evaluator") else run.identity.get(field) for run in runs]
        if field == "commit" or any(value is not None for value in values):
            rows.append((field, [_protocol_cell(run, field, value) for run, value in zip(runs, values, strict=True)]))
    return rows


def _protocol_cell(run: Run, field: str, value: object) -> str:
    if value is None:
        return Phrase("not recorded")
    return Phrase("{value} (declared)", value=shown(field, value)) if field in run.declared else shown(field, value)


def identity_summary(run: Run) -> list[str]:
    identity = run.identity
    parts = [str(value) for value in (run.system, identity.get("benchmark") or identity.get("corpus")) if value]
    if "n" in identity:
        parts.append(f"n = {identity['n']}")
    if run.ran_by:
        parts.append(Phrase("run by {party}", party=run.ran_by))
    commit = identity.get("commit")
    parts.append(Phrase("commit {commit}", commit=_protocol_cell(run, "commit", commit)))
    return [*parts, Phrase("dirty tree")] if identity.get("dirty") else parts


def group_classes(runs: Sequence[Run], assess: Callable[[Run], Assessment]) -> list[tuple[str, list[str]]]:
    """Weakest first."""
    groups: dict[str, list[str]] = {}
    for run in sorted(runs, key=lambda run: assess(run).evidence_class):
        groups.setdefault(str(assess(run).evidence_class), []).append(run.name)
    return list(groups.items())


def group_waivers(
    runs: Sequence[Run], waivers: Callable[[Run], list[tuple[str, str]]]
) -> list[tuple[tuple[str, str], list[str]]]:
    groups: dict[tuple[str, str], list[str]] = {}
    for run in runs:
        for waiver in waivers(run):
            groups.setdefault(waiver, []).append(run.name)
    return list(groups.items())


def describe_gain(entry: Entry, fmt: Figures) -> Phrase:
    figure = entry.figure

    def amount(value: float, least_places: int = 0) -> str:
        if figure.gain_kind in (None, "absolute"):
            return fmt.difference(entry.measurement, value)
        return fmt.stated_percent(value, least_places)

    if figure.gain is None:
        if entry.recomputed is None:
            return Phrase("An absolute score; no gain is stated")
        return Phrase("Absolute: {computed} over the baseline", computed=amount(entry.recomputed))
    stated: str = amount(figure.gain)
    if figure.gain_bound:
        stated = Phrase("about {amount}" if figure.gain_bound == "about" else "over {amount}", amount=stated)
    kind = Phrase(
        {"relative": "Relative gain", "reduction": "Relative reduction"}.get(figure.gain_kind or "", "Absolute gain")
    )
    if entry.recomputed is None:
        return Phrase("{kind}, stated as {stated}; its operands are not given", kind=kind, stated=stated)
    values = {
        "kind": kind,
        "stated": stated,
        "computed": amount(round(entry.recomputed, 1) if figure.gain_kind != "absolute" else entry.recomputed, 1),
    }
    if entry.gain_differs:
        return Phrase("{kind}, stated as {stated}, but its operands give {computed}", **values)
    return Phrase("{kind}, stated as {stated}; its operands give {computed}", **values)


def describe_author(run: Run) -> Phrase:
    author = run.publication.benchmark_author if run.publication else None
    if author is None:
        return Phrase("not recorded")
    is_own = name_key(author) in map(name_key, (run.ran_by, *str(run.system).split("/")))
    return Phrase("{author}: its own" if is_own else "{author}: another party's", author=author)
