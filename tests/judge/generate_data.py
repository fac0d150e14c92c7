"""Random data for classes, nodes and documents.

A name always holds the same kind of value, so that any layers can merge. All files of one seed
draw on one small set of keys, so that they override each other.
"""

import copy
from dataclasses import dataclass
from itertools import count
from random import Random

from tree import Entry, Mapping, Node, Sequence, Text, Verbatim, entries_of, mappings_in

BLOCKS = ["web", "db", "cache", "ntp", "proxy"]
INNER_BLOCKS = ["tls", "tls", "limits", "limits", "réseau", "start here", "80", "on"]
SCALARS = ["port", "host", "mode", "release", "debug", "log_level", "log_file", "banner"]
ODD_SCALARS = ["8080", "'443'", "'no'", '"a.b"', "clé"]
LISTS = ["hosts", "packages"]
ENGINES = ["calico", "flannel", "weave"]
USERS = ["ann", "bob", "eve"]
ZONES = ["north", "south"]

WORDS = ["old.example.org", "a.example.org", "latest", "default", "plain", "strict", "café old"]
ODD_WORDS = [
    "no",
    "1e3",
    "0o17",
    "1.10",
    "",
    "a: b",
    "x #y",
    "it's old",
    "a, b",
    "C:\\udev",
    "old 😀",
]
LINES = ["Welcome\nto old.example.org\n", "one\n# no comment\n  two\n", "kept old\n\n"]
SPELLINGS = [
    "80",
    "80",
    "443",
    "0x1F",
    "0644",
    "1.10",
    "1e3",
    "true",
    "yes",
    "off",
    "1:30",
    "~",
    "",
]

Names = tuple[str, ...]


@dataclass(frozen=True)
class Wishes:
    """What a kind of step needs of the files, so that it has something to do."""

    model: bool = False
    engines: bool = False
    users: bool = False
    duplicates: bool = False
    twins: bool = False


class DataGenerator:
    def __init__(self, random: Random, wishes: Wishes) -> None:
        self.random = random
        self.wishes = wishes
        self.anchor_numbers = count(1)
        self.anchor_rate = random.choice([0, 0, 0.1, 0.25])
        self.has_engine_lists = self.chance(0.3)
        self.leaves = self.choose_leaves()

    def chance(self, rate: float) -> bool:
        return self.random.random() < rate

    def choose_leaves(self) -> list[Names]:
        leaves: list[Names] = [(name,) for name in self.leaf_names(1)]
        for block in self.random.sample(BLOCKS, self.random.randint(2, 3)):
            leaves += [(block, name) for name in self.leaf_names(self.random.randint(1, 4))]
            if self.chance(0.6):
                inner = self.random.choice(INNER_BLOCKS)
                leaves += [
                    (block, inner, name) for name in self.leaf_names(self.random.randint(1, 2))
                ]
        if self.wishes.users or self.chance(0.15):
            leaves.append(("users",))
        if self.wishes.engines:
            leaves += [
                ("net", "engine"),
                ("net", "mtu"),
                ("net", self.random.choice(ENGINES), "mtu"),
            ]
        return leaves

    def leaf_names(self, amount: int) -> list[str]:
        names = self.random.sample(SCALARS + LISTS, amount)
        return names + [self.random.choice(ODD_SCALARS)] if self.chance(0.15) else names

    def some_leaves(self, share: float) -> list[Names]:
        chosen = [leaf for leaf in self.leaves if self.chance(share)] or self.leaves[:1]
        self.random.shuffle(chosen)
        return chosen

    def mapping(self, leaves: list[Names]) -> Mapping:
        root = Mapping()
        for leaf in leaves:
            place(root, leaf, self.value(leaf[-1]))
        unused = [block for block in BLOCKS if all(leaf[0] != block for leaf in leaves)]
        if self.chance(0.2):
            root.entries.append(Entry(self.random.choice(unused), Mapping()))
        return root

    def value(self, name: str) -> Node:
        if name == "engine":
            engines = self.random.sample(ENGINES, self.random.randint(1, 2))
            return (
                Sequence([Text(engine) for engine in engines])
                if self.has_engine_lists
                else Text(engines[0])
            )
        if name == "users":
            return Sequence([self.user(user) for user in self.random.sample(USERS, 2)])
        if name in LISTS:
            return Sequence(
                [Text(word) for word in self.random.sample(WORDS, self.random.randint(0, 3))]
            )
        if name == "banner":
            return Text(self.random.choice(LINES))
        return self.scalar()

    def user(self, name: str) -> Mapping:
        entries = [Entry("name", Text(name)), Entry("shell", self.scalar())]
        if self.chance(0.5):
            entries.append(Entry("home", self.scalar()))
        self.random.shuffle(entries)
        return Mapping(list(entries))

    def scalar(self) -> Node:
        roll = self.random.random()
        if roll < 0.5:
            return Text(self.random.choice(WORDS))
        if roll < 0.65:
            return Text(self.random.choice(ODD_WORDS))
        if roll < 0.93:
            return Verbatim(self.random.choice(SPELLINGS))
        tag, source = self.random.choice(
            [("!!str", "80"), ("!!int", "'7'"), ("!!float", "1"), ("!!str", "no")]
        )
        return Verbatim(source, tag=tag)

    def add_anchors(self, mapping: Mapping, anchored: list[Node]) -> None:
        """`anchored` holds the values that are complete before this map starts."""
        maps = [node for node in anchored if isinstance(node, Mapping)]
        if maps and self.chance(0.4):
            mapping.entries.insert(0, Entry("<<", Verbatim(f"*{self.random.choice(maps).anchor}")))
        for entry in entries_of(mapping):
            if entry.name.lstrip("~=") in ("<<", "engine", "users", "net"):
                continue
            alike = [node for node in anchored if shape(node) is shape(entry.value)]
            if alike and self.chance(0.15 if isinstance(entry.value, Mapping) else 0.35):
                entry.value = Verbatim(f"*{self.random.choice(alike).anchor}")
                continue
            if isinstance(entry.value, Mapping):
                self.add_anchors(entry.value, anchored)
            if self.chance(self.anchor_rate):
                entry.value.anchor = f"a{next(self.anchor_numbers)}"
                anchored.append(entry.value)

    def add_equal_duplicates(self, root: Mapping) -> None:
        for mapping in reversed(mappings_in(root)):
            entries = [entry for entry in entries_of(mapping) if entry.name != "<<"]
            if not entries or not self.chance(0.2):
                continue
            entry = self.random.choice(entries)
            # An anchor may stand only once, and the layout may write several lines in two ways.
            if "anchor='a" not in repr(entry) and "\\n" not in repr(entry):
                mapping.entries.append(copy.deepcopy(entry))


def shape(node: Node) -> type:
    return type(node) if isinstance(node, Mapping | Sequence) else Text


def place(root: Mapping, names: Names, value: Node) -> None:
    """Sets a key, and makes the parents that are missing."""
    for entry in entries_of(root):
        if entry.name != names[0]:
            continue
        if len(names) == 1:
            entry.value = value
        elif isinstance(entry.value, Mapping):
            place(entry.value, names[1:], value)
        return
    root.entries.append(Entry(names[0], Mapping()))
    place(root, names, value)
