"""Whether another run repeats this one."""

from collections.abc import Iterable

from cortex_reports.model.run import Run
from cortex_reports.model.text import Phrase

NO_COMMIT = Phrase("a commit recorded in the file")
DIRTY = Phrase("a clean working tree")
NO_RUN_ID = Phrase("a run ID")
NO_OUTPUT = Phrase("ranked results that a second run could match")
NO_REPEAT = Phrase("a second run with another run ID, the same identity and the same results")
ONLY_COPIES = Phrase("a real second run: the other file differs only in IDs or timestamps, so it is a copy")
DISAGREES = Phrase("agreement: another run with the same identity gave other results")


def own_shortfalls(run: Run) -> list[str]:
    """What the run itself lacks, whatever else is on file."""
    lacks: list[str] = []
    if "commit" not in run.identity or "commit" in run.declared:
        lacks.append(NO_COMMIT)
    elif run.identity.get("dirty") is not False or "dirty" in run.declared:
        lacks.append(DIRTY)
    if not run.run_id:
        lacks.append(NO_RUN_ID)
    if run.rankings and not any(ranking.ids for ranking in run.rankings):
        lacks.append(NO_OUTPUT)
    return lacks


def recorded_identity(run: Run) -> frozenset[tuple[str, object]]:
    return frozenset((field, value) for field, value in run.identity.items() if field not in run.declared)


def _deterministic_fields(run: Run) -> object:
    if run.rankings:
        return {r.query_id: (r.query_class, r.ids, r.scores, r.control_ids, r.metrics) for r in run.rankings}
    return {(m.metric, m.slice): m.items for m in run.measurements if m.items and run.evaluator_of(m) != "timing"}


def find_repeats(run: Run, same_identity: Iterable[Run]) -> tuple[list[Run], list[str]]:
    """The runs that reproduce `run`, or else what is lacking."""
    lacks = own_shortfalls(run)
    others = [other for other in same_identity if other.run_id != run.run_id and not own_shortfalls(other)]
    if lacks or not others or not (fields := _deterministic_fields(run)):
        return [], [*lacks, NO_REPEAT]
    if any(_deterministic_fields(other) != fields for other in others):
        return [], [DISAGREES]
    repeats = [other for other in others if other.measured_fields != run.measured_fields]
    return repeats, [] if repeats else [ONLY_COPIES]
