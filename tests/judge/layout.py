"""Writes a tree as YAML in a random layout, with comments in every position.

Each comment has a number of its own, by which the judges find it again.
"""

import json
import re
from collections.abc import Iterator
from random import Random

import yaml

from tree import Mapping, Node, Sequence, Statement, Text, Verbatim

BYTE_ORDER_MARK = "\ufeff"


class Layout:
    """The style of one file."""

    def __init__(self, random: Random, numbers: Iterator[int], is_template: bool = False) -> None:
        self.random = random
        self.numbers = numbers
        self.is_template = is_template
        self.indent = random.choice([2, 2, 2, 3, 4])
        self.list_indent = random.choice([0, self.indent])
        self.comment_rate = random.choice([0, 0.1, 0.25, 0.4])
        self.flow_rate = random.choice([0, 0, 0.15, 0.4])

    def file(self, documents: list[Mapping]) -> str:
        lines = []
        if self.chance(self.comment_rate):
            lines += [self.comment()] + self.random.choice([[], [""]])
        for position, document in enumerate(documents):
            if position > 0 or self.chance(0.15):
                lines.append("---")
            lines += self.block(document, 0) or ["{}"]
        if self.chance(self.comment_rate / 2) and not self.is_template:
            lines.append(self.comment())
        return with_random_ends(self.random, "\n".join(lines))

    def chance(self, rate: float) -> bool:
        return self.random.random() < rate

    def comment(self) -> str:
        return f"# note{next(self.numbers)}" + self.random.choice(["", "", " é", ": it's [odd]"])

    def line_end(self) -> str:
        if not self.chance(self.comment_rate):
            return ""
        return self.random.choice([" ", "  "]) + self.comment()

    def lines_above(self, column: int) -> list[str]:
        margin = " " * column
        lines = [""] if self.chance(0.06) else []
        # A line of tags renders as a blank line or as none, which would give these an owner.
        if self.chance(self.comment_rate / 4) and not self.is_template:
            if column > 0 and self.chance(0.5):
                lines.append(self.comment())
            else:
                lines += [margin + self.comment(), ""]
        while self.chance(self.comment_rate):
            lines.append(margin + self.comment())
        return lines

    def block(self, node: Mapping | Sequence, column: int) -> list[str]:
        lines = []
        margin = " " * column
        for member in members(node):
            if isinstance(member, Statement):
                lines.append(margin + member.source)
                continue
            lines += self.lines_above(column)
            if isinstance(member, Node):
                lines += self.item(member, column)
            else:
                lines += self.value(f"{margin}{member.name}:", member.value, column)
        return lines

    def item(self, node: Node, column: int) -> list[str]:
        dash = " " * column + "-"
        if not isinstance(node, Mapping) or properties(node) or self.chance(0.3):
            return self.value(dash, node, column)
        lines = self.block(node, column + 2)
        while not lines[0].strip() or lines[0].lstrip().startswith("#"):
            del lines[0]
        return [dash + lines[0][column + 1 :], *lines[1:]]

    def value(self, head: str, node: Node, column: int) -> list[str]:
        """The lines of a key or a dash, which is in `head`, with its value."""
        head = f"{head} {properties(node)}".rstrip()
        if isinstance(node, Text) and node.value.endswith("\n") and self.chance(0.85):
            return self.block_scalar(head, node.value, column)
        if not isinstance(node, Mapping | Sequence):
            source = self.scalar(node, in_flow=False)
            if source and not self.is_template and self.chance(0.03):
                return [head + self.line_end(), " " * (column + self.indent) + source]
            return [f"{head} {source}".rstrip() + self.line_end()]
        if not members(node) or (self.chance(self.flow_rate) and not has_statements(node)):
            return self.flow_lines(head, node, column)
        step = self.indent if isinstance(node, Mapping) else self.list_indent
        lines = [head + self.line_end(), *self.block(node, column + step)]
        if self.chance(self.comment_rate / 5) and not self.is_template:
            lines += [" " * (column + step) + self.comment(), ""]
        return lines

    def block_scalar(self, head: str, text: str, column: int) -> list[str]:
        header = "|+" if text.endswith("\n\n") else self.random.choice(["|", "|", "|-", ">"])
        margin = " " * (column + self.indent)
        body = [margin + line if line else "" for line in text[:-1].split("\n")]
        return [f"{head} {header}{self.line_end()}", *body]

    def flow_lines(self, head: str, node: Mapping | Sequence, column: int) -> list[str]:
        if not members(node) or self.chance(0.7):
            return [f"{head} {self.flow(node)}{self.line_end()}"]
        opening, closing = brackets(node)
        inner = column + self.indent
        lines = [f"{head} {opening}{self.line_end()}"]
        parts = self.flow_members(node)
        for position, part in enumerate(parts, 1):
            comma = "," if position < len(parts) or self.chance(0.4) else ""
            if self.chance(self.comment_rate):
                lines.append(" " * inner + self.comment())
            lines.append(" " * inner + part + comma + self.line_end())
        return [*lines, " " * inner + closing + self.line_end()]

    def flow(self, node: Node) -> str:
        if not isinstance(node, Mapping | Sequence):
            return self.scalar(node, in_flow=True)
        opening, closing = brackets(node)
        return opening + ", ".join(self.flow_members(node)) + closing

    def flow_members(self, node: Mapping | Sequence) -> list[str]:
        parts = []
        for member in members(node):
            name, value = (
                ("", member) if isinstance(member, Node) else (f"{member.name}:", member.value)
            )
            parts.append(" ".join(filter(None, [name, properties(value), self.flow(value)])))
        return parts

    def scalar(self, node: Node, in_flow: bool) -> str:
        if isinstance(node, Verbatim):
            return node.source or ("null" if in_flow else "")
        assert isinstance(node, Text)
        if can_be_plain(node.value, in_flow) and self.chance(0.75):
            return node.value
        if "\n" not in node.value and self.chance(0.6):
            return "'" + node.value.replace("'", "''") + "'"
        source = json.dumps(node.value, ensure_ascii=False)
        return source.replace("é", "\\u00e9") if self.chance(0.3) else source


def members(node: Mapping | Sequence) -> list:
    return node.entries if isinstance(node, Mapping) else node.items


def brackets(node: Mapping | Sequence) -> tuple[str, str]:
    return ("{", "}") if isinstance(node, Mapping) else ("[", "]")


def properties(node: Node) -> str:
    return " ".join(filter(None, [node.anchor and f"&{node.anchor}", node.tag]))


def has_statements(node: Node | Statement) -> bool:
    if not isinstance(node, Mapping | Sequence):
        return isinstance(node, Statement)
    return any(has_statements(getattr(member, "value", member)) for member in members(node))


def can_be_plain(text: str, in_flow: bool) -> bool:
    allowed = r"[^\W\d][\w./ -]*\w" if in_flow else r"([^\W\d]|\$)([\w./${}\[\]=,'\\ -]|:\S)*\S"
    if not re.fullmatch(allowed, text) or text.endswith(":"):
        return False
    return yaml.load(text, yaml.CSafeLoader) == text


def with_random_ends(random: Random, text: str) -> str:
    """Gives a file its line ends, and perhaps a byte order mark or no final line break."""
    if random.random() < 0.88:
        text += "\n"
    if random.random() < 0.12:
        text = text.replace("\n", "\r\n")
    return BYTE_ORDER_MARK + text if random.random() < 0.06 else text
