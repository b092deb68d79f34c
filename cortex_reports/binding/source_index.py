"""Which sources a number's surroundings point at, before its value is looked at."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cortex_reports.binding.contradictions import Contradictions
from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.other_settings import OtherSettings
from cortex_reports.binding.sources import NumberSource
from cortex_reports.binding.subjects import SubjectTests
from cortex_reports.claims.claims import Claim
from cortex_reports.language.concepts import AFTER, NO_WORDS, OURS, WHOLE, Concepts, Words

_NAMES_NO_RESULT = frozenset({OURS, WHOLE, AFTER})


class Shortlist(NamedTuple):
    named: list[NumberSource]
    """Those whose metric and slice the surroundings spell out, or leave to their defaults."""
    hinted: list[NumberSource]
    """Those that they name in part."""
    names_metric: bool


class SourceIndex:
    """A project's sources, as one doc sees them."""

    def __init__(self, sources: Sequence[NumberSource], concepts: Concepts, product_names: str) -> None:
        self.concepts = concepts
        # A product may be called Recall.
        self.product = concepts.spoken(product_names) - concepts.metrics - concepts.benchmarks
        self._order = {source: index for index, source in enumerate(sources)}
        self._by_word: dict[str, list[NumberSource]] = defaultdict(list)
        self._by_path: dict[str, list[NumberSource]] = defaultdict(list)
        self._alike: dict[tuple[Words, Words, Words], list[NumberSource]] = defaultdict(list)
        for source in sources:
            self._by_path[source.run.path].append(source)
            self._alike[source.benchmark, source.metric, source.part].append(source)
            for word in source.words - _NAMES_NO_RESULT:
                self._by_word[word].append(source)
        self._has_one_slice = {}
        for path, in_file in self._by_path.items():
            slices = {measurement.slice for measurement in in_file[0].run.measurements}
            self._has_one_slice[path] = len(slices) == 1
        self._headlines = [source for source in sources if source.is_default and not source.part]
        self.subjects = SubjectTests(concepts, frozenset(self._by_word))
        self.other_settings = OtherSettings(concepts, self.subjects, self.product)

    def alike(self, source: NumberSource) -> list[NumberSource]:
        """The same measurement in each run that has it."""
        return self._alike[source.benchmark, source.metric, source.part]

    def command_named(self, text: str) -> NumberSource | None:
        """The one timed command or test that shares the most words with the text."""
        said = self.concepts.spoken(text)
        timed = []
        for source in self._with_any_of(said):
            if source.is_default and source.part & said and source.run.evaluator == "timing":
                timed.append(source)
        best = _best_matched(timed, said, may_name_part=True)
        return best[0] if len(best) == 1 else None

    def shortlist(self, mention: Mention) -> Shortlist:
        if mention.claim:
            return Shortlist(self._cited_by(mention.claim), [], names_metric=True)
        own = NO_WORDS.union(*(near.words for near in mention.own_surroundings))
        everything = NO_WORDS.union(*(near.words for near in mention.surroundings))
        sources = self._best_sources(mention, everything)
        names_metric = any(source.metric & everything for source in sources)
        shortlist = Shortlist([], [], names_metric)
        for source in sources:
            has_part = self._is_part_named(source, own)
            may_be_meant = source.is_default and (not names_metric or source.metric & everything)
            has_metric = source.metric <= everything or may_be_meant
            has_raw_key = not source.measurement and source.metric & own
            if has_part and has_metric:
                shortlist.named.append(source)
            elif has_part or source.part & own or has_raw_key:
                shortlist.hinted.append(source)
        return shortlist

    def _with_any_of(self, words: Words) -> set[NumberSource]:
        found: set[NumberSource] = set()
        for word in words:
            found.update(self._by_word.get(word, ()))
        return found

    def _best_sources(self, mention: Mention, everything: Words) -> list[NumberSource]:
        found = self._with_any_of(everything)
        if mention.nearest.words & (self.product | {OURS, WHOLE}):
            found.update(self._headlines)
        contradictions = Contradictions(self.concepts, self.product, mention)
        sources = sorted(filter(contradictions.allow, found), key=self._order.__getitem__)
        for near in mention.surroundings:
            sources = _best_matched(sources, near.words, may_name_part=near.is_own)
        return sources

    def _is_part_named(self, source: NumberSource, said: Words) -> bool:
        if source.measurement and self._has_one_slice[source.run.path]:
            return True
        has_other_name = bool(source.other_part) and source.other_part <= said
        return source.part <= said or has_other_name

    def _cited_by(self, claim: Claim) -> list[NumberSource]:
        """The source of a marker that cites one value as it is."""
        value = claim.outcome.value
        if value is None or value.kind != "level" or len(value.citations) > 1:
            return []
        citation = value.citations[0]
        for source in reversed(self._by_path.get(citation.run.path, [])):
            if citation.measurement:
                is_cited = source.measurement is citation.measurement
            else:
                is_cited = not source.measurement and source.raw_expression in claim.marker.body
            if is_cited:
                return [source]
        return []


def _best_matched(sources: list[NumberSource], said: Words, may_name_part: bool) -> list[NumberSource]:
    """Drops each source of which another matches all the same words, and more."""
    matched = {}
    for source in sources:
        words = source.words if may_name_part else source.run_words | source.metric
        matched[source] = said & words
    distinct = set(matched.values())
    outdone = {words for words in distinct if any(words < other for other in distinct)}
    return [source for source in sources if matched[source] not in outdone]
