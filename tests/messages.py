"""The English phrases that templates and views can put on a page."""

import ast
import re
from pathlib import Path
from typing import get_args

from cortex_reports.blocks import views
from cortex_reports.model.findings import Severity
from cortex_reports.model.run import PROTOCOL_FIELDS, SYSTEM_FIELDS

ROOT = Path(__file__).parent.parent


def _literals(node):
    """The text that an expression may be: a literal, or either arm of a condition."""
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def phrases():
    found = {*PROTOCOL_FIELDS, *SYSTEM_FIELDS, *get_args(Severity), *views.CLASSES}
    for table in (views.CLASSES, views.EVALUATORS, views.STAKES, views.METHODS):
        found.update(table.values())
    for file in (ROOT / "templates").rglob("*.j2"):
        found.update(re.findall(r'\bt\("([^"]+)"', file.read_text(encoding="utf-8")))
    for file in (ROOT / "cortex_reports").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Phrase":
                found.update(_literals(node.args[0]))
            elif isinstance(node, ast.FunctionDef) and node.name in ("verdict", "why_blank"):
                returns = (inner for inner in ast.walk(node) if isinstance(inner, ast.Return))
                found.update(text for inner in returns for text in _literals(inner.value))
    return found
