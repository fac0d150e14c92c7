"""A random model: classes that include each other, nodes, references, exports and queries."""

from dataclasses import dataclass, field
from itertools import count
from random import Random

from generate_data import LISTS, ZONES, DataGenerator, Names, Wishes, place
from layout import Layout
from subject import Subject
from tree import Entry, Mapping, Node, Sequence, Text, entries_of

READ_ONLY_CLASSES = ["vendor.base", "vendor.extra"]
WRITABLE_CLASSES = ["app.common", "app.web", "app.db", "site", "site.edge"]
ABSENT_CLASS = "service.agent"
PASSED_OVER_CLASS = "optional.extras"
PARAMETERS: list[Names] = [("_param", "domain"), ("_param", "address")]


@dataclass
class Layer:
    """A class or a node."""

    name: str
    includes: list[str]
    leaves: list[Names]
    in_sight: list[Names] = field(default_factory=list)
    has_absent_layer: bool = False


class ModelGenerator:
    def __init__(self, random: Random, wishes: Wishes) -> None:
        self.random = random
        self.wishes = wishes
        self.data = DataGenerator(random, wishes)
        self.data.leaves = PARAMETERS + self.data.leaves
        self.chance = self.data.chance
        self.comment_numbers = count(1)
        self.has_nodes = self.chance(0.85)
        self.has_absent_layer = self.chance(0.2)
        self.has_queries = self.chance(0.25)
        self.passes_over_classes = self.chance(0.12)
        self.reference_rate = random.choice([0, 0.1, 0.25])
        self.prefix_rate = random.choice([0, 0.05, 0.15])
        self.classes: dict[str, Layer] = {}
        self.subject = Subject(is_model=True, files={})

    def generate(self) -> Subject:
        names = READ_ONLY_CLASSES[: self.random.choice([0, 0, 1, 2])]
        names += sorted(self.random.sample(WRITABLE_CLASSES, self.random.randint(2, 4)))
        for name in names:
            self.add_class(name, self.random.randint(0, 2))
        if self.wishes.twins:
            for name in names:
                if name.startswith("app."):
                    self.add_class(name.replace("app.", "next."), 0)
        if self.has_nodes:
            for number in range(self.random.randint(1, 3)):
                includes = self.random.sample(names, self.random.randint(1, 2))
                self.write(f"nodes/n{number}.yml", self.layer(f"n{number}", includes, share=0.2))
        if self.has_absent_layer:
            self.subject.files[".gitignore"] = "classes/service/\n"
            self.subject.absent_files["classes/service/agent.yml"] = (
                "parameters: {agent: {id: 7}}\n"
            )
        if self.passes_over_classes:
            settings = "ignore_class_notfound: true\nignore_class_notfound_regexp: ['optional.*']\n"
            self.subject.files["reclass-config.yml"] = settings
        return self.subject

    def add_class(self, name: str, includes: int) -> None:
        earlier = self.random.sample(list(self.classes), min(includes, len(self.classes)))
        layer = self.layer(name, earlier, share=0.45)
        self.classes[name] = layer
        path = "site/init" if name == "site" else name.replace(".", "/")
        self.write(f"classes/{path}.yml", layer)

    def layer(self, name: str, includes: list[str], share: float) -> Layer:
        layer = Layer(name, includes, self.data.some_leaves(share))
        layer.in_sight += layer.leaves
        for include in includes:
            layer.in_sight += self.classes[include].in_sight
        if self.has_absent_layer and self.chance(0.4):
            layer.has_absent_layer = True
            layer.includes.insert(0, ABSENT_CLASS)
        if self.passes_over_classes and self.chance(0.4):
            layer.includes.append(PASSED_OVER_CLASS)
        if layer.includes and self.chance(0.4 if self.wishes.duplicates else 0.03):
            layer.includes.append(self.random.choice(layer.includes))
        return layer

    def write(self, path: str, layer: Layer) -> None:
        parameters = self.data.mapping(layer.leaves)
        self.add_references(parameters, layer)
        document = Mapping()
        if layer.includes:
            includes = [Text(self.spell_include(layer, name)) for name in layer.includes]
            document.entries.append(Entry("classes", Sequence(list(includes))))
        if self.chance(0.1):
            document.entries.append(Entry("applications", Sequence([Text(layer.name)])))
        self.add_prefixes(parameters)
        self.data.add_anchors(parameters, [])
        if self.has_queries:
            self.add_exports_and_queries(document, parameters, layer)
        if self.chance(0.8 if path.startswith("nodes/") else 0.2):
            place(parameters, ("zone",), Text(self.random.choice(ZONES + ZONES[:1])))
        if self.wishes.duplicates:
            self.data.add_equal_duplicates(parameters)
        if not layer.includes or self.chance(0.93):
            document.entries.append(Entry("parameters", parameters))
        if self.chance(0.1):
            document.entries.reverse()
        self.subject.files[path] = Layout(self.random, self.comment_numbers).file([document])

    def spell_include(self, layer: Layer, name: str) -> str:
        folder, _, last = name.rpartition(".")
        is_sibling = folder and layer.name.startswith(folder + ".")
        return f".{last}" if is_sibling and self.chance(0.3) else name

    def add_references(self, parameters: Mapping, layer: Layer) -> None:
        for leaf in layer.leaves:
            if leaf[-1] not in ("engine", "users") and self.chance(self.reference_rate):
                reference = self.reference(leaf, layer)
                if reference:
                    place(parameters, leaf, reference)
        blocks = [leaf[:-1] for leaf in layer.in_sight if len(leaf) > 1 and is_readable(leaf)]
        if blocks and self.chance(self.reference_rate / 3):
            place(parameters, ("copy",), Text("${" + ":".join(self.random.choice(blocks)) + "}"))
        if layer.has_absent_layer and self.chance(0.5):
            place(parameters, ("agent_id",), Text("${agent:id}"))

    def reference(self, leaf: Names, layer: Layer) -> Node | None:
        """It reads an earlier key of the seed's, so that no cycle can arise."""
        earlier = self.data.leaves[: self.data.leaves.index(leaf)]
        # With a part of the model out of sight, nobody knows what an open reference will find.
        may_be_open = self.has_nodes and not self.has_absent_layer and self.chance(0.15)
        targets = []
        for target in earlier:
            is_alike = (target[-1] in LISTS) == (leaf[-1] in LISTS) and target[-1] not in (
                "engine",
                "users",
            )
            if is_alike and is_readable(target) and (may_be_open or target in layer.in_sight):
                targets.append(target)
        if not targets:
            return None
        reference = "${" + ":".join(self.random.choice(targets)) + "}"
        if leaf[-1] in LISTS:
            return Text(reference)
        forms = ["@", "@", "@", "http://@/old", "@ and @", "at\n@\n", "\\@"]
        return Text(self.random.choice(forms).replace("@", reference))

    def add_prefixes(self, mapping: Mapping) -> None:
        """Below a prefix reclass reads no other, so none is written there."""
        for entry in entries_of(mapping):
            if is_readable((entry.name,)) and self.chance(self.prefix_rate):
                entry.name = self.random.choice("~~~~~=") + entry.name
            elif isinstance(entry.value, Mapping):
                self.add_prefixes(entry.value)

    def add_exports_and_queries(self, document: Mapping, parameters: Mapping, layer: Layer) -> None:
        scalars = [
            leaf for leaf in layer.in_sight if leaf[-1] in ("mode", "host", "release", "domain")
        ]
        keys = [
            ":".join(leaf) for leaf in scalars if is_readable(leaf) and " " not in "".join(leaf)
        ]
        if not keys:
            return
        if self.chance(0.4):
            exports = Mapping([Entry("role", Text("${" + self.random.choice(keys) + "}"))])
            document.entries.append(Entry("exports", exports))
        if self.chance(0.25):
            place(
                parameters,
                ("peers",),
                Text(f"$[ if exports:role == self:{self.random.choice(keys)} ]"),
            )
        elif self.chance(0.3):
            place(parameters, ("roles",), Text("$[ exports:role ]"))
        elif self.chance(0.3):
            # This merges with the query's result only as long as that node exports nothing.
            place(parameters, ("roles", "n0", "spare"), Text("plain"))


def is_readable(names: Names) -> bool:
    """Whether a reference can spell these names as the file does."""
    return all(name[0] not in "'\"" and name != "on" and not name.isdigit() for name in names)
