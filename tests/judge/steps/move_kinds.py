"""The kinds of `move`, each with the way in which it chooses its keys."""

from random import Random
from typing import Any, Self

from generate_data import BLOCKS, WORDS, Wishes
from plain import Key, overlap, spell
from state import State
from steps.base import NEW_NAMES, choose_key, choose_user, is_scalar
from steps.move import Move
from steps.move_choices import MoveWithInference, MoveWithSpread


def choose_new_key(random: Random, old: Key) -> Key:
    """A key beside the old one, in another block, or under new parents."""
    name = random.choice(NEW_NAMES)
    block = random.choice([block for block in BLOCKS if block != old[0]])
    return random.choice(
        [(*old[:-1], name), (*old[:-1], name), (block, name), (name, "inner", old[-1]), (name,)]
    )


def is_block(key: Key, value: Any) -> bool:
    return isinstance(value, dict) and bool(value)


class Plain(Move):
    kind = "move"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old, _ = choose_key(random, state)
        return cls(spell(old), spell(choose_new_key(random, old)))


class Command(Plain):
    kind = "mv"
    takes_scope = False

    def command(self) -> list[str]:
        return ["mv", self.pattern, self.to]


class Wildcards(Move):
    kind = "move with wildcards"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        key, _ = choose_key(random, state, lambda key, value: len(key) > 1)
        parent, rest = spell(key[:-1]), spell(key[1:])
        choices = [
            (f"{parent}:*", "fresh:$1"),
            (f"{parent}:*", "fresh:$1:value"),
            (f"{parent}:{str(key[-1])[:2]}*", f"{parent}:group:x$1"),
            (f"*:{rest}", "$1:fresh"),
            (f"{{web,{key[0]}}}:{rest}", "fresh:$1"),
            (f"**:{key[-1]}", "$1:fresh"),
        ]
        return cls(*random.choice(choices))


class IntoChild(Move):
    kind = "move into a child"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old, _ = choose_key(random, state)
        return cls(spell(old), spell((*old, random.choice(NEW_NAMES))))


class IntoParent(Move):
    kind = "move into a parent"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old, _ = choose_key(random, state, lambda key, value: len(key) > 1 and is_block(key, value))
        return cls(spell(old), spell(old[:-1]))


class Merging(Move):
    kind = "move that merges"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old, moved = choose_key(random, state)

        def is_alike(key: Key, value: Any) -> bool:
            has_same_shape = type(value) is type(moved) or (is_scalar(value) and is_scalar(moved))
            return has_same_shape and not overlap(key, old)

        new, _ = choose_key(random, state, is_alike)
        return cls(spell(old), spell(new))


class Wrapping(Move):
    kind = "move with wrap"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        old, _ = choose_key(random, state, lambda key, value: is_scalar(value))
        return cls(spell(old), spell(choose_new_key(random, old)), wrap=True)


class Mapping(Move):
    kind = "move with map"

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        # `map` cannot see what a template's tag renders to, so it gets a word that is written out.
        old, value = choose_key(random, state, lambda key, value: value in WORDS)
        wrap = random.random() < 0.5
        mapped = random.choice([[], ["a", "no"]] if wrap else ["mapped", "1e3", 5, "a: b"])
        return cls(spell(old), spell(choose_new_key(random, old)), wrap, {value: mapped})


class InList(Move):
    kind = "move in a list"
    wishes = Wishes(users=True)
    rearranges = False

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        user = choose_user(random, state)
        return cls(f"{user}:shell", f"{user}:{random.choice(['login', 'login:shell'])}")


class Inferring(MoveWithInference):
    kind = "move with infer"
    wishes = Wishes(engines=True)

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls("net:engine", "net:engines", wrap=random.random() < 0.7)


class Spreading(MoveWithSpread):
    kind = "move with spread"
    wishes = Wishes(engines=True)

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        return cls("net:engine", random.choice(["net", "net", "plugins"]))
