"""Reads a file with PyYAML, Python's json or Jinja, into the documents that the judges compare."""

import json
import re
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import jinja2
import yaml

from layout import BYTE_ORDER_MARK
from outline import Mark, Outline, key_name, outlines
from plain import Key, walk
from subject import READ_ONLY_FOLDER

JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
JINJA_COMMENT_LINE = re.compile(r"^( *)\{# .* #\}(?=\r?$)", re.MULTILINE)

# A step may rename `stage` to `phase`. No value here holds a text that a step replaces.
VARIABLES = {"number": 5432, "stage": "blue", "phase": "blue"}
CONDITIONS: dict[str, list] = {
    "secure": [True, False],
    "large": [True, False],
    "peers": [["p1", "p2"], []],
}


class Unreadable(Exception):
    pass


@dataclass
class Document:
    """A class, a node, one document of a stream, or one rendering of a template."""

    name: str
    path: str
    data: Any
    outline: Outline = field(default_factory=Outline)
    text: str = ""
    """The YAML of its file, or of one rendering."""
    position: int = 0
    """Among the documents of that text."""

    @property
    def is_layer(self) -> bool:
        return self.path.startswith(("classes/", "nodes/"))

    @property
    def is_class(self) -> bool:
        return self.path.startswith("classes/")

    @property
    def is_read_only(self) -> bool:
        return self.path.startswith(READ_ONLY_FOLDER)

    @property
    def root(self) -> Key:
        """Where the keys of steps start."""
        return ("parameters",) if self.is_layer else ()

    @property
    def parameters(self) -> Any:
        return self.data.get("parameters") if self.is_layer else self.data

    @property
    def includes(self) -> list[str]:
        return (self.data.get("classes") or []) if self.is_layer else []


class DocumentLoader(yaml.CSafeLoader):
    """Gives every key as a string, and a value with a custom tag as if it had none."""

    is_layer = False

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        self.flatten_mapping(node)
        data = {}
        for key, value in node.value:
            data[key_name(key.value, key.style, self.is_layer)] = self.construct_object(
                value, deep=True
            )
        return data

    def construct_tagged(self, _tag: str, node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node)
        if isinstance(node, yaml.SequenceNode):
            return self.construct_sequence(node, deep=True)
        return node.value


class LayerLoader(DocumentLoader):
    is_layer = True


DocumentLoader.add_multi_constructor("!", DocumentLoader.construct_tagged)


def read(path: str, text: str) -> list[Document]:
    text = text.removeprefix(BYTE_ORDER_MARK)
    try:
        if path.startswith(("classes/", "nodes/")):
            return [read_layer(path, text)]
        if path.endswith(".json"):
            return [read_json(path, text)]
        if path.endswith(".sls"):
            return read_template(path, text)
        return read_stream(path, path, text) if path.startswith("data/") else []
    except (yaml.YAMLError, jinja2.TemplateError, ValueError, TypeError) as error:
        raise Unreadable(f"{path} cannot be read: {error}") from error


def read_layer(path: str, text: str) -> Document:
    """Its includes get their full names, so that a relative one equals what it stands for."""
    name = path.split("/", 1)[1].removesuffix(".yml").removesuffix("/init").replace("/", ".")
    data = yaml.load(text, LayerLoader) or {}
    document = Document(name, path, data, outlines(text, is_layer=True)[0], text)
    for index, include in enumerate(document.includes):
        dots = len(include) - len(include.lstrip("."))
        if dots:
            document.includes[index] = ".".join([*name.split(".")[:-dots], include[dots:]])
    return document


def read_stream(name: str, path: str, text: str) -> list[Document]:
    documents: list[Document] = []
    for data, outline in zip(yaml.load_all(text, DocumentLoader), outlines(text, is_layer=False)):
        position = len(documents)
        documents.append(Document(f"{name} #{position + 1}", path, data, outline, text, position))
    return documents


def read_json(path: str, text: str) -> Document:
    document = Document(path, path, json.loads(text))
    for key, value in walk(json.loads(text, parse_float=str.encode)):
        if isinstance(value, bytes):
            document.outline.marks.add(Mark(key, "spelling", value.decode()))
    return document


def read_template(path: str, text: str) -> list[Document]:
    """Renders it for all values of the conditions."""
    template = JINJA.from_string(text)
    # Rendered as a blank line, Jinja's own comment would part the comments above it from their key.
    with_remarks = JINJA.from_string(JINJA_COMMENT_LINE.sub(r"\1# remark", text))
    documents = []
    for values in product(*CONDITIONS.values()):
        conditions = dict(zip(CONDITIONS, values))
        name = f"{path} with {conditions}"
        rendered = read_stream(name, path, template.render(VARIABLES | conditions))
        remarked = outlines(with_remarks.render(VARIABLES | conditions), is_layer=False)
        for document, outline in zip(rendered, remarked):
            document.outline = outline
        documents += rendered
    return documents


def template_tags(text: str) -> list[str]:
    """The tags as Jinja's lexer finds them, without the space that they trim."""
    tags = []
    for _, kind, source in JINJA.lex(text):
        if kind.endswith("_begin") or kind == "raw_end":
            tags.append(source)
        elif kind != "data":
            tags[-1] += source
    return [tag.strip() for tag in tags]
