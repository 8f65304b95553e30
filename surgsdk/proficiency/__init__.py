"""Who is proficient: each person's level over their attempts, beside a pass mark."""

from surgsdk.proficiency.assessment import Assessment, assess
from surgsdk.proficiency.contrast import Contrast
from surgsdk.proficiency.person import Attempt, Person

__all__ = ["Assessment", "Attempt", "Contrast", "Person", "assess"]
