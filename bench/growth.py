#!/usr/bin/env python3
"""Times each command on a model and on one of ten times its size, and prints a table in Markdown.

It fails if ten times the input costs more than 14 times as much. The cost is the processor time of a
run with one thread, git's included.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import SHAPES, Shape

PROJECT = Path(__file__).resolve().parent.parent
MOST = 14


def cost(binary: Path, command: str, folder: Path, limit: int) -> float:
    """Infinite for a run that takes longer than `limit` seconds."""
    arguments = ["timeout", str(limit), str(binary), "--jobs", "1", *shlex.split(command)]
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode == 124:
            return float("inf")
        if child.returncode not in (0, 1):
            errors.seek(0)
            sys.exit(f"`{command}` failed in {folder}: {errors.read().decode()}")
    return usage.ru_utime + usage.ru_stime


def after_write(command: str, folder: Path, every: int, options: argparse.Namespace) -> Path:
    """A copy of the model, in which every nth step of the command's rule is made."""
    copy = folder.with_name(f"{folder.name}-written")
    if copy.exists():
        shutil.rmtree(copy)
    shutil.copytree(folder, copy)
    words = shlex.split(command)
    rule = copy / words[words.index("--rules") + 1] / "rule.yml"
    whole = rule.read_text()
    head, *steps = re.split(r"^(?=- )", whole, flags=re.MULTILINE)
    rule.write_text(head + "".join(steps[::every]))
    cost(options.binary.resolve(), command.replace("--dry-run", ""), copy, options.limit)
    rule.write_text(whole)
    return copy


def measure(shape: Shape, scratch: Path, options: argparse.Namespace) -> list[float]:
    """Prints a row for each command of the shape, and returns the ratios."""
    commands = [command for command in shape.commands if options.only in f"{shape.name} {command}"]
    small, large = scratch / shape.name / "1", scratch / shape.name / "10"
    if commands and not small.exists():
        shape.make(small, shape.size, options.model.resolve())
        shape.make(large, 10 * shape.size, options.model.resolve())
    ratios = []
    for command in commands:
        folders = [after_write(command, own, shape.made_before, options) if shape.made_before else own for own in (small, large)]
        costs: dict[Path, list[float]] = {folder: [] for folder in folders}
        for _ in range(options.rounds):
            for folder, samples in costs.items():
                samples.append(cost(options.binary.resolve(), command, folder, options.limit))
        # Whatever else the machine does can only add to a cost.
        few, many = (min(costs[folder]) for folder in folders)
        ratios.append(many / few)
        print(f"| {shape.name} | `{command}` | {few * 1000:.0f} ms | {many * 1000:.0f} ms | {many / few:.1f} |", flush=True)
    return ratios


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=PROJECT.parent / "shared/models/mcp-lab")
    parser.add_argument("--binary", type=Path, default=PROJECT / "target/release/reclint")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--limit", type=int, default=60, metavar="SECONDS", help="for one run")
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows whose shape and command hold this")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the models here, or take them from here")
    options = parser.parse_args()
    print("| Shape | Command | Small | Ten times | Ratio |\n|---|---|--:|--:|--:|")
    count, above = 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for shape in SHAPES:
            ratios = measure(shape, options.keep or Path(scratch), options)
            count += len(ratios)
            above += sum(not ratio <= MOST for ratio in ratios)
    print(f"\n{above} of {count} are above {MOST}.")
    return int(above > 0 or count == 0)


if __name__ == "__main__":
    sys.exit(main())
