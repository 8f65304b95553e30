"""Simulated recordings, each graded 0-10 by a rubric of its faults."""

from surgsdk.simulate.course import simulate_cohort, simulate_course, simulate_procedures
from surgsdk.simulate.cut import (
    Cut,
    Faults,
    Hesitation,
    Style,
    Swerve,
    simulate_cut,
)
from surgsdk.simulate.procedure import Mishap, Procedure, ProcedureFaults, ProcedureStyle, simulate_procedure

__all__ = [
    "Cut",
    "Faults",
    "Hesitation",
    "Mishap",
    "Procedure",
    "ProcedureFaults",
    "ProcedureStyle",
    "Style",
    "Swerve",
    "simulate_cohort",
    "simulate_course",
    "simulate_cut",
    "simulate_procedure",
    "simulate_procedures",
]
