// Bytes times seven-bit weights: convolutions, and the inputs of LSTMs.
//
// A tile of rows x strips of sums stays in registers while its rows' inputs are broadcast against the
// weights. A sum has at most kMaxTerms terms, each within +-255 * 63, so it lies within kMaxSum.

// Adds kDepthUnit inputs of each row to a tile.
template <int Rows, int Strips>
SURGSDK_INLINE void add_products(Ints (&sums)[Rows][Strips], const uint8_t* input, ptrdiff_t row_pitch,
                                 const Weight* packed, ptrdiff_t strip_size) {
  Weights weights[Strips];
  SURGSDK_TILE(s, Strips) weights[s] = load_weights(packed + s * strip_size);
  SURGSDK_TILE(r, Rows) {
    const Inputs inputs = load_inputs(input + r * row_pitch);
    SURGSDK_TILE(s, Strips) sums[r][s] = dot(sums[r][s], inputs, weights[s]);
  }
}

// Goes down all the rows, so that these strips' weights stay in the nearest cache.
template <int Strips>
SURGSDK_OUTLINE void multiply_strips(const Product& job, int strip) {
  constexpr int kRows = kTileSums / Strips < 8 ? kTileSums / Strips : 8;
  const ptrdiff_t strip_size = job.matrix.taps * job.matrix.depth * kLanes;
  const ptrdiff_t row_pitch = job.row_pitch;
  // Taps that follow on from each other are as good as one long one.
  const ptrdiff_t depth = job.tap_pitch == job.matrix.depth ? strip_size / kLanes : job.matrix.depth;
  const Weight* weights = weights_of(job.matrix) + strip * strip_size;
  const Finisher<Strips> finish(job, strip);

  for (int row = 0; row < job.rows; row += kRows) {
    Ints sums[kRows][Strips];
    SURGSDK_TILE(r, kRows)
    SURGSDK_TILE(s, Strips) sums[r][s] = load(job.matrix.offsets + (strip + s) * kLanes);
    const uint8_t* tap = job.input + row * row_pitch;
    const Weight* packed = weights;
    do {
      const uint8_t* input = tap;
      do {
        add_products(sums, input, row_pitch, packed, strip_size);
        packed += kDepthUnit * kLanes;
      } while ((input += kDepthUnit) != tap + depth);
      tap += job.tap_pitch;
    } while (packed != weights + strip_size);
    pin(sums);
    finish(sums, row);
  }
}

template <int Strips>
SURGSDK_INLINE void multiply_from(const Product& job, int strip) {
  for (; strip + Strips <= job.matrix.strips; strip += Strips) multiply_strips<Strips>(job, strip);
  if constexpr (Strips > 1) multiply_from<Strips / 2>(job, strip);
}

inline void multiply(const Product& job) { multiply_from<kTileStrips>(job, 0); }
