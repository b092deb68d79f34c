"""Finds the strong phrases that a passage asserts, and whom they are about."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cortex_reports.language.lexicon import ECHO, RULE_OF_MEANING, Lexicon
from cortex_reports.language.phrases import Match
from cortex_reports.language.stance import Stance
from cortex_reports.language.subjects import subject_of
from cortex_reports.language.tokens import NAME, Sentence, index_names, sentences

_FRAGMENT = 4
_LONGEST_SENTENCE = 200
# Where phrases of one rule overlap, the stronger claim stands.
_STRONGER = ("independent", "best", "production", "guarantee", "cause")
_WEAKEST = "firsthand"


class Assertion(NamedTuple):
    meaning: str
    start: int
    end: int
    sentence: Sentence
    subject: str | None
    """The system that it is said of, if the sentence names one."""
    rivals: tuple[str, ...]
    """The other systems that the sentence names. An unknown one is an empty string."""
    against_itself: bool
    """Whether it compares a system with its own earlier version."""

    @property
    def rule(self) -> str:
        return RULE_OF_MEANING[self.meaning]


class Detector:
    def __init__(self, lexicon: Lexicon, product: str, systems: Iterable[str] = ()) -> None:
        self.lexicon = lexicon
        self.product = product
        self._names = index_names(product, (*systems, *lexicon.rivals))
        self._verdicts: dict[tuple[str, ...], list[Match]] = {}

    def sentences(self, prose: str) -> Iterator[Sentence]:
        for sentence in sentences(prose, self._names, self.lexicon):
            if len(sentence.words) <= _LONGEST_SENTENCE:
                yield sentence
                continue
            # Text with no full stops is read in overlapping parts, to keep the cost linear.
            for start in range(0, len(sentence.words), _LONGEST_SENTENCE - 20):
                part = slice(start, start + _LONGEST_SENTENCE)
                systems = {
                    index - start: name for index, name in sentence.systems.items() if part.start <= index < part.stop
                }
                yield Sentence(sentence.words[part], sentence.spans[part], systems)

    def mentions(self, word_class: str, prose: str) -> bool:
        return any(self.lexicon[word_class].occurs(sentence.words) for sentence in self.sentences(prose))

    def disclaims(self, prose: str) -> bool:
        """Whether a heading, a table header or a list's lead-in disowns what stands under it."""
        last = list(self.sentences(prose))[-1:]
        return any(Stance(s, self.lexicon, ()).disclaims(0, len(s.words) - (s.words[-1] == ":")) for s in last)

    def system_in(self, prose: str) -> str | None:
        return next((system for sentence in self.sentences(prose) for system in sentence.systems.values()), None)

    def is_refusal(self, prose: str) -> bool:
        """Whether a table cell answers no. "No caveats" does not."""
        for sentence in self.sentences(prose):
            words = sentence.words
            for _, end in self.lexicon["no_answer"].spans(words, 0, 1):
                return words[0] not in ("no", "sin") or end == len(words) or not self._is_absence(words[end])
        return False

    def _is_absence(self, word: str) -> bool:
        return (
            (word.isalpha() or word == NAME)
            and word not in self.lexicon["participle"]
            and word not in self.lexicon["wanting"]
        )

    def is_comparative(self, assertion: Assertion) -> bool:
        return self.lexicon["more"].occurs(assertion.sentence.words)

    def is_label_like(self, assertion: Assertion) -> bool:
        """Whether it stands in a fragment or a "that…" clause, rather than in a statement of its own."""
        words = assertion.sentence.words
        return words[0] in self.lexicon["complement"] or not self.lexicon["subject"].occurs(words)

    def assertions(self, prose: str, is_on_topic: bool = False) -> Iterator[Assertion]:
        """`is_on_topic` says that what is around the text, such as its table row, is about a result."""
        for sentence in self.sentences(prose):
            key = (*sentence.words, "?" * sentence.is_question, "!" * is_on_topic)
            if key not in self._verdicts:
                self._verdicts[key] = self._asserted(sentence, is_on_topic)
            yield from (self._assertion(sentence, match) for match in self._verdicts[key])

    def _asserted(self, sentence: Sentence, is_on_topic: bool) -> list[Match]:
        found = list(self.lexicon.phrases.matches(sentence.words))
        matches = [match for match in found if match.label[0] != ECHO]
        exceptions = [match for match in matches if match.label[1] == "unless"]
        matches = [
            match
            for match in matches
            if not any(_same_rule(match, other) and _overlap(match, other) for other in exceptions)
        ]
        if not matches:
            return []
        stance = Stance(sentence, self.lexicon, [(match.start, match.end) for match in matches])
        is_on_topic = is_on_topic and not self.lexicon["unrelated"].occurs(sentence.words)
        kept: list[Match] = []
        for match in sorted(
            matches, key=lambda m: (m.label[0] not in _STRONGER, m.label[0] == _WEAKEST, m.start - m.end)
        ):
            if any(_same_rule(match, other) and _overlap(match, other) for other in kept):
                continue
            if (
                (
                    (is_on_topic and self._is_status(sentence.words, match))
                    or self._is_on_topic(sentence.words, stance, match)
                )
                and stance.asserts(match.start, match.end)
                and not stance.is_interrupted(match.start, match.skipped)
            ):
                kept.append(match)
        for echo in (match for match in found if match.label[0] == ECHO):
            echoed = max((m for m in matches if m.end <= echo.start), key=lambda m: m.end, default=None)
            is_said = any((m == echoed or _overlap(echo, m)) and self._is_ours(sentence, m) for m in kept)
            if echoed and not is_said and stance.affirms(echo.start, echo.end, echo.skipped):
                kept.append(echo._replace(label=(echoed.label[0], ECHO)))
        return sorted(kept)

    def _is_status(self, words: list[str], match: Match) -> bool:
        """As "confirmed on main" is, and "upload confirmed" is not."""
        return match.label[0] != "retrieval" and all(word in self.lexicon["filler"] for word in words[: match.start])

    def _is_ours(self, sentence: Sentence, match: Match) -> bool:
        return subject_of(sentence, match, self.lexicon, self.product) in (None, self.product)

    def _is_on_topic(self, words: list[str], stance: Stance, match: Match) -> bool:
        """An everyday word such as "verified" counts only when it is said of a result or of the product."""
        meaning, tier = match.label
        if tier == "always":
            return True
        first, last = stance.segment(match.start, match.end)

        def distance(word_class: str, start: int, end: int) -> int | None:
            spans = self.lexicon[word_class].spans(words, start, end)
            outside = [(s, e) for s, e in spans if e <= match.start or s >= match.end]
            return min((match.start - e if e <= match.start else s - match.end for s, e in outside), default=None)

        topic = "scored" if meaning == "retrieval" else "result" if tier == "of_results" else "product_or_result"
        related, unrelated = distance(topic, first, last), distance("unrelated", first, last)
        if unrelated is not None and (related is None or unrelated <= related):
            return False
        if related is not None:
            return True
        others = [
            word for word in words[first : match.start] + words[match.end : last] if word[0].isalnum() or word[0] == "§"
        ]
        others = [word for word in others if word not in self.lexicon["filler"]]
        if not others:
            return distance("unrelated", 0, len(words)) is None
        has_pronoun = self.lexicon["pronoun"].occurs(words, first, last)
        is_loose = has_pronoun or len(others) < _FRAGMENT
        return is_loose and distance(topic, 0, len(words)) is not None and distance("unrelated", 0, len(words)) is None

    def _assertion(self, sentence: Sentence, match: Match) -> Assertion:
        words = sentence.words
        subject = self.product if match.label[1] == ECHO else subject_of(sentence, match, self.lexicon, self.product)
        rivals = [system for system in sentence.systems.values() if system != subject]
        if NAME in words[match.end - 1 : match.end + 2] and not rivals:
            rivals.append("")
        is_earlier = self.lexicon["earlier"].occurs(words, match.start + 1, match.end + 3)
        first = next((i for i in range(match.start, match.end) if words[i] not in self.lexicon["lead_in"]), match.start)
        start, end = sentence.spans[first][0], sentence.spans[match.end - 1][1]
        return Assertion(
            match.label[0], start, end, sentence, subject, tuple(dict.fromkeys(rivals)), is_earlier and not rivals
        )


def _same_rule(one: Match, other: Match) -> bool:
    return RULE_OF_MEANING[one.label[0]] == RULE_OF_MEANING[other.label[0]]


def _overlap(one: Match, other: Match) -> bool:
    return one.start < other.end and other.start < one.end
