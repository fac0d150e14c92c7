"""The files that one seed gives to reclint."""

from dataclasses import dataclass, field

Files = dict[str, str]

READ_ONLY_FOLDER = "classes/vendor/"


@dataclass
class Subject:
    """Either a model or a folder of documents."""

    is_model: bool
    files: Files
    absent_files: Files = field(default_factory=dict)
    """An absent layer: reclass gets these, and reclint does not."""

    def options(self) -> list[str]:
        if self.is_model:
            return ["--read-only", READ_ONLY_FOLDER + "**"]
        return ["--documents", "data/**"]
