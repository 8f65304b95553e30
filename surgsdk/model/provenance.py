"""Where a model came from: the JSON in its PROV section."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from surgsdk.errors import Error

Arch = Literal["cut", "skill"]


class Typical(NamedTuple):
    """The median training recording, against which a refused one's units are guessed."""

    seconds: float
    size: float  # metres


@dataclass(frozen=True)
class Provenance:
    """What code acts on has a field. `facts` holds the rest, which is only shown, as JSON values."""

    description: str = ""
    arch: Arch | None = None  # None for the default family
    typical: Typical | None = None
    scale: tuple[float, float] | None = None  # the raters' worst and best possible number
    class_names: tuple[str, ...] | None = None  # or their words, worst first
    facts: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """As JSON values, with the facts beside the fields."""
        return {
            "description": self.description,
            "arch": self.arch,
            **self.facts,
            "typical": self.typical and self.typical._asdict(),
            "scale": self.scale and list(self.scale),
            "class_names": self.class_names and list(self.class_names),
        }

    @classmethod
    def from_json(cls, section: bytes) -> Self:
        try:
            facts = dict(json.loads(section or b"{}"))
            description, arch, typical, scale, names = (
                facts.pop(name, None) for name in ("description", "arch", "typical", "scale", "class_names")
            )
            return cls(
                str(description or ""),
                arch,
                Typical(float(typical["seconds"]), float(typical["size"])) if typical else None,
                (float(scale[0]), float(scale[1])) if scale else None,
                tuple(map(str, names)) if names else None,
                facts,
            )
        except (TypeError, ValueError, LookupError, OverflowError, RecursionError) as error:
            raise Error(
                "The model is damaged: its PROV section is not the JSON that it should be."
            ) from error
