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


def from_matrix(by_rows: Float64) -> Float64:
    """From (M, 9). A matrix that is no rotation, such as all zeros, gives a zero quaternion."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = np.ascontiguousarray(by_rows.T)
    # Each row is the quaternion times one of its parts; that of the largest part loses least to rounding.
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    largest = np.diagonal(products).argmax(1)
    best = np.take_along_axis(products, largest[None, None], 0)[0]
    determinant = xx * (yy * zz - yz * zy) - xy * (yx * zz - yz * zx) + xz * (yx * zy - yy * zx)
    is_rotation = np.abs(determinant - 1) < 0.25
    unit = best / np.linalg.norm(best, axis=0)
    return np.ascontiguousarray(np.where(is_rotation, unit, 0.0).T)
