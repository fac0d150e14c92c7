"""What `move` means, for one document and for one node."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import changes
from changes import Change
from patterns import matches
from plain import (
    MISSING,
    Conflict,
    Key,
    clone,
    differences,
    get,
    has,
    is_within,
    prune_parents,
    put,
    same,
    spell,
    take,
    without_reference_paths,
)
from reading import Document
from state import State
from steps.base import NodePair, Step, is_scalar
from steps.remove import take_remainder


@dataclass(frozen=True)
class Route:
    old: Key
    new: Key

    def child(self, name: str) -> "Route":
        return Route((*self.old, name), (*self.new, name))


@dataclass
class Move(Step):
    rearranges = True

    pattern: str
    to: str
    wrap: bool = False
    mapping: dict[str, Any] = field(default_factory=dict)

    def fields(self) -> dict[str, Any]:
        fields = {
            "move": self.pattern,
            "to": self.to,
            "wrap": self.wrap and "list",
            "map": self.mapping,
        }
        return {name: value for name, value in fields.items() if value}

    def routes(self, parameters: Any) -> list[Route]:
        routes = []
        for match in matches(self.pattern, parameters):
            route = Route(match.key, match.fill(self.to))
            if not has_arrived(route, get(parameters, route.old)):
                routes.append(route)
        return routes

    def new_keys(self, route: Route) -> list[Key]:
        """Where the step may write for one old key."""
        return [route.new]

    def is_mapped(self, value: Any) -> bool:
        return isinstance(value, str) and value in self.mapping

    def converted(self, value: Any) -> Any:
        if self.is_mapped(value):
            return clone(self.mapping[value])
        return [value] if self.wrap and is_scalar(value) else value

    def changes(self, document: Document) -> list[Change]:
        found: list[Change] = []
        for route in self.routes(document.parameters):
            value = get(document.parameters, route.old)
            old, new = document.root + route.old, document.root + route.new
            found.append(changes.Move(old, new, self.converted(value), self.is_mapped(value)))
        return found

    def left_to_nodes(self, data: Any, before: State) -> Any:
        """A new key may hold inherited values and `~`, and references follow the old one."""
        if not self.rearranges:
            return data
        keys = []
        for document in before.documents.values():
            for route in self.routes(document.parameters):
                keys += [("parameters", *key) for key in self.new_keys(route)]
        data = without_reference_paths(data)
        for key in keys:
            take(data, key)
        prune_parents(data, keys)
        return data

    def judge_node(self, node: NodePair) -> list[str]:
        """A key that is moved in one layer must be moved for the node. Others may be, or not."""
        if not self.rearranges:
            return []
        certain: list[Route] = []
        possible: list[Route] = []
        for route in self.routes(node.old["parameters"]):
            is_edited = any(node.is_edited_at(key) for key in [route.old, *self.new_keys(route)])
            is_written = last_layer(node, route.old) >= 0
            is_due = self.applies_to_all_of(node) and not is_up_to_read_only_class(node, route)
            is_due = is_due or (is_edited and not is_within(route.old, route.new))
            (certain if is_written and is_due else possible).append(route)
        faults = []
        for amount in range(len(possible) + 1):
            for chosen in combinations(possible, amount):
                faults = self.compare(node, certain + list(chosen))
                if not faults:
                    return []
        return faults

    def compare(self, original: NodePair, routes: list[Route]) -> list[str]:
        node = NodePair(**vars(original) | {"old": clone(original.old), "new": clone(original.new)})
        try:
            for route in routes:
                self.move_in_node(node, route)
        except Conflict as conflict:
            return [str(conflict)]
        for layer in node.before.layers(node.name):
            routes = routes + self.routes(layer.parameters)
        for result in (node.old, node.new):
            prune_parents(result["parameters"], [route.old for route in routes])
        return differences(node.old, node.new)

    def move_in_node(self, node: NodePair, route: Route) -> None:
        expected = node.old["parameters"]
        value = self.converted(take(expected, route.old))
        if not is_within(route.new, route.old):
            take_remainder(node, route.old)
        if is_within(route.old, route.new):
            prune_parents(expected, [route.old])
        put(expected, route.new, combined(node, route, value, get(expected, route.new)))


def has_arrived(route: Route, value: Any) -> bool:
    """A key that moves into a child of its own is done once that child is all that it holds."""
    if not is_within(route.new, route.old):
        return False
    return route.new == route.old or (
        isinstance(value, dict) and list(value) == [route.new[len(route.old)]]
    )


def is_up_to_read_only_class(node: NodePair, route: Route) -> bool:
    """No override can make a parent of its value. If it has both keys, it has been migrated."""
    for layer in node.before.layers(node.name):
        if layer.is_read_only and has(layer.parameters, route.old):
            if is_within(route.new, route.old) or has(layer.parameters, route.new):
                return True
    return False


def last_layer(node: NodePair, key: Key) -> int:
    """The position of the last layer that writes a key, or -1 if only a reference gives it."""
    layers = node.before.layers(node.name)
    return max(
        (index for index, layer in enumerate(layers) if has(layer.parameters, key)), default=-1
    )


def combined(node: NodePair, route: Route, moved: Any, there: Any) -> Any:
    """Where a node has both keys, maps merge. Otherwise the last layer to set either one wins."""
    if there is MISSING or same(moved, there):
        return moved
    if isinstance(moved, dict) and isinstance(there, dict):
        merged = {
            name: combined(node, route.child(name), value, there.get(name, MISSING))
            for name, value in moved.items()
        }
        return there | merged
    old_layer, new_layer = last_layer(node, route.old), last_layer(node, route.new)
    if old_layer != new_layer:
        return moved if old_layer > new_layer else there
    if there is None:
        return moved
    layer = node.before.layers(node.name)[old_layer]
    if has(node.after.documents[layer.name].parameters, route.old):
        return there
    raise Conflict(f"`{spell(route.old)}` and `{spell(route.new)}` disagree in {layer.path}")
