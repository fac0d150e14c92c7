"""Compares `unread-key` with real Jinja, on the formula in testdata and on random ones.

No key that is looked up may be reported, and to change the reported keys must not change what is rendered.
Usage: compare.py BINARY SEEDS
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from generating import Formula, pillar_of
from rendering import KeyPath, render

EXAMPLE = Path(__file__).resolve().parents[2] / "testdata/formula"


def unread_keys(binary: str, model: Path) -> set[KeyPath]:
    done = subprocess.run([binary, "check", "--select", "unread-key", "--format", "json"], cwd=model, capture_output=True, check=True)
    report = json.loads(done.stdout)
    if report["unseen"]:
        sys.exit(f"a formula was not understood: {report['unseen']}")
    return {tuple(finding["key"].split(":")) for finding in report["findings"]}


def changed(value: Any, unread: set[KeyPath], path: KeyPath = ()) -> Any:
    """Each unread key gets another name and another value."""
    if isinstance(value, list):
        return [changed(item, unread, (*path, str(position))) for position, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    result = {}
    for name, member in value.items():
        if (*path, name) in unread:
            result[f"was_{name}"] = "changed"
        else:
            result[name] = changed(member, unread, (*path, name))
    return result


def thinned(value: Any, chance: random.Random) -> Any:
    """Without some of the keys that the formula in testdata can do without, so that other branches are taken."""
    if not isinstance(value, dict):
        return value
    optional = ["common", "client", "tuning", "log", "peers", "store", "site", "tls", "limits", "plugins", "health", "version"]
    return {name: thinned(member, chance) for name, member in value.items() if name not in optional or chance.random() < 0.7}


def check(tree: Path, formula: str, pillar: dict[str, Any], grains: dict[str, str], unread: set[KeyPath]) -> int:
    """Gives the number of keys that were looked up."""
    text, seen = render(tree, formula, pillar, grains)
    if wrong := seen & unread:
        sys.exit(f"{formula} reads {wrong}")
    if render(tree, formula, changed(pillar, unread), grains)[0] != text:
        sources = [f"{path}:\n{path.read_text()}" for path in sorted((tree / formula).rglob("*.*"))]
        sys.exit(f"{formula} depends on one of {sorted(key for key in unread if key[0] == formula)}\n" + "\n".join(sources))
    return len(seen)


def main() -> None:
    binary, seeds = sys.argv[1], range(int(sys.argv[2]))
    unread = unread_keys(binary, EXAMPLE)
    whole = yaml.safe_load((EXAMPLE / "classes/shop.yml").read_text())["parameters"]
    looked_up = 0
    for seed in seeds[:50]:
        chance = random.Random(seed)
        grains = {"os_family": chance.choice(["Debian", "RedHat"]), "stage": chance.choice(["test", "live"])}
        looked_up += check(EXAMPLE / "formulas/shop-formula", "shop", thinned(whole, chance), grains, unread)

    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch)
        pillars = {f"f{seed}": pillar_of(f"f{seed}") for seed in seeds}
        files = {"reclint.yml": "formulas: [tree]\n", "classes/all.yml": yaml.safe_dump({"parameters": pillars})}
        for seed in seeds:
            files |= {f"tree/f{seed}/{path}": text for path, text in Formula(f"f{seed}", seed).files.items()}
        for path, text in files.items():
            (model / path).parent.mkdir(parents=True, exist_ok=True)
            (model / path).write_text(text)
        unread = unread_keys(binary, model)
        for name, pillar in pillars.items():
            looked_up += check(model / "tree", name, {name: pillar}, {"os_family": "Debian", "stage": "test"}, unread)
    with_findings = len({key[0] for key in unread})
    if with_findings < len(seeds) / 2:
        sys.exit(f"only {with_findings} formulas have an unread key, so this shows little")
    print(f"Jinja agrees: {looked_up} lookups, and {len(unread)} unread keys in {with_findings} of {len(seeds)} random formulas")


if __name__ == "__main__":
    main()
