"""A loaded model."""

import math
import os
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.model.matching import check_axes, select
from surgsdk.scoring.result import Result, Scale
from surgsdk.scoring.stream import Stream, sampling
from surgsdk.trajectory import Trajectory

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from surgsdk.arrays import Float32
    from surgsdk.model.file import Model
    from surgsdk.output.replacing import PathLike
    from surgsdk.scoring.level import Level
    from surgsdk.scoring.moments import Moment
    from surgsdk.target import Target


_LARGEST_FILE = 2**28
_FORMAT_1 = b"SURGMODL\x01"  # which keeps its scale where only Python reads it
_FIRST_ITEM = b"I000"
_MODELS = f"{os.path.dirname(os.path.dirname(__file__))}/models"  # noqa: PTH120


class Scorer:
    """Scores recordings with one model. Threads may share it, and it releases the GIL while it works."""

    def __init__(self, data: bytes, max_tier: str | None = None) -> None:
        if max_tier not in _runtime.TIERS:
            raise Error(f"max_tier is one of {list(_runtime.TIERS[1:])}, not {max_tier!r}.")
        self._data, self._max_tier = data, max_tier
        self._model = _runtime.Model(data, _runtime.TIERS.index(max_tier))
        self._axes_known = self._model.axes_known()
        self._idle: list[tuple[_runtime.Stream, float, int]] = []  # with the seconds and frames each holds
        self.tools = self._model.tools()
        self.extras = self._model.extras()
        self.needs_target = self._model.needs_target()

    @classmethod
    def load(cls, source: PathLike | bytes | Model, max_tier: str | None = None) -> Self:
        """From a path, a file's bytes or a trained model. "cut" and "incision" are bundled, and simulated."""
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(bytes(source), max_tier)
        if not isinstance(source, str | os.PathLike):
            from surgsdk.model.file import Model

            if isinstance(source, Model):
                return cls(source.to_bytes(), max_tier)
            raise Error(f"load takes a path, a file's bytes or a trained model, not {type(source).__name__}.")
        path = f"{_MODELS}/{source}.surgmodel" if source in ("cut", "incision") else source
        try:
            with open(os.fspath(path), "rb") as file:  # noqa: PTH123 - pathlib takes longer to import than this
                return cls(file.read(min(os.fstat(file.fileno()).st_size, _LARGEST_FILE) + 1), max_tier)
        except OSError as error:
            raise Error(f"the model cannot be read: {error.strerror}.", source) from error
        except (Error, TypeError, ValueError) as error:
            raise Error(str(error), source) from error

    def score(
        self,
        recording: PathLike | Trajectory,
        passes: int | None = None,
        seed: int = 0,
        *,
        target: Target | None = None,
    ) -> Result:
        """Raises `Refused` where the motion cannot fairly be scored. `passes=0` turns dropout off.

        A target takes the place of any that the recording carries.
        """
        return Result.of(
            self._run(_runtime.Stream.score, as_trajectory(recording, target), passes, seed), self.scale
        )

    def score_many(
        self,
        recordings: Iterable[PathLike | Trajectory],
        passes: int | None = None,
        seed: int = 0,
        *,
        target: Target | None = None,
    ) -> list[Result | Error]:
        """Each one's result or, in its place, its error: one bad file does not stop the rest."""
        if isinstance(recordings, str) or not isinstance(recordings, Iterable):
            raise Error("score_many takes a list of recordings. For one, call score.")
        outcomes: list[Result | Error] = []
        for recording in recordings:
            try:
                outcomes.append(self.score(recording, passes, seed, target=target))
            except Error as error:
                error.__cause__ = error.__context__ = None  # their tracebacks hold the whole recording
                outcomes.append(error.with_traceback(None))
        return outcomes

    def pool(self, results: Iterable[Result | Error]) -> Level:
        """One person's level, from this model's results for their attempts. Errors among them are passed over."""
        from surgsdk.scoring.level import pool

        return pool(self._model, self.scale, results)

    def explain(
        self,
        recording: PathLike | Trajectory,
        passes: int | None = None,
        seed: int = 0,
        *,
        target: Target | None = None,
    ) -> list[Moment]:
        """What each stretch of the recording did to its score, against passing through it smoothly."""
        from surgsdk.scoring.moments import Moment

        trajectory = as_trajectory(recording, target)
        return [Moment(*moment) for moment in self._run(_runtime.Stream.explain, trajectory, passes, seed)]

    def stream(
        self,
        max_seconds: float | None = None,
        axes: str | None = None,
        max_rate: float | None = None,
        *,
        target: Target | None = None,
    ) -> Stream:
        """A stream for poses in the model's own axes, or in "openxr", "unity", "unreal" or "ros" ones."""
        stream = Stream(self._model, max_seconds or 0, axes, max_rate or 0, self.scale)
        stream.target = target
        return stream

    def windows(self, recording: PathLike | Trajectory, seed: int = 0) -> Float32:
        """The network's input, (K, steps, channels), whether or not the motion is like the training data."""
        trajectory, (_, seed) = as_trajectory(recording), sampling(None, seed)
        try:
            check_axes(trajectory, self._axes_known)
            return self.model.inputs.motion(trajectory).windows(seed)
        except Error as error:
            raise error.about(trajectory.source) from None

    def predict(self, windows: ArrayLike, passes: int = 50, seed: int = 0) -> tuple[Float32, Float32]:
        """The bare network: each window's mean and variance of the class probabilities, both (K, classes)."""
        try:
            return self._predict(windows, passes, seed)
        except (TypeError, Error) as error:
            sampling(passes, seed)
            shape = f"(K, steps, {self.model.network.channels})"
            raise Error(
                f"predict takes finite numbers of the shape {shape}, and a number of passes."
            ) from error

    def self_test(self) -> None:
        """Checks that this machine gives the output stored in the model."""
        self._model.self_test()

    @property
    def tier(self) -> str:
        """The kernels in use."""
        return str(_runtime.TIERS[self._model.tier()])

    @property
    def expert_range(self) -> dict[str, dict[str, tuple[float, float]]]:
        """Each tool's classical metrics, as (low, high), over the best-rated training recordings."""
        from surgsdk.motion.metrics import by_name

        scoring = self.model.scoring
        bounds = zip(scoring.expert_low.tolist(), scoring.expert_high.tolist(), strict=True)
        return by_name(self.model.inputs.tools, [list(zip(low, high, strict=True)) for low, high in bounds])

    @cached_property
    def scale(self) -> Scale | None:
        """The raters' worst and best possible number, or None where they used none."""
        worst, best = self._model.rating(0), self._model.rating(10)
        if self._data.startswith(_FORMAT_1):
            return self.model.provenance.scale
        return None if math.isnan(worst) else (worst, best)

    @cached_property
    def items(self) -> dict[str, Scorer]:
        """A scorer for each item of the rating, such as those of OSATS, that can be predicted on new people."""
        if _FIRST_ITEM not in self._data:  # which spares most runs the decoding of the model
            return {}
        scorers = [Scorer(data, self._max_tier) for data in self.model.items]
        return {str(scorer.model.provenance.facts.get("item")): scorer for scorer in scorers}

    @cached_property
    def model(self) -> Model:
        """All that the file holds."""
        from surgsdk.model.file import Model

        return Model.from_bytes(self._data)

    @cached_property
    def _predict(self) -> Callable[[ArrayLike, int, int], tuple[Float32, Float32]]:
        return _runtime.Network(self._model.network()).predict

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._max_tier)

    def _run[T](self, call: Callable[..., T], trajectory: Trajectory, passes: int | None, seed: int) -> T:
        options = sampling(passes, seed)
        idle = self._stream_for(trajectory)
        try:
            check_axes(trajectory, self._axes_known)
            return call(idle[0], *options, 0, select(trajectory, self.tools, self.extras))
        except Error as error:
            from surgsdk.scoring.diagnosis import diagnose

            raise diagnose(error, trajectory, self.model).about(trajectory.source) from None
        finally:
            self._idle.append(idle)

    def _stream_for(self, trajectory: Trajectory) -> tuple[_runtime.Stream, float, int]:
        """A stream that fits it. One is kept for each thread that scores, and grows with the recordings."""
        duration, count = trajectory.duration, len(trajectory)
        try:
            stream, seconds, frames = self._idle.pop()
            if duration <= seconds and count <= frames:
                return stream, seconds, frames
        except IndexError:
            seconds, frames = 1.0, 64
        seconds = min(max(seconds, 1.25 * duration), _runtime.MAX_SECONDS)
        # The rate is rounded to a float, which moves the largest stream by a frame. It has three to spare.
        frames = min(max(frames, count + count // 4), _runtime.MAX_FRAMES - 2)
        return _runtime.Stream(self._model, 0, seconds, frames / seconds), seconds, frames


def as_trajectory(recording: PathLike | Trajectory, target: Target | None = None) -> Trajectory:
    if target is not None:
        return as_trajectory(recording).aimed_at(target)
    if isinstance(recording, Trajectory):
        return recording
    from surgsdk.formats.reader import examine
    from surgsdk.output.notes import tell

    trajectory = examine(recording).sound().logged
    tell(trajectory.source, trajectory.notes)
    return trajectory
