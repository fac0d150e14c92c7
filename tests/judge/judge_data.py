"""Judges the data of each document, and what reclass gives each node."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import yaml

from changes import Change, Move, Remove, Spread
from plain import Conflict, Key, clone, differences, get, prune_parents
from reading import Document
from scope import Verdict
from state import State
from steps.base import NodePair, Step


class Wrong(Exception):
    """A document is not what the step makes of it."""


@dataclass
class Edit:
    """A document before and after a run, and the changes that lead from one to the other."""

    old: Document
    new: Document
    changes: list[Change]
    expected: Any


def explain(step: Step, old: Document, before: State, after: State, is_complete: bool) -> Edit:
    """Finds the changes that were made. After exit 0 those are all, and else any of them."""
    new = after.documents.get(step.new_name(old.name))
    if new is None and not is_complete:
        new = after.documents.get(old.name)
    if new is None:
        raise Wrong("it is gone")

    verdict = step.scope.verdict(old, before)
    due = step.changes(old)
    is_bound = is_complete and not step.may_pass_over(old)
    if verdict is Verdict.EXCLUDED and before.files[old.path] != after.files.get(old.path):
        raise Wrong("it was edited, although it is read-only or outside the step's paths")
    if verdict is Verdict.VIEWS_DISAGREE and due and is_bound:
        raise Wrong("its views disagree on `when`, yet nothing is left to a person")
    if verdict is not Verdict.APPLIES:
        due = []

    first_faults: list[str] = []
    for changes in [due] if is_bound else selections(due, untouched=new is old):
        expected = clone(old.data)
        try:
            for change in changes:
                change.apply(expected)
            faults = compare(step, Edit(old, new, changes, expected), before)
        except Conflict as conflict:
            faults = [str(conflict)]
        if not faults:
            return Edit(old, new, changes, expected)
        first_faults = first_faults or faults
    raise Wrong("; ".join(first_faults))


def selections(changes: list[Change], untouched: bool) -> Iterator[list[Change]]:
    for amount in [0] if untouched else range(len(changes), -1, -1):
        for chosen in combinations(changes, amount):
            yield list(chosen)


def vacated(changes: list[Change]) -> list[Key]:
    return [change.key for change in changes if isinstance(change, Remove | Move | Spread)]


def compare(step: Step, edit: Edit, before: State) -> list[str]:
    """A parent that the changes have emptied may go or stay."""
    sides = []
    for data in (clone(edit.expected), clone(edit.new.data)):
        if edit.old.is_layer:
            data = step.left_to_nodes(data, before)
        prune_parents(data, vacated(edit.changes))
        sides.append(data)
    return differences(*sides)


def expected_state(edits: list[Edit], before: State) -> State:
    """The model as PyYAML writes the old data with the changes applied."""
    files = dict(before.files)
    for edit in edits:
        if edit.changes:
            expected = clone(edit.expected)
            emptied = [
                key for key in vacated(edit.changes) if get(edit.new.data, key[:-1]) not in ({}, [])
            ]
            prune_parents(expected, emptied)
            files[edit.old.path] = yaml.dump(expected, Dumper=yaml.CSafeDumper, sort_keys=False)
    return before.with_files(files)


def judge_nodes(
    step: Step, edits: list[Edit], before: State, after: State, is_complete: bool
) -> list[str]:
    faults = []
    expected = None if step.rearranges or not before.results else expected_state(edits, before)
    for name, old in before.results.items():
        if "error" in old:
            continue
        new = after.results.get(name) or after.results[step.new_name(name)]
        if "error" in new:
            faults.append(f"node: {name} starts to fail with {new['error']}")
            continue
        found = step.judge_node(NodePair(name, clone(old), clone(new), before, after, is_complete))
        if expected:
            found += differences(expected.results[name], new)
        faults += [f"node: for {name}, {fault}" for fault in found]
    return faults
