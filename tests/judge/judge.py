"""Judges one run by all judges. Each fault starts with a word that says which of them found it."""

from judge_data import Wrong, explain, judge_nodes
from judge_text import judge_bytes, judge_comments, judge_marks, judge_template_tags
from plain import differences, same, spell, walk
from state import State
from steps.base import Step


def judge_step(step: Step, before: State, after: State, is_complete: bool) -> list[str]:
    faults = []
    edits = []
    for document in before.documents.values():
        try:
            edits.append(explain(step, document, before, after, is_complete))
        except Wrong as wrong:
            faults.append(f"data: in {document.name}, {wrong}")
    paths = {edit.old.path: edit.new.path for edit in edits}
    if faults:
        return faults

    for path in sorted(
        (before.files.keys() - paths.keys()) | (after.files.keys() - paths.values())
    ):
        if before.files.get(path) != after.files.get(path):
            faults.append(f"files: {path} is no part of the step, but has changed")
    if len(after.documents) != len(before.documents):
        faults.append("files: the number of documents has changed")
    for edit in edits:
        if edit.new is not edit.old:
            faults += [f"comment: in {edit.old.name}, {fault}" for fault in judge_comments(edit)]
            faults += [f"mark: in {edit.old.name}, {fault}" for fault in judge_marks(edit)]
    for old_path, new_path in paths.items():
        old, new = before.files[old_path], after.files[new_path]
        found = judge_bytes(new_path, old, new)
        if old_path.endswith(".sls"):
            found += judge_template_tags(
                [edit for edit in edits if edit.old.path == old_path], old, new
            )
        faults += [f"bytes: in {old_path}, {fault}" for fault in found]
    return faults + judge_nodes(step, edits, before, after, is_complete)


def judge_whole_rule(expected: State, actual: State) -> list[str]:
    """A rule that is made in full must do what its steps do one after the other."""
    faults = []
    for name, document in expected.documents.items():
        other = actual.documents[name]
        faults += [f"data: in {name}, {fault}" for fault in differences(document.data, other.data)]
        if (
            document.outline.comments != other.outline.comments
            or document.outline.marks != other.outline.marks
        ):
            faults.append(
                f"comment: {name} has other comments or marks than after the single steps"
            )
    return faults


def judge_part_of_rule(stages: list[State], actual: State) -> list[str]:
    """Of a rule that is made in part, each value must be one that some of its steps give."""
    faults = []
    for name, result in actual.results.items():
        if "error" not in stages[0].results[name]:
            found = judge_mixture([stage.results[name] for stage in stages], result)
            faults += [f"node: for {name}, {fault}" for fault in found]
    for name, document in actual.documents.items():
        versions = [stage.documents[name] for stage in stages]
        found = judge_mixture([version.data for version in versions], document.data)
        faults += [f"data: in {name}, {fault}" for fault in found]
        texts = [
            {comment.text for comment in version.outline.comments}
            for version in [document, *versions]
        ]
        faults += [
            f"comment: in {name}, `{text}` is lost"
            for text in sorted(set.intersection(*texts[1:]) - texts[0])
        ]
    return faults


def judge_mixture(versions: list[object], actual: object) -> list[str]:
    def leaves(data: object) -> dict:
        return {key: value for key, value in walk(data) if not isinstance(value, dict | list)}

    known = [leaves(version) for version in versions]
    found = leaves(actual)
    faults = []
    for key in {**known[0], **found}:
        if not any(
            (key in version) == (key in found) and same(version.get(key), found.get(key))
            for version in known
        ):
            faults.append(f"`{spell(key)}` is as after none of the steps")
    return faults
