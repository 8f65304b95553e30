"""The default recipe's model family: a score that starts at its best, and loses a cost for each measure."""

from surgsdk.training.costs.fitting import fit, from_demonstrations, transfer

__all__ = ["fit", "from_demonstrations", "transfer"]
