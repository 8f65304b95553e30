"""One recording of tool motion."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from surgsdk.arrays import Bool, Float64
from surgsdk.errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from surgsdk.target import Target

Axes = Literal["openxr", "unknown", "as-is"]
# Those that the runtime converts from, in the order of SURGSDK_AXES_*.
AXES = (None, "openxr", "unity", "unreal", "ros")


class Trajectory:
    """Poses of one or more tools over time, in seconds and metres.

    With one tool, the tool axis may be left out of the arguments.

    Attributes:
        time: (M,).
        position: (M, tools, 3).
        rotation: (M, tools, 4) quaternions as xyzw, or None. All NaN for a tool that has only a position.
        valid: (M, tools), false where tracking was lost.
        tools: their names.
        extras: other channels, {name: (M,)}.
        axes: "openxr"; "unknown", for a file that does not say; or "as-is", the caller's word that they are
            the axes of whichever model scores it.
        source: the file it came from, for messages.
        notes: what the user should be told about how it was read.
        target: the line that it was aimed at, or None.
        declared: of "units" and "time_units", those that the file or the reader's options gave.
        interpolated: (M, tools), where tools have clocks of their own: true at a time that is only another's.
    """

    declared: tuple[str, ...] = ()
    interpolated: Bool | None = None

    def __init__(
        self,
        time: ArrayLike,
        position: ArrayLike,
        rotation: ArrayLike | None = None,
        valid: ArrayLike | None = None,
        tools: Sequence[str] | None = None,
        extras: Mapping[str, ArrayLike] | None = None,
        axes: Axes = "as-is",
        source: str = "",
        notes: Sequence[str] = (),
        target: Target | None = None,
    ) -> None:
        self.time = _shaped("time", time, (-1,))
        frames = len(self.time)
        self.position = _shaped("position", position, (frames, -1, 3))
        count = self.position.shape[1]
        self.rotation = None if rotation is None else _shaped("rotation", rotation, (frames, count, 4))
        self.valid: Bool = (
            np.ones((frames, count), bool) if valid is None else _shaped("valid", valid, (frames, count)) > 0
        )
        if tools is None:
            tools = ["tool"] if count == 1 else [f"tool{i + 1}" for i in range(count)]
        self.tools = (tools,) if isinstance(tools, str) else tuple(map(str, tools))
        self.extras = {name: _shaped(name, values, (frames,)) for name, values in (extras or {}).items()}
        self.axes, self.source, self.notes = axes, source, tuple(notes)
        self.target = checked_target(target)
        if len(set(self.tools)) != count or len(self.tools) != count:
            raise Error(f"{count} tools need {count} different names, not {list(self.tools)}.")
        if axes not in ("openxr", "unknown", "as-is"):
            raise Error(
                f'axes is "openxr", "unknown" or "as-is", not {axes!r}. surgsdk.read converts others.'
            )

    @property
    def duration(self) -> float:
        return float(self.time[-1] - self.time[0]) if len(self.time) else 0.0

    def has_rotation(self, tool: int) -> bool:
        return self.rotation is not None and not np.isnan(self.rotation[:, tool, 3]).all()

    def aimed_at(self, target: Target | None) -> Trajectory:
        """The same motion, with this target in place of its own."""
        aimed = object.__new__(Trajectory)
        vars(aimed).update(vars(self), target=checked_target(target))
        return aimed

    def between(self, start: float | None = None, end: float | None = None) -> Trajectory:
        """The frames from one of its own times to another, both included. None stands for its start or end."""
        if not all(each is None or each == each for each in (start, end)):
            raise Error("A trajectory cannot be sliced at a time that is not a number.")
        first = None if start is None else int(self.time.searchsorted(start))
        return self[first : None if end is None else int(self.time.searchsorted(end, "right"))]

    def __getitem__(self, frames: slice) -> Trajectory:
        """These frames, by number. They share its arrays."""
        try:
            frames.indices(len(self))
        except AttributeError, TypeError:
            raise TypeError("Slice frames as [10:20], and times with between(start, end).") from None
        part = self.aimed_at(self.target)
        part.time, part.position, part.valid = self.time[frames], self.position[frames], self.valid[frames]
        part.rotation = None if self.rotation is None else self.rotation[frames]
        part.extras = {name: values[frames] for name, values in self.extras.items()}
        part.interpolated = None if self.interpolated is None else self.interpolated[frames]
        return part

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<Trajectory of {', '.join(self.tools)}: {len(self)} frames, {self.duration:.2f} s>"


def checked_target(target: Target | None) -> Target | None:
    if target is not None:
        from surgsdk.target import Target

        if not isinstance(target, Target):
            raise Error(
                "A target is a surgsdk.Target. For one in a file, use surgsdk.read(path, target=file)."
            )
    return target


def _shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Float64:
    """The values as an array of this shape, where -1 stands for any size."""
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of numbers: {error}") from error
    given = array.shape
    if 0 < array.ndim == len(shape) - 1:
        array = array[:, None]
    if array.ndim != len(shape) or any(w not in (-1, g) for w, g in zip(shape, array.shape, strict=True)):
        raise Error(f"{name} has the shape {given}, but needs {str(shape).replace('-1', 'any')}.")
    return array
