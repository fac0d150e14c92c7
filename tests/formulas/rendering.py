"""Renders a formula with real Jinja, as far as Salt's additions to it are needed, and notes what it reads."""

import copy
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import yaml
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser

KeyPath = tuple[str, ...]


class Watched(dict[str, Any]):
    """A map of the pillar. It notes each name that is looked up in it."""

    def __init__(self, data: dict[str, Any], path: KeyPath, seen: set[KeyPath]) -> None:
        super().__init__({name: watched(value, (*path, name), seen) for name, value in data.items()})
        self._path, self._seen = path, seen

    def __contains__(self, name: Any) -> bool:
        self._seen.add((*self._path, name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> Any:
        self._seen.add((*self._path, name))
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default


class Python2Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        return super().getattr(obj, "items" if attribute == "iteritems" else attribute)


def watched(value: Any, path: KeyPath, seen: set[KeyPath]) -> Any:
    if isinstance(value, dict):
        return Watched(value, path, seen)
    if isinstance(value, list):
        return [watched(item, (*path, str(position)), seen) for position, item in enumerate(value)]
    return value


class SaltTags(Extension):
    tags = {"load_yaml", "import_yaml"}

    def parse(self, parser: Parser) -> list[nodes.Node]:
        if next(parser.stream).value == "load_yaml":
            parser.stream.expect("name:as")
            target = parser.parse_assign_target()
            body = parser.parse_statements(("name:endload",), drop_needle=True)
            return [nodes.AssignBlock(target, nodes.Filter(None, "load_yaml", [], [], None, None), body)]
        name = parser.parse_expression()
        parser.stream.expect("name:as")
        target = parser.parse_assign_target()
        return [nodes.AssignBlock(target, nodes.Filter(None, "load_yaml", [], [], None, None), [nodes.Include(name, True, False)])]


def merged(base: Any, further: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(further, dict):
        return further
    result = dict(dict.items(base))
    for name, value in dict.items(further):
        result[name] = merged(result.get(name), value)
    return result


def render(tree: Path, formula: str, data: dict[str, Any], grains: dict[str, str]) -> tuple[str, set[KeyPath]]:
    """All that the formula would put on a machine, and the keys that were looked up for it."""
    seen: set[KeyPath] = set()
    pillar = watched(copy.deepcopy(data), (), seen)

    def pillar_get(path: str, default: Any = "") -> Any:
        value = pillar
        for name in path.split(":"):
            if not isinstance(value, dict) or name not in value:
                return default
            value = value[name]
        return value

    def filter_by(table: dict[str, Any], merge: Any = None, base: str = "") -> Any:
        entry = merged(table.get(base, {}), table.get(grains["os_family"], table.get("default")))
        return merged(entry, merge or {})

    functions: dict[str, Callable[..., Any]] = {"pillar.get": pillar_get, "grains.filter_by": filter_by}
    jinja = Python2Environment(loader=jinja2.FileSystemLoader(tree), extensions=["jinja2.ext.do", SaltTags])
    jinja.globals.update(pillar=pillar, grains=grains, salt=functions)
    jinja.filters.update(yaml=flow_yaml, load_yaml=lambda text: yaml.safe_load(str(text)))

    states = yaml.safe_load(jinja.get_template(f"{formula}/init.sls").render()) or {}
    results: list[Any] = []
    for name, state in states.items():
        arguments = {key: value for items in state.values() for item in items for key, value in item.items()}
        context = arguments.pop("defaults", {}) | arguments.pop("context", {})
        results += [name, arguments, pillar_get(arguments.get("contents_pillar", ""))]
        if "template" in arguments:
            results.append(jinja.get_template(arguments["source"].removeprefix("salt://")).render(context))
    for path in sorted((tree / formula).glob("meta/*")):
        results.append(jinja.get_template(f"{formula}/meta/{path.name}").render())
    return json.dumps(results), seen


def flow_yaml(value: Any) -> str:
    """JSON is YAML. This takes the members past `Watched`, since to copy a map is not to read it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)}: {flow_yaml(own)}" for name, own in dict.items(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow_yaml, value)) + "]"
    return json.dumps(value)
