"""YAML with bounded aliases, no repeated keys, and JSON's data types."""

import re
from typing import Any

import yaml

from cortex_reports.files.json_text import repeated_key, too_deep
from cortex_reports.files.text import Text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# YAML 1.2's core schema. PyYAML's own follows 1.1, where 1e-3 is text, `no` is false and 12:30 is 750.
_INTEGER = re.compile(r"[-+]?\d{1,100}", re.ASCII)
_FLOAT = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False} | {
    spelling: float(spelling.replace(".", "")) for spelling in (".nan", ".inf", "-.inf")
}


def parse_yaml(text: Text) -> tuple[Any, dict[Pointer, tuple[int, int]]]:
    """The data, and the position of each value. Several documents are an array."""
    if len(text.content) > limits.YAML_BYTES:
        raise UnreadableError(f"the limit for YAML is {limits.YAML_BYTES >> 20} MiB", hint="Save it as JSON.")
    try:
        _check_size(text.content)
        nodes = list(yaml.compose_all(text.content, _Loader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        position = (mark.line + 1, mark.column + 1) if mark else (1, 1)
        raise UnreadableError(f"not valid YAML: {getattr(error, 'problem', error)}", *position) from None
    positions: dict[Pointer, tuple[int, int]] = {}
    if len(nodes) == 1:
        return _value(nodes[0], (), positions), positions
    return [_value(node, (index,), positions) for index, node in enumerate(nodes)], positions


def _check_size(content: str) -> None:
    """Counts nodes as aliases would expand them, from the events alone, before anything is built."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.AliasEvent):
            is_cycle = any(anchor == event.anchor for anchor, _ in opened)
            total += limits.YAML_EXPANDED_NODES if is_cycle else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += 1
        if len(opened) > limits.NESTING:
            raise too_deep()
        if total > limits.YAML_EXPANDED_NODES:
            raise UnreadableError(
                f"with its aliases expanded, the file has over {limits.YAML_EXPANDED_NODES:,} values",
                event.start_mark.line + 1 if event.start_mark else 1,
                hint="Save it as JSON.",
            )


def _value(node: yaml.Node, pointer: Pointer, positions: dict[Pointer, tuple[int, int]]) -> Any:
    if len(pointer) > limits.NESTING:
        raise too_deep()
    positions[pointer] = (node.start_mark.line + 1, node.start_mark.column + 1)
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, (*pointer, index), positions) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else _scalar(node.value)
    merged: dict[str, Any] = {}
    own: dict[str, Any] = {}
    for key_node, value_node in node.value:
        key, mark = key_node.value, key_node.start_mark
        if not isinstance(key, str):
            raise UnreadableError("a key is not text", mark.line + 1, mark.column + 1)
        if key in own:
            raise repeated_key(key, mark.line + 1, mark.column + 1)
        value = _value(value_node, (*pointer, key), positions)
        parents = value if isinstance(value, list) else [value]
        if key == "<<" and all(isinstance(parent, dict) for parent in parents):
            for parent in parents:
                merged = parent | merged
        else:
            own[key] = value
    return merged | own


def _scalar(text: str) -> Any:
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text
