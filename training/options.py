"""What a user may choose about training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from surgsdk.errors import Error
from surgsdk.model.provenance import Arch

Recipe = Literal["auto", "paper"]
_MOST_CLASSES = 16


@dataclass(frozen=True)
class Options:
    """Whatever is None, the recipe chooses.

    Attributes:
        widths: for "cut", one for each block. For "skill", four: the two convolutions, the LSTMs and the
            dense layer.
        device: where PyTorch trains, such as "cpu" or "cuda".
        items: whether the items of the rating are trained too, where the examples have them.
    """

    arch: Arch | None = None
    recipe: Recipe = "auto"
    classes: int | None = None
    epochs: int | None = None
    widths: tuple[int, ...] | None = None
    seed: int = 0
    device: str = "cpu"
    progress: bool = False
    items: bool = True

    def __post_init__(self) -> None:
        for name, choices in ("arch", (None, *get_args(Arch))), ("recipe", get_args(Recipe)):
            if getattr(self, name) not in choices:
                raise Error(f"{name} is one of {list(choices)}, not {getattr(self, name)!r}.")
        if self.classes is not None and not 2 <= self.classes <= _MOST_CLASSES:
            raise Error(f"classes must be from 2 to {_MOST_CLASSES}, not {self.classes}.")
        if self.epochs is not None and self.epochs < 1:
            raise Error(f"epochs must be at least 1, not {self.epochs}.")
        if self.seed < 0:
            raise Error(f"seed must be at least 0, not {self.seed}.")

    @property
    def network(self) -> Arch | None:
        """Which of the papers' networks is trained, if either is."""
        return self.arch or ("cut" if self.recipe == "paper" else None)

    def for_classes(self, names: Sequence[str] | None) -> Self:
        """With a class for each of a sheet's class names, unless the user chose a number."""
        if self.classes or not names:
            return self
        return replace(self, classes=min(max(len(names), 2), _MOST_CLASSES))
