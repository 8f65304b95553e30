// What all the kernels use.

// How many strips of passes are worth keeping in registers at once.
constexpr int kWideStrips = kTileStrips > 1 ? 4 : kTileSums > 2 ? 2 : 1;

SURGSDK_INLINE int least(int a, int b) { return a < b ? a : b; }

template <class Stored = Weight>
SURGSDK_INLINE const Stored* weights_of(const Matrix& matrix) {
  if constexpr (sizeof(Stored) == 1) {
    return matrix.weights;
  } else {
    return matrix.wide_weights;
  }
}

template <class Strip>
SURGSDK_INLINE Strip clamp(Strip a, Strip low, Strip high) {
  return at_most(at_least(a, low), high);
}

template <int Rows, int Strips>
SURGSDK_INLINE void pin(Ints (&sums)[Rows][Strips]) {
  SURGSDK_TILE(r, Rows) SURGSDK_TILE(s, Strips) pin(sums[r][s]);
}
