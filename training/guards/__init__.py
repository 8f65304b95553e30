"""Learning what a model may be asked to score."""

from surgsdk.training.guards.experience import fit_experience
from surgsdk.training.guards.fitting import fit_guards, folds_of

__all__ = ["fit_experience", "fit_guards", "folds_of"]
