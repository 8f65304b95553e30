"""How often a report finds a fault that was planted in a simulated procedure: python -m benchmarks.feedback"""

from dataclasses import replace

import numpy as np

from surgsdk import Refused, Scorer
from surgsdk.reports import report
from surgsdk.simulate import Mishap, ProcedureFaults, ProcedureStyle, simulate_procedure, simulate_procedures
from surgsdk.simulate.procedure import MISHAP_KINDS, RINGS, SIDES
from surgsdk.training.examples import Example
from surgsdk.training.train import train

# What each mishap may rightly be called.
CALLED = {
    "pause": {"hesitation"},
    "fumble": {"turning"},
    "detour": {"path", "turning"},
    "regrasp": {"travel"},
    "twist": {"rotation"},
    "shake": {"tremor"},
}


def trained(console=False):
    course = simulate_procedures(8, 1, 3, seed=0, console=console)
    return Scorer.load(train([Example(each.trajectory, each.score / 10, who) for who, *_, each in course]))


def attempt(kind, rng, console=False):
    """By a new person of any skill, with one mishap of 3 to 7 s, or with none."""
    mishaps = (
        (Mishap(kind, SIDES[rng.integers(2)], int(rng.integers(RINGS)), rng.uniform(3, 7)),) if kind else ()
    )
    faults = replace(ProcedureFaults.draw(rng.uniform(), rng), mishaps=mishaps)
    return simulate_procedure(faults, ProcedureStyle.draw(rng), int(rng.integers(2**32)), console=console)


def episodes_of(procedure, scorer):
    try:
        return report(procedure.trajectory, scorer).episodes
    except Refused:
        return []


def is_found(procedure, scorer):
    """Over half of a stretch lies in the mishap, and it has the right name and hand. A pause is of both."""
    (planted,) = procedure.mishaps
    return any(
        min(each.end, planted.end) - max(each.start, planted.start) > (each.end - each.start) / 2
        and each.kind in CALLED[planted.kind]
        and (planted.kind == "pause" or each.tool.startswith(planted.hand))
        for each in episodes_of(procedure, scorer)
    )


def main(count=50):
    print("| Tools |", " | ".join(MISHAP_KINDS), "| Stretches marked with no mishap |")
    for console in False, True:
        scorer, rng = trained(console), np.random.default_rng(2027 + console)
        found = [
            np.mean([is_found(attempt(kind, rng, console), scorer) for _ in range(count)])
            for kind in MISHAP_KINDS
        ]
        idle = np.mean([len(episodes_of(attempt(None, rng, console), scorer)) for _ in range(count)])
        print(f"| {len(scorer.tools)} |", *(f"{share:.0%} |" for share in found), f"{idle:.2f} an attempt |")


if __name__ == "__main__":
    main()
