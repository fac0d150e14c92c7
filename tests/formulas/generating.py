"""Random formulas that hand the pillar on in every way that formulas do, and then read a little of it."""

import random
from typing import Any

NAMES = ["alpha", "bravo", "delta"]
# Below its top key, a pillar has so many levels of maps.
DEPTH = 3
# Each takes the text of an expression for a map, and comes to the same map.
DETOURS = [
    "[@][0]",
    "[1, @][-1]",
    "([@] | first)",
    "([@] + [@])[1]",
    "([{}, @] | reverse | list)[0]",
    "{'k': @}.k",
    "({'k': @}.values() | list)[0]",
    "({'k': @} | dictsort)[0][1]",
    "dict(k=@)['k']",
    "([{'k': @}] | map(attribute='k') | first)",
    "([{'k': @, 'on': true}] | selectattr('on') | list)[0].k",
    "(@ | default({}))",
    "(nothing | default(@))",
    "({} or @)",
    "(@ if grains.stage else {})",
    "{}.get('k', @)",
    "@.copy()",
    "(@ | yaml | load_yaml)",
    "(@ | yaml | replace('X', 'Y') | load_yaml)",
    "salt['grains.filter_by']({'default': {}}, merge=@)",
    "salt['grains.filter_by']({'default': @})",
]
# Each gives the variable `$` the map `@`.
ASSIGNMENTS = [
    "{% set $ = @ %}",
    "{% set $, _other = @, 1 %}",
    "{% if grains.stage %}{% set $ = @ %}{% else %}{% set $ = {} %}{% endif %}",
    "{% set $ = {} %}{% do $.update(@) %}",
    "{% set $_list = [] %}{% for i in [1, 2] %}{% do $_list.append(@) %}{% endfor %}{% set $ = $_list[0] %}",
    "{% set $_ns = namespace(a={}, b={}) %}{% for i in [1, 2] %}{% set $_ns.b = $_ns.a %}{% set $_ns.a = @ %}{% endfor %}{% set $ = $_ns.b %}",
    "{% set $_ns = namespace(a={}, b={}, c={}) %}{% for i in [1, 2, 3] %}{% set $_ns.c = $_ns.b %}{% set $_ns.b = $_ns.a %}"
    "{% set $_ns.a = @ %}{% endfor %}{% set $ = $_ns.c %}",
    "{% set $_box = {} %}{% set $_same = $_box %}{% do $_same.update({'k': @}) %}{% set $ = $_box.k %}",
    "{% set $_box = {} %}{% do $_box.setdefault('k', []).append(@) %}{% set $ = $_box.k.pop() %}",
    "{% load_yaml as $_data %}\nouter:\n  inner: {{ @ | yaml }}\n{% endload %}{% set $ = $_data.outer.inner %}",
    "{% load_yaml as $_data %}\nouter:\n- one: 1\n  two: {{ @ }}\n{% endload %}{% set $ = $_data.outer[0].two %}",
    "{% load_yaml as $_data %}\none: &a\n  k: {{ @ }}\ntwo: *a\n{% endload %}{% set $ = $_data.two.k %}",
    "{% load_yaml as $_data %}\none: {k: {{ @ }} }\n{% endload %}{% set $ = $_data.one.k %}",
    "{% macro $_text(x) %}k: {{ x | yaml }}{% endmacro %}{% set $ = ($_text(@) | load_yaml).k %}",
    "{% macro $_text(x) %}a: 1\nk: {{ x }}{% endmacro %}{% load_yaml as $_data %}\nin:\n  {{ $_text(@) | indent(2) }}\n{% endload %}"
    "{% set $ = $_data['in'].k %}",
]


def pillar_of(path: str, depth: int = 0) -> Any:
    """Each value tells where it is, so that it shows in the output."""
    return path if depth == DEPTH else {name: pillar_of(f"{path}_{name}", depth + 1) for name in NAMES}


class Formula:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.random = random.Random(seed)
        self.files: dict[str, str] = {}
        self.count = 0
        passed, depth = self.map({})
        template = self.add_file(self.body({"given": depth}, 2) + self.body({}, 2))
        self.files["init.sls"] = (
            f"state:\n  file.managed:\n  - source: salt://{template}\n  - template: jinja\n  - context:\n      given: {{{{ {passed} | yaml }}}}\n"
        )

    def fresh(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def add_file(self, text: str) -> str:
        path = f"files/{self.fresh()}.conf"
        self.files[path] = text
        return f"{self.name}/{path}"

    def member(self, value: str) -> str:
        name = self.random.choice(NAMES)
        forms = [f".{name}", f"['{name}']", f".get('{name}', {{}})", f"['{name[:2]}' ~ '{name[2:]}']", f"['%s' % '{name}']", f"['{name.upper()}' | lower]"]
        return value + self.random.choice(forms)

    def map(self, variables: dict[str, int]) -> tuple[str, int]:
        """An expression for a map of the pillar, and its depth."""
        name = self.random.choice(NAMES)
        starts = [(f"pillar.{self.name}", 0), (f"salt['pillar.get']('{self.name}:' + '{name}')", 1)]
        text, depth = self.random.choice(list(variables.items())[-2:] or starts)
        for _ in range(self.random.randrange(3)):
            if depth < DEPTH - 1 and self.random.random() < 0.3:
                text, depth = self.member(text), depth + 1
            else:
                text = self.random.choice(DETOURS).replace("@", text)
        return text, depth

    def body(self, variables: dict[str, int], levels: int) -> str:
        value, depth = self.map(variables)
        if levels == 0:
            for _ in range(DEPTH - depth):
                value = self.member(value)
            return f"{{{{ {value} }}}}\n"
        own = self.fresh()
        if depth < DEPTH - 1 and self.random.random() < 0.2:
            inner = self.body(variables | {own: depth + 1}, levels - 1)
            heads = [f"for k, {own} in {value}.items() %}}", f"for k in {value} %}}{{% set {own} = {value}[k] %}}", f"for {own} in {value}.values() %}}"]
            return f"{{% {self.random.choice(heads)}{inner}{{% endfor %}}"
        inner = self.body(variables | {own: depth}, levels - 1)
        match self.random.randrange(9):
            case 0:
                return f"{{% macro {own}_m({own}) %}}{inner}{{% endmacro %}}{{{{ {own}_m({value}) }}}}"
            case 1:
                return f"{{% macro {own}_m() %}}{{{{ caller({value}) }}}}{{% endmacro %}}{{% call({own}) {own}_m() %}}{inner}{{% endcall %}}"
            case 2:
                return f"{{% with {own} = {value} %}}{{% include '{self.add_file(inner)}' %}}{{% endwith %}}"
            case 3:
                module = self.add_file(f"{{% set exported = {value} %}}")
                return f"{{% from '{module}' import exported as {own} with context %}}{inner}"
            case _:
                return self.random.choice(ASSIGNMENTS).replace("$", own).replace("@", value) + inner
