"""What `infer` and `spread` mean. Both are tried on a key that chooses among engines."""

from typing import Any

import changes
from changes import Change
from generate_data import ENGINES
from patterns import matches
from plain import MISSING, Key, get, has, prune_parents, put, take
from reading import Document
from state import State
from steps.base import NodePair
from steps.move import Move, Route
from steps.remove import take_remainder


class MoveWithInference(Move):
    """With neither key in sight, the only block that is named after an engine implies it."""

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"infer": {"from-child": {engine: engine for engine in ENGINES}}}

    def route(self) -> Route:
        return Route(tuple(self.pattern.split(":")), tuple(self.to.split(":")))

    def inferred(self, parameters: Any) -> Any:
        route = self.route()
        blocks = [engine for engine in ENGINES if has(parameters, (*route.old[:-1], engine))]
        if len(blocks) != 1 or has(parameters, route.old) or has(parameters, route.new):
            return MISSING
        return self.converted(blocks[0])

    def changes(self, document: Document) -> list[Change]:
        value = self.inferred(document.parameters)
        if value is MISSING or document.is_layer or document.path.endswith(".sls"):
            return super().changes(document)
        return [changes.Insert(self.route().new, value)]

    def is_excused_by(self, warning: str) -> bool:
        return "inferred" in warning

    def left_to_nodes(self, data: Any, before: State) -> Any:
        data = super().left_to_nodes(data, before)
        key = ("parameters", *self.route().new)
        take(data, key)
        prune_parents(data, [key])
        return data

    def judge_node(self, node: NodePair) -> list[str]:
        value = self.inferred(node.old["parameters"])
        new = self.route().new
        if value is not MISSING and (self.applies_to_all_of(node) or node.is_edited_at(new)):
            put(node.old["parameters"], new, value)
        return super().judge_node(node)


class MoveWithSpread(Move):
    """Each value `x` becomes `x: {enabled: true}`. Other flags are false or missing."""

    def fields(self) -> dict[str, Any]:
        return super().fields() | {"spread": "enabled"}

    def routes(self, parameters: Any) -> list[Route]:
        return [
            Route(match.key, match.fill(self.to)) for match in matches(self.pattern, parameters)
        ]

    def new_keys(self, route: Route) -> list[Key]:
        return flags(route.new, ENGINES)

    def changes(self, document: Document) -> list[Change]:
        found: list[Change] = []
        for route in self.routes(document.parameters):
            new = document.root + route.new
            chosen = flags(new, get(document.parameters, route.old))
            found.append(changes.Spread(document.root + route.old, new, chosen))
        return found

    def move_in_node(self, node: NodePair, route: Route) -> None:
        expected, actual = node.old["parameters"], node.new["parameters"]
        for flag in flags(route.new, take(expected, route.old)):
            put(expected, flag, True)
        take_remainder(node, route.old)
        for flag in self.new_keys(route):
            if get(actual, flag) is False and not has(expected, flag):
                put(expected, flag, False)


def flags(parent: Key, chosen: str | list[str]) -> list[Key]:
    names = chosen if isinstance(chosen, list) else [chosen]
    return [(*parent, name, "enabled") for name in names]
