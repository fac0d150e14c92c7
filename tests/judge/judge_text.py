"""Judges what data does not show: comments, tags, anchors, spellings and line ends."""

from collections import Counter
from itertools import pairwise

from changes import Change, EditScalar, Move, Overwrite, Remove, RemoveRepetition, Spread
from judge_data import Edit
from layout import BYTE_ORDER_MARK
from outline import Comment, Mark
from plain import Key, get, has, is_within, overlap, same, spell, without_reference_paths
from reading import read, template_tags


def follow(edit: Edit, key: Key) -> Key | None:
    for change in edit.changes:
        followed = change.follow(key)
        if followed is None:
            return None
        key = followed
    return key


def is_emptied(edit: Edit, key: Key) -> bool:
    """Whether a parent has gone because all that it held has."""
    is_parent = any(is_within(change.key[:-1], key) for change in edit.changes)
    return is_parent and not has(edit.new.data, key)


def is_same_place(edit: Edit, expected: Key, actual: Key) -> bool:
    """An item is known by its value, since inherited items may come before it."""
    if expected == actual:
        return True
    if len(expected) != len(actual):
        return False
    for depth, (first, second) in enumerate(zip(expected, actual), 1):
        if first == second:
            continue
        if not (isinstance(first, int) and isinstance(second, int)):
            return False
        items = [get(edit.expected, expected[:depth]), get(edit.new.data, actual[:depth])]
        if not same(*without_reference_paths(items)):
            return False
    return True


def judge_comments(edit: Edit) -> list[str]:
    now = {comment.text: comment for comment in edit.new.outline.comments}
    faults = []
    for old in edit.old.outline.comments:
        new = now.get(old.text)
        fault = (
            judge_free_comment(edit, old, new)
            if old.owner is None
            else judge_owned_comment(edit, old, new)
        )
        if fault:
            faults.append(f"`{old.text}` {fault}")
    return faults


def judge_free_comment(edit: Edit, old: Comment, new: Comment | None) -> str | None:
    if new is None:
        return None if may_go(edit, old.inside) or may_go(edit, old.trails) else "is lost"
    if old.is_at_top and not new.is_at_top:
        return "has left the top of the file"
    for change in edit.changes:
        if not isinstance(change, Move) or has(edit.old.data, change.to):
            continue
        if is_within(old.inside, change.key):
            if not is_within(new.inside, change.to) and not is_within(new.trails, change.to):
                return f"did not move along with `{spell(change.key)}`"
    return None


def may_go(edit: Edit, inside: Key) -> bool:
    """Whether the value of this key is removed or overwritten."""
    for change in edit.changes:
        if isinstance(change, Remove | Overwrite) and is_within(inside, change.key):
            return True
        if (
            isinstance(change, Remove)
            and inside
            and is_within(change.key, inside)
            and is_emptied(edit, inside)
        ):
            return True
    return False


def judge_owned_comment(edit: Edit, old: Comment, new: Comment | None) -> str | None:
    assert old.owner is not None
    owner = follow(edit, old.owner)
    moves = [change for change in edit.changes if isinstance(change, Move | Spread)]
    if owner is None or (not moves and is_emptied(edit, owner)):
        return judge_orphan(edit, old, new)
    if new is None:
        return f"of `{spell(old.owner)}` is lost"
    if any(is_same_place(edit, owner, key) for key in new.line_keys):
        return None

    for move in moves:
        is_left_behind = is_within(move.key, old.owner) and is_emptied(edit, owner)
        is_dissolved = isinstance(move, Spread) and is_within(old.owner, move.key)
        if (is_left_behind or is_dissolved) and any(overlap(key, move.to) for key in new.line_keys):
            return None
        # The comment of `a: x` may stay beside `x`, which `wrap` makes an item.
        if (
            old.owner == move.key
            and new.owner == (*owner, 0)
            and not has(edit.old.data, (*move.key, 0))
        ):
            return None
        # A key that moves into a child of its own is still there.
        if old.owner == move.key and is_within(move.to, move.key) and old.owner in new.line_keys:
            return None
    is_repetition = any(
        isinstance(change, RemoveRepetition) and change.key == old.owner for change in edit.changes
    )
    if (is_repetition or stood_twice(edit, old.owner)) and new.owner is None:
        return None
    return f"of `{spell(old.owner)}` now belongs to {describe_owner(new)}"


def stood_twice(edit: Edit, key: Key) -> bool:
    return sum(member.key == key for member in edit.old.outline.members) > 1


def judge_orphan(edit: Edit, old: Comment, new: Comment | None) -> str | None:
    """A comment goes with its owner. After `a: [b, c]` it may stay with the rest of its line."""
    if new is None or any(follow(edit, key) in new.line_keys for key in old.line_keys):
        return None
    return f"has outlived `{spell(old.owner or ())}`, and belongs to {describe_owner(new)}"


def describe_owner(comment: Comment) -> str:
    return "no key" if comment.owner is None else f"`{spell(comment.owner)}`"


def judge_marks(edit: Edit) -> list[str]:
    old, new = edit.old.outline, edit.new.outline
    faults = []
    for mark in sorted(old.marks, key=repr):
        key = follow(edit, mark.key)
        if key is None or is_emptied(edit, key) or may_lose(edit, mark, key):
            continue
        places = [
            other.key for other in new.marks if (other.kind, other.text) == (mark.kind, mark.text)
        ]
        if not any(is_same_place(edit, key, place) or place == (*key, 0) for place in places):
            faults.append(f"`{spell(mark.key)}` has lost its {mark.kind}: {mark.text}")

    # To reclass `80` is `'80'`, so a copy of an inherited key may have either spelling.
    at_risk = old.key_types - new.key_types if edit.old.is_layer else old.key_types
    old_names = {name for name, _ in at_risk}
    for name, tag in sorted(new.key_types.keys() - old.key_types.keys()):
        if name in old_names:
            faults.append(f"the key `{name}` has become a {tag}")
    if not edit.old.is_layer:
        faults += [
            f"`{text}` is a number in YAML 1.2" for text in sorted(new.ambiguous - old.ambiguous)
        ]
    if new.duplicates() > old.duplicates():
        faults.append("a key stands twice")
    return faults


def may_lose(edit: Edit, mark: Mark, new_key: Key) -> bool:
    if any(change.rewrites(mark.key) for change in edit.changes):
        return True
    # Of two equal values that become one, either may stay.
    if new_key != mark.key and same(get(edit.old.data, mark.key), get(edit.old.data, new_key)):
        return True
    if mark.kind == "spelling":
        is_edited = any(
            isinstance(change, EditScalar) and change.key == mark.key for change in edit.changes
        )
        return is_edited or stood_twice(edit, mark.key)
    if mark.kind == "tag":
        return False
    # An alias must give way to its value where only one of it and its anchor changes.
    for other in edit.old.outline.marks:
        if other.kind in ("anchor", "alias") and other.text == mark.text:
            key = other.key[:-1] if other.key[-1] == "<<" else other.key
            if any(changes_value_of(change, key) for change in edit.changes):
                return True
    return False


def changes_value_of(change: Change, key: Key) -> bool:
    if isinstance(change, Move):
        is_converted = change.key == key and (change.is_mapped or isinstance(change.value, list))
        return is_converted or is_within(change.key[:-1], key) or is_within(change.to, key)
    return overlap(change.key, key)


def judge_bytes(path: str, old: str, new: str) -> list[str]:
    faults = []
    if (
        old.startswith(BYTE_ORDER_MARK) != new.startswith(BYTE_ORDER_MARK)
        or BYTE_ORDER_MARK in new[1:]
    ):
        faults.append("the byte order mark has changed")
    if "\n" in old and new.count("\r\n") != (new.count("\n") if "\r\n" in old else 0):
        faults.append("the line ends have changed")
    # Where the last line goes, a blank one above it may be all that is left of the end.
    ends_in_blank_line = any(
        new.splitlines()[-1:] == [line] and not after for line, after in pairwise(old.splitlines())
    )
    if (
        old.endswith("\n") != new.endswith("\n")
        and new.removeprefix(BYTE_ORDER_MARK)
        and not ends_in_blank_line
        and not needs_its_end(path, new)
    ):
        faults.append("the final line break has changed")
    return faults


def needs_its_end(path: str, text: str) -> bool:
    """After a block scalar, the final line break is a part of the data."""
    other = text.removesuffix("\n").removesuffix("\r") if text.endswith("\n") else text + "\n"
    return [document.data for document in read(path, text)] != [
        document.data for document in read(path, other)
    ]


def judge_template_tags(edits: list[Edit], old: str, new: str) -> list[str]:
    """Tags stay byte for byte, unless they go with a value or `replace` renames a variable."""
    old_tags = Counter(tag.replace("stage", "phase") for tag in template_tags(old))
    new_tags = Counter(tag.replace("stage", "phase") for tag in template_tags(new))
    faults = [f"the tag `{tag}` is new" for tag in new_tags - old_tags]
    if not any(isinstance(change, Remove | Overwrite) for edit in edits for change in edit.changes):
        faults += [f"the tag `{tag}` is lost" for tag in old_tags - new_tags]
    return faults
