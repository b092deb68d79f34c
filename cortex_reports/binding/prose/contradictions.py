"""What the words around a number rule out. The nearest words of each kind decide, even if no file bears them."""

from collections.abc import Iterable

from cortex_reports.binding.prose.descriptions import Description
from cortex_reports.binding.prose.mentions import Mention
from cortex_reports.language.concepts import (
    ACCURACY,
    AFTER,
    BEFORE,
    LATENCY,
    NO_WORDS,
    OURS,
    THROUGHPUT,
    Concepts,
    Words,
    cutoffs,
)


def rival_in(concepts: Concepts, text: str, product: Words) -> Words:
    """The words of the first other system that the text names."""
    system = concepts.reader.read(text).first_system
    return concepts.spoken(system or "") - product


def _first_found(found: Iterable[Words]) -> Words:
    for words in found:
        if words:
            return words
    return NO_WORDS


class Contradictions:
    def __init__(self, concepts: Concepts, product: Words, mention: Mention) -> None:
        self._concepts = concepts
        self._product = product
        around = [near.words for near in mention.surroundings]
        own = [near.words for near in mention.own_surroundings]
        statistics = concepts.listed("statistic")
        categories = concepts.listed("question_category")

        self._benchmarks = _first_found(said & concepts.benchmarks for said in around)
        # A nearer statistic hides a metric further out: "p95" under the heading "Accuracy".
        measures = concepts.metrics | statistics
        self._metrics = _first_found(said & measures for said in around) & concepts.metrics
        self._statistics = _first_found(said & statistics for said in own)
        self._categories = _first_found(said & categories for said in own[:2])
        self._cutoffs = _first_found(map(cutoffs, around))
        self._nearest = mention.nearest.words
        self._phase = mention.nearest.words & {BEFORE, AFTER, OURS}

        rivals = [rival_in(concepts, near.text, product) for near in mention.own_surroundings]
        self._is_ours = bool(mention.nearest.words & (product | {OURS})) and not rivals[0]
        self._rival = NO_WORDS if self._is_ours else _first_found(rivals)

    def against(self, source: Description) -> str | None:
        if not self.fits_measurement(source):
            return "the text names another measurement"
        if not self._fits_phase(source):
            return "the text names an earlier or a later run"
        if not self._fits_system(source):
            return "the text names another system"
        return None

    def fits_measurement(self, source: Description) -> bool:
        required = [self._statistics, self._categories]
        if source.benchmark:
            required.append(self._benchmarks)
        has_cutoff_as_key = any(word[1:] in source.metric for word in self._cutoffs)
        if self._cutoffs and cutoffs(source.words) and not has_cutoff_as_key:
            required.append(self._cutoffs)
        if any(words and words.isdisjoint(source.words) for words in required):
            return False
        is_spelled_out = bool(cutoffs(source.metric)) and source.metric <= self._nearest
        return is_spelled_out or not self._metrics or not self._metrics.isdisjoint(self._metric_names(source))

    def _metric_names(self, source: Description) -> Words:
        named = (source.metric | source.part) & self._concepts.metrics
        return named or source.words | self._possible_metrics(source)

    def _possible_metrics(self, source: Description) -> Words:
        """What a metric whose name is no common word may still be called."""
        measurement = source.measurement
        if source.is_share_correct:
            return frozenset({ACCURACY})
        if measurement is None:
            if source.is_default:
                return self._concepts.metrics
            is_a_statistic = source.metric & self._concepts.listed("statistic")
            return frozenset({LATENCY}) if is_a_statistic else NO_WORDS
        if source.run.evaluator_of(measurement) == "timing":
            return frozenset({THROUGHPUT if measurement.higher_is_better else LATENCY})
        return NO_WORDS if measurement.correct is None else frozenset({ACCURACY})

    def _fits_phase(self, source: Description) -> bool:
        if self._phase == {BEFORE}:
            return AFTER not in source.words
        if self._phase and BEFORE not in self._phase:
            return BEFORE not in source.words
        return True

    def _fits_system(self, source: Description) -> bool:
        if self._is_ours:
            return not source.run.ran_by and not rival_in(self._concepts, source.run.name, self._product)
        return not self._rival or not self._rival.isdisjoint(source.words)
