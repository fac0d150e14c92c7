"""The steps on classes: `replace-include`, `add-include`, `remove-include` and `move-class`."""

from dataclasses import dataclass
from random import Random
from typing import Any, Self

from changes import Change, EditScalar, Insert, Remove, RemoveRepetition
from generate_data import Wishes
from generate_model import ABSENT_CLASS, PASSED_OVER_CLASS
from plain import differences
from reading import Document
from state import State
from steps.base import NodePair, NothingToChoose, Step


def renamed(name: str, old: str, new: str) -> str:
    """`old` and `new` are names, or prefixes that end in `.*`."""
    if old.endswith(".*") and name.startswith(old[:-1]):
        return new[:-1] + name.removeprefix(old[:-1])
    return new if name == old else name


def choose_include(random: Random, state: State) -> str:
    names = [
        name for document in state.writable() for name in document.includes if name != ABSENT_CLASS
    ]
    if not names:
        raise NothingToChoose
    return random.choice(names)


def choose_newcomer(random: Random, state: State, beside: str) -> str:
    """Mostly a class that can stand beside this include without including itself."""
    includers = {document.name for document in state.writable() if beside in document.includes}
    names = []
    for name, document in state.documents.items():
        is_cyclic = any(layer.name in includers for layer in state.layers(name))
        if document.is_class and name != beside and (not is_cyclic or random.random() < 0.05):
            names.append(name)
    if not names:
        raise NothingToChoose
    return random.choice(names)


@dataclass
class ReplaceInclude(Step):
    kind = "replace-include"
    wishes = Wishes(model=True, twins=True)

    old: str
    new: str

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old = choose_include(random, state)
        if old.startswith("app.") and random.random() < 0.4:
            return cls("app.*", "next.*")
        return cls(old, choose_newcomer(random, state, old))

    def fields(self) -> dict[str, Any]:
        return {"replace-include": self.old, "with": self.new}

    def changes(self, document: Document) -> list[Change]:
        """A class counts at its first mention, so a second one that the step would make goes."""
        names = [renamed(name, self.old, self.new) for name in document.includes]
        arriving = {new for old, new in zip(document.includes, names) if old != new}
        changes: list[Change] = []
        for index, name in reversed(list(enumerate(names))):
            if name in arriving and names.index(name) < index:
                changes.append(RemoveRepetition(("classes", index), ("classes", names.index(name))))
            elif name != document.includes[index]:
                changes.append(EditScalar(("classes", index), name))
        return changes


@dataclass
class AddInclude(Step):
    kind = "add-include"
    wishes = Wishes(model=True, twins=True)

    name: str
    side: str
    anchor: str
    # The class and all that it includes, in which it would include itself.
    layers: frozenset[str]

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        anchor = choose_include(random, state)
        name = choose_newcomer(random, state, anchor)
        layers = frozenset(layer.name for layer in state.layers(name))
        return cls(name, random.choice(["before", "after"]), anchor, layers)

    def fields(self) -> dict[str, Any]:
        return {"add-include": self.name, self.side: self.anchor}

    def changes(self, document: Document) -> list[Change]:
        places = [index for index, name in enumerate(document.includes) if name == self.anchor]
        if not places or self.name in document.includes or document.name in self.layers:
            return []
        index = places[0] if self.side == "before" else places[-1] + 1
        return [Insert(("classes", index), self.name)]


@dataclass
class RemoveInclude(Step):
    kind = "remove-include"
    wishes = Wishes(model=True)

    name: str

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls(choose_include(random, state))

    def fields(self) -> dict[str, Any]:
        return {"remove-include": self.name}

    def changes(self, document: Document) -> list[Change]:
        places = [index for index, name in enumerate(document.includes) if name == self.name]
        return [Remove(("classes", index)) for index in reversed(places)]


@dataclass
class MoveClass(Step):
    kind = "move-class"
    wishes = Wishes(model=True)
    takes_scope = False
    rearranges = True

    old: str
    new: str

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old = random.choice([document.name for document in state.writable() if document.is_class])
        if random.random() < 0.3:
            return cls(old.partition(".")[0] + ".*", random.choice(["role.*", "role.inner.*"]))
        if "reclass-config.yml" in state.files and random.random() < 0.5:
            return cls(old, PASSED_OVER_CLASS)
        return cls(old, random.choice(["app.other", "role.main", "top", "site.inner.main"]))

    def fields(self) -> dict[str, Any]:
        return {"move-class": self.old, "to": self.new}

    def new_name(self, name: str) -> str:
        # A folder moves with its `init.yml`.
        return self.new[:-2] if name + ".*" == self.old else renamed(name, self.old, self.new)

    def changes(self, document: Document) -> list[Change]:
        changes: list[Change] = []
        for index, name in enumerate(document.includes):
            if self.new_name(name) != name:
                changes.append(EditScalar(("classes", index), self.new_name(name)))
        return changes

    def judge_node(self, node: NodePair) -> list[str]:
        names = [
            name if name in node.after.documents else self.new_name(name)
            for name in node.old["classes"]
        ]
        node.old["classes"] = list(dict.fromkeys(names))
        return differences(node.old, node.new)
