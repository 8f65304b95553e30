"""Simulated recordings, each graded 0-10 by a rubric of its faults."""

from surgsdk.simulate.course import simulate_cohort, simulate_course, simulate_incisions, simulate_procedures
from surgsdk.simulate.cut import (
    Cut,
    Faults,
    Hesitation,
    Style,
    Swerve,
    simulate_cut,
)
from surgsdk.simulate.incision import Line, Misses, simulate_incision
from surgsdk.simulate.procedure import Mishap, Procedure, ProcedureFaults, ProcedureStyle, simulate_procedure
from surgsdk.simulate.session import simulate_session, with_approach

__all__ = [
    "Cut",
    "Faults",
    "Hesitation",
    "Line",
    "Mishap",
    "Misses",
    "Procedure",
    "ProcedureFaults",
    "ProcedureStyle",
    "Style",
    "Swerve",
    "simulate_cohort",
    "simulate_course",
    "simulate_cut",
    "simulate_incision",
    "simulate_incisions",
    "simulate_procedure",
    "simulate_procedures",
    "simulate_session",
    "with_approach",
]
