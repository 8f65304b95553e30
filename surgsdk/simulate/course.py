"""Simulated people, who start anywhere from novice to expert and improve."""

from collections.abc import Callable, Iterator

import numpy as np

from surgsdk.simulate.cut import Cut, Faults, Style, simulate_cut
from surgsdk.simulate.incision import Line, Misses, simulate_incision
from surgsdk.simulate.procedure import RINGS, Procedure, ProcedureFaults, ProcedureStyle, simulate_procedure
from surgsdk.simulate.session import with_approach

_LEARNING_RATES = {"control": 0.1, "coached": 0.35}  # the share of their faults that people lose each session


def simulate_course(
    participants: int, sessions: int, cuts_each: int, seed: int
) -> Iterator[tuple[str, str, int, Cut]]:
    """(participant, group, session, cut)."""
    rng = np.random.default_rng(seed)
    for who, group, session, style, skill in _attempts(participants, sessions, cuts_each, Style.draw, rng):
        yield who, group, session, simulate_cut(Faults.draw(skill, rng), style, int(rng.integers(2**32)))


def simulate_cohort(participants: int, cuts_each: int, seed: int) -> list[tuple[str, Cut]]:
    """(participant, cut) pairs from one session of such a course."""
    return [
        (participant, cut) for participant, _, _, cut in simulate_course(participants, 1, cuts_each, seed)
    ]


def simulate_incisions(
    participants: int, sessions: int, cuts_each: int, seed: int
) -> Iterator[tuple[str, str, int, Cut]]:
    """(participant, group, session, cut), each along a line of its own, with approach and lift-off."""
    rng = np.random.default_rng(seed)
    for who, group, session, style, skill in _attempts(participants, sessions, cuts_each, Style.draw, rng):
        # Misses cost points too, so the same skill comes with fewer of the other faults.
        faults, misses = Faults.draw(0.25 + 0.75 * skill, rng), Misses.draw(skill, rng)
        cut = simulate_incision(Line.draw(rng), faults, misses, style, int(rng.integers(2**32)))
        whole = with_approach(cut.trajectory, rng.uniform(0.01, 0.1), int(rng.integers(2**32)))
        yield who, group, session, Cut(whole, cut.score, (), ())


def simulate_procedures(
    participants: int, sessions: int, attempts_each: int, seed: int, rings: int = RINGS, console: bool = False
) -> Iterator[tuple[str, str, int, Procedure]]:
    """(participant, group, session, procedure)."""
    rng = np.random.default_rng(seed)
    attempts = _attempts(participants, sessions, attempts_each, ProcedureStyle.draw, rng)
    for who, group, session, style, skill in attempts:
        faults = ProcedureFaults.draw(skill, rng, rings)
        procedure = simulate_procedure(faults, style, int(rng.integers(2**32)), rings=rings, console=console)
        yield who, group, session, procedure


def _attempts[S](
    participants: int,
    sessions: int,
    attempts_each: int,
    draw_style: Callable[[np.random.Generator], S],
    rng: np.random.Generator,
) -> Iterator[tuple[str, str, int, S, float]]:
    """(participant, group, session, style, skill on the day)."""
    for index, rank in enumerate(rng.permutation(participants)):
        style = draw_style(rng)
        skill = (rank + rng.uniform()) / participants
        group = list(_LEARNING_RATES)[index % 2]
        for session in range(1, sessions + 1):
            for _ in range(attempts_each):
                yield (
                    f"P{index + 1:03d}",
                    group,
                    session,
                    style,
                    float(np.clip(rng.normal(skill, 0.08), 0.0, 1.0)),
                )
            skill += _LEARNING_RATES[group] * (1.0 - skill)
