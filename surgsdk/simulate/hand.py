"""A hand's motion as a sum of smooth movements, which may overlap."""

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.simulate.signals import minimum_jerk


class Hand:
    """`place`, `roll` and `jaws` are where the movements planned so far will leave it."""

    def __init__(self, place: tuple[float, float, float], jaws: float) -> None:
        self.place: Float64 = np.array(place)
        self.roll, self.jaws = 0.0, jaws
        self._first = np.array([*place, 0.0, jaws])
        self._movements: list[tuple[float, float, Float64, Float64]] = []

    def move(
        self, start: float, seconds: float, to: Float64, bow: Float64, roll: float | None = None
    ) -> None:
        """Halfway, it is off the straight line by `bow`."""
        roll = self.roll if roll is None else roll
        change = np.array([*(to - self.place), roll - self.roll, 0.0])
        self._movements.append((start, seconds, change, np.array([*bow, 0.0, 0.0])))
        self.place, self.roll = to, roll

    def grip(self, start: float, seconds: float, jaws: float) -> None:
        self._movements.append(
            (start, seconds, np.array([0.0, 0.0, 0.0, 0.0, jaws - self.jaws]), np.zeros(5))
        )
        self.jaws = jaws

    def follow(self, time: Float64) -> tuple[Float64, Float64, Float64]:
        """Its position, roll and jaws at these times."""
        under_way, finished = np.zeros((len(time), 5)), np.zeros((len(time) + 1, 5))
        for start, seconds, change, bow in self._movements:
            first, end = time.searchsorted([start, start + seconds])
            done = minimum_jerk((time[first:end, None] - start) / seconds)
            under_way[first:end] += done * change + 4.0 * done * (1.0 - done) * bow
            finished[end] += change
        state = self._first + under_way + finished[:-1].cumsum(axis=0)
        return state[:, :3], state[:, 3], state[:, 4]
