"""A sentence's segments: the statements that `;`, "but" and the like join. No cue reaches from one to the next."""

from cortex_reports.language.symbols import DASH
from cortex_reports.language.word_sets import WordRange
from cortex_reports.language.wording.cues import SHORT, Cues


class Segments:
    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        dashes = [index for index, word in enumerate(cues.words) if word == DASH]
        self._dashes_hold_aside = len(dashes) == 2 and self._is_unfinished(dashes[0])
        breaks = {turn.start for turn in cues.spans("turn")}
        breaks.update(filter(self._is_break, range(len(cues.words))))
        self._breaks = sorted(breaks)

    def around(self, start: int, end: int) -> WordRange:
        """The segment that these words are in, or the run of segments."""
        starts = [index + 1 for index in self._breaks if index < start]
        ends = [index for index in self._breaks if index >= end]
        return WordRange(max(starts, default=0), min(ends, default=len(self._cues.words)))

    def _is_break(self, index: int) -> bool:
        word = self._cues.words[index]
        if word == ",":
            return self._cues.is_at("joiner", index + 1) and not self._ends_list(index)
        if word == ":":
            return not self._is_unfinished(index)
        if word == DASH:
            return not self._dashes_hold_aside
        return word == ";"

    def _is_unfinished(self, index: int) -> bool:
        return self._cues.is_word("unfinished", index - 1)

    def _ends_list(self, comma: int) -> bool:
        """In "A, B, and C" the comma before "and" joins no clauses."""
        follows_item = "," in self._cues.words[max(0, comma - SHORT) : comma]
        return follows_item and not self._cues.is_at("subject", comma + 2)
