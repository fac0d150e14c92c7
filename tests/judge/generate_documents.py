"""Random documents: plain YAML with custom tags, streams, JSON and Jinja templates."""

import json
from itertools import count
from random import Random

import yaml

from generate_data import ZONES, DataGenerator, Wishes
from layout import BYTE_ORDER_MARK, Layout, with_random_ends
from subject import Subject
from tree import Entry, Mapping, Node, Sequence, Statement, Text, Verbatim, entries_of, mappings_in

EXPRESSIONS = [
    "{{ number }}",
    "{{ stage }}",
    "'{{ stage }}'",
    '"{{ number }}"',
    "{{ stage }}.example.org",
    "{{ number | default(1) }}",
    "{{ {'a': {'b': 2}}['a']['b'] }}",
    "{% raw %}'{{ kept }}'{% endraw %}",
]


class DocumentGenerator:
    def __init__(self, random: Random, wishes: Wishes) -> None:
        self.random = random
        self.data = DataGenerator(random, wishes)
        self.chance = self.data.chance
        self.comment_numbers = count(1)

    def generate(self) -> Subject:
        writers = {"yml": self.plain, "yaml": self.stream, "json": self.json, "sls": self.template}
        files = {}
        for name in ["first", "second"][: self.random.choice([1, 1, 2])]:
            ending = self.random.choice(["yml", "yml", "yaml", "json", "sls", "sls", "sls"])
            files[f"data/{name}.{ending}"] = writers[ending]()
        return Subject(is_model=False, files=files)

    def document(self) -> Mapping:
        return self.data.mapping(self.data.some_leaves(self.random.choice([0.15, 0.7, 0.7, 0.9])))

    def add_zone(self, document: Mapping) -> Mapping:
        if self.chance(0.7):
            document.entries.append(Entry("zone", Text(self.random.choice(ZONES + ZONES[:1]))))
        return document

    def tagged_document(self) -> Mapping:
        document = self.document()
        for mapping in mappings_in(document):
            for entry in entries_of(mapping):
                if (
                    not isinstance(entry.value, Verbatim)
                    and entry.name != "engine"
                    and self.chance(0.1)
                ):
                    entry.value.tag = self.random.choice(["!Ref", "!vault"])
        self.data.add_anchors(document, [])
        return self.add_zone(document)

    def plain(self) -> str:
        return Layout(self.random, self.comment_numbers).file([self.tagged_document()])

    def stream(self) -> str:
        documents = [self.tagged_document() for _ in range(self.random.randint(2, 3))]
        return Layout(self.random, self.comment_numbers).file(documents)

    def json(self) -> str:
        data = json_value(self.add_zone(self.document()))
        indent = self.random.choice([None, 2, 4, "\t"])
        text = json.dumps(data, indent=indent, ensure_ascii=self.chance(0.5))
        text = text.replace(": 1.1", ": 1.10")
        if self.chance(0.3):
            text = text.replace("example", "ex\\u0061mple")
        return with_random_ends(self.random, text).removeprefix(BYTE_ORDER_MARK)

    def template(self) -> str:
        document = self.document()
        for mapping in mappings_in(document):
            for entry in entries_of(mapping):
                self.add_expression(entry)
            self.add_statements(mapping)
        self.add_zone(document)
        # This makes the file a template, and keeps trimming from lifting a comment to its top.
        document.entries.insert(0, Entry("built", Verbatim("{{ number }}")))
        return Layout(self.random, self.comment_numbers, is_template=True).file([document])

    def add_expression(self, entry: Entry) -> None:
        if isinstance(entry.value, Text):
            # The blank lines that tags leave would become a part of such a block.
            entry.value.value = entry.value.value.replace("\n\n", "\n")
        if entry.name in ("engine", "users") or not self.chance(0.2):
            return
        if isinstance(entry.value, Sequence):
            loop: list[Node | Statement] = [
                self.statement("for peer in peers"),
                Verbatim("{{ peer }}"),
                self.statement("endfor"),
            ]
            entry.value.items += [Text("plain"), *loop]
        elif not isinstance(entry.value, Mapping):
            entry.value = Verbatim(self.random.choice(EXPRESSIONS))

    def add_statements(self, mapping: Mapping) -> None:
        """Puts tags around one entry. Another stays outside, so that a map never renders empty."""
        if len(mapping.entries) < 2 or not self.chance(0.5):
            return
        position = self.random.randrange(len(mapping.entries))
        entry = entries_of(mapping)[position]
        is_last = position == len(mapping.entries) - 1
        condition = self.random.choice(["secure", "large"])
        roll = self.random.random()
        lines: list[Entry | Statement]
        if roll < 0.3:
            lines = [self.statement(f"if {condition}"), entry, self.statement("endif")]
        elif roll < 0.45 and not is_last:
            lines = [Statement(f"{{% if {condition} -%}}"), entry, Statement("{% endif -%}")]
        elif roll < 0.65 and not isinstance(entry.value, Mapping):
            other = Entry(entry.name, self.data.value(entry.name))
            self.add_expression(other)
            lines = [
                self.statement(f"if {condition}"),
                entry,
                self.statement("else"),
                other,
                self.statement("endif"),
            ]
        elif roll < 0.85 and isinstance(entry.value, Text | Verbatim) and entry.name != "engine":
            entry.value = Verbatim("{{ local }}")
            lines = [self.statement(f"set local = {self.random.randint(1000, 1079)}"), entry]
        else:
            lines = [Statement("{# a remark, with {{ no }} effect #}"), entry]
        mapping.entries[position : position + 1] = lines

    def statement(self, words: str) -> Statement:
        return Statement(self.random.choice(["{% ", "{%- "]) + words + " %}")


def json_value(node: Node | Statement) -> object:
    if isinstance(node, Mapping):
        return {entry.name.strip("'\""): json_value(entry.value) for entry in entries_of(node)}
    if isinstance(node, Sequence):
        return [json_value(item) for item in node.items]
    if isinstance(node, Verbatim):
        return yaml.load(node.source, yaml.CSafeLoader)
    assert isinstance(node, Text)
    return node.value
