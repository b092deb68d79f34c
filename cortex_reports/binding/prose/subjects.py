"""Whether the words around a number are about a source, or may be about a rival, a goal or another setting.

An equal value under words that the source does not explain is a candidate, and no more.
Throughout, `names` are the words of the source.
"""

import re

from cortex_reports.binding.index import FactIndex
from cortex_reports.binding.prose.mentions import Mention
from cortex_reports.language.concepts import AFTER, BEFORE, CHANGE, OURS, WHOLE, Words
from cortex_reports.language.number_roles import is_share_of_other_things

_ASIDE = re.compile(r"\(.*?\)")
_NUMBERED_NAME = re.compile(r"[^\W\d][ -]\d{1,2}\b")
_NAME = re.compile(
    r"""
    \b(?: [A-Za-z]+[-.]?\d[\w.]*     # GPT-2, int8
        | \d[\d.]*[A-Z]\b            # 7B
        | [A-Za-z]+[A-Z]\w*          # MemGPT, DMR
        | (?<=[a-z][ ])[A-Z][a-z]+   # "on Windows"
    )
    """,
    re.VERBOSE,
)
_NUMBER_OR_VERSION = re.compile(r"v?[\d.]+")


def without_asides(label: str) -> str:
    return _ASIDE.sub("", label)


class SubjectTests:
    def __init__(self, index: FactIndex) -> None:
        concepts = index.concepts
        self._index = index
        self._concepts = concepts
        self._plain_in_label = concepts.metrics | concepts.listed("plain_label") | {OURS, WHOLE, BEFORE, AFTER, CHANGE}
        self._plain_in_prose = self._plain_in_label | concepts.listed("plain_prose")
        self._plain_in_heading = self._plain_in_prose | concepts.listed("plain_heading")

    def explains_heading(self, heading: str, names: Words) -> bool:
        """A number counts only as part of a name that the source has too, as in "Llama 3"."""
        unexplained = self._unexplained(heading, names | self._plain_in_heading)
        shared_names = (self._concepts.spoken(heading) & names) - self._plain_in_heading
        if shared_names and _NUMBERED_NAME.search(heading):
            return not unexplained
        return all(map(_NUMBER_OR_VERSION.fullmatch, unexplained))

    def heads_unmeasured_figures(self, heading: str, names: Words) -> bool:
        return self._says(heading, "not_measured", names)

    def explains(self, text: str, names: Words) -> bool:
        return not self._unexplained(text, names | self._plain_in_prose)

    def is_no_measurement(self, mention: Mention, names: Words) -> bool:
        """As a goal is, or a share of users."""
        if is_share_of_other_things(mention.prose, mention.number):
            return True
        return any(self._says(clause, "supposed", names) for clause in mention.clauses)

    def has_a_stranger(self, mention: Mention, names: Words) -> bool:
        """Whether its sentence, as far as its own clause, has a name that the source lacks."""
        for name in _NAME.findall(" ; ".join(mention.clauses)):
            if self._unexplained(name, names | self._plain_in_heading):
                return True
        return False

    def sentence_is_about(self, mention: Mention, names: Words, product: Words) -> bool:
        """Whether the source explains every word."""
        *earlier, own_clause = mention.clauses
        ours = product | {OURS}
        said = self._concepts.spoken(own_clause)
        if said & ours:
            return not (said - ours).isdisjoint(names | self._plain_in_prose)
        if self._unexplained(own_clause, names | self._plain_in_prose):
            return False
        for clause in earlier:
            is_about_us = self._concepts.spoken(clause) & ours
            if not is_about_us and not self._is_known_in_project(clause):
                return False
        return True

    def _is_known_in_project(self, clause: str) -> bool:
        for word in self._unexplained(clause, self._plain_in_prose):
            if not all(map(self._index.count_with_word, self._index.words_in(word))):
                return False
        return True

    def _says(self, text: str, word_class: str, names: Words) -> bool:
        """Whether it has a word of the class that is not simply the source's name."""
        found = self._concepts.spoken(text) & self._concepts.listed(word_class)
        return not found <= names

    def _unexplained(self, text: str, known: Words) -> Words:
        split = self._concepts.of(text) - known
        unsplit = self._concepts.of(text, split_case=False) - known
        return min(split, unsplit, key=len)
