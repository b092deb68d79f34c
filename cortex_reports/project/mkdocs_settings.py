"""Where MkDocs keeps a project's pages, found without loading MkDocs or building anything that its file names."""

import os
from pathlib import Path

import yaml

from cortex_reports.files.text import read_text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError


def docs_dir(file: Path) -> str | None:
    """As the file sets it, or else the nearest that it inherits from. None for MkDocs's default."""
    seen = set()
    while file not in seen:
        seen.add(file)
        settings = _settings_in(file)
        if "docs_dir" in settings:
            return _text_of(settings["docs_dir"])
        parent = _text_of(settings.get("INHERIT"))
        if parent:
            file = Path(os.path.normpath(file.parent / parent))
    return None


def _settings_in(file: Path) -> dict[str, yaml.Node]:
    """A file that cannot be read has none: MkDocs says what is wrong with it."""
    try:
        top = yaml.compose(read_text(file, limits.YAML_BYTES).content, yaml.SafeLoader)
    except (UnreadableError, yaml.YAMLError, RecursionError):
        return {}
    if not isinstance(top, yaml.MappingNode):
        return {}
    return {key.value: value for key, value in top.value if isinstance(key, yaml.ScalarNode)}


def _text_of(node: yaml.Node | None) -> str | None:
    if node is not None and node.tag == "!ENV":
        return _from_environment(node)
    if isinstance(node, yaml.ScalarNode) and "\0" not in node.value:
        return str(node.value)
    return None


def _from_environment(node: yaml.Node) -> str | None:
    """`!ENV NAME`, or `!ENV [NAME, OTHER_NAME, default]`."""
    names = list(node.value) if isinstance(node, yaml.SequenceNode) else [node]
    default = names.pop() if len(names) > 1 else None
    for name in names:
        if isinstance(name, yaml.ScalarNode) and name.value in os.environ:
            return os.environ[name.value]
    if isinstance(default, yaml.ScalarNode):
        return _text_of(default)
    return None
