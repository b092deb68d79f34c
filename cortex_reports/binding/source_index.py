"""Which sources a number's context points at, before its value is looked at."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cortex_reports.binding import words as vocabulary
from cortex_reports.binding.mentions import Mention
from cortex_reports.binding.sources import Source
from cortex_reports.binding.words import AFTER, BEFORE, OURS, WHOLE, cutoffs, spoken, words
from cortex_reports.claims.claims import Claim
from cortex_reports.language.prose import ProseReader

_NAMES_NO_RESULT = frozenset({OURS, WHOLE, AFTER})


class Pointed(NamedTuple):
    named: list[Source]
    """Those whose metric and slice the context spells out, or leaves to their defaults."""
    hinted: list[Source]
    """Those that it names in part."""
    names_metric: bool


class SourceIndex:
    def __init__(self, sources: Sequence[Source], reader: ProseReader, product: str) -> None:
        self._reader = reader
        # A product may be called Recall.
        self.product = spoken(product) - vocabulary.METRICS - vocabulary.BENCHMARKS
        self._rivals: dict[str, frozenset[str]] = {}
        self._order = {source: index for index, source in enumerate(sources)}
        self._by_word: dict[str, list[Source]] = defaultdict(list)
        self._by_path: dict[str, list[Source]] = defaultdict(list)
        self._alike: dict[object, list[Source]] = defaultdict(list)
        for source in sources:
            self._by_path[source.run.path].append(source)
            self._alike[source.benchmark, source.metric, source.part].append(source)
            for word in source.words - _NAMES_NO_RESULT:
                self._by_word[word].append(source)
        self._has_one_slice = {
            path: len({m.slice for m in first.run.measurements}) == 1 for path, (first, *_) in self._by_path.items()
        }
        self._headlines = [source for source in sources if source.is_default and not source.part]
        self.vocabulary = frozenset(self._by_word)

    def alike(self, source: Source) -> list[Source]:
        """The same measurement in each run that has it."""
        return self._alike[source.benchmark, source.metric, source.part]

    def command_named(self, text: str) -> Source | None:
        """The one timed command or test that shares the most words with the text."""
        said = spoken(text)
        timed = {s for word in said for s in self._by_word.get(word, ()) if s.is_default and s.part & said}
        best = _best_matched([s for s in timed if s.run.evaluator == "timing"], said, may_name_part=True)
        return best[0] if len(best) == 1 else None

    def rival_in(self, text: str) -> frozenset[str]:
        """The words of the first other system that the text names."""
        if text not in self._rivals:
            self._rivals[text] = (
                spoken(self._reader.read(re.sub(r"[\0_-]", " ", text)).first_system or "") - self.product
            )
        return self._rivals[text]

    def _cited_by(self, claim: Claim) -> list[Source]:
        value = claim.outcome.value
        if value is None or value.kind != "level" or len(value.citations) > 1:
            return []
        run, measurement = value.citations[0]
        in_run = self._by_path.get(run.path, ())
        return [
            s for s in in_run if (s.measurement is measurement if measurement else s.raw and s.raw in claim.marker.body)
        ][-1:]

    def point(self, mention: Mention) -> Pointed:
        if mention.claim:
            return Pointed(self._cited_by(mention.claim), [], True)
        layers = [(spoken(layer.text), layer) for layer in mention.layers]
        own = frozenset().union(*(said for said, layer in layers if layer.is_own))
        everything = frozenset().union(*(said for said, _ in layers))
        found = {source for word in everything for source in self._by_word.get(word, ())}
        if layers[0][0] & (self.product | {OURS, WHOLE}):
            found.update(self._headlines)
        sources = sorted(found, key=self._order.__getitem__)
        sources = self._not_contradicted(sources, mention)
        for said, layer in layers:
            sources = _best_matched(sources, said, layer.is_own)
        names_metric = any(source.metric & everything for source in sources)
        named, hinted = [], []
        for source in sources:
            is_only_part = source.measurement and self._has_one_slice[source.run.path]
            has_part = is_only_part or source.part <= own or (source.other_part and source.other_part <= own)
            has_metric = source.metric <= everything or (
                source.is_default and (not names_metric or source.metric & everything)
            )
            if has_part and has_metric:
                named.append(source)
            elif has_part or source.part & own or (source.metric & own and not source.measurement):
                hinted.append(source)
        return Pointed(named, hinted, names_metric)

    def _not_contradicted(self, sources: list[Source], mention: Mention) -> list[Source]:
        """The nearest words of each kind decide. They rule a source out even if no file bears them."""
        layers = [spoken(layer.text) for layer in mention.layers]
        own = [said for said, layer in zip(layers, mention.layers, strict=True) if layer.is_own]

        def nearest(kind: frozenset[str], among: list[frozenset[str]]) -> frozenset[str]:
            return next((said & kind for said in among if said & kind), frozenset())

        benchmarks = nearest(vocabulary.BENCHMARKS, layers)
        metrics = nearest(vocabulary.METRICS | vocabulary.STATISTICS, layers) & vocabulary.METRICS
        statistics, categories = nearest(vocabulary.STATISTICS, own), nearest(vocabulary.CATEGORIES, own[:2])
        ks = next(filter(None, map(cutoffs, layers)), frozenset[str]())
        phase = nearest(frozenset({BEFORE, AFTER, OURS}), layers[:1])
        rivals = [self.rival_in(layer.text) for layer in mention.layers if layer.is_own]
        is_ours = bool((self.product | {OURS}) & layers[0]) and not rivals[0]
        rival = frozenset[str]() if is_ours else next(filter(None, rivals), frozenset[str]())

        def fits(source: Source) -> bool:
            has, measures = source.words, (source.metric | source.part) & vocabulary.METRICS
            return not (
                (benchmarks and source.benchmark and not benchmarks & has)
                or (metrics and not metrics & (measures or has | _metrics_of(source)))
                or (statistics and not statistics & has)
                or (categories and not categories & has)
                or (ks and cutoffs(has) and not ks & has)
                or (phase and BEFORE not in phase and BEFORE in has)
                or (phase == {BEFORE} and AFTER in has)
                or (is_ours and (source.run.ran_by or self.rival_in(source.run.name)))
                or (rival and not rival & has)
            )

        return list(filter(fits, sources))


def _metrics_of(source: Source) -> frozenset[str]:
    """What a metric whose name is no common word may still be called."""
    measurement = source.measurement
    if measurement is None and source.is_default:
        return vocabulary.METRICS
    if measurement is None:
        return words("latency") if source.metric & vocabulary.STATISTICS else frozenset()
    if source.run.evaluator_of(measurement) == "timing":
        return words("throughput" if measurement.higher_is_better else "latency")
    return words("accuracy") if measurement.correct is not None else frozenset()


def _best_matched(sources: list[Source], said: frozenset[str], may_name_part: bool) -> list[Source]:
    """Drops each source of which another matches all the same words, and more."""
    matched = [said & (source.words if may_name_part else source.origin | source.metric) for source in sources]
    distinct = set(matched)
    best = {found for found in distinct if not any(found < other for other in distinct)}
    return [source for source, found in zip(sources, matched, strict=True) if found in best]
