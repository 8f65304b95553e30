"""The quantised network, as the model file stores it. Fields are in file order.

A window (steps x channels) goes through each branch. Every branch ends in a vector; these are joined, in
order, and go through the head, whose last layer, a Dense, gives the classes' logits. With no branches, the
head takes the window's mean over its steps, neither rounded nor clamped.

Sequences are bytes on a `Grid`; vectors are floats. Integer weights lie within +-WEIGHT_LIMIT, and have one
scale for each output, so that an output is scale * sum(weight * real input) + bias.
"""

from dataclasses import dataclass

from surgsdk.arrays import Float32, Int8

# Seven bits: two products with a byte then fit in 16 bits, which AVX2 needs for exact sums.
WEIGHT_LIMIT = 63

# A three-tap Conv with at least NARROW_INPUTS inputs takes a third fewer multiplications if its operands are
# narrow: the Conv before it gives no byte above NARROW_LIMIT, because its `high` stops there, and each three
# taps have |w0 + w2| + |w1| <= NARROW_LIMIT. The runtime sees that for itself, and the results are the same.
NARROW_INPUTS = 32
NARROW_LIMIT = 127

# Other matrices take a quarter fewer on AVX2 if their products can be added in fours in 16 bits. Of each eight
# inputs, FOURS lists those added together; their positive weights, and their negative ones, must each sum to
# within FOURS_LIMIT. The runtime sees that too.
FOURS = ((0, 1, 4, 5), (2, 3, 6, 7))
FOURS_LIMIT = 128


@dataclass(frozen=True)
class Grid:
    """The byte q stands for step * (q - zero)."""

    step: float
    zero: int


# An LSTM's hidden state lies within +-1.
HIDDEN_GRID = Grid(1 / 127, 128)


@dataclass(frozen=True)
class Conv:
    """A convolution over time that keeps the length, padding with real zeros. The taps are odd in number.

    Each output is clamped between `low` and `high`. That is a ReLU, and also a ReLU followed by BatchNorm,
    whose negative scales turn the floor into a ceiling. Outputs that go on to a MeanPool need not be rounded
    to the grid, which then only says how large they get.
    """

    dilation: int
    output: Grid
    weight: Int8  # (outputs, taps, inputs)
    scale: Float32  # (outputs,)
    bias: Float32  # (outputs,)
    low: Float32  # (outputs,)
    high: Float32  # (outputs,)


@dataclass(frozen=True)
class BiLstm:
    """Forward then backward states, side by side on HIDDEN_GRID. Gates are input, forget, cell, output."""

    input_weight: Int8  # (2, 4 * hidden, inputs)
    input_scale: Float32  # (2, 4 * hidden)
    hidden_weight: Int8  # (2, 4 * hidden, hidden)
    hidden_scale: Float32  # (2, 4 * hidden)
    bias: Float32  # (2, 4 * hidden)


@dataclass(frozen=True)
class Dropout:
    """Zeroes each element of a sequence or vector at this rate, and scales up the rest to match."""

    rate: float


@dataclass(frozen=True)
class MeanPool:
    """A sequence's mean over time."""


@dataclass(frozen=True)
class FinalStates:
    """Where each direction of a BiLstm ended: the last step's first half, and the first step's second."""


@dataclass(frozen=True)
class Dense:
    relu: bool
    weight: Float32  # (outputs, inputs)
    bias: Float32  # (outputs,)


Layer = Conv | BiLstm | Dropout | MeanPool | FinalStates | Dense


@dataclass(frozen=True)
class Network:
    channels: int
    input: Grid  # windows are rounded, and clamped, onto this
    branches: tuple[tuple[Layer, ...], ...]
    head: tuple[Layer, ...]
