"""`bind`."""

from collections.abc import Sequence
from pathlib import Path

from cortex_reports.api.projects import open_project
from cortex_reports.binding.bind import bind_project
from cortex_reports.binding.interview import Ask, interview
from cortex_reports.binding.proposal_text import number_record, report_lines, taken_lines
from cortex_reports.binding.proposals import Acceptance, Choices, Proposal, accepted, parse_acceptance
from cortex_reports.model.errors import UsageError
from cortex_reports.output.records import dumps
from cortex_reports.output.terminal import Terminal
from cortex_reports.project.project import Project


def bind_command(
    terminal: Terminal,
    paths: Sequence[str],
    write: bool,
    style: str = "text",
    *,
    accept: Sequence[str] = (),
    ask: Ask | None = None,
) -> bool:
    """With `ask`, a person is asked of each proposal. False if something that was taken could not be written."""
    if ask and style == "json":
        raise UsageError("--interactive prints text, and cannot be used with --format json")
    given = [parse_acceptance(text) for text in accept]
    is_of_whole_project = not paths and (write or ask is not None)
    accepted_docs = [] if is_of_whole_project else [acceptance.doc for acceptance in given]
    project = open_project([*paths, *accepted_docs])
    acceptances = [_from_the_root(project, acceptance) for acceptance in given]

    def choose(proposals: list[Proposal]) -> Choices:
        choices: Choices = {}
        for acceptance in acceptances:
            choices |= accepted(acceptance, proposals)
        if ask:
            choices |= interview(terminal, ask, _still_open(proposals, choices, write))
        return choices

    is_choosing = bool(acceptances or ask)
    result = bind_project(project, write, choose if is_choosing else None)
    if style == "json":
        terminal.say(dumps({"numbers": [number_record(proposal) for proposal in result.proposals]}))
    elif is_choosing and not write:
        terminal.say_lines(taken_lines(result.taken))
    else:
        terminal.say_lines(report_lines(result, write))
    return all(proposal.verdict.status == "bound" for proposal in result.taken)


def _from_the_root(project: Project, acceptance: Acceptance) -> Acceptance:
    path = project.given_path(Path(acceptance.doc))
    if path not in project.docs:
        raise UsageError(f"--accept {acceptance.place}: {acceptance.doc} is not one of the docs")
    return acceptance._replace(doc=path)


def _still_open(proposals: list[Proposal], choices: Choices, write: bool) -> list[Proposal]:
    undecided = [proposal for proposal in proposals if proposal not in choices]
    if write:
        return [proposal for proposal in undecided if proposal.verdict.status != "bound"]
    return undecided
