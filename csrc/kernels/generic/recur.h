// An LSTM's recurrence. The state is bytes, so its sums are exact and bounded as in multiply.h; a cell grows
// by at most one a step.

// A rational function fitted to tanh: within 7e-5 of it, and never beyond +-1.
SURGSDK_INLINE Floats tanh(Floats x) {
  x = clamp(x, floats(-5.2F), floats(5.2F));
  const Floats square = x * x;
  return x * ((square + floats(158.65213F)) * square + floats(1568.8054F)) /
         ((square * floats(19.548015F) + floats(680.68406F)) * square + floats(1569.166F));
}

// From the four gates of 16 units to their cells and states.
SURGSDK_INLINE void update(const Floats* gates, float* cells, uint8_t* state) {
  const Floats one = floats(1);
  const Floats cell = ((gates[1] + one) * load(cells) + (gates[0] + one) * gates[2]) * floats(0.5F);
  store(cells, cell);
  narrow(state, nearest((gates[3] + one) * floats(63.5F) * tanh(cell) + floats(128)));
}

template <int Strips>
SURGSDK_INLINE void open_gates(const Matrix& matrix, const uint8_t* state, const float* inputs, int strip,
                               Floats* gates) {
  const ptrdiff_t strip_size = matrix.depth * kLanes;
  const Weight* packed = weights_of(matrix) + strip * strip_size;
  Ints sums[1][Strips];
  SURGSDK_TILE(s, Strips) sums[0][s] = load(matrix.offsets + (strip + s) * kLanes);
  const uint8_t* previous = state;
  do {
    const Inputs x = load_inputs(previous);
    SURGSDK_TILE(s, Strips) sums[0][s] = dot(sums[0][s], x, load_weights(packed + s * strip_size));
    packed += kDepthUnit * kLanes;
  } while ((previous += kDepthUnit) != state + matrix.depth);
  pin(sums);
  SURGSDK_TILE(s, Strips) {
    const int column = (strip + s) * kLanes;
    gates[s] = tanh(to_floats(sums[0][s]) * load(matrix.scale + column) + load(inputs + column));
  }
}

template <int Strips>
SURGSDK_INLINE void advance(const Recurrence& job, uint8_t* state, const float* inputs, int strip) {
  constexpr int kAtOnce = kTileSums < Strips ? kTileSums : Strips;
  const Matrix& matrix = job.matrix;
  uint8_t* next_state = state + matrix.strips / 4 * kLanes;
  for (; strip + Strips <= matrix.strips; strip += Strips) {
    Floats gates[Strips];
    SURGSDK_TILE(turn, Strips / kAtOnce)
    open_gates<kAtOnce>(matrix, state, inputs, strip + turn * kAtOnce, gates + turn * kAtOnce);
    SURGSDK_TILE(four, Strips / 4) {
      const int unit = (strip / 4 + four) * kLanes;
      update(gates + 4 * four, job.cells + unit, next_state + unit);
    }
  }
  if constexpr (Strips > 4) advance<Strips / 2>(job, state, inputs, strip);
}

inline void recur(const Recurrence& shared) {
  // Bytes may alias anything, so each store of a state would make the compiler read the job again.
  const Recurrence job = shared;
  const ptrdiff_t units = job.matrix.strips / 4 * kLanes;
  for (int step = 0; step < job.steps; ++step) {
    advance<(kTileSums >= 16 ? 8 : 4)>(job, job.states + step * units, job.inputs + step * job.input_pitch,
                                       0);
  }
}
