"""A program on the Python API. It prints what it sees, as JSON."""

import json
from pathlib import Path

import cortex_reports
from cortex_reports import CheckResult, Comparison, Finding, Measurement, RenderResult, Run, UsageError

root = Path(__file__).parent
seen = {}

result = cortex_reports.check(root=root)
assert isinstance(result, CheckResult)
assert all(isinstance(finding, Finding) for finding in result.findings)
seen["passed"] = [result.passed(), result.passed(strict=True)]
seen["findings"] = [(f.rule, f.severity, f.path, f.line, f.column) for f in result.findings]
seen["waived"] = [(finding.rule, reason) for finding, reason in result.waived]
seen["unchecked"] = [(entry.finding.path, entry.reason) for entry in result.unchecked]
seen["counts"] = [result.summary.docs, result.summary.claims, result.summary.blocks, result.summary.errors]

run = cortex_reports.load("judged-new", root=root)
assert isinstance(run, Run)
seen["run"] = [run.name, run.path, run.format, run.evaluator, run.headline, run.disowned, run.is_named_baseline]
seen["identity"] = dict(run.identity)
seen["ceiling"] = [str(run.ceiling), run.ceiling.name, int(run.ceiling)]
seen["renamed"] = run.with_fields(name="other").name

overall = run.find("fixed_judge_accuracy", "overall")
assert isinstance(overall, Measurement)
seen["overall"] = [*overall[:8], run.evaluator_of(overall)]

ranking = cortex_reports.load(Path("reports/first.json"), root=root).rankings[0]
seen["ranking"] = [ranking.query_id, ranking.query_class, ranking.ids, ranking.scores, dict(ranking.metrics)]
publication = cortex_reports.load("vendor", root=root).publication
seen["publication"] = [publication.source, publication.url, publication.figures, publication.statements]

comparison = cortex_reports.compare("judged-old", run, root=root)
assert isinstance(comparison, Comparison)
seen["comparison"] = [comparison.comparable, comparison.confounded, comparison.changes, comparison.unknown_protocol]
seen["differences"] = [(field, kind, before, after) for field, kind, before, after in comparison.differences]
before, after, delta, relative, estimate = row = comparison.rows[0]
low, high = estimate.interval
seen["row"] = [before.value, after.value, delta, relative, row.improved]
seen["estimate"] = [low, high, estimate.p_value, estimate.method, estimate.significant, estimate.excludes_zero]

refused = cortex_reports.compare(before="judged-new", after="legacy", root=root)
assert refused.why_incomparable()
seen["obstacles"] = [obstacle.field for obstacle in refused.obstacles]

rendered = cortex_reports.render(["docs/drafts/stale.md"], root=root, write=False)
assert isinstance(rendered, RenderResult)
seen["changes"] = [(c.path, c.before.content, c.after, c.edits, c.diff()) for c in rendered.changes]
seen["left"] = rendered.findings

try:
    cortex_reports.load("no-such-run", root=root)
except UsageError:
    seen["refused"] = True

print(json.dumps(seen))
