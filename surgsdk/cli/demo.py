"""surgsdk demo"""

import sys
from itertools import zip_longest

import click

from surgsdk.errors import Refused
from surgsdk.output.rows import write_aligned
from surgsdk.scoring.scorer import Scorer
from surgsdk.trajectory import Trajectory


@click.command()
def command() -> None:
    """Score good and bad simulated cuts with the bundled models, and find the mishaps in a procedure."""
    from surgsdk.simulate import Faults, Hesitation, Style, Swerve, simulate_cut

    attempts = {
        "steady and straight": Faults(),
        "shaky": Faults(tremor=0.0008, restarts=1),
        "hesitant, off the line": Faults(drift=0.006, restarts=2, hesitations=(Hesitation(0.4, 0.9),)),
        "clumsy all round": Faults(
            0.0008, 0.007, 0.15, 0.15, 3, (Hesitation(0.3, 0.6),), (Swerve(0.7, 0.004),)
        ),
    }
    scorer = Scorer.load("cut")
    cuts = {name: simulate_cut(faults, Style(), seed=1) for name, faults in attempts.items()}
    rows = [[name, f"{cut.score:.1f}", _verdict(scorer, cut.trajectory)] for name, cut in cuts.items()]
    good = cuts["steady and straight"].trajectory
    rows.append(
        [
            "logged in millimetres",
            "",
            _verdict(scorer, Trajectory(good.time, good.position * 1000, good.rotation)),
        ]
    )
    click.echo("The bundled models were trained on simulated cuts, and these are simulated too.\n", err=True)
    write_aligned(sys.stdout, ["cut", "rubric", "score (90% interval)"], rows)
    click.echo()
    write_aligned(
        sys.stdout, ["along a curved, planned line", "rubric", "score (90% interval)"], _incisions()
    )
    click.echo()
    write_aligned(
        sys.stdout, ["planted in a two-handed procedure", "what stood out, with no model"], _mishaps()
    )


def _incisions() -> list[list[str]]:
    from surgsdk.simulate import Faults, Line, Misses, Style, simulate_incision, with_approach

    attempts = {
        "on the line, from 5 cm above it": (Faults(), Misses()),
        "5 mm to the side": (Faults(), Misses(offset=0.005)),
        "3 cm too far": (Faults(overshoot=0.3), Misses()),
        "backwards": (Faults(), Misses(backwards=True)),
        "20 cm in the air": (Faults(), Misses(height=0.2)),
    }
    scorer, rows = Scorer.load("incision"), []
    for name, (faults, misses) in attempts.items():
        cut = simulate_incision(Line(bend=1.0), faults, misses, Style(), seed=1)
        rows.append([name, f"{cut.score:.1f}", _verdict(scorer, with_approach(cut.trajectory, 0.05))])
    return rows


def _mishaps() -> list[list[str]]:
    from surgsdk.model.inputs import tools_of
    from surgsdk.motion.episodes import find_episodes
    from surgsdk.motion.measured import measuring_inputs
    from surgsdk.simulate import Mishap, ProcedureFaults, ProcedureStyle, simulate_procedure

    mishaps = Mishap("fumble", "left", 2), Mishap("shake", "right", 5), Mishap("regrasp", "left", 9)
    procedure = simulate_procedure(ProcedureFaults(mishaps=mishaps), ProcedureStyle(), seed=1)
    trajectory = procedure.trajectory
    inputs = measuring_inputs(tools_of(trajectory), trajectory.extras, trajectory)
    planted = [
        f"{each.hand}: a {each.kind}, {each.start:.0f} to {each.end:.0f} s" for each in procedure.mishaps
    ]
    found = [
        f"{each.source}: {each.kind}, {each.start} to {each.end} s"
        for each in find_episodes(inputs, inputs.motion(trajectory), trajectory)
    ]
    return [list(row) for row in zip_longest(planted, found, fillvalue="")]


def _verdict(scorer: Scorer, trajectory: Trajectory) -> str:
    try:
        result = scorer.score(trajectory)
    except Refused as refusal:
        return f"refused: {refusal.reason}"
    low, high = result.interval
    return f"{result.score:.1f} ({low:.1f} to {high:.1f}{'' if result.calibrated else ', uncalibrated'})"
