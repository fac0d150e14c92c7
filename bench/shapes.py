"""Models that grow in one way each, with the commands whose cost could grow faster than they do."""

import random
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from generate import commit, generate

EDITED = "classes/cluster/k8s-ha-calico/infra/init.yml"
WHEN = "\n  when: {kind: web}"
KINDS_OF_STEPS = [
    "moves", "sets", "adds", "removals", "idle", "departures", "copies", "puts", "read", "appends", "placed", "replacements", "mixed",
    "words", "expressions", "new-puts", "hoists", "refused", "warned", "skipped", "chains", "words-when",
    "few-lists", "item-pairs", "all-values",
]
KINDS_OF_ITEM_STEPS = [
    "new-items", "old-items", "new-applications", "old-applications", "first-items", "items-beside-one", "items-in-turn",
    "exchanged-items", "applications-in-turn", "items-when", "new-maps", "old-maps", "new-references", "old-references",
    "items-in-gaps", "applications-when-listed",
]
KINDS_OF_CLASS_STEPS = [
    "swaps", "drops", "includes", "renames", "applications", "last-includes", "first-includes", "includes-beside-one", "swaps-when",
    "applications-when", "all-includes", "includes-when-class", "includes-when-pattern",
]


@dataclass
class Shape:
    name: str
    make: Callable[[Path, int, Path], None]
    """Takes the folder to fill, the size, and the real model."""
    size: int
    commands: list[str]
    made_before: int = 0
    """With n, every nth step of a rule is written before its dry run is timed. A hook meets 1 every day."""


def write(folder: Path, path: str, lines: Iterable[str]) -> None:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text("".join(f"{line}\n" for line in lines))


def edit(folder: Path, path: str, old: str, new: str) -> None:
    """Commits the model, and then changes one file."""
    commit(folder)
    text = (folder / path).read_text()
    assert old in text, f"{path} lacks {old}"
    (folder / path).write_text(text.replace(old, new))


def words(count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    return ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(8, 12))) for _ in range(count)]


def slip(word: str) -> str:
    return word[:4] + word[5:]


def clusters(folder: Path, times: int, model: Path) -> None:
    generate(model, folder, times)
    edit(folder, EDITED, "  _param:\n", "  _param:\n    log_host: log.example\n")


def heirs(folder: Path, count: int, _: Path) -> None:
    write(folder, "classes/system/base.yml", ["parameters:", "  old:", *(f"    k{key}: {key}" for key in range(30))])
    for number in range(count):
        write(folder, f"classes/c{number}.yml", ["classes: [system.base]"])
        write(folder, f"nodes/n{number}.yml", [f"classes: [c{number}]"])
    edit(folder, "classes/system/base.yml", "k7: 7", "k7: 8")


def layers(folder: Path, count: int, _: Path) -> None:
    write(folder, "nodes/n.yml", ["classes:", *(f"- c{number}" for number in range(count))])
    for number in range(count):
        own = ["parameters:", "  app:", "    port: 80", f"    list: [i{number}]", f"  own{number}: ${{app:port}}"]
        write(folder, f"classes/c{number}.yml", own)
    edit(folder, "classes/c7.yml", "port: 80", "port: 81")


def keys(folder: Path, count: int, _: Path) -> None:
    numbers = range(count)
    base = ["parameters:", "  _param:", *(f"    unused_{number}: {number}" for number in numbers)]
    base += ["  app:", *(f"    old_{number}: text {number}  # why" for number in numbers)]
    base += ["  blocks:", *(f"    b{number}:\n      port: {number}" for number in numbers)]
    base += ["  readers:", *(f"    r{number}: ${{app:old_{number}}}" for number in numbers)]
    base += ["  flow: {" + ", ".join(f"f{number}: {number}" for number in numbers) + "}"]
    base += ["  list:", *(f"  - item {number}" for number in numbers)]
    base += ["  lists:", *(f"    l{number}: [one, two]" for number in numbers)]
    write(folder, "classes/base.yml", base)
    own = ["classes: [base]", "parameters:", "  app:", *(f"    old_{number}: text {number}" for number in numbers)]
    write(folder, "nodes/n.yml", own)
    steps = {
        "add": ["- add: blocks:*:host", "  value: here"],
        "replace": ["- replace: text", "  with: word", "  in: app"],
        "items": ["- replace: item", "  with: thing", "  in: list"],
        "copy": ["- copy: app:old_*", "  to: app:new_$1"],
        "forbid": ["- forbid: app:old_*"],
        "placed": ["- add: blocks:*:host", "  value: here", "  before: port"],
        "append": ["- append: lists:*", "  value: more"],
        "remove-item": ["- remove: lists:*", "  item: one"],
    }
    for name, lines in steps.items():
        write(folder, f".rules/{name}.yml", [f"id: {name}", "steps:", *lines])
    edit(folder, "nodes/n.yml", ": text", ": other")


def overrides(folder: Path, count: int, _: Path) -> None:
    """Two layers of one large map, with findings that have a fix."""
    numbers = range(count)
    blocks = ["  blocks:", *(f"    b{number}:\n      port: {number}" for number in numbers)]
    base = ["parameters:", "  _param:", *(f"    unused_{number}: {number}" for number in numbers), *blocks]
    write(folder, "classes/system/base.yml", [*base, "  app:", *(f"    k{number}: {number}" for number in numbers)])
    own = ["classes: [system.base]", "parameters:", *blocks, "  app:", *(f"    k{number}: {number}" for number in numbers[::2])]
    write(folder, "nodes/n.yml", [*own, "  twice:", *(f"    k{number % count}: 1" for number in range(2 * count))])
    write(folder, ".rules/add.yml", ["id: add", "steps:", "- add: blocks:*:host", "  value: here"])


def includes(folder: Path, count: int, _: Path) -> None:
    numbers = range(count)
    write(folder, "nodes/n.yml", ["classes:", *(f"- old.c{number}" for number in numbers)])
    for number in numbers:
        write(folder, f"classes/old/c{number}.yml", ["parameters: {}"])
        write(folder, f"classes/new/c{number}.yml", ["parameters: {}"])
    steps = {
        "replace": ["- replace-include: old.*", "  with: new.*"],
        "remove": ["- remove-include: old.*"],
        "add": ["- add-include: new.c1", "  after: old.c7"],
    }
    for name, lines in steps.items():
        write(folder, f".rules/{name}.yml", [f"id: {name}", "steps:", *lines])


def duplicates(folder: Path, count: int, _: Path) -> None:
    write(folder, "nodes/n.yml", ["parameters:", *(f"  k{number % count}: {number}" for number in range(2 * count))])
    write(folder, "classes/empty.yml", [])


def names(folder: Path, count: int, _: Path) -> None:
    known, strange = words(count, 1), words(count, 2)
    base = ["parameters:", "  _param:", *(f"    {word}: 1" for word in known)]
    write(folder, "classes/base.yml", base)
    own = ["classes: [base]", "parameters:", "  _param:", *(f"    {word}x: 1" for word in known)]
    own += ["  app:", *(f"    k{number}: ${{_param:{slip(word)}}}" for number, word in enumerate(known + strange))]
    write(folder, "nodes/n.yml", own)
    for word, other in zip(known, strange):
        write(folder, f"classes/role/{word}.yml", ["parameters: {}"])
        write(folder, f"nodes/{word}.yml", [f"classes: [role.{slip(word)}, role.{other}]"])


def write_rules_apart(folder: Path, kinds: dict[str, list[str]]) -> None:
    """Each gets a folder of its own, so that `steps_of` reads no other."""
    for name, lines in kinds.items():
        write(folder, f".{name}/rule.yml", [f"id: {name}", "steps:", *lines])


def steps(folder: Path, count: int, _: Path) -> None:
    numbers = range(count)
    write(folder, "classes/base.yml", ["parameters:", "  app:", *(f"    old{number}: {number}" for number in numbers)])
    own = ["classes: [base]", "parameters:", "  kind: web", "  _param:", *(f"    p{number}: 1  # why" for number in numbers)]
    own += ["  app:", *(f"    r{number}: ${{_param:p{number}}}" for number in numbers)]
    own += ["  texts:", *(f"    t{number}: word{number}x" for number in numbers)]
    write(folder, "nodes/n.yml", [*own, "  lists:", *(f"    l{number}: [one]" for number in numbers)])
    moves = [f"- move: app:old{number}\n  to: app:new{number}" for number in numbers]
    kinds = {
        "moves": moves,
        "sets": [f"- set: app:old{number}\n  value: text" for number in numbers],
        "adds": [f"- add: app:more{number}\n  value: text" for number in numbers],
        "removals": [f"- remove: app:old{number}" for number in numbers],
        "idle": [f"- remove: app:gone{number}" for number in numbers],
        "departures": [f"- move: app:old{number}\n  to: other:new{number}" for number in numbers],
        "copies": [f"- copy: app:old{number}\n  to: app:new{number}" for number in numbers],
        "puts": [f"- put: app:old{number}\n  value: text" for number in numbers],
        "read": [f"- move: _param:p{number}\n  to: _param:q{number}{WHEN}" for number in numbers],
        "placed": [f"- add: app:more{number}\n  value: text\n  at: last" for number in numbers],
        "replacements": [f"- replace: one\n  with: two\n  in: lists:l{number}" for number in numbers],
        "appends": [f"- append: lists:l{number}\n  value: more" for number in numbers],
        "few-lists": [f"- append: lists:l{number % 7}\n  value: new{number}" for number in numbers],
        "item-pairs": [f"- append: lists:l{number // 2}\n  value: new{number}" for number in numbers],
        "new-puts": [f"- put: app:{word}\n  value: text" for word in words(count, 3)],
        "words": [f"- replace: word{number}x\n  with: other{number}x" for number in numbers],
        "words-when": [f"- replace: word{number}x\n  with: other{number}x{WHEN}" for number in numbers],
        "expressions": [f"- replace: '^word{number}(x|y)'\n  with: other{number}$1\n  regex: true" for number in numbers],
        "hoists": [f"- hoist: _param:p{number}\n  to: base" for number in numbers],
        "refused": [f"- remove: _param:p{number}" for number in numbers],
        "warned": [f"- put: app:old{number}x\n  value: text" for number in numbers],
        "skipped": [moves[number] if number % 2 else f"- move: lists:l{number}\n  to: texts:t{number}" for number in numbers],
        "chains": [*moves, *(f"- set: app:new{number}\n  value: text" for number in numbers)],
    }
    kinds["mixed"] = [kinds[("moves", "sets", "adds", "removals", "read")[number % 5]][number] for number in numbers]
    kinds["all-values"] = [kinds[("moves", "few-lists", "words", "adds")[number % 4]][number] for number in numbers]
    write_rules_apart(folder, kinds)
    for number, move in enumerate(moves):
        write(folder, f".rules/r{number}.yml", [f"id: r{number}", "steps:", move])


def class_steps(folder: Path, count: int, _: Path) -> None:
    numbers = range(count)
    write(folder, "nodes/n.yml", ["classes:", *(f"- old.c{number}" for number in numbers), "parameters:", "  kind: web"])
    for number in numbers:
        for name in ("old", "new"):
            write(folder, f"classes/{name}/c{number}.yml", ["parameters:", f"  k{number}: {name}"])
    kinds = {
        "swaps": [f"- replace-include: old.c{number}\n  with: new.c{number}" for number in numbers],
        "drops": [f"- remove-include: old.c{number}" for number in numbers],
        "includes": [f"- add-include: new.c{number}\n  after: old.c{number}" for number in numbers],
        "renames": [f"- move-class: old.c{number}\n  to: other.c{number}" for number in numbers],
        "applications": [f"- append: '@applications'\n  value: app{number}" for number in numbers],
        "last-includes": [f"- add-include: new.c{number}\n  at: last" for number in numbers],
        "first-includes": [f"- add-include: new.c{number}\n  at: first\n  paths: nodes/n.yml" for number in numbers],
        "includes-when-class": [f"- add-include: new.c{number}\n  at: last\n  when: {{'@classes': old.c{number}}}" for number in numbers],
        "includes-when-pattern": [f"- add-include: new.c{number}\n  at: last\n  when: {{'@classes': old.*}}" for number in numbers],
        "includes-beside-one": [f"- add-include: new.c{number}\n  after: old.c7" for number in numbers],
    }
    for name in ("swaps", "applications"):
        kinds[f"{name}-when"] = [step + WHEN for step in kinds[name]]
    kinds["all-includes"] = [kinds[("swaps", "drops", "includes", "last-includes")[number % 4]][number] for number in numbers]
    write_rules_apart(folder, kinds)


def item_steps(folder: Path, count: int, _: Path) -> None:
    numbers = range(count)
    old = [f"- {word}{number}" for number in numbers for word in ("old", "kept")]
    write(folder, "classes/base.yml", ["applications:", *old, "parameters:", "  kind: web", "  list:", *(f"  {item}" for item in old)])
    names = [item.removeprefix("- ") for item in old]
    records = ["parameters:", "  maps:", *(f"  - name: {name}\n    port: 80" for name in names)]
    records += ["  references:", *(f"  - ${{hosts:{name}}}" for name in names), "  hosts:", *(f"    {name}: h{name}" for name in names)]
    write(folder, "classes/records.yml", records)
    write(folder, "nodes/n.yml", ["classes: [base, records]"])
    kinds = {
        "new-maps": [f"- append: maps\n  value: {{name: new{number}, port: 80}}" for number in numbers],
        "old-maps": [f"- remove: maps\n  item: {{name: old{number}, port: 80}}" for number in numbers],
        "new-references": [f"- append: references\n  value: ${{hosts:kept{number}}}:80" for number in numbers],
        "old-references": [f"- remove: references\n  item: ${{hosts:old{number}}}" for number in numbers],
        "items-in-gaps": [f"- remove: list\n  item: old{number}\n- append: list\n  value: new{number}\n  before: kept{number}" for number in numbers],
        "applications-when-listed": [f"- append: '@applications'\n  value: new{number}\n  when: {{'@applications': kept{number}}}" for number in numbers],
        "new-items": [f"- append: list\n  value: new{number}" for number in numbers],
        "old-items": [f"- remove: list\n  item: old{number}" for number in numbers],
        "new-applications": [f"- append: '@applications'\n  value: new{number}" for number in numbers],
        "old-applications": [f"- remove: '@applications'\n  item: old{number}" for number in numbers],
        "first-items": [f"- append: list\n  value: new{number}\n  at: first" for number in numbers],
        "items-beside-one": [f"- append: list\n  value: new{number}\n  before: kept7" for number in numbers],
        "exchanged-items": [f"- append: list\n  value: new{number}\n  after: old{number}\n- remove: list\n  item: old{number}" for number in numbers],
    }
    for subject in ("items", "applications"):
        kinds[f"{subject}-in-turn"] = [kinds[f"{('old', 'new')[number % 2]}-{subject}"][number] for number in numbers]
    kinds["items-when"] = [step + WHEN for step in kinds["items-in-turn"]]
    write_rules_apart(folder, kinds)


def queries(folder: Path, count: int, _: Path) -> None:
    write(folder, "classes/empty.yml", [])
    write(folder, "nodes/other.yml", ["exports: {address: here}"])
    write(folder, "nodes/n.yml", ["parameters:", "  peers:", *(f"    k{number}: $[ exports:address ]" for number in range(count))])


def hosts(folder: Path, count: int, _: Path) -> None:
    write(folder, "classes/cluster/a/web.yml", ["parameters:", "  app: {address: '${_param:address}'}"])
    master = ["parameters:", "  reclass:", "    storage:", "      node:"]
    for number in range(count):
        master += [f"        h{number}: {{name: h{number}, domain: a, classes: [cluster.a.web], params: {{address: a{number}}}}}"]
    write(folder, "classes/cluster/a/infra/config.yml", master)


def rule(name: str) -> str:
    return f"migrate --dry-run --rules .rules --rule {name}"


def steps_of(name: str) -> str:
    return f"migrate --dry-run --rules .{name} --rule {name}"


SHAPES = [
    Shape("clusters", clusters, 1, [
        "check", "check --since HEAD", f"check {EDITED}", "check --format sarif",
        "check --select redundant-override,unused-param,unused-class", "migrate --dry-run", "migrate --dry-run --format html",
        "mv linux lx --dry-run", "mv _param:cluster_domain _param:domain --dry-run",
        "mv --class system.linux.system.single system.linux.single --dry-run",
        "set _param:cluster_domain example.org --dry-run", "rm _param:openstack_version --dry-run --accept-changes",
        "hoist _param:openstack_version --to defaults --dry-run", "get _param:cluster_domain", "get '**:engine'",
        "uses _param:cluster_domain", "uses --class system.linux.system.single", "nodes", "render --format json",
        "explain ctl01.k8s-ha-calico.local linux:system:name", "diff", "diff --switch-to reclass-rs", "learn",
    ]),
    Shape("heirs", heirs, 500, [
        "check", "check --since HEAD", "diff", "mv old new --dry-run --read-only classes/system",
        "set old:k1 2 classes --dry-run --read-only classes/system", "mv --class system.base system.root --dry-run",
        "uses old:k1", "uses --class system.base", "learn",
    ]),
    Shape("layers", layers, 500, [
        "check", "check --since HEAD", "check --select redundant-override", "diff", "mv app:port app:number --dry-run",
        "mv app:list app:items --dry-run", "mv 'own*' 'mine$1' --dry-run", "set app:port 8080 --dry-run",
        "rm app:list --dry-run --accept-changes", "hoist app:port --to defaults --dry-run", "explain n app:port",
        "explain n app:list", "uses app:port", "render",
    ]),
    Shape("keys", keys, 500, [
        "check", "check --since HEAD", "check --select redundant-override,unused-param", "diff",
        "mv 'app:old_*' 'app:new_$1' --dry-run", "mv 'app:old_*' 'other:$1' --dry-run", "mv app application --dry-run",
        "mv 'flow:f*' 'flow:g$1' --dry-run", "mv 'blocks:*:port' 'ports:$1' --dry-run", "rm '_param:unused_*' --dry-run",
        "rm 'flow:*' --dry-run", "rm 'blocks:*:port' --dry-run", "set 'blocks:*:port' 1 --dry-run", rule("add"), rule("replace"),
        rule("items"), rule("copy"), "check --rules .rules --select forbid", "get 'app:*'", "uses 'app:*'", "explain n app",
        rule("placed"), rule("append"), rule("remove-item"), "rm 'app:old_*' --dry-run", "set 'blocks:*:host' here --dry-run",
        "mv 'app:old_*' 'app:new_$1' --dry-run --format html", "mv 'app:old_*' 'app:new_$1' --dry-run --format json",
    ]),
    Shape("overrides", overrides, 500, [
        "mv app application --dry-run --read-only classes/system", "mv 'app:k*' 'app:n$1' --dry-run --read-only classes/system",
        "mv app blocks --dry-run", "set 'blocks:*:host' here --dry-run", "set 'app:*' 1 nodes --dry-run", rule("add"),
    ]),
    Shape("includes", includes, 500, [rule("replace"), rule("remove"), rule("add"), "mv --class 'old.*' 'other.*' --dry-run"]),
    Shape("duplicates", duplicates, 500, ["check", "check --format json"]),
    Shape("names", names, 500, ["check", "check --select unused-param,unused-class", "render"]),
    Shape("steps", steps, 100, [
        *(steps_of(name) for name in KINDS_OF_STEPS),
        "migrate --dry-run --rules .rules", "check --rules .rules", "check --rules .moves",
    ]),
    Shape("queries", queries, 500, ["check", "mv 'peers:k*' 'peers:n$1' --dry-run", "get 'peers:*'"]),
    Shape("hosts", hosts, 500, ["check", "nodes", "mv _param:address _param:ip --dry-run", "get app:address"]),
    Shape("item-steps", item_steps, 100, [steps_of(name) for name in KINDS_OF_ITEM_STEPS]),
    Shape("class-steps", class_steps, 100, [steps_of(name) for name in KINDS_OF_CLASS_STEPS]),
    Shape("steps-again", steps, 100, [steps_of(name) for name in KINDS_OF_STEPS], made_before=1),
    Shape("item-steps-again", item_steps, 100, [steps_of(name) for name in KINDS_OF_ITEM_STEPS], made_before=1),
    Shape("class-steps-again", class_steps, 100, [steps_of(name) for name in KINDS_OF_CLASS_STEPS], made_before=1),
    Shape("steps-begun", steps, 100, [steps_of(name) for name in KINDS_OF_STEPS], made_before=3),
    Shape("item-steps-begun", item_steps, 100, [steps_of(name) for name in KINDS_OF_ITEM_STEPS], made_before=3),
    Shape("class-steps-begun", class_steps, 100, [steps_of(name) for name in KINDS_OF_CLASS_STEPS], made_before=3),
]
