"""Scoring poses as they arrive."""

from collections.abc import Mapping
from operator import index
from typing import TYPE_CHECKING, NamedTuple

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.model.matching import check_axes, check_rotations, select
from surgsdk.scoring.result import Result, Scale
from surgsdk.trajectory import AXES, Trajectory, checked_target

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from surgsdk.scoring.moments import Moment
    from surgsdk.target import Target

_UNDER_WAY, _ENDED = 2, 3  # SURGSDK_ATTEMPT_STATE_*


class Attempt(NamedTuple):
    """When the tool touched down and lifted off, in the stream's own times."""

    start: float
    end: float


def sampling(passes: int | None, seed: int) -> tuple[int, int]:
    """These options as the C API spells them."""
    try:
        fits = 0 <= index(passes or 0) <= 65536 and 0 <= index(seed) < 2**64
    except TypeError:
        fits = False
    if not fits:
        raise Error("passes must be a whole number from 0 to 65536, and seed one from 0 to 2**64 - 1.")
    return 0 if passes is None else passes or -1, seed


def _amount(name: str, value: float, most: float) -> float:
    try:
        fits = 0 <= value <= most
    except TypeError:
        fits = False
    if not fits:
        raise Error(f"{name} must be a number from 0 to {most:.0f}, not {value!r}.")
    return value


class Stream:
    """One action's poses. One thread may feed it while another scores. `Scorer.stream` makes one."""

    def __init__(
        self,
        model: _runtime.Model,
        max_seconds: float,
        axes: str | None,
        max_rate: float,
        scale: Scale | None,
    ) -> None:
        if axes not in AXES:
            raise Error(f"axes is one of {list(AXES[1:])}, not {axes!r}.")
        seconds = _amount("max_seconds", max_seconds, _runtime.MAX_SECONDS)
        rate = _amount("max_rate", max_rate, _runtime.MAX_FRAMES / (seconds or 1))
        self._stream = _runtime.Stream(model, AXES.index(axes), seconds, rate)
        self._model, self._extras, self._rotations = model, model.extras(), model.rotations()
        self._axes, self._scale = axes, scale
        self._target: Target | None = None
        self.is_under_way = False  # whether `next_attempt` stopped within an attempt

    @property
    def target(self) -> Target | None:
        """The planned line, in the stream's axes. It outlasts resets, and may be set for each attempt."""
        return self._target

    @target.setter
    def target(self, target: Target | None) -> None:
        aimed = checked_target(target)
        self._stream.set_target(aimed.among(self._model.tools(), is_alone=True) if aimed else None)
        self._target, self.is_under_way = target, False

    def next_attempt(self) -> Attempt | None:
        """The next attempt at the target that has ended, if one has. `score` and `explain` are then of it."""
        state, start, end = self._stream.next_attempt()
        self.is_under_way = state == _UNDER_WAY
        return Attempt(start, end) if state == _ENDED else None

    def target_metrics(self) -> dict[str, float]:
        """How the action lies against the target, as `surgsdk.metrics` gives it."""
        from surgsdk.motion.metrics import against_target

        values, tools = self._stream.target_metrics(), self._model.tools()
        name = self._target and self._target.tool
        return against_target(values, self._rotations[tools.index(name) if name in tools else 0])

    def push(
        self,
        time: float,
        position: ArrayLike,
        rotation: ArrayLike | None = None,
        valid: ArrayLike = True,
        extras: Mapping[str, float] | ArrayLike | None = None,
    ) -> None:
        """Adds one frame: (tools, 3) positions, (tools, 4) quaternions, and extras by name or in order."""
        if rotation is None and any(self._rotations):
            raise Error("The model needs rotations as well as positions.")
        try:
            if extras is not None and isinstance(extras, Mapping):
                extras = [extras[name] for name in self._extras]
            self._stream.push(time, position, rotation, None if valid is True else valid, extras)
        except KeyError as error:
            raise Error(f"The model needs the channel {error}.") from None
        except TypeError:
            raise Error("A frame's time, position, rotation and extras must be numbers.") from None

    def extend(self, trajectory: Trajectory) -> None:
        """Adds each of its frames. A stream that has no target takes the trajectory's."""
        if not isinstance(trajectory, Trajectory):
            raise Error("extend takes a Trajectory. surgsdk.read makes one from a file.")
        if self._axes is None:
            check_axes(trajectory, self._model.axes_known())
        elif trajectory.axes == "openxr" != self._axes:
            raise Error("This stream converts from other axes, but the trajectory is already in OpenXR's.")
        check_rotations(trajectory, self._model.tools(), self._rotations)
        if self._target is None and trajectory.target is not None:
            self.target = trajectory.target
        self._stream.extend(select(trajectory.aimed_at(None), self._model.tools(), self._extras))

    def score(self, passes: int | None = None, seed: int = 0, last_seconds: float | None = None) -> Result:
        """Scores the whole action so far or, for live feedback, only its end. The frames are kept."""
        last = _amount("last_seconds", last_seconds, _runtime.MAX_SECONDS) if last_seconds else 0
        return Result.of(self._stream.score(*sampling(passes, seed), last, None), self._scale)

    def explain(self, passes: int | None = None, seed: int = 0) -> list[Moment]:
        """What each stretch of the action did to its score."""
        from surgsdk.scoring.moments import Moment

        return [Moment(*moment) for moment in self._stream.explain(*sampling(passes, seed), 0, None)]

    def reset(self) -> None:
        """Forgets the action, and starts the next."""
        self._stream.reset()
        self.is_under_way = False
