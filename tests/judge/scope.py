"""Where a step applies: its `paths`, `except` and `when`."""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import Any

from generate_data import ZONES
from plain import MISSING
from reading import Document
from state import State


class Verdict(Enum):
    APPLIES = auto()
    EXCLUDED = auto()
    """The file must stay as it is."""
    CONDITION_FAILS = auto()
    VIEWS_DISAGREE = auto()


@dataclass
class Scope:
    """`paths` and `excepted` each name a file or a folder."""

    paths: str | None = None
    excepted: str | None = None
    zone: str | None = None

    @classmethod
    def choose(cls, random: Random, state: State) -> "Scope":
        path = random.choice(state.writable()).path
        place = random.choice([path, path.rpartition("/")[0]])
        roll = random.random()
        if roll < 0.1:
            return cls(paths=place)
        if roll < 0.18:
            return cls(excepted=path)
        return cls(zone=ZONES[0]) if roll < 0.26 else cls()

    def fields(self) -> dict[str, Any]:
        fields = {
            "paths": self.paths,
            "except": self.excepted,
            "when": self.zone and {"zone": self.zone},
        }
        return {name: value for name, value in fields.items() if value}

    def verdict(self, document: Document, state: State) -> Verdict:
        is_listed = self.paths is None or (document.path + "/").startswith(self.paths + "/")
        if document.is_read_only or not is_listed or document.path == self.excepted:
            return Verdict.EXCLUDED
        if self.zone is None:
            return Verdict.APPLIES
        answers = set()
        for view in state.documents.values():
            if any(layer is document for layer in state.layers(view.name)):
                zone = state.last_written(view.name, ("zone",))
                if zone is not MISSING or not view.is_class:
                    answers.add(zone == self.zone)
        if len(answers) == 2:
            return Verdict.VIEWS_DISAGREE
        return Verdict.APPLIES if answers == {True} else Verdict.CONDITION_FAILS
