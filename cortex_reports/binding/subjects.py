"""Whether the words around a number are about a source, or may be about a rival, a goal or another setting.

An equal value under words that the source does not explain is a candidate, and no more.
Throughout, `names` are the words of the source.
"""

import re

from cortex_reports.binding.mentions import Mention
from cortex_reports.language.concepts import AFTER, BEFORE, CHANGE, OURS, WHOLE, Concepts, Words
from cortex_reports.language.number_roles import is_share_of_other_things

_ASIDE = re.compile(r"\(.*?\)")
_NUMBERED_NAME = re.compile(r"[^\W\d][ -]\d{1,2}\b")
_NUMBER_OR_VERSION = re.compile(r"v?[\d.]+")


def without_asides(label: str) -> str:
    return _ASIDE.sub("", label)


class SubjectTests:
    def __init__(self, concepts: Concepts, source_words: Words) -> None:
        """`source_words` are those of all the project's sources."""
        self._concepts = concepts
        self._plain_in_label = concepts.metrics | concepts.listed("plain_label") | {OURS, WHOLE, BEFORE, AFTER, CHANGE}
        self._plain_in_prose = self._plain_in_label | concepts.listed("plain_prose")
        self._plain_in_heading = self._plain_in_prose | concepts.listed("plain_heading")
        self._known_in_project = source_words | self._plain_in_prose

    def explains_label(self, label: str, names: Words) -> bool:
        return not self._unexplained(label, names | self._plain_in_label)

    def explains_heading(self, heading: str, names: Words) -> bool:
        """A number counts only as part of a name that the source has too, as in "Llama 3"."""
        unexplained = self._unexplained(heading, names | self._plain_in_heading)
        shared_names = (self._concepts.spoken(heading) & names) - self._plain_in_heading
        if shared_names and _NUMBERED_NAME.search(heading):
            return not unexplained
        return all(map(_NUMBER_OR_VERSION.fullmatch, unexplained))

    def heads_unmeasured_figures(self, heading: str, names: Words) -> bool:
        return self._says(heading, "not_measured", names)

    def label_is_about(self, label: str, names: Words) -> bool:
        """Brackets mostly hold a unit or a note."""
        return not self._says(label, "supposed", names) and self.explains_label(without_asides(label), names)

    def sentence_is_about(self, mention: Mention, names: Words, product: Words) -> bool:
        if is_share_of_other_things(mention.prose, mention.number):
            return False
        if any(self._says(clause, "supposed", names) for clause in mention.clauses):
            return False
        *earlier, own_clause = mention.clauses
        ours = product | {OURS}
        said = self._concepts.spoken(own_clause)
        if said & ours:
            return not (said - ours).isdisjoint(names | self._plain_in_prose)
        if self._unexplained(own_clause, names | self._plain_in_prose):
            return False
        for clause in earlier:
            is_about_us = self._concepts.spoken(clause) & ours
            if not is_about_us and self._unexplained(clause, self._known_in_project):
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
