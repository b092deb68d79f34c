"""Values that may not be cited, however truly they are quoted."""

import re
from collections.abc import Iterator, Sequence

from cortex_reports.claims.lookup import Match
from cortex_reports.files.source import jsonpath_of
from cortex_reports.model.errors import FindingError
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import Run
from cortex_reports.results.field_names import candidates_in, cutoff_in, failure_in, why_unfinished


def incomplete(run: Run) -> FindingError:
    hint = "Run it to the end and repeat what failed, or cite another run."
    return FindingError("incomplete-run", f"`{run.name}` is incomplete: {run.incomplete}", hint, (run.path,))


def faults_of(matches: Sequence[Match]) -> Iterator[FindingError]:
    by_metric: dict[tuple[str, str], list[Match]] = {}
    for match in matches:
        by_metric.setdefault((match.run.path, match.name), []).append(match)
    for alike in by_metric.values():
        run = alike[0].run
        yield from filter(None, (incomplete(run) if run.incomplete else _failed(alike), _vacuous(alike)))


def _failed(matches: Sequence[Match]) -> FindingError | None:
    """Raw values from items or parts that failed, in a file that no reader has gone through."""
    verdicts: dict[int, str | None] = {}
    failed = []
    for match in matches:
        for part in match.around:
            if id(part) not in verdicts:
                verdicts[id(part)] = failure_in(part) if part is match.record else why_unfinished(part)
        if why := next(filter(None, (verdicts[id(part)] for part in match.around)), None):
            failed.append((match, why))
    if not failed:
        return None
    match, why = failed[0]
    which = f"{len(failed)} of the {len(matches)} cited values come" if len(matches) > 1 else "the cited value comes"
    message = f"{which} from failed items: in `{match.run.name}#{jsonpath_of(match.pointer[:-1])}`, {why}"
    hint = "Run those items again, or leave them out with a filter and say so."
    return FindingError("incomplete-run", message, hint, (match.run.path,))


def _vacuous(matches: Sequence[Match]) -> FindingError | None:
    run, metric, around = matches[0].run, matches[0].name, matches[0].around
    k = metric_named(metric).cutoff if metric_named(metric).ignores_order else None
    if k is None and re.fullmatch(r"(?i)(?:recall|hit_?rate)(?:(?:@|_at_)k)?", metric):
        k = next(filter(None, map(cutoff_in, around)), None)
    if k is None:
        return None
    stated = [next(filter(None, map(candidates_in, match.around)), None) for match in matches]
    # Perfect recall with every ranking shorter than k: the system returned all that it had.
    ran_out = run.depth and k > run.depth and all(match.content == 1 for match in matches)
    candidates = max(filter(None, stated)) if all(stated) else run.candidates or (run.depth if ran_out else None)
    if candidates is None or k < candidates:
        return None
    message = f"{metric} of `{run.name}` is over at most {candidates} candidates, so any order scores the same"
    return FindingError("vacuous-metric", message, f"Cite a k below {candidates}.", (run.path,))
