"""Whether a sentence asserts a phrase, or only denies, supposes, quotes or describes it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from cortex_reports.language.lexicon import Lexicon
from cortex_reports.language.tokens import DASH, NAME, QUOTE, RIVAL, Sentence

_MASK = "§idiom"
_SHORT = 4


class Stance:
    """One sentence, cut into segments (at `;`, `but`…) and those into clauses (at commas and conjunctions)."""

    def __init__(self, sentence: Sentence, lexicon: Lexicon, phrases: Sequence[tuple[int, int]]) -> None:
        self._sentence = sentence
        self._lexicon = lexicon
        self._phrase_ends = {end for _, end in phrases}
        # "No doubt", "not only" and "even if" look like cues and are none.
        self.words = list(sentence.words)
        for start, end in list(lexicon["idiom"].spans(self.words)):
            self.words[start:end] = [_MASK] * (end - start)
        # So does a double negative: "nobody can dispute that", "it is no exaggeration to call".
        for start, end in list(lexicon["doubting"].spans(self.words)):
            negators = [cue for cue, _ in self._spans("negation", start - 7, start) if "," not in self.words[cue:start]]
            if negators:
                complement = (
                    i for i in range(end, min(end + 6, len(self.words))) if self.words[i] in lexicon["telling"]
                )
                stop = next(complement, end - 1) + 1
                begin = negators[0] - self._has("hedge", negators[0] - 1, negators[0])
                self.words[begin:stop] = [_MASK] * (stop - begin)

    def _spans(self, name: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        return self._lexicon[name].spans(self.words, start, end)

    def _has(self, name: str, start: int, end: int) -> bool:
        return self._lexicon[name].occurs(self.words, start, end)

    @cached_property
    def _segment_breaks(self) -> list[int]:
        words = self.words
        breaks = {start for start, _ in self._spans("turn", 0, len(words))}
        dashes = [index for index, word in enumerate(words) if word == DASH]
        is_aside = len(dashes) == 2 and self._is_unfinished(dashes[0])
        for index, word in enumerate(words):
            joins_clauses = word == "," and self._has("joiner", index + 1, index + 2) and not self._is_list_end(index)
            opens_list = word == ":" and self._is_unfinished(index)
            if joins_clauses or (word in (";", ":") and not opens_list) or (word == DASH and not is_aside):
                breaks.add(index)
        return sorted(breaks)

    def _is_list_end(self, comma: int) -> bool:
        """In "A, B, and C" the comma before "and" joins no clauses."""
        return "," in self.words[max(0, comma - _SHORT) : comma] and not self._has("subject", comma + 2, comma + 3)

    def _is_unfinished(self, index: int) -> bool:
        return index > 0 and self.words[index - 1] in self._lexicon["unfinished"]

    def segment(self, start: int, end: int) -> tuple[int, int]:
        before = [index + 1 for index in self._segment_breaks if index < start]
        after = [index for index in self._segment_breaks if index >= end]
        return before[-1] if before else 0, after[0] if after else len(self.words)

    def asserts(self, start: int, end: int) -> bool:
        first, last = self.segment(start, end)
        return not (
            self._is_asked(start, last)
            or self._is_negated(first, start)
            or self._is_denied_afterwards(start, end, last)
            or self._has("misgiving", first, start)
            or self._has("misgiving", end, last)
            or self._is_supposed(first, start, end, last)
            or self._is_attributed(first, start, end, last)
            or self._is_mentioned(first, start, end, last)
            or self._is_under_label(first)
        )

    def affirms(self, start: int, end: int, skipped: Sequence[int]) -> bool:
        """Whether the writer's own short clause stands, whatever was quoted or supposed before it."""
        first, last = self.segment(start, end)
        clause = max((index + 1 for index in range(first, start) if self.words[index] == ","), default=first)
        return not (
            self._is_asked(start, last)
            or self._is_negated(clause, start)
            or self._is_denied_afterwards(start, end, last)
            or self._is_supposed(clause, start, end, last)
            or self._is_mentioned(clause, start, end, last)
            or self.is_interrupted(start, skipped)
        )

    def is_interrupted(self, start: int, skipped: Sequence[int]) -> bool:
        """Whether a cue stands inside a phrase: "the gain is *not* due to", "nothing *shows* that it beats"."""
        is_negative_boast = self._has("negation", start, start + 1)
        cues = ("telling",) if is_negative_boast else ("hedge", "negation")
        # A condition that runs on into the phrase's own words, as "para publicar" may, is part of the phrase.
        is_supposed = any(
            end - 1 in skipped for index in skipped for _, end in self._spans("condition", index, index + 1)
        )
        return is_supposed or any(self._has(cue, index, index + 1) for index in skipped for cue in cues)

    def _is_asked(self, start: int, last: int) -> bool:
        # "Why pay, when Cortex is the best?" asks about the paying.
        if self._has("rhetorical", 0, 2) and self._has("given", 2, start):
            return False
        if "¿" in self.words:
            return self.words.index("¿") < start
        return self._sentence.is_question and (last == len(self.words) or self._has("asking", 0, 1))

    def _is_negated(self, first: int, start: int) -> bool:
        for cue_start, cue_end in self._spans("negation", first, start):
            is_narrow = self._has("lacking", cue_start, cue_start + 1) or self._has("having", cue_start - 1, cue_start)
            if self._has("needless", cue_end, min(start, cue_end + _SHORT)):
                continue
            if is_narrow and not self._has("telling", cue_end, cue_end + 1):
                # "Without a GPU Cortex wins" denies the GPU and nothing more.
                if (
                    start - cue_end <= _SHORT + 2 * self._has("complement", cue_end, start)
                    and not self._has("subject", cue_end, start)
                    and self._reaches(cue_end, start)
                ):
                    return True
            elif self._reaches(cue_end, start):
                return True
        return False

    def _reaches(self, cue_end: int, start: int) -> bool:
        """Whether a cue's scope extends to the phrase, or a new clause begins first."""
        words, index, in_complement = self.words, cue_end, False
        while index < start:
            word = words[index]
            if word == "(" and ")" in words[index:start]:
                index = words.index(")", index)
            elif word == ")":
                return False
            elif word in (",", DASH):
                closing = start - 1 - words[:start][::-1].index(word)
                resumes = self._has("resuming", closing + 1, closing + 2) or (
                    not self._has("ourselves", closing + 1, closing + 2) and self._tells_after(closing, start)
                )
                # "No one, here or upstream, has…"
                is_verb_next = (
                    cue_end <= _SHORT and self._has("negation", 0, 2) and self._has("verb", closing + 1, closing + 2)
                )
                if resumes or (closing > index and (is_verb_next or self._is_unfinished(index))):
                    index = closing
                elif not self._continues_list(index, start):
                    return False
            elif word in self._lexicon["and"]:
                if not in_complement and index not in self._phrase_ends:
                    return False
            elif self._has("new_clause", index, index + 1) and index > cue_end:
                return False
            in_complement = in_complement or word in self._lexicon["complement"]
            index += 1
        return True

    def _tells_after(self, comma: int, start: int) -> bool:
        """As in "none of us, however hopeful, regards it as…"."""
        return any(self._has("complement", end, start) for _, end in self._spans("telling", comma + 1, start))

    def _continues_list(self, comma: int, start: int) -> bool:
        """As in "not fast, verified or certified", and "not verified, let alone certified"."""
        if self._has("or", comma + 1, comma + 2):
            return True
        item_has_subject = self._has("subject", comma + 1, min(start, comma + 2))
        closes_with_or = self._has("or", comma + 1, start + 2 * _SHORT)
        return not item_has_subject and (closes_with_or or (comma in self._phrase_ends and start - comma < _SHORT))

    def _is_denied_afterwards(self, start: int, end: int, last: int) -> bool:
        words = self.words
        if self._has("verdict", end, last) or self._has("retracting", end, len(words)):
            return True
        for index in range(end, last):
            # A phrase that opens the sentence is its subject, and its verb may be some way off.
            is_in_subject = (
                start <= 1 and self._has("preposition", index, index + 1) and not self._has("not", index + 1, index + 2)
            )
            is_passed = is_in_subject or self._is_article(index)
            if words[index] in ",(" or (self._has("attachment", index, index + 1) and not is_passed):
                break
            if words[index] in self._lexicon["not"] or self._has("awaited", index, index + 1):
                return True
        # "Reproduced by us: no", "SOTA (unverified)"
        opener = next((index for index in range(end, min(last + 1, len(words))) if words[index] in ":—("), None)
        if opener is None or opener - end > 2 * _SHORT:
            return False
        if self._has("disowning", opener + 1, len(words)):
            return True
        closer = next((index for index in range(opener + 1, len(words)) if words[index] in ",;)—"), len(words))
        answers = (stop for _, stop in self._spans("no_answer", opener + 1, opener + 2))
        is_determiner = words[opener + 1 : opener + 2] in (["no"], ["sin"])
        return any(stop == closer or (not is_determiner and closer - opener <= _SHORT) for stop in answers)

    def _is_article(self, index: int) -> bool:
        """English "a", which in Spanish is a preposition."""
        return self.words[index] == "a" and self._has("passive", index - 1, index)

    def _is_supposed(self, first: int, start: int, end: int, last: int) -> bool:
        # "Even if" grants something, and the rest of the sentence stands.
        conditions = (cue for cue, _ in self._spans("condition", first, start) if not self._has("even", cue - 1, cue))
        if next(conditions, None) is not None or self._has("proviso", end, last) or self.words[0] == "☐":
            return True
        # "Had we run it…", "Only own runs count as…"
        if (
            first < start
            and self._has("opening_condition", first, first + 1)
            and not self._has("product_name", first + 1, first + 2)
            and not self._has("correcting", first - 1, first)
        ):
            return True
        return any(
            self._reaches(cue_end, start) or self._has("goal", cue, cue_end)
            for cue, cue_end in self._spans("wish", first, start)
        )

    def _is_attributed(self, first: int, start: int, end: int, last: int) -> bool:
        for _, cue_end in self._spans("according_to", first, last):
            if not self._has("our_side", cue_end, cue_end + 2) or self._has("third_party", cue_end, cue_end + 2):
                return True
        for cue, cue_end in self._spans("saying", first, start):
            if self._speaker_is_other(first, cue) and not self._speaks_again(cue_end, start):
                return True
        # "It is the best, Zep says."
        return any(
            "," in self.words[end:cue]
            and last - cue <= _SHORT
            and (self._has("third_party", cue - 2, cue) or self._has("third_party", cue + 1, last))
            for cue, _ in self._spans("saying", end, last)
        )

    def _speaker_is_other(self, first: int, cue: int) -> bool:
        for index in range(cue - 1, first - 1, -1):
            if self._has("third_party", index, index + 1) or self.words[index] in (RIVAL, NAME):
                return not self._has("our", index - 2, index)
            if self._has("our_side", index, index + 1):
                return self._has("third_party", max(first, index - 3), index) or self._has("reported", cue, cue + 1)
        return self.words[cue] not in self._lexicon["also_a_noun"]

    def _speaks_again(self, cue_end: int, start: int) -> bool:
        """In "While Zep claims a lead, Cortex wins", the second clause is the writer's."""
        return any(
            (self.words[index] == "," and self._has("ourselves", index + 1, index + 4))
            or (self._has("joiner", index, index + 1) and self._has("we", index + 1, index + 2))
            for index in range(cue_end + 1, start)
        )

    def _is_mentioned(self, first: int, start: int, end: int, last: int) -> bool:
        if self.words[:start].count(QUOTE) % 2:
            opening = start - 1 - self.words[:start][::-1].index(QUOTE)
            return not self._has("subject", first, opening if opening > first else start) or any(
                self._has(cue, 0, len(self.words)) for cue in ("about_words", "saying", "misgiving")
            )
        return self._has("about_words", first, start) or self._has("about_words", end, min(last, end + 2))

    def _is_under_label(self, first: int) -> bool:
        """As in "TODO: …" and "We do not claim this: …"."""
        return (
            first > 0
            and (
                self.words[first - 1] == ":"
                or (self.words[first - 1] == DASH and not self._has("we", first, first + 1))
            )
            and self.disclaims(self.segment(first - 1, first - 1)[0], first - 1)
        )

    def disclaims(self, start: int, end: int) -> bool:
        """Whether these words, as a label or a lead-in, disown what follows them."""
        if self._has("label", start, end) and (end - start <= 2 * _SHORT or self._has("about_words", start, end)):
            return not self._has("negation", start, end) or self._has("telling", start, end) or end - start <= _SHORT
        if self._has("negation", start, end) and self._has("telling", start, end):
            return True
        if self._has("according_to", start, end) or self._has("saying", start, end):
            return self._has("third_party", start, end)
        return self._has("proviso", end - 3, end)
