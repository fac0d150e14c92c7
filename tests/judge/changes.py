"""What a step does at one place of one document, to plain data and to the keys around it."""

from dataclasses import dataclass
from typing import Any

from plain import MISSING, Conflict, Key, clone, get, has, is_within, put, same, slot, spell, take


@dataclass
class Change:
    key: Key

    def apply(self, data: Any) -> None:
        raise NotImplementedError

    def follow(self, key: Key) -> Key | None:
        """Where a key of the document is afterwards, or `None` if it goes."""
        return key

    def rewrites(self, key: Key) -> bool:
        """Whether a key's value is written anew, and so need not keep its tag or its quotes."""
        return False


@dataclass
class Remove(Change):
    def apply(self, data: Any) -> None:
        take(data, self.key)

    def follow(self, key: Key) -> Key | None:
        return None if is_within(key, self.key) else shifted(key, self.key, -1)


@dataclass
class RemoveRepetition(Remove):
    """Takes out a list item that says the same as an earlier one, which gets its comments."""

    first: Key

    def follow(self, key: Key) -> Key | None:
        return self.first if key == self.key else super().follow(key)

    def rewrites(self, key: Key) -> bool:
        return key == self.key


@dataclass
class Insert(Change):
    value: Any

    def apply(self, data: Any) -> None:
        if isinstance(self.key[-1], int):
            get(data, self.key[:-1]).insert(self.key[-1], clone(self.value))
        else:
            put(data, self.key, clone(self.value))

    def follow(self, key: Key) -> Key | None:
        return shifted(key, self.key, 1)


@dataclass
class EditScalar(Change):
    """Changes the text of a scalar, which keeps its tag and its anchor."""

    value: Any

    def apply(self, data: Any) -> None:
        put(data, self.key, self.value)


@dataclass
class Overwrite(Change):
    old: Any
    value: Any

    def apply(self, data: Any) -> None:
        put(data, self.key, clone(self.value))

    def follow(self, key: Key) -> Key | None:
        """An inner key stays if the new value has its name, and an item if it has an equal one."""
        if not is_within(key, self.key):
            return key
        old, new, followed = self.old, self.value, self.key
        for level in key[len(self.key) :]:
            old = get(old, (level,))
            if isinstance(level, int):
                items = new if isinstance(new, list) else []
                level = next(
                    (index for index, item in enumerate(items) if same(item, old)), len(items)
                )
            new = get(new, (level,))
            if new is MISSING:
                return None
            followed = (*followed, level)
        return followed

    def rewrites(self, key: Key) -> bool:
        return is_within(key, self.key)


@dataclass
class Move(Change):
    to: Key
    value: Any
    """What arrives, after `map` and `wrap`."""
    is_mapped: bool = False

    def apply(self, data: Any) -> None:
        take(data, self.key)
        if is_within(self.key, self.to):
            for length in range(len(self.key) - 1, len(self.to) - 1, -1):
                if get(data, self.key[:length]) == {}:
                    take(data, self.key[:length])
        merge(data, self.to, clone(self.value))

    def follow(self, key: Key) -> Key | None:
        return self.to + key[len(self.key) :] if is_within(key, self.key) else key

    def rewrites(self, key: Key) -> bool:
        return self.is_mapped and key == self.key


@dataclass
class Spread(Change):
    """Turns each value of a key into a flag."""

    to: Key
    flags: list[Key]

    def apply(self, data: Any) -> None:
        take(data, self.key)
        for flag in self.flags:
            put(data, flag, True)

    def follow(self, key: Key) -> Key | None:
        return self.to if is_within(key, self.key) else key

    def rewrites(self, key: Key) -> bool:
        return is_within(key, self.key)


def shifted(key: Key, item: Key, by: int) -> Key:
    """The key, after a list has gained or lost an item."""
    depth = len(item) - 1
    if len(key) <= depth or not is_within(key, item[:-1]):
        return key
    index, changed = key[depth], item[-1]
    if isinstance(index, int) and isinstance(changed, int) and index >= changed:
        return (*key[:depth], index + by, *key[depth + 1 :])
    return key


def merge(data: Any, key: Key, value: Any) -> None:
    """Within one document maps merge, and anything else must agree with what is there."""
    there = get(data, key)
    if isinstance(there, dict) and isinstance(value, dict):
        for name, inner in value.items():
            if slot(there, name.lstrip("~=")) is None:
                there[name] = inner
            else:
                merge(data, (*key, name.lstrip("~=")), inner)
    elif not has(data, key) or there is None:
        put(data, key, value)
    elif not same(there, value):
        raise Conflict(f"`{spell(key)}` has another value already")
