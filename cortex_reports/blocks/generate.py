"""Generates the blocks that `render` markers ask for."""

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from cortex_reports.claims.expressions import malformed
from cortex_reports.claims.uncitable import incomplete
from cortex_reports.docs.markup import Markup
from cortex_reports.docs.model import Block, Doc
from cortex_reports.evidence.comparison import Comparison, compare_runs
from cortex_reports.model.errors import FindingError, did_you_mean
from cortex_reports.model.metric import spelling_key
from cortex_reports.model.run import Measurement, Run
from cortex_reports.project.project import Project, usable_run

if TYPE_CHECKING:
    from cortex_reports.blocks.environment import Templates

_ARGUMENT = re.compile(r'\s*([\w-]+)=(?:"([^"]*)"|(\S+))')
_FILTERS = ("metric", "slice")
_BUILT_IN = {
    "compare": (("before", "after"), _FILTERS),
    "ablation": (("before", "of"), _FILTERS),
    "results": (("of",), _FILTERS),
    "protocol": (("of",), ()),
    "limitations": (("of",), ()),
    "notice": (("of",), ()),
    "standing": (("of",), ()),
    "overview": (("of",), ()),
    "rules": ((), ()),
    "ledger": (("of",), _FILTERS),
}
"""Each block's required and optional arguments."""


@dataclass
class Generated:
    block: Block
    name: str = ""
    runs: list[Run] = field(default_factory=list)
    shown: list[Run] = field(default_factory=list)
    """The runs of `of=`, with only the measurements that were asked for."""
    comparisons: list[Comparison] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    body: str | None = None
    """What should stand between the markers; None if it cannot be made."""
    faults: list[FindingError] = field(default_factory=list)


class BlockRenderer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._templates: dict[str, Templates] = {}

    def templates(self, language: str) -> "Templates":
        from cortex_reports.blocks.environment import Templates

        if language not in self._templates:
            self._templates[language] = Templates(self._project, language)
        return self._templates[language]

    def generate(self, document: Doc, block: Block) -> Generated:
        generated = Generated(block)
        templates = self.templates(document.language)
        try:
            generated.name, arguments = _parse(block.marker.body, templates, document.markup)
            context = self._context(generated, arguments)
            markdown = templates.render_block(generated.name, **context)
            generated.body = document.markup.lay_out_block(document, block, markdown)
        except FindingError as error:
            generated.faults.append(error)
        return generated

    def _context(self, generated: Generated, arguments: dict[str, str]) -> dict[str, object]:
        named = {key: self._runs(generated, arguments[key]) for key in ("before", "after", "of") if key in arguments}
        unfiltered = {run.path: run for run in generated.runs}
        context: dict[str, object] = {"options": arguments, "runs": generated.runs, "unfiltered": unfiltered}
        if "of" in named:
            generated.shown = [_filtered(run, arguments) for run in named["of"]]
            context |= {"runs": generated.shown, "run": generated.shown[0]}
        if generated.name in ("compare", "results", "ablation", "ledger"):
            generated.faults += [incomplete(run) for run in generated.runs if run.incomplete]
        if "before" in named and ("after" in named or "of" in named):
            if len(named["before"]) > 1 or len(named.get("after", ())) > 1:
                raise FindingError("unknown-reference", "`before` and `after` must each name one run", "Write a path.")
            before = _filtered(named["before"][0], arguments)
            for after in named.get("after") or named["of"]:
                comparison = compare_runs(before, _filtered(after, arguments))
                generated.comparisons.append(comparison)
                if not comparison.comparable:
                    hint = "Run both under one protocol, or show each in a `results` block."
                    raise FindingError("incomparable", comparison.why_incomparable(), hint, (before.path, after.path))
            first = generated.comparisons[0]
            context |= {
                "comparisons": generated.comparisons,
                "comparison": first,
                "before": before,
                "after": first.after,
            }
        return context

    def _runs(self, generated: Generated, names: str) -> list[Run]:
        artifacts = [artifact for name in names.split(",") for artifact in self._project.resolve(name.strip() or ",")]
        generated.paths.update(artifact.path for artifact in artifacts)
        runs = [usable_run(artifact) for artifact in artifacts]
        generated.runs += runs
        if generated.name == "results" and (empty := next((run for run in runs if not run.measurements), None)):
            hint = "Cite its values in a hand-written table, with `#JSONPATH` claims."
            raise FindingError("unknown-reference", f"`{empty.name}` holds no measurement of a known format", hint)
        return runs


def _parse(body: str, templates: "Templates", markup: Markup) -> tuple[str, dict[str, str]]:
    name = body.split()[0]
    rest = body.removeprefix(name)
    if name not in _BUILT_IN and name not in templates.block_names():
        known = templates.block_names()
        raise malformed(f"`{name}` is not a block", did_you_mean(name, known) or f"Use {', '.join(known)}.")
    pairs = [(match[1], match[2] or match[3] or "") for match in _ARGUMENT.finditer(rest)]
    arguments = dict(pairs)
    required, optional = _BUILT_IN.get(name, ((), tuple(arguments)))
    example = " ".join(f"{key}=…" for key in required or ("of",))
    usage = f"Write `{markup.comment(f'render: {name} {example}')}`."
    if _ARGUMENT.sub("", rest).strip() or len(arguments) < len(pairs):
        raise malformed(f"`{rest.strip()}` is not a list of distinct `key=value` pairs", usage)
    for key in arguments.keys() - {*required, *optional}:
        raise malformed(f"`{name}` takes no `{key}=`", did_you_mean(key, (*required, *optional)) or usage)
    for key in (key for key in required if key not in arguments):
        raise malformed(f"`{name}` needs `{key}=`", usage)
    return name, arguments


def _filtered(run: Run, arguments: dict[str, str]) -> Run:
    measurements: tuple[Measurement, ...] = run.measurements
    for key in (key for key in _FILTERS if key in arguments):
        wanted = {spelling_key(name): name for name in arguments[key].split(",")}
        present = {spelling_key(getattr(m, key)): getattr(m, key) for m in measurements}
        for name in (name for folded, name in wanted.items() if folded not in present):
            raise FindingError(
                "unknown-reference", f"`{run.name}` has no {key} `{name}`", did_you_mean(name, present.values())
            )
        measurements = tuple(m for m in measurements if spelling_key(getattr(m, key)) in wanted)
    return replace(run, measurements=measurements)
