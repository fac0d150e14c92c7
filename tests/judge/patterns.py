"""The key patterns of rules, matched against plain data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plain import Key, children, get, spell


@dataclass(frozen=True)
class Match:
    key: Key
    captures: tuple[Key, ...] = ()

    def fill(self, target: str) -> Key:
        """The key that a step's `to` names for this match."""
        for number, captured in enumerate(self.captures, 1):
            target = target.replace(f"${number}", spell(captured))
        levels: list[str | int] = [level for level in target.split(":") if level]
        for position, level in enumerate(self.key[: len(levels)]):
            if isinstance(level, int):
                levels[position] = level
        return tuple(levels)


def matches(pattern: str, data: Any) -> list[Match]:
    return list(_descend(pattern.split(":"), data, Match(())))


def _descend(levels: list[str], data: Any, so_far: Match) -> Iterator[Match]:
    if not levels:
        yield so_far
    elif levels[0] == "**":
        for key, value in _maps_below(data, ()):
            yield from _descend(levels[1:], value, Match(so_far.key + key, (*so_far.captures, key)))
    else:
        for name, value in children(data):
            captures = _match_level(levels[0], name, value)
            if captures is not None:
                found = Match((*so_far.key, name), so_far.captures + captures)
                yield from _descend(levels[1:], value, found)


def _maps_below(data: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    yield key, data
    for name, value in children(data):
        yield from _maps_below(value, (*key, name))


def _match_level(level: str, name: str | int, value: Any) -> tuple[Key, ...] | None:
    """What one level of a pattern captures, or `None` if it does not match."""
    if selector := re.fullmatch(r"\[(\w+)=(.*)\]", level):
        return () if isinstance(name, int) and get(value, (selector[1],)) == selector[2] else None
    if level == "*":
        return ((name,),)
    if level.startswith("{"):
        return ((name,),) if name in level[1:-1].split(",") else None
    if level.endswith("*"):
        is_match = isinstance(name, str) and name.startswith(level[:-1])
        return ((str(name)[len(level) - 1 :],),) if is_match else None
    return () if str(name) == level else None
