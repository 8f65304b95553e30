"""What anyone who reads a model's scores must be told."""

from surgsdk.model.file import Model

TYPICAL_DEMONSTRATION = 8.5  # points
_LEAST_LEAD = 0.05  # a smaller share of the error is within what luck gives


def is_no_better(error: float, guessing: float) -> bool:
    return error > (1 - _LEAST_LEAD) * guessing


def caveats(model: Model) -> list[str]:
    """Whole sentences, for `train`, `info` and every page. A well-founded model has none."""
    facts = model.provenance.facts
    error, guessing = facts.get("unseen_error"), facts.get("guessing_error")
    found = []
    if count := facts.get("demonstrations"):
        found.append(
            f"The model learnt from {count} demonstrations and no ratings. Their average scores "
            f"{TYPICAL_DEMONSTRATION}, and a lower score means less economical or less steady motion than theirs, "
            "not a rater's grade."
        )
    if facts.get("adapted"):
        found.append("The model was adapted to this device or task without ratings, so its level may be off.")
    if isinstance(error, float) and isinstance(guessing, float) and is_no_better(error, guessing):
        found.append(
            f"On people it has not seen, the model is no better than guessing the mean rating: its error is "
            f"{error:.2f} points, against {guessing:.2f}."
        )
    if not model.scoring.calibrated:
        found.append(
            "Its intervals are uncalibrated: a cautious width, not one measured on enough rated people."
        )
    return found
