"""Plain data: maps, lists and scalars, and the keys that lead into them.

A map may spell a name with the prefix `~` or `=`. A key never has the prefix.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

Key = tuple[str | int, ...]

MISSING: Any = type("Missing", (), {"__repr__": lambda self: "nothing"})()


class Conflict(Exception):
    """A value cannot go where it should, so only a refusal is right."""


def bare(name: str) -> str:
    return name[1:] if name.startswith(("~", "=")) else name


def spell(key: Key) -> str:
    return ":".join(str(level) for level in key)


def is_within(key: Key, outer: Key) -> bool:
    return key[: len(outer)] == outer


def overlap(first: Key, second: Key) -> bool:
    return is_within(first, second) or is_within(second, first)


def enters_list(key: Key) -> bool:
    return any(isinstance(level, int) for level in key)


def slot(container: Any, level: str | int) -> str | int | None:
    """The index or the spelling under which a container holds one level of a key."""
    if isinstance(container, list) and isinstance(level, int):
        return level if level < len(container) else None
    if isinstance(container, dict) and isinstance(level, str):
        for spelling in (level, "~" + level, "=" + level):
            if spelling in container:
                return spelling
    return None


def get(data: Any, key: Key) -> Any:
    for level in key:
        found = slot(data, level)
        if found is None:
            return MISSING
        data = data[found]
    return data


def has(data: Any, key: Key) -> bool:
    return get(data, key) is not MISSING


def take(data: Any, key: Key) -> Any:
    parent = get(data, key[:-1])
    found = slot(parent, key[-1])
    return MISSING if found is None else parent.pop(found)


def put(data: Any, key: Key, value: Any) -> None:
    """Sets a key. Parents that are missing or null become maps."""
    parent = get(data, key[:-1])
    if parent is MISSING or parent is None:
        parent = {}
        put(data, key[:-1], parent)
    found = slot(parent, key[-1])
    if found is None and not isinstance(parent, dict):
        raise Conflict(f"`{spell(key[:-1])}` is no map")
    parent[key[-1] if found is None else found] = value


def clone(data: Any) -> Any:
    """A deep copy in which an alias shares nothing with its anchor."""
    if isinstance(data, dict):
        return {name: clone(value) for name, value in data.items()}
    if isinstance(data, list):
        return [clone(item) for item in data]
    return data


def children(data: Any) -> list[tuple[str | int, Any]]:
    if isinstance(data, dict):
        return [(bare(name), value) for name, value in data.items()]
    return list(enumerate(data)) if isinstance(data, list) else []


def walk(data: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Every key below `data` with its value, parents first."""
    for level, value in children(data):
        yield (*key, level), value
        yield from walk(value, (*key, level))


def prune_parents(data: Any, keys: Iterable[Key]) -> None:
    """Takes out the parents of these keys that hold nothing. List items stay."""
    for key in keys:
        for length in range(len(key) - 1, 0, -1):
            if isinstance(key[length - 1], str) and get(data, key[:length]) in ({}, []):
                take(data, key[:length])


def differences(expected: Any, actual: Any, key: Key = ()) -> list[str]:
    """Unlike `==`, this tells `1` from `true` and from `1.0`."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        found = []
        for name in {**expected, **actual}:
            found += differences(
                expected.get(name, MISSING), actual.get(name, MISSING), (*key, name)
            )
        return found
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        found = []
        for index, item in enumerate(expected):
            found += differences(item, actual[index], (*key, index))
        return found
    if type(expected) is type(actual) and expected == actual:
        return []
    return [f"`{spell(key)}` is {actual!r} but should be {expected!r}"]


def same(first: Any, second: Any) -> bool:
    return not differences(first, second)


def without_reference_paths(data: Any) -> Any:
    """The same data, with the keys that references and queries read left out."""
    if isinstance(data, dict):
        return {name: without_reference_paths(value) for name, value in data.items()}
    if isinstance(data, list):
        return [without_reference_paths(item) for item in data]
    if isinstance(data, str):
        return re.sub(r"(?<!\\)\$\{(?:[^{}]|\{[^{}]*\})*\}|self:\S+", "${}", data)
    return data
