"""Whether a number in prose may be a result, and not a date, a version, a name or a setting."""

import re
from functools import lru_cache

from cortex_reports.language.folding import fold
from cortex_reports.language.number_pairs import Joint, joint_between
from cortex_reports.language.number_roles import counts_items, is_sample_size
from cortex_reports.language.numbers import WrittenNumber
from cortex_reports.language.prose import Prose
from cortex_reports.language.symbols import CODE
from cortex_reports.language.unit_words import TIMES
from cortex_reports.model import units
from cortex_reports.model.metric import metric_named

_REACH = 40
_NAME_REACH = 3
_EVERYDAY_FRACTIONS = ("24/7", "1/2")
_MONTH_AND_YEAR = re.compile(r"(?:19|20)\d\d.*|[012].*/(?:19|20)\d\d")
_IDENTIFIER = re.compile(
    r"""
      \d{4}\.\d{4,5}    # a paper: 2402.17753
    | [\d.]+[bB]        # a model's size: 7B
    """,
    re.VERBOSE,
)
_NAME_GOES_ON = re.compile(r"[^\W\d]|[-.]\w")  # "3.5-turbo", "1.5B"
_ASSIGNED = re.compile(
    r"""
    (?: \b[a-z] \s*[=<>]\s*     # "k = 5", "p < 0.05"
      | \w=                     # "alpha=0.5"
    )\Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ASSIGNEE = re.compile(r"([\w@]+)\s*=\s*\Z")
_NAME_BEFORE = re.compile(r"(?<![^\W\d])(?P<name>[^\W\d][\w.+]*)(?P<joint>[ -])\Z")
_VERSION = re.compile(r"[1-9]\d?\.\d{1,2}\+?|0\.\d")
_ENDS_A_NAME = re.compile(r"[^\W\d_]-\Z")  # "Top-1"
_NEXT_SIDE = re.compile(r"\s?[×x]\s?\d++(?![.,]\d|\s?[%×x])")  # "1700 × 2200", but not "2× 3×"
_PREVIOUS_SIDE = re.compile(r"\d\s?[×x]\s?\Z")
_CLOCK_RATE = re.compile(r"(?i)[gm]hz\Z")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PART_OF_A_CODE = re.compile(r"(?:\d:|\d-\d\d-|\w\.|[#§\[_/])\Z")  # "12:30", "2031-04-11", "T.800", "#12"
_CLOCK_GOES_ON = re.compile(r":\d")
_ABBREVIATION_ASSIGNED = re.compile(r"\b[A-Z]{2,}=\Z")  # "GI=77.5"
_LEAST_TELLING_COUNT = 10
_SIZES_OF_MEMORY = ("GB", "GiB", "TB", "TiB")


def looks_like_result(prose: Prose, number: WrittenNumber) -> bool:
    """By its own text and sentence. What a table's headers say is for the caller to add."""
    if _is_date(prose.text, number) or _is_identifier(prose.text, number):
        return False
    if _is_scale_of_header(prose, number):
        return False
    if number.text == prose.text:
        return not _is_least_version(number)
    if _is_setting(prose, number) or _is_side_of_a_shape(prose.text, number) or _is_equipment(prose, number):
        return False
    return bool(number.unit or number.total) or not _is_version(prose, number)


def may_be_result_in_text(prose: Prose, number: WrittenNumber) -> bool:
    """Of a number whose form does not tell: "PyMuPDF reaches 449", the 89 of "89-98%", or "GI=77.5"."""
    text = prose.text
    before = text[max(0, number.start - _REACH) : number.start]
    if number.is_decimal and _ABBREVIATION_ASSIGNED.search(before):
        return True
    if last := end_of_range(prose, number):
        return bool(last.unit) and looks_like_result(prose, last)
    if number.readings[0].magnitude * number.scale < _LEAST_TELLING_COUNT and not number.tally:
        return False
    if _YEAR.fullmatch(number.text) or _PART_OF_A_CODE.search(before) or _CLOCK_GOES_ON.match(text, number.end):
        return False
    if is_sample_size(prose, number) or counts_items(prose, number):
        return False
    return looks_like_result(prose, number)


def end_of_range(prose: Prose, number: WrittenNumber) -> WrittenNumber | None:
    """The 98% of "89-98%", given the 89."""
    following = prose.number_after(number)
    if following is None or _YEAR.fullmatch(number.text):
        return None
    return following if joint_between(prose, number, following) is Joint.RANGE else None


@lru_cache(maxsize=256)
def names_a_setting(header: Prose) -> bool:
    """Whether a table's header is no more than the name of a setting, as "Batch size (tokens)" is."""
    return _is_only(header, "setting_header")


@lru_cache(maxsize=256)
def names_the_setup(header: Prose) -> bool:
    """Whether the whole numbers under a header are ranks, sizes of data sets, or counts of threads and the like."""
    return _is_only(header, "setup_header")


def _is_only(header: Prose, pattern: str) -> bool:
    if len(header.sentences) != 1:
        return False
    sentence = header.sentences[0]
    label = sentence.plain[: sentence.clauses[0].end]
    has_only_an_aside = len(label) == len(sentence.plain) or sentence.plain[len(label)] == "("
    return has_only_an_aside and header.lexicon.pattern(pattern).fills(label)


def _is_scale_of_header(prose: Prose, number: WrittenNumber) -> bool:
    """As in "Loss (×10⁻³)", but not "Loss (1e-3)", which may be a value."""
    is_in_last_aside = number.start == prose.text.rfind("(") + 1
    return is_in_last_aside and number.text.startswith("×") and prose.scale_as_header is not None


def _is_date(text: str, number: WrittenNumber) -> bool:
    if not number.total:
        return False
    has_third_part = text.endswith("/", 0, number.start) or text.startswith("/", number.end)
    return has_third_part or number.text in _EVERYDAY_FRACTIONS or bool(_MONTH_AND_YEAR.fullmatch(number.text))


def _is_identifier(text: str, number: WrittenNumber) -> bool:
    is_part_of_name = not number.unit and _NAME_GOES_ON.match(text, number.end)
    is_whole = not number.is_decimal and number.unit != units.PERCENT
    ends_a_name = is_whole and _ENDS_A_NAME.search(text, max(0, number.start - 2), number.start)
    return bool(is_part_of_name or ends_a_name or _IDENTIFIER.fullmatch(number.text))


def _is_side_of_a_shape(text: str, number: WrittenNumber) -> bool:
    """As in "1700 × 2200"."""
    if number.is_decimal:
        return False
    if number.unit in (None, TIMES) and _NEXT_SIDE.match(text, number.digits[1]):
        return True
    return not number.unit and bool(_PREVIOUS_SIDE.search(text, max(0, number.start - _REACH), number.digits[0]))


def _is_equipment(prose: Prose, number: WrittenNumber) -> bool:
    """As in "a laptop with 32 GB" and "at 3.2 GHz"."""
    if _CLOCK_RATE.search(number.text):
        return True
    if number.unit not in _SIZES_OF_MEMORY:
        return False
    sentence, words = prose.place_of(number)
    if not prose.lexicon["equipment"].occurs(sentence.plain, 0, words.start):
        return False
    return prose.lexicon.pattern("before_equipment").precedes(sentence.plain, words.start)


def _is_setting(prose: Prose, number: WrittenNumber) -> bool:
    before = prose.text[max(0, number.start - _REACH) : number.start]
    if before.rstrip().endswith(("=", "<", ">")):
        assignee = _ASSIGNEE.search(before)
        if assignee and metric_named(assignee[1]).family:
            return False
        if _ASSIGNED.search(before):
            return True
    sentence, words = prose.place_of(number)
    if CODE in sentence.plain[max(0, words.start - _NAME_REACH) : words.start]:
        sentence, words = prose.with_code.place_of(number)
    patterns = prose.lexicon.pattern
    if patterns("setting_before").precedes(sentence.plain, words.start):
        return True
    return patterns("setting_after").follows(sentence.plain, words.end)


def _is_least_version(number: WrittenNumber) -> bool:
    """As in "3.11+"."""
    return number.text.endswith("+") and not number.unit and not number.total


def _is_version(prose: Prose, number: WrittenNumber) -> bool:
    """As in "Llama 3.1" and "gpt-3.5", but not "LOCOMO 0.56"."""
    before = _NAME_BEFORE.search(prose.text, max(0, number.start - _REACH), number.start)
    if before is None or prose.reader.read(before["name"]).mentions("result"):
        return _is_least_version(number)
    if before["joint"] == "-":
        return True
    opens_sentence = prose.place_of(number).sentence.extent[0] == before.start()
    if opens_sentence and (prose.lexicon.is_ordinary(fold(before["name"])) or number.text.startswith("0")):
        return False
    return not before["name"].islower() and bool(_VERSION.fullmatch(number.text))
