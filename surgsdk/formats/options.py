"""What a file does not say about itself, and the TOML profiles that keep it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats.names import ANGLES
from surgsdk.formats.source import read_text
from surgsdk.motion.units import METRES, SECONDS, doubtful_units
from surgsdk.output.replacing import PathLike, replacing
from surgsdk.trajectory import Trajectory

CHOICES = {
    "units": tuple(METRES),
    "time_units": tuple(SECONDS),
    "angle_units": ANGLES,
    "axes": ("openxr", "unity", "unreal", "ros", "dvrk", "as-is"),
    "quaternion_order": ("xyzw", "wxyz"),
    "angles": ("xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "rotvec"),
}


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `surgsdk.read`. None leaves the matter to the file.

    Attributes:
        columns: for each native name, the file's own columns, by name or by number from 1:
            {"time": "clock", "left_position": ["Xa", "Ya", "Za"], "trigger": 9, "ignore": ["status"]}.
        tools: the tools to keep, in order. "left=psm1" also renames one.
        relative_to: a tool, such as a marker on the anatomy, in whose frame the others are given.
        units, time_units, angle_units: of positions, times and Euler angles.
        rate: frames per second, for a file without times.
        axes: the file's convention, or "as-is" for the word that it is the model's own.
        quaternion_order: for columns whose names do not give it.
        target: the file of a planned line, which takes the place of any that the recording carries.
        angles: what three angles are: turns about the tool's own axes in an order such as "yxz", or a "rotvec".
    """

    columns: Mapping[str, str | int | Sequence[str | int]] = field(default_factory=dict)
    tools: Sequence[str] = ()
    relative_to: str | None = None
    units: str | None = None
    time_units: str | None = None
    angle_units: str | None = None
    rate: float | None = None
    axes: str | None = None
    quaternion_order: str | None = None
    target: str | None = None
    angles: str | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise Error(f"{name} is one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        if self.rate is not None and not (isinstance(self.rate, int | float) and 1e-3 <= self.rate <= 1e6):
            raise Error(
                f"rate is a positive number of frames per second, from 0.001 to a million, not {self.rate!r}."
            )
        if not isinstance(self.columns, Mapping):
            raise Error(f"columns maps native names to the file's own, and cannot be {self.columns!r}.")
        if not isinstance(self.relative_to, str | None):
            raise Error(f"relative_to is the name of a tool, not {self.relative_to!r}.")
        object.__setattr__(self, "columns", {str(name): _names(own) for name, own in self.columns.items()})
        if not isinstance(self.target, str | os.PathLike | None):
            raise Error("target is the name of a file here. Give a Target to score, or to aimed_at.")
        object.__setattr__(self, "target", self.target and os.fspath(self.target))
        object.__setattr__(self, "tools", _names(self.tools))

    def __hash__(self) -> int:
        return hash((*self.columns, self.tools))

    def settle(self, name: str, stated: str | None) -> str | None:
        """The value of an option on which the file itself may have a word."""
        given: str | None = getattr(self, name)
        option = f"--{name.replace('_', '-')}"
        is_trusted = stated in CHOICES[name] and (name == "axes" or not self.columns)
        if given and is_trusted and given not in (stated, "as-is"):
            raise Error(
                f"says {stated} itself, but {option} says {given}. Leave out the option for this file.",
                option=name,
            )
        if not given and stated not in (None, "unknown", *CHOICES[name]):
            raise Error(
                f"gives its {name} as {stated!r}. Give {option}, as one of {', '.join(CHOICES[name])}.",
                option=name,
            )
        return given or (None if stated == "unknown" else stated)

    def aimed_at(self, target: PathLike | None) -> ReadOptions:
        """With this file of a target, as a sheet's row gives it. None changes nothing."""
        return self if target is None else replace(self, target=os.fspath(target))

    def doubts(self, trajectory: Trajectory) -> tuple[list[Error], list[str]]:
        """Problems and warnings about the units of what was read with these options."""
        return doubtful_units(trajectory)

    @classmethod
    def of(cls, profile: PathLike | None = None, **options: Any) -> ReadOptions:
        """The profile's options, overridden by those that are given."""
        settings = _load(str(profile)) if profile is not None else {}
        known = [option.name for option in fields(cls)]
        for name in (*settings, *options):
            if name not in known:
                source = profile if name in settings else ""
                raise Error(f"there is no option {name!r}. The options are {', '.join(known)}.", source)
        given = {name: value for name, value in options.items() if value not in (None, (), [], {})}
        if isinstance(given.get("columns"), Mapping) and isinstance(settings.get("columns"), dict):
            given["columns"] = {**settings["columns"], **given["columns"]}
        return cls(**settings | given)

    def save(self, path: PathLike) -> None:
        """Writes a profile, for `profile=` and `--profile`."""

        def toml(value: object) -> str:
            return json.dumps(value, ensure_ascii=False)

        with replacing(path) as file:
            for name, value in vars(self).items():
                if value and name != "columns":
                    file.write(f"{name} = {toml(value)}\n")
            if self.columns:
                file.write("\n[columns]\n")
                file.writelines(f"{toml(name)} = {toml(own)}\n" for name, own in self.columns.items())


def _names(given: object) -> tuple[str, ...]:
    return tuple(map(str, given)) if isinstance(given, list | tuple) else (str(given),)


def _load(profile: str) -> dict[str, Any]:
    import tomllib

    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(read_text(profile)).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Error(f"is not valid TOML: {error}.", profile) from error
    except Error as error:
        raise error.about(profile) from None
