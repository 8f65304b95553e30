"""Simulated recordings, each graded 0-10 by a rubric of its faults."""

from surgsdk.simulate.cut import (
    Cut,
    Faults,
    Hesitation,
    Style,
    Swerve,
    simulate_cohort,
    simulate_course,
    simulate_cut,
)

__all__ = [
    "Cut",
    "Faults",
    "Hesitation",
    "Style",
    "Swerve",
    "simulate_cohort",
    "simulate_course",
    "simulate_cut",
]
