#!/usr/bin/env python3
"""Makes a large model by copying each cluster of a model, with its nodes, under new names.

usage: generate.py MODEL OUT TIMES
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path


def copy(source: Path, target: Path) -> None:
    """Copies without modes, so that a read-only original gives a writable copy."""
    for path in source.rglob("*"):
        if path.is_file():
            destination = target / path.relative_to(source)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, destination)


def commit(folder: Path) -> None:
    """Makes it a git repo with one commit, packed as a clone would be."""
    git = ["git", "-C", str(folder), "-c", "user.name=reclint bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"], ["repack", "-adq"]):
        subprocess.run([*git, *arguments], check=True)


def generate(model: Path, out: Path, times: int) -> None:
    copy(model, out)
    clusters = [path.name for path in (model / "classes/cluster").iterdir() if path.is_dir()]
    names = "|".join(re.escape(name) for name in sorted(clusters, key=len, reverse=True))
    mention = re.compile(rf"(?<![\w-])({names})(?![\w-])")
    own = [path for folder in ("classes/cluster", "nodes") for path in (model / folder).rglob("*.yml")]
    for path in own:
        relative, text = str(path.relative_to(model)), path.read_text()
        for number in range(1, times if mention.search(relative) else 1):
            renamed = rf"\1-x{number}"
            destination = out / mention.sub(renamed, relative)
            destination.parent.mkdir(parents=True, exist_ok=True)
            destination.write_text(mention.sub(renamed, text))


def generate_formulas(example: Path, out: Path) -> None:
    """18 copies of a formula, with as many templates and bytes as the public ones that the manual names."""
    comments = "# A line of the comments that fill the configuration of a real service.\n" * 100
    for number in range(18):
        name = f"shop{number}"
        for path in (example / "shop").rglob("*.*"):
            relative, text = path.relative_to(example / "shop"), path.read_text().replace("shop", name)
            is_template = relative.as_posix() in ("files/shop.conf", "files/site.conf", "meta/monitor.yml")
            for release in range(18 if is_template else 1):
                destination = out / name / (f"release{release}" if release else "") / relative
                destination.parent.mkdir(parents=True, exist_ok=True)
                destination.write_text(text + comments if is_template else text)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    generate(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
