"""Quaternions, as (..., 4) arrays of xyzw, from the other ways of writing a rotation."""

import numpy as np

from surgsdk.arrays import Float64

# Each engine's order of turns about the tool's own axes.
ENGINE_ORDER = {"unity": "yxz", "unreal": "zyx", "ros": "zyx"}
UNREAL_SIGNS = (-1, -1, 1)  # it rolls and pitches against its own quaternions


def multiply(a: Float64, b: Float64) -> Float64:
    """The rotation b, then a."""
    (u, s), (v, t) = (a[..., :3], a[..., 3:]), (b[..., :3], b[..., 3:])
    return np.concatenate([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(-1, keepdims=True)], -1)


def rotate(unit: Float64, vectors: Float64) -> Float64:
    twice = 2 * np.cross(unit[..., :3], vectors)
    return np.asarray(vectors + unit[..., 3:] * twice + np.cross(unit[..., :3], twice))


def from_angles(radians: Float64, order: str) -> Float64:
    """From (M, 3) angles about X, Y and Z, which turn about the tool's own axes in this order; or a "rotvec"."""
    if order == "rotvec":
        angle = np.linalg.norm(radians, axis=1, keepdims=True)
        return np.hstack([radians * np.sinc(angle / (2 * np.pi)) / 2, np.cos(angle / 2)])
    result = np.array([0.0, 0, 0, 1])
    for axis in map("xyz".index, reversed(order)):
        half = radians[:, axis] / 2
        turn = np.zeros((len(radians), 4))
        turn[:, axis], turn[:, 3] = np.sin(half), np.cos(half)
        result = multiply(turn, result)
    return result
