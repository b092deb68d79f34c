"""Whether a number stands under another model, data set or setting than its source has.

No list holds every name, so a name is known by its place: beside one that does name the source.
"""

import re

from cortex_reports.binding.prose.descriptions import Description
from cortex_reports.binding.prose.mentions import Mention
from cortex_reports.binding.prose.subjects import SubjectTests, without_asides
from cortex_reports.binding.prose.surroundings import Heading
from cortex_reports.language.captions import shots_named, split_named
from cortex_reports.language.concepts import Concepts, Words
from cortex_reports.model.text import name_key

_LONGEST_NAME = 3
_NAME_LIKE = re.compile(
    r"""
      [A-Za-z][ -]?\d    # SST-2
    | \d[A-Za-z]         # 7B
    | [A-Z]{3}           # DMR
    | [a-z][A-Z]         # HotpotQA
    """,
    re.VERBOSE,
)


class OtherSettings:
    def __init__(self, concepts: Concepts, subjects: SubjectTests, product: Words) -> None:
        self._concepts = concepts
        self._subjects = subjects
        self._product = product

    def rule_out(self, mention: Mention, source: Description) -> bool:
        if self._names_other_protocol(mention, source):
            return True
        return any(self._heads_another(heading, mention, source) for heading in mention.headings)

    def _names_other_protocol(self, mention: Mention, source: Description) -> bool:
        # A heading that is only "Development" or "Validation" names no split.
        bare_headings = {heading.text for heading in mention.headings if len(heading.text.split()) == 1}
        texts = [near.text for near in mention.own_surroundings if near.text not in bare_headings]
        read = self._concepts.reader.read
        said = read(" ; ".join(texts))
        stated_split = split_named(read(source.split))
        if stated_split and split_named(said) not in (None, stated_split):
            return True
        stated_shots = source.stated.get("shots")
        return bool(stated_shots) and shots_named(said) not in (None, stated_shots)

    def _heads_another(self, heading: Heading, mention: Mention, source: Description) -> bool:
        stated_names = source.stated_names
        known = source.words.union(self._product, *map(self._concepts.of, source.stated.values()))

        def is_explained(text: str) -> bool:
            return self._subjects.explains_heading(text, known) or name_key(text) in map(name_key, stated_names)

        if self._subjects.heads_unmeasured_figures(heading.text, known):
            return True
        name = without_asides(heading.text)
        if len(name.split()) > _LONGEST_NAME or is_explained(name):
            return False

        # The heading may be a name. It is one if it says what nothing else does, or if its siblings do.
        rest = " ; ".join(near.text for near in mention.surroundings if near.text != heading.text)
        unsaid_names = [stated for stated in stated_names if not self._names(rest, stated)]
        if unsaid_names and _NAME_LIKE.search(name):
            return True
        unsaid_words = (source.run_words | source.part) - self._product - self._concepts.spoken(rest)
        for sibling in filter(is_explained, heading.siblings):
            if self._concepts.spoken(sibling) & unsaid_words:
                return True
            if any(self._names(sibling, stated) for stated in unsaid_names):
                return True
        return False

    def _names(self, text: str, name: str) -> bool:
        shared = self._concepts.spoken(text) & self._concepts.of(name)
        return bool(shared - self._product) or name_key(name) in name_key(text)
