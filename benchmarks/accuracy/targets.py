"""How a model that uses a target judges simulated people and lines that its training never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks import rated
from benchmarks.speed.markdown import table
from surgsdk import Refused, Scorer, Target, Trajectory, split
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


def joined_by_rests(
    strokes: Sequence[Trajectory], rng: np.random.Generator, sway: float = 0.0
) -> tuple[Trajectory, list[tuple[float, float]]]:
    """Each begins where the one before ended, 12 to 20 s later. Also returns when each stroke was made."""
    times, positions, spans = [np.zeros(1)], [strokes[0].position[:1, 0]], []
    for stroke in strokes:
        rest = np.arange(1, int(60 * rng.uniform(12, 20))) / 60
        swaying = (
            sway * np.sin(np.pi * rest / rest[-1])[:, None] * np.sin(rest[:, None] * rng.uniform(2, 9, 3))
        )
        start, place = times[-1][-1] + rest[-1] + 1 / 60, positions[-1][-1]
        times += [times[-1][-1] + rest, start + stroke.time - stroke.time[0]]
        positions += [place + swaying, place + stroke.position[:, 0] - stroke.position[0, 0]]
        spans.append((start, times[-1][-1]))
    return Trajectory(np.concatenate(times), np.concatenate(positions)), spans


def come_apart(strokes: Sequence[Trajectory]) -> tuple[int, int]:
    """How many attempts their joined log is split into, and how many hold one stroke's path to within 3%."""

    def path(trajectory: Trajectory) -> float:
        return float(np.linalg.norm(np.diff(trajectory.position, axis=0), axis=2).sum())

    session, spans = joined_by_rests(strokes, np.random.default_rng(0))
    found, middles, whole = split(session).attempts, np.mean(spans, 1), 0
    for attempt in found:
        held = np.flatnonzero((attempt.time[0] < middles) & (middles < attempt.time[-1]))
        whole += len(held) == 1 and abs(path(attempt) / path(session.between(*spans[held[0]])) - 1) <= 0.03
    return len(found), whole


def run(_seeds: range, _jobs: int | None) -> None:
    scorer = Scorer.load("incision")
    wrong = {name: wrong_scores(scorer, misses, 100) for name, misses in WRONG.items()}
    table(
        "Wrong actions, 100 of each",
        ["Action", "Under 3", "Refused"],
        [
            [name, f"{(found < 3).mean():.0%}", f"{np.isnan(found).mean():.0%}"]
            for name, found in wrong.items()
        ],
    )

    seconds, found, invented, streamed = zip(*(stream(scorer, 50, SEED + i) for i in range(4)), strict=True)
    names = "An approach and lift-off of 1 to 10 cm", "Moved and turned with its target", "Found in a stream"
    rows = [
        [
            name,
            str(len(shift)),
            f"{np.nanmean(shift):.3f}",
            f"{np.nanmax(shift):.3f}",
            str((~(shift <= 0.2)).sum()),
        ]
        for name, shift in zip(names, [*shifts(scorer, 500), np.concatenate(streamed)], strict=True)
    ]
    table("How far a score moves", ["The same cut", "Cuts", "Mean", "Worst", "Over 0.2, or refused"], rows)

    cuts = [cut for *_, cut in simulate_incisions(50, 1, 6, SEED)]
    errors = np.abs([score(scorer, cut.trajectory) - cut.score for cut in cuts])
    print(f"Error against the rubric: {np.nanmean(errors):.2f}, with {np.isnan(errors).mean():.1%} refused")
    print(f"The most that overshoot gains: {overshoot_gains(scorer, 100).max():.3f}")
    print(
        f"Streams of {min(seconds):.0f} to {max(seconds):.0f} s: {sum(found)} found, {sum(invented)} invented"
    )

    strokes = [example.trajectory for example in rated.load("tracing")]
    pieces, whole = np.sum([come_apart(strokes[i : i + 25]) for i in range(0, len(strokes), 25)], 0)
    print(f"{len(strokes)} real strokes joined by rests: {pieces} attempts, of which {whole} are whole")
