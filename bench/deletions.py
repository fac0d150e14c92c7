#!/usr/bin/env python3
"""Measures how often `check --since HEAD` reports a deleted `_param` in a checkout that lacks
`nodes/` and `classes/service/`.

The whole model is the judge. A deletion counts if a node starts failing there, in a class that the
checkout has.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from generate import copy

PROJECT = Path(__file__).resolve().parent.parent
ONE_LINE_ENTRY = re.compile(r"    (\w+): +[^\s|>#]")


class Definition(NamedTuple):
    path: Path
    line: int
    name: str


def definitions(model: Path) -> list[Definition]:
    found = []
    for path in sorted(model.glob("classes/cluster/**/*.yml")):
        in_params = False
        for number, line in enumerate(path.read_text().splitlines()):
            if re.match(r" {0,2}\w", line):
                in_params = line.rstrip() == "  _param:"
            entry = ONE_LINE_ENTRY.match(line)
            if in_params and entry:
                found.append(Definition(path.relative_to(model), number, entry[1]))
    return found


def commit(model: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]):
        subprocess.run(["git", *identity, *arguments], cwd=model, check=True)


def report_without(definition: Definition, model: Path, command: list[str]) -> Any:
    path = model / definition.path
    text = path.read_text()
    lines = text.splitlines(keepends=True)
    del lines[definition.line]
    path.write_text("".join(lines))
    done = subprocess.run([*command, "--format", "json"], cwd=model, capture_output=True)
    path.write_text(text)
    return json.loads(done.stdout)


def is_needed(definition: Definition, whole: Path, binary: str) -> bool:
    for failing in report_without(definition, whole, [binary, "diff"])["start_failing"]:
        message = failing["message"]
        if f"_param:{definition.name}}}" in message and not message.startswith("classes/service/"):
            return True
    return False


def is_reported(definition: Definition, checkout: Path, binary: str) -> bool:
    report = report_without(definition, checkout, [binary, "check", "--since", "HEAD"])
    return any(f"_param:{definition.name}" in found["message"] for found in report["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/reclint")
    parser.add_argument("--model", type=Path, default=PROJECT.parent / "shared/models/mcp-lab")
    parser.add_argument("--tries", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    binary = str(options.binary.resolve())

    with tempfile.TemporaryDirectory() as scratch:
        whole, checkout = Path(scratch, "whole"), Path(scratch, "checkout")
        copy(options.model, whole)
        copy(options.model, checkout)
        shutil.rmtree(checkout / "nodes")
        shutil.rmtree(checkout / "classes/service")
        commit(whole)
        commit(checkout)

        candidates = definitions(whole)
        random.Random(options.seed).shuffle(candidates)
        tried = reported = 0
        for definition in candidates:
            if tried == options.tries:
                break
            if not is_needed(definition, whole, binary):
                continue
            tried += 1
            if is_reported(definition, checkout, binary):
                reported += 1
            else:
                print(f"missed: {definition.name} in {definition.path}")
        print(f"{reported} of {tried} reported")


if __name__ == "__main__":
    main()
