"""The default recipe's model family: a score that starts at its best, and loses a cost for each measure."""

from surgsdk.training.costs.fitting import fit, from_demonstrations, transfer
from surgsdk.training.costs.imitation import imitate

__all__ = ["fit", "from_demonstrations", "imitate", "transfer"]
