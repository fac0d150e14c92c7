"""Applies random steps to random models and documents, and has reclass and Jinja judge the results.

The seed chooses the kind of step in turn, so all kinds get the same share.
"""

import argparse
import difflib
import sys
from pathlib import Path

from state import write_files
from tally import Tally
from trial import Run, Trial


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the reclint to judge")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="how many seeds to run")
    parser.add_argument(
        "--refusals", type=int, default=12, metavar="N", help="list the N commonest refusals"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="print a failing seed's files and command, and keep them in DIR/SEED",
    )
    parser.add_argument(
        "--keep-all", action="store_true", help="with --keep, also the seeds that pass"
    )
    return parser.parse_args()


def keep(run: Run, folder: Path) -> None:
    """`files` is what reclint was given, `written` what it left, and `absent` what only reclass saw."""
    working_folder = run.write_input(folder)
    write_files(folder / "written", run.written)
    write_files(folder / "absent", run.before.subject.absent_files)
    print(f"cd {working_folder} && {run.command_line()}    # exits with {run.status}")
    print(run.rule or "", *run.refusals, *run.warnings, sep="\n")
    for path in sorted(run.before.files | run.written):
        old, new = run.before.files.get(path, ""), run.written.get(path, "")
        print(f"==> {path}")
        print(
            *(line for line in difflib.ndiff(old.splitlines(), new.splitlines()) if line[0] != "?"),
            sep="\n",
        )


def main() -> int:
    arguments = parse_arguments()
    tally = Tally()
    for seed in range(arguments.first, arguments.first + arguments.count):
        trial = Trial(arguments.binary.absolute(), seed)
        try:
            run = trial.run()
        except Exception as error:
            error.add_note(f"The seed is {seed}.")
            raise
        tally.add(seed, trial.kind, run)
        for fault in run.faults[:3]:
            print(f"seed {seed}, {trial.kind}: {fault}", flush=True)
        if arguments.keep and (run.faults or arguments.keep_all):
            keep(run, arguments.keep / str(seed))
    print(tally.report(arguments.refusals))
    failures = tally.failures()
    print(*failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
