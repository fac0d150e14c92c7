"""One seed: makes its files and its step, runs reclint, and has the result judged."""

import json
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import yaml

from generate_data import Wishes
from generate_documents import DocumentGenerator
from generate_model import ModelGenerator
from judge import judge_part_of_rule, judge_step, judge_whole_rule
from plain import spell
from reading import Unreadable
from scope import Scope
from state import State, read_files, write_files
from steps import KINDS, move_kinds, remove, values
from steps.base import NothingToChoose, Step, choose_key

TWO_STEPS = "two steps"
KIND_NAMES = [kind.kind for kind in KINDS] + [TWO_STEPS]

SHARE_OF_DOCUMENTS = 0.35
SHARE_OF_FAILING_MODELS_KEPT = 0.1
SECONDS_FOR_A_RUN = 120


class RuleDumper(yaml.SafeDumper):
    """Quotes every string, so that a rule's value is a string in every version of YAML."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_quoted(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"')


RuleDumper.add_representer(str, RuleDumper.represent_quoted)


@dataclass
class Run:
    """What one command did to one state."""

    before: State
    after: State
    rule: str | None
    arguments: list[str]
    status: int = 0
    refusals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)

    @property
    def outcome(self) -> str:
        if self.written != self.before.files:
            return "made" if self.status == 0 else "partly made"
        return "nothing to do" if self.status == 0 else "refused"

    def write_input(self, folder: Path) -> Path:
        """Returns the folder in which the command is to run."""
        write_files(folder / "files", self.before.files)
        if self.rule:
            write_files(folder, {"rules/judged.yml": self.rule})
        return folder / "files"

    def read_report(self, report: dict) -> None:
        self.refusals = [finding["message"] for finding in report.get("findings", [])]
        for model in report.get("models", []):
            self.refusals += [skip["message"] for skip in model["skipped"]]
            self.warnings += [warning["message"] for warning in model["warnings"]]

    def command_line(self) -> str:
        return shlex.join(["reclint", *self.arguments])


class Trial:
    def __init__(self, binary: Path, seed: int) -> None:
        self.binary = binary
        self.random = Random(seed)
        self.kind = KIND_NAMES[seed % len(KIND_NAMES)]

    def run(self) -> Run:
        """Returns the first run that has a fault, or else the last one."""
        while True:
            try:
                if self.kind == TWO_STEPS:
                    return self.run_two_steps()
                kind = KINDS[KIND_NAMES.index(self.kind)]
                state = self.generate(kind.wishes)
                step = kind.choose(self.random, state)
            except NothingToChoose:
                continue
            if kind.takes_scope:
                step.scope = Scope.choose(self.random, state)
            return self.run_step(step, state)

    def generate(self, wishes: Wishes) -> State:
        is_model = wishes.model or self.random.random() > SHARE_OF_DOCUMENTS
        generator = ModelGenerator if is_model else DocumentGenerator
        while True:
            try:
                state = State(generator(self.random, wishes).generate())
            except Unreadable:
                # Marks that trim can join lines so that a rendering is no YAML.
                continue
            renders = all("error" not in result for result in state.results.values())
            if renders or self.random.random() < SHARE_OF_FAILING_MODELS_KEPT:
                return state

    def run_step(self, step: Step, before: State) -> Run:
        run = self.execute([step], before)
        if not run.faults:
            is_complete = run.status == 0 and not any(map(step.is_excused_by, run.warnings))
            run.faults = judge_step(step, before, run.after, is_complete)
        return run

    def run_two_steps(self) -> Run:
        """Each step is judged alone, and then the rule is judged by their results."""
        start = self.generate(Wishes())
        first = move_kinds.Plain.choose(self.random, start)
        first_run = self.run_step(first, start)
        if first_run.faults:
            return first_run
        second = self.choose_sequel(first, first_run.after)
        second_run = self.run_step(second, first_run.after)
        if second_run.faults:
            return second_run

        run = self.execute([first, second], start)
        if not run.faults and run.status == 0:
            run.faults = judge_whole_rule(second_run.after, run.after)
        elif not run.faults:
            second_alone = self.run_step(second, start)
            if second_alone.faults:
                return second_alone
            stages = [start, first_run.after, second_run.after, second_alone.after]
            run.faults = judge_part_of_rule(stages, run.after)
        return run

    def choose_sequel(self, first: move_kinds.Plain, state: State) -> Step:
        """Mostly a step that carries on what the first one moved, or fills the key that it left."""
        other, _ = choose_key(self.random, state, lambda key, value: spell(key) != first.pattern)
        sequels = [
            move_kinds.Plain(first.to, "last:stop"),
            move_kinds.Plain(first.to, "listed", wrap=True),
            move_kinds.Plain(spell(other), first.pattern),
            remove.Remove(spell(other)),
            values.Set.choose(self.random, state),
            values.Add.choose(self.random, state),
        ]
        return self.random.choice(sequels)

    def execute(self, steps: list[Step], before: State) -> Run:
        """Makes a dry run, the real run and a second one, and judges how they agree."""
        run = prepare(steps, before)
        with tempfile.TemporaryDirectory() as temporary:
            folder = run.write_input(Path(temporary))
            dry = None
            if run.arguments[0] != "check":
                dry = self.call([*run.arguments, "--dry-run"], folder)
                if read_files(folder) != before.files:
                    run.faults.append("dry run: it wrote")

            real = self.call(run.arguments, folder)
            run.status = real.returncode
            run.written = read_files(folder)
            if run.status not in (0, 1):
                run.faults.append(f"exit: status {run.status}: {real.stderr.strip()}")
                return run
            run.read_report(json.loads(real.stdout))
            if dry and dry.returncode != run.status:
                run.faults.append(
                    f"dry run: it exits with {dry.returncode}, the real run with {run.status}"
                )

            if run.written != before.files and "second run" not in real.stdout + real.stderr:
                again = self.call(run.arguments, folder)
                if read_files(folder) != run.written:
                    run.faults.append(
                        "second run: it changes the files again, and the first did not say so"
                    )
                if again.returncode not in (0, 1, 2) or (again.returncode == 2 and run.rule):
                    run.faults.append(
                        f"second run: status {again.returncode}: {again.stderr.strip()}"
                    )
        try:
            run.after = before.with_files(run.written)
        except Unreadable as error:
            run.faults.append(f"data: {error}")
        return run

    def call(self, arguments: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
        command = [str(self.binary), *arguments, "--format", "json", "--jobs", "1"]
        return subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", timeout=SECONDS_FOR_A_RUN
        )


def prepare(steps: list[Step], before: State) -> Run:
    options = before.subject.options()
    if command := steps[0].command():
        return Run(before, before, None, command + options)
    written = [step.fields() | step.scope.fields() for step in steps]
    rule = "id: judged\nsummary: A random rule\nsteps:\n"
    rule += yaml.dump(written, Dumper=RuleDumper, sort_keys=False, allow_unicode=True, width=1000)
    return Run(
        before, before, rule, ["migrate", "--rules", "../rules", "--rule", "judged", *options]
    )
