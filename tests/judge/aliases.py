"""What else changes when an anchored value is overwritten by hand, as PyYAML reads the result."""

from typing import Any

import yaml

from changes import Change, Insert, Overwrite, Remove
from outline import key_name
from plain import Key, bare, children, clone, get, has, same
from reading import Document, DocumentLoader, LayerLoader


def followers(document: Document, changes: list[Overwrite]) -> list[Change]:
    """The changes at the keys that have the overwritten values through an alias or a merge key."""
    if not any(mark.kind == "alias" for mark in document.outline.marks):
        return []
    root = list(yaml.compose_all(document.text, yaml.CSafeLoader))[document.position]
    written: dict[Key, yaml.Node] = {}
    collect_written(root, (), document.is_layer, written)

    direct = clone(document.data)
    for change in changes:
        change.apply(direct)
        overwrite(change.key, change.value, written)
    loader = LayerLoader if document.is_layer else DocumentLoader
    edited = loader("").construct_document(root)
    for change in changes:
        change.apply(edited)
    return changes_between(get(direct, document.root), get(edited, document.root), document.root)


def collect_written(
    node: yaml.Node, key: Key, is_layer: bool, written: dict[Key, yaml.Node]
) -> None:
    """A node is written where it comes first."""
    if any(node is other for other in written.values()):
        return
    written[key] = node
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            level = bare(key_name(name.value, name.style, is_layer))
            collect_written(value, (*key, level), is_layer, written)
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            collect_written(item, (*key, index), is_layer, written)


def overwrite(key: Key, value: Any, written: dict[Key, yaml.Node]) -> None:
    """The node itself changes, so that its aliases do."""
    node = written.get(key)
    if node is None:
        replace_alias(key, value, written)
        return
    if isinstance(node, yaml.MappingNode) and isinstance(value, dict):
        for name, member in value.items():
            overwrite((*key, name), member, written)
    new = yaml.compose(yaml.safe_dump(value, sort_keys=False))
    node.__class__, node.tag, node.value = new.__class__, new.tag, new.value


def replace_alias(key: Key, value: Any, written: dict[Key, yaml.Node]) -> None:
    parent = written.get(key[:-1])
    if isinstance(parent, yaml.MappingNode):
        new = yaml.compose(yaml.safe_dump(value, sort_keys=False))
        parent.value = [
            (name, new if bare(name.value) == key[-1] else member) for name, member in parent.value
        ]


def changes_between(old: Any, new: Any, key: Key) -> list[Change]:
    if same(old, new):
        return []
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [Overwrite(key, old, new)]
    changes: list[Change] = []
    for name, value in children(old):
        if has(new, (name,)):
            changes += changes_between(value, get(new, (name,)), (*key, name))
        else:
            changes.append(Remove((*key, name)))
    for name, value in children(new):
        if not has(old, (name,)):
            changes.append(Insert((*key, name), value))
    return changes
