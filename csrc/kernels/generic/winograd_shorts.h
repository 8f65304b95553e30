// Three taps by Winograd's F(4,3), at the points 0, +-1, +-2 and infinity: six products for four rows, not
// twelve. It is for tiers that multiply 16-bit numbers as quickly as bytes, where the wider factors are free
// and any operands will do. Such a tier also supplies Factors, which are 16 of them, and the products of
// pairs.
//
// The inputs' factors lie within +-10 * 255 and the weights' within +-24 * 63. What comes out is 24 times
// each sum. It may wrap, but 3 has an inverse modulo 2^32, and 8 * kMaxSum fits in 31 bits.
//
// Inputs' factors are [factor][group of four rows][depth]; weights' are [strip][factor][depth / 2][lane][2].

constexpr int kFactors = 6;
constexpr int kPanelRows = 64;
constexpr int kGroups = kPanelRows / 4;
constexpr int kTileGroups = kTileSums;

// Sixteen channels at a time. What runs past a group's depth is overwritten by the next group.
SURGSDK_OUTLINE void factor_inputs(const Product& job, int row, int groups, ptrdiff_t factor_size) {
  const ptrdiff_t step = job.row_pitch;
  const ptrdiff_t depth = job.matrix.depth;
  const uint8_t* input = job.input + row * step;
  auto* factors = static_cast<int16_t*>(job.room);
  for (; groups > 0; --groups, input += 4 * step, factors += depth) {
    for (ptrdiff_t k = 0; k < depth; k += kLanes) {
      Factors x[kFactors];
      SURGSDK_TILE(i, kFactors) x[i] = load_factors(input + i * step + k);
      const Factors even_1 = x[4] - shift_left<2>(x[2]);
      const Factors odd_1 = x[3] - shift_left<2>(x[1]);
      const Factors even_2 = x[4] - x[2];
      const Factors odd_2 = shift_left<1>(x[3] - x[1]);
      const Factors at_point[] = {
          shift_left<2>(x[0] - x[2]) + even_2, even_1 + odd_1, even_1 - odd_1, even_2 + odd_2, even_2 - odd_2,
          x[5] - x[3] - (odd_2 + odd_2)};
      SURGSDK_TILE(f, kFactors) store(factors + f * factor_size + k, at_point[f]);
    }
  }
}

template <bool First>
SURGSDK_INLINE void add_pair(Ints (&sums)[kTileGroups], const int16_t* inputs, ptrdiff_t depth,
                             const int16_t* packed) {
  const Shorts weights = load(packed);
  SURGSDK_TILE(g, kTileGroups) {
    sums[g] = First ? times_pair(weights, inputs + g * depth)
                    : add_times_pair(sums[g], weights, inputs + g * depth);
  }
}

using FactorSums = int32_t[kFactors][kGroups][kLanes];

SURGSDK_OUTLINE void multiply_factors(const Product& job, int strip, int groups, ptrdiff_t factor_size,
                                      FactorSums& products) {
  const ptrdiff_t depth = job.matrix.depth;
  const int16_t* weights = job.matrix.wide_weights + strip * kFactors * depth * kLanes;
  const auto* factors = static_cast<const int16_t*>(job.room);
  for (int f = 0; f < kFactors; ++f, weights += depth * kLanes, factors += factor_size) {
    for (int group = 0; group < groups; group += kTileGroups) {
      const int16_t* inputs = factors + group * depth;
      Ints sums[kTileGroups] = {};
      add_pair<true>(sums, inputs, depth, weights);
      add_pair<false>(sums, inputs + 2, depth, weights + 2 * kLanes);
      // AVX2's four tiles fetch a quarter each of the next factor's weights.
      const int16_t* next = weights + depth * (kLanes + group);
      for (ptrdiff_t k = 4; k < depth; k += 4) {
        prefetch(next + 4 * k);
        add_pair<false>(sums, inputs + k, depth, weights + k * kLanes);
        add_pair<false>(sums, inputs + k + 2, depth, weights + (k + 2) * kLanes);
      }
      SURGSDK_TILE(g, kTileGroups) store(products[f][group + g], sums[g]);
    }
  }
}

// Eight times each sum goes to be finished.
SURGSDK_OUTLINE void combine(const Product& job, const FactorSums& products, int row, int groups, int strip) {
  const Finisher<1> finish(job, strip);
  const Ints offset = load(job.matrix.offsets + strip * kLanes) * ints(24);
  const Ints third = ints(0xaaaaaaab);
  for (int group = 0; group < groups; ++group, row += 4) {
    Ints m[kFactors];
    SURGSDK_TILE(f, kFactors) m[f] = load(products[f][group]);
    const Ints shared = m[1] + offset;
    const Ints even_1 = shared + m[2];
    const Ints odd_1 = shared - m[2];
    const Ints even_2 = m[3] + m[4];
    const Ints odd_2 = m[3] - m[4];
    const Ints sums[4][1] = {{(even_1 + even_2 + m[0]) * third},
                             {(odd_1 + odd_2 + odd_2) * third},
                             {(even_1 + shift_left<2>(even_2)) * third},
                             {(odd_1 + shift_left<3>(odd_2) + m[5]) * third}};
    finish(sums, row);
  }
}

inline void winograd_shorts(const Product& job) {
  const ptrdiff_t factor_size = kGroups * job.matrix.depth + 2 * kLanes;
  for (int row = 0; row < job.rows; row += kPanelRows) {
    const int groups = (least(kPanelRows, job.rows - row) + 3) / 4;
    factor_inputs(job, row, groups, factor_size);
    for (int strip = 0; strip < job.matrix.strips; ++strip) {
      alignas(64) FactorSums products;
      multiply_factors(job, strip, groups, factor_size, products);
      combine(job, products, row, groups, strip);
    }
  }
}
