"""Every kind of step that is judged."""

from steps import includes, move_kinds, remove, values
from steps.base import Step

KINDS: list[type[Step]] = [
    move_kinds.Plain,
    move_kinds.Command,
    move_kinds.Wildcards,
    move_kinds.IntoChild,
    move_kinds.IntoParent,
    move_kinds.Merging,
    move_kinds.Wrapping,
    move_kinds.Mapping,
    move_kinds.InList,
    move_kinds.Inferring,
    move_kinds.Spreading,
    remove.Remove,
    remove.RemoveInList,
    remove.Fix,
    values.Set,
    values.SetFrom,
    values.SetInList,
    values.Add,
    values.Replace,
    values.ReplaceIn,
    includes.ReplaceInclude,
    includes.AddInclude,
    includes.RemoveInclude,
    includes.MoveClass,
]
