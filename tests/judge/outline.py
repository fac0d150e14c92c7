"""What YAML text says besides its data: tags, anchors, spellings, and whose each comment is.

- A comment at the end of a line belongs to the last key or item that starts on that line, or else
  to the one whose value ends there. The members of a flow collection of one line do not count.
- Comment lines right above a key or a dash, in its column, belong to it. Those at the very top
  belong to the file.
- Any other comment belongs to no key.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

import yaml

from plain import Key, bare

COMMENT = re.compile(r"# note\d+.*?(?=\s+# note|\s*$)")
NO_STRING_IN_YAML_1_2 = re.compile(
    r"0o[0-7]+|0x[0-9a-fA-F]+|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
)


Event = Any
"""One of PyYAML's events, whose fields depend on its class."""


class Position(NamedTuple):
    line: int
    column: int


@dataclass(frozen=True)
class Mark:
    """Something about the value of a key that plain data does not show."""

    key: Key
    kind: Literal["tag", "anchor", "alias", "spelling"]
    text: str


@dataclass
class Member:
    """An entry of a map, or an item of a list."""

    key: Key
    start: Position
    end: Position
    is_inline: bool = False
    """It stands in a flow collection that opens and closes on one line."""


@dataclass
class Comment:
    text: str
    is_at_top: bool = False
    owner: Key | None = None
    line_keys: list[Key] = field(default_factory=list)
    """All keys on the owner's line: `a: {b: 1}` has two."""
    inside: Key = ()
    """The innermost key whose value goes on after the comment."""
    trails: Key = ()
    """The innermost key whose value ends before the comment, which is indented as a part of it."""


@dataclass
class Outline:
    first_line: int = 0
    members: list[Member] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    comments: list[Comment] = field(default_factory=list)
    key_types: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Each name with the tag that YAML gives it."""
    ambiguous: set[str] = field(default_factory=set)
    """The unquoted values that are strings in YAML 1.1, but not in 1.2."""

    def duplicates(self) -> int:
        return len(self.members) - len({member.key for member in self.members})


@cache
def implicit_tag(text: str) -> str:
    return yaml.resolver.Resolver().resolve(yaml.ScalarNode, text, (True, False)).rpartition(":")[2]


def key_name(text: str, style: str | None, is_layer: bool) -> str:
    """reclass knows the key `on` as `True`. In a document a key is known by its spelling."""
    if is_layer and not style and implicit_tag(text) == "bool":
        return str(yaml.safe_load(text))
    return text


def position(mark: Any) -> Position:
    return Position(mark.line, mark.column)


class OutlineReader:
    def __init__(self, text: str, is_layer: bool) -> None:
        self.is_layer = is_layer
        self.events: Iterator[Event] = yaml.parse(text, yaml.CSafeLoader)
        tokens = yaml.scan(text, yaml.CSafeLoader)
        self.dashes = (token for token in tokens if isinstance(token, yaml.BlockEntryToken))
        self.outline = Outline()

    def documents(self) -> list[Outline]:
        found: list[Outline] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                self.outline = Outline(first_line=position(event.start_mark).line if found else 0)
                self.value(next(self.events), ())
                found.append(self.outline)
        return found or [self.outline]

    def value(self, event: Event, key: Key) -> Position:
        """Reads the value that starts with this event, and returns where it ends."""
        self.note_marks(event, key)
        end = position(event.end_mark)
        if not isinstance(event, yaml.CollectionStartEvent):
            return end
        index = 0
        first_member = len(self.outline.members)
        while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
            start = position(inner.start_mark)
            level: str | int = index
            if isinstance(event, yaml.MappingStartEvent):
                level = self.name(inner)
                inner = next(self.events)
            elif not event.flow_style:
                start = position(next(self.dashes).start_mark)
            member = Member((*key, level), start, start)
            self.outline.members.append(member)
            end = member.end = self.value(inner, member.key)
            index += 1
        if not event.flow_style:
            return end
        if event.end_mark.line == inner.end_mark.line:
            for member in self.outline.members[first_member:]:
                member.is_inline = True
        return position(inner.end_mark)

    def name(self, event: Event) -> str:
        name = key_name(event.value, event.style, self.is_layer)
        self.outline.key_types[name, "str" if event.style else implicit_tag(event.value)] += 1
        return bare(name)

    def note_marks(self, event: Event, key: Key) -> None:
        marks = self.outline.marks
        if isinstance(event, yaml.AliasEvent):
            marks.add(Mark(key, "alias", str(event.anchor)))
            return
        if event.anchor:
            marks.add(Mark(key, "anchor", event.anchor))
        if event.tag:
            marks.add(Mark(key, "tag", event.tag))
        if not isinstance(event, yaml.ScalarEvent):
            return
        if event.style in ("'", '"'):
            marks.add(Mark(key, "spelling", f"quoted with {event.style}"))
        elif not event.style and implicit_tag(event.value) not in ("str", "null"):
            marks.add(Mark(key, "spelling", event.value))
        elif not event.style and not event.tag and NO_STRING_IN_YAML_1_2.fullmatch(event.value):
            marks.add(Mark(key, "spelling", event.value))
            self.outline.ambiguous.add(event.value)


def outlines(text: str, is_layer: bool) -> list[Outline]:
    """One for each document of the text."""
    documents = OutlineReader(text, is_layer).documents()
    lines = text.split("\n")
    for number, line in enumerate(lines):
        outline = [outline for outline in documents if outline.first_line <= number][-1]
        for found in COMMENT.finditer(line):
            # A template's loop repeats its comments.
            if all(comment.text != found[0] for comment in outline.comments):
                at = Position(number, found.start())
                outline.comments.append(place_comment(found[0], at, lines, outline.members))
    return documents


def place_comment(text: str, at: Position, lines: list[str], members: list[Member]) -> Comment:
    comment = Comment(text)
    earlier = [member for member in members if member.start < at]
    for member in earlier:
        if at < member.end:
            comment.inside = member.key
        if member.start.column < at.column and earlier[-1].key[: len(member.key)] == member.key:
            comment.trails = member.key

    if lines[at.line][: at.column].strip():
        on_line = [member for member in earlier if member.start.line == at.line]
        if not on_line:
            ending = [member for member in earlier if member.end.line == at.line]
            on_line = sorted(ending, key=lambda member: member.end)
        comment.line_keys = [member.key for member in on_line]
        owners = [member.key for member in on_line if not member.is_inline]
        comment.owner = owners[-1] if owners else None
        return comment

    comment.is_at_top = all(line.startswith("#") for line in lines[: at.line + 1])
    below = at.line
    while below < len(lines) and lines[below].startswith(" " * at.column + "#"):
        below += 1
    if any(member.start == (below, at.column) for member in members):
        comment.line_keys = [member.key for member in members if member.start.line == below]
        comment.owner = None if comment.is_at_top else comment.line_keys[0]
    return comment
