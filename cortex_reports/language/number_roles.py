"""What the words beside a number make of it: a level, a count, or a share of something that is no result."""

import re

from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.symbols import is_punctuation

_SAMPLE_SIZE = re.compile(r"\b[nN]\s?=\s?\Z")
_LOOK_BACK = 6
# "Of all the 100 questions".
_SHARE_REACH = 4


def names_a_level(prose: Prose, number: WrittenNumber) -> bool:
    """Despite a direction near it, as in "rose to 56%", "a lift from 26% to 56%" and "loss: 0.21"."""
    sentence, words = prose.place_of(number)
    pattern = prose.lexicon.pattern
    if not number.unit and pattern("names_what_follows").precedes(sentence.plain, words.start):
        return True
    if pattern("before_level").precedes(sentence.plain, words.start):
        return True
    return pattern("after_level").follows(sentence.plain, words.end)


def is_sample_size(prose: Prose, number: WrittenNumber) -> bool:
    """As in "n = 100"."""
    return _SAMPLE_SIZE.search(prose.text, max(0, number.start - _LOOK_BACK), number.start) is not None


def counts_items(prose: Prose, number: WrittenNumber) -> bool:
    """As in "100 questions" and "100 hard questions"."""
    sentence = prose.place_of(number).sentence
    following = sentence.words_within(*number.digits).end
    for word in sentence.plain[following : following + 2]:
        if is_punctuation(word):
            return False
        if word in prose.lexicon["counted"]:
            return True
    return False


def is_share_of_other_things(prose: Prose, number: WrittenNumber) -> bool:
    """True of "56% of users", and false of "56% of the questions" and "56% of LOCOMO"."""
    sentence, words = prose.place_of(number)
    thing = words.end + 1
    if thing >= len(sentence.plain) or sentence.plain[words.end] not in prose.lexicon["share_of"]:
        return False
    if prose.lexicon["scored_items"].occurs(sentence.plain, thing, thing + _SHARE_REACH):
        return False
    first_letter = prose.text[sentence.spans[thing][0]]
    return first_letter.islower()
