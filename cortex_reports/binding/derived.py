"""Matches changes and counts, mostly through the scores that stand beside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.other_settings import is_elsewhere
from cortex_reports.binding.scores import TELLING_FIGURES
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.sources import Source
from cortex_reports.binding.subjects import label_is_about, sentence_is_about
from cortex_reports.binding.verdicts import Trial, Verdict, attempt
from cortex_reports.binding.words import AFTER, BEFORE, METRICS, OURS, spoken
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.docs.model import Passage
from cortex_reports.language.comparisons import race_after
from cortex_reports.language.unit_words import POINTS, TIMES
from cortex_reports.model.units import PERCENT
from cortex_reports.project.selectors import short_reference

_MOST_RUNS = 12


class Anchor(NamedTuple):
    """A score whose source is known."""

    source: Source
    expression: str
    phase: int
    """Lower for a baseline, higher for what is set against it."""


def _phase(said: frozenset[str]) -> int:
    return -1 if BEFORE in said else 1 if said & {AFTER, OURS} else 0


class Derived:
    def __init__(self, reader: ClaimReader, index: SourceIndex, levels: Mapping[Mention, Verdict]) -> None:
        self._reader, self._index = reader, index
        self._anchors: dict[tuple[Passage, int], list[Anchor]] = defaultdict(list)
        for mention, verdict in levels.items():
            if verdict.source:
                said = spoken(mention.layers[0].text)
                phase = _phase(verdict.source.words) or _phase(said | ({OURS} if said & index.product else set()))
                anchor = Anchor(verdict.source, verdict.expressions[0], phase)
                self._anchors[mention.passage, 0 if mention.passage.cell else mention.sentence].append(anchor)

    def _in(self, cells: Sequence[Passage]) -> list[Anchor]:
        return [anchor for cell in cells for anchor in self._anchors.get((cell, 0), ())]

    def _beside(self, mention: Mention) -> list[Anchor]:
        if cell := mention.passage.cell:
            found = self._in(cell.table.rows[cell.row]) or self._in([row[cell.column] for row in cell.table.rows])
        else:
            found = self._anchors.get((mention.passage, mention.sentence), [])
        metrics = METRICS & spoken(" ".join(layer.text for layer in mention.layers[:2]))
        fitting = (a for a in found if not (metrics and a.source.metric & METRICS) or metrics & a.source.metric)
        return list({anchor.source: anchor for anchor in fitting}.values())

    def _named(self, mention: Mention) -> list[Anchor]:
        return [Anchor(s, s.expression, _phase(s.words)) for s in self._index.point(mention).named[:_MOST_RUNS]]

    def decide(self, mention: Mention) -> Verdict:
        return (self._count if mention.is_count else self._spread if mention.is_spread else self._change)(mention)

    def _spread(self, mention: Mention) -> Verdict:
        for anchor in self._anchors.get((mention.passage, 0 if mention.passage.cell else mention.sentence), [])[:1]:
            run, measurement = anchor.source.run, anchor.source.measurement
            if spread := measurement and run.find("stddev", measurement.slice):
                trial = attempt(self._reader, mention, short_reference(run, spread))
                return trial.verdict() if trial.holds else Verdict("unmatched")
        return Verdict("unmatched")

    def _count(self, mention: Mention) -> Verdict:
        said = spoken(mention.layers[0].text)
        function = "correct" if "correct" in said else "n" if "questions" in said else None
        anchors = self._beside(mention)
        is_anchored = bool(anchors)
        measured = [a for a in anchors or self._named(mention) if a.source.measurement and function]
        holding = [
            trial for a in measured if (trial := attempt(self._reader, mention, f"{function}({a.expression})")).holds
        ]
        # Where the scores beside it all have this size, any of them serves.
        if holding and (len(holding) == len(measured) if is_anchored else len(measured) == 1):
            return holding[-1].verdict()
        return Verdict("unmatched")

    def _change(self, mention: Mention) -> Verdict:
        if race := self._race(mention):
            return attempt(self._reader, mention, race).verdict()
        anchors = self._beside(mention)
        own = self._anchors.get((mention.passage, 0), []) if mention.passage.cell else []
        pairs = [] if own else [pair for pair in combinations(anchors, 2) if _are_alike(*pair)]
        is_stated = bool(pairs)
        if not pairs:
            pairs = list(self._unstated_pairs(mention, own or anchors))
        if not (anchors or self._is_about_runs(mention, pairs)):
            return Verdict("unmatched")
        ordered = list(dict.fromkeys((b, a) if a.phase > b.phase else (a, b) for a, b in pairs))
        trials = [self._try(mention, before, after) for before, after in ordered]
        holding = [(trial, pair) for trial, pair in zip(trials, ordered, strict=True) if trial.holds]
        if len(holding) == 1:
            trial, (before, after) = holding[0]
            is_singled_out = own or before.phase < after.phase or len(set(map(frozenset, ordered))) == 1
            if is_stated or mention.figures >= (2 if is_singled_out else TELLING_FIGURES):
                return trial.verdict()
        if holding:
            return Verdict("ambiguous", [trial.expression for trial, _ in holding])
        if len(ordered) == 1 and (is_stated or ordered[0][0].phase < 0):
            before, after = ordered[0]
            turned = self._try(mention, after, before)
            if turned.holds and before.phase == after.phase:
                return Verdict("ambiguous", [turned.expression], detail="nothing says which side is the baseline")
            return trials[0].verdict()
        return Verdict("unmatched")

    def _race(self, mention: Mention) -> str | None:
        """The ratio that "a is 3× faster than b" states, of two commands in one file."""
        number = mention.number
        said = race_after(mention.prose, number) if number.unit == TIMES and not mention.passage.cell else None
        if said is None:
            return None
        subject, other = (self._index.command_named(name) for name in (mention.clauses[-1], said.other))
        if not (subject and other) or subject is other or subject.run is not other.run:
            return None
        is_about = sentence_is_about(mention, subject.words | {"ran"}, self._index.vocabulary, frozenset())
        if not (is_about and label_is_about(said.other, other.words)) or is_elsewhere(mention, subject, frozenset()):
            return None
        faster, slower = (subject, other) if said.is_faster else (other, subject)
        return f"ratio({slower.expression}, {faster.expression})"

    def _is_about_runs(self, mention: Mention, pairs: list[tuple[Anchor, Anchor]]) -> bool:
        names = frozenset().union(*(anchor.source.words for pair in pairs for anchor in pair))
        return sentence_is_about(mention, names, self._index.vocabulary, self._index.product)

    def _unstated_pairs(self, mention: Mention, anchors: list[Anchor]) -> Iterator[tuple[Anchor, Anchor]]:
        """The other side is elsewhere in the table, or is not shown at all."""
        cell = mention.passage.cell
        in_table = self._in([other for row in cell.table.rows for other in row]) if cell else []
        for anchor in anchors or self._named(mention):
            source = anchor.source
            shown = [other for other in in_table if other.source is not source and _are_alike(anchor, other)]
            alike = self._index.alike(source)[:_MOST_RUNS]
            unshown = (Anchor(s, s.expression, _phase(s.words)) for s in alike if s is not source)
            same_slice = [other for other in shown if other.source.part == source.part]
            yield from ((other, anchor) for other in same_slice or shown or unshown)

    def _try(self, mention: Mention, before: Anchor, after: Anchor) -> Trial:
        unit = mention.number.unit or mention.context.unit
        if unit == TIMES:
            orders = ((after, before), (before, after))
            trials = [attempt(self._reader, mention, f"ratio({a.expression}, {b.expression})") for a, b in orders]
            return next((trial for trial in trials if trial.holds), trials[0])
        sides = f"({before.expression}, {after.expression})"
        trial = attempt(self._reader, mention, ("rel" if unit == PERCENT else "delta") + sides)
        if unit == PERCENT and not trial.holds:
            as_points = attempt(
                self._reader, replace(mention, number=mention.number._replace(unit=POINTS)), f"delta{sides}"
            )
            if as_points.holds:
                return trial._replace(
                    difference=f"{trial.difference}; the figure is the difference, so write it in points"
                )
        return trial


def _are_alike(one: Anchor, other: Anchor) -> bool:
    """The same measurement of two runs, or of two rows of one file."""
    first, second = one.source, other.source
    return first.metric == second.metric and (first.part == second.part or first.run is second.run)
