"""An everyday word such as "verified" is strong only when it is said of a result or of the product."""

from cortex_reports.language.phrase_index import PhraseMatch
from cortex_reports.language.sentences import Sentence
from cortex_reports.language.symbols import is_punctuation
from cortex_reports.language.word_sets import WordRange
from cortex_reports.language.wording.stance import Stance

# With fewer words of its own than this, a segment takes its topic from the rest of the sentence.
_FRAGMENT = 4


def is_status(sentence: Sentence, match: PhraseMatch) -> bool:
    """As "confirmed on main" is beside a score, and "upload confirmed" is not."""
    filler = sentence.lexicon["filler"]
    return match.meaning != "retrieval" and all(word in filler for word in sentence.words[: match.start])


def is_on_topic(sentence: Sentence, stance: Stance, match: PhraseMatch) -> bool:
    if match.tier == "always":
        return True
    topic = _topic_of(match)
    segment = stance.segments.around(match.start, match.end)
    related = _distance(sentence, topic, match, segment)
    unrelated = _distance(sentence, "unrelated", match, segment)
    if unrelated is not None:
        return related is not None and related < unrelated
    if related is not None:
        return True

    whole = WordRange(0, len(sentence.words))
    if _distance(sentence, "unrelated", match, whole) is not None:
        return False
    others = _other_words(sentence, match, segment)
    if not others:
        return True
    refers_back = len(others) < _FRAGMENT or sentence.lexicon["pronoun"].occurs(sentence.words, *segment)
    return refers_back and _distance(sentence, topic, match, whole) is not None


def _topic_of(match: PhraseMatch) -> str:
    if match.meaning == "retrieval":
        return "scored"
    return "result" if match.tier == "of_results" else "product_or_result"


def _distance(sentence: Sentence, word_class: str, match: PhraseMatch, among: WordRange) -> int | None:
    """In words, from the phrase to the nearest member of a class outside it."""
    distances = []
    for found in sentence.lexicon[word_class].spans(sentence.words, *among):
        if found.end <= match.start:
            distances.append(match.start - found.end)
        elif found.start >= match.end:
            distances.append(found.start - match.end)
    return min(distances, default=None)


def _other_words(sentence: Sentence, match: PhraseMatch, segment: WordRange) -> list[str]:
    around = sentence.words[segment.start : match.start] + sentence.words[match.end : segment.end]
    filler = sentence.lexicon["filler"]
    return [word for word in around if not is_punctuation(word) and word not in filler]
