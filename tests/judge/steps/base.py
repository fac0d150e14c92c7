"""What the judges ask of a step, and helpers with which a step chooses its keys."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Self

from changes import Change
from generate_data import Wishes
from plain import Key, enters_list, get, spell, walk
from reading import Document
from scope import Scope, Verdict
from state import Result, State

NEW_NAMES = ["fresh", "moved", "target", "größe", "new name"]


class NothingToChoose(Exception):
    """The files have no key that suits this kind of step."""


@dataclass
class NodePair:
    """One node before and after a run. The judges may change both results."""

    name: str
    old: Result
    new: Result
    before: State
    after: State
    is_complete: bool
    """reclint claims to have left nothing out."""

    def is_edited_at(self, key: Key) -> bool:
        for layer in self.before.layers(self.name):
            if get(layer.parameters, key) != get(self.after.documents[layer.name].parameters, key):
                return True
        return False


@dataclass(kw_only=True)
class Step:
    """A kind of step needs `choose`, `fields` and `changes`, and a place in `steps.KINDS`.

    reclass must then give each node what it gives for the old data with those changes. A step that
    promises something of whole nodes says so in `judge_node`.
    """

    kind: ClassVar[str]
    wishes: ClassVar[Wishes] = Wishes()
    takes_scope: ClassVar[bool] = True
    rearranges: ClassVar[bool] = False
    """Nodes are judged by `judge_node` alone."""

    scope: Scope = field(default_factory=Scope)

    @classmethod
    def choose(cls, random: Random, state: State) -> Self:
        raise NotImplementedError

    def fields(self) -> dict[str, Any]:
        """The step as a rule file has it, without its scope."""
        raise NotImplementedError

    def changes(self, document: Document) -> list[Change]:
        """What the step does to a document that it applies to, in the order of application."""
        raise NotImplementedError

    def command(self) -> list[str] | None:
        """The arguments of a command that makes this step without a rule file."""
        return None

    def may_pass_over(self, document: Document) -> bool:
        """Whether reclint chooses if this document gets its changes."""
        return False

    def is_excused_by(self, warning: str) -> bool:
        """Whether this warning admits that the step is incomplete, in spite of exit 0."""
        return False

    def new_name(self, name: str) -> str:
        """What a document is called afterwards."""
        return name

    def left_to_nodes(self, data: Any, before: State) -> Any:
        """The data of a class or a node, without the parts that only `judge_node` can judge."""
        return data

    def judge_node(self, node: NodePair) -> list[str]:
        return []

    def applies_to_all_of(self, node: NodePair) -> bool:
        """Whether the run is complete, and the scope leaves out no writable layer of the node."""
        layers = [layer for layer in node.before.layers(node.name) if not layer.is_read_only]
        verdicts = {self.scope.verdict(layer, node.before) for layer in layers}
        return node.is_complete and verdicts == {Verdict.APPLIES}


def choose_key(
    random: Random, state: State, suits: Callable[[Key, Any], bool] = lambda key, value: True
) -> tuple[Key, Any]:
    """A key outside lists that some document sets, with its value there."""
    documents = list(state.documents.values()) if random.random() < 0.3 else state.writable()
    found = []
    for document in documents:
        for key, value in walk(document.parameters):
            # `when` reads the zone, and `roles` holds the results of queries.
            if not enters_list(key) and key[0] not in ("zone", "roles") and suits(key, value):
                found.append((key, value))
    if not found:
        raise NothingToChoose
    return random.choice(found)


def choose_pattern(random: Random, state: State) -> tuple[str, Any]:
    """A pattern that matches some key, with that key's value."""
    key, value = choose_key(random, state)
    if len(key) == 1 or random.random() < 0.7:
        return spell(key), value
    return random.choice(
        [f"**:{key[-1]}", f"*:{spell(key[1:])}", f"{{web,{key[0]}}}:{spell(key[1:])}"]
    ), value


def choose_user(random: Random, state: State) -> str:
    """A pattern for one item of the list `users`."""
    _, users = choose_key(random, state, lambda key, value: key == ("users",) and bool(value))
    return f"users:[name={random.choice(users)['name']}]"


def is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)
