"""Parses an expression with a project's names in mind."""

from functools import partial

from cortex_reports.claims.expressions import Expression, Reference, parse_expression
from cortex_reports.model.errors import FindingError
from cortex_reports.project.project import Project, usable_run
from cortex_reports.project.selectors import select


def parse_in(project: Project, text: str, has_item: bool = False) -> Expression:
    """What looks like arithmetic is a name if the project has it."""
    return parse_expression(text, partial(_is_a_name, project), has_item)


def _is_a_name(project: Project, reference: Reference) -> bool:
    if str(reference) in project.config.claims:
        return True
    if not project.is_known(reference.artifact):
        return False
    if reference.selector is None:
        return True
    try:
        select(usable_run(project.resolve(reference.artifact)[0]), reference.selector)
    except FindingError:
        return False
    return True
