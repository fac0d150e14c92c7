"""The steps that change values: `set`, `add` and `replace`."""

from dataclasses import dataclass
from random import Random
from typing import Any, Self

from aliases import followers
from changes import Change, EditScalar, Insert, Overwrite
from generate_data import BLOCKS, Wishes
from patterns import matches
from plain import MISSING, Key, differences, get, has, is_within, same, spell, walk
from reading import Document
from state import State
from steps.base import NEW_NAMES, NodePair, Step, choose_key, choose_pattern, choose_user, is_scalar

SCALARS = [
    "fresh",
    "new.example.net",
    8443,
    2.5,
    True,
    "no",
    "1e3",
    "1234e56",
    "0o17",
    "1.10",
    "007",
]
SCALARS += [
    "a: b",
    "x #y",
    "it's",
    "a, [b]",
    "é 😀",
    "C:\\new",
    "*star",
    "",
    "two\nlines\n",
    "no\nend",
]

REPLACEMENTS = [
    ("old.example.org", "new.example.net"),
    ("example.org", "eu.example.org"),
    ("old", "new"),
    ("old", 'it\'s "é"'),
    ("old", "a: b #c"),
    ("default", "shop"),
    ("latest", "1e3"),
    ("latest", "no"),
    ("plain", "a, b"),
    ("strict", "C:\\new"),
    ("dev", "sys"),
    ("80", "81"),
    ("stage", "phase"),
    ("domain", "address"),
]


def value_like(random: Random, old: Any) -> Any:
    """A new value that can stand in the old one's place, and keeps some of its members."""
    if isinstance(old, list):
        items = [item for item in old if random.random() < 0.6]
        items.insert(random.randint(0, len(items)), random.choice(SCALARS))
        return items
    if isinstance(old, dict):
        kept = {
            name: value
            for name, value in old.items()
            if name.isidentifier() and name not in ("on", "no", "True")
        }
        kept = {
            name: value
            for name, value in kept.items()
            if is_scalar(value) and random.random() < 0.7
        }
        return {name: value for name, value in kept.items() if "${" not in str(value)} | {
            "extra": random.choice(SCALARS)
        }
    return random.choice(SCALARS)


@dataclass
class Set(Step):
    kind = "set"

    pattern: str
    value: Any
    guard: Any = MISSING

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        pattern, old = choose_pattern(random, state)
        return cls(pattern, value_like(random, old))

    def fields(self) -> dict[str, Any]:
        guard = {} if self.guard is MISSING else {"from": self.guard}
        return {"set": self.pattern, "value": self.value} | guard

    def changes(self, document: Document) -> list[Change]:
        changes: list[Overwrite] = []
        for match in matches(self.pattern, document.parameters):
            old = get(document.parameters, match.key)
            if not same(old, self.value) and (self.guard is MISSING or same(old, self.guard)):
                changes.append(Overwrite(document.root + match.key, old, self.value))
        return [*changes, *followers(document, changes)]


class SetFrom(Set):
    kind = "set from"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        key, old = choose_key(
            random, state, lambda key, value: isinstance(value, str) and value[:3].isalpha()
        )
        return cls(spell(key), value_like(random, old), guard=old)


class SetInList(Set):
    kind = "set in a list"
    wishes = Wishes(users=True)

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls(f"{choose_user(random, state)}:shell", random.choice(SCALARS))


@dataclass
class Add(Step):
    kind = "add"

    key: Key
    value: Any

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        key, old = choose_key(
            random, state, lambda key, value: "${" not in str(value) and "$[" not in str(value)
        )
        if not isinstance(old, dict) and random.random() < 0.5:
            return cls(key, value_like(random, old))
        parent = (
            key
            if isinstance(old, dict)
            else random.choice([key[:-1], (random.choice(BLOCKS), "inner")])
        )
        return cls(
            (*parent, random.choice(NEW_NAMES)), value_like(random, random.choice(["", "", [], {}]))
        )

    def fields(self) -> dict[str, Any]:
        return {"add": spell(self.key), "value": self.value}

    def changes(self, document: Document) -> list[Change]:
        if has(document.parameters, self.key):
            return []
        return [Insert(document.root + self.key, self.value)]

    def may_pass_over(self, document: Document) -> bool:
        return document.is_layer

    def judge_node(self, node: NodePair) -> list[str]:
        old = get(node.old["parameters"], self.key)
        new = get(node.new["parameters"], self.key)
        if old is not MISSING:
            return differences(old, new, self.key)
        # A class that stands in for a node may leave the key to a class that includes it.
        is_included = any(node.name in other.includes for other in node.before.documents.values())
        if new is MISSING and (is_included or not self.applies_to_all_of(node)):
            return []
        return differences(self.value, new, self.key)


@dataclass
class Replace(Step):
    kind = "replace"

    text: str
    replacement: str
    within: Key = ()

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        everything = "".join(state.files[document.path] for document in state.writable())
        present = [pair for pair in REPLACEMENTS if pair[0] in everything]
        return cls(*random.choice(present or REPLACEMENTS))

    def fields(self) -> dict[str, Any]:
        within = {"in": spell(self.within)} if self.within else {}
        return {"replace": self.text, "with": self.replacement} | within

    def changes(self, document: Document) -> list[Change]:
        changes: list[Change] = []
        for key, old in walk(document.parameters):
            if not is_within(key, self.within):
                continue
            if isinstance(old, str) and self.text in old:
                # Text that is the replacement already stays, so that the step settles.
                pieces = old.split(self.replacement) if self.text in self.replacement else [old]
                new = self.replacement.join(
                    piece.replace(self.text, self.replacement) for piece in pieces
                )
                changes.append(EditScalar(document.root + key, new))
            elif type(old) is int and str(old) == self.text:
                changes.append(EditScalar(document.root + key, int(self.replacement)))
        return changes


class ReplaceIn(Replace):
    kind = "replace in"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        step = super().choose(random, state)
        step.within, _ = choose_key(random, state, lambda key, value: step.text in str(value))
        return step
