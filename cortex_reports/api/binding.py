"""`bind`."""

from collections import Counter
from collections.abc import Sequence

from cortex_reports.api.projects import open_project
from cortex_reports.binding.bind import Proposal, bind_project
from cortex_reports.output.records import Record, dumps
from cortex_reports.output.terminal import Terminal

_MOST_CANDIDATES = 5


def bind_command(terminal: Terminal, paths: Sequence[str], write: bool, style: str = "text") -> bool:
    result = bind_project(open_project(paths), write)
    if style == "json":
        terminal.say(dumps({"numbers": [_number_record(proposal) for proposal in result.proposals]}))
        return True
    for proposal in result.proposals:
        place = f"{proposal.path}:{proposal.line}:{proposal.column}"
        terminal.say_line(f"{place}: {proposal.number} {_described(proposal)}")
    for path in result.broken:
        terminal.say_line(f"{path} has errors, so nothing is bound to it; `cortex-reports check` lists them.")

    counts = Counter(proposal.verdict.status for proposal in result.proposals)
    verb = "Bound" if write else "Can bind"
    terminal.say(
        f"{verb} {counts['bound']} of {len(result.proposals)} numbers; "
        f"{counts['stale']} probably stale, "
        f"{counts['ambiguous']} to choose, "
        f"{counts['unmatched']} with no source."
    )
    if counts["bound"] and not write:
        terminal.say("Run again with --write to add the markers.")
    return True


def _number_record(proposal: Proposal) -> Record:
    return {
        "path": proposal.path,
        "line": proposal.line,
        "column": proposal.column,
        "written": proposal.number,
        "status": proposal.verdict.status,
        "detail": proposal.verdict.detail,
        "candidates": [candidate._asdict() for candidate in proposal.verdict.candidates],
    }


def _described(proposal: Proposal) -> str:
    verdict = proposal.verdict
    expressions = _listed([candidate.expression for candidate in verdict.candidates])
    if verdict.status == "bound":
        return f"is `{verdict.candidates[0].expression}`"
    if verdict.status == "stale":
        return f"is probably stale: {verdict.detail}"
    if verdict.status == "ambiguous":
        reason = f" ({verdict.detail})" if verdict.detail else ""
        return f"is left unbound; candidates: {expressions}{reason}"
    if expressions:
        return f"matches no source; its words point at {expressions}"
    return "matches no source"


def _listed(expressions: Sequence[str]) -> str:
    shown = expressions[:_MOST_CANDIDATES]
    listed = ", ".join(f"`{expression}`" for expression in shown)
    left_out = len(expressions) - len(shown)
    if left_out:
        return f"{listed} and {left_out} more"
    return listed
