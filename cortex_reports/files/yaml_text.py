"""YAML with bounded aliases, no repeated keys, and JSON's data types."""

import math
import re
from typing import NamedTuple

import yaml

from cortex_reports.files.json_text import repeated_key, too_deep
from cortex_reports.files.text import Position, Text
from cortex_reports.model import limits
from cortex_reports.model.errors import UnreadableError
from cortex_reports.model.run import Pointer

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# YAML 1.2's core schema. PyYAML's own follows 1.1, where 1e-3 is text, `no` is false and 12:30 is 750.
_INTEGER = re.compile(r"[-+]?\d{1,100}", re.ASCII)
_FLOAT = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {
    "": None,
    "~": None,
    "null": None,
    "true": True,
    "false": False,
    ".nan": math.nan,
    ".inf": math.inf,
    "-.inf": -math.inf,
}
_MERGE_KEY = "<<"

_Positions = dict[Pointer, Position]


class _OpenCollection(NamedTuple):
    anchor: str | None
    nodes_before: int


def parse_yaml(text: Text) -> tuple[object, _Positions]:
    """The data, and the position of each value. Several documents are an array."""
    if len(text.content) > limits.YAML_BYTES:
        raise UnreadableError(f"the limit for YAML is {limits.YAML_BYTES >> 20} MiB", hint="Save it as JSON.")
    try:
        _check_size(text.content)
        nodes = list(yaml.compose_all(text.content, _Loader))
    except yaml.YAMLError as error:
        raise _not_yaml(error) from None
    positions: _Positions = {}
    if len(nodes) == 1:
        return _value(nodes[0], (), positions), positions
    return _array(nodes, (), positions), positions


def _not_yaml(error: yaml.YAMLError) -> UnreadableError:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        mark = error.problem_mark
        return UnreadableError(f"not valid YAML: {error.problem}", mark.line + 1, mark.column + 1)
    return UnreadableError(f"not valid YAML: {error}")


def _check_size(content: str) -> None:
    """Counts nodes as aliases would expand them, from the events alone, before anything is built."""
    sizes: dict[str | None, int] = {}
    opened: list[_OpenCollection] = []
    total = 0
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.AliasEvent):
            is_cycle = any(collection.anchor == event.anchor for collection in opened)
            total += limits.YAML_EXPANDED_NODES if is_cycle else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append(_OpenCollection(event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = opened.pop()
            sizes[closed.anchor] = total - closed.nodes_before
        total += 1
        if len(opened) > limits.NESTING:
            raise too_deep()
        if total > limits.YAML_EXPANDED_NODES:
            raise UnreadableError(
                f"with its aliases expanded, the file has over {limits.YAML_EXPANDED_NODES:,} values",
                event.start_mark.line + 1 if event.start_mark else 1,
                hint="Save it as JSON.",
            )


def _position(node: yaml.Node) -> Position:
    return node.start_mark.line + 1, node.start_mark.column + 1


def _value(node: yaml.Node, pointer: Pointer, positions: _Positions) -> object:
    if len(pointer) > limits.NESTING:
        raise too_deep()
    positions[pointer] = _position(node)
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node)
    if isinstance(node, yaml.SequenceNode):
        return _array(node.value, pointer, positions)
    return _object(node, pointer, positions)


def _array(nodes: list[yaml.Node], pointer: Pointer, positions: _Positions) -> list[object]:
    items = []
    for index, node in enumerate(nodes):
        items.append(_value(node, (*pointer, index), positions))
    return items


def _object(node: yaml.Node, pointer: Pointer, positions: _Positions) -> dict[str, object]:
    inherited: dict[str, object] = {}
    own: dict[str, object] = {}
    for key_node, value_node in node.value:
        key = key_node.value
        if not isinstance(key, str):
            raise UnreadableError("a key is not text", *_position(key_node))
        if key in own:
            raise repeated_key(key, *_position(key_node))
        value = _value(value_node, (*pointer, key), positions)
        merged = _merged(value) if key == _MERGE_KEY else None
        if merged is None:
            own[key] = value
        else:
            inherited = merged | inherited
    return inherited | own


def _merged(value: object) -> dict[str, object] | None:
    """What a merge key brings in, earlier objects winning; None unless it names only objects."""
    parents = value if isinstance(value, list) else [value]
    merged: dict[str, object] = {}
    for parent in parents:
        if not isinstance(parent, dict):
            return None
        merged = parent | merged
    return merged


def _scalar(node: yaml.ScalarNode) -> object:
    text = node.value
    is_quoted = bool(node.style)
    if is_quoted:
        return text
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    return text
