"""The step `remove`, and `check --fix`, which removes what stands twice."""

from dataclasses import dataclass
from random import Random
from typing import Any, Self

import changes
from changes import Change
from generate_data import Wishes
from patterns import matches
from plain import Key, differences, has, prune_parents, take
from reading import Document
from state import State
from steps.base import NodePair, Step, choose_pattern, choose_user


def take_remainder(node: NodePair, key: Key) -> None:
    """An old key may stay in a node as far as a file still sets it. The files are judged apart."""
    if any(has(layer.parameters, key) for layer in node.after.layers(node.name)):
        take(node.new["parameters"], key)


@dataclass
class Remove(Step):
    kind = "remove"
    rearranges = True

    pattern: str

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls(choose_pattern(random, state)[0])

    def fields(self) -> dict[str, Any]:
        return {"remove": self.pattern}

    def changes(self, document: Document) -> list[Change]:
        found = matches(self.pattern, document.parameters)
        return [changes.Remove(document.root + match.key) for match in reversed(found)]

    def judge_node(self, node: NodePair) -> list[str]:
        if not self.rearranges:
            return []
        old, new = node.old["parameters"], node.new["parameters"]
        keys = [match.key for match in matches(self.pattern, old)]
        for key in keys:
            if node.is_edited_at(key) or not has(new, key):
                take(old, key)
                take_remainder(node, key)
        for layer in node.before.layers(node.name):
            keys += [match.key for match in matches(self.pattern, layer.parameters)]
        prune_parents(old, keys)
        prune_parents(new, keys)
        return differences(node.old, node.new)


class RemoveInList(Remove):
    """A node's list is made of several files' lists, so only the files show what an item is."""

    kind = "remove in a list"
    wishes = Wishes(users=True)
    rearranges = False

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls(choose_user(random, state) + random.choice(["", ":shell"]))


@dataclass
class Fix(Step):
    kind = "check --fix"
    wishes = Wishes(model=True, duplicates=True)
    takes_scope = False
    rearranges = True

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls()

    def command(self) -> list[str]:
        return ["check", "--fix", "--select", "duplicate-key,duplicate-include", "--deny-warnings"]

    def changes(self, document: Document) -> list[Change]:
        """A key that stands twice is one key as data, so only includes change."""
        found: list[Change] = []
        for index, name in reversed(list(enumerate(document.includes))):
            first = document.includes.index(name)
            if first < index:
                found.append(changes.RemoveRepetition(("classes", index), ("classes", first)))
        return found

    def judge_node(self, node: NodePair) -> list[str]:
        faults = differences(node.old, node.new)
        for layer in node.after.layers(node.name):
            if node.is_complete and not layer.is_read_only and layer.outline.duplicates():
                faults.append(f"{layer.path} still has a key twice")
        return faults
