"""What simulated motions are made of."""

import numpy as np

from surgsdk.arrays import Float64

Span = tuple[float, float]


def minimum_jerk(phase: Float64) -> Float64:
    """The share covered of the smoothest movement from rest, at phase 0, to rest, at phase 1."""
    x = np.clip(phase, 0.0, 1.0)
    return np.asarray(x**3 * (10.0 - 15.0 * x + 6.0 * x**2))


def noise(time: Float64, band: Span, rng: np.random.Generator, waves: int = 16) -> Float64:
    """Three axes of unit-RMS noise within a band of frequencies, as a sum of sinusoids."""
    cycles = time[:, None, None] * rng.uniform(*band, (3, waves)) + rng.uniform(size=(3, waves))
    return np.asarray(np.sqrt(2.0 / waves) * np.sin(2.0 * np.pi * cycles).sum(axis=2))


def turned(rotation: Float64, axis: int, angle: Float64) -> Float64:
    """The xyzw quaternions `rotation`, each turned by its angle about a fixed axis."""
    sin, cos = np.sin(angle / 2.0)[:, None], np.cos(angle / 2.0)[:, None]
    vector, scalar, unit = rotation[:, :3], rotation[:, 3:], np.eye(3)[axis]
    turned = cos * vector + sin * (scalar * unit + np.cross(unit, vector))
    return np.hstack([turned, cos * scalar - sin * vector[:, axis, None]])
