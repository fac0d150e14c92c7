"""The files at one moment: their documents, and what real reclass makes of them."""

import sys
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from plain import MISSING, Key, get
from reading import Document, read
from subject import Files, Subject

sys.path.append(str(Path(__file__).absolute().parents[3] / "shared" / "tools"))
import oracle  # noqa: E402

Result = dict[str, Any]

PROBE = "probe-"


class State:
    def __init__(self, subject: Subject, earlier: "State | None" = None) -> None:
        """The documents of `earlier` are used again where a file is the same."""
        self.subject = subject
        self.files = subject.files
        self.documents: dict[str, Document] = {}
        for path, text in sorted(self.files.items()):
            if earlier and earlier.files.get(path) == text:
                documents = [
                    document for document in earlier.documents.values() if document.path == path
                ]
            else:
                documents = read(path, text)
            self.documents.update((document.name, document) for document in documents)

    def with_files(self, files: Files) -> "State":
        return self if files == self.files else State(replace(self.subject, files=files), self)

    def writable(self) -> list[Document]:
        return [document for document in self.documents.values() if not document.is_read_only]

    def layers(self, name: str) -> list[Document]:
        """The documents of a view, in the order in which reclass merges them."""
        layers: list[Document] = []
        seen = set()

        def visit(name: str) -> None:
            if name in self.documents and name not in seen:
                seen.add(name)
                for include in self.documents[name].includes:
                    visit(include)
                layers.append(self.documents[name])

        visit(name)
        return layers

    def last_written(self, name: str, key: Key) -> Any:
        """What the last layer of a view to set a key writes there."""
        values = [get(layer.parameters, key) for layer in self.layers(name)]
        return next((value for value in reversed(values) if value is not MISSING), MISSING)

    @cached_property
    def results(self) -> dict[str, Result]:
        """What reclass gives each node. Without nodes, each writable class stands in for one."""
        if not self.subject.is_model:
            return {}
        files = self.files | self.subject.absent_files
        if not any(path.startswith("nodes/") for path in files):
            for document in self.writable():
                # With an environment of its own, no query finds another of these nodes.
                name = PROBE + document.name
                files[f"nodes/{name}.yml"] = f"classes: [{document.name}]\nenvironment: {name}\n"
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), files)
            outcomes = oracle.resolve_model(Path(folder), [])
        return {
            name.removeprefix(PROBE): comparable(name, outcome)
            for name, outcome in outcomes.items()
        }


def comparable(node: str, outcome: Result) -> Result:
    if "error" in outcome:
        return outcome
    if "<reclass." in str(outcome):
        # reclass has read a reference too early, and has put one of its own objects into a string.
        return {"error": "garbage"}
    outcome["parameters"] = with_one_spelling(outcome["parameters"], node)
    if node.startswith(PROBE):
        del outcome["environment"]
    return outcome


def with_one_spelling(data: Any, node: str) -> Any:
    """reclass makes the key `on` the string `True`, but below a `~` it stays a boolean.

    The name of a node that stands in for a class is left out, since the class may be renamed.
    """
    if isinstance(data, dict):
        names = {"true": "True", node: PROBE} if node.startswith(PROBE) else {"true": "True"}
        return {
            names.get(name, name): with_one_spelling(value, node) for name, value in data.items()
        }
    if isinstance(data, list):
        return [with_one_spelling(item, node) for item in data]
    return PROBE if data == node and node.startswith(PROBE) else data


def write_files(folder: Path, files: Files) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def read_files(folder: Path) -> Files:
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in paths}
