"""What a doc gains on the site and not in its source: links from numbers to their files, and charts."""

import re
from collections.abc import Callable, Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.blocks.charts import Charts
from cortex_reports.blocks.figures import Figures
from cortex_reports.claims.claims import Claim, Edit
from cortex_reports.docs.markdown.escape import escape
from cortex_reports.docs.model import Span
from cortex_reports.editing.changes import apply_edits
from cortex_reports.files.text import Text

_LINK_EDGE = re.compile(r"(?s)<!--.*?-->|\\.|(?P<open>\[|<a\b)|(?P<close>\]|</a>)")


def decorate(analyser: Analyser, path: str, markdown: str, url_of: Callable[[str], str | None]) -> str:
    """`url_of` gives the address of an artifact's page."""
    analysis = analyser.analyse(path, Text(markdown))
    edits = [edit for claim in analysis.claims for edit in _link(claim, markdown, url_of)]
    return apply_edits(path, analysis.document.text, [*edits, *_charts(analyser, analysis)]).after


def _link(claim: Claim, markdown: str, url_of: Callable[[str], str | None]) -> Iterator[Edit]:
    value, passage = claim.outcome.value, claim.passage
    url = url_of(value.citations[-1].run.path) if value and claim.numbers else None
    if not url:
        return
    # Python-Markdown reads some brackets and asterisks in a comment as markup.
    yield Edit(claim.marker.source, "")
    number, span = claim.numbers[0], claim.span
    if markdown[slice(*span)] != number.text:
        span = passage.source_of(*number.digits)
    if any(start <= number.digits[0] < end for start, end in passage.code):
        span = Span(span.start - 1, span.end + 1)
    text = markdown[slice(*span)]
    edges = [edge.lastgroup for edge in _LINK_EDGE.finditer(markdown, passage.source.start, span.start)]
    is_linked = edges.count("open") > edges.count("close")
    is_whole = text.strip("`") in (number.text, passage.text[slice(*number.digits)]) and text.count("`") != 1
    if is_whole and not (is_linked or passage.badge_at(number.start) or passage.kind == "heading"):
        shown = text.replace("<", "&lt;") if "`" not in text else text
        yield Edit(span, f'<a class="cr-source" href="{url}" title="{escape(claim.marker.body)}">{shown}</a>')


def _charts(analyser: Analyser, analysis: Analysis) -> Iterator[Edit]:
    language = analysis.document.language
    charts = Charts(Figures(language))
    for generated in analysis.blocks:
        chart = None
        if generated.name in ("compare", "ablation"):
            chart = charts.deltas(generated.comparisons)
        elif generated.name == "results" and len(generated.shown) == 1:
            chart = charts.slices(generated.shown[0])
        if chart and len(chart.rows) > 1 and not generated.block.prefix and not generated.faults:
            svg = analyser.renderer.templates(language).render("charts/rows.svg.j2", chart=chart)
            start = generated.block.body.start
            yield Edit(Span(start, start), f"\n\n{svg}\n")
