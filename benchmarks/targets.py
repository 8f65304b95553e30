"""How a model that uses a target judges simulated people and lines that its training never saw.

python -m benchmarks.targets [MODEL]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from surgsdk import Refused, Scorer, Target, Trajectory
from surgsdk.simulate import (
    Faults,
    Line,
    Misses,
    Style,
    simulate_incision,
    simulate_incisions,
    simulate_session,
    with_approach,
)

SEED = 16  # the bundled model was trained on another
WRONG = {
    "5 cm to the side": Misses(offset=0.05),
    "20 cm in the air": Misses(height=0.2),
    "backwards": Misses(backwards=True),
    "blade upside down": Misses(upside_down=True),
    "a stab as deep as the line is long": Misses(stab=True),
}
OVERSHOOTS = (0.0, 0.03, 0.1, 0.3, 0.7)  # as shares of the line

type Attempt = tuple[Line, Faults, Misses, Style, int]


def attempts(count: int, least_skill: float = 0.3) -> Iterator[Attempt]:
    """Each by another person, along another line."""
    rng = np.random.default_rng(SEED)
    for seed in range(count):
        skill = rng.uniform(least_skill, 1)
        yield Line.draw(rng), Faults.draw(skill, rng), Misses.draw(skill, rng), Style.draw(rng), seed


def score(scorer: Scorer, trajectory: Trajectory) -> float:
    """NaN for a refusal."""
    try:
        return scorer.score(trajectory).score
    except Refused:
        return np.nan


def wrong_scores(scorer: Scorer, misses: Misses, count: int) -> np.ndarray:
    """Of good hands, which do nothing else amiss."""
    cuts = (
        simulate_incision(line, f, misses, style, seed) for line, f, _, style, seed in attempts(count, 0.8)
    )
    return np.array([score(scorer, cut.trajectory) for cut in cuts])


def overshoot_gains(scorer: Scorer, count: int) -> np.ndarray:
    """For each attempt, the most that any overshoot scores above a smaller one."""
    gains = []
    for line, faults, *rest in attempts(count):
        longer = (replace(faults, shortfall=0.0, overshoot=share) for share in OVERSHOOTS)
        scores = np.nan_to_num([score(scorer, simulate_incision(line, f, *rest).trajectory) for f in longer])
        gains.append((scores[1:] - np.minimum.accumulate(scores)[:-1]).max())
    return np.array(gains)


def moved(trajectory: Trajectory, seed: int) -> Trajectory:
    """With its target, to anywhere in a room and any way up."""
    assert trajectory.target is not None and trajectory.rotation is not None
    rng = np.random.default_rng(seed)
    turn, shift = Rotation.random(rng=rng), rng.uniform(-2, 2, 3)
    return Trajectory(
        trajectory.time,
        turn.apply(trajectory.position[:, 0]) + shift,
        (turn * Rotation.from_quat(trajectory.rotation[:, 0])).as_quat(),
        target=Target(
            turn.apply(trajectory.target.path.copy()) + shift, turn.apply(trajectory.target.normal.copy())
        ),
    )


def shifts(scorer: Scorer, count: int) -> np.ndarray:
    """How far each score moves with an approach and lift-off of 1 to 10 cm, and with `moved`."""
    rows = []
    for index, attempt in enumerate(attempts(count)):
        cut = simulate_incision(*attempt).trajectory
        others = with_approach(cut, 0.01 * (1 + index % 10), index), moved(cut, index)
        rows.append([abs(score(scorer, other) - score(scorer, cut)) for other in others])
    return np.array(rows).T


def stream(scorer: Scorer, count: int, seed: int) -> tuple[float, int, int, np.ndarray]:
    """A session's seconds, the attempts found and invented, and how far each scores from the same cut alone."""
    rng = np.random.default_rng(seed)
    line, style = Line.draw(rng), Style.draw(rng)
    cuts = [
        simulate_incision(line, Faults.draw(skill, rng), Misses.draw(skill, rng), style, index).trajectory
        for index, skill in enumerate(rng.uniform(0.2, 1, count))
    ]
    session, spans = simulate_session(cuts, seed)
    live, found, invented = scorer.stream(target=session.target), {}, 0
    for first in range(0, len(session), 9):
        live.extend(session[first : first + 9])
        if attempt := live.next_attempt():
            middle = (attempt.start + attempt.end) / 2
            index = next((i for i, (start, end) in enumerate(spans) if start < middle < end), None)
            if index is None or index in found:
                invented += 1
                continue
            try:
                found[index] = abs(live.score().score - score(scorer, cuts[index]))
            except Refused:
                found[index] = 0.0 if np.isnan(score(scorer, cuts[index])) else np.nan
    return session.duration, len(found), invented, np.array(list(found.values()))


def _spread(shift: np.ndarray) -> str:
    counts = f"over 0.2 in {(shift > 0.2).sum()} and refused in {np.isnan(shift).sum()} of {len(shift)}"
    return f"mean {np.nanmean(shift):.3f}, worst {np.nanmax(shift):.3f}, {counts}"


def main(model: str = "incision") -> None:
    scorer = Scorer.load(model)
    pairs = np.array(
        [(cut.score, score(scorer, cut.trajectory)) for *_, cut in simulate_incisions(50, 1, 6, SEED)]
    )
    errors = np.abs(pairs[:, 0] - pairs[:, 1])
    print(f"Error against the rubric: {np.nanmean(errors):.2f}, with {np.isnan(errors).mean():.1%} refused")
    for name, misses in WRONG.items():
        scores = wrong_scores(scorer, misses, 100)
        print(f"{name}: {(scores < 3).mean():.0%} under 3, {np.isnan(scores).mean():.0%} refused")
    print(f"The most that overshoot gains: {overshoot_gains(scorer, 100).max():.3f}")
    for name, shift in zip(("Approach and lift-off", "Moved and turned"), shifts(scorer, 200), strict=True):
        print(f"{name}: {_spread(shift)}")
    for seed in range(SEED, SEED + 4):
        seconds, found, invented, shift = stream(scorer, 50, seed)
        print(
            f"A stream of {seconds:.0f} s: {found} of 50 found, {invented} invented; shift {_spread(shift)}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
