"""Checks the schemas with a real validator. Ignored tests run this from the repository's root.

Without arguments it checks those of rule files and settings (src/rules/tests.rs).
Given a folder, it checks the reports in it, each against the schema that its subfolder is named
after (tests/cli/reports.rs). Further arguments choose other schemas than the usual ones.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml
from jsonschema import Draft7Validator

LENIENT_RULES = [
    "{version: 1, id: 007, default: no, severity: off, summary: null, steps: {remove: a}}",
    "{id: r, steps: [{replace: 80, with: 1.10, paths: a, when: {a: [1]}}], tests: {files: null}}",
]
WRONG_RULES = [
    "{id: r, sumary: x, steps: [{remove: a}]}",
    "{id: r, severity: warn, steps: [{remove: a}]}",
    "{steps: [{remove: a}]}",
    "{id: r, steps: []}",
    "{id: r, steps: [{mvoe: a, to: b}]}",
    "{id: r, steps: [{move: a, to: b, warp: list}]}",
    "{id: r, steps: [{move: a, to: b, remove: c}]}",
    "{id: r, steps: [{set: a}]}",
    "{id: r, steps: [{remove: a, paths: {b: c}}]}",
    "{id: r, steps: [{remove: a}], tests: [{before: {}, afetr: {}}]}",
]
LENIENT_SETTINGS = ["", "{ignore: a, since: 1.10, jobs: '4', severities: {a: off}, select: null}"]
WRONG_SETTINGS = ["read-onyl: a", "severity: {a: eror}", "jobs: many", "deny-warnings: maybe", "[a]"]
REPORTS = ["check", "diff", "migrate", "recover", "render", "rules"]


def load_validator(name: str) -> Draft7Validator:
    schema = json.loads(Path(f"schemas/{name}.schema.json").read_text())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def load_files(pattern: str) -> Iterator[object]:
    for path in sorted(Path().glob(pattern)):
        yield yaml.safe_load(path.read_text())


def documented_examples() -> Iterator[object]:
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        for block in re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.S | re.M):
            if re.search(r"^(id|deny-warnings):|^- (?!repo:)[a-z-]+: ", block, re.M):
                yield yaml.safe_load(block)


def valid_rules() -> Iterator[object]:
    yield from load_files("rules/*.yml")
    yield from load_files("testdata/**/rules/*.yml")
    for cases in load_files("testdata/cases/*.yml"):
        for case in cases:
            if "rule" in case and case.get("exit") != 2:
                yield {"id": "case", "steps": case["rule"]}
    for tables in load_files("testdata/proofs/*.yml"):
        for table in tables:
            if "step" in table:
                yield {"id": "proof", "steps": [yaml.safe_load(table["step"])]}
    for example in documented_examples():
        if isinstance(example, list):
            yield {"id": "example", "steps": example}
        elif "id" in example:
            yield example


def valid_settings() -> Iterator[object]:
    yield from load_files("testdata/**/reclint.yml")
    for example in documented_examples():
        if "deny-warnings" in example:
            yield example


def check(name: str, found: list[object], lenient: list[str], wrong: list[str]) -> None:
    validator = load_validator(name)
    assert found, f"no files are found for the schema `{name}`"
    for valid in found + [yaml.safe_load(text) for text in lenient]:
        validator.validate(valid)
    for text in wrong:
        assert not validator.is_valid(yaml.safe_load(text)), f"`{name}` accepts {text}"
    print(f"{name}: {len(found) + len(lenient)} accepted, {len(wrong)} refused")


def described_objects(schema: dict, value: object) -> Iterator[tuple[dict, dict]]:
    """Each object in a valid report whose fields the schema lists, with that part of the schema."""
    for choice in schema.get("anyOf", []):
        if Draft7Validator(choice).is_valid(value):
            yield from described_objects(choice, value)
    if isinstance(value, list) and "items" in schema:
        for item in value:
            yield from described_objects(schema["items"], item)
    if isinstance(value, dict):
        if "properties" in schema:
            yield schema, value
        for field, member in value.items():
            inner = schema.get("properties", {}).get(field, schema.get("additionalProperties"))
            if isinstance(inner, dict):
                yield from described_objects(inner, member)


def listed_fields(schema: object) -> Iterator[tuple[str, str]]:
    """Each field in a schema, by the text of the part that lists it. One type may be in two places."""
    if isinstance(schema, list):
        for part in schema:
            yield from listed_fields(part)
    if isinstance(schema, dict):
        for field, inner in schema.get("properties", {}).items():
            assert inner.get("description"), f"`{field}` has no description"
            yield json.dumps(schema), field
        for part in schema.values():
            yield from listed_fields(part)


def check_reports(name: str, folder: Path) -> None:
    validator = load_validator(name)
    unseen = set(listed_fields(validator.schema))
    paths = sorted(folder.glob("*.json"))
    for path in paths:
        report = json.loads(path.read_text())
        validator.validate(report)
        objects = list(described_objects(validator.schema, report))
        for schema, fields in objects:
            unknown = fields.keys() - schema["properties"].keys()
            assert not unknown, f"the schema `{name}` lacks {unknown}"
            unseen -= {(json.dumps(schema), field) for field in fields}

        for _, fields in objects:
            fields["added_in_a_later_release"] = 1
        validator.validate(report)

        for _, fields in objects:
            fields.clear()
        assert not objects or not validator.is_valid(report), f"`{name}` requires no field"
    assert not unseen, f"no report of `{name}` has {sorted(field for _, field in unseen)}"
    print(f"{name}: {len(paths)} reports accepted")


if len(sys.argv) > 1:
    for report_name in sys.argv[2:] or REPORTS:
        check_reports(report_name, Path(sys.argv[1], report_name))
else:
    check("rule", list(valid_rules()), LENIENT_RULES, WRONG_RULES)
    check("reclint", list(valid_settings()), LENIENT_SETTINGS, WRONG_SETTINGS)
