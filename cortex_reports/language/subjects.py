"""Which system a strong phrase is said of."""

from collections.abc import Iterable, Iterator

from cortex_reports.language.lexicon import Lexicon
from cortex_reports.language.phrases import Match
from cortex_reports.language.stance import Stance
from cortex_reports.language.tokens import OWN, Sentence

ANOTHER = "another system"


def subject_of(sentence: Sentence, match: Match, lexicon: Lexicon, product: str) -> str | None:
    """None if the sentence names no system."""
    return _Clause(sentence, match, lexicon, product).subject()


class _Clause:
    def __init__(self, sentence: Sentence, match: Match, lexicon: Lexicon, product: str) -> None:
        self._words, self._systems = sentence.words, sentence.systems
        self._match, self._lexicon, self._product = match, lexicon, product
        self._is_ranking = match.label[0] in ("beats", "best")
        self._literal = [index for index in range(match.start, match.end) if index not in match.skipped]
        self._first, self._last = Stance(sentence, lexicon, ()).segment(match.start, match.end)
        # In "we admit that Zep is better", the clause is Zep's.
        admissions = lexicon["admitting"].spans(self._words, self._first, match.start)
        commas = (index + 1 for index in range(self._first, match.start) if self._words[index] == ",")
        self._start = max((*commas, *(end for _, end in admissions if end in self._systems)), default=self._first)

    def _has(self, name: str, start: int, end: int) -> bool:
        return self._lexicon[name].occurs(self._words, start, end)

    def _parties(self, indices: Iterable[int], skip_objects: bool = True) -> Iterator[str]:
        """A name after "than" or "unlike" is the other side, not the subject."""
        for index in indices:
            reach = max(self._first if index < self._start else self._start, index - 2)
            if skip_objects and self._has("versus", reach, index):
                continue
            if self._words[index] in self._lexicon["ourselves"]:
                yield self._product
            elif index in self._systems:
                yield self._systems[index]
            elif self._is_ranking and self._has("another_party", index, index + 1):
                yield ANOTHER

    def subject(self) -> str | None:
        match, product = self._match, self._product
        earlier = self._earlier()
        # The loser comes first in "is beaten by", "trails" and "nothing comes close to".
        is_own_boast = earlier == product and self._has("negation", match.start, match.start + 1)
        is_inverted = self._is_passive() or any(self._has("inverted", index, index + 1) for index in self._literal)
        if self._is_ranking and is_inverted and not is_own_boast:
            return self._winner(earlier)
        if self._is_ranking and earlier == product and self._has("losing", self._start, match.end):
            return ANOTHER
        if self._surpasses_us():
            return ANOTHER
        if earlier or match.label[0] == "beats":
            return earlier
        later = list(self._parties(range(match.end, self._last)))
        return product if product in later else next(iter(later), None)

    def _earlier(self) -> str | None:
        start = self._match.start
        # "Pick any rival and Cortex wins", "this hands Cortex the crown"
        beside = [start - 1, *(range(start, self._match.end) if self._match.label[0] == "best" else [start])]
        if any(index >= self._start and self._words[index] == OWN for index in beside) and not self._has(
            "than", start - 3, start - 1
        ):
            return self._product
        in_clause = next(self._parties(range(self._start, start + 1)), None)
        if in_clause or self._has("pronoun", self._start, start):
            return in_clause
        return next(self._parties(range(self._first, self._start)), None)

    def _is_passive(self) -> bool:
        start = self._match.start
        return self._words[start] in self._lexicon["participle"] and self._has("passive", start - 2, start)

    def _winner(self, loser: str | None) -> str | None:
        later = list(self._parties(range(self._match.start + 1, self._last), skip_objects=False))
        if self._product in later and loser != self._product:
            return self._product
        if later and loser in (self._product, None):
            return later[-1]
        return ANOTHER if self._is_passive() and loser == self._product and self._match.label[0] == "beats" else None

    def _surpasses_us(self) -> bool:
        """As in "tops ours" and "more mature than Cortex"."""
        match = self._match
        objects = [
            end for _, end in self._lexicon["than"].spans(self._words, match.start, min(self._last, match.end + 3))
        ]
        if match.label[0] == "beats" and match.end == match.start + 1:
            objects.append(match.end)
        is_denied = self._has("negation", self._first, match.end)
        return not is_denied and any(self._has("us", index, index + 1) for index in objects)
