"""Resolve models with a real engine, and print a JSON list with one map of nodes for each.

Usage: resolve.py DIALECT SHARED_TOOLS MODEL...

One process serves all models, since Python starts slowly. salt-formulas/reclass has the same
package name as kapicorp-reclass, so RECLINT_SALT_FORMULAS names the folder that holds it.
"""

import collections
import collections.abc
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

Nodes = dict[str, dict[str, Any]]

# What reclass-rs says, and the kind of error that it is.
RUST_ERRORS = {
    "not found": "unresolved-reference",
    "While looking up": "unresolved-reference",
    "reference loop": "reference-cycle",
    "recursion depth": "reference-cycle",
    "Can't merge": "merge-conflict",
    "constant key": "constant-changed",
}


def with_python(tools: str, roots: list[Path]) -> list[Nodes]:
    """reclass never finishes with some values that contain themselves. That counts as a crash."""
    sys.path.insert(0, tools)
    import oracle

    resolve_node = oracle.resolve_node

    def give_up(*_: object) -> None:
        raise TimeoutError

    def limited(*arguments: object) -> dict[str, Any]:
        signal.setitimer(signal.ITIMER_VIRTUAL, 1)
        outcome = resolve_node(*arguments)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return outcome

    signal.signal(signal.SIGVTALRM, give_up)
    oracle.resolve_node = limited
    return [oracle.resolve_model(root, []) for root in roots]


def rust_error(message: str) -> str:
    if "Class " in message and message.endswith("not found"):
        return "class-not-found"
    return next((kind for words, kind in RUST_ERRORS.items() if words in message), "bad-file")


def rust_node(engine: Any, name: str) -> dict[str, Any]:
    """In a process of its own, which a cycle of classes kills."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        try:
            info = engine.nodeinfo(name)
            parameters = info.parameters
            parameters.pop("_reclass_", None)
            outcome = {
                "classes": info.classes,
                "applications": info.applications,
                "environment": "base",
                "parameters": parameters,
            }
        except BaseException as error:  # A panic is no Exception.
            outcome = {"error": rust_error(str(error))}
        with os.fdopen(writing, "w") as pipe:
            json.dump(outcome, pipe)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return json.loads(answer) if answer else {"error": "class-cycle"}


def with_rust(root: Path) -> Nodes:
    from reclass_rs import Reclass

    settings = root / "reclass-config.yml"
    try:
        if settings.is_file() and settings.read_text().strip():
            engine = Reclass.from_config_file(str(root), settings.name)
        else:
            engine = Reclass(str(root))
    except ValueError:
        return {"*": {"error": "bad-file"}}
    return {name: rust_node(engine, name) for name in sorted(engine.nodes)}


def main(dialect: str, tools: str, *models: str) -> None:
    roots = [Path(model) for model in models]
    if dialect == "reclass-rs":
        os.environ["RUST_BACKTRACE"] = "0"
        print(json.dumps([with_rust(root) for root in roots]))
        return
    if dialect == "salt-formulas":
        sys.path.insert(0, os.environ["RECLINT_SALT_FORMULAS"])
        # Python 3.10 has removed the name that this version uses.
        collections.Iterable = collections.abc.Iterable  # type: ignore[attr-defined]
    print(json.dumps(with_python(tools, roots)))


if __name__ == "__main__":
    main(*sys.argv[1:])
