"""Whether the evidence supports wording that ranks or compares: superiority, significance and cause."""

from collections.abc import Iterable
from itertools import combinations

from cortex_reports.analysis.citations import Pair
from cortex_reports.checking.support import Case, Shortfall
from cortex_reports.claims.values import Citation
from cortex_reports.evidence.change import Change, change_between
from cortex_reports.evidence.comparison import compare_measurements
from cortex_reports.evidence.differences import same_system, same_value
from cortex_reports.language.tokens import index_names
from cortex_reports.model.metric import metric_named
from cortex_reports.model.run import OVERALL, EvidenceClass, Measurement, Run, name_key
from cortex_reports.project.selectors import headline_of

_PLAIN_CHANGE = "“the score went from one value to the other, which is no clear change”"
_NO_RANKING = "the score alone, with no ranking"


def _worst(shortfalls: Iterable[Shortfall | None]) -> Shortfall | None:
    return min(filter(None, shortfalls), key=lambda shortfall: shortfall.severity != "error", default=None)


def _is_named(case: Case, name: object) -> bool:
    words = case.assertion.sentence.words
    spellings = [found.words for names in index_names(str(name), ()).values() for found in names]
    return any(words[start : start + len(wanted)] == wanted for wanted in spellings for start in range(len(words)))


def _measurement(case: Case, citation: Citation) -> Measurement | None:
    """What was cited; for a whole run, the slice that the sentence names, else its headline."""
    if citation.measurement:
        return citation.measurement
    headline = headline_of(citation.run)
    slices = (m for m in citation.run.measurements if headline and m.metric == headline.metric)
    return next((m for m in slices if _is_named(case, m.slice)), headline)


def _pair(before: Run, one: Measurement | None, after: Run, other: Measurement | None) -> Pair:
    return compare_measurements(before, one, after, other), one, other


def _implied_pairs(case: Case) -> list[Pair]:
    """Two scores quoted side by side are a comparison, even with no `delta`."""
    summaries = list({id(citation.measurement): citation for citation in case.evidence.summaries}.values())
    are_summaries = len(summaries) == 2
    cited = [
        (citation.run, _measurement(case, citation))
        for citation in (summaries if are_summaries else case.citations[:40])
    ]
    pairs = []
    for first, second in combinations(cited, 2):
        names = {(metric_named(m.metric).key, m.slice) if m else None for _, m in (first, second)}
        if (are_summaries or first[0].path != second[0].path) and (len(names) == 1 or len(cited) == 2):
            before, after = (second, first) if _is_earlier(case, second[0], first[0]) else (first, second)
            pairs.append(_pair(*before, *after))
    return [pair for pair in pairs if pair[0].comparable] or pairs


def _is_earlier(case: Case, one: Run, other: Run) -> bool:
    if (one.path in case.evidence.baselines) != (other.path in case.evidence.baselines):
        return one.path in case.evidence.baselines
    if one.is_named_baseline != other.is_named_baseline:
        return one.is_named_baseline
    return bool(one.recorded_at and other.recorded_at) and str(one.recorded_at) < str(other.recorded_at)


def _meant_pairs(case: Case) -> list[Pair]:
    """Of a section's many deltas, a sentence means those that it names, else the overall ones."""
    pairs = list(case.evidence.pairs.values()) or _implied_pairs(case)
    pairs = [pair for pair in pairs if _is_named(case, pair[0].after.identity.get("benchmark"))] or pairs
    pairs = [pair for pair in pairs if pair[2] and _is_named(case, pair[2].metric)] or pairs
    if case.detector.lexicon["every"].occurs(case.assertion.sentence.words):
        return pairs
    named = [pair for pair in pairs if pair[2] and _is_named(case, pair[2].slice)]
    whole = [pair for pair in pairs if not pair[2] or pair[2].slice == OVERALL]
    headlines = [pair for pair in whole if pair[2] and pair[2].metric == pair[0].after.headline]
    return named or headlines or whole or pairs


def _goes_as_claimed(change: Change, direction: str | None) -> bool:
    rose = (change.delta or 0) > 0
    improved = rose if change.improved is None else change.improved
    return {"better": improved, "worse": not improved, "higher": rose, "lower": not rose}.get(direction or "", True)


def _judge(pair: Pair, direction: str | None) -> Shortfall | None:
    comparison, before, after = pair
    names = f"`{comparison.before.name}` to `{comparison.after.name}`"
    if not comparison.comparable:
        return Shortfall("error", comparison.why_incomparable(), "each score with its own protocol, and no ranking")
    change = change_between(before, after) if before and after else None
    if change is None or change.estimate.interval is None:
        is_reversed = (
            change and change.improved is not None and change.delta and not _goes_as_claimed(change, direction)
        )
        if is_reversed:
            return Shortfall("error", f"the change from {names} goes the other way", "the direction that was measured")
        if change and change.estimate.p_value is not None:
            reason = (
                f"the change from {names} has too few repeats to rule out chance (p = {change.estimate.p_value:.2g})"
            )
            return Shortfall("error", reason, _PLAIN_CHANGE)
        reason = f"the change from {names} lacks the counts or records for an interval"
        return Shortfall("warning", reason, remedy="Cite each score as `share(K, N)`, or give both with no verdict.")
    low, high = change.estimate.interval
    interval = f"the 95% interval from {names} is [{low:.3g}, {high:.3g}]"
    if not change.estimate.significant:
        why = "which includes zero" if low <= 0 <= high else f"but p = {change.estimate.p_value:.2g}"
        return Shortfall("error", f"{interval}, {why}", _PLAIN_CHANGE)
    if not _goes_as_claimed(change, direction):
        return Shortfall("error", f"{interval}, which goes the other way", "the direction that was measured")
    return None


def _unknown(pair: Pair, fields: Iterable[str]) -> Shortfall | None:
    comparison = pair[0]
    if listed := ", ".join(fields):
        reason = f"`{comparison.before.name}` and `{comparison.after.name}` do not both record {listed}"
        return Shortfall("warning", reason, remedy="Declare those fields for both artifacts.")
    return None


def _unknown_protocol(pair: Pair) -> Shortfall | None:
    return _unknown(pair, pair[0].unknown_protocol)


def _claimed_direction(case: Case) -> str | None:
    words, lexicon = case.assertion.sentence.words, case.detector.lexicon
    at = next(index for index, span in enumerate(case.assertion.sentence.spans) if span[0] >= case.assertion.start)
    cues = [
        (abs(start - at), name)
        for name in ("worse", "better", "higher", "lower")
        for start, _ in lexicon[name].spans(words)
    ]
    return min(cues)[1] if cues else None


def significant(case: Case) -> Shortfall | None:
    pairs = _meant_pairs(case)
    if not pairs:
        reason = f"`{case.citations[0].run.name}` is cited with no second run, so there is no interval"
        return Shortfall("warning", reason, remedy="Cite both runs, as in `delta(before, after)`.")
    return _worst(_judge(_facing_subject(case, pair), _claimed_direction(case)) for pair in pairs)


def _facing_subject(case: Case, pair: Pair) -> Pair:
    """Between two systems, "better" is said of the sentence's subject, whichever was cited first."""
    comparison, before, after = pair
    subject = name_key(case.assertion.subject or case.detector.product)
    if not same_system(comparison.before, comparison.after) and name_key(case.system_of(comparison.before)) == subject:
        return _pair(comparison.after, after, comparison.before, before)
    return pair


def single_cause(case: Case) -> Shortfall | None:
    for pair in _meant_pairs(case):
        comparison = pair[0]
        is_dirty = any(run.identity.get("dirty") for run in (comparison.before, comparison.after))
        changes = [*comparison.changes, *["uncommitted changes"] * is_dirty]
        if len(changes) != 1:
            differ = f"differ in {' and '.join(changes)}" if changes else "record no system difference"
            reason = f"`{comparison.before.name}` and `{comparison.after.name}` {differ}; a cause needs exactly one"
            return Shortfall("warning", reason, "“the score rose after these changes”")
        if shortfall := _unknown(pair, comparison.unknown):
            return shortfall
    return None


def superior(case: Case) -> Shortfall | None:
    assertion = case.assertion
    subject = name_key(assertion.subject or case.detector.product)
    ours = [c for c in case.citations if name_key(case.system_of(c.run)) == subject] or case.citations[:1]
    others: dict[str, list[Run]] = {}
    for run in case.project.runs:
        if run.measurements and not same_system(run, ours[0].run):
            others.setdefault(name_key(case.system_of(run)), []).append(run)
    named = {name_key(rival): rival for rival in assertion.rivals if rival}
    is_internal = assertion.meaning == "beats" and not named and (assertion.against_itself or not others)
    if is_internal and (pairs := _meant_pairs(case)) and not _speaks_of_rivals(case):
        return _worst(_judge(pair, "better") or _unknown_protocol(pair) for pair in pairs)
    rivals = dict(named)
    if assertion.meaning == "best" or not assertion.rivals:
        rivals |= {key: case.system_of(runs[0]) for key, runs in others.items()}
    if not rivals or is_internal:
        return Shortfall("warning", f"`{ours[0].run.name}` lacks a comparable run of a rival", _NO_RANKING)
    latest = _latest(case, ours)
    return _worst(
        _against(case, citation, name, others.get(key, [])) for key, name in rivals.items() for citation in latest
    )


def _speaks_of_rivals(case: Case) -> bool:
    return not case.assertion.against_itself and case.detector.lexicon["others"].occurs(case.assertion.sentence.words)


def _latest(case: Case, ours: list[Citation]) -> list[Citation]:
    """A run that is cited only as the baseline of our own delta is not the one that is being ranked."""
    baselines = {
        c.before.path
        for c, _, _ in case.evidence.pairs.values()
        if same_system(c.before, c.after) and c.before.path != c.after.path
    }
    ours = [citation for citation in ours if citation.run.path not in baselines] or ours
    return [citation for citation in ours if _is_named(case, citation.run.identity.get("benchmark"))] or ours


def _against(case: Case, ours: Citation, rival: str, runs: list[Run]) -> Shortfall | None:
    if not runs:
        return Shortfall("warning", f"`{ours.run.name}` lacks a comparable run of {rival}", _NO_RANKING)
    cited = {citation.run.path for citation in case.citations}
    benchmark = ours.run.identity.get("benchmark")
    runs = [run for run in runs if run.path in cited] or runs
    runs = [run for run in runs if same_value("benchmark", run.identity.get("benchmark"), benchmark)] or runs
    own = _measurement(case, ours)
    pairs = [_pair(run, _counterpart(run, own), ours.run, own) for run in runs]
    pairs = [pair for pair in pairs if pair[0].comparable] or pairs[:1]
    return _worst(
        _judge(pair, "better") or _secondhand(case, pair[0].before) or _unknown_protocol(pair) for pair in pairs
    )


def _counterpart(run: Run, own: Measurement | None) -> Measurement | None:
    wanted = (metric_named(own.metric).key, name_key(own.slice)) if own else None
    return next(
        (m for m in run.measurements if (metric_named(m.metric).key, name_key(m.slice)) == wanted), headline_of(run)
    )


def _secondhand(case: Case, rival: Run) -> Shortfall | None:
    evidence_class = case.assess(Citation(rival)).evidence_class
    if evidence_class >= EvidenceClass.MEASURED and not rival.incomplete:
        return None
    reason = f"the rival's run, `{rival.name}`, is {'incomplete' if rival.incomplete else f'{evidence_class} evidence'}"
    return Shortfall("error", reason, "both scores, each with who ran it")
