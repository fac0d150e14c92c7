#!/usr/bin/env python3
"""Runs the everyday commands on a made-up fleet, so that `maturin build --pgo` can see which code is hot.

The fleet is the example model with many more classes, clusters and nodes. `reclint` is taken from the PATH.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from generate import commit, copy, generate
from shapes import words, write

EXAMPLE = Path(__file__).resolve().parent.parent / "testdata/example"
FIELDS = ["enabled", "host", "port", "user", "password", "engine", "name", "bind", "members", "options", *words(60, 1)]
PARAMS = FIELDS[:8]
# The name of a field decides its type, so that the layers of a node merge.
MAPS = FIELDS[7::10] + FIELDS[9::10]
LISTS = FIELDS[8::10]
DEEPEST_MAP = 6
SERVICES = words(40, 2)
ROLES = ["infra/config", "kubernetes/compute", "kubernetes/control"]
COMMANDS = [
    "check", "check", "check", "check --since HEAD", "check --format json", "check classes/cluster/amber", "diff",
    "migrate --dry-run", "mv _param:subnet _param:network --dry-run", "set _param:subnet 10.9.0 --dry-run",
    "render", "get _param:subnet", "uses _param:subnet",
]


class ClassWriter:
    def __init__(self) -> None:
        self.chance = random.Random(1)

    def scalar(self, service: str) -> str:
        reference = f"${{_param:{service}_{self.chance.choice(PARAMS)}}}"
        texts = [reference, reference, f"https://{reference}:8443/v1", "true", "8080", "local", "'10.0.0.1'", "/etc/some/path.conf"]
        return self.chance.choice(texts)

    def block(self, service: str, depth: int) -> list[str]:
        margin, lines = "  " * depth, []
        for name in self.chance.sample(FIELDS, self.chance.randint(2, 6)):
            if name in MAPS and depth < DEEPEST_MAP:
                lines += [f"{margin}{name}:", *self.block(service, depth + 1)]
            elif name in LISTS:
                lines += [f"{margin}{name}:", *(f"{margin}- {self.scalar(service)}" for _ in range(3))]
            elif name not in MAPS:
                lines.append(f"{margin}{name}: {self.scalar(service)}")
        return lines or [f"{margin}enabled: true"]

    def service_class(self, service: str, includes: list[str]) -> list[str]:
        lines = ["classes:", *(f"- {name}" for name in includes), "parameters:", "  # The defaults", "  _param:"]
        lines += [f"    {service}_{name}: {service}-{name}" for name in self.chance.sample(PARAMS, 3)]
        if self.chance.random() < 0.2:
            lines += [f"    {service}_node0{number}_address: ${{_param:{service}_host}}.node0{number}" for number in (1, 2, 3)]
        if self.chance.random() < 0.05:
            lines += [f"    {service}_{name}_{self.chance.choice(PARAMS)}: {name}" for name in FIELDS[10:]]
        for top in (service, "linux"):
            lines += [f"  {top}:", "    server:", *self.block(service, 3)]
        return lines + self.oddities(service)

    def oddities(self, service: str) -> list[str]:
        """What the lints look at more closely. Code that no command runs is built to be small, and not quick."""
        name = self.chance.choice(FIELDS[10:])
        members = (f"    - {{name: ctl0{number}, host: 'node0{number}', port: 80}}" for number in (1, 2, 3))
        oddities = [
            [f"    {name[:3]}{name[4:]}: 1"],
            [f"  {service}_peers:", f"    {name}:", *members],
            [f"  {service}_copy: ${{{service}:server}}"],
            [f"  {service}_script: |", f"    export DB_PASSWORD=${{_param:{service}_password}}", "    echo done"],
        ]
        return [line for lines in oddities if self.chance.random() < 0.1 for line in lines]


def make_fleet(model: Path) -> None:
    copy(EXAMPLE, model)
    write(model, ".gitignore", ["*.swp", "classes/service/"])
    writer = ClassWriter()
    for service in SERVICES:
        defaults = [f"    {service}_{name}: {name}-01" for name in PARAMS]
        write(model, f"classes/system/{service}/init.yml", ["parameters:", "  _param:", *defaults])
        for number in range(20):
            includes = [f"system.{service}.part{number // 2}" if number else f"system.{service}"]
            write(model, f"classes/system/{service}/part{number}.yml", writer.service_class(service, includes))
    for cluster in ("amber", "birch", "cedar"):
        for role in ROLES:
            services = writer.chance.sample(SERVICES, 20)
            includes = [f"system.{service}.part{writer.chance.randrange(12)}" for service in services]
            write(model, f"classes/cluster/{cluster}/{role}_services.yml", writer.service_class(services[0], includes))
            name = f"cluster.{cluster}.{role.replace('/', '.')}"
            slips = (f"    {service}_{writer.chance.choice(PARAMS)}s: 1" for service in services[:3])
            own = ["parameters:", "  _param:", "    node_address: 10.0.0.9", *slips, "  open: ${_param:" + ("subnet}" if cluster != "cedar" else "subnt}")]
            write(model, f"nodes/{role.split('/')[1]}.{cluster}.yml", ["classes:", f"- {name}_services", f"- {name}", *own])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, fleet = Path(scratch, "small"), Path(scratch, "fleet")
        make_fleet(small)
        generate(small, fleet, 15)
        commit(fleet)
        edited = fleet / "classes/cluster/amber/init.yml"
        edited.write_text(edited.read_text().replace("10.1.0", "10.7.0"))
        for command in COMMANDS:
            # The counters of a profile are not made for several threads.
            done = subprocess.run(["reclint", "--jobs", "1", *command.split()], cwd=fleet, capture_output=True, text=True)
            if done.returncode not in (0, 1):
                sys.exit(f"`{command}` failed: {done.stderr}")


if __name__ == "__main__":
    main()
