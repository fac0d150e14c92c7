"""What the generators make and the layout writes: data with its anchors, aliases and tags."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class Node:
    anchor: str = ""
    tag: str = ""


@dataclass
class Text(Node):
    """A string. The layout chooses its quotes."""

    value: str


@dataclass
class Verbatim(Node):
    """A value that is written as it stands, such as `0x1F`, an alias or a template expression."""

    source: str


@dataclass
class Sequence(Node):
    items: list[Node | Statement] = field(default_factory=list)


@dataclass
class Mapping(Node):
    entries: list[Entry | Statement] = field(default_factory=list)


@dataclass
class Entry:
    """The name is written as it stands, with its quotes and its prefix."""

    name: str
    value: Node


@dataclass
class Statement:
    """A template tag on a line of its own."""

    source: str


def entries_of(mapping: Mapping) -> list[Entry]:
    return [entry for entry in mapping.entries if isinstance(entry, Entry)]


def mappings_in(mapping: Mapping) -> list[Mapping]:
    """This map and those below it, but for those in lists."""
    found = [mapping]
    for entry in entries_of(mapping):
        if isinstance(entry.value, Mapping):
            found += mappings_in(entry.value)
    return found
