"""What a doc gains on the site and not in its source: links from numbers to their files, and charts."""

from collections.abc import Callable, Iterator

from cortex_reports.analysis.analyser import Analyser, Analysis
from cortex_reports.blocks.charts import Charts
from cortex_reports.blocks.figures import Figures
from cortex_reports.claims.claims import Claim
from cortex_reports.docs.model import Doc, Edit, Link, Span
from cortex_reports.editing.changes import apply_edits
from cortex_reports.files.text import Text


def decorate(analyser: Analyser, path: str, markdown: str, url_of: Callable[[str], str | None]) -> str:
    """`url_of` gives the address of an artifact's page."""
    analysis = analyser.analyse(path, Text(markdown))
    edits = [edit for claim in analysis.claims for edit in _link(claim, analysis.document, url_of)]
    return apply_edits(path, analysis.document.text, [*edits, *_charts(analyser, analysis)]).after


def _link(claim: Claim, document: Doc, url_of: Callable[[str], str | None]) -> Iterator[Edit]:
    value, passage = claim.outcome.value, claim.passage
    url = url_of(value.citations[-1].run.path) if value and claim.numbers else None
    if not url:
        return
    # Python-Markdown reads some brackets and asterisks in a comment as markup.
    yield Edit(claim.marker.source, "")
    number = claim.numbers[0]
    link = Link(Span(number.start, number.end), Span(*number.digits), url, title=claim.marker.body)
    if edit := document.markup.link_number(document, passage, link):
        yield edit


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
