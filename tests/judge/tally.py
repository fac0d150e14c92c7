"""Counts what became of each kind of step, and why steps were refused."""

import re
from collections import Counter

from trial import KIND_NAMES, Run

OUTCOMES = ["made", "partly made", "refused", "nothing to do"]

MOST_REFUSED = 0.25
"""The share of the steps with something to do that may be refused, in whole or in part."""

SEEDS_FOR_BOUNDS = 8 * len(KIND_NAMES)
"""A shorter run may miss the bounds by chance."""


class Tally:
    def __init__(self) -> None:
        self.outcomes: dict[str, Counter[str]] = {kind: Counter() for kind in KIND_NAMES}
        self.refusals: dict[str, list[int]] = {}
        self.wrong_seeds: list[int] = []

    def add(self, seed: int, kind: str, run: Run) -> None:
        self.outcomes[kind][run.outcome] += 1
        if run.faults:
            self.wrong_seeds.append(seed)
        for message in sorted({in_general(message) for message in run.refusals}):
            self.refusals.setdefault(message, []).append(seed)

    def total(self) -> Counter[str]:
        return sum(self.outcomes.values(), Counter())

    def share_refused(self) -> float:
        total = self.total()
        refused = total["refused"] + total["partly made"]
        return refused / max(1, refused + total["made"])

    def report(self, refusals: int) -> str:
        lines = [f"{'':22}" + "".join(f"{outcome:>15}" for outcome in OUTCOMES)]
        for kind, counts in [*self.outcomes.items(), ("all", self.total())]:
            lines.append(f"{kind:22}" + "".join(f"{counts[outcome]:15}" for outcome in OUTCOMES))
        lines.append("\nThe commonest refusals:")
        for message, seeds in sorted(self.refusals.items(), key=lambda pair: -len(pair[1]))[
            :refusals
        ]:
            lines.append(f"{len(seeds):5}  {message} (seeds {', '.join(map(str, seeds[:3]))})")
        lines.append(
            f"\nRefused in whole or in part: {self.share_refused():.1%} of the steps that had work."
        )
        lines.append(f"{self.total().total()} seeds, {len(self.wrong_seeds)} wrong.")
        return "\n".join(lines)

    def failures(self) -> list[str]:
        failures = [f"Wrong results for the seeds {self.wrong_seeds}"] if self.wrong_seeds else []
        if self.total().total() >= SEEDS_FOR_BOUNDS:
            failures += [
                f"`{kind}` is never made"
                for kind, counts in self.outcomes.items()
                if not counts["made"]
            ]
            if self.share_refused() > MOST_REFUSED:
                failures.append(f"More than {MOST_REFUSED:.0%} of the steps are refused")
        return failures


def in_general(message: str) -> str:
    """A message without its keys, files and names."""
    message = re.sub(r"`[^`]*`", "`…`", message)
    message = re.sub(r"\b(classes|nodes|data)/[\w./]*\w(:\d+)*", "FILE", message)
    return re.sub(r"\b(node n\d|class (app|site|next|vendor)[\w.]*)", "VIEW", message)[:160]
