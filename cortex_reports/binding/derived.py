"""Matches changes, spreads and counts, mostly through the scores that stand beside them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from cortex_reports.binding.anchors import Anchor, Anchors, Phase
from cortex_reports.binding.mentions import TELLING_DIGITS, Mention
from cortex_reports.binding.other_settings import OtherSettings
from cortex_reports.binding.source_index import SourceIndex
from cortex_reports.binding.verdicts import UNMATCHED, BindVerdict, Trial, attempt
from cortex_reports.claims.claims import ClaimReader
from cortex_reports.language.comparisons import race_after
from cortex_reports.language.concepts import CORRECT, NO_WORDS, QUESTIONS
from cortex_reports.language.unit_words import POINTS, TIMES
from cortex_reports.model.units import PERCENT
from cortex_reports.project.selectors import short_reference


class _AnchorPair(NamedTuple):
    before: Anchor
    after: Anchor

    def turned(self) -> "_AnchorPair":
        return _AnchorPair(self.after, self.before)

    def baseline_first(self) -> "_AnchorPair":
        return self.turned() if self.before.phase > self.after.phase else self

    def applied(self, function: str) -> str:
        return f"{function}({self.before.expression}, {self.after.expression})"


class DerivedMatcher:
    def __init__(self, reader: ClaimReader, index: SourceIndex, scores: Mapping[Mention, BindVerdict]) -> None:
        self._reader = reader
        self._index = index
        self._anchors = Anchors(index, scores)

    def decide(self, mention: Mention) -> BindVerdict:
        if mention.kind == "count":
            return self._count(mention)
        if mention.kind == "spread":
            return self._spread(mention)
        if ratio := self._ratio_of_commands(mention):
            return attempt(self._reader, mention, ratio).verdict()
        return self._change(mention)

    def _spread(self, mention: Mention) -> BindVerdict:
        anchors = self._anchors.with_it(mention)
        if not anchors:
            return UNMATCHED
        source = anchors[0].source
        spread = source.run.find("stddev", source.measurement.slice) if source.measurement else None
        if spread is None:
            return UNMATCHED
        trial = attempt(self._reader, mention, short_reference(source.run, spread))
        return trial.verdict() if trial.holds else UNMATCHED

    def _count(self, mention: Mention) -> BindVerdict:
        if CORRECT in mention.nearest.words:
            function = "correct"
        elif QUESTIONS in mention.nearest.words:
            function = "n"
        else:
            return UNMATCHED
        beside = self._anchors.beside(mention)
        trials = []
        for anchor in beside or self._anchors.named_by(mention):
            if anchor.source.measurement:
                trials.append(attempt(self._reader, mention, f"{function}({anchor.expression})"))
        # Where the scores beside it all have this size, any of them serves.
        is_singled_out = len(trials) == 1 or (trials and beside)
        if is_singled_out and all(trial.holds for trial in trials):
            return trials[-1].verdict()
        return UNMATCHED

    def _change(self, mention: Mention) -> BindVerdict:
        beside = self._anchors.beside(mention)
        in_its_cell = self._anchors.with_it(mention) if mention.passage.cell else []
        stated = [] if in_its_cell else _like_pairs(beside)
        found = stated or list(self._unstated_pairs(mention, in_its_cell or beside))
        if not beside and not self._is_about_runs(mention, found):
            return UNMATCHED
        trials = {pair: self._try(mention, pair) for pair in map(_AnchorPair.baseline_first, found)}
        holding = [pair for pair, trial in trials.items() if trial.holds]

        if len(holding) == 1:
            pair = holding[0]
            is_only_pair = len(set(map(frozenset, trials))) == 1
            is_singled_out = in_its_cell or pair.before.phase < pair.after.phase or is_only_pair
            needed_digits = 2 if is_singled_out else TELLING_DIGITS
            if stated or mention.significant_digits >= needed_digits:
                return trials[pair].verdict()
        if holding:
            return BindVerdict("ambiguous", [trials[pair].expression for pair in holding])
        if len(trials) != 1:
            return UNMATCHED

        [(pair, trial)] = trials.items()
        if not stated and pair.before.phase is not Phase.BASELINE:
            return UNMATCHED
        turned = self._try(mention, pair.turned())
        if turned.holds and pair.before.phase == pair.after.phase:
            return BindVerdict("ambiguous", [turned.expression], detail="nothing says which side is the baseline")
        return trial.verdict()

    def _ratio_of_commands(self, mention: Mention) -> str | None:
        """The ratio that "a is 3× faster than b" states, of two commands in one file."""
        if mention.number.unit != TIMES or mention.passage.cell:
            return None
        race = race_after(mention.prose, mention.number)
        if race is None:
            return None
        index = self._index
        subject = index.command_named(mention.clauses[-1])
        other = index.command_named(race.other)
        if not subject or not other or subject is other or subject.run is not other.run:
            return None
        # Here the product's name explains nothing: the sentence must name the command itself.
        subject_words = subject.words | index.concepts.listed("racing")
        if not index.subjects.sentence_is_about(mention, subject_words, product=NO_WORDS):
            return None
        if not index.subjects.label_is_about(race.other, other.words):
            return None
        if OtherSettings(index.concepts, index.subjects, product=NO_WORDS).rule_out(mention, subject):
            return None
        if race.is_faster:
            return f"ratio({other.expression}, {subject.expression})"
        return f"ratio({subject.expression}, {other.expression})"

    def _is_about_runs(self, mention: Mention, pairs: list[_AnchorPair]) -> bool:
        names = NO_WORDS
        for before, after in pairs:
            names |= before.source.words | after.source.words
        return self._index.subjects.sentence_is_about(mention, names, self._index.product)

    def _unstated_pairs(self, mention: Mention, anchors: list[Anchor]) -> Iterator[_AnchorPair]:
        """The other side is elsewhere in the table, or is not shown at all."""
        cell = mention.passage.cell
        in_table = self._anchors.in_table(cell.table) if cell else []
        for anchor in anchors or self._anchors.named_by(mention):
            shown = [other for other in in_table if other.source is not anchor.source and anchor.is_like(other)]
            of_same_part = [other for other in shown if other.source.part == anchor.source.part]
            for other in of_same_part or shown or self._anchors.in_other_runs(anchor):
                yield _AnchorPair(other, anchor)

    def _try(self, mention: Mention, pair: _AnchorPair) -> Trial:
        unit = mention.number.unit or mention.context.unit
        if unit == TIMES:
            return self._try_as_ratio(mention, pair)
        if unit == PERCENT:
            return self._try_as_relative(mention, pair)
        return attempt(self._reader, mention, pair.applied("delta"))

    def _try_as_ratio(self, mention: Mention, pair: _AnchorPair) -> Trial:
        growth = attempt(self._reader, mention, pair.turned().applied("ratio"))
        shrinkage = attempt(self._reader, mention, pair.applied("ratio"))
        return shrinkage if shrinkage.holds and not growth.holds else growth

    def _try_as_relative(self, mention: Mention, pair: _AnchorPair) -> Trial:
        trial = attempt(self._reader, mention, pair.applied("rel"))
        if trial.holds:
            return trial
        in_points = replace(mention, number=mention.number._replace(unit=POINTS))
        if attempt(self._reader, in_points, pair.applied("delta")).holds:
            return trial._replace(difference=f"{trial.difference}; the figure is the difference, so write it in points")
        return trial


def _like_pairs(anchors: list[Anchor]) -> list[_AnchorPair]:
    return [_AnchorPair(first, second) for first, second in combinations(anchors, 2) if first.is_like(second)]
