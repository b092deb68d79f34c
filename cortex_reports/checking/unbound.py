"""Finds result-like numbers that no marker ties to a file."""

import re
from collections.abc import Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.analysis.citations import EvidenceMap
from cortex_reports.docs.model import Passage, Section
from cortex_reports.language.detector import Detector
from cortex_reports.language.numbers import WrittenNumber, find_numbers, unit_in_header
from cortex_reports.model.findings import Finding
from cortex_reports.model.text import fold

_SETTING = (
    r"temperatur[ea]|seed|semilla|threshold|umbral|timeout|top[ _-]?[kp]|alpha|beta|lambda|k1|lr|learning rate|dropout"
    r"|weights?|pesos?|batch(?: size)?|limite?|tolerance|tolerancia|min_delta|damping|ttl|budget|quota|price|ram"
    r"|versions?|release|python|node|java|cuda|ubuntu|debian|macos|ios|postgres(?:ql)?|apache|licen[cs](?:e|ia)|nc|sa"
    r"|gpl|section|seccion|chapter|capitulo|step|paso(?! del? )|arxiv|doi|rfc|dimensions|dimensiones"
    r"|confidence|confianza|every|cada"
)
_SETTING_BEFORE = re.compile(
    rf"(?:\b(?:{_SETTING})\b[\s:=.]*(?:(?:of|de|is|es|to|a|at|was|set to)\s+)?|\b[a-z]\s*[=<>]\s*|\w=)\Z"
)
_SETTING_AFTER = re.compile(
    r"\s*-?(?:(?:of |de )?(?:confidence|confianza|ram|vram|disk|disco|timeout|threshold|limit|budget)|ci\b|ic\b"
    r"|(?:of the|de los) dat(?:a|os)"
    r"|intervals?|wilson|bootstrap|ghz|temperature|(?:of the |de )?(?:train|test|held|dev)\w* split"
    r"|or (?:later|newer)|o superior)"
)
_INTERVAL_BEFORE = re.compile(
    r"(?:intervalos?|intervals?(?: are| is)?|ic|confianza)(?: de confianza)?(?: del?| al| at)? \Z"
)
_SETTING_HEADER = re.compile(
    rf"\W*(?:{_SETTING}|date|fecha|year|id|model|modelo|size|params|parameters?|parametros?|settings?|default)\W*(?:\(.*\))?"
)
_NAME_BEFORE = re.compile(r"([^\W\d][\w.+]*)([ -])\Z")
_MAY_BE_RESULT = re.compile(r"\d(?:[.,/]\d|\s?[^\s\d.,;:)])|\d \w")


def is_result_like(passage: Passage, number: WrittenNumber, detector: Detector) -> bool:
    text, reading = passage.text, number.readings[0]
    if any(start <= number.digits[0] < end for start, end in passage.code) and not passage.cell:
        return False
    cell = passage.cell
    if (
        cell
        and cell.row
        and not cell.column
        and not detector.mentions("measured_thing", cell.column_header)
        and number.unit != "%"
    ):
        return False  # a row's label, such as a size
    has_unit = number.unit or (cell and unit_in_header(cell.column_header) and text.strip() == number.text)
    is_decimal = reading.places and not reading.group
    if not (has_unit or is_decimal or number.total):
        return False
    before, after = text[max(0, number.start - 40) : number.start], text[number.end : number.end + 40]
    is_date = number.total and (before.endswith("/") or after.startswith("/") or number.text in ("24/7", "1/2"))
    is_date = is_date or (
        number.total and re.search(r"^(19|20)\d\d|/(19|20)\d\d$", number.text) and number.text[0] in "012"
    )
    is_identifier = (re.match(r"[^\W\d]|[-.]\w", after) and not number.unit) or re.fullmatch(
        r"\d{4}\.\d{4,5}", number.text
    )
    is_identifier = is_identifier or re.fullmatch(r"[\d.]+[bB]", number.text)  # a model's size
    is_numbering = passage.kind == "heading" and not before.strip() and not number.unit
    if is_date or is_identifier or is_numbering or (number.text[0] in "$€£" and not cell):
        return False
    if _SETTING_BEFORE.search(fold(before)) and not re.search(r"(?i)(f1|accuracy|recall|@\d+)\s*=\s*$", before):
        return False
    if _SETTING_AFTER.match(fold(after)) or _INTERVAL_BEFORE.search(fold(before)):
        return False
    if cell and any(
        _SETTING_HEADER.fullmatch(fold(header).strip()) for header in (cell.column_header, cell.row_header)
    ):
        return False
    return bool(number.unit or number.total) or not _is_version(before, number, detector)


def _is_version(before: str, number: WrittenNumber, detector: Detector) -> bool:
    """`Llama 3.1` and `gpt-3.5`, but not `LOCOMO 0.56`."""
    name = _NAME_BEFORE.search(before)
    if name is None or detector.mentions("result", name[1]):
        return bool(number.bound == ">=" and number.text.endswith("+"))
    if name[2] == "-":
        return True
    starts_sentence = re.search(r"(?:^|[.!?]\s+)\Z", before[: name.start()])
    if starts_sentence and (fold(name[1]) in detector.lexicon or number.text[0] == "0"):
        return False
    return not name[1].islower() and re.fullmatch(r"[1-9]\d?\.\d{1,2}\+?|0\.\d", number.text) is not None


def is_about_results(section: Section, evidence: EvidenceMap, detector: Detector) -> bool:
    if evidence.cited_in(section).citations:
        return True
    if detector.mentions("other_heading", section.heading) and not detector.mentions(
        "results_heading", section.heading
    ):
        return False
    is_headed = any(detector.mentions("results_heading", above.heading) for above in section.lineage())
    return is_headed or bool(evidence.of_section(section).citations)


def _context(passage: Passage) -> str:
    cell = passage.cell
    return f"{cell.column_header}. {cell.row_header}" if cell else passage.prose


def unbound_results(analyser: Analyser, analysis: Analysis) -> Iterator[tuple[Passage, WrittenNumber]]:
    evidence = EvidenceMap(analysis)
    for section in analysis.document.sections:
        about_results: bool | None = None
        for passage in section.passages:
            if not passage.cell and not _MAY_BE_RESULT.search(passage.text):
                continue
            bound = {number.digits for claim in analysis.claims_in.get(passage, ()) for number in claim.numbers}
            numbers = [n for n in find_numbers(passage.text, analysis.document.language) if n.digits not in bound]
            numbers = [number for number in numbers if is_result_like(passage, number, analyser.detector)]
            if not numbers:
                continue
            if about_results is None:
                about_results = is_about_results(section, evidence, analyser.detector)
            if about_results or analyser.detector.mentions("measured_thing", _context(passage)):
                yield from ((passage, number) for number in numbers if not _is_badge_twin(passage, number))


def _is_badge_twin(passage: Passage, number: WrittenNumber) -> bool:
    return any(badge.alt.start <= number.start < badge.alt.end for badge in passage.badges)


def unbound_numbers(analyser: Analyser, analysis: Analysis) -> Iterator[Finding]:
    hint = "Follow it with `<!-- claim: ARTIFACT -->`, or with `<!-- unchecked: why -->`."
    for passage, number in unbound_results(analyser, analysis):
        message = f"{' '.join(number.text.split()).rstrip('$')} looks like a result, and no marker ties it to a file"
        yield analysis.document.finding("unbound-number", passage.source_of(number.start, number.end), message, hint)
