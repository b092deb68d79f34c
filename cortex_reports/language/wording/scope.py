"""How far a cue such as "not" or "would" reaches within its segment."""

from collections.abc import Collection

from cortex_reports.language.symbols import DASH
from cortex_reports.language.wording.cues import SHORT, Cues


class Scope:
    def __init__(self, cues: Cues, phrase_ends: Collection[int]) -> None:
        """A cue reaches along a list of strong phrases, so it needs to know where those end."""
        self._cues = cues
        self._phrase_ends = phrase_ends

    def reaches(self, cue_end: int, phrase_start: int) -> bool:
        """Whether a cue extends to a phrase, or a new clause begins first."""
        cues = self._cues
        index = cue_end
        in_complement = False
        while index < phrase_start:
            word = cues.words[index]
            if word == "(" and ")" in cues.words[index:phrase_start]:
                index = cues.words.index(")", index)
            elif word in (",", DASH):
                closing = cues.last_index(word, phrase_start)
                if self._resumes(cue_end, index, closing, phrase_start):
                    index = closing
                elif not self._continues_list(index, phrase_start):
                    return False
            elif self._begins_clause(index, cue_end, in_complement):
                return False
            elif cues.is_word("complement", index):
                in_complement = True
            index += 1
        return True

    def _begins_clause(self, index: int, cue_end: int, in_complement: bool) -> bool:
        if self._cues.words[index] == ")":
            return True
        if self._cues.is_word("and", index):
            return not in_complement and index not in self._phrase_ends
        return index > cue_end and self._cues.is_at("new_clause", index)

    def _resumes(self, cue_end: int, opening: int, closing: int, phrase_start: int) -> bool:
        """Whether the cue's own clause goes on after an aside."""
        cues = self._cues
        if cues.is_at("resuming", closing + 1):
            return True
        # "None of us, however hopeful, regards it as…"
        if not cues.is_at("ourselves", closing + 1) and self._tells(closing + 1, phrase_start):
            return True
        # "No one, here or upstream, has…"
        is_subject_denied = cue_end <= SHORT and cues.has("negation", 0, 2)
        is_verb_next = is_subject_denied and cues.is_at("verb", closing + 1)
        return closing > opening and (is_verb_next or cues.is_word("unfinished", opening - 1))

    def _tells(self, start: int, end: int) -> bool:
        verbs = self._cues.spans("telling", start, end)
        return any(self._cues.has("complement", verb.end, end) for verb in verbs)

    def _continues_list(self, comma: int, phrase_start: int) -> bool:
        """As in "not fast, verified or certified", and "not verified, let alone certified"."""
        cues = self._cues
        if cues.is_at("or", comma + 1):
            return True
        item_has_subject = cues.has("subject", comma + 1, min(phrase_start, comma + 2))
        closes_with_or = cues.has("or", comma + 1, phrase_start + 2 * SHORT)
        joins_phrases = comma in self._phrase_ends and phrase_start - comma < SHORT
        return not item_has_subject and (closes_with_or or joins_phrases)
