"""What a model says of the items of its rating."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from surgsdk.model.file import Model

MOST_ITEMS = 32


class Finding(NamedTuple):
    """The errors are means over people left out, in the raters' own units, or None where not measured."""

    name: str
    predictable: bool
    error: float | None
    guessing_error: float | None

    def __str__(self) -> str:
        if self.error is None or self.guessing_error is None:
            return f"{self.name} cannot be predicted: it has too few ratings that differ, or too few people."
        verdict = "can be predicted" if self.predictable else "cannot be predicted"
        return (
            f"{self.name} {verdict} on new people: its error is {self.error:.2f}, "
            f"where guessing the mean has {self.guessing_error:.2f}."
        )


def item_findings(model: Model) -> list[Finding]:
    """One for each item of the training sheet. A model's facts may hold any JSON, so nothing is assumed."""
    found = model.provenance.facts.get("items")
    return [
        Finding(
            name,
            bool(own.get("predictable")),
            *(own[key] if isinstance(own.get(key), float) else None for key in ("error", "guessing_error")),
        )
        for name, own in (found.items() if isinstance(found, dict) else ())
        if isinstance(own, dict)
    ]
