"""A recording's figures, worked out from its poses with none of the runtime's code, in the pages' units."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

RATE = 30
BLURS = {None: 2.3, 0: 3.8, 1: 8, 2: 16}  # steps, for each scale


class Own:
    """From `start` to `end`, in seconds from the first frame."""

    def __init__(self, trajectory, start=0, end=np.inf, scale=None):
        self.trajectory, self.blur = trajectory, BLURS[scale]
        self.grid = np.arange(0, trajectory.duration, 1 / RATE)
        self.during = (self.grid >= start) & (self.grid < end)

    def _rates(self, values, seen=slice(None), order=1, blur=None):
        time = (self.trajectory.time - self.trajectory.time[0])[seen]
        even = np.transpose([np.interp(self.grid, time, column[seen]) for column in values.T])
        even = gaussian_filter1d(even, blur or self.blur, axis=0, mode="nearest")
        for _ in range(order):
            even = np.gradient(even, 1 / RATE, axis=0)
        return even[self.during]

    def position(self, tool, order=0, blur=None):
        index = self.trajectory.tools.index(tool)
        return self._rates(self.trajectory.position[:, index], self.trajectory.valid[:, index], order, blur)

    def speed(self, tool):
        return np.linalg.norm(self.position(tool, 1), axis=1)

    def time(self):
        return self.during.sum() / RATE

    def time_logged(self):
        time = self.trajectory.time - self.trajectory.time[0]
        steps = np.diff(time[(time >= self.grid[self.during][0]) & (time <= self.grid[self.during][-1])])
        return steps[steps <= 0.5].sum()

    def path(self, tool):
        return 100 * self.speed(tool).sum() / RATE

    def rotation(self, tool):
        turns = self.trajectory.rotation[:, self.trajectory.tools.index(tool)].copy()
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(1) < 0, -1, 1))[:, None]
        return np.degrees(2 * np.linalg.norm(self._rates(turns), axis=1).sum() / RATE)

    def travel(self, extra):
        return abs(self._rates(self.trajectory.extras[extra][:, None], blur=0.1)).sum() / RATE

    def _turning(self, tool, mean_speed=None):
        """In radians a second. A heading counts for little at rest."""
        bend = np.linalg.norm(np.cross(self.position(tool, 1), self.position(tool, 2)), axis=1)
        speed = self.speed(tool)
        return bend / (speed**2 + (0.3 * (mean_speed or speed.mean())) ** 2)

    def turning(self, tool, mean_speed=None):
        return self._turning(tool, mean_speed).sum() / RATE / (2 * np.pi)

    def curvature(self, tool):
        speed = self.speed(tool)
        return np.degrees(self._turning(tool) @ speed / (speed @ speed)) / 100

    def coordination(self, one, other):
        return np.corrcoef(self.speed(one), self.speed(other))[0, 1]
