"""Labels, headings and table cells that disown or refuse what they stand beside."""

from cortex_reports.language.prose import Prose
from cortex_reports.language.symbols import NAME
from cortex_reports.language.wording.cues import SHORT, Cues


def words_disclaim(cues: Cues, start: int, end: int) -> bool:
    """Whether these words disown what follows them, as "TODO" and "we do not claim this" do."""
    length = end - start
    is_denial = cues.has("negation", start, end)
    is_telling = cues.has("telling", start, end)
    is_label = cues.has("label", start, end) and (length <= 2 * SHORT or cues.has("about_words", start, end))
    if is_label:
        # "There is no question about it" holds a label's word and disowns nothing.
        return not is_denial or is_telling or length <= SHORT
    if is_denial and is_telling:
        return True
    if cues.has("according_to", start, end) or cues.has("saying", start, end):
        return cues.has("third_party", start, end)
    return cues.has("proviso", end - 3, end)


def disclaims(label: Prose) -> bool:
    """Whether a heading, a table's header or a list's lead-in disowns what stands under it."""
    if not label.sentences:
        return False
    cues = Cues(label.sentences[-1])
    end = len(cues.words) - 1 if cues.words[-1] == ":" else len(cues.words)
    return words_disclaim(cues, 0, end)


def is_refusal(cell: Prose) -> bool:
    """Whether a table's cell answers no. "No caveats" does not."""
    lexicon = cell.lexicon
    for sentence in cell.sentences:
        words = sentence.words
        for answer in lexicon["no_answer"].spans(words, 0, 1):
            if words[0] not in lexicon["absence"] or answer.end == len(words):
                return True
            absent = words[answer.end]
            is_noun = (absent.isalpha() or absent == NAME) and absent not in lexicon["participle"]
            return not is_noun or absent in lexicon["wanting"]
    return False
